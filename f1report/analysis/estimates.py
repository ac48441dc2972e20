"""Arrays of values and spreads, gathered into a Result for each part."""

import numpy as np

from f1report.analysis.influence import linear_spread
from f1report.analysis.jackknife import Jackknife
from f1report.analysis.results import ClassResult, Estimate, Result
from f1report.analysis.scoring import Scoring
from f1report.analysis.spread import Spread
from f1report.metrics import METRICS, class_metrics, label_metrics


def _estimates(spread: Spread) -> list[Estimate]:
    return list(map(Estimate._make, np.column_stack([spread.value, *spread.bounds()]).tolist()))


def results_of(knife: Jackknife, scorings: list[Scoring]) -> list[Result]:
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
