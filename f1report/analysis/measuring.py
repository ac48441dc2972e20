"""Every figure of one model on its own: overall, per class and per segment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from f1report.analysis.differences import Tests, Unpaired, family_size
from f1report.analysis.headline import plain_accuracy
from f1report.analysis.jackknife import Jackknife
from f1report.analysis.patterns import PatternTable, count_rows
from f1report.analysis.results import ClassResult, DoNothing, Estimate, Result, SegmentResult
from f1report.analysis.scoring import Scoring, linear_spread
from f1report.analysis.spread import Spread
from f1report.analysis.tally import Amounts, tally
from f1report.metrics import METRICS, class_metrics, label_metrics
from f1report.metrics.counts import value_of
from f1report.metrics.definition import LabelMetric, Metric, Terms
from f1report.metrics.overall import ACCURACY
from f1report.predictions import Model, Task


class Measures:
    def __init__(self, task: Task, model: Model, table: PatternTable, headline: Metric) -> None:
        self.task, self.model, self.table, self.name = task, model, table, model.name
        self.patterns = table.of(model.name)
        self.whole = Jackknife(tally(task, self.patterns))
        self.segmented = {by: Jackknife(tally(task, table.of(model.name, by=by))) for by in model.rows.segments}
        self.scoring = Scoring(task, model).measure(keep=headline.key)

    @cached_property
    def result(self) -> Result:
        return _results(self.whole, [self.scoring])[0]

    def spread(self, metric: Metric) -> Spread:
        if isinstance(metric, LabelMetric):
            return self.whole.spread(metric)
        return linear_spread(metric, [self.scoring.overall[metric.key]])

    def terms(self, example: int) -> dict[str, Terms]:
        """The numbers in each formula. A ranking metric is worked through for the example class."""
        found = {metric.key: metric.terms(self.whole.counts) for metric in label_metrics(self.task)}
        found |= {key: v.terms for key, v in (self.scoring.overall | self.scoring.per_class.get(example, {})).items()}
        return {key: {term: np.asarray(v).item() for term, v in terms.items()} for key, terms in found.items()}

    def confusion(self) -> pd.DataFrame:
        (actual, predicted), count = count_rows([self.patterns.truth, *self.patterns.answers], self.patterns.count)
        table = pd.DataFrame({"actual": actual, "predicted": predicted, "count": count}).astype(np.int64)
        return table[:0] if self.task.multilabel else table.sort_values("count", ascending=False, kind="stable")

    def do_nothing(self, f1: LabelMetric) -> tuple[DoNothing, ...]:
        """Accuracy is highest for the commonest class, and F1 for always saying yes."""
        if self.task.multilabel:
            return (self._always(None, f1),)
        commonest = int(self.whole.counts.classes.support.argmax())
        return self._always(commonest, ACCURACY), self._always(
            commonest if self.task.positive is None else self.task.positive, f1
        )

    def _always(self, answer: int | None, metric: LabelMetric) -> DoNothing:
        c = self.whole.counts
        said, support = c.label != self.task.invalid if answer is None else c.label == answer, c.classes.support
        outcomes = np.array([support * said, (c.rows - support) * said, support * ~said])
        counts = self.whole.tally.counts(Amounts(outcomes, np.array([c.rows, *[c.total(outcomes[0])] * 2])))
        value = value_of(metric.compute(counts)).item()
        return DoNothing(None if answer is None else self.task.classes[answer], metric.key, value)

    def segments(self, metric: LabelMetric) -> dict[str, dict[str, SegmentResult]]:
        metrics = (metric, plain_accuracy(self.task))
        rests = {by: self._rests(by, metrics) for by in self.segmented}
        tests = {}
        for by, own in self.segmented.items():
            # With nothing to find, accuracy would only say that the segment is easier.
            first, second = (
                Unpaired(own.spread(m).withheld(own.lacks_positives(metric)), rests[by][m.key]) for m in metrics
            )
            tests[by] = Tests(metric, first, stand_in=Tests(metrics[1], second))
        comparisons, found = family_size(list(tests.values())), {}
        for by, test in tests.items():
            results = _results(self.segmented[by], list(self._segment_scorings(by)))
            judged = zip(self.model.rows.segments[by].values, results, test.judged(comparisons), strict=True)
            found[by] = {
                value: SegmentResult(
                    **vars(result), rest=rests[by][gap.metric.key].value[part].item(), against_rest=gap
                )
                for part, (value, result, gap) in enumerate(judged)
                if result.rows
            }
        return found

    def _rests(self, by: str, metrics: Sequence[LabelMetric]) -> dict[str, Spread]:
        """Each segment's rest is averaged over the segment's own classes, so that lacking a hard class is no merit."""
        own, width = self.segmented[by], self.task.invalid + 1
        held = (own.tally.slot_part * width + own.tally.slot_label)[own.counts.held]
        batches: list[list[Spread]] = []
        for first, patterns in self.table.of(self.name, by=by).complements():
            rest = tally(self.task, patterns)
            same = np.isin((rest.slot_part + first) * width + rest.slot_label, held)
            knife = Jackknife(replace(rest, slot_averaged=rest.slot_averaged & same))
            batches.append([knife.spread(metric) for metric in metrics])
        return {m.key: Spread.joined(spreads) for m, spreads in zip(metrics, zip(*batches, strict=True), strict=True)}

    def _segment_scorings(self, by: str) -> Iterator[Scoring]:
        if self.model.scores is None:
            return
        segment = self.model.rows.segments[by]
        ends = np.cumsum(np.bincount(segment.codes, minlength=len(segment.values)))
        for chosen in np.split(np.argsort(segment.codes, kind="stable"), ends[:-1]):
            scoring = Scoring(self.task, self.model.take(chosen, self.model.rows.take(chosen)))
            yield scoring.measure() if len(chosen) else scoring


def _estimates(spread: Spread) -> list[Estimate]:
    return list(map(Estimate._make, np.column_stack([spread.value, *spread.bounds()]).tolist()))


def _results(knife: Jackknife, scorings: list[Scoring]) -> list[Result]:
    """One for each part."""
    t, c = knife.tally, knife.counts
    results = [Result(int(rows), int(rows - exact), {}, {}) for rows, exact in zip(c.rows, c.exact, strict=True)]
    for metric in label_metrics(t.task):
        for result, estimate in zip(results, _estimates(knife.spread(metric)), strict=True):
            result.metrics[metric.key] = estimate
    per_class = {metric.key: _estimates(knife.class_spread(metric)) for metric in class_metrics(t.task)}
    slots = np.column_stack([t.slot_part, t.slot_label, *c.classes[:4]]).astype(np.int64).tolist()
    for slot, (part, label, tp, fp, fn, tn) in enumerate(slots):
        if label != t.task.invalid:
            name, metrics = t.task.classes[label], {key: estimates[slot] for key, estimates in per_class.items()}
            results[part].classes[name] = ClassResult(name, tp, fp, fn, tn, metrics)
    _add_scores(results, scorings)
    return results


def _add_scores(results: list[Result], scorings: list[Scoring]) -> None:
    """All values of one metric get their intervals in one go."""
    places = []
    for result, scoring in zip(results, scorings, strict=False):
        places.append((result.metrics, scoring.overall))
        names = scoring.task.classes
        places += [
            (result.classes[names[c]].metrics, v) for c, v in scoring.per_class.items() if names[c] in result.classes
        ]
    for key, metric in METRICS.items():
        if wanted := [(metrics, found[key]) for metrics, found in places if key in found]:
            estimates = _estimates(linear_spread(metric, [linear for _, linear in wanted]))
            for (metrics, _), estimate in zip(wanted, estimates, strict=True):
                metrics[key] = estimate
