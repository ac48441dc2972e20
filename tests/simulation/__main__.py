"""Prints the tables of docs/methods.md. Usage: python -m tests.simulation [REPEATS]"""

import sys

import numpy as np

from tests.simulation.coverage import GRID, HARD, SCORED_GRID, label_coverage, score_coverage
from tests.simulation.verdicts import FALSE_ALARMS, POWER

repeats = int(sys.argv[1]) if sys.argv[1:] else 2000


def show(share):
    return "none" if share is None else f"{100 * share:.1f}"


def coverage_table(grid, measure, keys, repeats):
    print(f"\n| Setting | {' | '.join(f'`{key}`' for key in keys)} | Lowest of all |\n|---|{'--:|' * (len(keys) + 1)}")
    every = []
    for name, world in grid.items():
        found = measure(world, repeats)
        every += (shares := [share for share in found.values() if share is not None])
        print(f"| {name} | {' | '.join(show(found[key]) for key in keys)} | {show(min(shares))} |", flush=True)
    print(f"\nMean {show(np.mean(every))}, lowest {show(min(every))}.")


LABEL_KEYS = ["f1", "precision", "recall", "accuracy", "macro_f1", "mcc"]
coverage_table(GRID, label_coverage, LABEL_KEYS, 2 * repeats)
coverage_table(HARD, label_coverage, LABEL_KEYS, repeats)
coverage_table(SCORED_GRID, score_coverage, ["roc_auc", "average_precision", "log_loss", "brier", "ece"], repeats)
for rates in (FALSE_ALARMS, POWER):
    print("\n| Event | % of runs |\n|---|--:|")
    for name, rate in rates.items():
        print(f"| {name} | {show(rate(repeats))} |", flush=True)
