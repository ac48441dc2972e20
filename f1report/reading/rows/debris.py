"""Rows that are not data: a repeated header, totals, units, a remark at the foot, a row of separators."""

import re

import numpy as np
import pyarrow as pa

from f1report.predictions import Flags, Ints
from f1report.reading import ids
from f1report.reading.cells import NOT_A_NUMBER, as_text, frequencies
from f1report.reading.columns.roles import Roles
from f1report.reading.rows.loading import Columns
from f1report.reading.rows.parts import all_of
from f1report.reading.spelling import as_code, list_items
from f1report.reading.table import Table
from f1report.reading.vocabulary import REMARK, SUMMARIES, TOTAL, TOTALS, UNIT, squash
from f1report.text import plural

_FOOT = 10  # rows
_LOOKED_AT = 500  # rows at each end
_FEW_SEGMENTS = 20
_HAND_EDITED = 100_000  # rows; nobody types subtotals further from the end than this
_SUMMARY_IDS = [
    case(word) + colon
    for word in (*TOTALS, *SUMMARIES)
    for case in (str.title, str.capitalize, str.upper)
    for colon in ("", ":")
]


def data_rows(table: Table, roles: Roles, columns: Columns) -> Flags | None:
    """None if every row is data."""
    if not table.hand_made:
        return None
    labels = roles.labels
    data = np.ones(columns.size, bool)
    data[_AmongLabels(table, columns, labels, roles.id).debris() if labels else _among_numbers(table, columns)] = False
    if roles.id:
        summaries = ids.keys(pa.array([*_SUMMARY_IDS, *TOTALS]))
        data[-_HAND_EDITED:] &= ~np.isin(columns.ids[roles.id][-_HAND_EDITED:], summaries)
    if debris := columns.size - int(np.count_nonzero(data)):
        kinds = "a repeated header, units, totals or a remark"
        table.notes.append(f"has {plural(debris, 'row')} with no data ({kinds}), left out.")
    if roles.id and (no_id := columns.ids[roles.id] == ids.EMPTY).any():
        no_numbers = (np.asarray(np.isnan(values).all(axis=0)) for values in columns.numbers.values())
        data &= ~all_of(no_id, *(columns.labels[column].codes == 0 for column in labels), *no_numbers)
    return None if data.all() else data


def _among_numbers(table: Table, columns: Columns) -> Ints:
    """A repeated header has text in every column of numbers."""
    rows = np.flatnonzero(all_of(*((values == NOT_A_NUMBER).all(axis=0) for values in columns.numbers.values())))
    names, rows = list(columns.numbers), rows[:_LOOKED_AT]
    return rows[[cells == names for cells in table.cells(rows, names)]] if len(rows) else rows


def _subtotals(table: Table) -> Ints:
    """Among the first rows, where the first column is a segment. Sums of 0s and 1s may look like labels."""
    cells = table.sample(first := table.columns[0])
    if len(set(cells)) > min(len(cells) / 2, _FEW_SEGMENTS) or not any(map(TOTAL.fullmatch, set(cells))):
        return np.empty(0, np.int64)
    return np.flatnonzero([bool(TOTAL.fullmatch(cell)) for cell in as_text(table.head[first]).to_pylist()])


