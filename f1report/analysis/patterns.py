"""Rows reduced to their distinct patterns, so that later work does not grow with the rows or depend on their order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from f1report.array_types import Floats, Ints
from f1report.predictions import Model

_CHUNK = 1 << 20  # rows counted at a time, which bounds the memory


def number_rows(columns: Sequence[Ints]) -> tuple[Ints, list[Ints]]:
    """Each row's number among the distinct rows in sorted order, and those distinct rows."""
    key, span = np.zeros(len(columns[0]), np.int64), 1
    for column in columns:
        size = int(column.max(initial=0)) + 1
        if span * size >= 2**63:
            key, distinct = pd.factorize(key, sort=True)
            span = len(distinct)
        key, span = key * size + column, span * size
    numbers, distinct = pd.factorize(key, sort=True)
    example = np.empty(len(distinct), np.int64)
    example[numbers] = np.arange(len(key))
    return numbers, [column[example] for column in columns]


def sum_by(bins: Ints, values: Floats | None, size: int = 0) -> Floats:
    return np.bincount(bins, values, size).astype(np.float64, copy=False)


def count_rows(columns: Sequence[Ints], counts: Floats | None) -> tuple[list[Ints], Floats]:
    """The distinct rows in sorted order, and how often each occurs."""
    if len(columns[0]) > _CHUNK:
        cuts = [slice(start, start + _CHUNK) for start in range(0, len(columns[0]), _CHUNK)]
        pieces = [count_rows([c[cut] for c in columns], None if counts is None else counts[cut]) for cut in cuts]
        columns = [np.concatenate(column) for column in zip(*(piece[0] for piece in pieces), strict=True)]
        counts = np.concatenate([piece[1] for piece in pieces])
    numbers, distinct = number_rows(columns)
    return distinct, sum_by(numbers, counts)


@dataclass(frozen=True)
class Patterns:
    """Distinct rows for one or two models. The parts are segments, or the whole test set as a single part."""

    part: Ints
    group: Ints | None
    truth: Ints
    answers: tuple[Ints, ...]
    count: Floats
    parts: int = 1

    def merged(self) -> "Patterns":
        groups = [] if self.group is None else [self.group]
        (part, truth, *rest), count = count_rows([self.part, self.truth, *groups, *self.answers], self.count)
        return Patterns(part, rest[0] if groups else None, truth, tuple(rest[len(groups) :]), count, self.parts)

    def complements(self) -> Iterator[tuple[int, "Patterns"]]:
        """For each part, everything outside it. They come in batches, each with the number of its first part."""
        groups = [] if self.group is None else [self.group]
        numbers, whole = number_rows([self.truth, *groups, *self.answers])
        total = sum_by(numbers, self.count)
        batch = max(1, _CHUNK // len(total))
        for first in range(0, self.parts, batch):
            parts = min(batch, self.parts - first)
            count = np.tile(total, (parts, 1))
            own = (self.part >= first) & (self.part < first + parts)
            count[self.part[own] - first, numbers[own]] -= self.count[own]
            part, kept = np.nonzero(count)
            truth, *rest = (column[kept] for column in whole)
            group = rest[0] if groups else None
            yield first, Patterns(part, group, truth, tuple(rest[len(groups) :]), count[part, kept], parts)


class PatternTable:
    """The patterns of all models that share a test set. Their rows are read once, here."""

    def __init__(self, models: Sequence[Model]) -> None:
        rows = models[0].rows
        groups = [] if rows.groups is None else [rows.groups]
        segments = [segment.codes for segment in rows.segments.values()]
        distinct, count = count_rows([rows.y_true, *groups, *segments, *(m.y_pred for m in models)], rows.counts)
        columns = iter(distinct)
        truth, group = next(columns), next(columns) if groups else None
        self._whole = Patterns(np.zeros(len(count), np.int64), group, truth, (), count)
        self._segments = {column: (next(columns), len(segment.values)) for column, segment in rows.segments.items()}
        self._answers = {model.name: next(columns) for model in models}

    def of(self, *models: str, by: str | None = None) -> Patterns:
        part, parts = (self._whole.part, 1) if by is None else self._segments[by]
        answers = tuple(self._answers[model] for model in models)
        return replace(self._whole, part=part.astype(np.int64), parts=parts, answers=answers).merged()
