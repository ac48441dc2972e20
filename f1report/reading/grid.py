"""Finding the header among rows of cells, as text files and workbooks have them."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from f1report.options import Options
from f1report.reading.spelling import as_number, is_fraction
from f1report.reading.table import distinct_names
from f1report.reading.vocabulary import KNOWN, squash

Grid = list[list[str]]
_TITLE_ROWS = 40


class Expected(NamedTuple):
    """What helps to tell a header from data."""

    names: frozenset[str]
    headerless: bool  # a file of bare labels makes sense only beside a truth file
    labels: frozenset[str] = frozenset()

    @staticmethod
    def given(options: Options, labels: frozenset[str] = frozenset()) -> "Expected":
        named = (options.truth, options.id, options.model, *options.pred, *options.score)
        return Expected(KNOWN | {squash(name) for name in named if name}, options.truth_file is not None, labels)


@dataclass(frozen=True)
class Header:
    columns: dict[str, int]  # name -> position
    first_data_row: int
    recognised: int = 0
    absent: bool = False


def width(row: list[str]) -> int:
    """Without trailing empty cells."""
    return next((len(row) - i for i, cell in enumerate(reversed(row)) if cell.strip()), 0)


def find_header(grid: Grid, expected: Expected, plain_text: bool = False) -> Header:
    recognised = [_recognised(grid, at, expected) for at in range(min(len(grid), _TITLE_ROWS))]
    if any(recognised):
        at = recognised.index(max(recognised))
        return _named(grid, at, recognised[at])
    filled = [sum(1 for cell in row if cell.strip()) for row in grid]
    usual = Counter(filter(None, filled)).most_common(1)[0][0]
    # A title fills fewer cells than the rows do. A header over an index fills one fewer, but reaches as far.
    at = (
        next(at for at, row in enumerate(grid) if width(row) >= usual and filled[at] and not row[0].startswith("# "))
        if usual > 1
        else next(at for at, count in enumerate(filled) if count)
    )
    rows = [[cell.strip() for cell in row[: width(grid[at])]] for row in grid[at:] if width(row)]
    if expected.headerless and (names := _headerless(rows, expected, plain_text)):
        return Header({name: position for position, name in enumerate(names)}, at, absent=True)
    return _named(grid, at, 0)


def _recognised(grid: Grid, at: int, expected: Expected) -> int:
    row = grid[at]
    found = {squash(cell): position for position, cell in enumerate(row) if squash(cell) in expected.names}
    if set(found) == {"true"}:  # a value more often than a name
        return int(
            width(row) > 1
            and not any(cell.strip().casefold() in ("true", "false") for r in grid[at + 1 :] for cell in r)
        )
    # A label such as "target" comes again further down its column. A header does so only as a whole.
    others = [other for other in grid[at + 1 :] if other != row or width(row) == 1]
    return sum(not any(other[p : p + 1] == [row[p]] for other in others) for p in found.values()) or int(len(found) > 1)


def _named(grid: Grid, at: int, recognised: int) -> Header:
    names, rows = grid[at], [row for row in grid[at + 1 :] if width(row)]
    # R's write.table has no header cell over its row names.
    if (
        rows
        and all(width(row) == len(names) + 1 for row in rows)
        and len({row[0] for row in rows}) == len(rows)
        and len(names) > 1
    ):
        names = ["", *names]
    used = [p for p, name in enumerate(names) if name.strip() or any(row[p].strip() for row in rows if p < len(row))]
    return Header(dict(zip(distinct_names(names[p] for p in used), used, strict=True)), at + 1, recognised)


def _headerless(rows: Grid, expected: Expected, plain_text: bool) -> list[str] | None:
    """The names to use if the first row is data."""
    first, *rest = rows
    size, below = len(first), [row[-1] for row in rest]
    if not all(first):
        return None
    numbered = list(map(str, range(size)))
    if (
        size > 1
        and all(as_number(cell) is not None for cell in first)
        and (size > 2 or any(is_fraction(row[0]) for row in rows))
    ):
        return None if first == numbered else numbered
    numeric = [as_number(cell) is not None for cell in (first[-1], *below)]
    if size > 2 or (len(set(numeric[1:])) == 1 and not numeric[0] and numeric[1]):
        return None
    if size == 2:
        shapes = {re.sub(r"\d+", "0", row[0]) for row in rest}
        is_data = re.sub(r"\d+", "0", first[0]) in shapes or first[1] in (*below, *expected.labels) or numeric[0]
        return ["id", "label"] if is_data or (plain_text and bool(re.search(r"\d", first[0]))) else None
    if first == ["0"] and not plain_text and not any(numeric[1:]):
        return None
    return ["label"] if plain_text or numeric[0] or first[0] in (*below, *expected.labels) else None
