"""Where to cut the positive class's score, and what that would really gain."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from f1report.analysis.counting.outcomes import tally
from f1report.analysis.counting.patterns import Patterns, count_patterns, truth_columns
from f1report.analysis.inference.paired import PairedTest
from f1report.analysis.inference.significance import PendingTests
from f1report.analysis.objective import Objective
from f1report.analysis.results import Difference, OperatingPoint, ThresholdAdvice, as_count
from f1report.analysis.scoring.predicting import best_other
from f1report.analysis.scoring.threshold_curve import DEFAULT_THRESHOLD, ThresholdCurve
from f1report.array_types import Floats, Ints
from f1report.metrics.counts import Answers, Counts, Outcomes, value_of
from f1report.metrics.definition import LabelMetric
from f1report.predictions import Model
from f1report.tasks import Task

FOLDS = 5
_RECALLS = (0.5, 0.7, 0.8, 0.9, 0.95, 0.99)  # offered beside the best cut and the one in use
_SWEEP = 41
_WORTH_A_CHANGE = 0.01  # a point, or that share of a cost
# Objectives that some cut is best for. Recall or precision alone would ask for flagging all, or next to nothing.
_BALANCED = {"cost", "f1", "fbeta"}
_BALANCED_FOR_TWO_CLASSES = {"accuracy", "balanced_accuracy", "mcc", "kappa", "macro_f1", "macro_fbeta", "weighted_f1"}


def threshold_advice(task: Task, objective: Objective, model: Model) -> ThresholdAdvice | None:
    """The choice of thresholds, or None where there is no positive class, no score for it, or nothing to choose."""
    if task.positive is None or model.scores is None or model.scores.decision is None:
        return None
    curve = ThresholdCurve(model.scores.decision, model.rows, task.positive)
    if not curve.found[-1] or not curve.false_alarms[-1] or curve.last_cut < 2:
        return None
    key = objective.headline.key
    follows_objective = key in _BALANCED or (key in _BALANCED_FOR_TWO_CLASSES and len(task.classes) == 2)
    if not (objective.stated and follows_objective):
        key = "fbeta" if "fbeta" in objective.metrics else "f1"
    search = _Search(task, objective, objective.label_metric(key), model, curve, task.positive)

    in_use = search.in_use()
    (best,) = search.at_cuts([search.best_cut(search.everything)])
    if (best.tp, best.fp) == (in_use.tp, in_use.fp) and in_use.threshold is not None:
        best = in_use
    gain = search.cross_validated_gain()
    # A metric of scores is the same at every cut, so any advice serves it.
    serves = follows_objective or not objective.stated or not isinstance(objective.headline, LabelMetric)
    least_gain = _WORTH_A_CHANGE * (gain.old if key == "cost" else 1)
    is_worthwhile = gain.verdict == "better" and abs(gain.estimate.value) >= least_gain
    is_constant = not best.tp + best.fp or math.isclose(best.tp + best.fp, model.rows.mass.sum())
    return ThresholdAdvice(
        high_is_positive=curve.high_is_positive,
        in_use=in_use,
        best=best,
        gain=gain,
        choices=_choices(search, best, in_use),
        sweep=_sweep(search, best, in_use),
        suggested=is_worthwhile and serves and not is_constant and objective.target is None,
    )


def _choices(search: "_Search", best: OperatingPoint, in_use: OperatingPoint) -> tuple[OperatingPoint, ...]:
    steps = search.at_cuts([search.curve.cut_for_recall(recall) for recall in _RECALLS])
    # A cut that finds less with no fewer false alarms is no choice.
    steps = [step for step in steps if not any(other.tp > step.tp and other.fp <= step.fp for other in (*steps, best))]
    by_counts = {(point.tp, point.fp): point for point in (*steps, best, in_use)}
    return tuple(by_counts[counts] for counts in sorted(by_counts, reverse=True))


def _sweep(search: "_Search", best: OperatingPoint, in_use: OperatingPoint) -> tuple[OperatingPoint, ...]:
    """Even steps, and more of them where the class's own scores lie."""
    curve = search.curve
    even = np.linspace(curve.scores[0], curve.scores[-1], _SWEEP)
    dense = [curve.scores[curve.cut_for_recall(recall) - 1] for recall in np.linspace(0, 1, _SWEEP // 2)[1:]]
    marked = [point.threshold for point in (best, in_use) if point.threshold is not None]
    return tuple(search.at_thresholds(np.unique([*even, *dense, *marked])))


@dataclass(frozen=True)
class _Search:
    """A table of sums has a row each for TP, FP and the metric's sums over rows, and a column for each cut."""

    task: Task
    objective: Objective
    metric: LabelMetric
    model: Model
    curve: ThresholdCurve
    positive: int

    @cached_property
    def everything(self) -> Floats:
        """The sums at every cut, over all rows."""
        return self._sums(np.arange(len(self.curve.rank)), self.model.rows.mass)

    def best_cut(self, sums: Floats) -> int:
        # No cut is best that flags more without finding more.
        cuts = np.flatnonzero(np.append(True, np.diff(sums[0]) > 0))
        values = self.metric.sign * self._values(self.metric, sums[:, cuts], sums[:2, -1])
        return int(cuts[np.nan_to_num(values, nan=-np.inf).argmax()])

    def in_use(self) -> OperatingPoint:
        rows = self.model.rows
        flagged = rows.mass * (self.model.y_pred == self.positive)
        answers = Answers(rows.y_true, self.model.y_pred, {})
        sums = [flagged @ self.curve.is_positive, flagged @ ~self.curve.is_positive]
        sums += [rows.mass @ of(answers) for of in self.metric.per_row.values()]
        return self._points([self._threshold_in_use()], np.array(sums)[:, None])[0]

    def at_cuts(self, cuts: list[int]) -> list[OperatingPoint]:
        return self._points([self.curve.threshold(cut) for cut in cuts], self.everything[:, cuts])

    def at_thresholds(self, thresholds: Floats) -> list[OperatingPoint]:
        return self._points(thresholds.tolist(), self.everything[:, self.curve.cuts(thresholds)])

    def cross_validated_gain(self) -> Difference:
        """Each row is answered at the cut that is best for the other folds, then compared like any new model."""
        rows = self.model.rows
        row, fold, counts = self._folds()
        weights = None if rows.weights is None else rows.weights[row]
        mass = counts if weights is None else counts * weights
        y_pred = self._otherwise[row]
        for number in range(FOLDS):
            held_out = fold == number
            cut = self.best_cut(self._sums(row[~held_out], mass[~held_out]))
            y_pred[held_out & (self.curve.rank[row] < cut)] = self.positive
        columns = {name: column[row] for name, column in truth_columns(rows).items()}
        columns |= {"y_pred_0": self.model.y_pred[row], "y_pred_1": y_pred}
        patterns = Patterns(count_patterns(columns, counts, weights).assign(segment=0), models=2)
        test = PairedTest(tally(self.task, patterns, self.metric.per_row))
        return PendingTests(self.metric, test.overall(self.metric)).judged(comparisons=1)[0]

    @cached_property
    def _otherwise(self) -> Ints:
        """Each row's answer when it is not flagged."""
        assert self.model.scores is not None
        other = best_other(self.task, self.model.scores, self.positive)
        kept = (other == self.task.invalid) & (self.model.y_pred != self.positive)
        return np.where(kept, self.model.y_pred, other)

    @cached_property
    def _per_row(self) -> list[tuple[Floats, Floats]]:
        """What each row adds to each sum: when it is not flagged, and when it is."""
        y_true = self.model.rows.y_true
        nothing = np.zeros(len(y_true))
        passed_over = Answers(y_true, self._otherwise, {})
        flagged = Answers(y_true, np.full_like(y_true, self.positive), {})
        own = [(of(passed_over).astype(float), of(flagged).astype(float)) for of in self.metric.per_row.values()]
        return [(nothing, 1.0 * self.curve.is_positive), (nothing, 1.0 * ~self.curve.is_positive), *own]

    def _sums(self, row: Ints, mass: Floats) -> Floats:
        rank = self.curve.rank[row]
        sums = []
        for passed_over, flagged in self._per_row:
            without = passed_over[row]
            sums.append(mass @ without + self.curve.cumulative(mass * (flagged[row] - without), rank))
        return np.array(sums)

    def _values(self, metric: LabelMetric, sums: Floats, class_sizes: Floats) -> Floats:
        """A metric at each cut, from tables of two classes: the positive one, and all others as one."""
        positives, negatives = class_sizes
        tp, fp = sums[:2]
        fn = np.maximum(positives - tp, 0)
        tn = np.maximum(negatives - fp, 0)
        label = np.array([[self.positive], [-1]])
        is_averaged = np.array([[self.positive not in self.task.excluded], [self._rest_is_averaged]])
        counts = Counts(
            task=self.task,
            label=label,
            classes=Outcomes(np.array([tp, tn]), np.array([fp, fn]), np.array([fn, fp]), np.array([tn, tp])),
            averaged=is_averaged,
            total=lambda values: np.asarray(values.sum(axis=0), np.float64),
            sums={"rows": tp + fp + fn + tn, "exact": tp + tn, **dict(zip(self.metric.per_row, sums[2:], strict=True))},
        )
        return value_of(metric.compute(counts))

    @property
    def _rest_is_averaged(self) -> bool:
        return not self.task.excluded - {self.positive}

    def _points(self, thresholds: list[float | None], sums: Floats) -> list[OperatingPoint]:
        class_sizes = self.everything[:2, -1]
        metrics = [*(self.objective.label_metric(metric.key) for metric in self.objective.class_metrics), self.metric]
        values = {metric.key: self._values(metric, sums, class_sizes).tolist() for metric in metrics}
        return [
            OperatingPoint(
                threshold,
                as_count(tp),
                as_count(fp),
                as_count(class_sizes[0] - tp),
                {key: own[position] for key, own in values.items()},
            )
            for position, (threshold, tp, fp) in enumerate(zip(thresholds, *sums[:2], strict=True))
        ]

    def _threshold_in_use(self) -> float | None:
        """The one that was applied, or else the one that the predictions follow, if they do."""
        assert self.model.scores is not None
        assert self.model.scores.decision is not None
        if self.model.scores.decision.threshold is not None:
            return self.model.scores.decision.threshold
        flagged = self.model.y_pred == self.positive
        cut = int(self.curve.rank[flagged].max(initial=-1)) + 1
        if (self.curve.rank[~flagged] < cut).any():
            return None
        if self.curve.cuts(np.array([DEFAULT_THRESHOLD]))[0] == cut:
            return DEFAULT_THRESHOLD
        return self.curve.threshold(cut) if cut else None

    def _folds(self) -> tuple[Ints, Ints, Floats]:
        """Rows, their folds and their counts. A group stays in one fold, and a row of many examples is spread."""
        rows = self.model.rows
        random = np.random.default_rng(0)
        row = np.arange(len(rows.y_true))
        if rows.groups is not None:
            return row, (random.permutation(int(rows.groups.max()) + 1) % FOLDS)[rows.groups], rows.examples
        if rows.counts is None:
            return row, random.integers(FOLDS, size=len(row)), rows.examples
        spread = random.multinomial(rows.counts.astype(np.int64), np.full(FOLDS, 1 / FOLDS))
        row, fold = np.nonzero(spread)
        return row, fold, spread[row, fold].astype(np.float64)
