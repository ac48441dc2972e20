"""Segments: each against the rest, and against the baseline."""

from collections.abc import Iterator, Sequence

from f1report.analysis.comparison import Place
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.selection import ordered_columns, select_segments, shown_comparison
from f1report.render.blocks import Block, Cell, Column, Fold, Heading, Paragraph, Row, Table
from f1report.render.charts import ranges, series
from f1report.render.sections import cells
from f1report.text import quoted
from f1report.wording.page import segments as words
from f1report.wording.page.common import COLUMN, SEGMENT, left_out, more, short_names

_MOST_COLUMNS = 20
_MOST_CHARTS = 5


def blocks(e: Evaluation, most_folded: int) -> Iterator[Block]:
    columns = ordered_columns(e)[:_MOST_COLUMNS]
    if not columns:
        return
    yield Paragraph(words.about_segments(e))
    for position, column in enumerate(columns):
        selection = select_segments(e, column)
        yield Heading(f"By {quoted(column)}")
        if position < _MOST_CHARTS:
            is_time = e.segment_scales[column] == "time"
            yield series.periods(e, column) if is_time else ranges.segments(e, column, selection.in_view)
        label = f"Segments by {quoted(column)}"
        yield Table(label, _columns(e), list(_rows(e, column, selection.in_view)))
        rest = list(_rows(e, column, selection.rest[: most_folded // len(columns)]))
        if rest:
            yield Fold(more(len(rest), SEGMENT), [Table(label, _columns(e), rest)])
        yield from cells.notes(left_out(len(selection.in_view) + len(rest), len(selection.names), SEGMENT))
    yield from cells.notes(left_out(len(columns), len(e.focus.segments), COLUMN))


def _columns(e: Evaluation) -> list[Column]:
    metric = e.segment_metric
    columns = [
        Column("Segment"),
        cells.metric_column(e, metric),
        Column("Against the rest", "in points" if metric.percent else ""),
    ]
    comparison = shown_comparison(e)
    if comparison is not None:
        columns.append(cells.change_column(e, metric, comparison))
    return columns


def _rows(e: Evaluation, column: str, values: Sequence[str]) -> Iterator[Row]:
    metric = e.segment_metric
    comparison = shown_comparison(e)
    anchors = cells.segment_anchors(e, column)
    names = short_names(e.focus.segments[column], 60)
    for value in values:
        segment = e.focus.segments[column][value]
        line = [
            cells.score(metric, segment.metrics[metric.key]),
            cells.difference(segment.against_rest, segment.against_rest.verdict, metric),
        ]
        if comparison is not None:
            test = comparison.segments.get(column, {}).get(value)
            outcome = comparison.outcome(Place("segment", value, column))
            line.append(Cell("–") if test is None else cells.difference(test, outcome, metric))
        yield Row(Cell(names[value], words.size(e, segment)), [line], anchors[value])
