"""Charts of scores with their intervals: per model, run, class and segment."""

from collections.abc import Mapping, Sequence

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import Estimate, ModelResult, Replicate
from f1report.analysis.selection import ranked_models, shown_models
from f1report.metrics.definition import Metric
from f1report.render.charts.drawing import Spec
from f1report.render.charts.figure import Figure, draw, model_legend
from f1report.render.charts.plots import Interval, Row, interval_rows
from f1report.render.styles import model_styles
from f1report.text import bare, capital, printable
from f1report.wording.figures import span
from f1report.wording.page import classes as class_words
from f1report.wording.page import models as model_words
from f1report.wording.page import runs as run_words
from f1report.wording.page import segments as segment_words
from f1report.wording.page.common import about_metric
from f1report.wording.vocabulary import Noun

_MOST_MODELS = 20
_MODELS_IN_A_ROW = 3
_MOST_ROWS = 12
_MOST_REPLICATES = 50  # of one model


def overview(e: Evaluation, most: int = _MOST_MODELS) -> Spec:
    """The models on the headline, or a lone model on its key metrics."""
    if e.comparisons:
        return _chart(e, [_model_row(e, model) for model in ranked_models(e, most)], e.headline)
    metrics = [e.metrics[key] for key in e.key_metrics if e.metrics[key].percent]
    rows = [_row(e, capital(metric.title), metric, {e.focus_name: e.focus.metrics[metric.key]}) for metric in metrics]
    return interval_rows(rows, "Score, with its 95% range", percent=True)


def models(e: Evaluation) -> Figure:
    return draw(model_words.overview_caption(e, min(len(e.models), _MOST_MODELS)), overview(e))


def replicates(e: Evaluation, of_model: Mapping[str, Sequence[Replicate]], noun: Noun) -> Figure:
    """A dot for each run or fold of each model, above the model's own score."""
    metric = e.headline
    styles = model_styles(e)
    rows = []
    for name, own in of_model.items():
        scores = [(one.name, one.metrics[metric.key].value) for one in own[:_MOST_REPLICATES]]
        dots = [
            Interval(Estimate(value), styles[name], f"{noun.title} {printable(label, 40)}: {metric.show(value)}")
            for label, value in scores
        ]
        rows.append(_model_row(e, e.by_name[name])._replace(scatter=dots))
    first = next(name for name, own in of_model.items() if own)
    return draw(run_words.caption(e, e.by_name[first], of_model[first], noun), _chart(e, rows, metric))


def classes(e: Evaluation, names: Sequence[str]) -> Figure:
    f1 = e.metrics["f1"]
    shown = shown_models(e, _MODELS_IN_A_ROW)
    rows = [
        _row(e, name, f1, {model.name: model.classes[name].metrics["f1"] for model in shown})
        for name in names[:_MOST_ROWS]
    ]
    return draw(class_words.ranges_caption(e, len(rows), len(shown)), _chart(e, rows, f1), model_legend(e, shown))


def segments(e: Evaluation, column: str, values: Sequence[str]) -> Figure:
    metric = e.segment_metric
    shown = shown_models(e, _MODELS_IN_A_ROW)
    rows = []
    for value in values[:_MOST_ROWS]:
        holders = [model for model in shown if value in model.segments.get(column, {})]
        estimates = {model.name: model.segments[column][value].metrics[metric.key] for model in holders}
        note = " (small)" if e.focus.segments[column][value].small else ""
        rows.append(_row(e, value, metric, estimates)._replace(note=note))
    caption = segment_words.caption(e, column, len(rows), len(shown))
    return draw(caption, _chart(e, rows, metric), model_legend(e, shown))


def hover(name: str, metric: Metric, estimate: Estimate) -> str:
    return f"{printable(name, 60)}: {metric.show(estimate.value)} ({span(metric, estimate)})"


def _model_row(e: Evaluation, model: ModelResult) -> Row:
    row = _row(e, model.name, e.headline, {model.name: model.metrics[e.headline.key]})
    return row._replace(note=" (baseline)") if e.comparisons and model.name == e.baseline else row


def _row(e: Evaluation, label: str, metric: Metric, by_model: dict[str, Estimate]) -> Row:
    """A row with an interval for each model. Its figure is that of the model in focus, if it is among them."""
    styles = model_styles(e)
    printed = by_model.get(e.focus_name) or next(iter(by_model.values()))
    intervals = [Interval(own, styles[name], hover(name, metric, own)) for name, own in by_model.items()]
    return Row(label, metric.show(printed.value), intervals)


def _chart(e: Evaluation, rows: Sequence[Row], metric: Metric) -> Spec:
    title = ", ".join(filter(None, [capital(metric.title), about_metric(e, metric)]))
    return interval_rows(rows, f"{bare(title)}, with 95% range", metric.percent)
