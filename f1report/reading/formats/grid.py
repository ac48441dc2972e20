"""Finding the header among rows of cells, as text files and workbooks have them."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from f1report.options import Options
from f1report.reading.spelling import as_number, is_fraction
from f1report.reading.table import Batch, distinct_names
from f1report.reading.vocabulary import KNOWN, squash

Grid = list[list[str]]
_TITLE_ROWS = 40


class Expected(NamedTuple):
    """What helps to tell a header from data."""

    names: frozenset[str]
    headerless: bool  # a file of bare labels makes sense only beside a truth file
    labels: frozenset[str] = frozenset()

    @staticmethod
    def given(options: Options) -> "Expected":
        named = (options.truth, options.id, options.model, *options.pred, *options.score)
        return Expected(KNOWN | {squash(name) for name in named if name}, options.has_truth_file)


@dataclass(frozen=True)
class Header:
    columns: dict[str, int]  # name -> position
    first_data_row: int
    recognised: int = 0
    absent: bool = False

    @property
    def width(self) -> int:
        return max(self.columns.values()) + 1


def width(row: list[str]) -> int:
    """Without trailing empty cells."""
    size = len(row)
    while size and not row[size - 1].strip():
        size -= 1
    return size


def as_columns(rows: Grid, positions: dict[str, int]) -> Batch:
    return {name: pa.array([r[p] if p < len(r) else "" for r in rows], pa.string()) for name, p in positions.items()}


def find_header(grid: Grid, expected: Expected, plain_text: bool = False) -> Header:
    """The row with the most known names, else the first full one. `plain_text` seldom has a header."""
    recognised = [_recognised(grid, at, expected) for at in range(min(len(grid), _TITLE_ROWS))]
    if any(recognised):
        return _named(grid, recognised.index(max(recognised)), max(recognised))
    widths = list(map(width, grid))
    usual = Counter(filter(None, widths)).most_common(1)[0][0]
    full = [at for at, size in enumerate(widths) if size >= usual]
    at = next((at for at in full if not grid[at][0].startswith("# ")), full[0])
    rows = [[cell.strip() for cell in row[: widths[at]]] for row in grid[at:] if width(row)]
    if expected.headerless and (names := _headerless(rows, expected, plain_text)):
        start = at if any(widths[:at]) else 0  # a blank first line may be a missing answer
        return Header({name: position for position, name in enumerate(names)}, start, absent=True)
    return _named(grid, at, 0)


def _recognised(grid: Grid, at: int, expected: Expected) -> int:
    row = grid[at]
    if not (found := {squash(cell): p for p, cell in enumerate(row) if squash(cell) in expected.names}):
        return 0
    if set(found) == {"true"}:  # more often a value than a name
        elsewhere = {cell.strip().casefold() for other in grid[:at] + grid[at + 1 :] for cell in other}
        return int(width(row) > 1 and not elsewhere & {"true", "false"})
    # A label such as "target" comes again in its column, or follows other labels. A header repeats only as a whole.
    others = [other for other in grid[at + 1 :] if other != row or width(row) == 1]
    if width(row) == 1 and any(width(above) and (above in others or " " not in above[0]) for above in grid[:at]):
        return 0
    return sum(all(other[p : p + 1] != [row[p]] for other in others) for p in found.values()) or int(len(found) > 1)


def _named(grid: Grid, at: int, recognised: int) -> Header:
    names, rows = grid[at], [row for row in grid[at + 1 :] if width(row)]
    lengths = set(map(len, rows))
    if names[0] == "#" and lengths == {len(names) - 1}:  # NumPy's savetxt
        names = names[1:]
    # R's write.table has no header cell over its row names.
    overhang = lengths == {len(names) + 1} and 2 * sum(width(row) > len(names) for row in rows) > len(rows)
    if names[1:] and overhang and len({row[0] for row in rows}) == len(rows):
        names = ["", *names]
    used = [p for p, name in enumerate(names) if name.strip() or any("".join(r[p : p + 1]).strip() for r in rows)]
    return Header(dict(zip(distinct_names(names[p] for p in used), used, strict=True)), at + 1, recognised)


def _matrix(first: list[str], rest: Grid) -> list[str] | None:
    """Rows of scores. Whole numbers along the top are the classes, and down the side the ids."""
    fractions = any(is_fraction(cell) for row in rest[:20] for cell in row)
    classes = all(cell.lstrip("-").isdigit() for cell in first) and len(set(first)) == len(first)
    if first == list(map(str, range(len(first)))) or (fractions and classes):
        return None
    side = [first[0], *(row[0] for row in rest)]
    has_ids = fractions and len(first) > 2 and all(map(str.isdigit, side)) and len(set(side)) == len(side)
    return ["id"] * has_ids + list(map(str, range(len(first) - has_ids)))


def _headerless(rows: Grid, expected: Expected, plain_text: bool) -> list[str] | None:
    """The names to use if the first row is data."""
    first, *rest = rows
    if not all(first):
        return None
    if first[1:] and None not in map(as_number, first) and (first[2:] or any(is_fraction(row[0]) for row in rows)):
        return _matrix(first, rest)
    label, below = first[-1], [row[-1] for row in rest]
    numeric, numbers_below = as_number(label) is not None, {as_number(cell) is not None for cell in below}
    if first[2:] or (numbers_below == {True} and not numeric):
        return None
    # That is the name that pandas gives a bare Series.
    if first == ["0"] and not plain_text and not any(map(str.isdigit, below)):
        return None
    is_label = numeric or label in below or label in expected.labels
    if len(first) == 1:
        return ["label"] if is_label or plain_text else None
    id_shapes = {re.sub(r"\d+", "0", row[0]) for row in rest}
    is_id = re.sub(r"\d+", "0", first[0]) in id_shapes or (plain_text and re.search(r"\d", first[0]))
    return ["id", "label"] if is_label or is_id else None
