"""One model's segments, each set against the rest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from f1report.analysis.differences import Tests, Unpaired, family_size
from f1report.analysis.estimates import results_of
from f1report.analysis.headline import plain_accuracy
from f1report.analysis.jackknife import Jackknife
from f1report.analysis.measuring import Measures
from f1report.analysis.results import SegmentResult
from f1report.analysis.scoring import Scoring, in_parallel
from f1report.analysis.spread import Spread
from f1report.analysis.tally import tally
from f1report.array_types import Ints
from f1report.metrics.definition import LabelMetric


def segment_results(m: Measures, metric: LabelMetric) -> dict[str, dict[str, SegmentResult]]:
    metrics = (metric, plain_accuracy(m.task))
    rests = {by: _rests(m, by, metrics) for by in m.segmented}
    tests = {by: _tests(own, metrics, rests[by]) for by, own in m.segmented.items()}
    comparisons, found = family_size(list(tests.values())), dict[str, dict[str, SegmentResult]]()
    for by, own in m.segmented.items():
        results, gaps = results_of(own, _scorings(m, by)), tests[by].judged(comparisons)
        found[by] = {}
        for part, (result, gap) in enumerate(zip(results, gaps, strict=True)):
            if result.rows:
                value, rest = m.model.rows.segments[by].values[part], rests[by][gap.metric.key].value[part].item()
                found[by][value] = SegmentResult(**vars(result), rest=rest, against_rest=gap)
    return found


def _tests(own: Jackknife, metrics: tuple[LabelMetric, LabelMetric], rests: dict[str, Spread]) -> Tests:
    # With nothing to find, accuracy would only say that the segment is easier.
    untested = own.lacks_positives(metrics[0])
    first, second = (Tests(m, Unpaired(own.spread(m).withheld(untested), rests[m.key])) for m in metrics)
    return replace(first, stand_in=second)


def _rests(m: Measures, by: str, metrics: Sequence[LabelMetric]) -> dict[str, Spread]:
    """Each segment's rest is averaged over the segment's own classes, so that lacking a hard class is no merit."""
    own, width = m.segmented[by], m.task.invalid + 1
    held = (own.tally.slot_part * width + own.tally.slot_label)[own.counts.held]
    batches: dict[str, list[Spread]] = {metric.key: [] for metric in metrics}
    for first, patterns in m.table.of(m.name, by=by).complements():
        rest = tally(m.task, patterns)
        same = np.isin((rest.slot_part + first) * width + rest.slot_label, held)
        knife = Jackknife(replace(rest, slot_averaged=rest.slot_averaged & same))
        for metric in dict.fromkeys(metrics):
            batches[metric.key].append(knife.spread(metric))
    return {key: Spread.joined(spreads) for key, spreads in batches.items()}


def _scorings(m: Measures, by: str) -> list[Scoring]:
    if m.model.scores is None:
        return []

    def scored(chosen: Ints) -> Scoring:
        scoring = Scoring(m.task, m.model.take(chosen, m.model.rows.take(chosen)))
        return scoring.measure() if len(chosen) else scoring

    segment = m.model.rows.segments[by]
    ends = np.cumsum(np.bincount(segment.codes, minlength=len(segment.values)))
    return list(in_parallel(scored, np.split(np.argsort(segment.codes, kind="stable"), ends[:-1]), len(segment.codes)))
