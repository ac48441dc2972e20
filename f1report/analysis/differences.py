"""Tests of a difference. Each gives its interval and its p-value from one procedure, so they cannot disagree."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from f1report.analysis.results import Difference, Estimate, Outcome
from f1report.analysis.spread import ALPHA, Spread, critical_z
from f1report.array_types import Flags, Floats, Ints
from f1report.metrics.counts import divide
from f1report.metrics.definition import Metric

_LARGEST_Z = 40.0  # its p-value is 0 in floating point


class Differences(Protocol):
    @property
    def value(self) -> Floats: ...

    def bounds(self, z: float) -> tuple[Floats, Floats]:
        """NaN where there is no test."""

    def z(self) -> Floats:
        """The largest z at which the bounds leave out zero."""

    def reach(self) -> Floats:
        """The largest z that these rows could have given."""


@dataclass(frozen=True)
class Tests:
    """Differences in one metric. Where it allows no test, as in a segment with nothing to find, another stands in."""

    metric: Metric
    differences: Differences
    stand_in: "Tests | None" = None

    def reach(self) -> Floats:
        own = self.differences.reach()
        return own if self.stand_in is None else np.where(self._untested(), self.stand_in.reach(), own)

    def judged(self, comparisons: int) -> list[Difference]:
        """With Bonferroni's correction, in the interval and the p-value alike."""
        metric, test = self.metric, self.differences
        width, corrected = metric.range[1] - metric.range[0], np.minimum(comparisons * _p_values(test.z()), 1)
        rows = np.column_stack([test.value, *np.clip(test.bounds(critical_z(comparisons)), -width, width), corrected])
        found = [
            Difference(metric, Estimate(*row[:3]), row[3], _verdict(metric, row[0], row[3])) for row in rows.tolist()
        ]
        if self.stand_in is None:
            return found
        pairs = zip(found, self.stand_in.judged(comparisons), strict=True)
        return [other if other.estimate.has_range and not own.estimate.has_range else own for own, other in pairs]

    def _untested(self) -> Flags:
        return np.isnan(self.differences.bounds(1.0)[0])


def _verdict(metric: Metric, difference: float, p_value: float) -> Outcome:
    return "unclear" if p_value >= ALPHA else "better" if difference * metric.sign > 0 else "worse"


def _p_values(z: Floats) -> Floats:
    return np.array([math.erfc(one / math.sqrt(2)) for one in z.tolist()])


def family_size(tests: Sequence[Tests]) -> int:
    """The number of comparisons to correct for. By Tarone's rule, those that could never be flagged do not count."""
    least = np.sort(_p_values(np.concatenate([np.empty(0), *(test.reach() for test in tests)])))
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
        return z_score(np.abs(self.value), self.error, self.step)

    def reach(self) -> Floats:
        return self.most


def z_score(gap: Floats, error: Floats, step: Floats) -> Floats:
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
