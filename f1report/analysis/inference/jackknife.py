"""Label metrics with their intervals, from leaving out each unit in turn (Efron and Stein, 1981). Nothing is random."""

from functools import cached_property

import numpy as np

from f1report.analysis.counting.patterns import sum_by
from f1report.analysis.counting.tally import Tally, outcomes_of
from f1report.analysis.inference.intervals import (
    WilsonInterval,
    few_units_factor,
    share_interval,
    uneven_share_interval,
    variance_interval,
)
from f1report.analysis.inference.probes import Probes
from f1report.array_types import Flags, Floats, Ints
from f1report.metrics.counts import Counts, Share, value_of
from f1report.metrics.definition import ClassMetric, LabelMetric
from f1report.predictions import FEWEST_GROUPS

FEWEST_ROWS = 10
_FEWEST_PER_CLASS = 3
_MOST_THIN = 0.15  # of a metric's weight, on classes with fewer examples than that
# Past this many units the bias is nothing, and its estimate is all rounding error.
_UNBIASED_FROM = 1e8


def jackknife_variance(shifts: Floats, bins: Ints, copies: Floats, size: int, grouped: bool) -> Floats:
    """(n − 1) / n · Σ(shift − mean shift)² over the units of each bin."""
    units = np.maximum(sum_by(bins, copies, size), 1)
    centred = shifts - (sum_by(bins, copies * shifts, size) / units)[bins]
    variance: Floats = sum_by(bins, copies * centred**2, size) * (units - 1) / units
    return variance * few_units_factor(units + 1) if grouped else variance


def is_too_thin(metric: LabelMetric, counts: Counts, examples: Floats) -> Flags:
    """The tables in which a metric leans on classes so small that others like them are probably missing."""
    weights = metric.class_weights(counts)
    return counts.total(weights * (examples < _FEWEST_PER_CLASS)) > _MOST_THIN * counts.total(weights)


class Jackknife:
    """One model of a tally. Each method gives a value for every segment, or for every slot if it is about classes."""

    def __init__(self, tally: Tally, model: int = 0) -> None:
        self.tally = tally
        self.amounts = tally.models[model]
        self.totals = tally.totals(self.amounts)
        self.counts = tally.counts(self.totals)
        self.probes = Probes(tally, self.amounts, self.totals)

    def value(self, metric: LabelMetric) -> Floats:
        return value_of(metric.compute(self.counts))

    def shifts(self, metric: LabelMetric) -> Floats:
        """How the metric moves without each unit."""
        return np.nan_to_num(value_of(metric.compute(self._left_out)) - self.value(metric)[self.tally.unit_segment])

    def class_shifts(self, metric: ClassMetric) -> Floats:
        """How each class's metric moves without each of its cells."""
        slot = self.tally.cell_slot
        without = metric.compute(outcomes_of(self.tally.added(self.totals.outcomes[:, slot], -self.amounts.outcomes)))
        return np.nan_to_num(np.nan_to_num(without.value) - metric.compute(self.counts.classes).value[slot])

    def interval(self, metric: LabelMetric) -> WilsonInterval:
        whole = metric.compute(self.counts)
        if isinstance(whole, Share):
            return self._share_interval(metric, whole)
        t = self.tally
        shifts = self.shifts(metric)
        variance = jackknife_variance(shifts, t.unit_segment, t.copies, t.segments, t.grouped)
        # An average over small classes is biased, and with many classes the bias outgrows the noise.
        bias = sum_by(t.unit_segment, t.copies * shifts, t.segments) * (1 - 1 / np.maximum(t.units, 1))
        bias[t.units > _UNBIASED_FROM] = 0
        interval = variance_interval(whole, variance, np.array([bias, bias]), self.probes.steps(metric), metric.range)
        few = (t.segment_examples < FEWEST_ROWS) | (t.units < FEWEST_GROUPS)
        return interval.withheld(few | is_too_thin(metric, self.counts, t.slot_examples))

    def interval_to_test(self, metric: LabelMetric) -> WilsonInterval:
        """The interval, except where there is nothing to find."""
        return self.interval(metric).withheld(self.lacks_positives(metric))

    def class_interval(self, metric: ClassMetric) -> WilsonInterval:
        t = self.tally
        whole = metric.compute(self.counts.classes)
        each = metric.compute(outcomes_of(self.amounts.outcomes))
        if not t.weighted:
            return share_interval(whole, each, t.cell_slot, t.cell_copies, t.grouped)
        heaviest = self.probes.heaviest_in_class(metric)
        return uneven_share_interval(whole, each, heaviest, t.cell_slot, t.cell_copies, t.grouped)

    def lacks_positives(self, metric: LabelMetric) -> Flags:
        """The segments with nothing to find, where one false alarm makes F1 zero and no model can do well."""
        return np.asarray((self.counts.positive.support == 0) & metric.needs_positives)

    def _share_interval(self, metric: LabelMetric, whole: Share) -> WilsonInterval:
        t = self.tally
        without = metric.compute(self._left_out)
        assert isinstance(without, Share)
        each = Share(whole.hits[t.unit_segment] - without.hits, whole.misses[t.unit_segment] - without.misses)
        if not (t.weighted or metric.graded):
            return share_interval(whole, each, t.unit_segment, t.copies, t.grouped)
        heaviest = self.probes.heaviest(metric, whole)
        return uneven_share_interval(whole, each, heaviest, t.unit_segment, t.copies, t.grouped)

    @cached_property
    def _left_out(self) -> Counts:
        return self.tally.varied(self.totals, self.amounts.times(-1))
