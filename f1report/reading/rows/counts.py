"""The counts in a table where each row stands for many examples."""

import re

import numpy as np
import pandas as pd

from f1report import limits
from f1report.array_types import Flags, Floats
from f1report.reading.columns.roles import Roles
from f1report.reading.rows.parts import all_of
from f1report.reading.spelling import as_count
from f1report.reading.table import Table
from f1report.reading.vocabulary import TOTAL
from f1report.text import plural, quoted


def _amounts(cells: pd.Categorical) -> Floats:
    """NaN where a cell is no whole number."""
    wholes = map(as_count, cells.categories.tolist())
    values = [np.nan if n is None else float(min(n, 2 * limits.TOTAL_COUNT)) for n in wholes]
    return np.asarray(np.array(values)[cells.codes])


def without_margins(
    table: Table, roles: Roles, column: str, labels: dict[str, pd.Categorical], data: Flags | None
) -> Flags | None:
    """Leaves out a pivot table's margins. "Total" may be a class, so its counts must be the sums of the others."""
    sides = roles.labels
    if not sides[1:]:
        return data
    amounts = np.nan_to_num(_amounts(labels[column])) * (True if data is None else data)
    # SQL's ROLLUP leaves a label out of its subtotals, and all of them out of its grand total.
    gaps = {side: np.asarray(labels[side].isin(["", "NULL", "null", "\\N"])) for side in sides}
    unlabelled, margins = all_of(*gaps.values()), np.zeros(len(amounts), bool)
    grand_total = amounts[unlabelled].max(initial=0)
    for side in sides:
        values, others = labels[side].categories[1:], [other for other in sides if other != side]
        totals = [value for value in values if TOTAL.fullmatch(value) or value == "All"]
        if totals and len(values) - len(totals) > 1:
            is_total, summed = np.asarray(labels[side].isin(totals)), amounts
        elif grand_total:
            is_total, summed = gaps[side], amounts * ~all_of(*(gaps[other] for other in others))
        else:
            continue
        signed = pd.Series(np.where(is_total, -summed, summed))
        if signed.any() and not signed.groupby([labels[other].codes for other in others]).sum().any():
            margins |= all_of(is_total, data)
    rest = amounts[~margins & ~unlabelled]
    adds_up = grand_total > rest.max(initial=0) and rest.sum() > grand_total and not rest.sum() % grand_total
    if adds_up and any((gap & ~unlabelled).any() for gap in gaps.values()):
        raise table.error(f"{quoted(column)} holds subtotals among the counts. Count the rows without ROLLUP or CUBE.")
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
