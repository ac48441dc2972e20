"""--by: a column's values as segments, in bins where numbers or dates are many."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from f1report import limits
from f1report.array_types import Floats
from f1report.errors import InputError
from f1report.predictions import EMPTY_VALUE, Segmentation
from f1report.reading.cells import Coded, Labels, joined_labels, labels_from, looked_up, numbers, smallest, texts_of
from f1report.reading.names import CODE
from f1report.reading.spelling import DATE, canonical, natural_order
from f1report.text import quoted, range_name

MANY = 20  # values
_BINS = 5


def segmentations(column: str, cells: Sequence[Labels], counts: Sequence[Floats | None]) -> list[Segmentation]:
    """One for each test set, all with the same values."""
    every = joined_labels([Coded(one.codes, pa.array(texts_of(one), pa.string())) for one in cells])
    pieces = np.split(every.codes, np.cumsum([len(one) for one in cells])[:-1])
    sizes = np.sum([np.bincount(p, n, len(every.categories)) for p, n in zip(pieces, counts, strict=True)], axis=0)
    held = np.flatnonzero(sizes[1:]) + 1
    texts = every.categories[held].tolist()
    found = None
    if len(held) > MANY:
        found = _number_bins(column, texts, sizes[held]) or _date_bins(column, texts)
    found = found or by_name(texts)
    most = min(limits.SEGMENT_VALUES, max(MANY, sizes.sum() / len(cells) / 2))
    if len(found.values) > most:
        limit = f"the limit of {limits.SEGMENT_VALUES:,}" if most == limits.SEGMENT_VALUES else "half the rows"
        raise InputError(
            f"--by {quoted(column)} has {len(found.values):,} values, more than {limit}. It is probably an id or "
            "free text, which the report would print. Choose a column whose values repeat."
        )
    recode = np.full(len(sizes), len(found.values))
    recode[held] = found.codes
    values = (*found.values, EMPTY_VALUE) if sizes[recode == len(found.values)].any() else found.values
    return [Segmentation(looked_up(smallest(recode, len(values)), piece), values, found.scale) for piece in pieces]


def by_name(texts: list[str]) -> Segmentation:
    """A segment for each text, in natural order."""
    plain = [canonical(text) or EMPTY_VALUE for text in texts]
    values = sorted(set(plain), key=natural_order)
    codes = pd.Index(values, dtype=object).get_indexer(pd.Index(plain, dtype=object))
    if values and all(re.fullmatch(r"\d{4}-\d\d(-\d\d)?|\d{4}-?[QW]\d\d?", value) for value in values):
        return Segmentation(codes, tuple(values), "time")
    return Segmentation(codes, tuple(values))


def in_periods(cells: Labels) -> Labels | None:
    """A column of many dates as periods of time, or None if they cannot be read. Any other column stays as it is."""
    texts = texts_of(cells)[1:]
    if len(texts) <= MANY or not DATE.fullmatch(texts[0]):
        return cells
    try:
        periods = _date_bins("", texts)
    except InputError:
        return None
    return labels_from(cells.codes, ["", *(periods.values[code] for code in periods.codes)]) if periods else None


def _number_bins(column: str, texts: list[str], sizes: Floats) -> Segmentation | None:
    """Fifths of the examples. Codes that happen to be digits are not quantities."""
    cells = pa.array(texts)
    values = numbers(cells)
    if CODE.search(column) or np.isinf(values).any() or pc.any(pc.match_substring_regex(cells, r"^0\d")).as_py():
        return None
    known = ~np.isnan(values)
    cuts = np.quantile(values[known], np.arange(1, _BINS) / _BINS, weights=sizes[known], method="inverted_cdf")
    cuts = np.unique(cuts)
    gaps = np.diff([values[known].min(), *cuts, values[known].max()])
    edges = list(map(_rounded, cuts, 0.05 * np.minimum(gaps[1:], gaps[:-1])))
    names = tuple(range_name(low, high) for low, high in pairwise([None, *edges, None]))
    return Segmentation(np.where(known, np.searchsorted(edges, values), len(names)), names, "numbers")


def _rounded(value: float, within: float) -> float:
    """The number with the fewest digits that is this near a value."""
    candidates = (float(f"{value:.{digits}g}") for digits in range(1, 18))
    return next(short for short in candidates if abs(short - value) <= within)


def _date_bins(column: str, texts: list[str]) -> Segmentation | None:
    """Days, months, quarters or years: the shortest that gives few enough."""
    found = list(map(DATE.fullmatch, texts))
    if not all(found):
        return None
    day, written = pd.factorize(np.array([date[1] for date in found if date], object))
    dashed = pd.Index([re.sub("[/.]", "-", date) for date in written])
    forms = ["%Y-%m-%d", "%d-%m-%Y"] if "." in texts[0][:6] else ["%Y-%m-%d", "%d-%m-%Y", "%m-%d-%Y"]
    parsed = (pd.to_datetime(dashed, format=form, errors="coerce") for form in forms)
    readings = [dates for dates in parsed if not dates.hasnans]
    if len(readings) > 1:
        cause = f"{quoted(texts[-1])} may have the day or the month first"
        raise InputError(f"--by {quoted(column)}: {cause}. Write dates as 2026-03-31.")
    for unit in "DMQY" if readings else "":
        codes, periods = pd.factorize(readings[0].to_period(unit), sort=True)
        if len(periods) <= MANY or unit == "Y":
            return Segmentation(codes[day], tuple(map(str, periods)), "time")
    return None
