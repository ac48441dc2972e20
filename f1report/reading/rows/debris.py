"""Rows that are not data: a repeated header, totals, units, a remark at the foot, a row of separators."""

import numpy as np

from f1report.predictions import Flags, Ints
from f1report.reading import ids
from f1report.reading.cells import NOT_A_NUMBER, frequencies
from f1report.reading.columns.roles import Roles
from f1report.reading.rows.loading import Columns
from f1report.reading.rows.parts import all_of
from f1report.reading.spelling import as_code
from f1report.reading.table import Table
from f1report.reading.vocabulary import REMARK, TOTAL, UNIT, squash
from f1report.text import plural

_FOOT = 10  # rows
_LOOKED_AT = 500  # rows at each end


def data_rows(table: Table, roles: Roles, columns: Columns) -> Flags | None:
    """None if every row is data."""
    if not table.hand_made:
        return None
    labels = [*filter(None, [roles.truth, *roles.predictions])]
    debris = _AmongLabels(table, columns, labels).debris() if labels else _among_numbers(table, columns)
    data = np.ones(columns.size, bool)
    data[debris] = False
    if len(debris):
        kinds = "a repeated header, units, totals or a remark"
        table.notes.append(f"has {plural(len(debris), 'row')} with no data ({kinds}), left out.")
    if roles.id and (no_id := columns.ids[roles.id] == ids.EMPTY).any():
        no_numbers = (np.asarray(np.isnan(values).all(axis=0)) for values in columns.numbers.values())
        data &= ~all_of(no_id, *(columns.labels[column].codes == 0 for column in labels), *no_numbers)
    return None if data.all() else data


def _among_numbers(table: Table, columns: Columns) -> Ints:
    """A repeated header has text in every column of numbers."""
    rows = np.flatnonzero(all_of(*((values == NOT_A_NUMBER).all(axis=0) for values in columns.numbers.values())))
    names, rows = list(columns.numbers), rows[:_LOOKED_AT]
    return rows[[cells == names for cells in table.cells(rows, names)]] if len(rows) else rows


class _AmongLabels:
    """Debris leaves an odd value in the first label column. Only rows with one are read again, in full."""

    def __init__(self, table: Table, columns: Columns, labels: list[str]) -> None:
        self.table, (self.main, *self.others) = table, labels
        self.column = columns.labels[self.main]
        self.counts = frequencies(self.column)
        self.answers = {value for other in self.others for value in frequencies(columns.labels[other])}
        filled = self.column.codes != 0
        self.first, self.last = int(filled.argmax()), len(filled) - 1 - int(filled[::-1].argmax())

    def debris(self) -> Ints:
        if not len(rows := self._suspects()):
            return rows
        found = (
            dict(zip(self.table.columns, cells, strict=True)) for cells in self.table.cells(rows, self.table.columns)
        )
        tests = (self._is_header, self._is_total, self._is_units, self._is_remark)
        return rows[[any(test(row, cells) for test in tests) for row, cells in zip(rows, found, strict=True)]]

    def _suspects(self) -> Ints:
        headers = [value for value in self.counts if value and squash(value) == squash(self.main)]
        ends = (self.column[self.first], self.column[self.last])
        lonely = [v for v, count in self.counts.items() if count == 1 and (v not in self.answers or v in ends)]
        if not (odd := [*filter(None, lonely), *filter(TOTAL.fullmatch, self.counts)]) and not headers:
            return np.empty(0, np.int64)
        rows = np.flatnonzero(self.column.isin(odd))
        return np.unique(
            np.concatenate([rows[:_LOOKED_AT], rows[-_LOOKED_AT:], np.flatnonzero(self.column.isin(headers))])
        )

    def _is_stray(self, cells: dict[str, str]) -> bool:
        """Its label occurs nowhere else, and no model gave a class for it."""
        return self.counts[cells[self.main]] == 1 and not self._answered(cells) and len(cells) > 1

    def _answered(self, cells: dict[str, str]) -> bool:
        return any(cells[other] not in ("", cells[self.main]) and cells[other] in self.counts for other in self.others)

    def _is_header(self, row: int, cells: dict[str, str]) -> bool:
        repeats = [name for name, cell in cells.items() if squash(cell) == squash(name)]
        return self.main in repeats and 2 * len(repeats) > sum(map(bool, cells.values()))

    def _is_total(self, row: int, cells: dict[str, str]) -> bool:
        label, opening = cells[self.main], next(filter(None, cells.values()))
        if not TOTAL.fullmatch(opening):
            return False
        if opening != label:
            return self._is_stray(cells)
        # "Total" may be a class, as it is on a receipt.
        if self.others:
            return label not in self.answers and not self._answered(cells)
        return self._is_stray(cells) and row > self.last - _FOOT

    def _is_units(self, row: int, cells: dict[str, str]) -> bool:
        if row != self.first or row == self.last or not self._is_stray(cells):
            return False
        numeric = [c for c in cells if (below := self.table.sample(c)[1:]) and None not in map(as_code, below)]
        wordy = len(numeric) > 1 and all(as_code(cells[column]) is None for column in numeric)
        return wordy or all(UNIT.fullmatch(cell) for cell in cells.values() if cell)

    def _is_remark(self, row: int, cells: dict[str, str]) -> bool:
        label, alone = cells[self.main], sum(map(bool, cells.values())) == 1
        at_foot = row > self.last - _FOOT and label not in self.answers
        return alone and at_foot and self._is_stray(cells) and bool(REMARK.fullmatch(label))
