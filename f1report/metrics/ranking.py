"""Metrics of how well a score puts one class's examples above the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from f1report.array_types import Floats
from f1report.metrics.definition import Metric, Terms


class Ranking(NamedTuple):
    """Examples in steps from the highest score down. Ties share a step."""

    inside: Floats  # examples of the class in each step
    outside: Floats


class Ranked(NamedTuple):
    """A value, and how far one more example in each step would move it."""

    value: float
    per_inside: Floats
    per_outside: Floats
    terms: Terms
    bias: float = 0.0  # how far a test set of this size is expected to overstate it


@dataclass(frozen=True, kw_only=True)
class RankingMetric(Metric):
    """Reported for the positive class, else averaged over each class against the rest."""

    compute: Callable[[Ranking], Ranked | None]


def _roc_auc(r: Ranking) -> Ranked | None:
    inside, outside = r.inside.sum(), r.outside.sum()
    if not inside or not outside:
        return None
    beats = outside - np.cumsum(r.outside) + r.outside / 2
    beaten_by = np.cumsum(r.inside) - r.inside / 2
    in_order = (r.inside * beats).sum()
    value = in_order / (inside * outside)
    terms = {"pairs in the right order": in_order, "pairs": inside * outside}
    return Ranked(value, (beats / outside - value) / inside, (beaten_by / inside - value) / outside, terms)


def _average_precision(r: Ranking) -> Ranked | None:
    inside = r.inside.sum()
    if not inside:
        return None
    found, said = np.cumsum(r.inside), np.cumsum(r.inside + r.outside)
    precision = found / said
    summed = (r.inside * precision).sum()
    value = summed / inside
    # An example changes the precision at its own step and at every step below it.
    lifts, sinks = (np.cumsum((r.inside * part / said)[::-1])[::-1] for part in (1 - precision, precision))
    terms = {"sum of the precision at each find": summed, "examples of the class": inside}
    # Each find counts itself in its own precision. With nothing above it, the next few show what to expect.
    at_top = (np.interp(4, said, found) - 1) / 3
    others = np.where(said > 1, (found - 1) / np.maximum(said - 1, 1), at_top)
    bias = value - (r.inside * others).sum() / inside
    return Ranked(value, (precision - value + lifts) / inside, -sinks / inside, terms, bias)


ROC_AUC = RankingMetric(
    key="roc_auc",
    title="ROC AUC",
    compute=_roc_auc,
    percent=False,
    question="How often does an example of {label} get a higher score than an example of anything else?",
    formula="{pairs in the right order} / {pairs}",
    reading="Take one example of {label} and one of anything else: {value:%} of such pairs are in the right order, "
    "with ties as half. Guessing gives 0.5. It is also the area under the ROC curve.",
    misleads="With a rare class it can look excellent while most alarms are false, and it judges no particular cut.",
    undefined="the truth holds one class only",
)

AVERAGE_PRECISION = RankingMetric(
    key="average_precision",
    title="average precision",
    compute=_average_precision,
    question="Going down the list from the highest score, how precise is the model each time it finds {label}?",
    formula="{sum of the precision at each find} / {examples of the class}",
    reading="Over {examples of the class:example} of {label}, precision at the moment of finding one averages {value}.",
    misleads="Guessing scores the class’s share of the examples, so it does not carry to a different mix of classes.",
    undefined="no examples",
)

RANKING_METRICS = (ROC_AUC, AVERAGE_PRECISION)
