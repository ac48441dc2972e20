"""Metrics of scores, exact on all rows."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from f1report.analysis.influence import UNDEFINED, Linear, variance_of
from f1report.analysis.patterns import sum_by
from f1report.array_types import Flags, Floats, Ints
from f1report.metrics.counts import divide
from f1report.metrics.probability import PROBABILITY_METRICS, Claims
from f1report.metrics.ranking import RANKING_METRICS, Ranking
from f1report.predictions import Model, Scores
from f1report.tasks import Members, Task

_WORTH_THREADS = 50_000  # rows
T = TypeVar("T")
U = TypeVar("U")


def in_parallel(work: Callable[[T], U], items: Sequence[T], rows: int) -> Iterator[U]:
    """NumPy lets go of the interpreter while it sorts, which pays once there are many rows."""
    with ThreadPoolExecutor(2) as pool:
        yield from pool.map(work, items) if rows > _WORTH_THREADS else map(work, items)


def rank(score: Floats, inside: Flags, counts: Floats | None) -> tuple[Ranking, Ints]:
    """The steps, and for each row twice its step, plus one if it is of the class.

    Outsiders with no insider between them share a step. No ranking metric can tell, and it keeps the steps few.
    """
    order = np.argsort(score)
    ordered = score[order]
    marks = np.sort(score[inside])
    starts = np.zeros(len(score) + 1, bool)
    starts[np.searchsorted(ordered, marks, "left")] = starts[np.searchsorted(ordered, marks, "right")] = True
    starts[0] = starts[-1] = True
    sizes = np.diff(np.flatnonzero(starts))
    place = np.empty(len(score), np.int64)
    place[order] = np.repeat(2 * np.arange(len(sizes))[::-1], sizes)
    place += inside
    outside_counts, inside_counts = sum_by(place, counts, 2 * len(sizes)).reshape(-1, 2).T
    return Ranking(inside_counts, outside_counts), place


class Scoring:
    """The score metrics of one model."""

    def __init__(self, task: Task, model: Model) -> None:
        self.task, self.model, self.rows = task, model, model.rows
        self.scores = model.scores or Scores()
        self.overall: dict[str, Linear] = {}
        self.per_class: dict[int, dict[str, Linear]] = {}

    def measure(self, keep: str | None = None) -> "Scoring":
        """Influence is an array as long as the data, so only one metric's is kept."""
        found = dict(self._ranking_metrics()) | dict(self._probability_metrics())
        self.overall = {key: v if key == keep else replace(v, influence=None) for key, v in found.items()}
        return self

    def holds(self, label: int) -> Flags:
        """The rows whose truth is, or includes, the label."""
        if self.task.sets is None:
            return np.equal(self.rows.y_true, label)
        position, labels, _ = self._members
        return np.bincount(position[labels == label], minlength=len(self.rows.y_true)) > 0

    def ranking(self, label: int) -> tuple[Ranking, Ints]:
        assert self.scores.rank is not None
        return rank(self.scores.rank[self.scores.labels.index(label)], self.holds(label), self.rows.counts)

    @cached_property
    def confidence_claims(self) -> Claims | None:
        """The probability of the positive class, else the confidence in the answer."""
        labels, stated, positive = self.scores.labels, self.scores.probability, self.task.positive
        if stated is not None and positive in labels:
            return Claims(stated[[labels.index(positive)]], self.holds(positive)[None], self._counts)
        if self._class_claims is not None and self.task.multilabel:
            return self._class_claims
        if self._class_claims is not None and stated is not None:
            top = np.array(labels)[stated.argmax(axis=0)]
            return Claims(stated.max(axis=0)[None], (top == self.rows.y_true)[None], self._counts)
        if self.scores.confidence is not None:
            return Claims(self.scores.confidence[None], (self.model.y_pred == self.rows.y_true)[None], self._counts)
        return None

    @cached_property
    def _class_claims(self) -> Claims | None:
        labels, stated = self.scores.labels, self.scores.probability
        if stated is None or not set(labels) >= set(range(len(self.task.classes))):
            return None
        return Claims(stated, np.array([self.holds(label) for label in labels]), self._counts, not self.task.multilabel)

    @cached_property
    def _members(self) -> Members:
        return self.task.members(self.rows.y_true)

    @cached_property
    def _counts(self) -> Floats:
        return np.ones(len(self.rows.y_true)) if self.rows.counts is None else self.rows.counts

    def _rank_class(self, label: int) -> dict[str, Linear]:
        ranking, place = self.ranking(label)
        examples, found = max(min(ranking.inside.sum(), ranking.outside.sum()), 1), {}
        for metric in RANKING_METRICS:
            found[metric.key] = UNDEFINED
            if (ranked := metric.compute(ranking)) is not None:
                per_step = np.column_stack([ranked.per_outside, ranked.per_inside]).ravel()
                influence = (per_step * np.sqrt(1 + 1.5 / examples))[place]  # few examples understate the spread
                steps = (0.7 * ranked.value / examples, (1 - ranked.value) / examples)
                variance = variance_of(self.rows, influence)
                found[metric.key] = Linear(
                    ranked.value, variance, steps, examples, ranked.terms, bias=ranked.bias, influence=influence
                )
        return found

    def _ranking_metrics(self) -> Iterator[tuple[str, Linear]]:
        labels = [label for label in self.scores.labels if label != self.task.invalid]
        if not labels:
            return
        held = np.bincount(self._members[1], minlength=self.task.invalid + 1) > 0
        positive = self.task.positive
        averaged = set(np.flatnonzero(held & self.task.averaged)) if positive is None else {positive}
        influence = {metric.key: np.zeros(len(self.rows.y_true)) for metric in RANKING_METRICS}
        for label, found in zip(labels, in_parallel(self._rank_class, labels, len(self.rows.y_true)), strict=True):
            for key, linear in found.items():
                if label in averaged and linear.influence is not None:
                    influence[key] += linear.influence
            self.per_class[label] = {key: replace(linear, influence=None) for key, linear in found.items()}
        if averaged <= set(labels):
            for key, summed in influence.items():
                yield key, self._average([self.per_class[label][key] for label in labels if label in averaged], summed)

    def _average(self, parts: list[Linear], summed: Floats) -> Linear:
        parts = [part for part in parts if not np.isnan(part.value)]
        if not parts:
            return UNDEFINED
        value, influence = sum(part.value for part in parts) / len(parts), summed / len(parts)
        down, up = np.max([part.steps for part in parts], axis=0) / len(parts)
        examples = min(part.examples for part in parts) * len(parts)
        # In one class the noise dwarfs the bias. Averaging shrinks the noise and leaves the bias.
        bias = sum(part.bias for part in parts) / len(parts) * (1 - 1 / len(parts))
        return Linear(
            value, variance_of(self.rows, influence), (down, up), examples, {}, bias=bias, influence=influence
        )

    def _clumped(self, claims: Claims) -> Claims:
        if self.rows.groups is None:
            return claims
        gap = (claims.stated - claims.happened)[0]
        gap = gap - np.average(gap, weights=self._counts)
        clumping = divide(variance_of(self.rows, gap), variance_of(replace(self.rows, groups=None), gap))
        return replace(claims, clumping=float(np.fmax(clumping, 1)))

    def _probability_metrics(self) -> Iterator[tuple[str, Linear]]:
        for metric in PROBABILITY_METRICS:
            if (claims := self.confidence_claims if metric.from_confidence else self._class_claims) is not None:
                claims = self._clumped(claims) if metric.from_confidence else claims  # only calibration uses it
                value, influence, terms, step, excess = metric.compute(claims)
                examples, variance = self._counts.sum(), variance_of(self.rows, influence)
                steps = (value / examples, step)
                yield metric.key, Linear(value, variance, steps, examples, terms, excess, influence=influence)
