"""Rows of text that may be units, a remark or a tally. They stop the run, and an option settles it."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np

from f1report.array_types import Flags, Ints
from f1report.errors import InputError
from f1report.reading import names
from f1report.reading.cells import GAPS, frequencies, having, texts_of
from f1report.reading.load import Loaded
from f1report.reading.names import normalised
from f1report.reading.preview import HEAD_ROWS
from f1report.reading.spelling import Matcher, as_code, as_number, folded, list_items
from f1report.text import plural, quoted

_UNIT = re.compile(
    r"(?i)\(.*\)|<(chr|dbl|int|fct|lgl)>|(str(ing)?|object|bool(ean)?|n?(var)?char|(big)?int(eger)?|float)[\d()]*"
)
_FOOT = 100  # rows


def rows_of(loaded: Loaded, fits: Callable[[str, str], bool]) -> Ints:
    """The rows in which every label and score fits a test, which is given the column and the cell's text."""
    roles = loaded.roles
    rows = None
    for column in roles.labels:
        cells = loaded.labels[column]
        fitting = having(cells if rows is None else cells[rows], (t for t in texts_of(cells) if fits(column, t)))
        rows = np.flatnonzero(fitting) if rows is None else rows[fitting]
        if not len(rows):
            return rows
    found = sorted({row for _, row in loaded.not_numbers}) if rows is None else rows.tolist()
    for column in list(roles.numbers)[:20]:
        found = [row for row in found if fits(column, loaded.not_numbers.get((column, row), ""))]
    return np.array(found, np.int64)


def predicted_labels(loaded: Loaded) -> Matcher:
    """The labels that some model predicts, or has a score for."""
    roles = loaded.roles
    scored = (label for model in roles.models if model.scores for label in model.scores.classes)
    predicted = (text for column in roles.predictions for text in texts_of(loaded.labels[column]))
    return Matcher({*map(folded, (*scored, *predicted))})


def refuse_doubtful_rows(loaded: Loaded, data: Flags, blank: Flags, headers: Ints) -> None:
    """Stop on rows of text that may be units, a remark or a tally."""
    roles = loaded.roles
    truth = loaded.labels[roles.labels[0]]
    classes = frequencies(truth if data.all() else truth[data])
    classes.pop("", None)
    _refuse_other_headers(loaded, data, classes)
    if len(classes) < 2 or any(list_items(label) is not None for label in list(classes)[:20]):
        return
    judge = _Judge(loaded, classes)
    first = int(data.argmax())
    if judge.is_foreign(first) or (classes.get(str(truth[first])) == 1 and _UNIT.fullmatch(str(truth[first]))):
        raise doubt(loaded, [first], f"has the true label {quoted(str(truth[first]))}, which no other row has")
    start = max(0, loaded.size - int(data[::-1].argmax()) - _FOOT)
    foot = [row for row in (start + np.flatnonzero(data[start:])).tolist() if truth[row]]
    gaps = start + np.flatnonzero(blank[start : max(foot, default=0)])
    below_gap = [row for row in foot if len(gaps) and row > gaps[-1] > first]
    if below_gap and judge.answers_are_classes and not any(map(judge.has_class_for_answer, below_gap)):
        raise doubt(loaded, below_gap, "follows an empty row, and has no class for its answer")
    odd = list(takewhile(lambda row: classes[str(truth[row])] == 1 and not judge.is_plain(row), reversed(foot)))
    if not odd or not judge.is_foreign(odd[0]):
        titles = [row for row in headers[:_FOOT] - 1 if row > 0 and judge.is_foreign(row)]
        odd = [row for row in (*titles, *judge.subtotals()) if data[row]]
    if odd:
        raise doubt(loaded, sorted(odd), f"has the true label {quoted(str(truth[min(odd)]))}, which may be no class")


