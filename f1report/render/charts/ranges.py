"""Charts of scores with their intervals: per model, per class and per segment."""

from f1report.analysis.evaluation import Figures
from f1report.analysis.findings import weakest_first
from f1report.analysis.results import Estimate
from f1report.metrics import METRICS
from f1report.metrics.definition import Metric
from f1report.render.cells import ordered_classes, ordered_segments, ranked_models, shown_models, span
from f1report.render.charts.drawing import Spec
from f1report.render.charts.figure import BEST_MODELS, NEEDIEST, Figure, drawn_of, model_legend
from f1report.render.charts.plots import Interval, Row, interval_rows
from f1report.render.styles import model_styles
from f1report.text import capital, percent, plural, printable, quoted

_MOST_MODELS, _MODELS_IN_A_ROW, _MOST_ROWS = 20, 3, 10


def _row(e: Figures, label: str, metric: Metric, estimates: dict[str, Estimate]) -> Row:
    """`estimates` are by model. The figure printed is the focus model's, if it is among them."""
    styles, printed = model_styles(e), estimates.get(e.focus_name) or next(iter(estimates.values()))
    intervals = [
        Interval(own, styles[name], f"{printable(name)}: {metric.show(own.value)} ({span(metric, own)})")
        for name, own in estimates.items()
    ]
    return Row(label, metric.show(printed.value), intervals)


def _axis(metric: Metric) -> tuple[str, bool]:
    return f"{capital(metric.title)}, with its 95% range", metric.percent


def _whose(e: Figures) -> str:
    whose = f" The title and the figures on the right are for {quoted(e.focus_name)}." if e.comparisons else ""
    return whose + drawn_of(_MODELS_IN_A_ROW, len(e.models), "model", BEST_MODELS)


def overview(e: Figures) -> Spec:
    """The models on the headline, or a lone model on its key metrics."""
    if not e.comparisons:
        metrics = [METRICS[key] for key in e.key_metrics if METRICS[key].percent]
        rows = [_row(e, capital(m.title), m, {e.focus_name: e.focus.metrics[m.key]}) for m in metrics]
        return interval_rows(rows, "Score, with its 95% range", percent=True)
    rows = [
        _row(e, m.name + " (baseline)" * (m.name == e.baseline), e.headline, {m.name: m.metrics[e.headline.key]})
        for m in ranked_models(e, _MOST_MODELS)
    ]
    return interval_rows(rows, *_axis(e.headline))


def models(e: Figures) -> Figure | None:
    if not e.comparisons:
        return None
    metric, (first, second, *_) = e.headline, ranked_models(e)
    lead = abs(first.metrics[metric.key].value - second.metrics[metric.key].value)
    title = f"No model leads on {metric.title}"
    if lead > 0:
        title = f"{quoted(first.name)} leads on {metric.title}, by {metric.show_gap(lead)}{metric.gap_unit}"
        close = second.name in e.standing.close if e.standing else e.comparisons[0].overall.verdict == "unclear"
        title += ", which may be chance" if close else ""
    how = "The dot is the score, and the line is how far chance could move it."
    if all(comparison.paired for comparison in e.comparisons):
        how += " Lines can overlap even when a gap is real, since the verdict compares the models example by example."
    return Figure(title, how + drawn_of(_MOST_MODELS, len(e.models), "model", BEST_MODELS), overview(e))


def classes(e: Figures) -> Figure | None:
    if len(e.task.classes) < 3:
        return None
    f1, shown = METRICS["f1"], shown_models(e, _MODELS_IN_A_ROW)
    rows = [
        _row(e, c.name, f1, {model.name: model.classes[c.name].metrics["f1"] for model in shown})
        for c in ordered_classes(e)[:_MOST_ROWS]
    ]
    ranked = weakest_first(e.task, e.focus)
    values = [c.metrics["f1"].value for c in ranked if not c.too_few or ranked[0].too_few]
    least, most, count = percent(min(values)), percent(max(values)), plural(len(values), e.class_noun)
    title = (
        f"F1 is {least} for every {e.class_noun}" if least == most else f"F1 runs from {least} to {most} across {count}"
    )
    title += " with enough examples" if len(values) < len(ranked) else ""
    how = f"A long line means few examples, and so less certainty.{_whose(e)}"
    how += drawn_of(len(rows), len(e.task.classes), e.class_noun, NEEDIEST)
    return Figure(title, how, interval_rows(rows, *_axis(f1)), model_legend(e, shown, "dot"))


def segments(e: Figures, column: str) -> Figure:
    metric, shown, ordered = e.segment_metric, shown_models(e, _MODELS_IN_A_ROW), ordered_segments(e, column)
    rows = []
    for value, segment in ordered[:_MOST_ROWS]:
        own = {m.name: m.segments[column][value].metrics[metric.key] for m in shown if value in m.segments[column]}
        rows.append(_row(e, value + " (small)" * segment.small, metric, own))
    lagging = [quoted(value) for value, segment in ordered if segment.against_rest.verdict == "worse"]
    title = (
        f"{len(lagging):,} segments lag the rest"
        if lagging[1:]
        else f"{next(iter(lagging), 'No segment')} lags the rest"
    )
    how = f"Small segments have long lines, so a low dot alone proves little.{_whose(e)}"
    how += drawn_of(len(rows), len(ordered), "segment", NEEDIEST)
    return Figure(f"{title} beyond chance", how, interval_rows(rows, *_axis(metric)), model_legend(e, shown, "dot"))
