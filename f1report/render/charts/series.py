"""Charts over time: of segments that are periods, and of a history of reports."""

from collections.abc import Sequence
from typing import NamedTuple

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import Estimate
from f1report.analysis.selection import shown_models
from f1report.analysis.trend import Trend
from f1report.metrics.definition import Metric
from f1report.render.charts.drawing import Spec
from f1report.render.charts.figure import Figure, Key, draw, model_legend
from f1report.render.charts.plots import Dot, Line, Scale, plane, scale_around
from f1report.render.charts.ranges import hover
from f1report.render.styles import CLASS_LINES, MAIN_LINE, MARKER, Style, model_styles
from f1report.text import capital
from f1report.wording.page import segments as segment_words
from f1report.wording.page import trend as trend_words
from f1report.wording.page.common import short_names

_MOST_MODELS = 3
_MOST_DOTS = 60  # of one line; a longer one is drawn bare
_MOST_POINTS = 500  # the latest


class _Track(NamedTuple):
    """One line, with an estimate for each step of time."""

    estimates: Sequence[Estimate]
    style: Style
    ranges: bool = True


def periods(e: Evaluation, column: str) -> Figure:
    metric = e.segment_metric
    styles = model_styles(e)
    shown = shown_models(e, _MOST_MODELS)
    values = list(e.focus.segments[column])[-_MOST_POINTS:]
    tracks = []
    for model in shown:
        own = model.segments.get(column, {})
        estimates = [own[value].metrics[metric.key] if value in own else Estimate(float("nan")) for value in values]
        tracks.append(_Track(estimates, styles[model.name], ranges=model is e.focus))
    caption = segment_words.over_time_caption(e, column, len(values))
    return draw(caption, _over_time(values, tracks, metric), model_legend(e, shown, line=True))


def history(e: Evaluation, trend: Trend) -> Figure:
    series = trend.headline
    spec = _over_time(trend.labels, [_Track(series.values, MAIN_LINE)], series.metric, trend.test_set_changes)
    return draw(trend_words.headline_caption(e, trend), spec)


def class_history(e: Evaluation, trend: Trend, names: Sequence[str]) -> Figure:
    """The F1 of the first few of these classes."""
    styles = dict(zip(names, CLASS_LINES, strict=False))
    tracks = [_Track(trend.classes[name].values, style) for name, style in styles.items()]
    short = short_names(styles, 40)
    legend = [Key(short[name], style, line=True, dot=True) for name, style in styles.items()]
    spec = _over_time(trend.labels, tracks, e.metrics["f1"], trend.test_set_changes)
    return draw(trend_words.classes_caption(e, trend, list(styles)), spec, legend)


def _over_time(labels: Sequence[str], tracks: Sequence[_Track], metric: Metric, breaks: Sequence[int] = ()) -> Spec:
    """Lines over steps of time, with an upright line before each of `breaks`."""
    lines = [Line([(step, one.value) for step, one in enumerate(track.estimates)], track.style) for track in tracks]
    dots = []
    for track in tracks if len(labels) <= _MOST_DOTS else ():
        for step, one in enumerate(track.estimates):
            ends = (one.low, one.high) if track.ranges and one.has_range else None
            if one.defined:
                dots.append(Dot(step, one.value, track.style, hover(labels[step], metric, one), y_range=ends))
    heights = [y for line in lines for _, y in line.points] + [end for dot in dots for end in dot.y_range or ()]
    y = scale_around(heights, capital(metric.title), metric.percent)
    lines += [Line([(step - 0.5, y.low), (step - 0.5, y.high)], MARKER) for step in breaks]
    x = Scale("", -0.5, len(labels) - 0.5, percent=False, ticks=list(enumerate(labels)))
    return plane(x, y, lines, dots, height=200)
