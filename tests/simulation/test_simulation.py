"""The promises of docs/methods.md, on fewer repeats. `python -m tests.simulation` runs the long version."""

import numpy as np
import pytest

from tests.simulation.coverage import GRID, SCORED_GRID, label_coverage, score_coverage
from tests.simulation.verdicts import FALSE_ALARMS, POWER


def test_intervals_of_label_metrics_cover():
    shares = [share for world in GRID.values() for share in label_coverage(world, 1000).values()]
    assert 0.93 <= np.mean(shares) <= 0.97
    assert min(shares) >= 0.90


def test_intervals_of_score_metrics_cover():
    shares = [share for world in SCORED_GRID.values() for share in score_coverage(world, 300).values()]
    assert 0.93 <= np.mean(shares) <= 0.97
    assert min(shares) >= 0.90


QUICK = (
    "Equal models told apart: 2",
    "Equal F1",
    "Equal models told apart: 30",
    "Some class",
    "--fail-if-worse",
    "A random segment is flagged: 5",
)


@pytest.mark.parametrize("name", [name for name in FALSE_ALARMS if name.startswith(QUICK)])
def test_chance_is_seldom_called_real(name):
    assert FALSE_ALARMS[name](250) <= 0.06


def test_real_gaps_are_found():
    ours, exact, collapse, _ = POWER.values()
    assert ours(100) == pytest.approx(exact(100), abs=0.04)
    assert collapse(30) >= 0.9
