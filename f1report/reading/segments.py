"""--by: a column's values as segments, in bins where numbers or dates are many."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from f1report import limits
from f1report.errors import InputError
from f1report.predictions import Floats, Ints, Segmentation
from f1report.reading.cells import NOT_A_NUMBER, Coded, joined_labels, numbers, smallest
from f1report.reading.spelling import natural_order, spelled
from f1report.text import quoted

MANY = 20  # values
_BINS = 5
_EMPTY = "(empty)"
_CODES = re.compile(r"(?i:(\b|_)(id|code|zip|no|number|fold))$|[a-z]I[dD]$")
_DATE = re.compile(r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([ T].*)?")


def segmentations(column: str, cells: Sequence[pd.Categorical], counts: Sequence[Floats | None]) -> list[Segmentation]:
    """One for each test set, all with the same values."""
    every = joined_labels([Coded(c.codes, pa.array(c.categories).cast(pa.string())) for c in cells])
    weights = (
        np.concatenate([np.ones(len(c)) if n is None else n for c, n in zip(cells, counts, strict=True)])
        if any(n is not None for n in counts)
        else None
    )
    sizes = np.bincount(every.codes, weights, len(every.categories))
    held = np.flatnonzero(sizes[1:]) + 1
    texts = every.categories[held]
    codes, names = (
        len(held) > MANY and (_number_bins(column, texts, sizes[held]) or _date_bins(column, texts))
    ) or _plain(column, texts)
    recode = np.full(len(sizes), len(names))
    recode[held] = codes
    rows = smallest(recode, len(names) + 1)[every.codes]
    values = (*names, _EMPTY) if (rows == len(names)).any() else tuple(names)
    return [Segmentation(piece, values) for piece in np.split(rows, np.cumsum([len(c) for c in cells])[:-1])]


def _plain(column: str, texts: "pd.Index[str]") -> tuple[Ints, list[str]]:
    if len(texts) > limits.SEGMENT_VALUES:
        raise InputError(
            f"--by {quoted(column)} has {len(texts):,} values, and the limit is {limits.SEGMENT_VALUES:,}. It is probably an id or free text."
        )
    plain = [spelled(text) for text in texts.tolist()]
    names = sorted(set(plain), key=natural_order)
    return np.asarray(pd.Index(names).get_indexer(pd.Index(plain))), names


def _number_bins(column: str, texts: "pd.Index[str]", sizes: Floats | Ints) -> tuple[Ints, list[str]] | None:
    """Fifths of the examples. Codes that happen to be digits are not quantities."""
    values = numbers(pa.array(texts))
    if _CODES.search(column) or (values == NOT_A_NUMBER).any() or texts.str.match(r"0\d").any():
        return None
    known = ~np.isnan(values)
    edges = np.unique(
        np.quantile(values[known], np.arange(1, _BINS) / _BINS, weights=sizes[known], method="inverted_cdf")
    )
    # As few digits as keep the edges apart and near where they were.
    close = 0.05 * np.diff([values[known].min(), *edges, values[known].max()]).clip(min=1e-300)
    close = np.minimum(close[1:], close[:-1])
    edges = np.array(
        [
            next(r for digits in range(1, 18) if abs((r := float(f"{edge:.{digits}g}")) - edge) <= gap)
            for edge, gap in zip(edges, close, strict=True)
        ]
    )
    shown = [f"{edge:,.12g}" for edge in edges]
    names = [f"up to {shown[0]}", *(f"over {low} to {high}" for low, high in pairwise(shown)), f"over {shown[-1]}"]
    return np.where(known, np.searchsorted(edges, values), len(names)), names


def _date_bins(column: str, texts: "pd.Index[str]") -> tuple[Ints, list[str]] | None:
    """Days, months, quarters or years: the shortest that gives few enough."""
    if not texts.str.fullmatch(_DATE.pattern).all():
        return None
    day, written = pd.factorize(texts.str.replace(r"[ T].*", "", regex=True).str.replace(r"[/.]", "-", regex=True))
    forms = ("%Y-%m-%d", "%d-%m-%Y", *(() if "." in texts[0][:6] else ("%m-%d-%Y",)))
    readings = [dates for form in forms if not (dates := pd.to_datetime(written, format=form, errors="coerce")).hasnans]
    if len(readings) > 1:
        raise InputError(
            f"--by {quoted(column)}: {quoted(texts[-1])} may have the day or the month first. Write dates as 2026-03-31."
        )
    for unit in "DMQY" if readings else "":
        codes, periods = pd.factorize(readings[0].to_period(unit), sort=True)
        if len(periods) <= MANY or unit == "Y":
            return codes[day], list(map(str, periods))
    return None
