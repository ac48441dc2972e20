"""Rows that are not data: a repeated header, totals, units, a remark at the foot."""

import re

import numpy as np
import pandas as pd

from f1report.predictions import Ints
from f1report.reading.cells import frequencies
from f1report.reading.grid import width
from f1report.reading.spelling import as_code
from f1report.reading.table import Table
from f1report.reading.vocabulary import squash

_TOTAL = re.compile(
    r"(grand |sub ?-?)?totals?\b.{0,20}|(sum|summe|gesamt|average|avg|mean|overall|count|accuracy):?", re.IGNORECASE
)
_UNIT = re.compile(
    r"[(\[<].*[)\]>]|[-=+: ]+|%|n/?a|units?|str(ing)?|text|int(eger)?\d*|float\d*|number|bool(ean)?|label|class|categor(y|ical)",
    re.IGNORECASE,
)
_REMARK = re.compile(r"[#*(©].*|[-=+| ]{3,}|.*\S: .*|\S+( +\S+){2,}|end( of \w+)?", re.IGNORECASE)
_FOOT = 10  # rows
_LOOKED_AT = 500  # rows at each end


def is_remark(row: list[str]) -> bool:
    """For a row that is shorter than the header."""
    first = row[0].strip()
    return bool(_TOTAL.fullmatch(first) or (width(row) == 1 and _REMARK.fullmatch(first)))


def debris_rows(table: Table, labels: dict[str, pd.Categorical]) -> Ints:
    """`labels` are the label columns, the truth first. Only rows whose label is odd are read again."""
    (main, column), *others = labels.items()
    counts = frequencies(column)
    answers = {value for _, other in others for value in frequencies(other)}
    odd = [
        value
        for value, count in counts.items()
        if value
        and (
            squash(value) == squash(main)
            or _TOTAL.fullmatch(value)
            or (count == 1 and value not in answers)
            or (count == 1 and column[0] == value)
            or (count == 1 and column[-1] == value)
        )
    ]
    rows = np.flatnonzero(column.isin(odd)) if odd else np.empty(0, np.int64)
    if len(rows) > 2 * _LOOKED_AT:
        headers = np.flatnonzero(column.isin([value for value in odd if squash(value) == squash(main)]))
        rows = np.unique(np.concatenate([rows[:_LOOKED_AT], headers, rows[-_LOOKED_AT:]]))
    if not len(rows):
        return rows
    last = len(column) - 1 - int(np.argmax(column.codes[::-1] != 0))
    first = int(np.argmax(column.codes != 0))

    def is_debris(row: int, cells: dict[str, str]) -> bool:
        label, filled = cells[main], [cell for cell in cells.values() if cell]
        if 2 * sum(squash(cell) == squash(name) for name, cell in cells.items()) > len(filled) and squash(
            label
        ) == squash(main):
            return True
        lonely = counts[label] == 1
        answered = any(cells[name] and cells[name] in counts and cells[name] != label for name, _ in others)
        if _TOTAL.fullmatch(label) and filled[0] == label:
            return (
                (not answered and label not in answers) if others else lonely and row > last - _FOOT and len(cells) > 1
            )
        if _TOTAL.fullmatch(filled[0]):
            return lonely and not answered
        if row == first and lonely and len(counts) > 1 and not answered:
            numeric = [
                name
                for name in cells
                if len(sample := table.sample(name)) > 2 and all(as_code(cell) is not None for cell in sample[1:])
            ]
            return len(cells) > 1 and (
                all(map(_UNIT.fullmatch, filled))
                or (len(numeric) > 1 and all(as_code(cells[name]) is None for name in numeric))
            )
        return (
            row > last - _FOOT
            and lonely
            and label not in answers
            and len(cells) > 1
            and len(filled) == 1
            and is_remark(filled)
        )

    found = zip(rows.tolist(), table.cells(rows, table.columns), strict=True)
    return rows[[is_debris(row, dict(zip(table.columns, cells, strict=True))) for row, cells in found]]
