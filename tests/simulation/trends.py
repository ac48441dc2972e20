"""How often a history is said to slide. Usage: python -m tests.simulation.trends [REPEATS]"""

import sys
from dataclasses import dataclass

import numpy as np
from scipy.stats import norm

from f1report.analysis.results import Estimate
from f1report.analysis.trend import Snapshot, trend_of
from f1report.metrics import metrics_for
from f1report.tasks import Task

METRICS = metrics_for(Task(("a", "b")))
Z = norm.ppf(0.975)


@dataclass(frozen=True)
class History:
    """Each report counts fresh answers of a model with a recall of 90%, less the slide, plus its training's luck."""

    reports: int = 6
    rows: int = 2000
    classes: int = 3
    training_sd: float = 0.0
    slide: float = 0.0  # in each of the last five steps
    fresh_test_sets: bool = False

    def trend(self, random):
        steps = np.maximum(np.arange(self.reports) - (self.reports - 6), 0)
        snapshots = (self.snapshot(random, number, 0.9 - self.slide * step) for number, step in enumerate(steps))
        return trend_of(tuple(snapshots), METRICS["accuracy"])

    def snapshot(self, random, number, recall):
        support = self.rows // self.classes
        recalls = np.clip(recall + self.training_sd * random.normal(size=self.classes + 1), 0, 1)
        hits = random.binomial(support, np.clip(recalls[1:] + recalls[0] - recall, 0, 1))
        return Snapshot(
            name=str(number),
            meta={},
            model="model",
            rows=self.rows,
            test_set=str(number) if self.fresh_test_sets else "same",
            positive=None,
            excluded=frozenset(),
            metrics={"accuracy": share(hits.sum(), support * self.classes)},
            support={},
            f1={str(label): share(count, support) for label, count in enumerate(hits)},
        )


def share(hits, trials):
    """With Agresti and Coull's interval."""
    centre = (hits + 2) / (trials + 4)
    margin = Z * np.sqrt(centre * (1 - centre) / (trials + 4))
    return Estimate(hits / trials, centre - margin, centre + margin)


FLAT = {
    "6 reports of 2,000 rows": History(),
    "3 reports": History(reports=3),
    "50 reports": History(reports=50),
    "6 reports of 100,000 rows, where training moves the score by a point": History(rows=100_000, training_sd=0.01),
    "The same, with 50 reports of 20 classes": History(reports=50, rows=100_000, classes=20, training_sd=0.01),
}
SLIDING = {
    "One point a report over 6 reports of 2,000 rows": History(slide=0.01),
    "The same, each on a test set of its own": History(slide=0.01, fresh_test_sets=True),
    "The same slide after 24 flat reports": History(reports=30, slide=0.01),
    "6 reports, where training moves the score by half a point": History(slide=0.01, training_sd=0.005),
}


def flagged(history, repeats):
    """The share of histories in which the headline or any class is said to slide."""
    random = np.random.default_rng(0)
    trends = (history.trend(random) for _ in range(repeats))
    return np.mean([bool(trend.headline.slide or trend.sliding_classes) for trend in trends])


def main(repeats):
    for title, histories in (("Flat", FLAT), ("Sliding", SLIDING)):
        print(f"\n| {title}: a slide is reported | % of runs |\n|---|--:|")
        for name, history in histories.items():
            print(f"| {name} | {100 * flagged(history, repeats):.1f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
