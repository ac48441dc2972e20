"""The rows of delimited text. Arrow parses each regular block, and the csv module any that was typed by hand."""

import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from f1report.errors import InputError
from f1report.reading.cells import one_array
from f1report.reading.files import File
from f1report.reading.formats.dialect import Dialect
from f1report.reading.formats.grid import Header, as_columns, width
from f1report.reading.table import Batch, Grid
from f1report.reading.vocabulary import FOOTER, KNOWN, REMARK, TOTAL, is_summary, squash

BLOCK = 1 << 21  # characters
_LONGEST_CELL = 10_000  # lines; past that, a quote was left open


@dataclass(frozen=True)
class TextRows:
    file: File
    dialect: Dialect
    header: Header
    skipped: int  # lines before the data
    first_rows: Grid

    @cached_property
    def _fields(self) -> int:
        """In a row, with any after a trailing separator."""
        return max([self.header.width, *map(len, self.first_rows[:1])])

    @cached_property
    def _needed(self) -> int:
        """The cells that a row must have. People type a last column, such as a note, only where they have one."""
        lengths = Counter(map(len, self.first_rows))
        usual = min(max(lengths, key=lengths.__getitem__, default=0), self.header.width)
        optional = not any(squash(name) in KNOWN for name, at in self.header.columns.items() if at >= usual)
        return usual if optional and usual > 1 and self.header.width in lengths else self.header.width

    def batches(self, columns: Sequence[str]) -> Iterator[Callable[[], Batch]]:
        positions = {column: self.header.columns[column] for column in columns}
        with self.file.text() as stream:
            start = sum(len(stream.readline()) for _ in range(self.skipped))
            while text := self._block(stream):
                block = text.encode()
                regular = self.dialect.is_regular(block)
                if not regular and not self.dialect.is_unquoted(block):
                    # From here on, counting quotes no longer shows where a row ends.
                    rows = self._typed_rows(chain(io.StringIO(text), stream), start)
                    while some := list(islice(rows, 50_000)):
                        yield partial(as_columns, some, positions)
                    return
                yield partial(self._parse, block, start, positions, regular)
                start += len(text)

    def _block(self, stream: io.TextIOWrapper) -> str:
        """Whole rows: it does not end inside quotes."""
        pieces = [stream.read(BLOCK), stream.readline()]
        if any('"' in piece for piece in pieces):
            quotes = sum(int(np.count_nonzero(np.frombuffer(p.encode(), np.uint8) == ord('"'))) for p in pieces)
            while quotes % 2 and len(pieces) < _LONGEST_CELL and (line := stream.readline()):
                pieces.append(line)
                quotes += line.count('"')
        return "".join(pieces)

    def _parse(self, block: bytes, start: int, positions: dict[str, int], regular: bool) -> Batch:
        names, spare = list(map(str, range(self._fields))), range(self.header.width, self._fields)
        wanted, quoted = [names[p] for p in (*positions.values(), *spare)], regular and b'"' in block
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
                pyarrow.csv.ParseOptions(
                    delimiter=self.dialect.delimiter,
                    quote_char=quoted and '"',
                    newlines_in_values=quoted,
                    ignore_empty_lines=self._fields > 1,
                ),
                pyarrow.csv.ConvertOptions(
                    include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string()), check_utf8=False
                ),
            )
            batch = {column: one_array(table[names[p]]) for column, p in positions.items()}
            overflow = any(any(table[names[p]].unique().to_pylist()) for p in spare)
            shortest = (pc.min(pc.binary_length(cells)).as_py() for cells in batch.values())
            padded = self.dialect.delimiter == " " and 0 in shortest  # a run of spaces is one separator
            if not overflow and not padded:
                return batch if regular else {column: _without_quotes(cells) for column, cells in batch.items()}
        except pa.ArrowInvalid:
            pass  # rows of uneven length, which the csv module can tell apart and name
        return as_columns(list(self._typed_rows(io.StringIO(block.decode()), start)), positions)

    def _typed_rows(self, lines: Iterable[str], start: int) -> Iterator[list[str]]:
        line, title = 1, None
        for row, record in self.dialect.records(lines):
            if title and width(row):
                if not self._repeats_the_header(row):
                    raise self._error(start, *title)
                title = None
            if fault := self._fault(row, record):
                raise self._error(start, line, fault)
            if len(row) >= self._needed or self.header.width == 1:
                yield row
            elif not self._is_note(row, record):  # it is harmless only as the title of a second table
                cells = f"{len(row)} of the header’s {self.header.width} cells"
                title = line, f"has {cells}. The file may be cut off."
            line += len(record)
        if title:
            raise self._error(start, *title)

    def _fault(self, row: list[str], record: list[str]) -> str | None:
        # A stray quote inside a line does no harm. One that runs past the line's end swallows rows.
        if (record[1:] or record[0].count('"') % 2) and not self.dialect.closes_its_quotes(record):
            return "opens a quote that is never closed. The file may be cut off."
        # If a comma in a sentence splits a cell, an empty last cell is pushed out and looks like a trailing separator.
        pushed = 0 < len(row) - self._fields == record[0].count(", ") < self._fields - 1 and '"' not in record[0]
        if (cells := len(row) if pushed else width(row)) > (size := self.header.width):
            return f"has {cells} cells, but the header has {size}. Put quotes around text that holds the separator."
        return None

    def _is_note(self, row: list[str], record: list[str]) -> bool:
        cells, opening, text = width(row), "".join(row[:1]).strip(), "".join(record).strip("\n\x1a ")
        if not cells or not text or TOTAL.fullmatch(opening) or (cells > 1 and is_summary(opening)):
            return True
        # Where rows begin with sentences, a last line with no line end is more likely what is left of one.
        if any(REMARK.fullmatch(first[0]) for first in self.first_rows[:20] if len(first) >= self._needed):
            return cells == 1 and record[-1].endswith("\n") and bool(REMARK.fullmatch(opening))
        return bool(REMARK.fullmatch(opening) or FOOTER.fullmatch(text))

    def _repeats_the_header(self, row: list[str]) -> bool:
        return len({*map(squash, row)} & {*map(squash, self.header.columns)}) > 1

    def _error(self, start: int, line: int, fault: str) -> InputError:
        with self.file.text() as stream:
            line += sum(stream.read(min(BLOCK, start - at)).count("\n") for at in range(0, start, BLOCK))
        return self.file.error(f"line {line:,} {fault}")


def _without_quotes(cells: Any) -> Any:
    """Those around a whole cell, in a block that was split without regard to quotes."""
    enclosed = pc.and_(pc.starts_with(cells, '"'), pc.ends_with(pc.utf8_slice_codeunits(cells, 1), '"'))
    return pc.if_else(enclosed, pc.replace_substring(pc.utf8_slice_codeunits(cells, 1, -1), '""', '"'), cells)
