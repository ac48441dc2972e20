"""Examples: single rows that a model got wrong."""

import math
from collections.abc import Iterator, Sequence

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import Example
from f1report.analysis.selection import ranked_models
from f1report.render.blocks import Block, Cell, Column, Heading, Paragraph, Row, Table, rows_within
from f1report.render.sections import cells
from f1report.text import percent, quoted
from f1report.wording.page.common import left_out
from f1report.wording.page.data import about_examples
from f1report.wording.vocabulary import Vocabulary

_MOST_MODELS = 4
_MOST_BYTES = 100_000  # of all the tables
_LONGEST_CELL = 300


def blocks(e: Evaluation) -> Iterator[Block]:
    vocabulary = Vocabulary(e)
    lists = {}
    for model in ranked_models(e, _MOST_MODELS):
        name = vocabulary.model(model.name)
        lists[f"Mistakes of {name}"] = model.mistakes
        lists[f"Right with {vocabulary.model(e.baseline)}, broken by {name}"] = model.broken
    lists = {title: examples for title, examples in lists.items() if examples}
    if not lists:
        return
    yield Paragraph(about_examples(e))
    for title, examples in lists.items():
        table = _table(title, examples, _MOST_BYTES // len(lists))
        yield Heading(title)
        yield table
        yield from cells.notes(left_out(len(table.rows), len(examples), vocabulary.row))


def _table(title: str, examples: Sequence[Example], most_bytes: int) -> Table:
    has_confidence = not all(math.isnan(example.confidence) for example in examples)
    titles = ["Predicted", *(["Confidence"] if has_confidence else []), *map(quoted, examples[0].shown)]

    def row(example: Example) -> Row:
        line = [Cell(quoted(example.predicted, _LONGEST_CELL))]
        if has_confidence:
            line.append(Cell(percent(example.confidence)))
        line += [Cell(quoted(cell, _LONGEST_CELL)) for cell in example.shown.values()]
        return Row(Cell(quoted(example.actual, _LONGEST_CELL)), [line])

    columns = [Column("Actually"), *(Column(title, kind="prose") for title in titles)]
    return Table(title, columns, rows_within(map(row, examples), most_bytes))
