"""The rows of delimited text. Arrow parses each regular block, and the csv module any that was typed by hand."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from f1report.errors import InputError
from f1report.reading.cells import one_array
from f1report.reading.files import File
from f1report.reading.formats.grid import Header, as_columns, width
from f1report.reading.table import Batch
from f1report.reading.vocabulary import REMARK, SUMMARIES, TOTAL

BLOCK = 1 << 21  # characters
_LONGEST_CELL = 10_000  # lines; past that, a quote was left open
csv.field_size_limit(1 << 30)


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoting: bool = True

    def reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if self.quoting else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True, quoting=quoting, strict=strict)

    def is_regular(self, block: bytes) -> bool:
        """Does every quote open or close a whole cell? Arrow reads any other in silence, and may swallow rows."""
        if not self.quoting or b'"' not in block:
            return True
        data = np.frombuffer(b"\n" + block + b"\n", np.uint8)
        quotes, edge = np.flatnonzero(data == ord('"')), np.zeros(256, bool)
        edge[list(f'{self.delimiter}\n"'.encode())] = True
        return len(quotes) % 2 == 0 and bool(edge[data[quotes[::2] - 1]].all() and edge[data[quotes[1::2] + 1]].all())


@dataclass(frozen=True)
class TextRows:
    file: File
    dialect: Dialect
    header: Header
    skipped: int  # lines before the data
    fields: int  # in a row, with any after a trailing separator

    def batches(self, columns: Sequence[str]) -> Iterator[Callable[[], Batch]]:
        positions = {column: self.header.columns[column] for column in columns}
        with self.file.text() as stream:
            start = sum(len(stream.readline()) for _ in range(self.skipped))
            while text := self._block(stream):
                block = text.encode()
                if not self.dialect.is_regular(block):
                    # From here on, counting quotes no longer shows where a row ends.
                    rows = self._typed_rows(chain(io.StringIO(text), stream), start)
                    while some := list(islice(rows, 50_000)):
                        yield partial(as_columns, some, positions)
                    return
                yield partial(self._parse, block, start, positions)
                start += len(text)

    def _block(self, stream: io.TextIOWrapper) -> str:
        """Whole rows: it does not end inside quotes."""
        pieces = [stream.read(BLOCK) + stream.readline()]
        if self.dialect.quoting and '"' in pieces[0]:
            quotes = pieces[0].count('"')
            while quotes % 2 and len(pieces) < _LONGEST_CELL and (line := stream.readline()):
                pieces.append(line)
                quotes += line.count('"')
        return "".join(pieces)

    def _parse(self, block: bytes, start: int, positions: dict[str, int]) -> Batch:
        names, spare = list(map(str, range(self.fields))), range(self.header.width, self.fields)
        wanted, quoted = [names[p] for p in (*positions.values(), *spare)], self.dialect.quoting and b'"' in block
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
                pyarrow.csv.ParseOptions(
                    delimiter=self.dialect.delimiter,
                    quote_char=quoted and '"',
                    newlines_in_values=quoted,
                    ignore_empty_lines=self.fields > 1,
                ),
                pyarrow.csv.ConvertOptions(
                    include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string()), check_utf8=False
                ),
            )
            if self.dialect.delimiter != " " and not any(any(table[names[p]].unique().to_pylist()) for p in spare):
                return {column: one_array(table[names[p]]) for column, p in positions.items()}
        except pa.ArrowInvalid:
            pass  # rows of uneven length, which the csv module can tell apart and name
        return as_columns(list(self._typed_rows(io.StringIO(block.decode()), start)), positions)

    def _typed_rows(self, lines: Iterable[str], start: int) -> Iterator[list[str]]:
        record: list[str] = []  # the lines of the row being read

        def remembered() -> Iterator[str]:
            for line in lines:
                record.append(line)
                yield line

        reader = self.dialect.reader(remembered())
        for row in reader:
            if fault := self._fault(row, record):
                raise self._error(start, reader.line_num - len(record) + 1, fault)
            if len(row) >= self.header.width or self.header.width == 1:
                yield row
            record.clear()

    def _fault(self, row: list[str], record: list[str]) -> str | None:
        # A stray quote inside a line does no harm. One that runs past the line's end swallows rows.
        if self.dialect.quoting and (record[1:] or record[0].count('"') % 2):
            try:
                list(self.dialect.reader(record, strict=True))
            except csv.Error:
                return "opens a quote that is never closed. The file may be cut off."
        cells, size = width(row), self.header.width
        if cells > size:
            return f"has {cells} cells, but the header has {size}. Put quotes around text that holds the separator."
        opening = "".join(row[:1]).strip()
        is_total = TOTAL.fullmatch(opening) or (cells > 1 and opening.casefold().rstrip(":") in SUMMARIES)
        is_note = not cells or is_total or (cells == 1 and REMARK.fullmatch(opening))
        if len(row) < size and not is_note:
            return f"has {len(row)} of the header’s {size} cells. The file may be cut off."
        return None

    def _error(self, start: int, line: int, fault: str) -> InputError:
        with self.file.text() as stream:
            line += sum(stream.read(min(BLOCK, start - at)).count("\n") for at in range(0, start, BLOCK))
        return self.file.error(f"line {line:,} {fault}")
