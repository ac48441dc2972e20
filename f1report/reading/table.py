"""A file of any format, seen as named columns that can be read in batches."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from f1report.array_types import Ints
from f1report.errors import InputError, choices
from f1report.reading.cells import as_text, is_list, is_numpy_text, tidy, tidy_texts
from f1report.reading.vocabulary import INDEX, KNOWN, squash
from f1report.text import quoted

SAMPLE_ROWS, BATCH_ROWS = 1000, 1 << 16
_FIXED_CELLS = 1 << 20  # in a batch whose cells all have a fixed size
T = TypeVar("T")
Grid = list[list[str]]  # rows of cells
Batch = dict[str, Any]  # column -> Arrow array
Batches = Callable[[Sequence[str]], Iterable[Callable[[], Batch]]]  # each is parsed when called, in any thread


class Doubt(NamedTuple):
    """A first row that may be a header or data."""

    cells: list[str]
    read_as_data: bool


@dataclass(eq=False)
class Table:
    name: str  # as the user gave it, for messages
    head: Batch  # the first rows, from which the columns' roles are found
    batches: Batches
    hand_made: bool = False  # text and workbooks may hold totals and notes among the rows
    doubt: Doubt | None = None
    notes: list[str] = field(default_factory=list)
    _samples: dict[tuple[str, int], list[str]] = field(default_factory=dict)
    _late: dict[str, list[str]] = field(default_factory=dict)

    @property
    def columns(self) -> list[str]:
        return list(self.head)

    @property
    def is_empty(self) -> bool:
        return not row_count(self.head)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.name}: {message}")

    def sample(self, column: str, rows: int = SAMPLE_ROWS) -> list[str]:
        """The first cells of a column, less the empty ones."""
        if (column, rows) not in self._samples:
            cells = self.head[column][:rows]
            if is_list(cells) and len(cells.flatten()) > 100 * rows:  # a few rows of a wide matrix are enough
                cells = cells[:20]
            self._samples[column, rows] = list(filter(None, tidy(as_text(cells)).to_pylist()))
        return self._samples[column, rows] or self._late.get(column, [])[:rows]

    def first_cells(self, column: str) -> list[str]:
        """With the empty ones, so that two columns line up."""
        return list(tidy(as_text(self.head[column][:SAMPLE_ROWS])).to_pylist())

    def look_further(self, columns: Iterable[str]) -> None:
        """Sample these further down if their first rows are empty."""
        empty = [column for column in columns if not self.sample(column)] if row_count(self.head) > 50 else []
        for batch in self.scan(empty, lambda batch: {c: tidy(as_text(batch[c])) for c in empty}) if empty else ():
            for column, cells in batch.items():
                found = cells.filter(pc.not_equal(cells, ""))[:SAMPLE_ROWS].to_pylist()
                self._late[column] = self._late.get(column) or found
            if all(self._late.values()):
                return

    def find(self, wanted: str) -> str | None:
        if wanted in self.head:
            return wanted
        near = [column for column in self.head if squash(column) == squash(wanted)]
        return near[0] if len(near) == 1 else None

    def require(self, wanted: str, option: str) -> str:
        if (column := self.find(wanted)) is None:
            raise self.no_column(wanted, option)
        return column

    def no_column(self, wanted: str, option: str) -> InputError:
        return self.error(
            f"{option} names {quoted(wanted)}, which is no column. {choices(wanted, self.head, 'columns')}"
        )

    def scan(self, columns: Sequence[str], convert: Callable[[Batch], T]) -> Iterator[T]:
        """Batches in order. Only a few are held at once, so a column's text never has to fit in memory."""
        batches = iter(self.batches(list(dict.fromkeys(columns))))
        if len(first := [*islice(batches, 2)]) == 1:  # starting threads would take longer
            yield convert(first[0]())
            return
        with ThreadPoolExecutor(2) as pool:
            waiting: deque[Future[T]] = deque()
            for parse in chain(first, batches):
                waiting.append(pool.submit(lambda parse: convert(parse()), parse))
                if len(waiting) > 2:
                    yield waiting.popleft().result()
            yield from (future.result() for future in waiting)

    def cells(self, rows: Ints, columns: Sequence[str]) -> Grid:
        """The text of a few rows, given in rising order. It reads the file again."""
        found: Grid = []
        start = 0
        for batch in self.scan(columns, lambda batch: batch):
            end = start + row_count(batch)
            chosen = pa.array(np.asarray(rows[(rows >= start) & (rows < end)] - start))
            found += map(list, zip(*(tidy(as_text(batch[c].take(chosen))).to_pylist() for c in columns), strict=True))
            start = end
        return found


def row_count(batch: Batch) -> int:
    return len(next(iter(batch.values()), ()))


def in_memory(name: str, columns: Batch, **traits: Any) -> Table:
    def batches(wanted: Sequence[str]) -> Iterator[Callable[[], Batch]]:
        # Cells of varying size take several passes, which are quickest while they fit in the processor's cache.
        fixed = all(pa.types.is_primitive(columns[c].type) or is_numpy_text(columns[c]) for c in wanted)
        rows = max(BATCH_ROWS, _FIXED_CELLS // len(wanted)) if fixed and wanted else BATCH_ROWS
        for start in range(0, row_count(columns), rows):
            yield {column: columns[column][start : start + rows] for column in wanted}.copy

    return Table(name, columns, batches, **traits)


def distinct_names(names: Iterable[str]) -> list[str]:
    """A repeated name gets a number, and a first column with no name is an index."""
    seen: Counter[str] = Counter()
    found = []
    for position, name in enumerate(tidy_texts(names)):
        if not name or re.fullmatch(r"Unnamed: 0|__index_level_0__|\.\.\.1", name):
            name = INDEX if name or position == 0 else f"(column {position + 1})"
        if (repeat := re.fullmatch(r"(.+)\.\d", name)) and repeat[1] in seen and squash(repeat[1]) in KNOWN:
            name = repeat[1]  # as pandas numbers a repeat
        seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return found
