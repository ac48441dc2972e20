"""Tests and intervals that allow for the luck of training, from several runs or from folds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from f1report.analysis.inference.intervals import critical_z, t_of_z, z_of_t
from f1report.analysis.inference.significance import LARGEST_Z, Differences, PairedDifferences
from f1report.analysis.results import Between, Estimate
from f1report.array_types import Floats
from f1report.metrics.counts import divide
from f1report.metrics.definition import Metric

_NORMAL = 1e6  # degrees of freedom at which t is the normal distribution


@dataclass(frozen=True)
class StudentDifferences:
    """Differences whose error is estimated from a few runs or folds."""

    old: Floats
    new: Floats
    error: Floats
    step: Floats
    max_z: Floats
    freedom: Floats
    training_share: Floats  # of the variance

    def bounds(self, z: float) -> tuple[Floats, Floats]:
        margin = t_of_z(z, self.freedom) * self.error + self.step
        return self.new - self.old - margin, self.new - self.old + margin

    def z(self) -> Floats:
        excess = np.maximum(np.abs(self.new - self.old) - self.step, 0)
        z = np.minimum(z_of_t(divide(excess, self.error), self.freedom), LARGEST_Z)
        return np.nan_to_num(np.where((self.error == 0) & (excess > 0), LARGEST_Z, z))


def across_runs(
    crossed: Sequence[Differences], within_old: Sequence[PairedDifferences], within_new: Sequence[PairedDifferences]
) -> StudentDifferences:
    """The differences between two recipes' means over their runs.

    `crossed` sets each run against one of the other side, and `within_old` and `within_new` each run against the
    next of its own, of which a single run has none. With s² the variance of a side's R runs,

        V = max(V_crossed − I_old − I_new, 0) + s²_old / R_old + s²_new / R_new

    V_crossed is the variance over rows of one run against one. I is half of that between two runs of one side: the
    noise that is a run's own, and so in s² already. Since s² holds I, it is taken to be no smaller. A single run
    borrows the other side's s² and I. The degrees of freedom are Satterthwaite's (1946).
    """
    old_runs = np.array([test.old for test in crossed[: max(len(within_old), 1)]])
    new_runs = np.array([test.new for test in crossed[: max(len(within_new), 1)]])
    old_noise = _own_noise(within_old or within_new)
    new_noise = _own_noise(within_new or within_old)
    old_part = np.fmax(_variance(old_runs if within_old else new_runs), old_noise) / len(old_runs)
    new_part = np.fmax(_variance(new_runs if within_new else old_runs), new_noise) / len(new_runs)

    crossed_variance = _mean(np.array([test.error**2 for test in crossed]))
    variance = np.maximum(crossed_variance - old_noise - new_noise, 0) + old_part + new_part
    if within_old and within_new:
        unsteadiness = old_part**2 / (len(old_runs) - 1) + new_part**2 / (len(new_runs) - 1)
    else:
        unsteadiness = (old_part + new_part) ** 2 / (len(crossed) - 1)
    # A mean over runs moves in smaller steps than one run does, unless the runs are copies.
    shrinkage = np.fmin(divide(variance, crossed_variance), 1)
    return StudentDifferences(
        old=_mean_value(old_runs),
        new=_mean_value(new_runs),
        error=np.sqrt(variance),
        step=_mean(np.array([test.step for test in crossed])) * shrinkage,
        max_z=np.max([test.max_z for test in crossed], axis=0) * math.sqrt(len(crossed)),
        freedom=_freedom(variance, unsteadiness),
        training_share=np.nan_to_num(divide(old_part + new_part, variance)),
    )


def mean_over_runs(tests: Sequence[Differences]) -> StudentDifferences:
    """The mean of differences that lie within each run, as between a segment and the rest: V = V_rows + s² / R."""
    old = np.array([test.old for test in tests])
    new = np.array([test.new for test in tests])
    training = np.nan_to_num(_variance(new - old)) / len(tests)
    variance = _mean(np.array([test.error**2 for test in tests])) + training
    return StudentDifferences(
        old=_mean_value(old),
        new=_mean_value(new),
        error=np.sqrt(variance),
        step=_mean(np.array([test.step for test in tests])),
        max_z=np.max([test.max_z for test in tests], axis=0),
        freedom=_freedom(variance, training**2 / (len(tests) - 1)),
        training_share=np.nan_to_num(divide(training, variance)),
    )


@dataclass(frozen=True)
class AcrossFolds:
    """Pooled differences that must stand both the test over rows and Student's over the folds.

    Each fold's model was trained apart, so the folds' own differences show the luck of training.
    """

    over_rows: Differences
    over_folds: StudentDifferences

    @staticmethod
    def of(over_rows: Differences, foldings: Sequence[Sequence[Differences]]) -> "AcrossFolds":
        """`foldings` has the difference in each fold, once for each way in which the models were folded."""
        gaps = [np.array([test.new - test.old for test in folds]) for folds in foldings]
        folds = [np.count_nonzero(~np.isnan(own), axis=0) for own in gaps]
        variance = np.sum(
            [np.nan_to_num(divide(_variance(own), k)) for own, k in zip(gaps, folds, strict=True)], axis=0
        )
        over_folds = StudentDifferences(
            old=over_rows.old,
            new=over_rows.new,
            error=np.sqrt(variance),
            step=np.zeros_like(variance),
            max_z=over_rows.max_z,
            freedom=np.maximum(np.min(folds, axis=0) - 1.0, 1),
            training_share=np.clip(np.nan_to_num(1 - divide(over_rows.error**2, variance)), 0, 1),
        )
        return AcrossFolds(over_rows, over_folds)

    @property
    def old(self) -> Floats:
        return self.over_rows.old

    @property
    def new(self) -> Floats:
        return self.over_rows.new

    @property
    def error(self) -> Floats:
        return np.maximum(self.over_rows.error, self.over_folds.error)

    @property
    def step(self) -> Floats:
        return self.over_rows.step

    @property
    def max_z(self) -> Floats:
        return self.over_rows.max_z

    def bounds(self, z: float) -> tuple[Floats, Floats]:
        rows_low, rows_high = self.over_rows.bounds(z)
        folds_low, folds_high = self.over_folds.bounds(z)
        return np.minimum(rows_low, folds_low), np.maximum(rows_high, folds_high)

    def z(self) -> Floats:
        return np.minimum(self.over_rows.z(), self.over_folds.z())


def between(estimates: Sequence[Estimate]) -> Between:
    """The mean and standard deviation of the values that are defined."""
    values = np.array([[estimate.value] for estimate in estimates])
    return Between(_mean(values).item(), math.sqrt(_variance(values).item()))


def mean_estimates(runs: Floats, ranges: Floats) -> tuple[Floats, Floats]:
    """Each figure's mean over the runs with its bounds, and the share of its variance that is the training's.

    `runs` has a value, a low and a high for each run and figure, and `ranges` each figure's least and most. Each side
    of the mean interval is widened from V_rows to V_rows + s² / R, with Satterthwaite's degrees of freedom.
    """
    values = runs[:, :, 0]
    mean = _mean_value(values)
    margins = np.array([_mean(values - runs[:, :, 1]), _mean(runs[:, :, 2] - values)])
    training = np.nan_to_num(_variance(values)) / len(runs)
    variances = (margins / critical_z()) ** 2 + training
    margins = t_of_z(critical_z(), _freedom(variances, training**2 / (len(runs) - 1))) * np.sqrt(variances)
    low = np.maximum(mean - margins[0], ranges[:, 0])
    high = np.minimum(mean + margins[1], ranges[:, 1])
    return np.column_stack([mean, low, high]), np.nan_to_num(divide(training, variances.mean(axis=0)))


def widened_by_folds(metric: Metric, pooled: Estimate, spread: Between, folds: int) -> Estimate:
    """A pooled estimate whose interval is at least as wide as Student's over the folds."""
    if not pooled.has_range or math.isnan(spread.sd):
        return pooled
    margin = t_of_z(critical_z(), folds - 1).item() * spread.sd / math.sqrt(folds)
    low = max(min(pooled.low, pooled.value - margin), metric.range[0])
    high = min(max(pooled.high, pooled.value + margin), metric.range[1])
    return Estimate(pooled.value, low, high)


def _own_noise(within: Sequence[PairedDifferences]) -> Floats:
    return np.nan_to_num(_mean(np.array([np.where(test.alike, 0, test.error**2) for test in within]))) / 2


def _freedom(variance: Floats, unsteadiness: Floats) -> Floats:
    return np.clip(np.nan_to_num(divide(variance**2, unsteadiness), nan=_NORMAL), 1, _NORMAL)


def _mean(rows: Floats) -> Floats:
    """The mean of the defined values in each column."""
    return divide(np.nansum(rows, axis=0), np.count_nonzero(~np.isnan(rows), axis=0))


def _mean_value(rows: Floats) -> Floats:
    """The mean of a metric over runs. As in any average, an undefined value counts as 0, unless all are undefined."""
    return np.where(np.isnan(rows).all(axis=0), np.nan, np.nan_to_num(rows).mean(axis=0))


def _variance(rows: Floats) -> Floats:
    """The sample variance of the defined values in each column."""
    defined = np.count_nonzero(~np.isnan(rows), axis=0)
    return divide(np.nansum((rows - _mean(rows)) ** 2, axis=0), np.maximum(defined - 1, 0))
