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
_SURPRISES = "sum of −ln(probability given to the truth)"
_SQUARES = "sum of (probability − outcome)²"
# The penalty of one bad surprise, for which an interval leaves room. Both are tuned in tests/simulation.
_BAD_LOG_LOSS = 2.0
_BAD_SQUARED_ERROR = 0.5


@dataclass(frozen=True)
class Forecasts:
    """Stated probabilities beside what happened: a row per event, a column per example."""

    y_prob: Floats
    y_true: Flags
    weights: Floats
    exclusive: bool = False  # the events are classes, of which exactly one happens
    design_effect: float = 1.0  # how many times noisier than that many independent examples of weight 1

    @cached_property
    def bin(self) -> Ints:
        # The margin keeps 1 - 0.9 in the bin of 0.1.
        return np.minimum((self.y_prob * BINS + 1e-9).astype(np.int64), BINS - 1)

    def per_bin(self, values: Floats | Flags | float) -> Floats:
        """The weighted sum of the values in each bin of stated probability."""
        weighted = np.broadcast_to(values * self.weights, self.y_prob.shape)
        return np.bincount(self.bin.ravel(), weighted.ravel(), BINS).astype(np.float64)


class Measured(NamedTuple):
    value: float
    influence: Floats  # how far one more copy of each row, of weight 1, would move the value
    terms: Terms
    step: float  # how far one bad surprise would move it
    excess: float = 0.0  # how much of the value may be noise alone


@dataclass(frozen=True, kw_only=True)
class ProbabilityMetric(Metric):
    compute: Callable[[Forecasts], Measured]
    from_confidence: bool = False  # judges the probability of the answer or the positive class, not of every class


def _mean(term: str, penalty: Floats, weights: Floats, bad_penalty: float) -> Measured:
    examples = weights.sum()
    summed = (penalty * weights).sum()
    value = summed / examples
    return Measured(value, (penalty - value) / examples, {term: summed, "$examples": examples}, bad_penalty / examples)


def _log_loss(f: Forecasts) -> Measured:
    if f.exclusive:
        given = (f.y_prob * f.y_true).sum(axis=0, keepdims=True)
    else:
        given = np.where(f.y_true, f.y_prob, 1 - f.y_prob)
    return _mean(_SURPRISES, -np.log(np.clip(given, _LEAST, 1 - _LEAST)).mean(axis=0), f.weights, _BAD_LOG_LOSS)


def _brier(f: Forecasts) -> Measured:
    # As in scikit-learn: summed over three or more classes, and averaged over two.
    squares = (f.y_prob - f.y_true) ** 2
    penalty = squares.sum(axis=0) if f.exclusive and len(squares) > 2 else squares.mean(axis=0)
    return _mean(_SQUARES, penalty, f.weights, _BAD_SQUARED_ERROR)


def _ece(f: Forecasts) -> Measured:
    """Σ |G| / n, where G is a bin's sum of probability − outcome.

    Noise makes every bin miss by a little, and the misses never cancel. The excess is what goes when each |G| becomes
    √(G² − Var G), with the larger of the observed and the binomial variance. That correction is this project's own.
    """
    gap = f.y_prob - f.y_true
    sizes = f.per_bin(1.0)
    gaps = f.per_bin(gap)
    forecasts = sizes.sum()
    summed = np.abs(gaps).sum()
    value = summed / forecasts
    observed_noise = f.per_bin(gap**2) - np.nan_to_num(divide(gaps**2, sizes))
    noise = np.maximum(observed_noise, f.per_bin(f.y_prob * (1 - f.y_prob)))
    excess = value - np.sqrt(np.maximum(gaps**2 - f.design_effect * noise, 0)).sum() / forecasts
    influence = ((np.sign(gaps)[f.bin] * gap).mean(axis=0) - value) / f.weights.sum()
    terms = {"sum of each bin’s gap × its size": summed, "probabilities": forecasts}
    return Measured(value, influence * (f.weights > 0), terms, 0.5 / forecasts, excess)


LOG_LOSS = ProbabilityMetric(
    key="log_loss",
    title="log loss",
    compute=_log_loss,
    higher_is_better=False,
    range=(0, -float(np.log(_LEAST))),
    percent=False,
    question="How surprised is the model by the truth?",
    formula=f"{{{_SURPRISES}}} / {{$examples}}",
    reading="Over {$examples:example} the penalty averages {value}. Sure and right costs 0; a coin toss costs 0.693.",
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
    formula=f"{{{_SQUARES}}} / {{$examples}}",
    reading="With an outcome of 1 if it happened and 0 if not, the squared error over {$examples:example} averages "
    "{value}.",
    misleads="When a $class is rare, always giving it a low probability already scores well.",
)

ECE = ProbabilityMetric(
    key="ece",
    title="calibration error",
    compute=_ece,
    from_confidence=True,
    higher_is_better=False,
    question="When the model is 90% sure, is it right 90% of the time?",
    formula="{sum of each bin’s gap × its size} / {probabilities}",
    reading="In ten bins of stated probability, the gap from what happened averages {value}. "
    "This is the expected calibration error, or ECE.",
    misleads="A model can be well calibrated and useless, and a small test set shows a gap by chance alone.",
)

PROBABILITY_METRICS = (LOG_LOSS, BRIER, ECE)
