"""The confusion matrix as table cells: what actually was, down the side, and what was predicted, along the top."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from f1report.analysis.evaluation import Figures
from f1report.analysis.results import ModelResult

MOST_CLASSES = 10
_REST = -1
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
    columns: list[str]
    rows: list[tuple[str, list[Cell]]]
    undrawn: int


def drawn_classes(e: Figures) -> list[int]:
    """The positive class first. Of many classes, those in the commonest mistakes."""
    count, positive = len(e.task.classes), [] if e.task.positive is None else [e.task.positive]
    mistakes = e.focus.mistaken[["actual", "predicted"]].head(100).to_numpy().ravel().tolist()
    wanted = [*positive, *(mistakes if count > MOST_CLASSES + 1 else []), *range(min(count, MOST_CLASSES + 1))]
    return [code for code in dict.fromkeys(wanted) if code < count][: MOST_CLASSES + (count == MOST_CLASSES + 1)]


def matrix(e: Figures, model: ModelResult, drawn: Sequence[int]) -> Matrix:
    invalid, undrawn = e.task.invalid, len(e.task.classes) - len(drawn)
    actual, predicted, count = model.confusion.to_numpy().T
    extra = [code for code in (invalid, invalid + 1) if code in predicted]
    rows = [*drawn, *[_REST] * bool(undrawn)]
    columns = [*rows, *extra]
    place = np.full(invalid + 2, len(drawn))
    place[[*drawn, *extra]] = [columns.index(code) for code in (*drawn, *extra)]
    counts = np.zeros((len(rows), len(columns)), np.int64)
    np.add.at(counts, (place[actual], place[predicted]), count)
    # Mistakes have a scale of their own, or the diagonal would wash them all out.
    wrong = np.array([[a != p and _REST not in (a, p) for p in columns] for a in rows])
    worst, named = max(counts[wrong].max(initial=0), 1), e.positive is not None and len(e.task.classes) == 2

    def cell(row: int, column: int) -> Cell:
        size = int(counts[row, column])
        share = size / max(int(counts[row].sum()), 1)
        kind = "wrong" if wrong[row, column] else "mixed" if _REST in (rows[row], columns[column]) else "right"
        shade = {"wrong": size / worst, "right": share, "mixed": 0}[kind]
        return Cell(size, share, kind, int(np.ceil(5 * shade)), _OUTCOMES.get((row, column), "") if named else "")

    names = [*e.task.answer_names, "(all others)"]
    return Matrix(
        [names[code] for code in columns],
        [(names[code], [cell(row, column) for column in range(len(columns))]) for row, code in enumerate(rows)],
        undrawn,
    )
