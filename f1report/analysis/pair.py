"""The paired test of a label metric, from what each unit contributes to the difference."""

import numpy as np

from f1report.analysis.differences import Paired, z_score
from f1report.analysis.jackknife import Jackknife, jackknife_variance
from f1report.analysis.patterns import sum_by
from f1report.analysis.tally import Tally
from f1report.array_types import Floats, Ints
from f1report.metrics.counts import divide, value_of
from f1report.metrics.definition import ClassMetric, LabelMetric
from f1report.predictions import FEWEST_GROUPS


class Pair:
    """The two models of a tally: first the old, then the new."""

    def __init__(self, tally: Tally) -> None:
        self.tally, self.old, self.new = tally, Jackknife(tally, 0), Jackknife(tally, 1)
        # If the models were alike, both would be near the middle, and any row's answers could be swapped.
        self._middle = self.old.totals.plus(self.new.totals).times(0.5)
        self._half_swap = self.new.amounts.plus(self.old.amounts.times(-1)).times(0.5)

    def overall(self, metric: LabelMetric) -> Paired:
        t, old, new = self.tally, self.old, self.new
        up, down = (value_of(metric.compute(t.varied(self._middle, self._half_swap.times(s)))) for s in (1, -1))
        value = np.where(old.lacks_positives(metric), np.nan, new.value(metric) - old.value(metric))
        shifts, one_row = new.shifts(metric) - old.shifts(metric), old.steps(metric).max(axis=0)
        return self._test(value, up - down, shifts, t.unit_part, np.arange(len(t.copies)), one_row)

    def per_class(self, metric: ClassMetric) -> Paired:
        t, old, new = self.tally, self.old, self.new
        middle, half_swap = self._middle.outcomes[:, t.cell_slot], self._half_swap.outcomes
        up, down = (np.nan_to_num(metric.compute(t.outcomes(middle + s * half_swap)).value) for s in (1, -1))
        value = metric.compute(new.counts.classes).value - metric.compute(old.counts.classes).value
        shifts, one_row = new.class_shifts(metric) - old.class_shifts(metric), divide(1, old.counts.classes.support)
        return self._test(value, up - down, shifts, t.cell_slot, t.cell_unit, one_row)

    def _test(self, value: Floats, swaps: Floats, shifts: Floats, bins: Ints, unit: Ints, one_row: Floats) -> Paired:
        """`swaps` and `shifts` are for each unit or cell, and `bins` says which value each belongs to."""
        size, copies, swaps = len(value), self.tally.copies[unit], np.abs(np.nan_to_num(swaps))
        # The metric is not linear, so the swaps are scaled to be able to add up to the difference.
        most = sum_by(bins, copies * swaps, size)
        swaps = swaps * np.fmax(divide(np.abs(value), most), 1)[bins]
        swap_variance = sum_by(bins, copies * swaps**2, size)
        # The difference moves in steps of a typical row, or of the least group if none is smaller.
        step = divide(sum_by(bins, copies * swaps**3 / self.old.amounts.sums[0][unit], size), swap_variance)
        least = np.full(size, np.inf)
        np.minimum.at(least, bins[swaps > 0], swaps[swaps > 0])
        # Swapping alone understates the noise when the models err in different ways, and the jackknife alone
        # when a small class is all right or all wrong.
        variance = np.maximum(swap_variance, jackknife_variance(shifts, bins, copies, size, self.tally.grouped))
        # With no differing row, the margin is what one such row would have given.
        alike = swap_variance == 0
        error, step = np.where(alike, one_row, np.sqrt(variance)), np.where(alike, one_row, np.maximum(step, least))
        if self.tally.grouped:
            error[sum_by(bins, copies, size) < FEWEST_GROUPS] = np.nan
        reach = z_score(np.fmax(most, np.abs(value)), np.sqrt(swap_variance), step)
        return Paired(value, error, step, np.where(np.isnan(value + error), 0, reach))
