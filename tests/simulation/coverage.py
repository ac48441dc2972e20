"""How often a 95% interval holds the true value."""

import numpy as np

from f1report.analysis.influence import linear_spread
from f1report.analysis.jackknife import Jackknife
from f1report.analysis.patterns import Patterns
from f1report.analysis.scoring import Scoring
from f1report.analysis.tally import tally
from f1report.metrics import METRICS, label_metrics
from tests.simulation.worlds import ScoredWorld, World

GRID = {
    "2 classes, 20 rows": World([1, 1], 0.8, 20),
    "2 classes, 100 rows": World([1, 1], 0.8, 100),
    "5% positives, 200 rows, F1 0.95": World([1, 19], [0.95, 0.997], 200),
    "5% positives, 200 rows, F1 0.67": World([1, 19], [0.7, 0.98], 200),
    "3 classes, 100 rows": World([1] * 3, 0.8, 100),
    "10 classes, 1,000 rows": World([1] * 10, 0.85, 1000),
    "A class of ten among 3, 1,000 rows": World([1, 50, 49], [0.75, 0.95, 0.95], 1000),
    "A class of ten among 10, 1,000 rows": World([1] + [11] * 9, [0.78] + [0.97] * 9, 1000),
    "30 thin classes, 300 rows": World([1] * 30, 0.8, 300),
    "Almost no errors, 200 rows": World([1] * 3, 0.99, 200),
    "Guessing, 200 rows": World([1] * 4, 0.25, 200),
    "100 groups of 5": World([1, 4], 0.9, 500, group_size=5),
    "30 groups of 10": World([1] * 3, 0.8, 300, group_size=10),
    "30 groups of 20, few errors": World([1] * 3, 0.97, 600, group_size=20),
}
# Outside the promise: a class is often missing from the test set altogether, or most are tiny.
HARD = {
    "A class of three among 3, 1,000 rows": World([3, 500, 497], [0.6, 0.95, 0.95], 1000),
    "100 classes with a long tail, 1,000 rows": World(list(1 / np.arange(1, 101)), np.linspace(0.9, 0.4, 100), 1000),
    "200 classes, 1,000 rows": World([1] * 200, 0.7, 1000),
    "10 groups of 20": World([1] * 3, 0.8, 200, group_size=20),
}
SCORED_GRID = {
    "2 classes, 100 rows": ScoredWorld([1, 1], 1.0, 100),
    "5% positives, 400 rows": ScoredWorld([1, 19], 1.3, 400),
    "Ten positives, 1,000 rows": ScoredWorld([1, 99], 1.5, 1000),
    "Nearly separable, 300 rows": ScoredWorld([1, 2], 2.5, 300),
    "Overconfident, 1,000 rows": ScoredWorld([1, 3], 1.0, 1000, boldness=2),
    "5 classes, 500 rows": ScoredWorld([5, 4, 3, 2, 1], 1.8, 500, boldness=1.5),
    "30 classes, 300 rows": ScoredWorld([1] * 30, 1.2, 300),
    "60 groups of 10": ScoredWorld([1, 2], 1.2, 600, boldness=1.5, group_size=10),
}


def _share_covered(spread, truth):
    """Among the test sets that get an interval, or None if hardly any does."""
    low, high = spread.bounds()
    shown = ~np.isnan(low)
    return ((low <= truth) & (truth <= high))[shown].mean() if shown.mean() > 0.1 else None


def label_coverage(world, repeats):
    """Each repeat is one part of a single tally, as segments are."""
    classes = len(world.shares)
    actual, predicted = np.divmod(np.arange(classes**2), classes)
    expected = (world.prior[:, None] * world.answer_odds()).ravel() * 1e6
    population = Jackknife(tally(world.task, Patterns(np.zeros_like(actual), None, actual, (predicted,), expected)))
    truth, groups, answers = world.draw(np.random.default_rng(0), repeats)
    patterns = Patterns(
        np.arange(len(truth)) // world.rows, groups, truth, tuple(answers), np.ones(len(truth)), repeats
    )
    sample = Jackknife(tally(world.task, patterns.merged()))
    return {
        metric.key: _share_covered(sample.spread(metric), population.value(metric)[0])
        for metric in label_metrics(world.task)
        if metric.key != "answered"  # always 100% here
    }


def score_coverage(world, repeats):
    random = np.random.default_rng(0)

    def measured(rows=None):
        return Scoring(world.task, next(world.models(random, rows=rows))).measure().overall

    population, samples = measured(rows=2_000_000 // len(world.shares)), [measured() for _ in range(repeats)]
    return {
        key: _share_covered(linear_spread(METRICS[key], [sample[key] for sample in samples]), truth.value)
        for key, truth in population.items()
    }
