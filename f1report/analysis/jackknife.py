"""Label metrics with their spread, from leaving out each unit in turn. Nothing is drawn at random."""

from functools import cached_property

import numpy as np

from f1report.analysis.patterns import sum_by
from f1report.analysis.spread import Spread, few_units_factor, share_spread, variance_spread
from f1report.analysis.tally import Amounts, Tally
from f1report.array_types import Flags, Floats, Ints
from f1report.metrics.counts import Counts, Share, divide, value_of
from f1report.metrics.definition import ClassMetric, LabelMetric
from f1report.predictions import FEWEST_GROUPS

FEWEST_ROWS = 10
FEWEST_PER_CLASS = 3
_MOST_THIN = 0.15
# Past this many units the bias is nothing, and its estimate is all rounding error.
_UNBIASED_FROM = 1e8


def jackknife_variance(shifts: Floats, bins: Ints, copies: Floats, size: int, grouped: bool) -> Floats:
    units = np.maximum(sum_by(bins, copies, size), 1)
    centred = shifts - (sum_by(bins, copies * shifts, size) / units)[bins]
    variance: Floats = sum_by(bins, copies * centred**2, size) * (units - 1) / units
    return variance * few_units_factor(units + 1) if grouped else variance


class Jackknife:
    """One model of a tally."""

    def __init__(self, tally: Tally, model: int = 0) -> None:
        self.tally, self.amounts = tally, tally.models[model]
        self.totals = tally.summed(self.amounts)
        self.counts = tally.counts(self.totals)
        self.units = sum_by(tally.unit_part, tally.copies, tally.parts)

    def value(self, metric: LabelMetric) -> Floats:
        return value_of(metric.compute(self.counts))

    def shifts(self, metric: LabelMetric) -> Floats:
        """How the metric moves without each unit."""
        return np.nan_to_num(value_of(metric.compute(self._left_out)) - self.value(metric)[self.tally.unit_part])

    def class_shifts(self, metric: ClassMetric) -> Floats:
        """How each class's metric moves without each of its cells."""
        slot = self.tally.cell_slot
        without = metric.compute(self.tally.outcomes(self.totals.outcomes[:, slot] - self.amounts.outcomes))
        return np.nan_to_num(np.nan_to_num(without.value) - metric.compute(self.counts.classes).value[slot])

    def spread(self, metric: LabelMetric) -> Spread:
        t, whole = self.tally, metric.compute(self.counts)
        if isinstance(whole, Share):
            without = metric.compute(self._left_out)
            assert isinstance(without, Share)
            each = Share(whole.hits[t.unit_part] - without.hits, whole.misses[t.unit_part] - without.misses)
            return share_spread(whole, each, t.unit_part, t.copies, t.grouped)
        shifts = self.shifts(metric)
        variance = jackknife_variance(shifts, t.unit_part, t.copies, t.parts, t.grouped)
        # An average over small classes is biased, and with many classes the bias outgrows the noise.
        bias = sum_by(t.unit_part, t.copies * shifts, t.parts) * (1 - 1 / np.maximum(self.units, 1))
        bias[self.units > _UNBIASED_FROM] = 0
        spread = variance_spread(whole, variance, np.array([bias, bias]), self.steps(metric), metric.range)
        few = (self.counts.rows < FEWEST_ROWS) | (self.units < FEWEST_GROUPS)
        return spread.withheld(few | self._too_thin(metric))

    def spread_to_test(self, metric: LabelMetric) -> Spread:
        return self.spread(metric).withheld(self.lacks_positives(metric))

    def _too_thin(self, metric: LabelMetric) -> Flags:
        """Parts where the metric leans on classes so small that others like them are probably missing."""
        c, weights = self.counts, metric.class_weights(self.counts)
        return c.total(weights * (c.classes.support < FEWEST_PER_CLASS)) > _MOST_THIN * c.total(weights)

    def lacks_positives(self, metric: LabelMetric) -> Flags:
        """Parts with nothing to find, where one false alarm makes F1 zero and no model can do well."""
        return np.asarray((self.counts.positive.support == 0) & metric.needs_positives)

    def class_spread(self, metric: ClassMetric) -> Spread:
        t = self.tally
        each = metric.compute(t.outcomes(self.amounts.outcomes))
        return share_spread(metric.compute(self.counts.classes), each, t.cell_slot, t.cell_copies, t.grouped)

    @cached_property
    def _left_out(self) -> Counts:
        return self.tally.varied(self.totals, self.amounts.times(-1))

    @cached_property
    def _probes(self) -> list[Counts]:
        """The tables with one more mistake in each class in turn, and with one more find."""
        t, (tp, _, fn) = self.tally, self.amounts.outcomes
        # With groups, a mistake is as large as the group that a typical row of the class is in.
        squares = sum_by(t.cell_slot, t.cell_copies * (tp + fn) ** 2, t.slots)
        rows = np.nan_to_num(divide(squares, self.counts.classes.support))
        mistake = Amounts(np.outer([0, 1, 1], rows), np.outer([1, 0, 0], rows))
        find = Amounts(np.outer([1, 0, 0], rows), np.outer([1, 1, 1], rows))
        return [t.by_slot().varied(self.totals, change) for change in (mistake, find)]

    def steps(self, metric: LabelMetric) -> Floats:
        """The furthest that one more example could move the metric down, and up."""
        value, part, steps = self.value(metric), self.tally.slot_part, np.zeros((2, self.tally.parts))
        for probe in self._probes:
            moves = np.nan_to_num(value_of(metric.compute(probe)) - value[part])
            np.maximum.at(steps[0], part, -moves)
            np.maximum.at(steps[1], part, moves)
        return steps
