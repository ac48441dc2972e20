"""Scored rows in an order that depends on their content alone.

Scores cannot be reduced to patterns. Sorting them makes every sum and every fold the same however the file was ordered.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from f1report.predictions import Model


def in_fixed_order(models: Sequence[Model]) -> list[Model]:
    """For models that share a test set."""
    if all(model.scores is None for model in models):
        return list(models)
    digest = np.zeros(len(models[0].y_pred), np.uint64)
    for column in _columns(models):
        digest ^= column.astype(np.float64, copy=False).view(np.uint64)
        digest *= np.uint64(0x9E3779B97F4A7C15)
        digest ^= digest >> np.uint64(29)
    order = np.argsort(digest)
    rows = models[0].rows.take(order)
    return [model.take(order, rows) for model in models]


def _columns(models: Sequence[Model]) -> Iterator[NDArray[Any]]:
    rows = models[0].rows
    columns = [rows.y_true, rows.counts, rows.groups, *(segment.codes for segment in rows.segments.values())]
    for model in models:
        columns.append(model.y_pred)
        if model.scores is not None:
            columns += [model.scores.confidence, *(() if model.scores.rank is None else model.scores.rank)]
    return (column for column in columns if column is not None)
