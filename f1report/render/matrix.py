"""The confusion matrix as table cells: what actually was, down the side, and what was predicted, along the top."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Literal, NamedTuple

import pandas as pd

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import ModelResult
from f1report.render.blocks import Block
from f1report.text import count, percent
from f1report.wording.page.common import short_names
from f1report.wording.vocabulary import Vocabulary

# Classes that are not drawn share a row, and two columns that keep their right and wrong answers apart.
_OTHER = -1
_OTHER_RIGHT = -2
_POOLED_COLUMNS = {_OTHER: "(other, wrong)", _OTHER_RIGHT: "(other, right)"}
_ROOM = 70  # characters across the top
_SHADES = 5
_OUTCOMES = {  # by whether the truth, and the answer, is the positive class
    (True, True): "found (TP)",
    (True, False): "missed (FN)",
    (False, True): "false alarm (FP)",
    (False, False): "rightly passed over (TN)",
}

Kind = Literal["right", "wrong", "near", "far", "pooled"]
Counts = dict[tuple[int, int], float]


class MatrixCell(NamedTuple):
    size: str
    share: str  # of its row
    kind: Kind
    shade: int
    outcome: str


class MatrixRow(NamedTuple):
    name: str
    cells: list[MatrixCell]


@dataclass(frozen=True)
class Matrix(Block):
    template = "matrix"
    label: str
    columns: list[str]
    rows: list[MatrixRow]

    @property
    def roomy(self) -> bool:
        return len(self.columns) < 4


def matrices(e: Evaluation, models: Sequence[ModelResult], drawn: Sequence[int]) -> list[Matrix]:
    """A matrix for each model. They show the same classes on the same colour scale."""
    counts = [_counts(e, model, drawn) for model in models]
    # Mistakes have a scale of their own, or the diagonal would wash them all out.
    mistakes = [size for own in counts for pair, size in own.items() if _kind(e, *pair) not in ("right", "pooled")]
    worst = max(mistakes, default=1)
    return [_matrix(e, model, drawn, own, worst) for model, own in zip(models, counts, strict=True)]


def _counts(e: Evaluation, model: ModelResult, drawn: Sequence[int]) -> Counts:
    actual = model.confusion["actual"].astype(int)
    predicted = model.confusion["predicted"].astype(int)
    has_column = predicted.isin(drawn) | (predicted >= e.task.invalid)
    pooled_column = pd.Series(_OTHER, index=actual.index).mask(actual == predicted, _OTHER_RIGHT)
    cell = [actual.where(actual.isin(drawn), _OTHER), predicted.where(has_column, pooled_column)]
    sums = model.confusion["count"].groupby(cell).sum()
    return dict(zip(sums.index.tolist(), sums.tolist(), strict=True))


def _kind(e: Evaluation, actual: int, predicted: int) -> Kind:
    if predicted == _OTHER_RIGHT or actual == predicted != _OTHER:
        return "right"
    if _OTHER in (actual, predicted):
        return "pooled"
    if not e.task.kind.ordered:
        return "wrong"
    return "near" if abs(actual - predicted) == 1 and predicted < e.task.invalid else "far"


def _matrix(e: Evaluation, model: ModelResult, drawn: Sequence[int], counts: Counts, worst: float) -> Matrix:
    pools = len(drawn) < len(e.task.classes)
    invalid = sorted({predicted for _, predicted in counts if predicted >= e.task.invalid})
    columns = [*drawn, *(_POOLED_COLUMNS if pools else ()), *invalid]
    row_names, column_names = _names(e, drawn)
    column_names |= _POOLED_COLUMNS | {code: e.task.answer_names[code] for code in invalid}
    if pools:
        row_names[_OTHER] = "(all others)"

    rows = []
    for actual, name in row_names.items():
        sizes = {predicted: counts.get((actual, predicted), 0) for predicted in columns}
        total = sum(sizes.values())
        rows.append(MatrixRow(name, [_cell(e, actual, answer, size, total, worst) for answer, size in sizes.items()]))
    label = f"Confusion matrix of {Vocabulary(e).model(model.name)}"
    return Matrix(label, [column_names[code] for code in columns], rows)


def _names(e: Evaluation, drawn: Sequence[int]) -> tuple[dict[int, str], dict[int, str]]:
    """The names of the classes down the side and along the top, where a letter stands for each if they are long."""
    names = {code: e.task.classes[code] for code in drawn}
    side = short_names(names.values(), 40)
    longest_words = [max(map(len, name.split()), default=0) for name in names.values()]
    if len(drawn) > 3 and sum(longest_words) > _ROOM:
        letters = dict(zip(drawn, ascii_uppercase, strict=False))
        return {code: f"{side[name]} · {letters[code]}" for code, name in names.items()}, letters
    top = short_names(names.values(), 30)
    return {code: side[name] for code, name in names.items()}, {code: top[name] for code, name in names.items()}


def _cell(e: Evaluation, actual: int, predicted: int, size: float, row_total: float, worst: float) -> MatrixCell:
    kind = _kind(e, actual, predicted)
    outcome = ""
    if e.task.positive is not None and len(e.task.classes) == 2 and predicted < e.task.invalid:
        outcome = _OUTCOMES[actual == e.task.positive, predicted == e.task.positive]
    if predicted == _OTHER_RIGHT and actual != _OTHER:
        return MatrixCell("", "", "pooled", 0, "")
    if not size:
        return MatrixCell("0", "", kind, 0, outcome)
    strength = size / row_total if kind in ("right", "pooled") else size / worst
    return MatrixCell(
        count(size), percent(size / row_total), kind, min(math.ceil(_SHADES * strength), _SHADES), outcome
    )
