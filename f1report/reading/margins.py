"""The rows of a table of counts that only add up other rows, as a pivot table's margins and SQL's ROLLUP do."""

import re

import numpy as np
import pandas as pd

from f1report import limits
from f1report.array_types import Flags, Floats
from f1report.reading.cells import Labels, texts_of
from f1report.reading.load import Loaded
from f1report.reading.names import TOTAL
from f1report.reading.spelling import as_count
from f1report.text import quoted

_NULLS = ("", "NULL", "null", "\\N")
_ANY = "\0"  # stands for every label


def amounts(cells: Labels) -> Floats:
    """The count in each cell, or NaN where it is no whole number."""
    wholes = map(as_count, texts_of(cells))
    values = [np.nan if whole is None else float(min(whole, 2 * limits.TOTAL_COUNT)) for whole in wholes]
    return np.asarray(np.array(values)[cells.codes])


def margin_rows(loaded: Loaded, column: str, data: Flags) -> Flags:
    """The margins. "Total" may be a class, so none is a margin unless each is the sum of the rows that it covers."""
    counts = np.nan_to_num(amounts(loaded.labels[column])) * data
    table = pd.DataFrame({side: np.array(loaded.labels[side], object) for side in loaded.roles.labels})
    nulls = table.isin(_NULLS)
    grand_total = counts[nulls.all(axis=1)].max(initial=0)
    # Excel writes "cat Total" beside an empty cell.
    stems = table.iloc[:, 0].map(lambda label: re.sub(" Total$", "", label))
    is_subtotal = (stems != table.iloc[:, 0]) & nulls.iloc[:, 1:].all(axis=1)
    table.iloc[:, 0] = stems.where(is_subtotal, table.iloc[:, 0])
    is_word = table.map(lambda label: label in ("All", "Sum") or bool(TOTAL.fullmatch(label)))
    is_open = is_word.to_numpy() | (nulls.to_numpy() & np.asarray(is_subtotal | is_word.any(axis=1))[:, None])
    is_open = (is_open | nulls.to_numpy() if grand_total else is_open) & data[:, None]
    margins = np.asarray(is_open.any(axis=1))
    if len(table.columns) < 2 or not margins.any():
        return np.zeros(len(data), bool)
    if _add_up(table.mask(is_open, _ANY), counts, is_open, data & ~margins):
        return margins
    rest = counts[~nulls.all(axis=1)]
    if grand_total > rest.max(initial=0) and rest.sum() > grand_total and not rest.sum() % grand_total:
        raise loaded.error(f"{quoted(column)} holds subtotals among the counts. Count the rows without ROLLUP or CUBE.")
    return np.zeros(len(data), bool)


def _add_up(table: pd.DataFrame, counts: Floats, is_open: Flags, details: Flags) -> bool:
    """Whether each kind of margin has the sums of the details, by the labels that it names."""
    if table[details].iloc[:, 0].nunique() < 2:
        return False
    for kind in np.unique(is_open[is_open.any(axis=1)], axis=0):
        own = (is_open == kind).all(axis=1)
        keys = table.loc[:, ~kind].assign(all="")
        signed = pd.Series(counts * details - counts * own).groupby([keys[side] for side in keys])
        has_margin = pd.Series(own).groupby([keys[side] for side in keys]).any()
        if signed.sum()[has_margin].any():
            return False
    return True
