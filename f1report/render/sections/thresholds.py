"""Thresholds and confidence."""

from collections.abc import Iterator, Sequence

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import CoveragePoint, ModelResult, OperatingPoint, ThresholdAdvice
from f1report.analysis.selection import automation_steps, ranked_models
from f1report.metrics.definition import Metric
from f1report.render.blocks import Block, Cell, Column, Fold, Paragraph, Row, Segment, StackedBar, StackedBars, Table
from f1report.render.charts import curves, cuts
from f1report.render.sections import cells
from f1report.text import count
from f1report.wording.figures import per_thousand
from f1report.wording.page import thresholds as words
from f1report.wording.page.common import MODEL, left_out
from f1report.wording.page.costs import unit
from f1report.wording.page.runs import typical_run
from f1report.wording.vocabulary import Vocabulary

_MOST_MODELS = 20
_AUTOMATION_STEPS = 4
_COUNT_COLUMNS = (Column("Found", kind="spare"), Column("Missed"), Column("False alarms"))


def blocks(e: Evaluation) -> Iterator[Block]:
    found = [*_cuts(e), *_automation(e), *_curves(e)]
    if found:
        yield from cells.notes(typical_run(e))
        yield from found


def _cuts(e: Evaluation) -> Iterator[Block]:
    """A table of cuts for each model with a score to cut. All but the first are folded."""
    advised = [(model, model.threshold) for model in ranked_models(e) if model.threshold is not None]
    if not advised:
        return
    (first, advice), *others = advised[:_MOST_MODELS]
    yield Paragraph(words.about_cuts(e, advice))
    if e.objective.target is not None:
        yield Paragraph(words.about_target(e, e.objective.target))
        yield _at_target(e, advised[:_MOST_MODELS])
    yield from _choices(e, first, advice)
    if first is e.focus:
        yield cuts.cost(e, advice) if advice.metric == "cost" else cuts.scores(e, advice)
    for model, own in others:
        yield Fold(f"The cuts of {Vocabulary(e).model(model.name)}", list(_choices(e, model, own)))
    yield from cells.notes(left_out(_MOST_MODELS, len(advised), MODEL))


def _choices(e: Evaluation, model: ModelResult, advice: ThresholdAdvice) -> Iterator[Block]:
    metrics = [e.metrics[key] for key in dict.fromkeys(["precision", "recall", advice.metric])]
    rows = []
    for point in advice.choices:
        remarks = words.remarks(e, advice, point)
        rows.append(Row(Cell(words.cut(point), remarks), [_point_cells(e, point, metrics)], picked=bool(remarks)))
    columns = [Column("Cut"), *_COUNT_COLUMNS, *(_point_column(e, metric) for metric in metrics)]
    yield Paragraph(words.best_cut(e, model, advice))
    yield Table(f"Cuts of {Vocabulary(e).model(model.name)}", columns, rows, compact=True)


def _at_target(e: Evaluation, advised: Sequence[tuple[ModelResult, ThresholdAdvice]]) -> Table:
    metrics = [e.metrics["precision"], e.metrics["recall"]]
    names = cells.model_cells(e)
    rows = []
    for model, advice in advised:
        head = names[model.name]._replace(small=words.cut_for_target(model, advice))
        rows.append(Row(head, [_point_cells(e, advice.in_use, metrics)]))
    columns = [Column("Model"), *_COUNT_COLUMNS, *(cells.metric_column(e, metric) for metric in metrics)]
    return Table("Each model at the target", columns, rows)


def _point_column(e: Evaluation, metric: Metric) -> Column:
    column = cells.metric_column(e, metric)
    return column._replace(small=unit(e)) if metric.key == "cost" else column


def _point_cells(e: Evaluation, point: OperatingPoint, metrics: Sequence[Metric]) -> list[Cell]:
    line = [Cell(count(size)) for size in (point.tp, point.fn, point.fp)]
    for metric in metrics:
        value = point.metrics[metric.key]
        line.append(Cell(per_thousand(e, value) if metric.key == "cost" else metric.show(value)))
    return line


def _automation(e: Evaluation) -> Iterator[Block]:
    if e.focus.automation is None:
        return
    bars = [_coverage_bar(point, point == e.focus.automation) for point in automation_steps(e.focus, _AUTOMATION_STEPS)]
    legend = {"right": "Right", "wrong": "Wrong", "passed": "Left to a person"}
    yield StackedBars(*words.automation_caption(e), legend, bars)


def _coverage_bar(point: CoveragePoint, picked: bool) -> StackedBar:
    right = point.share * point.accuracy.value
    shares = {"right": right, "wrong": point.share - right, "passed": 1 - point.share}
    segments = [Segment(look, round(100 * share, 1)) for look, share in shares.items()]
    return StackedBar(words.confidence_level(point), words.handled(point), segments, picked)


def _curves(e: Evaluation) -> Iterator[Block]:
    if curves.with_curves(e):
        yield Paragraph(words.about_curves(e))
        yield curves.precision_recall(e)
        yield curves.roc(e)
    calibration = curves.calibration(e)
    if calibration is not None:
        yield calibration
