"""Tests and intervals that allow for a threshold having been chosen on the test rows.

Another test set would have put the threshold elsewhere. After Woodruff (1952), the interval of the target quantity
gives a looser and a stricter threshold, and what a figure does between those two is its doubt about the cut.
"""

import numpy as np

from f1report.analysis.inference.intervals import critical_z
from f1report.analysis.inference.significance import Differences, PairedDifferences
from f1report.array_types import Floats

# The rows that move a figure at a fixed cut also move the cut. This correlation is tuned in tests/simulation.
_CORRELATION = 0.3


def _combined(at_fixed_cut: Floats, from_cut: Floats) -> Floats:
    return np.sqrt(at_fixed_cut**2 + from_cut**2 + 2 * _CORRELATION * at_fixed_cut * from_cut)


def widened_estimates(figures: Floats, ranges: Floats) -> Floats:
    """Each figure's value, low and high. `figures` has those at the chosen, the looser and the stricter threshold."""
    value, low, high = figures[0].T
    nearby = figures[:, :, 0]
    low = value - _combined(value - low, value - np.fmin.reduce(nearby))
    high = value + _combined(high - value, np.fmax.reduce(nearby) - value)
    return np.column_stack([value, np.maximum(low, ranges[:, 0]), np.minimum(high, ranges[:, 1])])


def widened_differences(
    test: Differences, looser: Differences, stricter: Differences, correlation: float
) -> PairedDifferences:
    """The test with both models' doubt about their cuts. `correlation` is how far the two cuts move together."""
    old = np.nan_to_num(looser.old - stricter.old) / (2 * critical_z())
    new = np.nan_to_num(looser.new - stricter.new) / (2 * critical_z())
    from_cuts = np.sqrt(np.maximum(old**2 + new**2 - 2 * correlation * old * new, 0))
    alike = (from_cuts == 0) & (test.alike if isinstance(test, PairedDifferences) else False)
    return PairedDifferences(test.old, test.new, _combined(test.error, from_cuts), test.step, test.max_z, alike)
