"""Rows of text that may be units, a remark or a tally. They stop the run, and an option settles it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np

from f1report.array_types import Flags
from f1report.errors import InputError
from f1report.reading import names
from f1report.reading.cells import GAPS, frequencies, having, texts_of
from f1report.reading.label_sets import are_no_classes
from f1report.reading.load import Loaded
from f1report.reading.names import normalised
from f1report.reading.preview import HEAD_ROWS
from f1report.reading.spelling import Matcher, as_code, folded
from f1report.text import plural, quoted

_UNIT = re.compile(r"(?i)\(\w+\)|<(chr|dbl|int|fct|lgl)>|(str|string|object|bool|varchar|bigint|int|float)[\d()]*")
_ROLE_NAMES = (*names.TRUTH, *names.PREDICTION, *names.EITHER, "id")
_FOOT = 100  # rows


@dataclass(frozen=True)
class Judge:
    """What sets a row apart from the examples of a table."""

    loaded: Loaded
    data: Flags

    @cached_property
    def counts(self) -> dict[str, int]:
        """The rows of each true label or, in a file with no truth, of each answer."""
        cells = self.loaded.labels[self.loaded.roles.labels[0]]
        return frequencies(cells if self.data.all() else cells[self.data])

    @cached_property
    def _classes(self) -> Matcher:
        return Matcher(filter(None, self.counts))

    @cached_property
    def _predicted(self) -> Matcher:
        roles = self.loaded.roles
        scored = [label for model in roles.models if model.scores for label in model.scores.classes]
        answers = [text for column in roles.labels[1:] for text in texts_of(self.loaded.labels[column])]
        return Matcher({*map(folded, scored + answers)})

    @cached_property
    def expects_classes(self) -> bool:
        """Whether most answers are classes. With indices against names, or free text, no row would look like data."""
        answers = [text for column in self.loaded.roles.labels[1:2] for text in self.loaded.labels[column][:HEAD_ROWS]]
        return 2 * sum(text in self._classes for text in answers) > len(answers)

    def cells(self, row: int) -> list[str]:
        """A row's true label, and then its answers."""
        return [str(self.loaded.labels[column][row]) for column in self.loaded.roles.labels]

    def is_single(self, row: int) -> bool:
        """Whether no other row has its true label."""
        return self.counts.get(self.cells(row)[0]) == 1 and self.cells(row)[0] != ""

    def is_predicted(self, row: int) -> bool:
        return self.cells(row)[0] in self._predicted

    def has_class_for_answer(self, row: int) -> bool:
        return any(answer in self._classes for answer in self.cells(row)[1:])

    def is_foreign(self, row: int) -> bool:
        """Whether a single row has no class for its answer, or a word where the others have numbers."""
        if not self.is_single(row):
            return False
        keys = [self.loaded.keys[column] for column in self.loaded.roles.id]
        if any(ids[row] < 0 <= np.median(ids[:HEAD_ROWS]) for ids in keys):
            return True
        label = self.cells(row)[0]
        repeating = [as_code(other) for other, count in self.counts.items() if count > 1 and other]
        is_word = len(repeating) > 1 and None not in repeating and label[:2].isalnum() and label[0].isalpha()
        is_unanswered = self.expects_classes and not self.has_class_for_answer(row)
        return (is_unanswered or (is_word and label not in GAPS)) and not self.is_predicted(row)


def refuse_doubtful_rows(judge: Judge, blank: Flags, headers: Sequence[int]) -> None:
    """Stop on a foreign row at either end or above a repeated header, on subtotals, and on a second table."""
    loaded = judge.loaded
    _refuse_other_headers(judge)
    if loaded.roles.sentence or are_no_classes(list(judge.counts)):
        return
    first = int(judge.data.argmax())
    start = max(0, loaded.size - int(judge.data[::-1].argmax()) - _FOOT)
    foot = [row for row in (start + np.flatnonzero(judge.data[start:])).tolist() if judge.cells(row)[0]]
    gap = max(start + np.flatnonzero(blank[start : max(foot, default=0)]), default=0)
    below_gap = [row for row in foot if row > gap > first]
    if below_gap and judge.expects_classes and not any(map(judge.has_class_for_answer, below_gap)):
        raise doubt(loaded, below_gap, "follows an empty row, and has no class for its answer")
    is_unit = judge.is_single(first) and _UNIT.fullmatch(judge.cells(first)[0])
    subtotals = [row for row, column in loaded.totals.items() if column != loaded.roles.truth and judge.data[row]]
    sums = Counter(judge.cells(row)[0] for row in subtotals)
    found = (
        [first] if is_unit or judge.is_foreign(first) else [],
        sorted(takewhile(judge.is_foreign, reversed(foot))),
        [row - 1 for row in headers[:_FOOT] if row and judge.data[row - 1] and judge.is_foreign(row - 1)],
        [
            row
            for row in subtotals
            for label in judge.cells(row)[:1]
            if label.isdigit() and sums[label] == judge.counts[label]
        ],
    )
    for rows in filter(None, found):
        raise doubt(loaded, rows, f"has the true label {quoted(judge.cells(rows[0])[0])}, which may be no class")


def _refuse_other_headers(judge: Judge) -> None:
    """Stop on a header with other names, or in another order, unless those names are classes too."""
    loaded = judge.loaded
    named = [label for label in judge.counts if normalised(label) in _ROLE_NAMES]
    rows = np.flatnonzero(having(loaded.labels[loaded.roles.labels[0]], named) & judge.data).tolist() if named else []
    if not rows or len(loaded.roles.labels) < 2 or any(map(judge.has_class_for_answer, rows)):
        return
    truth, answer = map(normalised, judge.cells(rows[0])[:2])
    if answer in (*names.TRUTH, "id") or (answer in _ROLE_NAMES and truth in (*names.PREDICTION, "id")):
        cause = f"row {loaded.row_number(rows[0]):,} repeats the header in another order"
        raise loaded.error(f"{cause}, so the rows below are mixed up. If it is data, add --keep-rows.")
    if answer in _ROLE_NAMES:
        raise doubt(loaded, rows[:1], "looks like another header")


def doubt(loaded: Loaded, rows: Sequence[int], cause: str) -> InputError:
    numbers = [loaded.row_number(row) for row in rows]
    is_range = len(numbers) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1
    spans = [f"{numbers[0]}-{numbers[-1]}"] if is_range else numbers[:10]
    skip = " ".join(f"--skip-rows {quoted(f'{loaded.name}:{span}', 1000)}" for span in spans)
    others = f", and so may {plural(len(numbers) - 1, 'row')} below it" if len(numbers) > 1 else ""
    return loaded.error(
        f"row {numbers[0]:,} {cause}. It may be a remark, a unit or a tally{others}. "
        f"Leave out what is no data with {skip}, or count every row with --keep-rows."
    )
