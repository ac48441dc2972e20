"""Parts that hold text, turned into class codes."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from f1report.array_types import Ints
from f1report.errors import InputError
from f1report.options import Options
from f1report.predictions import Scores
from f1report.reading.cells import NOT_A_NUMBER, frequencies, looked_up, numbers, smallest
from f1report.reading.columns.score_columns import ScoreColumns, looks_like_scores
from f1report.reading.labels import label_sets
from f1report.reading.labels.answers import (
    refuse_copy_of_truth,
    refuse_row_per_class,
    refuse_unconfused_gaps,
    refuse_unpredicted_gaps,
    stray_answers,
)
from f1report.reading.labels.classes import Classes
from f1report.reading.labels.scores import interpret
from f1report.reading.rows.parts import Part
from f1report.reading.spelling import is_fraction
from f1report.tasks import CLASSES, LABEL_SETS, LabelSets, Task
from f1report.text import listing, plural, quoted

_NO_CLASS_OF_THEIR_OWN = (
    "An answer that is blank or no class is wrong, but adds no class to the averages. That equals scikit-learn with "
    "labels= set to the true classes; its default would add a zero for each such answer."
)


@dataclass(frozen=True)
class Encoded:
    name: str
    part: Part
    truth: Ints
    answers: Ints
    scores: Scores | None
    stray: dict[str, int]


class Encoding:
    """Does its work when it is made. `source` names the file that holds the truth."""

    def __init__(
        self, parts: dict[str, Part], source: str, index_names: dict[str, str], options: Options, multilabel: bool
    ) -> None:
        count = label_sets.label_frequencies if multilabel else frequencies
        truth: Counter[str] = Counter()
        held = {name: count(part.truth) for name, part in parts.items()}
        for name, part in parts.items():
            truth.update(dict.fromkeys(part.declared if multilabel else (), 0) | held[name])
        if not multilabel and not any(map(is_fraction, truth)):
            parts = {name: _with_late_scores(part) for name, part in parts.items()}
        self.parts, self.options = parts, options
        self.said = {name: {} if part.answers is None else count(part.answers) for name, part in parts.items()}
        answers = {text for counts in self.said.values() for text in counts}
        if options.multilabel is None and not multilabel:
            label_sets.refuse_joined_sets(source, truth, answers)
        elif options.multilabel is None:
            label_sets.refuse_sequences(source, next(iter(parts.values())).truth)
        self.classes = classes = Classes(source, truth, answers, index_names, options, multilabel)
        scored = {text for part in parts.values() if part.score_columns for text in part.score_columns.classes}
        refuse_unpredicted_gaps(classes, answers | scored)
        excluded = frozenset(classes.require(label, "--exclude-class") for label in options.exclude_class)
        for name, part in parts.items():
            if not set(map(classes.truth_code, held[name])) - excluded:
                cause = "--exclude-class leaves no class to average over" if excluded else "no row has a true label"
                raise InputError(f"{part.title}: {cause}.")
        self._noted: dict[str, list[str]] = defaultdict(list)  # note -> the models it is true of
        sets, self.models = self._sets() if multilabel else (None, [*map(self._one_label, parts)])
        if not multilabel:
            refuse_unconfused_gaps(classes, [(model.truth, model.answers) for model in self.models])
        self.task = Task(
            classes.names, classes.positive, excluded, LABEL_SETS if multilabel else CLASSES, sets, options.beta
        )

    def notes(self) -> list[str]:
        found = [
            note if len(models) == len(self.parts) else f"For {listing(map(quoted, models))}: {note}"
            for note, models in self._noted.items()
            if note
        ]
        if not self.task.multilabel and any((model.answers >= self.task.invalid).any() for model in self.models):
            found.append(_NO_CLASS_OF_THEIR_OWN)
        return self.classes.notes + found

    def _one_label(self, name: str) -> Encoded:
        part, said, classes = self.parts[name], self.said[name], self.classes
        answers, stray, code, invalid = None, {}, classes.answer_coder(said), len(classes.names)
        if part.answers is not None:
            stray, answers = stray_answers(part.title, classes, said, code), _recoded(part.answers, code, invalid + 1)
            if loose := sum(rows for text, rows in said.items() if classes.matcher.is_loose(text)):
                note = f"{plural(loose, 'answer')} matched a class once case, quotes and a full stop were ignored."
                self._noted[note].append(name)
        reading = interpret(part, answers, classes, self.options, multilabel=False)
        self._noted[reading.note].append(name)
        truth = _recoded(part.truth, classes.truth_code, invalid)
        if part.guessed_answers and answers is not None:
            refuse_row_per_class(part, part.guessed_answers, said)
            if self.options.has_truth_file and np.array_equal(answers, truth):
                refuse_copy_of_truth(part, part.guessed_answers, truth, reading.scores, classes)
        return Encoded(name, part, truth, np.asarray(reading.answers), reading.scores, stray)

    def _sets(self) -> tuple[LabelSets, list[Encoded]]:
        classes, columns, found = self.classes, [], []
        for name, part in self.parts.items():
            reading, said, stray = interpret(part, None, classes, self.options, multilabel=True), self.said[name], {}
            cells, code = part.answers, classes.answer_coder(said)
            if reading.answers is not None or cells is None:
                numbered, nowhere = list(map(str, range(len(classes.names)))), np.zeros(part.size, bool)
                cells, code = label_sets.from_flags(np.asarray(reading.answers, bool), numbered, nowhere, True), int
            elif said:
                stray = stray_answers(part.title, classes, said, code)
                if unknown := sum(rows for text, rows in said.items() if code(text) == len(classes.names)):
                    note = f"A label that the truth lacks was given {plural(unknown, 'time')}. It enters no average."
                    self._noted[note].append(name)
            self._noted[reading.note].append(name)
            columns += [(part.truth, classes.truth_code), (cells, code)]
            found.append((name, part, reading.scores, stray))
        sets, codes = label_sets.encode_sets(columns)
        return sets, [
            Encoded(name, part, truth, answers, scores, stray)
            for (name, part, scores, stray), truth, answers in zip(found, codes[::2], codes[1::2], strict=True)
        ]


def _with_late_scores(part: Part) -> Part:
    """A column of probabilities passes for labels when its first rows are all 0 or 1."""
    if part.answers is None or part.scores is not None:
        return part
    if not any(map(is_fraction, part.answers.categories[1:1000])):
        return part
    said = [text for text in frequencies(part.answers) if text]  # rows that are no data have left categories behind
    if (numbers(pa.array(said, pa.string())) == NOT_A_NUMBER).any() or not looks_like_scores(said[:1000]):
        return part
    values = numbers(pa.array(part.answers.categories))
    scores, columns = values[part.answers.codes][None], ScoreColumns({"prediction": ""})
    return replace(part, answers=None, scores=scores, score_columns=columns)


def _recoded(cells: pd.Categorical, code: Callable[[str], int | None], blank: int) -> Ints:
    codes = [blank if found is None else found for found in map(code, cells.categories.tolist())]
    return looked_up(smallest(np.array(codes), blank), cells.codes)
