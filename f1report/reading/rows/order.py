"""Signs that rows were lined up wrongly, where they were joined by position or by mere row numbers."""

from collections.abc import Iterable

import numpy as np

from f1report.array_types import Ints
from f1report.errors import InputError
from f1report.reading import ids
from f1report.reading.dependence import BEYOND_DOUBT, CHANCE, dependence
from f1report.reading.rows.parts import Part
from f1report.reading.table import Table
from f1report.text import quoted

_ENOUGH = 100_000  # rows
_WITNESSES = 20  # columns


def refuse_other_order(table: Table, truth: Table, used: Iterable[str]) -> None:
    """A column that both files have, and that plays no role, shows whether their rows are in one order."""
    taken = set(used)
    shared = [(column, theirs) for column in table.columns if column not in taken and (theirs := truth.find(column))]
    for column, theirs in shared[:_WITNESSES]:
        ours, their_first = (ids.keys(side.head[name][:100]) for side, name in ((table, column), (truth, theirs)))
        if not np.array_equal(ours, their_first) and _content(table, column) == _content(truth, theirs):
            raise InputError(
                f"{table.name} and {truth.name} have the same values of {quoted(column)} in another order, so their "
                "rows do not line up. Name a column of unique ids with --id, or put the files in one order. "
                "If they are in one order, add --id ''."
            )


def _content(table: Table, column: str) -> int:
    """The same for the same cells in any order."""
    sums = table.scan([column], lambda batch: int(ids.scrambled(ids.keys(batch[column]).view(np.uint64).copy()).sum()))
    return sum(sums) % 2**64


def fits_far_better(one: tuple[Part, Part], other: tuple[Part, Part]) -> bool:
    """Do the answers follow the truth when lined up in one way, and look like chance in the other?"""
    good, bad = (dependence(_said(part), truth.truth.codes[:_ENOUGH]) for part, truth in (one, other))
    return good > BEYOND_DOUBT and bad < CHANCE


def _said(part: Part) -> Ints:
    if part.answers is not None:
        return part.answers.codes[:_ENOUGH]
    scores = np.nan_to_num(np.asarray(part.scores)[:, :_ENOUGH])
    return np.asarray(scores.argmax(axis=0) if len(scores) > 1 else (scores[0] > scores.mean()).astype(np.int8))
