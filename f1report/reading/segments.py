"""--by: a column's values as segments, in bins where numbers or dates are many."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from f1report import limits
from f1report.array_types import Floats, Ints
from f1report.errors import InputError
from f1report.predictions import Segmentation
from f1report.reading.cells import Coded, joined_labels, numbers, smallest
from f1report.reading.spelling import natural_order, spelled
from f1report.text import quoted

MANY = 20  # values
_BINS = 5
_EMPTY = "(empty)"
_CODES = re.compile(r"(?i:(\b|_)(id|code|zip|no|number|fold))$|[a-z]I[dD]$")
_DATE = r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([ T].*)?"


def segmentations(column: str, cells: Sequence[pd.Categorical], counts: Sequence[Floats | None]) -> list[Segmentation]:
    """One for each test set, all with the same values."""
    every = joined_labels([Coded(c.codes, pa.array(c.categories).cast(pa.string())) for c in cells])
    ends = np.cumsum([len(c) for c in cells])[:-1]
    pieces = np.split(every.codes, ends)
    sizes = np.sum([np.bincount(p, n, len(every.categories)) for p, n in zip(pieces, counts, strict=True)], axis=0)
    held = np.flatnonzero(sizes[1:]) + 1
    texts = every.categories[held]
    binned = _number_bins(column, texts, sizes[held]) or _date_bins(column, texts) if len(held) > MANY else None
    codes, names = binned or _plain(column, texts)
    recode = np.full(len(sizes), len(names))
    recode[held] = codes
    values = (*names, _EMPTY) if sizes[recode == len(names)].any() else tuple(names)
    return [Segmentation(smallest(recode, len(values))[piece], values) for piece in pieces]


def _plain(column: str, texts: "pd.Index[str]") -> tuple[Ints, list[str]]:
    if len(texts) > limits.SEGMENT_VALUES:
        cause = f"has {len(texts):,} values, and the limit is {limits.SEGMENT_VALUES:,}"
        raise InputError(f"--by {quoted(column)} {cause}. It is probably an id or free text.")
    plain = [spelled(text) for text in texts.tolist()]
    names = sorted(set(plain), key=natural_order)
    return np.asarray(pd.Index(names).get_indexer(pd.Index(plain))), names


def _number_bins(column: str, texts: "pd.Index[str]", sizes: Floats) -> tuple[Ints, list[str]] | None:
    """Fifths of the examples. Codes that happen to be digits are not quantities."""
    values = numbers(pa.array(texts))
    if _CODES.search(column) or np.isinf(values).any() or texts.str.match(r"0\d").any():
        return None
    known = ~np.isnan(values)
    cuts = np.quantile(values[known], np.arange(1, _BINS) / _BINS, weights=sizes[known], method="inverted_cdf")
    cuts = np.unique(cuts)
    gaps = np.diff([values[known].min(), *cuts, values[known].max()])
    edges = list(map(_rounded, cuts, 0.05 * np.minimum(gaps[1:], gaps[:-1])))
    shown = [f"{edge:,.12g}" for edge in edges]
    names = [f"up to {shown[0]}", *(f"over {low}, up to {high}" for low, high in pairwise(shown)), f"over {shown[-1]}"]
    return np.where(known, np.searchsorted(edges, values), len(names)), names


def _rounded(value: float, within: float) -> float:
    return next(short for digits in range(1, 18) if abs((short := float(f"{value:.{digits}g}")) - value) <= within)


def _date_bins(column: str, texts: "pd.Index[str]") -> tuple[Ints, list[str]] | None:
    """Days, months, quarters or years: the shortest that gives few enough."""
    if not texts.str.fullmatch(_DATE).all():
        return None
    day, written = pd.factorize(texts.str.replace(r"[ T].*", "", regex=True).str.replace(r"[/.]", "-", regex=True))
    forms = ("%Y-%m-%d", "%d-%m-%Y", *(() if "." in texts[0][:6] else ("%m-%d-%Y",)))
    readings = [dates for form in forms if not (dates := pd.to_datetime(written, format=form, errors="coerce")).hasnans]
    if readings[1:]:
        cause = f"{quoted(texts[-1])} may have the day or the month first"
        raise InputError(f"--by {quoted(column)}: {cause}. Write dates as 2026-03-31.")
    for unit in "DMQY" if readings else "":
        codes, periods = pd.factorize(readings[0].to_period(unit), sort=True)
        if len(periods) <= MANY or unit == "Y":
            return codes[day], list(map(str, periods))
    return None
