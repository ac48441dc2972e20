"""What a transformers pipeline returns, labels ranked with their scores, as plain columns.

A CSV file holds these as Python printed them, and pandas may have spread a ranking over the columns 0, 1, 2...
"""

import ast
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pyarrow as pa

from f1report.reading.cells import is_list
from f1report.reading.formats.grid import Expected
from f1report.reading.formats.nested import chosen, to_array
from f1report.reading.spelling import as_number, list_items
from f1report.reading.table import SAMPLE_ROWS, Batch, Table
from f1report.reading.vocabulary import PREDICTION, SCORE, class_column, squash
from f1report.text import quoted

Scored = dict[str, float]  # one row: label -> score
_PRINTED = re.compile(r"""\[*\{['"](label|score|sequence)['"]:""")
_RANK = re.compile(r"\d+(\.label)?")
_GLANCE = 20  # rows


@dataclass(frozen=True)
class _Ranking:
    """One model's output. Each source is a column of objects, or a column of labels and one of scores."""

    sources: list[tuple[str, ...]]
    answer: str = "predicted_label"
    confidence: str = "confidence"
    classes: tuple[str, ...] = ()  # if every row has a score for each

    @property
    def columns(self) -> list[str]:
        return [column for source in self.sources for column in source]

    def rows(self, batch: Batch) -> list[Scored]:
        each = [map(_scored, *(batch[column].to_pylist() for column in source)) for source in self.sources]
        return [{label: score for part in row for label, score in part.items()} for row in zip(*each, strict=True)]

    def plain(self, table: Table, batch: Batch) -> Batch:
        rows = self.rows(batch)
        if not self.classes:
            top = [max(row, key=row.__getitem__, default="") for row in rows]
            return {self.answer: to_array(top), self.confidence: to_array(list(map(dict.get, rows, top)))}
        if late := {label for row in rows for label in row}.difference(self.classes):
            raise table.error(f"only later rows have a score for {quoted(min(late))}. Save each row’s top label alone.")
        return {f"score_{label}": pa.array([row.get(label) for row in rows], pa.float64()) for label in self.classes}


def with_plain_answers(table: Table, expected: Expected) -> Table:
    for ranking in _rankings(table, expected.chosen):
        table = _replaced(table, ranking)
    return table


def _replaced(table: Table, ranking: _Ranking) -> Table:
    made = ranking.plain(table, {column: table.head[column][:SAMPLE_ROWS] for column in ranking.columns})
    kept = {name: array[:SAMPLE_ROWS] for name, array in table.head.items() if name not in ranking.columns}
    # A column of the same name is kept, so that the two can be checked against each other.
    names = {name: f"{name} (2)" if name in kept else name for name in made}

    def converted(parse: Callable[[], Batch], columns: Sequence[str]) -> Batch:
        batch = parse()
        return chosen(batch | {names[name]: array for name, array in ranking.plain(table, batch).items()}, columns)

    def batches(columns: Sequence[str]) -> Iterator[Callable[[], Batch]]:
        for parse in table.batches([*(column for column in columns if column in kept), *ranking.columns]):
            yield partial(converted, parse, columns)

    return replace(table, head=kept | {names[name]: array for name, array in made.items()}, batches=batches)


def _rankings(table: Table, asked: frozenset[str]) -> list[_Ranking]:
    sources = [source for column in table.columns if (source := _source(table, column))]
    plain = set(table.columns).difference(*sources)
    if asked or any(squash(c) in (*PREDICTION, *SCORE) or "prob" in class_column(c)[0] for c in plain):
        # The answers are elsewhere, so this may be another model's output, such as a language detector's.
        sources = [source for source in sources if squash(source[0]) in (asked or PREDICTION)]
    if not sources:
        return []
    if asked or (sources[1:] and not all(_RANK.fullmatch(source[0]) for source in sources)):  # a column for each model
        names = [source[0].removesuffix(".labels") for source in sources]
        return [_Ranking([source], name, f"{name}.score") for source, name in zip(sources, names, strict=True)]
    ranking = _Ranking(sources)
    rows = ranking.rows({column: table.head[column][:SAMPLE_ROWS] for column in ranking.columns})
    labels = tuple(sorted({label for row in rows for label in row}))
    complete = len(labels) > 1 and all(len(row) in (0, len(labels)) for row in rows)
    return [replace(ranking, classes=labels) if complete else ranking]


def _source(table: Table, column: str) -> tuple[str, ...]:
    cells, scores = table.head[column], re.sub(r"label(s?)$", r"score\1", column)
    if is_list(cells) and set(getattr(cells.type.value_type, "names", ())) == {"label", "score"}:
        return (column,)
    if scores != column and scores in table.head and (_RANK.fullmatch(column) or _is_zero_shot(table, column, scores)):
        return column, scores
    is_text = cells.type in (pa.string(), pa.large_string())
    printed = (cell for cell in cells[:_GLANCE].to_pylist() if cell) if is_text else iter(())
    return (column,) if _PRINTED.match(first := next(printed, "")) and _scored(first) else ()


def _is_zero_shot(table: Table, labels: str, scores: str) -> bool:
    """Every row lists the same candidates, best first. A true set of labels beside its scores does neither."""
    cells = (table.head[column][:_GLANCE].to_pylist() for column in (labels, scores))
    rows = list(map(_scored, *cells))
    ranked = any(rows) and all(list(row.values()) == sorted(row.values(), reverse=True) for row in rows)
    same = len({frozenset(row) for row in rows}) == 1 and len(rows[0]) > 1
    return labels.endswith("labels") and ranked and (same or labels.removesuffix("labels") + "sequence" in table.head)


def _scored(cell: Any, *scores: Any) -> Scored:
    """From one cell of objects, or from a cell of labels and a cell of scores. Anything else is no answer."""
    if scores:
        labels, values = _items(cell), [as_number(str(score)) for score in _items(*scores)]
        pairs = zip(labels, values, strict=True) if len(labels) == len(values) else ()
        return {str(label): float(value) for label, value in pairs if label is not None and value is not None}
    if isinstance(cell, str) and _PRINTED.match(cell):
        try:
            text = re.sub(r"\}\s+\{", "}, {", cell)  # NumPy leaves out the commas
            cell = json.loads(text) if text.lstrip("[").startswith('{"') else ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return {}
    if isinstance(cell, list):
        return {label: score for one in cell for label, score in _scored(one).items()}
    if isinstance(cell, dict):
        return _scored(cell.get("labels", [cell.get("label")]), cell.get("scores", [cell.get("score")]))
    return {}


def _items(cell: Any) -> list[Any]:
    return cell if isinstance(cell, list) else (isinstance(cell, str) and list_items(cell)) or [cell]
