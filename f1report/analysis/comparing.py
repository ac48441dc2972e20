"""Models against the baseline and against the leader."""

import math
from collections.abc import Sequence

import numpy as np

from f1report.analysis.differences import Differences, Tests, Unpaired, family_size
from f1report.analysis.headline import plain_accuracy
from f1report.analysis.influence import paired_scores
from f1report.analysis.measuring import Measures
from f1report.analysis.pair import Pair
from f1report.analysis.results import Comparison, Standing
from f1report.analysis.tally import tally
from f1report.metrics.definition import LabelMetric, Metric
from f1report.metrics.overall import ANSWERED
from f1report.metrics.per_class import F1


class _Match:
    """Two models. They are paired when they share their rows."""

    def __init__(self, old: Measures, new: Measures) -> None:
        self.old, self.new = old, new
        self.patterns = old.table.of(old.name, new.name) if old.table is new.table else None
        self.pair = Pair(tally(old.task, self.patterns)) if self.patterns else None

    def overall(self, metric: Metric) -> Tests:
        if self.pair is None:
            return Tests(metric, Unpaired(self.new.spread(metric), self.old.spread(metric)))
        if isinstance(metric, LabelMetric):
            return Tests(metric, self.pair.overall(metric))
        old, new = (side.scoring.overall[metric.key] for side in (self.old, self.new))
        return Tests(metric, paired_scores(self.old.model.rows, old, new))

    def per_class(self) -> Tests:
        classes = np.arange(len(self.old.task.classes))
        if self.pair is not None:
            return Tests(F1, self.pair.per_class(F1)[classes])
        knives = (self.new.whole, self.old.whole)
        return Tests(F1, Unpaired(*(knife.class_spread(F1).withheld(~knife.counts.held)[classes] for knife in knives)))

    def per_segment(self, by: str, metric: LabelMetric) -> Tests:
        old, new, stand_in = self.old, self.new, plain_accuracy(self.old.task)
        pair = Pair(tally(old.task, old.table.of(old.name, new.name, by=by))) if self.pair else None

        def test(m: LabelMetric) -> Differences:
            return pair.overall(m) if pair else Unpaired(*(side.segmented[by].spread_to_test(m) for side in (new, old)))

        return Tests(metric, test(metric), Tests(stand_in, test(stand_in)))

    def answered(self) -> Tests | None:
        shares = (side.result.metrics.get(ANSWERED.key) for side in (self.old, self.new))
        return self.overall(ANSWERED) if any(share and share.value < 1 for share in shares) else None

    def fixed_and_broken(self) -> tuple[int, int] | tuple[None, None]:
        if self.patterns is None:
            return None, None
        was_right, is_right = (answers == self.patterns.truth for answers in self.patterns.answers)
        return int(self.patterns.count[is_right & ~was_right].sum()), int(
            self.patterns.count[was_right & ~is_right].sum()
        )


class _Trial:
    """Everything that is tested between one model and the baseline. Verdicts wait until all tests are counted."""

    def __init__(self, match: _Match, headline: Metric, in_segments: LabelMetric) -> None:
        self.old, self.new = match.old, match.new
        self.paired, self.fixed_and_broken = match.pair is not None, match.fixed_and_broken()
        self.overall, self.classes, self.answered = match.overall(headline), match.per_class(), match.answered()
        self.segments = {by: match.per_segment(by, in_segments) for by in match.new.segmented}
        self.details = [self.classes, *self.segments.values(), *filter(None, [self.answered])]

    def judged(self, models: int, details: int) -> Comparison:
        segments = {
            by: dict(zip(self.new.model.rows.segments[by].values, test.judged(details), strict=True))
            for by, test in self.segments.items()
        }
        return Comparison(
            self.new.name,
            self.old.name,
            self.paired,
            self.overall.judged(models)[0],
            dict(zip(self.new.task.classes, self.classes.judged(details), strict=True)),
            segments,
            self.answered.judged(details)[0] if self.answered else None,
            *self.fixed_and_broken,
        )


def compare(
    baseline: Measures, others: Sequence[Measures], headline: Metric, in_segments: LabelMetric
) -> list[Comparison]:
    """The headlines are one family of tests, and all details another.

    Each family calls a model worse by chance at most 2.5% of the time, which keeps --fail-if-worse within 5%.
    """
    tests = [_Trial(_Match(baseline, model), headline, in_segments) for model in others]
    details = family_size([test for own in tests for test in own.details])
    return [own.judged(len(tests), details) for own in tests]


def best_first(models: Sequence[Measures], headline: Metric) -> list[Measures]:
    return sorted(
        models, key=lambda m: np.nan_to_num(-headline.sign * m.result.metrics[headline.key].value, nan=np.inf)
    )


def standing(models: Sequence[Measures], headline: Metric, comparisons: Sequence[Comparison]) -> Standing:
    """The leader is picked after the fact, so its tests are corrected for every pair that might have been tested.

    A pair with the baseline in it keeps the verdict that it already has.
    """
    leader, *others = best_first(models, headline)
    known = {frozenset([c.model, c.baseline]): c.overall for c in comparisons}
    close, behind = list[str](), list[str]()
    for model in others:
        gap = known.get(frozenset([leader.name, model.name]))
        gap = gap or _Match(leader, model).overall(headline).judged(math.comb(len(models), 2))[0]
        if gap.estimate.defined:
            (close if gap.verdict == "unclear" else behind).append(model.name)
    return Standing(leader.name, tuple(close), tuple(behind))
