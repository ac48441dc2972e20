"""Metrics of whether stated probabilities can be taken at their word."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from f1report.array_types import Flags, Floats, Ints
from f1report.metrics.counts import divide
from f1report.metrics.definition import Metric, Terms

BINS = 10
_LEAST = float(np.finfo(np.float64).eps)  # where scikit-learn clips a probability
_SURPRISES, _SQUARES = "sum of −ln(probability given to the truth)", "sum of (probability − outcome)²"


@dataclass(frozen=True)
class Claims:
    """Stated probabilities beside what happened: a row per kind of claim, a column per example."""

    stated: Floats
    happened: Flags
    counts: Floats
    exclusive: bool = False  # the rows are classes, of which exactly one happens
    clumping: float = 1.0  # how many times noisier than independent examples, when they come in groups

    @cached_property
    def bin(self) -> Ints:
        # The margin keeps 1 - 0.9 in the bin of 0.1.
        return np.minimum((self.stated * BINS + 1e-9).astype(np.int64), BINS - 1)

    def per_bin(self, values: Floats | Flags | float) -> Floats:
        weights = np.broadcast_to(values * self.counts, self.stated.shape)
        return np.bincount(self.bin.ravel(), weights.ravel(), BINS).astype(np.float64)


class Measured(NamedTuple):
    value: float
    influence: Floats  # how far one more copy of each row would move the value
    terms: Terms
    step: float  # how far one bad surprise would move it
    excess: float = 0.0  # how much of the value may be noise alone


@dataclass(frozen=True, kw_only=True)
class ProbabilityMetric(Metric):
    compute: Callable[[Claims], Measured]
    from_confidence: bool = False  # judges the probability of the answer or the positive class, not of every class


def _mean(term: str, penalty: Floats, counts: Floats, surprise: float) -> Measured:
    examples, summed = counts.sum(), (penalty * counts).sum()
    value = summed / examples
    return Measured(value, (penalty - value) / examples, {term: summed, "examples": examples}, surprise / examples)


def _log_loss(c: Claims) -> Measured:
    if c.exclusive:
        given = (c.stated * c.happened).sum(axis=0, keepdims=True)
    else:
        given = np.where(c.happened, c.stated, 1 - c.stated)
    return _mean(_SURPRISES, -np.log(np.clip(given, _LEAST, 1 - _LEAST)).mean(axis=0), c.counts, surprise=2)


def _brier(c: Claims) -> Measured:
    # As in scikit-learn: summed over three or more classes, and averaged over two.
    squares = (c.stated - c.happened) ** 2
    return _mean(
        _SQUARES, squares.sum(axis=0) if c.exclusive and len(squares) > 2 else squares.mean(axis=0), c.counts, 0.5
    )


def _ece(c: Claims) -> Measured:
    gap = c.stated - c.happened
    sizes, gaps = c.per_bin(1.0), c.per_bin(gap)
    claims, summed = sizes.sum(), np.abs(gaps).sum()
    value = summed / claims
    # Noise makes every bin miss by a little, and the misses never cancel.
    noise = np.maximum(c.per_bin(gap**2) - np.nan_to_num(divide(gaps**2, sizes)), c.per_bin(c.stated * (1 - c.stated)))
    excess = value - np.sqrt(np.maximum(gaps**2 - c.clumping * noise, 0)).sum() / claims
    influence = ((np.sign(gaps)[c.bin] * gap).mean(axis=0) - value) / c.counts.sum()
    terms = {"sum of each bin’s gap × its size": summed, "probabilities": claims}
    return Measured(value, influence, terms, 0.5 / claims, excess)


LOG_LOSS = ProbabilityMetric(
    key="log_loss",
    title="log loss",
    compute=_log_loss,
    higher_is_better=False,
    range=(0, -float(np.log(_LEAST))),
    percent=False,
    question="How surprised is the model by the truth?",
    formula=f"{{{_SURPRISES}}} / {{examples}}",
    reading="Over {examples:example} the penalty averages {value}. Certain and right costs 0; a coin toss costs 0.693.",
    misleads="A few confident mistakes, or wrong labels, can outweigh everything else.",
)

BRIER = ProbabilityMetric(
    key="brier",
    title="Brier score",
    compute=_brier,
    higher_is_better=False,
    range=(0, 2),
    percent=False,
    question="How far are the model’s probabilities from what happened?",
    formula=f"{{{_SQUARES}}} / {{examples}}",
    reading="With an outcome of 1 if it happened and 0 if not, the squared error over {examples:example} averages "
    "{value}.",
    misleads="When a class is rare, always giving it a low probability already scores well.",
)

ECE = ProbabilityMetric(
    key="ece",
    title="calibration error",
    compute=_ece,
    from_confidence=True,
    higher_is_better=False,
    question="When the model says it is 90% sure, is it right 90% of the time?",
    formula="{sum of each bin’s gap × its size} / {probabilities}",
    reading="In ten bins of stated probability, the gap between what it said and what happened averages {value}. "
    "This is the expected calibration error, or ECE.",
    misleads="A model can be well calibrated and useless, and a small test set shows a gap by chance alone.",
)

PROBABILITY_METRICS = (LOG_LOSS, BRIER, ECE)
