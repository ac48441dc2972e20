"""A confusion matrix, as pandas.crosstab or a pivot table gives it, turned into a row for each pair with its count."""

import pyarrow as pa

from f1report.reading.formats.grid import Expected
from f1report.reading.spelling import as_count, spelled
from f1report.reading.table import SAMPLE_ROWS, Table, in_memory, row_count
from f1report.reading.vocabulary import EITHER, PREDICTION, TOTAL, TRUTH, class_column, squash


def as_counts(table: Table, expected: Expected) -> Table:
    """Any other table is left as it is. The first column's name says which way round the matrix is."""
    sides = [column for column in table.columns[:2] if squash(column) in (*TRUTH, *EITHER, *PREDICTION)]
    if expected.headerless or expected.chosen or len(sides) != 1 or row_count(table.head) >= SAMPLE_ROWS:
        return table
    side, columns = sides[0], table.columns[table.columns.index(sides[0]) + 1 :]
    down, across = table.first_cells(side), list(map(_label, columns))
    labels = [spelled(label) for label in down if label]
    if len(set(labels)) < len(labels) or len({*labels} & {*map(spelled, across)}) < max(2, len(across) / 2):
        return table
    cells = [
        (row, column, cell or "0")
        for name, column in zip(columns, across, strict=True)
        for row, cell in zip(down, table.first_cells(name), strict=True)
        if row and not _is_margin(row) and not _is_margin(column)
    ]
    counts = [as_count(cell) for _, _, cell in cells]
    if None in counts or max(filter(None, counts), default=0) < 2 or {*map(str, counts)} <= {*labels}:
        return table
    sums = {sum(n or 0 for (own, *_), n in zip(cells, counts, strict=True) if own == row) for row, *_ in cells[:20]}
    if sums == {100} and not expected.counted:
        raise table.error(
            "each row adds up to 100, so it may hold counts or percentages. Add --count count for a confusion matrix "
            "of counts, or name each column of scores with --score."
        )
    names = (side, "true label" if squash(side) in PREDICTION else "predicted label", "count")
    notes = [*table.notes, f"was read as a confusion matrix, with a column for each {names[1]}."]
    return in_memory(table.name, dict(zip(names, map(pa.array, zip(*cells, strict=True)), strict=True)), notes=notes)


def _label(column: str) -> str:
    prefix, label = class_column(column)
    return label if prefix in PREDICTION else column


def _is_margin(label: str) -> bool:
    return label in ("All", "Sum") or bool(TOTAL.fullmatch(label))