class _Judge:
    """What sets a row apart from the examples of a table. `classes` has the rows of each true label."""

    def __init__(self, loaded: Loaded, classes: dict[str, int]) -> None:
        self._loaded = loaded
        self._classes = classes
        self._matcher = Matcher(classes)
        self._truth = loaded.labels[loaded.roles.labels[0]]

    @cached_property
    def answers_are_classes(self) -> bool:
        """Whether most are. With indices against names, or free text, no row would look like data."""
        predictions = self._loaded.roles.predictions
        answers = frequencies(self._loaded.labels[predictions[0]][:HEAD_ROWS]) if predictions else {}
        return 2 * sum(count for text, count in answers.items() if text in self._matcher) > sum(answers.values())

    def has_class_for_answer(self, row: int) -> bool:
        return any(str(self._loaded.labels[column][row]) in self._matcher for column in self._loaded.roles.predictions)

    def is_plain(self, row: int) -> bool:
        return self.has_class_for_answer(row) and not self.is_foreign(row)

    def is_foreign(self, row: int) -> bool:
        """Whether its true label occurs once, and it has no class for an answer, or a word among numbers."""
        label = str(self._truth[row])
        if self._classes.get(label) != 1:
            return False
        for column in self._loaded.roles.id:
            keys = self._loaded.keys[column]
            if keys[row] < 0 and np.count_nonzero(keys[:HEAD_ROWS] >= 0) > 0.5 * len(keys[:HEAD_ROWS]):
                return True
        if label in predicted_labels(self._loaded):
            return False
        repeating = [other for other, count in self._classes.items() if count > 1]
        is_among_numbers = len(repeating) > 1 and all(as_code(other) is not None for other in repeating)
        if is_among_numbers and not re.match(r"[+-]?\d", label) and label not in GAPS and len(label) > 1:
            return True
        return self.answers_are_classes and not self.has_class_for_answer(row)

    def subtotals(self) -> list[int]:
        """The rows that open with a word such as Subtotal, and have a true label that only such rows have."""
        rows = [row for row, column in self._loaded.totals.items() if column != self._loaded.roles.truth]
        labels = Counter(str(self._truth[row]) for row in rows)
        own = {label for label, count in labels.items() if as_number(label) and self._classes.get(label) == count}
        return [row for row in rows if self._truth[row] in own]


def _refuse_other_headers(loaded: Loaded, data: Flags, classes: dict[str, int]) -> None:
    """Stop on a header with other names, or in another order, unless those names are classes too."""
    known = (*names.TRUTH, *names.PREDICTION, *names.EITHER, "id")
    rows = rows_of(loaded, lambda _, cell: len(cell) < 30 and normalised(cell) in known)
    rows = rows[data[rows]]
    if len(loaded.roles.labels) < 2 or not len(rows):
        return
    truth, answer = (str(loaded.labels[column][rows[0]]) for column in loaded.roles.labels[:2])
    if classes[truth] > len(rows) or answer in classes:
        return
    if normalised(truth) in (*names.PREDICTION, "id") or normalised(answer) in (*names.TRUTH, "id"):
        raise loaded.error(
            f"row {loaded.row_number(rows[0]):,} repeats the header in another order, so the rows below are mixed up. "
            "If it is data, add --keep-rows."
        )
    raise doubt(loaded, rows[:1], "looks like another header")


def doubt(loaded: Loaded, rows: Any, cause: str) -> InputError:
    numbers = [loaded.row_number(row) for row in rows]
    is_range = len(numbers) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1
    spans = [f"{numbers[0]}-{numbers[-1]}"] if is_range else numbers[:10]
    skip = " ".join(f"--skip-rows {quoted(f'{loaded.name}:{span}', 1000)}" for span in spans)
    others = f" So may {plural(len(numbers) - 1, 'row')} below it." if len(numbers) > 1 else ""
    return loaded.error(
        f"row {numbers[0]:,} {cause}. It may be a remark, a unit or a tally.{others} "
        f"Leave out what is no data with {skip}, or count every row with --keep-rows."
    )
