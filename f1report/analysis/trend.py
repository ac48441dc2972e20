"""The headline and each class over a series of reports, and any slow slide in them.

A slide is a least-squares slope over the latest reports, in a one-sided t-test. The scatter around the line holds the
noise of training, and is never taken to be less than the reports' own ranges imply.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from f1report.analysis.inference.intervals import critical_z, t_of_z
from f1report.analysis.results import LEAST_POINTS, Estimate, ModelResult
from f1report.array_types import Floats
from f1report.metrics.definition import Metric
from f1report.metrics.per_class import F1
from f1report.tasks import Task

FEWEST_REPORTS = 3  # through which a line can be tested
_SHORTEST_WINDOW = 6
_HEADLINE_ALPHA = 0.03
_CLASS_ALPHA = 0.02  # for all classes together
_MISSING = Estimate(math.nan)


@dataclass(frozen=True)
class Snapshot:
    """What a trend needs of one report's last model."""

    name: str  # of its file; empty for the report being made
    meta: dict[str, str]
    model: str
    rows: int
    test_set: str | None  # the fingerprint, which early releases did not write
    positive: str | None
    excluded: frozenset[str]
    metrics: dict[str, Estimate]
    support: dict[str, float]  # by class
    f1: dict[str, Estimate]  # by class

    @property
    def label(self) -> str:
        return self.meta.get("label") or self.meta.get("commit") or self.name or "now"


class Slide(NamedTuple):
    """A worsening beyond chance, from the report at position `since` to the present one."""

    since: int
    reports: int  # the present one included
    change: Estimate  # along the fitted line, with a range corrected for all that was tested

    @property
    def per_report(self) -> float:
        return self.change.value / (self.reports - 1)


class Series(NamedTuple):
    metric: Metric
    values: tuple[Estimate, ...]  # one for each report; undefined where it has none that can be compared
    slide: Slide | None


@dataclass(frozen=True)
class Trend:
    reports: tuple[Snapshot, ...]  # oldest first, ending with the present one
    test_set_changes: tuple[int, ...]  # the positions of the reports whose test set is not that of the one before
    headline: Series
    classes: dict[str, Series]  # of F1

    @property
    def labels(self) -> list[str]:
        """One for each report. They may repeat."""
        return [report.label for report in self.reports]

    @property
    def sliding_classes(self) -> dict[str, Slide]:
        """Steepest fall first."""
        slides = {name: series.slide for name, series in self.classes.items() if series.slide}
        return dict(sorted(slides.items(), key=lambda item: item[1].change.value))

    def spans_test_sets(self, slide: Slide) -> bool:
        """Whether the test set changed during a slide, so that the cause may be the data and not the model."""
        return any(change > slide.since for change in self.test_set_changes)


def trend(
    history: Sequence[Snapshot],
    task: Task,
    headline: Metric,
    model: ModelResult,
    meta: Mapping[str, str],
) -> Trend | None:
    """The trend that ends in this model, or None without a history."""
    if not history:
        return None
    present = Snapshot(
        name="",
        meta=dict(meta),
        model=model.name,
        rows=model.rows,
        test_set=model.test_set or None,
        positive=None if task.positive is None else task.classes[task.positive],
        excluded=frozenset(task.classes[code] for code in task.excluded),
        metrics=model.metrics,
        support={name: result.support for name, result in model.classes.items()},
        f1={name: result.metrics["f1"] for name, result in model.classes.items()},
    )
    return trend_of((*history, present), headline)


def trend_of(reports: tuple[Snapshot, ...], headline: Metric) -> Trend:
    present = reports[-1]
    changed = [not _same_test_set(earlier, later) for earlier, later in pairwise(reports)]
    first = _first_tested(changed)

    values = tuple(_comparable(report, present, headline.key) for report in reports)
    (slide,) = _slides([values], headline, first, _HEADLINE_ALPHA)

    by_class = {name: tuple(report.f1.get(name, _MISSING) for report in reports) for name in present.f1}
    # With a positive class, the headline already speaks for the one class that matters.
    tested = [name for name in by_class if name not in present.excluded and present.positive is None]
    slides = dict(zip(tested, _slides([by_class[name] for name in tested], F1, first, _CLASS_ALPHA), strict=True))
    return Trend(
        reports=reports,
        test_set_changes=tuple(position for position, differs in enumerate(changed, 1) if differs),
        headline=Series(headline, values, slide),
        classes={name: Series(F1, series, slides.get(name)) for name, series in by_class.items()},
    )


