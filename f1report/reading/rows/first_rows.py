"""A first row that may be a header or data, settled by what the truth file and the predictions show together."""

from collections.abc import Sequence

import numpy as np

from f1report.options import Options
from f1report.reading import ids
from f1report.reading.cells import frequencies
from f1report.reading.formats.headerless import is_numbering
from f1report.reading.rows.by_position import SHORTENINGS
from f1report.reading.rows.parts import Part
from f1report.reading.spelling import spelled
from f1report.reading.table import Doubt, Table
from f1report.reading.vocabulary import NAME_WORDS, sounds_like_a_name
from f1report.text import quoted

_UNLIKELY = 0.02


class _Side:
    """One file, without the row in doubt."""

    def __init__(self, part: Part) -> None:
        doubt = part.table.doubt
        self.part = part.where(np.arange(part.size) != part.filled.argmax()) if doubt and doubt.read_as_data else part
        self.more_rows = {0, 1} if doubt else {0}
        self.sizes = {self.part.size, *(shorten(self.part).size for shorten in SHORTENINGS)}
        self.labels = frequencies(self.part.truth if self.part.answers is None else self.part.answers)

    def holds(self, cells: list[str]) -> bool:
        """Has any other row the same label or id?"""
        if spelled(cells[-1]) in map(spelled, self.labels):
            return True
        return len(cells) > 1 and self.part.ids is not None and ids.keys_of(cells[:1])[0] in self.part.ids

    def stands_out(self, cell: str) -> bool:
        """By its capital, or because so few labels occur once that a new one is unlikely (Good and Turing's rule)."""
        capital = cell.istitle() and len(self.labels) > 1 and all(map(str.islower, self.labels))
        return capital or ([*self.labels.values()].count(1) + 1) / (self.part.size + 1) < _UNLIKELY


def first_rows(truth: Part, predictions: Sequence[Part], options: Options) -> dict[Table, bool]:
    """Whether each row in doubt is data, if the files must be read again to act on that."""
    if not any(part.table.doubt for part in (truth, *predictions)):
        return {}
    first, *sides = map(_Side, (truth, *predictions))
    settled, again = {}, False
    for side, others in ((first, sides), *((side, [first]) for side in sides)):
        if doubt := side.part.table.doubt:
            settled[side.part.table] = is_data = _is_data(doubt, side, others, options)
            side.more_rows = {int(is_data)}
            again |= is_data != doubt.read_as_data or (not is_data and side.holds(doubt.cells))
    return settled if again else {}


def _is_data(doubt: Doubt, own: _Side, others: list[_Side], options: Options) -> bool:
    numbering, recurs = is_numbering(doubt.cells), any(side.holds(doubt.cells) for side in (own, *others))
    # What comes again is a label, unless files were stacked with their headers.
    if recurs and not numbering and doubt.cells[-1].casefold() not in NAME_WORDS:
        return True
    if len(fitting := {more for other in others for more in _fitting(own, other)}) == 1:
        return fitting == {1}
    if options.header is not None:
        return not options.header
    if not recurs and (sounds_like_a_name(doubt.cells[-1]) or own.stands_out(doubt.cells[-1])):
        return False
    if doubt.read_as_data and not numbering and not recurs:
        return True
    header = "the header that pandas gives columns with no name" if numbering else "a header"
    raise own.part.table.error(
        f"the first row, {quoted(', '.join(doubt.cells))}, may be data or {header}. "
        "Add --header to leave it out, or --no-header to count it."
    )


def _fitting(own: _Side, other: _Side) -> set[int]:
    """With how many more rows, 0 or 1, would it be as long as the other?"""
    theirs = {size + more for size in other.sizes for more in other.more_rows}
    return {more for size in own.sizes for more in own.more_rows if size + more in theirs}
