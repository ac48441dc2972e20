"""Charts of what moving the threshold does: to precision, recall and F1, or to the cost."""

import math
from collections.abc import Callable
from typing import NamedTuple

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import OperatingPoint, ThresholdAdvice
from f1report.render.charts.figure import Figure, Key, draw
from f1report.render.charts.plots import Dot, Line, Scale, plane, scale_around
from f1report.render.styles import MAIN_LINE, MARKER, PRECISION_LINE, RECALL_LINE, REFERENCE_LINE
from f1report.text import bare, capital
from f1report.wording.figures import COSTED_ROWS
from f1report.wording.page import thresholds as words
from f1report.wording.page.costs import unit

_CROWDED = 0.04  # of a plain axis: cuts that are closer cannot be told apart
_NEAREST = 1e-9  # to 0 or 1, on a stretched axis
_COST_HEADROOM = 2.5  # times the cost in use. Extreme cuts cost so much more that they would flatten the rest.


class _Axis(NamedTuple):
    scale: Scale
    place: Callable[[float], float]

    @property
    def stretched(self) -> bool:
        return bool(self.scale.ticks)

    def of(self, point: OperatingPoint) -> float:
        return self.place(point.threshold or 0)

    def holds(self, point: OperatingPoint) -> bool:
        return point.threshold is not None and self.scale.low <= self.of(point) <= self.scale.high


def scores(e: Evaluation, advice: ThresholdAdvice) -> Figure:
    axis = _axis(advice)
    metric = advice.gain.metric if advice.gain.metric.percent else e.metrics["f1"]
    styles = {"precision": PRECISION_LINE, "recall": RECALL_LINE, metric.key: MAIN_LINE}
    sweep = list(filter(axis.holds, advice.sweep))
    lines = [Line([(axis.of(point), point.metrics[key]) for point in sweep], style) for key, style in styles.items()]
    y = Scale("Score")
    best = Dot(axis.of(advice.best), advice.best.metrics[metric.key], MAIN_LINE, f"Best cut: {words.cut(advice.best)}")
    legend = [Key(capital(e.metrics[key].title), style, line=True) for key, style in styles.items()]
    spec = plane(axis.scale, y, [*lines, *_in_use(axis, advice, y)], [best])
    return draw(words.cuts_caption(e, advice, axis.stretched), spec, legend)


def cost(e: Evaluation, advice: ThresholdAdvice) -> Figure:
    axis = _axis(advice)
    nothing = COSTED_ROWS * next(floor.value for floor in e.focus.do_nothing if floor.metric == "cost")
    curve = [(axis.of(point), COSTED_ROWS * point.metrics["cost"]) for point in advice.sweep if axis.holds(point)]
    ceiling = max(1.1 * nothing, _COST_HEADROOM * COSTED_ROWS * advice.in_use.metrics["cost"])
    curve = [(x, height) for x, height in curve if height <= ceiling]
    y = scale_around([0, nothing, *(height for _, height in curve)], bare(f"Cost {unit(e)}"), percent=False)
    lines = [Line([(axis.scale.low, nothing), (axis.scale.high, nothing)], REFERENCE_LINE), Line(curve, MAIN_LINE)]
    hover = f"Cheapest cut: {words.cut(advice.best)}"
    best = Dot(axis.of(advice.best), COSTED_ROWS * advice.best.metrics["cost"], MAIN_LINE, hover)
    legend = [Key("Cost", MAIN_LINE, line=True), Key("Doing nothing", REFERENCE_LINE, line=True)]
    spec = plane(axis.scale, y, [*lines, *_in_use(axis, advice, y)], [best])
    return draw(words.cost_caption(e, advice, axis.stretched), spec, legend)


def _in_use(axis: _Axis, advice: ThresholdAdvice, y: Scale) -> list[Line]:
    if not axis.holds(advice.in_use):
        return []
    return [Line([(axis.of(advice.in_use), y.low), (axis.of(advice.in_use), y.high)], MARKER)]


def _axis(advice: ThresholdAdvice) -> _Axis:
    """A plain axis, or one of log odds where the cuts worth choosing from would crowd at an end of it."""
    every = [point.threshold for point in (*advice.sweep, *advice.choices) if point.threshold is not None]
    if min(every) < 0 or max(every) > 1:
        return _Axis(scale_around(every, "Cut", percent=False), float)
    choices = [point.threshold for point in advice.choices if point.threshold is not None and 0 < point.threshold < 1]
    if max(sum(cut < _CROWDED for cut in choices), sum(cut > 1 - _CROWDED for cut in choices)) < 2:
        return _Axis(scale_around([0, *every], "Cut", percent=False), float)
    ends = [*choices, advice.best.threshold or 0]
    low = math.floor(_log_odds(min(ends)) - 0.2)
    high = math.ceil(_log_odds(max(ends)) + 0.2)
    ticks = [(power, _name_of(power)) for power in range(low, high + 1)]
    return _Axis(Scale("Cut", low, high, percent=False, ticks=ticks), _log_odds)


def _log_odds(cut: float) -> float:
    """The log odds to base 10, which puts 0.01 at about -2 and 0.99 at about 2."""
    cut = min(max(cut, _NEAREST), 1 - _NEAREST)
    return math.log10(cut / (1 - cut))


def _name_of(power: int) -> str:
    """The cut with these log odds, to one significant digit of its distance from 0 or 1."""
    return f"{1 / (1 + 10.0**-power):.{max(abs(power), 1)}f}"
