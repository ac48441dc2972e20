"""Delimited text: its dialect and its header, found from the first lines."""

import re
from itertools import islice

from f1report.reading.files import File
from f1report.reading.formats.dialect import Dialect
from f1report.reading.formats.grid import Expected, as_columns, find_header, width
from f1report.reading.formats.text_rows import BLOCK, TextRows
from f1report.reading.table import SAMPLE_ROWS, Grid, Table

_NO_DELIMITER = "\x1f"
_DELIMITERS = ("\t", ";", "|", ",", " ", _NO_DELIMITER)
_MOSTLY = 0.9
_FEWEST_LINES = 100  # however long they are


def read_delimited(file: File, expected: Expected) -> Table:
    with file.text() as stream:
        lines = list(islice(stream, _FEWEST_LINES))
        lines += stream.readlines(BLOCK // 16)[: SAMPLE_ROWS - _FEWEST_LINES]
    if "\0" in "".join(lines[:5]):
        raise file.error("it holds NUL characters, so it is not plain text. If it is UTF-16, add --encoding utf-16.")
    if not any(line.strip(',;|" \t\n') for line in lines):
        raise file.error("the file is empty.")
    plain_text = file.suffix not in (".csv", ".tsv")
    first_lines, as_at_first = lines[:_FEWEST_LINES], expected._replace(first_is_data=None)
    present = [d for d in _DELIMITERS if d == _NO_DELIMITER or any(d in line for line in first_lines)]
    delimiter = max(present, key=lambda d: _fit(_grid(Dialect(d), first_lines), d, as_at_first, plain_text))
    # Which quotes are quotes shows only once a row's length is known.
    rough = _grid(Dialect(delimiter), first_lines)
    top = find_header(rough, expected, plain_text)
    dialect = Dialect(delimiter, max(top.width, len(rough[max(top.first_data_row - 1, 0)])) - 1)
    grid, records = zip(*dialect.records(lines), strict=True)
    header = find_header(list(grid), expected, plain_text)
    rows = [row for row in grid[header.first_data_row :] if width(row)]
    skipped = sum(map(len, records[: header.first_data_row]))
    text = TextRows(file, dialect, header, skipped, rows)
    return Table(file.name, as_columns(rows, header.columns), text.batches, **header.traits)


def _grid(dialect: Dialect, lines: list[str]) -> Grid:
    return [row for row, _ in dialect.records(lines)]


def _fit(grid: Grid, delimiter: str, expected: Expected, plain_text: bool) -> tuple[float, float]:
    """How well a delimiter explains the first lines: the names it finds, then the share of rows that fit."""
    if not any(map(width, grid)):
        return -1, 0
    header = find_header(grid, expected, plain_text)
    if header.width == 1:
        return header.recognised, 0.7 if delimiter == _NO_DELIMITER else 0
    rows = [row for row in grid[header.first_data_row :] if width(row)]
    even = sum(width(row) <= header.width <= len(row) for row in rows) / len(rows) if rows else 1
    if delimiter == " " and (even < _MOSTLY or not plain_text):
        return 0, 0
    # Labels hold commas and spaces too. Without a header, only distinct ids or scores show a real split.
    if not header.recognised and (header.absent or delimiter == " "):
        at, bare = header.columns.get("id", 0), header.width == 2 and "score" not in header.columns
        keys = ["".join(row[at : at + 1]) for row in rows]
        repeating = bare and len(set(keys)) < _MOSTLY * len(rows)
        wordy = bare and delimiter != "\t" and not all(re.search(r"[\d._]", key) for key in keys)
        # Unless a space joins them, words before a few recurring labels are ids.
        wordy = wordy and (delimiter == " " or len({row[-1] for row in rows}) == len(rows))
        if even < _MOSTLY or repeating or wordy:
            return 0, 0
    return header.recognised, even
