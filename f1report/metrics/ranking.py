"""Metrics of how well a score puts one class's examples above the rest."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from f1report.array_types import Floats
from f1report.metrics.definition import Metric, Terms

_TOP = 4  # examples at the head of the list, from which the precision above the first is judged


class Ranking(NamedTuple):
    """Examples in steps from the highest score down. Ties share a step."""

    positives: Floats  # examples of the class in each step
    negatives: Floats
    typical_weight: float = 1.0  # of a positive


class Ranked(NamedTuple):
    """A value, and how far one more example of weight 1 in each step would move it."""

    value: float
    per_positive: Floats
    per_negative: Floats
    terms: Terms
    bias: float = 0.0  # how far a test set of this size is expected to overstate it


@dataclass(frozen=True, kw_only=True)
class RankingMetric(Metric):
    """Reported for the positive class, else averaged over each class against the rest."""

    compute: Callable[[Ranking], Ranked | None]


def _roc_auc(r: Ranking) -> Ranked | None:
    """The Mann-Whitney statistic, whose influences are the placements of DeLong, DeLong and Clarke-Pearson (1988)."""
    positives = r.positives.sum()
    negatives = r.negatives.sum()
    if not positives or not negatives:
        return None
    beats = negatives - np.cumsum(r.negatives) + r.negatives / 2
    beaten_by = np.cumsum(r.positives) - r.positives / 2
    in_order = (r.positives * beats).sum()
    value = min(in_order / (positives * negatives), 1.0)  # sums of weights round
    terms = {"pairs in the right order": in_order, "pairs": positives * negatives}
    return Ranked(value, (beats / negatives - value) / positives, (beaten_by / positives - value) / negatives, terms)


def _average_precision(r: Ranking) -> Ranked | None:
    """The mean over the positives of the precision at each one's step. The influences are its derivatives."""
    positives = r.positives.sum()
    if not positives:
        return None
    found = np.cumsum(r.positives)
    flagged = np.cumsum(r.positives + r.negatives)
    precision = found / flagged
    summed = (r.positives * precision).sum()
    value = min(summed / positives, 1.0)
    # An example changes the precision at its own step and at every step below it.
    lifts = np.cumsum((r.positives * (1 - precision) / flagged)[::-1])[::-1]
    sinks = np.cumsum((r.positives * precision / flagged)[::-1])[::-1]
    terms = {"sum of the precision at each find": summed, "$examples of the $class": positives}
    others = _precision_of_others(found / r.typical_weight, flagged / r.typical_weight)
    bias = value - (r.positives * others).sum() / positives
    return Ranked(value, (precision - value + lifts) / positives, -sinks / positives, terms, bias)


def _precision_of_others(found: Floats, flagged: Floats) -> Floats:
    """The precision at each step without the find itself, which always counts as right and so flatters it."""
    at_top = (np.interp(_TOP, flagged, found) - 1) / (_TOP - 1)
    return np.clip(np.where(flagged > 1.5, (found - 1) / np.maximum(flagged - 1, 0.5), at_top), 0, 1)


ROC_AUC = RankingMetric(
    key="roc_auc",
    title="ROC AUC",
    compute=_roc_auc,
    percent=False,
    question="How often does the model score one $example of {label} above one of anything else?",
    formula="{pairs in the right order} / {pairs}",
    reading="Take one $example of {label} and one of anything else: {value:%} of such pairs are in the right order, "
    "with ties as half. Guessing gives 0.5. It is also the area under the ROC curve.",
    misleads="With a rare $class it can look excellent while most alarms are false, and it judges no particular cut.",
    undefined="the truth holds one class only",
)

AVERAGE_PRECISION = RankingMetric(
    key="average_precision",
    title="average precision",
    compute=_average_precision,
    question="Going down the list from the highest score, how precise is the model each time it finds {label}?",
    formula="{sum of the precision at each find} / {$examples of the $class}",
    reading="Over {$examples of the $class:label}, precision on finding one averages {value}.",
    misleads="Guessing scores the $class’s share of the $examples, so it does not carry to another mix of $classes.",
    undefined="none to find",
)

RANKING_METRICS = (ROC_AUC, AVERAGE_PRECISION)
