"""The trend over earlier reports."""

from collections.abc import Iterator

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.selection import select_trend_classes
from f1report.analysis.trend import Series, Trend
from f1report.render.blocks import Block, Cell, Column, Paragraph, Row, Table
from f1report.render.charts import series as charts
from f1report.render.sections import cells
from f1report.text import capital, quoted
from f1report.wording.figures import named
from f1report.wording.page import trend as words
from f1report.wording.page.common import left_out, sentences, short_names
from f1report.wording.trend import trend_sentence
from f1report.wording.vocabulary import Vocabulary


def blocks(e: Evaluation) -> Iterator[Block]:
    trend = e.trend
    if trend is None:
        return
    names = select_trend_classes(e, trend).in_view
    yield Paragraph(sentences(trend_sentence(e), words.about_classes(e, trend)))
    yield charts.history(e, trend)
    if names:
        yield charts.class_history(e, trend, names)

    label = Vocabulary(e).label
    short = short_names(names, 60)
    rows = [Row(Cell(capital(named(trend.headline.metric))), [_line(trend, trend.headline)], picked=True)]
    rows += [Row(Cell(short[name], "F1"), [_line(trend, trend.classes[name])]) for name in names]
    columns = [
        Column("Score"),
        Column("First", quoted(trend.labels[0], 16)),
        Column("Previous", quoted(trend.labels[-2], 16)),
        Column("Now"),
        Column("Slide", "along a fitted line"),
    ]
    yield Table("The trend", columns, rows)
    yield from cells.notes(left_out(len(names), len(trend.classes), label))


def _line(trend: Trend, series: Series) -> list[Cell]:
    line = [cells.score(series.metric, one if one.defined else None) for one in (series.values[0], *series.values[-2:])]
    if series.slide is None:
        return [*line, Cell("–")]
    fall = f"{series.metric.show_change(series.slide.change.value)} worse"
    return [*line, Cell(fall, words.slide(trend, series, series.slide), "worse")]
