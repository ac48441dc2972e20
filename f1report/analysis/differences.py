"""Tests of a difference. Each gives its interval and its p-value from one procedure, so they cannot disagree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from f1report.analysis.jackknife import Jackknife, jackknife_variance
from f1report.analysis.patterns import sum_by
from f1report.analysis.results import Difference, Estimate
from f1report.analysis.spread import ALPHA, Spread, critical_z
from f1report.analysis.tally import Tally
from f1report.metrics.counts import Share, divide, value_of
from f1report.metrics.definition import ClassMetric, LabelMetric, Metric
from f1report.predictions import Floats, Ints

_LARGEST_Z = 40.0  # its p-value is 0 in floating point


class Differences(Protocol):
    @property
    def value(self) -> Floats: ...

    def bounds(self, z: float) -> tuple[Floats, Floats]: ...

    def z(self) -> Floats:
        """The largest z at which the bounds leave out zero."""

    def reach(self) -> Floats:
        """The largest z that these rows could have given."""


def p_values(z: Floats) -> Floats:
    return np.array([math.erfc(one / math.sqrt(2)) for one in z.tolist()])


def judge(test: Differences, metric: Metric, comparisons: int) -> list[Difference]:
    """With Bonferroni's correction, in the interval and the p-value alike."""
    width, corrected = metric.range[1] - metric.range[0], np.minimum(comparisons * p_values(test.z()), 1)
    rows = np.column_stack([test.value, *np.clip(test.bounds(critical_z(comparisons)), -width, width), corrected])
    return [
        Difference(
            Estimate(value, low, high), p, "unclear" if p >= ALPHA else "better" if value * metric.sign > 0 else "worse"
        )
        for value, low, high, p in rows.tolist()
    ]


def family_size(tests: Sequence[Differences]) -> int:
    """The number of comparisons to correct for. By Tarone's rule, those that could never be flagged do not count."""
    least = np.sort(p_values(np.concatenate([np.empty(0), *(test.reach() for test in tests)])))
    sizes = np.arange(1, len(least) + 2)
    return int(sizes[np.searchsorted(least, ALPHA / sizes, "right") <= sizes][0])


@dataclass(frozen=True)
class Paired:
    """Differences on the same rows. For accuracy this is McNemar's test with a continuity correction."""

    value: Floats
    error: Floats
    step: Floats  # the continuity correction
    most: Floats  # the z if every differing row had favoured one model

    def __getitem__(self, chosen: Ints) -> "Paired":
        return Paired(self.value[chosen], self.error[chosen], self.step[chosen], self.most[chosen])

    def bounds(self, z: float) -> tuple[Floats, Floats]:
        margin = z * self.error + self.step
        return self.value - margin, self.value + margin

    def z(self) -> Floats:
        return _z(np.abs(self.value), self.error, self.step)

    def reach(self) -> Floats:
        return self.most


def _z(gap: Floats, error: Floats, step: Floats) -> Floats:
    return np.clip(np.nan_to_num(divide(gap - step, error)), 0, _LARGEST_Z)


@dataclass(frozen=True)
class Unpaired:
    """Differences between separate rows, by Newcombe's way of combining two intervals."""

    new: Spread
    old: Spread

    @property
    def value(self) -> Floats:
        return self.new.value - self.old.value

    def bounds(self, z: Floats | float) -> tuple[Floats, Floats]:
        (new_low, new_high), (old_low, old_high) = self.new.tail_bounds(z), self.old.tail_bounds(z)
        return (
            self.value - np.hypot(self.new.value - new_low, old_high - self.old.value),
            self.value + np.hypot(new_high - self.new.value, self.old.value - old_low),
        )

    def z(self) -> Floats:
        z = np.zeros(len(self.value))
        for step in _LARGEST_Z / 2.0 ** np.arange(1, 36):
            low, high = self.bounds(z + step)
            z += step * ((low > 0) | (high < 0))
        return z

    def reach(self) -> Floats:
        return np.where(np.isnan(self.bounds(1.0)[0]), 0, _LARGEST_Z)


class Pair:
    """The two models of a tally: first the old, then the new."""

    def __init__(self, tally: Tally) -> None:
        self.tally, self.old, self.new = tally, Jackknife(tally, 0), Jackknife(tally, 1)
        # If the models were alike, both would be near the middle, and any row's answers could be swapped.
        self._middle = self.old.totals.plus(self.new.totals).times(0.5)
        self._half_swap = self.new.amounts.plus(self.old.amounts.times(-1)).times(0.5)

    def overall(self, metric: LabelMetric) -> Paired:
        t = self.tally
        up, down = (value_of(metric.compute(t.varied(self._middle, self._half_swap.times(s)))) for s in (1, -1))
        shifts = self.new.shifts(metric) - self.old.shifts(metric)
        whole = metric.compute(t.counts(self._middle))
        examples = whole.hits + whole.misses if isinstance(whole, Share) else self.old.units
        value = self.new.value(metric) - self.old.value(metric)
        return self._test(value, up - down, shifts, t.unit_part, np.arange(len(t.copies)), examples)

    def per_class(self, metric: ClassMetric) -> Paired:
        t = self.tally
        middle, half_swap = self._middle.outcomes[:, t.cell_slot], self._half_swap.outcomes
        up, down = (np.nan_to_num(metric.compute(t.outcomes(middle + s * half_swap)).value) for s in (1, -1))
        shifts = self.new.class_shifts(metric) - self.old.class_shifts(metric)
        value = metric.compute(self.new.counts.classes).value - metric.compute(self.old.counts.classes).value
        return self._test(value, up - down, shifts, t.cell_slot, t.cell_unit, self.old.counts.classes.support)

    def _test(self, value: Floats, swaps: Floats, shifts: Floats, bins: Ints, unit: Ints, examples: Floats) -> Paired:
        size, copies, swaps = len(value), self.tally.copies[unit], np.abs(np.nan_to_num(swaps))
        # The metric is not linear, so the swaps are scaled to be able to add up to the difference.
        most = sum_by(bins, copies * swaps, size)
        swaps = swaps * np.fmax(divide(np.abs(value), most), 1)[bins]
        swap_variance = sum_by(bins, copies * swaps**2, size)
        step = divide(sum_by(bins, copies * swaps**3 / self.old.amounts.sums[0][unit], size), swap_variance)
        # Swapping alone understates the noise when the models err in different ways, and the jackknife alone
        # when a small class is all right or all wrong.
        variance = np.maximum(swap_variance, jackknife_variance(shifts, bins, copies, size, self.tally.grouped))
        # With no differing row, the margin is what one such row would have given: about 3 / examples.
        one_row = divide(1, np.minimum(examples, sum_by(bins, copies, size)))
        alike = swap_variance == 0
        reach = _z(np.fmax(most, np.abs(value)), np.sqrt(swap_variance), step)
        return Paired(value, np.where(alike, one_row, np.sqrt(variance)), np.where(alike, one_row, step), reach)
