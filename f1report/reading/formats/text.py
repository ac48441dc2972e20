"""Delimited text. Arrow parses it a block at a time, and a block with uneven rows is first made even."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from f1report import limits
from f1report.options import Options
from f1report.reading.cells import Array, one_array
from f1report.reading.files import File
from f1report.reading.formats import header as headers
from f1report.reading.formats.dialect import NO_SEPARATOR, Dialect, fitting_dialect
from f1report.reading.formats.header import TITLE_ROWS, Grid, Header, as_columns, blanked, known_names, width
from f1report.reading.names import TOTAL
from f1report.reading.preview import HEAD_ROWS, Batch, Preview, row_count
from f1report.reading.spelling import as_number, has_digit
from f1report.text import quoted

_SEPARATORS = "\t;|, "


def read_text(file: File, options: Options) -> Preview:
    block = next(file.blocks(), "")
    if "\0" in block[:1000]:
        raise file.error("it holds NUL characters, so it is not plain text. If it is UTF-16, add --encoding utf-16.")
    lines = block.split("\n", HEAD_ROWS + TITLE_ROWS)[:-1]
    top = "".join(f"{line}\n" for line in lines)
    separator, quote = _separator(lines, options)
    dialect, _ = fitting_dialect(top, separator, quote)
    records = dialect.records(top)
    skipped = headers.skipped_rows(file, options)
    grid = blanked(list(map(dialect.cells, records)), skipped)
    if not any(map(width, grid)):
        raise file.error("the file is empty.")
    header = headers.find_header(grid, file, options)
    rows = grid[header.first_data :]
    lengths = [len(row) for row in rows if "".join(row).strip()]
    body = _Body(
        file,
        header,
        separator,
        quote,
        start=sum(map(len, records[: header.first_data])),
        fields=max([header.width, *lengths[:1]]),
        is_ragged=min(lengths[:-1], default=header.width) < header.width,
        skipped=skipped,
        keeps_blank_lines=not options.multilabel or header.width == 1,
    )
    head = as_columns(rows if lengths else [], header.columns)
    return Preview(file.name, head, body.batches, header.first_data + 1, header.is_present, separator=separator)


def _separator(lines: list[str], options: Options) -> tuple[str, str | None]:
    """The separator, and the style of quotes if that is settled. Known names decide, or else even rows."""
    is_conll = headers.is_conll(line.rsplit(maxsplit=1) for line in lines)
    lines = [line for line in lines if line.strip()]
    if not lines:
        return NO_SEPARATOR, None
    if is_conll:
        return "\t" if all("\t" in line for line in lines) else " ", "none"
    text = "".join(f"{line}\n" for line in lines[:100])
    grids = {mark: _grid(text, mark, options) for mark in _SEPARATORS if mark in text}
    even = [mark for mark, grid in grids.items() if _splits_evenly(grid, mark, options)]
    names = {}
    for mark, grid in grids.items():
        if mark != " " or mark in even:  # titles and names hold spaces too
            names[mark] = max((len(known_names(row, options)) for row in grid[:TITLE_ROWS] if len(row) > 1), default=0)
    names[NO_SEPARATOR] = len(known_names([lines[0].strip('"')], options))
    best = max(names, key=lambda mark: (min(names[mark], 2), mark != " "))
    if options.header is False or not names[best]:
        best = even[0] if even else NO_SEPARATOR
    return best, options.quote


def _grid(text: str, separator: str, options: Options) -> Grid:
    dialect, _ = fitting_dialect(text, separator, options.quote)
    return list(map(dialect.cells, dialect.records(text)))


def _splits_evenly(grid: Grid, separator: str, options: Options) -> bool:
    """Whether a separator gives nearly all rows the same columns. Bare labels hold spaces, and commas in brackets."""
    body = grid[1:] if len(grid) > 1 else grid
    size = statistics.mode(map(len, body))
    rows = [row for row in body if len(row) == size]
    if size < 2 or len(rows) < 0.8 * len(body):
        return False
    if separator == "\t" or not options.has_truth_file or options.truth or options.pred:
        return True
    if any(row[0].count("(") + row[0].count("[") > row[0].count(")") + row[0].count("]") for row in rows):
        return False
    has_numbers = all(has_digit(row[0]) or as_number(row[-1]) is not None for row in rows)
    return has_numbers or len(known_names(grid[0], options)) > 1 or (separator != " " and not options.multilabel)


@dataclass(frozen=True)
class _Body:
    """The rows below the header."""

    file: File
    header: Header
    separator: str
    quote: str | None
    start: int  # characters before the first of them
    fields: int  # in a row, with any after a trailing separator
    is_ragged: bool  # rows may end early, as when a last column of notes is typed only where there is one
    skipped: list[range]
    keeps_blank_lines: bool  # otherwise they would pass for empty sets of labels

    def batches(self, columns: Sequence[str]) -> Iterator[Batch]:
        positions = {column: self.header.columns[column] for column in columns}
        row = self.header.first_data + 1
        rest = ""
        for block in self.file.blocks(self.start):
            block = rest + block
            dialect, length = fitting_dialect(block, self.separator, self.quote)
            rest = block[length:]
            if length:
                batch = self._parsed(block[:length], dialect, positions, row)
                if dialect.has_quotes and not self.quote:
                    self._refuse_joined_rows(block[:length], row_count(batch))
                row += row_count(batch)
                yield batch
            if len(rest) > limits.ROW_LENGTH:
                break
        if rest:
            raise self.file.error(
                f"row {row:,} opens a quote that does not close at the end of a cell. The file may be cut off, or the "
                f"cell be past the limit of {limits.ROW_LENGTH:,} characters. If quotes are text, add --quote none."
            )

    def _parsed(self, text: str, dialect: Dialect, positions: dict[str, int], first_row: int) -> Batch:
        has_skipped = any(rows.stop > first_row and rows.start < first_row + len(text) for rows in self.skipped)
        # Arrow knows neither runs of spaces nor a space before a quote.
        if self.separator == " ":
            is_padded = text.startswith(" ") or any(padding in text for padding in ("  ", " \n", "\n ", "\t"))
        else:
            is_padded = dialect.has_quotes and f'{self.separator} "' in text
        if not has_skipped and not is_padded and (batch := self._by_arrow(text, dialect, positions)):
            return batch
        records = dialect.records(text)
        if not self.keeps_blank_lines:
            records = [record for record in records if record.strip() and not dialect.is_rule(record)]
        grid = [[] if record == "```\n" else dialect.cells(record) for record in records]  # Markdown's fence
        grid = blanked(grid, self.skipped, first_row)
        needed = max(positions.values()) + 1 if self.is_ragged else self.header.width
        for number, cells in enumerate(grid, first_row):
            if len(cells) != self.header.width:
                self._refuse_uneven(cells, number, needed)
        return as_columns(grid, positions)

    def _by_arrow(self, text: str, dialect: Dialect, positions: dict[str, int]) -> Batch | None:
        """The wanted columns, or None if the rows are uneven."""
        block = text.encode()
        names = list(map(str, range(self.fields)))
        spare = names[self.header.width :]
        wanted = [names[position] for position in positions.values()] + spare
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block),
                pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(block) + 1),
                pyarrow.csv.ParseOptions(
                    delimiter=self.separator,
                    quote_char='"' if dialect.has_quotes else False,
                    escape_char="\\" if dialect.quote == "backslash" else False,
                    newlines_in_values=dialect.has_quotes,
                    ignore_empty_lines=not self.keeps_blank_lines,
                ),
                pyarrow.csv.ConvertOptions(
                    include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string()), check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            return None
        if any(any(table[name].unique().to_pylist()) for name in spare):
            return None
        batch = {column: one_array(table[names[position]]) for column, position in positions.items()}
        if dialect.quote == "whole cells":
            return {column: _without_quotes(cells) for column, cells in batch.items()}
        return batch

    def _refuse_joined_rows(self, text: str, rows: int) -> None:
        """Stop where quotes join lines that are each a whole row, as ditto marks do."""
        lines = [line for line in text.split("\n") if line] if rows < text.count("\n") else []
        if rows < len(lines) and {line.count(self.separator) for line in lines} == {self.fields - 1} != {0}:
            raise self.file.error(
                "quotes join lines that are each a whole row. If quotes are plain text, add --quote none. "
                "If cells hold line breaks, add --quote double."
            )

    def _refuse_uneven(self, cells: list[str], number: int, needed: int) -> None:
        size = self.header.width
        # If a comma in a sentence splits a cell, an empty last cell is pushed out and looks like a trailing separator.
        is_split = len(cells) > self.fields and any(cell.startswith(" ") and cell.strip() for cell in cells)
        if width(cells) > size or is_split:
            cause = f"has {len(cells)} cells, but the header has {size}. Quote text that holds the separator"
        elif len(cells) < needed and "".join(cells).strip(" \x1a") and not TOTAL.fullmatch(cells[0].strip()):
            cause = f"has {len(cells)} of the header’s {size} cells. The file may be cut off"
        else:
            return
        advice = f"If the row is no data, add --skip-rows {quoted(f'{self.file.name}:{number}', 1000)}."
        raise self.file.error(f"row {number:,} {cause}. {advice}")


def _without_quotes(cells: Array) -> Array:
    """Cells without the quotes around a whole one."""
    enclosed = pc.match_substring_regex(cells, '^".*"$')
    return pc.if_else(enclosed, pc.replace_substring(pc.utf8_slice_codeunits(cells, 1, -1), '""', '"'), cells)
