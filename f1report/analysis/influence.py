"""Intervals and paired tests for metrics of scores, from how far each row moves them."""

from dataclasses import dataclass

import numpy as np

from f1report.analysis.differences import Paired
from f1report.analysis.patterns import sum_by
from f1report.analysis.spread import Spread, critical_z, few_units_factor, variance_spread
from f1report.array_types import Floats
from f1report.metrics.definition import Metric, Terms
from f1report.predictions import FEWEST_GROUPS, Rows


@dataclass(frozen=True)
class Linear:
    """A value with what its interval needs."""

    value: float
    variance: float
    steps: tuple[float, float]  # how far one more example could move it down, and up
    examples: float  # of the scarcer kind
    terms: Terms
    excess: float = 0.0  # how much of it may be noise alone
    bias: float = 0.0  # by which a test set of this size is expected to overstate it
    influence: Floats | None = None  # kept for comparing


UNDEFINED = Linear(np.nan, np.nan, (np.nan, np.nan), 0, {})


def linear_spread(metric: Metric, values: list[Linear]) -> Spread:
    fields = [(v.value, v.variance, v.excess, v.bias, *v.steps) for v in values]
    value, variance, excess, bias, *steps = np.array(fields).T
    # What is left after the noise may itself be chance. Wilson's bound would never reach zero on its own.
    all_noise = (excess > 0) & (value - excess < critical_z() * np.sqrt(variance))
    biases = np.array([np.where(all_noise, value, excess + bias), bias])
    return variance_spread(value, variance, biases, np.array(steps), metric.range)


def paired_scores(rows: Rows, old: Linear, new: Linear) -> Paired:
    """For ROC AUC this is DeLong's test, with an allowance for small samples."""
    value = error = step = np.nan
    if old.influence is not None and new.influence is not None:
        value, examples = new.value - old.value, min(old.examples, new.examples)
        error = np.sqrt(variance_of(rows, new.influence - old.influence) + value**2 / examples)
        step = abs(value) / examples + max(old.excess, new.excess)
        if error == 0:  # the margin is then what one differing row would have given
            error = step = max(old.steps)
    return Paired(np.array([value]), np.array([error]), np.array([step]), np.array([np.inf]))


def variance_of(rows: Rows, influence: Floats) -> float:
    weighted = influence if rows.counts is None else influence * rows.counts
    if rows.groups is None:
        return float((weighted * influence).sum())
    groups = np.count_nonzero(np.bincount(rows.groups))
    if groups < FEWEST_GROUPS:
        return np.nan
    return float((sum_by(rows.groups, weighted) ** 2).sum() * few_units_factor(np.asarray(groups, np.float64)))
