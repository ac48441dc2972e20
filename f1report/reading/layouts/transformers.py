"""What a transformers pipeline returns, labels ranked with their scores, as plain columns.

A CSV file holds these as Python printed them, and pandas may have spread a ranking over the columns 0, 1, 2...
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa

from f1report.options import Options
from f1report.reading.cells import is_list, to_array
from f1report.reading.names import PREDICTION, SCORE, named, normalised, parsed
from f1report.reading.preview import Batch, Preview, chosen
from f1report.reading.spelling import as_number, list_items, literal
from f1report.text import quoted

Scored = dict[str, float]  # one row: label -> score
Origin = tuple[str, ...]  # a column of objects, or a column of labels and one of scores
_PRINTED = re.compile(r"""\[{0,2}\{['"](label|score|sequence)['"]:""")
_RANK = re.compile(r"\d+(\.label)?")
_GLANCE = 20  # rows


@dataclass(frozen=True)
class _Ranking:
    """One model's output."""

    origins: list[Origin]
    answer: str = "predicted_label"
    confidence: str = "confidence"
    classes: tuple[str, ...] = ()  # if every row has a score for each

    def rows(self, batch: Batch) -> list[Scored]:
        each = [map(_scored, *(batch[column].to_pylist() for column in origin)) for origin in self.origins]
        return [{label: score for part in row for label, score in part.items()} for row in zip(*each, strict=True)]

    def plain(self, preview: Preview, batch: Batch) -> Batch:
        rows = self.rows(batch)
        if not self.classes:
            top = [max(row, key=row.__getitem__, default="") for row in rows]
            return {self.answer: to_array(top), self.confidence: to_array(list(map(dict.get, rows, top)))}
        if late := {label for row in rows for label in row}.difference(self.classes):
            cause = f"only later rows have a score for {quoted(min(late))}"
            raise preview.error(f"{cause}. Save each row’s top label alone.")
        return {f"score_{label}": pa.array([row.get(label) for row in rows], pa.float64()) for label in self.classes}


def with_plain_answers(preview: Preview, options: Options) -> Preview:
    asked = {normalised(name) for name in (*options.pred, *options.score) if name}
    for ranking in [] if options.extract else _rankings(preview, asked):
        preview = _replaced(preview, ranking)
    return preview


def _replaced(preview: Preview, ranking: _Ranking) -> Preview:
    replaced = [column for origin in ranking.origins for column in origin]
    kept = {name: cells for name, cells in preview.head.items() if name not in replaced}

    def converted(batch: Batch) -> Batch:
        # A column of the same name is kept, so that the two can be checked against each other.
        return {f"{name} (2)" if name in kept else name: cells for name, cells in ranking.plain(preview, batch).items()}

    def batches(columns: Sequence[str]) -> Iterator[Batch]:
        for batch in preview.batches([column for column in columns if column in kept] + replaced):
            yield chosen(batch | converted(batch), columns)

    return replace(preview, head=kept | converted(preview.head), batches=batches)


def _rankings(preview: Preview, asked: set[str]) -> list[_Ranking]:
    origins = [origin for column in preview.columns if (origin := _origin(preview, column))]
    if not origins:
        return []
    plain = set(preview.columns).difference(*origins)
    if asked or named(plain, (*PREDICTION, *SCORE)) or any(parsed(name).kind == "probability" for name in plain):
        # The answers are elsewhere, so this may be another model's output, such as a language detector's.
        origins = [origin for origin in origins if normalised(origin[0]) in (asked or PREDICTION)]
    is_one_model = len(origins) == 1 or all(_RANK.fullmatch(origin[0]) for origin in origins)
    if asked or not origins or not is_one_model:
        names = [origin[0].removesuffix(".labels") for origin in origins]
        return [_Ranking([origin], name, f"{name}.score") for origin, name in zip(origins, names, strict=True)]
    rows = _Ranking(origins).rows(preview.head)
    labels = tuple(sorted({label for row in rows for label in row}))
    is_complete = len(labels) > 1 and all(len(row) in (0, len(labels)) for row in rows)
    return [_Ranking(origins, classes=labels if is_complete else ())]


def _origin(preview: Preview, column: str) -> Origin:
    cells = preview.head[column]
    if is_list(cells) and pa.types.is_struct(cells.type.value_type):
        return (column,) if {field.name for field in cells.type.value_type} == {"label", "score"} else ()
    scores = re.sub(r"label(s?)$", r"score\1", column)
    if scores != column and scores in preview.head:
        return (column, scores) if _RANK.fullmatch(column) or _is_zero_shot(preview, column, scores) else ()
    if cells.type not in (pa.string(), pa.large_string()):
        return ()
    first = cells[0].as_py() or next(filter(None, cells[:_GLANCE].to_pylist()), "")
    return (column,) if _scored(first) else ()


def _is_zero_shot(preview: Preview, labels: str, scores: str) -> bool:
    """Whether every row lists the same candidates, best first. A true set of labels beside its scores does neither."""
    rows = list(map(_scored, *(preview.head[column][:_GLANCE].to_pylist() for column in (labels, scores))))
    is_ranked = any(rows) and all(list(row.values()) == sorted(row.values(), reverse=True) for row in rows)
    is_same = len({frozenset(row) for row in rows}) == 1 and len(rows[0]) > 1
    has_text = labels.removesuffix("labels") + "sequence" in preview.head
    return labels.endswith("labels") and is_ranked and (is_same or has_text)


def _scored(cell: Any, *scores: Any) -> Scored:
    """The scores in one cell of objects, or in a cell of labels and a cell of scores. Anything else is no answer."""
    if scores:
        labels = _items(cell)
        values = [as_number(str(score)) for score in _items(*scores)]
        pairs = zip(labels, values, strict=True) if len(labels) == len(values) else ()
        return {str(label): float(value) for label, value in pairs if label is not None and value is not None}
    if isinstance(cell, str) and _PRINTED.match(cell):
        cell = literal(cell)
    if isinstance(cell, list):
        return {label: score for one in cell for label, score in _scored(one).items()}
    if isinstance(cell, dict) and "start" not in cell:
        return _scored(cell.get("labels", [cell.get("label")]), cell.get("scores", [cell.get("score")]))
    return {}


def _items(cell: Any) -> list[Any]:
    if isinstance(cell, str):
        return list_items(cell) or [cell]
    return cell if isinstance(cell, list) else [cell]
