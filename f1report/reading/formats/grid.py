"""Finding the header among rows of cells, as text files and workbooks have them."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import pyarrow as pa

from f1report.options import Options
from f1report.reading.formats.headerless import first_row
from f1report.reading.table import Batch, Doubt, Grid, distinct_names
from f1report.reading.vocabulary import KNOWN, squash
from f1report.text import listing

_TITLE_ROWS = 40
_CONTENT = {"id": "an id", "label": "a label", "score": "a score"}


class Expected(NamedTuple):
    """What the options say of a table, which helps to tell its header and its layout."""

    names: frozenset[str]
    headerless: bool  # a file of bare labels makes sense only beside a truth file
    chosen: frozenset[str] = frozenset()  # the columns named by --pred and --score
    counted: bool = False  # by --count
    first_is_data: bool | None = None  # once a doubt about the first row is settled

    @staticmethod
    def given(options: Options) -> "Expected":
        named = (options.truth, options.id, options.model, *options.pred, *options.score)
        names, chosen = (frozenset(squash(n) for n in some if n) for some in (named, (*options.pred, *options.score)))
        return Expected(KNOWN | names, options.has_truth_file, chosen, bool(options.count))


@dataclass(frozen=True)
class Header:
    columns: dict[str, int]  # name -> position
    first_data_row: int
    recognised: int = 0
    absent: bool = False
    doubt: Doubt | None = None

    @property
    def width(self) -> int:
        return max(self.columns.values()) + 1

    @property
    def traits(self) -> dict[str, Any]:
        """What a Table needs to know of it."""
        named = [_CONTENT[name] for name in self.columns if name in _CONTENT]
        content = listing(named + ["scores"] * (len(named) < len(self.columns)))
        notes = [f"has no header, so each line was read as {content}."] * self.absent
        return {"hand_made": True, "doubt": self.doubt, "notes": notes}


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
    if not expected.headerless:
        return _named(grid, at, 0)
    guess = first_row(rows, plain_text)
    is_data, doubt = guess.is_data, None
    if not guess.sure and expected.first_is_data is None:
        doubt = Doubt(rows[0], is_data)
    elif not guess.sure:
        is_data = bool(expected.first_is_data)
    if not is_data:
        return replace(_named(grid, at, 0), doubt=doubt)
    start = at if any(widths[:at]) else 0  # a blank first line may be a missing answer
    return Header({name: position for position, name in enumerate(guess.names)}, start, absent=True, doubt=doubt)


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