class _AmongLabels:
    """Debris leaves an odd value in the first label column. Only rows with one are read again, in full."""

    def __init__(self, table: Table, columns: Columns, labels: list[str], id_column: str | None) -> None:
        self.table, (self.main, *self.others), self.id_column = table, labels, id_column
        self.column = columns.labels[self.main]
        self.counts = frequencies(self.column)
        self.answers = {v: n for other in self.others for v, n in frequencies(columns.labels[other]).items()}
        self.subtotals = _subtotals(table) if table.columns[0] not in labels else np.empty(0, np.int64)
        # A lone header that is in doubt, or that pandas made up, may well be a label too.
        self.named = len(table.columns) > 1 or not (table.doubt or self.main == "0")
        filled = self.column.codes != 0
        self.first, self.last = int(filled.argmax()), len(filled) - 1 - int(filled[::-1].argmax())

    def debris(self) -> Ints:
        if not len(rows := self._suspects()):
            return rows
        names, tests = self.table.columns, (self._is_header, self._is_total, self._is_units, self._is_remark)
        found = (dict(zip(names, cells, strict=True)) for cells in self.table.cells(rows, names))
        return rows[[any(test(row, cells) for test in tests) for row, cells in zip(rows, found, strict=True)]]

    def _suspects(self) -> Ints:
        headers = [value for value in self.counts if self.named and value and squash(value) == squash(self.main)]
        odd = [value for value in self.counts if value and (self._is_rare(value) or TOTAL.fullmatch(value))]
        if not odd and not headers:
            return self.subtotals
        rows, repeats = (np.flatnonzero(self.column.isin(values)) for values in (odd, headers))
        return np.unique(np.concatenate([rows[:_LOOKED_AT], rows[-_LOOKED_AT:], repeats, self.subtotals]))

    def _is_rare(self, label: str) -> bool:
        return self.counts[label] == 1 and self.answers.get(label, 0) <= 1

    def _is_stray(self, cells: dict[str, str]) -> bool:
        """Its label occurs in no other row, and no model gave a class for it."""
        label = cells[self.main]
        said_here = any(cells[other] == label for other in self.others)
        return (
            self._is_rare(label)
            and said_here == (label in self.answers)
            and not self._answered(cells)
            and len(cells) > 1
        )

    def _answered(self, cells: dict[str, str]) -> bool:
        return any(cells[other] not in ("", cells[self.main]) and cells[other] in self.counts for other in self.others)

    def _is_header(self, row: int, cells: dict[str, str]) -> bool:
        if list(cells.values()) != list(cells) and sorted(cells.values()) == sorted(cells):
            raise self.table.error(
                f"row {row + 1:,} repeats the header in another order, so the rows below are mixed up."
            )
        repeats = [name for name, cell in cells.items() if squash(cell) == squash(name)]
        return self.named and self.main in repeats and 2 * len(repeats) > sum(map(bool, cells.values()))

    def _is_total(self, row: int, cells: dict[str, str]) -> bool:
        label, (opening, *rest) = cells[self.main], filter(None, cells.values())
        at_foot, figures = row > self.last - _FOOT, None not in (as_code(cell.rstrip("% ")) for cell in rest)
        if TOTAL.fullmatch(label) and opening == label:  # "Total" may be a class, as it is on a receipt
            unpredicted = self.others and label not in self.answers and not self._answered(cells)
            return bool(unpredicted) or (at_foot and self._is_stray(cells))
        summary = opening.casefold().rstrip(":") in SUMMARIES
        if row in self.subtotals and figures and re.search(r"(?i)sub|grand", opening):  # a segment may be called Total
            return True
        if opening != label:
            return (
                bool(summary or TOTAL.fullmatch(opening))
                and self._is_rare(label)
                and (figures or self._is_stray(cells))
            )
        if summary:  # so may "average", so there must be a figure where a label belongs
            beside = [cells[other] for other in self.others]
            return (
                at_foot
                and self._is_stray(cells)
                and any(as_code(c.rstrip("% ")) is not None or c == "All" for c in beside)
            )
        unnamed = self.id_column is not None and not cells[self.id_column] and as_code(label) is not None
        return unnamed and at_foot and figures and self._is_stray(cells)

    def _is_units(self, row: int, cells: dict[str, str]) -> bool:
        if row != self.first or row == self.last or not self._is_stray(cells) or list_items(cells[self.main]):
            return False
        numeric = [c for c in cells if (below := self.table.sample(c)[1:]) and None not in map(as_code, below)]
        wordy = len(numeric) > 1 and all(as_code(cells[column]) is None for column in numeric)
        odd_one_out = sum(map(bool, map(UNIT.fullmatch, self.counts))) == 1
        return wordy or (odd_one_out and all(UNIT.fullmatch(cell) for cell in cells.values() if cell))

    def _is_remark(self, row: int, cells: dict[str, str]) -> bool:
        label, alone = cells[self.main], sum(map(bool, cells.values())) == 1
        return alone and row > self.last - _FOOT and self._is_stray(cells) and bool(REMARK.fullmatch(label))
