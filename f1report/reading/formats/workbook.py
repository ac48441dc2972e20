"""Excel and OpenDocument workbooks."""

import io
from typing import Any

from f1report.errors import choices
from f1report.reading.files import File
from f1report.reading.formats.grid import Expected, as_columns, find_header, width
from f1report.reading.table import SAMPLE_ROWS, Grid, Table, in_memory
from f1report.text import listing, quoted


def read_workbook(file: File, expected: Expected, sheet: str | None) -> Table:
    """Without --sheet, it is the one sheet that has a truth and a prediction column."""
    grids = {name: grid for name, grid in _sheets(file, sheet).items() if any(map(width, grid[:SAMPLE_ROWS]))}
    if not grids:
        raise file.error("there are no rows.")
    headers = {name: find_header(grid[:SAMPLE_ROWS], expected) for name, grid in grids.items()}
    fit = {name: min(header.recognised, 2) for name, header in headers.items()}
    best, *rivals = (name for name in fit if fit[name] == max(fit.values()))
    if rivals:
        raise file.error(
            f"the sheets {listing(map(quoted, [best, *rivals]))} could each be meant. Choose with --sheet."
        )
    rows = grids[best][headers[best].first_data_row :]
    columns = as_columns(rows, headers[best].columns)
    table = in_memory(file.name, columns, **headers[best].traits)
    if len(grids) > 1:
        table.notes.append(f"was read from the sheet {quoted(best)}.")
    return table


def _sheets(file: File, only: str | None) -> dict[str, Grid]:
    from python_calamine import CalamineError, CalamineWorkbook  # only here, since it slows every start

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.binary().read()))
        if only is not None and only not in book.sheet_names:
            raise file.error(f"--sheet {quoted(only)} is no sheet. {choices(only, book.sheet_names, 'sheets')}")
        merges = file.suffix != ".ods"  # calamine cannot read those of OpenDocument
        names = [only] if only else book.sheet_names
        return {name: _grid(book.get_sheet_by_name(name, load_merged_cells=merges), merges) for name in names}
    except CalamineError as error:
        raise ValueError(error) from error


def _grid(sheet: Any, merges: bool) -> Grid:
    """A cell that is merged down several rows belongs to each of them."""
    grid = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if merges else ():
        for row in grid[top + 1 : bottom + 1] if left == right else ():
            row[left : left + 1] = grid[top][left : left + 1]
    return grid


def _text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
