"""What the metrics mean: F1 step by step, and then every other metric that the report shows."""

from collections.abc import Iterator

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import ClassResult, Estimate
from f1report.metrics.definition import Metric
from f1report.render.blocks import (
    Block,
    Bullets,
    Cell,
    Column,
    Formula,
    Heading,
    MetricFold,
    Paragraph,
    Row,
    Table,
    Tile,
    Tiles,
)
from f1report.render.charts import trade_offs
from f1report.text import capital, percent
from f1report.wording.figures import span
from f1report.wording.page import meaning as words
from f1report.wording.page.explanations import Explanation, explanations
from f1report.wording.vocabulary import Vocabulary

_TAUGHT = ("precision", "recall", "f1")


def blocks(e: Evaluation) -> Iterator[Block]:
    chart = trade_offs.harmonic_mean(e)
    explained = explanations(e)
    c = e.focus.classes[e.example_class]
    yield Paragraph(words.opening(e))

    # A headline that is no form of F1 cannot wait for the end.
    leading = [] if e.headline.key in (*_TAUGHT, e.objective.main_f1.key) else [e.headline.key]
    for key in leading:
        yield from _in_the_open(explained[key])

    outcomes = words.outcomes(e, c)
    yield Heading("Four outcomes" if len(outcomes) == 4 else "Three outcomes")
    yield Paragraph(words.about_outcomes(e))
    yield Tiles([Tile(*outcome) for outcome in outcomes])
    yield from _in_the_open(explained["precision"])
    yield from _in_the_open(explained["recall"])

    yield Heading("F1", "m-f1")
    yield Paragraph(explained["f1"].question, "question")
    yield Paragraph(words.about_f1(e, c))
    yield from (Formula("F1", *form) for form in words.forms_of_f1(c))

    yield Heading("Why not the plain mean?")
    yield Paragraph(words.WHY_NOT_THE_PLAIN_MEAN)
    yield from _tricks(e, c)
    yield chart
    yield Paragraph(words.TWO_SPEEDS)

    yield Heading(f"Three ways to average over {Vocabulary(e).label.many}")
    yield Bullets(words.averages(e))
    yield Paragraph(words.why_averages_differ(e))

    yield Heading("When F1 is the wrong yardstick")
    yield Bullets(words.limits_of_f1(e, c))
    lifts = words.what_would_raise_f1(e, c)
    if lifts:
        yield Paragraph(lifts, lead="What would raise it:")

    yield from _ranges(e)
    yield Heading("The other metrics")
    yield from (_folded(one) for key, one in explained.items() if key not in (*_TAUGHT, *leading))


def _tricks(e: Evaluation, c: ClassResult) -> Iterator[Block]:
    tricks = words.tricks(e, c)
    rows = []
    for what, one in tricks.items():
        scores = (one.precision, one.recall, one.plain_mean, one.f1)
        rows.append(Row(Cell(what), [[Cell(percent(score)) for score in scores]]))
    if rows:
        columns = [Column(title) for title in ("A model that…", "Precision", "Recall", "Plain mean", "F1")]
        yield Table("Three models", columns, [*rows[:-1], rows[-1]._replace(picked=True)])


def _ranges(e: Evaluation) -> Iterator[Block]:
    has_verdicts = bool(e.comparisons or e.focus.segments)
    yield Heading("Ranges and verdicts" if has_verdicts else "Ranges", "ranges")
    yield Paragraph(words.about_ranges(e))
    if has_verdicts:
        yield Paragraph(words.about_verdicts(e))


def _in_the_open(one: Explanation) -> Iterator[Block]:
    yield Heading(capital(one.metric.title), f"m-{one.metric.key}")
    yield Paragraph(one.question, "question")
    yield from _body(one)


def _folded(one: Explanation) -> MetricFold:
    metric = one.metric
    value = metric.show(one.estimate.value)
    return MetricFold(
        metric.key, capital(metric.title), value, _span(metric, one.estimate), one.question, list(_body(one))
    )


def _span(metric: Metric, estimate: Estimate) -> str:
    if not estimate.defined:
        return ""
    return span(metric, estimate) if estimate.has_range else "no range"


def _body(one: Explanation) -> Iterator[Block]:
    yield Formula(capital(one.metric.title), one.top, one.bottom, one.worked)
    yield Paragraph(one.reading)
    yield Paragraph(one.misleads, "note", lead="When it misleads.")
