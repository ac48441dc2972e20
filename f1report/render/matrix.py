"""The confusion matrix as table cells: what actually was, down the side, and what was predicted, along the top."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from f1report.analysis.evaluation import Figures
from f1report.analysis.results import ModelResult
from f1report.array_types import Ints

MOST_CLASSES = 10
_REST = -1
_ROOM = 70  # characters across the top
_OUTCOMES = {
    (0, 0): "found (TP)",
    (0, 1): "missed (FN)",
    (1, 0): "false alarm (FP)",
    (1, 1): "rightly passed over (TN)",
}


class Cell(NamedTuple):
    size: int
    share: float  # of its row
    kind: str  # "right", "wrong", or "mixed" for the classes that are not drawn
    shade: int  # 0 to 5
    outcome: str


@dataclass(frozen=True)
class Matrix:
    columns: list[tuple[str, str]]  # a letter or "", and a name; the rows have the same
    rows: list[list[Cell]]
    undrawn: int


def matrices(e: Figures, models: Sequence[ModelResult]) -> dict[str, Matrix]:
    """They show the same classes on the same colour scale."""
    drawn = _drawn_classes(e)
    codes = {model.name: _codes(e, model, drawn) for model in models}
    counts = {model.name: _counts(e, model, *codes[model.name]) for model in models}
    # Mistakes have a scale of their own, or the diagonal would wash them all out.
    worst = max(counts[name][_kinds(*codes[name]) == "wrong"].max(initial=1) for name in counts)
    return {name: _matrix(e, *codes[name], counts[name], worst) for name in counts}


def _drawn_classes(e: Figures) -> list[int]:
    """The positive class first. Of many classes, those in the commonest mistakes."""
    count, positive = len(e.task.classes), [] if e.task.positive is None else [e.task.positive]
    if count <= MOST_CLASSES + 1:  # pooling one class would save nothing
        return list(dict.fromkeys([*positive, *range(count)]))
    mistaken = e.focus.mistaken[["actual", "predicted"]].head(100).to_numpy().ravel().tolist()
    return [code for code in dict.fromkeys([*positive, *mistaken, *range(count)]) if code < count][:MOST_CLASSES]


def _codes(e: Figures, model: ModelResult, drawn: list[int]) -> tuple[list[int], list[int]]:
    """Of the rows, and of the columns."""
    rows = drawn + [_REST] * (len(drawn) < len(e.task.classes))
    return rows, rows + sorted(set(model.confusion["predicted"]) & {e.task.invalid, e.task.invalid + 1})


def _counts(e: Figures, model: ModelResult, rows: list[int], columns: list[int]) -> Ints:
    actual, predicted, count = model.confusion.to_numpy().T
    place = np.full(len(e.task.answer_names) + 1, len(rows) - 1)
    place[columns] = range(len(columns))
    counts = np.zeros((len(rows), len(columns)), np.int64)
    np.add.at(counts, (place[actual], place[predicted]), count)
    return counts


def _kinds(rows: list[int], columns: list[int]) -> NDArray[np.str_]:
    return np.array([["mixed" if _REST in (a, p) else "right" if a == p else "wrong" for p in columns] for a in rows])


def _matrix(e: Figures, rows: list[int], columns: list[int], counts: Ints, worst: int) -> Matrix:
    kinds, shares = _kinds(rows, columns), counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    shades = np.ceil(5 * np.select([kinds == "wrong", kinds == "right"], [counts / worst, shares]))
    outcomes = _OUTCOMES if e.positive is not None and len(e.task.classes) == 2 else {}
    cells = [
        [Cell(int(counts[at]), shares[at], str(kinds[at]), int(shades[at]), outcomes.get(at, "")) for at in row]
        for row in ([(r, c) for c in range(len(columns))] for r in range(len(rows)))
    ]
    names = [(*e.task.answer_names, "(all others)")[code] for code in columns]
    # Long names would push most columns out of sight, so a letter stands for each.
    lettered = len(names) > 3 and sum(max(map(len, name.split() or [""])) for name in names) > _ROOM
    letters = [ascii_uppercase[i] if lettered and 0 <= code < e.task.invalid else "" for i, code in enumerate(columns)]
    undrawn = len(e.task.classes) - len(rows) + 1 if _REST in rows else 0
    return Matrix(list(zip(letters, names, strict=True)), cells, undrawn)
