"""Where to cut the positive class's score, and what that would really gain."""

import numpy as np

from f1report.analysis.differences import Tests
from f1report.analysis.pair import Pair
from f1report.analysis.patterns import Patterns, sum_by
from f1report.analysis.results import Cut, Difference, ThresholdAdvice
from f1report.analysis.tally import tally
from f1report.array_types import Flags, Floats, Ints
from f1report.metrics import LABEL_METRICS, class_metrics
from f1report.metrics.counts import Outcomes
from f1report.metrics.per_class import F1, FBETA
from f1report.predictions import DecisionScore, Model
from f1report.tasks import Task

FOLDS = 5
_RECALLS = (0.95, 0.75, 0.5)  # offered beside the best cut and the one in use
_SWEEP = 41


def threshold_advice(task: Task, model: Model) -> ThresholdAdvice | None:
    if model.scores is None or model.scores.decision is None or task.positive is None:
        return None
    ladder = _Ladder(task, model, model.scores.decision)
    return ladder.advice() if ladder.found[-1] > 0 and ladder.alarms[-1] > 0 and len(ladder.values) > 1 else None


class _Ladder:
    """The distinct scores, most positive first. A cut is the number of rungs that are called positive."""

    def __init__(self, task: Task, model: Model, dial: DecisionScore) -> None:
        self.task, self.rows, self.dial = task, model.rows, dial
        self.metric = F1 if task.beta is None else FBETA
        self.sign = -1 if dial.label == task.positive else 1
        self.values, self.rung = np.unique(self.sign * dial.values, return_inverse=True)
        self.true, self.said = model.rows.y_true == task.positive, model.y_pred == task.positive
        self.counts = np.ones(len(self.rung)) if model.rows.counts is None else model.rows.counts
        self.found, self.alarms = self._climb(self.rung, self.true, self.counts)

    def advice(self) -> ThresholdAdvice:
        used = (self.counts[self.said & self.true].sum(), self.counts[self.said & ~self.true].sum())
        (in_use,) = self._cuts([self._cut_in_use()], *np.array(used)[:, None])
        reaching = np.searchsorted(self.found, np.array(_RECALLS) * self.found[-1])
        best, *others = self._at([self._tidy(rungs) for rungs in (self._best(self.found, self.alarms), *reaching)])
        best = in_use if best[1:4] == in_use[1:4] and in_use.threshold is not None else best
        # A cut that finds less with no fewer false alarms is no choice.
        others = [cut for cut in others if not any(o.tp > cut.tp and o.fp <= cut.fp for o in (*others, best))]
        choices = {(cut.tp, cut.fp): cut for cut in (*others, best, in_use)}
        # Even steps, and more of them where the class's own scores lie.
        dense = np.searchsorted(self.found, np.linspace(0, self.found[-1], _SWEEP // 2)[1:]) - 1
        sweep = self.sign * np.append(np.linspace(self.values[0], self.values[-1], _SWEEP), self.values[dense])
        marked = [cut.threshold for cut in (best, in_use) if cut.threshold is not None]
        return ThresholdAdvice(
            high_is_positive=self.sign < 0,
            in_use=in_use,
            best=best,
            gain=self._cross_validated_gain(),
            choices=tuple(choices[key] for key in sorted(choices, reverse=True)),
            sweep=tuple(self._at(np.unique(np.append(sweep, marked)).tolist())),
        )

    def _cut_in_use(self) -> float | None:
        """The one given, or else the one that the answers follow, if they do."""
        rungs = int(self.rung[self.said].max(initial=-1)) + 1
        if self.dial.threshold is not None or (self.rung[~self.said] < rungs).any():
            return self.dial.threshold
        if self._rungs([0.5])[0] == rungs:
            return 0.5
        return self._tidy(rungs) if rungs else None

    def _climb(self, rung: Ints, true: Flags, counts: Floats) -> Floats:
        """Finds and false alarms at every cut, from none to all."""
        each = sum_by(2 * rung + ~true + 2, counts, 2 * len(self.values) + 2)
        return np.cumsum(each.reshape(-1, 2).T, axis=1)

    def _outcomes(self, tp: Floats, fp: Floats, positives: float) -> Outcomes:
        return Outcomes(tp, fp, positives - tp, self.alarms[-1] - fp, self.task.beta or 1)

    def _best(self, found: Floats, alarms: Floats) -> int:
        values = self.metric.compute(self._outcomes(found[1:], alarms[1:], found[-1])).value
        return int(np.nan_to_num(values).argmax()) + 1

    def _tidy(self, rungs: int) -> float:
        """The shortest number that --threshold would cut at the same place."""
        last = self.values[rungs - 1]
        following = self.values[rungs] if rungs < len(self.values) else last + (last - self.values[0]) / 100
        below, above = sorted([float(self.sign * last), float(self.sign * following)])
        rounded = (round((below + above) / 2, places) + 0.0 for places in range(18))
        return next((cut for cut in rounded if below < cut <= above), above)

    def _rungs(self, thresholds: list[float]) -> Ints:
        # A score that equals the cut is above it.
        return np.asarray(
            np.searchsorted(self.values, self.sign * np.array(thresholds), "right" if self.sign < 0 else "left")
        )

    def _at(self, thresholds: list[float]) -> list[Cut]:
        rungs = self._rungs(thresholds)
        return self._cuts([*thresholds], self.found[rungs], self.alarms[rungs])

    def _cuts(self, thresholds: list[float | None], tp: Floats, fp: Floats) -> list[Cut]:
        o = self._outcomes(tp, fp, self.found[-1])
        values = {metric.key: metric.compute(o).value.tolist() for metric in class_metrics(self.task)}
        return [
            Cut(threshold, int(o.tp[i]), int(o.fp[i]), int(o.fn[i]), {key: v[i] for key, v in values.items()})
            for i, threshold in enumerate(thresholds)
        ]

    def _cross_validated_gain(self) -> Difference:
        """Each row is answered at the cut that is best for the other folds, then compared like any new model."""
        row, fold, counts = self._folds()
        rung, true, said = self.rung[row], self.true[row], np.zeros(len(row), np.int8)
        for held in (np.flatnonzero(fold == number) for number in range(FOLDS)):
            found, alarms = self._climb(rung[held], true[held], counts[held])
            said[held] = rung[held] < self._best(self.found - found, self.alarms - alarms)
        groups = None if self.rows.groups is None else self.rows.groups[row]
        answers = (self.said[row].astype(np.int8), said)
        patterns = Patterns(np.zeros(len(row), np.int8), groups, true.astype(np.int8), answers, counts).merged()
        metric = next(metric for metric in LABEL_METRICS if metric.key == self.metric.key)
        pair = Pair(tally(Task(("rest", "positive"), positive=1, beta=self.task.beta), patterns))
        return Tests(metric, pair.overall(metric)).judged(comparisons=1)[0]

    def _folds(self) -> tuple[Ints, Ints, Floats]:
        """A group stays in one fold. A row that stands for many examples is spread over all folds."""
        row, random = np.arange(len(self.rung)), np.random.default_rng(0)
        if (groups := self.rows.groups) is not None:
            return row, (random.permutation(int(groups.max()) + 1) % FOLDS)[groups], self.counts
        if self.rows.counts is None:
            return row, random.integers(FOLDS, size=len(row)), self.counts
        spread = random.multinomial(self.counts.astype(np.int64), np.full(FOLDS, 1 / FOLDS))
        row, fold = np.nonzero(spread)
        return row, fold, spread[row, fold].astype(np.float64)
