"""What a model's scores mean, and the answers that follow from them."""

from dataclasses import replace

import numpy as np

from f1report.array_types import Ints
from f1report.errors import InputError
from f1report.options import Options
from f1report.reading.labels.class_scores import read_per_class, read_per_label
from f1report.reading.labels.classes import Classes
from f1report.reading.labels.lone_score import read_lone
from f1report.reading.labels.score_reading import RawScores, Reading, UnusableError
from f1report.reading.rows.parts import Part
from f1report.text import plural

_LARGEST = 1e30  # stands in for the logarithm of zero


def interpret(part: Part, answers: Ints | None, classes: Classes, options: Options, multilabel: bool) -> Reading:
    """`answers` are from the prediction column, which wins unless there is a --threshold."""
    if part.scores is None or part.score_columns is None:
        if options.lone_threshold is not None:
            raise InputError(f"{part.title}: --threshold needs scores, and there are none. Name them with --score.")
        return Reading(answers)
    decide = part.answers is None or options.lone_threshold is not None
    scored = ~np.asarray(np.isnan(part.scores).any(axis=0))
    rows = slice(None) if scored.all() else scored
    values, known = np.clip(part.scores[:, rows], -_LARGEST, _LARGEST), None if answers is None else answers[rows]
    raw = RawScores(values, part.score_columns, known, classes, options.lone_threshold, decide)
    try:
        if not scored.any():
            raise UnusableError("no row has a score")
        reading = (read_per_label if multilabel else read_lone if len(values) == 1 else read_per_class)(raw)
    except UnusableError as cause:
        if decide or any(options.score):
            raise InputError(f"{part.title}: {cause}.") from None
        return Reading(answers, note="" if part.score_columns.bare else f"The scores were not used: {cause}.")
    if scored.all():
        return reading if decide else replace(reading, answers=answers)
    if decide and reading.answers is not None:
        answers = np.full((*reading.answers.shape[:-1], part.size), 0 if multilabel else len(classes.names) + 1)
        answers[..., scored] = reading.answers
    gaps = plural(part.size - scored.sum(), "row")
    return Reading(answers, note=f"Scores are missing in {gaps}. The rest alone could flatter them, so none is judged.")
