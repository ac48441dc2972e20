"""Parts that hold text, turned into class codes."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from f1report.errors import InputError
from f1report.options import Options
from f1report.predictions import Ints, LabelSets, Scores, Task
from f1report.reading import label_sets
from f1report.reading.answers import refuse_gaps, stray_answers
from f1report.reading.cells import frequencies, numbers, smallest
from f1report.reading.classes import Classes, ambiguous_gap
from f1report.reading.parts import Part
from f1report.reading.score_columns import ScoreColumns, looks_like_scores
from f1report.reading.scores import interpret
from f1report.reading.spelling import is_fraction
from f1report.text import agree, plural, quoted


@dataclass(frozen=True)
class Encoded:
    name: str
    part: Part
    truth: Ints
    answers: Ints
    scores: Scores | None
    stray: dict[str, int]


def encode(
    parts: dict[str, Part],
    source: str,
    index_names: dict[str, str],
    options: Options,
    multilabel: bool,
    notes: list[str],
) -> tuple[Task, list[Encoded]]:
    count = label_sets.label_frequencies if multilabel else frequencies
    truth: Counter[str] = Counter()
    for part in parts.values():
        assert part.truth is not None
        truth.update(
            count(part.truth)
            | (
                {}
                if not multilabel
                else {label: 0 for label in part.declared if label not in count(part.truth)}
                if part.declared
                else {}
            )
        )
    if not any(map(is_fraction, truth)) and not multilabel:
        parts = {name: _with_late_scores(part) for name, part in parts.items()}
    said = {name: {} if part.answers is None else count(part.answers) for name, part in parts.items()}
    if options.multilabel is None and not multilabel:
        label_sets.refuse_joined_sets(source, truth, (text for counts in said.values() for text in counts))
    classes = Classes(source, truth, list(said.values()), index_names, options, multilabel)
    scored = {text for part in parts.values() if part.score_columns for text in part.score_columns.classes}
    for label in classes.doubtful:
        if not any(
            classes.matcher.find(text) == classes.names.index(label)
            for counts in (*said.values(), scored)
            for text in counts
        ):
            raise ambiguous_gap(source, label)
    notes += classes.notes
    sets, encoded = (_sets if multilabel else _single_labels)(parts, said, classes, options, notes)
    excluded = frozenset(classes.require(label, "--exclude-class") for label in options.exclude_class)
    if not {classes.truth_code(text) for text, rows in truth.items() if rows} - excluded:
        raise InputError(
            "--exclude-class leaves no class to average over." if excluded else f"{source}: no row has a true label."
        )
    return Task(classes.names, classes.positive, excluded, options.beta, sets), encoded


def _with_late_scores(part: Part) -> Part:
    """A column of probabilities passes for labels when its first rows are all 0 or 1."""
    if (
        part.answers is None
        or part.scores is not None
        or not looks_like_scores(list(filter(None, frequencies(part.answers)))[:1000])
    ):
        return part
    import pyarrow as pa

    values = numbers(pa.array(part.answers.categories))
    values[np.isinf(values)] = np.nan
    return replace(
        part, answers=None, scores=values[part.answers.codes][None], score_columns=ScoreColumns({"prediction": ""})
    )


def _recoded(cells: pd.Categorical, codes: dict[str, int | None], blank: int) -> Ints:
    recode = [blank if (code := codes.get(text)) is None else code for text in cells.categories.tolist()]
    return smallest(np.array(recode), blank)[cells.codes]


def _single_labels(
    parts: dict[str, Part], said: dict[str, dict[str, int]], classes: Classes, options: Options, notes: list[str]
) -> tuple[LabelSets | None, list[Encoded]]:
    invalid, found = len(classes.names), []
    for name, part in parts.items():
        assert part.truth is not None
        answers, stray, code = None, {}, classes.answer_coder(said[name])
        if part.answers is not None:
            stray = stray_answers(part.title, classes, said[name], code)
            answers = _recoded(part.answers, {text: code(text) for text in said[name]}, invalid + 1)
            if loose := sum(
                rows
                for text, rows in said[name].items()
                if (c := code(text)) is not None and c < invalid and classes.matcher.is_loose(text)
            ):
                notes.append(
                    f"{quoted(name)}: {plural(loose, 'answer')} matched a class once case, quotes and a final full stop were ignored."
                )
        reading = interpret(part, answers, classes, options, multilabel=False)
        assert reading.answers is not None
        notes += [f"{quoted(name)}: {reading.note}"] if reading.note else []
        truth = _recoded(
            part.truth, {text: classes.truth_code(text) for text in part.truth.categories.tolist()}, invalid
        )
        found.append(Encoded(name, part, truth, reading.answers, reading.scores, stray))
    refuse_gaps(classes, [(model.truth, model.answers) for model in found])
    if any((model.answers >= invalid).any() for model in found):
        notes.append(
            "An answer that is blank or no class is wrong, but adds no class to the averages. That equals scikit-learn "
            "with labels= set to the true classes; its default would add a zero for each such answer."
        )
    return None, found


def _sets(
    parts: dict[str, Part], said: dict[str, dict[str, int]], classes: Classes, options: Options, notes: list[str]
) -> tuple[LabelSets | None, list[Encoded]]:
    columns, readings = [], []
    for name, part in parts.items():
        assert part.truth is not None
        cells, code, stray = part.answers, classes.answer_coder(said[name]), {}
        reading = interpret(part, None, classes, options, multilabel=True)
        if reading.answers is not None or cells is None:
            assert reading.answers is not None
            cells = label_sets.from_flags(
                reading.answers > 0,
                list(map(str, range(len(classes.names)))),
                np.zeros(part.size, bool),
                replace(options, multilabel=True),
            )
            code = int
        elif said[name]:
            stray = stray_answers(part.title, classes, said[name], code)
            if unknown := sum(rows for text, rows in said[name].items() if code(text) == len(classes.names)):
                notes.append(
                    f"{quoted(name)}: {plural(unknown, 'given label')} {agree(unknown, 'is', 'are')} not in the truth. Such a row is not exactly right, but the label enters no average."
                )
        notes += [f"{quoted(name)}: {reading.note}"] if reading.note else []
        columns += [(part.truth, classes.truth_code), (cells, code)]
        readings.append((name, part, reading.scores, stray))
    sets, codes = label_sets.encode_sets(columns)
    return sets, [
        Encoded(name, part, codes[2 * i], codes[2 * i + 1], scores, stray)
        for i, (name, part, scores, stray) in enumerate(readings)
    ]
