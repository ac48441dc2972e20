"""The promises of docs/simulation.md, on fewer repeats. `python -m tests.simulation` runs the long version."""

import numpy as np
import pytest

from tests.simulation.coverage import (
    AT_GRID,
    GRADED_GRID,
    GRID,
    SCORED_GRID,
    TAGGED_GRID,
    WEIGHTED_GRID,
    WEIGHTED_SCORED_GRID,
    label_coverage,
    run_coverage,
    score_coverage,
)
from tests.simulation.verdicts import FALSE_ALARMS, POWER


def test_intervals_of_label_metrics_cover():
    shares = [share for world in GRID.values() for share in label_coverage(world, 1000).values()]
    assert 0.93 <= np.mean(shares) <= 0.97
    assert min(shares) >= 0.90


def test_intervals_of_score_metrics_cover():
    shares = [share for world in SCORED_GRID.values() for share in score_coverage(world, 300).values()]
    assert 0.93 <= np.mean(shares) <= 0.97
    assert min(shares) >= 0.90


@pytest.mark.parametrize(
    ("world", "measure", "repeats"),
    [
        *((world, label_coverage, 1000) for world in (*WEIGHTED_GRID.values(), *GRADED_GRID.values())),
        (WEIGHTED_SCORED_GRID["The same, with a weak model"], score_coverage, 300),
        (AT_GRID["Recall 90%, 100 positives"], run_coverage, 200),
        (TAGGED_GRID["4 types, 60 sentences"], run_coverage, 200),
    ],
)
def test_intervals_cover_with_weights_costs_chosen_cuts_grades_and_entities(world, measure, repeats):
    assert min(share for share in measure(world, repeats).values() if share is not None) >= 0.90


QUICK = (
    "Equal models told apart: 2",
    "Equal F1",
    "Equal models told apart: 30",
    "Some class",
    "--fail-if-worse fails: 20",
    "Equal cost told apart: the same",
    "A random segment is flagged: 5",
)


@pytest.mark.parametrize("name", [name for name in FALSE_ALARMS if name.startswith(QUICK)])
def test_chance_is_seldom_called_real(name):
    assert FALSE_ALARMS[name](200) <= 0.06


def test_real_gaps_are_found():
    ours, exact, collapse, _ = POWER.values()
    assert ours(100) == pytest.approx(exact(100), abs=0.04)
    assert collapse(30) >= 0.9
