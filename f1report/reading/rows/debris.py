"""Rows that are not data: a repeated header, totals, units, a remark at the foot, a row of separators."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from f1report.array_types import Flags, Ints
from f1report.reading import ids
from f1report.reading.cells import NOT_A_NUMBER, as_text, frequencies
from f1report.reading.columns.roles import Roles
from f1report.reading.rows.label_use import LabelUse
from f1report.reading.rows.loading import Columns
from f1report.reading.rows.margins import Cells, Margins, is_figure
from f1report.reading.rows.parts import all_of
from f1report.reading.table import Table
from f1report.reading.vocabulary import EITHER, PREDICTION, SUMMARIES, TOTAL, TOTALS, TRUTH, squash
from f1report.text import plural

_FOOT, _HEAD = 40, 2  # rows
_LOOKED_AT = 500  # rows at each end
_FEW_SEGMENTS = 20
_HAND_EDITED = 100_000  # rows; nobody types subtotals further from the end than this
_RULE = re.compile(r":?(-{3,}|={3,}|_{3,}|\.{3,}|…):?")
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
    data = np.ones(columns.size, bool)
    data[_AmongLabels(table, roles, columns).debris() if roles.labels else _among_numbers(table, columns)] = False
    if roles.id:
        summaries = ids.keys_of([*_SUMMARY_IDS, *TOTALS])
        data[-_HAND_EDITED:] &= ~np.isin(columns.ids[roles.id][-_HAND_EDITED:], summaries)
    if debris := columns.size - int(np.count_nonzero(data)):
        kinds = "a repeated header, units, totals or a remark"
        table.notes.append(f"has {plural(debris, 'row')} with no data ({kinds}), left out.")
    if roles.id and (no_id := columns.ids[roles.id] == ids.EMPTY).any():
        no_numbers = (np.asarray(np.isnan(values).all(axis=0)) for values in columns.numbers.values())
        data &= ~all_of(no_id, *(columns.labels[column].codes == 0 for column in roles.labels), *no_numbers)
    return None if data.all() else data


def _among_numbers(table: Table, columns: Columns) -> Ints:
    """A repeated header has text in every column of numbers."""
    rows = np.flatnonzero(all_of(*((values == NOT_A_NUMBER).all(axis=0) for values in columns.numbers.values())))
    names, rows = list(columns.numbers), rows[:_LOOKED_AT]
    return rows[[cells == names for cells in table.cells(rows, names)]] if len(rows) else rows


def _subtotals(table: Table) -> list[int]:
    """Among the first rows, where the first column is a segment. Sums of 0s and 1s may look like labels."""
    cells = table.sample(first := table.columns[0])
    if len(set(cells)) > min(len(cells) / 2, _FEW_SEGMENTS) or not any(map(TOTAL.fullmatch, set(cells))):
        return []
    return [row for row, cell in enumerate(as_text(table.head[first]).to_pylist()) if TOTAL.fullmatch(cell)]


def _name(cell: str) -> str:
    """After a byte-order mark, a name keeps its quotes."""
    return squash(cell.strip('"'))


class _AmongLabels:
    """Debris leaves an odd value in a label column. Only rows with one are read again, in full."""

    def __init__(self, table: Table, roles: Roles, columns: Columns) -> None:
        self.table, (self.main, *self.others) = table, roles.labels
        self.labels, self.size = {column: columns.labels[column] for column in roles.labels}, columns.size
        self.counts = frequencies(self.labels[self.main])
        self.answers = {v: n for other in self.others for v, n in frequencies(self.labels[other]).items()}
        self.subtotals = _subtotals(table) if table.columns[0] not in self.labels else []
        self.header_rows = self._rows_with(filter(self._may_be_a_name, self.counts))
        use = LabelUse(self.counts, self.answers, bool(roles.truth), blocks=1 + len(self.header_rows))
        self.margins = Margins(table, self.main, self.others, roles.id, use)

    def debris(self) -> list[int]:
        headers = self.header_rows[:_LOOKED_AT]
        odd = self._rows_with(filter(self._is_odd, self.counts))
        feet = [rows for end in (*headers, self.size) if self._is_unusual(rows := range(end - 1, -1, -1)[:_FOOT])]
        heads = [rows for top in (-1, *headers) if self._is_unusual(rows := range(top + 1, self.size)[: _HEAD + 1])]
        single = {*self.header_rows, *odd[:_LOOKED_AT], *odd[-_LOOKED_AT:], *self.subtotals}
        if not (wanted := sorted(single.union(*feet, *heads))):
            return []
        names = self.table.columns
        read = (dict(zip(names, cells, strict=True)) for cells in self.table.cells(np.array(wanted), names))
        cells = dict(zip(wanted, read, strict=True))
        repeats = {row for row in self.header_rows if self._is_header(row, cells[row])}
        found = repeats | {row for row in single if self._is_rule(cells[row]) or self._is_total(row, cells[row])}
        for rows in feet:
            if rows[0] + 1 in (*repeats, self.size):
                rest = [row for row in rows if row not in found]
                found |= set(rest[: self.margins.foot([cells[row] for row in rest])])
        for rows in heads:
            if rows[0] - 1 in (-1, *repeats):
                found |= set(self._headings((row for row in rows if row not in found), cells))
        return sorted(row for row in found if any(cells[row].values()))

    def _headings(self, rows: Iterable[int], cells: dict[int, Cells]) -> Iterator[int]:
        for row in rows:
            if any(cells[row].values()) and (row == self.size - 1 or not self.margins.is_heading(cells[row])):
                return
            yield row

    def _rows_with(self, labels: Iterable[str]) -> list[int]:
        wanted = list(labels)
        return np.flatnonzero(self.labels[self.main].isin(wanted)).tolist() if wanted else []

    def _may_be_a_name(self, label: str) -> bool:
        if (name := _name(label)) == squash(self.main):
            # A lone header that is in doubt, or that pandas made up, may well be a label too.
            return len(self.table.columns) > 1 or not (self.table.doubt or self.main == "0")
        if not self.others or self.counts[label] > _LOOKED_AT:
            return False
        synonym = name in (*TRUTH, *EITHER, *PREDICTION) and label not in self.answers
        return synonym or name in map(squash, self.others)

    def _is_odd(self, label: str) -> bool:
        return bool(label) and bool(self._is_rare(label) or TOTAL.fullmatch(label) or _RULE.fullmatch(label))

    def _is_rare(self, label: str) -> bool:
        return self.counts.get(label) == 1 and self.answers.get(label, 0) <= 1

    def _is_unusual(self, rows: range) -> bool:
        """Is the first of them that has a label anything but plain data?"""
        found = ({name: str(column[row]) for name, column in self.labels.items()} for row in rows)
        first = next((cells for cells in found if any(cells.values())), None)
        return first is not None and not self.margins.is_plainly_data(first)

    def _is_header(self, row: int, cells: Cells) -> bool:
        said = [_name(cells[other]) if cells[other] not in self.counts else "" for other in self.others]
        repeats = [name for name, cell in cells.items() if _name(cell) == squash(name)]
        moved = [name for name, cell in cells.items() if name not in repeats and self.table.find(cell.strip('"'))]
        swapped = _name(cells[self.main]) in PREDICTION and {*said} & {*TRUTH, *EITHER}
        if swapped or (moved[1:] and len(repeats) + len(moved) > len(cells) / 2 and self._are_distinct(cells)):
            raise self.table.error(
                f"row {row + 1:,} repeats the header in another order, so the rows below are mixed up."
            )
        renamed = _name(cells[self.main]) in (*TRUTH, *EITHER) and said and {*said} <= {*PREDICTION}
        return bool(renamed) or (self.main in repeats and 2 * len(repeats) > sum(map(bool, cells.values())))

    def _are_distinct(self, cells: Cells) -> bool:
        """Names are, while a row of data may hold classes that have columns named after them."""
        named = [cell for cell in cells.values() if self.table.find(cell.strip('"'))]
        return len(set(named)) == len(named) and any(self.table.find(cell.strip('"')) == self.main for cell in named)

    def _is_rule(self, cells: Cells) -> bool:
        """A line of dashes, unless the classes are a scale of pluses and minuses."""
        filled = [*filter(None, cells.values())]
        return len(cells) > 1 and all(map(_RULE.fullmatch, filled)) and not {"+++", "--"} & self.counts.keys()

    def _is_total(self, row: int, cells: Cells) -> bool:
        """Anywhere in the table."""
        label, (opening, *rest) = cells[self.main], [*filter(None, cells.values())] or [""]
        said, figures = [cells[other] for other in self.others], all(map(is_figure, rest))
        answered = any(answer in self.counts for answer in {*said} - {"", label})
        if TOTAL.fullmatch(label) and opening == label:  # "Total" may be a class, as it is on a receipt
            return bool(said) and label not in self.answers and not answered
        if row in self.subtotals and figures and re.search(r"(?i)sub|grand", opening):  # a segment may be called Total
            return True
        summary = TOTAL.fullmatch(opening) or opening.casefold().rstrip(":") in SUMMARIES
        unusual = summary and opening not in (label, *said) and not self.margins.opens_many_rows(cells)
        return bool(unusual) and self._is_rare(label) and (figures or not answered)
