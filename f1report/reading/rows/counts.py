"""Tables in which each row stands for many examples."""

import re

import numpy as np
import pandas as pd

from f1report import limits
from f1report.options import Options
from f1report.predictions import Flags, Floats
from f1report.reading.columns.roles import Roles, named
from f1report.reading.rows.loading import load
from f1report.reading.rows.parts import all_of
from f1report.reading.spelling import GROUPED, as_number, is_fraction
from f1report.reading.table import Table
from f1report.reading.vocabulary import COUNT, INDEX, ROW_NUMBER, TOTAL, squash
from f1report.text import plural, quoted


def count_column(table: Table, roles: Roles, options: Options) -> str | None:
    if options.count is not None:
        return table.require(options.count, "--count") if options.count else None
    jobs = (*roles.scores, *roles.truth_flags, *roles.labels, *map(table.find, options.by))
    unnamed = ["0"] if table.columns[-1] == "0" else []  # what pandas calls the result of size()
    if not (found := [column for column in named(table.columns, COUNT) + unnamed if column not in jobs]):
        return None
    column, confirm = found[0], f"--count {quoted(found[0])}"
    keys = [c for c in table.columns if c not in (column, INDEX)]
    segments = [c for c in keys if c not in roles.labels]
    cells = table.sample(column)
    if (
        options.has_truth_file
        or _one_example_a_row(table, roles, segments)
        or 2 * [*map(_whole, cells)].count(None) > len(cells)
    ):
        table.notes.append(f"has a column {quoted(column)}, but each row is one example. If not, add {confirm}.")
        return None
    measured = any(is_fraction(cell) for segment in segments for cell in table.sample(segment, rows=20))
    if measured or found[1:] or _repeats(table, keys):
        raise table.error(
            f"{quoted(column)} may say how many examples each row stands for, or be something else. "
            f"Settle it with {confirm} or --count ''."
        )
    return column


def _one_example_a_row(table: Table, roles: Roles, columns: list[str]) -> bool:
    """Rows that have ids or free text were not counted up."""
    for column in columns:
        cells = table.sample(column)
        is_id = column == roles.id and squash(column) not in ROW_NUMBER
        is_text = any(cell.count(" ") > 3 for cell in cells) or (len(cells) >= 10 and " " in "".join(cells))
        if len(set(cells)) == len(cells) > 0 and (is_id or is_text):
            return True
    return False


def _repeats(table: Table, columns: list[str]) -> bool:
    rows = pd.DataFrame({column: cells.codes for column, cells in load(table, columns, [], {}).labels.items()})
    return bool(rows[rows.any(axis=1)].duplicated().any())


def _whole(cell: str) -> int | None:
    if GROUPED.fullmatch(cell):
        return int(re.sub(r"\D", "", cell))
    number = as_number(cell)
    return int(number) if number is not None and number >= 0 and number == number.to_integral_value() else None


def _amounts(cells: pd.Categorical) -> Floats:
    """NaN where a cell is no whole number."""
    wholes = map(_whole, cells.categories.tolist())
    values = [np.nan if n is None else float(min(n, 2 * limits.TOTAL_COUNT)) for n in wholes]
    return np.asarray(np.array(values)[cells.codes])


def without_margins(
    table: Table, roles: Roles, column: str, labels: dict[str, pd.Categorical], data: Flags | None
) -> Flags | None:
    """Leaves out a pivot table's margins. "Total" may be a class, so its counts must be the sums of the others."""
    sides = roles.labels
    margins = np.zeros(len(labels[column]), bool)
    for side in sides if sides[1:] else ():
        values = labels[side].categories[1:]
        totals = [value for value in values if TOTAL.fullmatch(value) or value == "All"]
        if totals and len(values) - len(totals) > 1:
            counts = np.nan_to_num(_amounts(labels[column]))
            is_total = labels[side].isin(totals)
            signed = pd.Series(np.where(is_total, -counts, counts) * (True if data is None else data))
            if not signed.groupby([labels[other].codes for other in sides if other != side]).sum().any():
                margins |= all_of(is_total, data)
    if not margins.any():
        return data
    table.notes.append(f"has {plural(int(margins.sum()), 'row')} that only add up other rows, left out.")
    kept: Flags = all_of(data, ~margins)
    return kept


def read_counts(table: Table, column: str, cells: pd.Categorical, counted: Flags | None) -> Floats:
    texts = cells.categories.tolist()
    if texts[1:] and all(re.fullmatch(r"\d+[.,]000", text) for text in texts[1:]):
        raise table.error(f"{quoted(texts[-1])} in {quoted(column)} may be thousands or decimals. Write plain digits.")
    counts = np.where(True if counted is None else counted, _amounts(cells), 0)
    if np.isnan(counts).any():
        row = int(np.isnan(counts).argmax())
        raise table.error(
            f"row {row + 1:,} has {quoted(texts[cells.codes[row]])} in {quoted(column)}; --count needs whole numbers."
        )
    if counts.sum() > limits.TOTAL_COUNT:
        raise table.error(f"{quoted(column)} adds up to more than the limit of {limits.TOTAL_COUNT:,}. Check --count.")
    return counts
