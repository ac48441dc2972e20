"""Delimited text. Arrow parses every block that is regular, and the csv module those that were typed by hand."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.csv

from f1report.errors import InputError
from f1report.reading.debris import is_remark
from f1report.reading.grid import Expected, Grid, Header, find_header, width
from f1report.reading.sources import File
from f1report.reading.table import SAMPLE_ROWS, Batch, Table

BLOCK = 1 << 21  # characters
_NO_DELIMITER = "\x1f"
_DELIMITERS = ("\t", ";", "|", ",", " ", _NO_DELIMITER)
csv.field_size_limit(1 << 30)


def read_delimited(file: File, expected: Expected) -> Table:
    with file.text() as stream:
        lines = list(islice(io.StringIO(stream.read(BLOCK) + stream.readline()), SAMPLE_ROWS))
    if "\0" in "".join(lines[:5]):
        raise file.error("this is not UTF-8 text. If it is UTF-16, add --encoding utf-16.")
    if not any(line.strip(',;|" \t\n') for line in lines):
        raise file.error("the file is empty.")
    plain_text = file.suffix != ".csv"
    delimiter = max(_DELIMITERS, key=lambda d: _fit(_grid(lines[:100], d), d, expected, plain_text))
    # Tab-separated text is often written with no quoting at all.
    quoting = (
        delimiter != "\t" or len({line.count("\t") for line in lines}) > 1 or _regular("".join(lines).encode(), "\t")
    )
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, quoting=_quoting(quoting))
    grid, ends = zip(*((row, reader.line_num) for row in reader), strict=True)
    header = find_header(list(grid), expected, plain_text)
    rows = [row for row in grid[header.first_data_row :] if width(row)]
    fields = len(rows[0]) if rows and len(rows[0]) > max(header.columns.values()) else max(header.columns.values()) + 1
    skipped = ends[header.first_data_row - 1] if header.first_data_row else 0
    text = _Text(file, delimiter, quoting, header, skipped, fields)
    table = Table(file.name, _columns(rows, header.columns), text.batches, hand_made=True)
    if header.absent:
        table.notes.append(
            f"has no header, so each line was read as {' and '.join(header.columns) if len(header.columns) < 3 else 'one score per class'}."
        )
        table.maybe_headed = not plain_text and rows[0] == ["0"]
    return table


def _quoting(quoted: bool) -> Literal[0, 3]:
    return csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE


def _grid(lines: Sequence[str], delimiter: str) -> Grid:
    return list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))


def _fit(grid: Grid, delimiter: str, expected: Expected, plain_text: bool) -> tuple[float, ...]:
    """How well a delimiter explains the first lines. Of equals, the one listed first wins."""
    if not any(map(width, grid)):
        return (-1,)
    header = find_header(grid, expected, plain_text)
    size, rows = max(header.columns.values()) + 1, [row for row in grid[header.first_data_row :] if width(row)]
    even = sum(width(row) <= size <= len(row) for row in rows) / len(rows) if rows else 1
    if size == 1:
        return header.recognised, 0.7 if delimiter == _NO_DELIMITER else 0
    # Labels hold commas and spaces too. Without a header, only a column of distinct ids or scores shows a real split.
    doubtful = not header.recognised and (header.absent or delimiter == " ")
    if doubtful and (even < 0.9 or (size == 2 and len({row[0] for row in rows}) < 0.9 * len(rows))):
        return 0, 0
    if delimiter == " " and (even < 0.9 or not plain_text):
        return 0, 0
    if header.absent and delimiter == "," and all(row[0] in ("0", "-0") for row in rows[1:]) and len(rows) > 2:
        return 0, 0
    return header.recognised, even


def _columns(rows: Grid, positions: dict[str, int]) -> Batch:
    return {
        name: pa.array([row[p] if p < len(row) else "" for row in rows], pa.string()) for name, p in positions.items()
    }


def _regular(block: bytes, delimiter: str) -> bool:
    """Does every quote open or close a whole cell? Arrow reads any other in silence, and may swallow rows."""
    if b'"' not in block:
        return True
    data = np.frombuffer(b"\n" + block + b"\n", np.uint8)
    quotes, edge = np.flatnonzero(data == ord('"')), np.zeros(256, bool)
    edge[list(f'{delimiter}\n"'.encode())] = True
    return len(quotes) % 2 == 0 and bool(edge[data[quotes[::2] - 1]].all() and edge[data[quotes[1::2] + 1]].all())


@dataclass(frozen=True)
class _Text:
    file: File
    delimiter: str
    quoting: bool
    header: Header
    skipped: int  # lines before the data
    fields: int

    def batches(self, columns: Sequence[str]) -> Iterator[Callable[[], Batch]]:
        positions = {column: self.header.columns[column] for column in columns}
        with self.file.text() as stream:
            start = sum(len(stream.readline()) for _ in range(self.skipped))
            while text := self._block(stream):
                block = text.encode()
                if self.quoting and not _regular(block, self.delimiter):
                    # From here on, counting quotes no longer shows where a row ends.
                    rows = self._typed_rows(chain(io.StringIO(text), stream), start)
                    while some := list(islice(rows, 50_000)):
                        yield partial(_columns, some, positions)
                    return
                yield partial(self._parse, block, start, positions)
                start += len(text)

    def _block(self, stream: io.TextIOWrapper) -> str:
        """Whole rows: it does not end inside quotes."""
        pieces = [stream.read(BLOCK) + stream.readline()]
        if self.quoting and '"' in pieces[0]:
            quotes = pieces[0].count('"')
            while quotes % 2 and len(pieces) < 10_000 and (line := stream.readline()):
                pieces.append(line)
                quotes += line.count('"')
        return "".join(pieces)

    def _parse(self, block: bytes, start: int, positions: dict[str, int]) -> Batch:
        names, spare = list(map(str, range(self.fields))), range(max(self.header.columns.values()) + 1, self.fields)
        wanted = [names[p] for p in (*positions.values(), *spare)]
        quoted = self.quoting and b'"' in block
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
                pyarrow.csv.ParseOptions(
                    delimiter=self.delimiter, quote_char=quoted and '"', newlines_in_values=quoted, ignore_empty_lines=self.fields > 1
                ),
                pyarrow.csv.ConvertOptions(
                    include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string()), check_utf8=False
                ),
            )
            if self.delimiter != " " and not any(any(table[names[p]].unique().to_pylist()) for p in spare):
                return {column: table[names[p]].combine_chunks() for column, p in positions.items()}
        except pa.ArrowInvalid:
            pass  # rows of uneven length, which the csv module can tell apart and name
        return _columns(list(self._typed_rows(io.StringIO(block.decode()), start)), positions)

    def _typed_rows(self, lines: Iterable[str], start: int) -> Iterator[list[str]]:
        size, record = max(self.header.columns.values()) + 1, list[str]()
        split = partial(csv.reader, delimiter=self.delimiter, skipinitialspace=True, quoting=_quoting(self.quoting))

        def remembered() -> Iterator[str]:
            for line in lines:
                record.append(line)
                yield line

        reader = split(remembered())
        for row in reader:
            fault = None
            if (
                self.quoting
                and '"' in record[-1] + record[0]
                and (len(record) > 1 or record[0].count('"') % 2 or row[-1].endswith("\n"))
            ):
                try:
                    list(split(record, strict=True))
                except csv.Error:
                    fault = "opens a quote that is never closed. The file may be cut off."
            if width(row) > size:
                fault = (
                    fault
                    or f"has {width(row)} cells, but the header has {size}. Put quotes around text that holds the separator."
                )
            elif size == 1 or len(row) >= size:
                if not fault:
                    yield row
            elif width(row) and not is_remark(row):
                fault = fault or f"has {len(row)} of the header’s {size} cells. The file may be cut off."
            if fault:
                raise self._error(start, reader.line_num - len(record) + 1, fault)
            record.clear()

    def _error(self, start: int, line: int, fault: str) -> InputError:
        with self.file.text() as stream:
            line += sum(stream.read(min(BLOCK, start - at)).count("\n") for at in range(0, start, BLOCK))
        return self.file.error(f"line {line:,} {fault}")