def _same_test_set(earlier: Snapshot, later: Snapshot) -> bool:
    """Without both fingerprints, by the number of examples in each class."""
    if earlier.test_set and later.test_set:
        return earlier.test_set == later.test_set
    names = earlier.support.keys() | later.support.keys()
    same = (math.isclose(earlier.support.get(name, 0), later.support.get(name, 0)) for name in names)
    return earlier.rows == later.rows and all(same)


def _first_tested(changed: Sequence[bool]) -> int:
    """The oldest report that a slide may start from.

    That is the first on the present test set, since a harder set is no slide. Where each report has had a set of its
    own, as with fresh data every week, it is the first of those.
    """
    first = len(changed)
    while first > 0 and changed[first - 1] == changed[-1]:
        first -= 1
    return first


def _comparable(report: Snapshot, present: Snapshot, key: str) -> Estimate:
    """A key means something else with another positive class, or with other classes left out."""
    other_positive = None not in (report.positive, present.positive) and report.positive != present.positive
    if other_positive or report.excluded != present.excluded:
        return _MISSING
    return report.metrics.get(key, _MISSING)


def _slides(series: Sequence[Sequence[Estimate]], metric: Metric, first: int, alpha: float) -> list[Slide | None]:
    """For each series, its surest slide over the last 6, 12, 24... reports, or over all from `first` on."""
    found: list[Slide | None] = [None] * len(series)
    if not series:
        return found
    table = np.array(series)[:, first:]
    windows = _windows(table.shape[1])
    z = -NormalDist().inv_cdf(alpha / len(series) / len(windows))
    largest_t = np.zeros(len(series))
    for size in windows:
        change, error, points = _fitted_change(table[:, -size:])
        fall = -metric.sign * change
        t = np.where(metric.percent & (fall < LEAST_POINTS), 0, fall / error)
        critical = t_of_z(z, np.maximum(points - 2, 1))
        for row in np.flatnonzero((points >= FEWEST_REPORTS) & (t > critical) & (t > largest_t)).tolist():
            largest_t[row] = t[row]
            bounds = change[row] + critical[row] * error[row] * np.array([0, -1, 1])
            reports = size - int(np.isfinite(table[row, -size:, 1]).argmax())
            found[row] = Slide(len(series[row]) - reports, reports, Estimate(*bounds.tolist()))
    return found


def _windows(reports: int) -> list[int]:
    sizes = []
    size = _SHORTEST_WINDOW
    while 1.5 * size <= reports:
        sizes.append(size)
        size *= 2
    return [*sizes, reports]


def _fitted_change(table: Floats) -> tuple[Floats, Floats, Floats]:
    """For each row of estimates, the line's change from the first that has a range, its standard error, and how many
    have a range. That number is 0 if the last has none."""
    value, low, high = np.moveaxis(table, -1, 0)
    known = np.isfinite(low) & np.isfinite(low[:, -1:])
    points = known.sum(axis=1)
    size = np.maximum(points, FEWEST_REPORTS)

    def centred(numbers: Floats) -> Floats:
        mean = np.sum(numbers, axis=1, where=known) / size
        return np.where(known, numbers - mean[:, None], 0)

    x = centred(np.broadcast_to(np.arange(known.shape[1], dtype=float), known.shape))
    y = centred(value)
    squares = np.maximum((x**2).sum(axis=1), 1)
    slope = (x * y).sum(axis=1) / squares
    scatter = ((y - slope[:, None] * x) ** 2).sum(axis=1) / (size - 2)
    stated = np.sum(((high - low) / 2 / critical_z()) ** 2, axis=1, where=known) / size
    steps = np.maximum(known.shape[1] - 1 - known.argmax(axis=1), 1)
    error = np.sqrt(np.maximum(np.maximum(scatter, stated), np.finfo(float).eps) / squares)
    return slope * steps, error * steps, points
