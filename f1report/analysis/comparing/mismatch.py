"""Whether a gap between two models that were not scored on the same rows may be the test sets' doing."""

import math
from statistics import NormalDist

import numpy as np

from f1report.analysis.comparison import Comparison, Mismatch
from f1report.analysis.results import ModelResult
from f1report.array_types import Floats

_ALPHA = 0.01  # stricter than elsewhere, since a false alarm here withholds all advice


def mismatch(comparison: Comparison, old: ModelResult, new: ModelResult, declared: bool) -> Mismatch | None:
    """Why the two cannot be compared, or None if they can. `declared` is --unpaired."""
    if comparison.paired:
        return None
    examples = np.array([[c.examples for c in side.classes.values()] for side in (old, new)], np.float64)
    if not declared and (old.rows != new.rows or (examples[0] != examples[1]).any()):
        return "undeclared"
    if ((examples[0] > 0) != (examples[1] > 0)).any():
        return "classes"
    if _p_of_same_mix(examples[:, examples[0] > 0]) < _ALPHA:
        return "class_mix"
    return "segments" if _segments_point_against(comparison) else None


def _p_of_same_mix(examples: Floats) -> float:
    """The p-value of Pearson's test of two rows of counts, by Wilson and Hilferty's (1931) normal approximation."""
    freedom = examples.shape[1] - 1
    if freedom < 1:
        return 1.0
    expected = np.outer(examples.sum(axis=1), examples.sum(axis=0)) / examples.sum()
    chi_squared = float(((examples - expected) ** 2 / expected).sum())
    variance = 2 / (9 * freedom)
    return 1 - NormalDist(1 - variance, math.sqrt(variance)).cdf(math.cbrt(chi_squared / freedom))


def _segments_point_against(comparison: Comparison) -> bool:
    """Whether in some column every segment moved the other way than the total: Simpson's paradox."""
    total = comparison.overall.estimate.value * comparison.overall.metric.sign
    for tests in comparison.segments.values():
        gaps = [test.estimate.value * test.metric.sign for test in tests.values() if test.estimate.defined]
        if len(gaps) > 1 and all(gap * total < 0 for gap in gaps):
            return True
    return False
