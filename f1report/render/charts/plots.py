"""The two kinds of Altair chart in the report: rows of intervals, and lines and dots on a plane.

Sizes are fixed and text is fitted here, so a chart does not depend on the fonts of the machine that draws it. Users'
text is only ever a value in the data, never a field name or part of a scale.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import altair as alt

from f1report.analysis.results import Estimate
from f1report.render.cells import display_width
from f1report.render.charts.drawing import Spec
from f1report.render.charts.svg import HOVER
from f1report.render.styles import GUIDE, INK, MUTED, Style
from f1report.text import printable

WIDTH, FONT = 400, 13  # a phone shows it at 358 px, where the text is still over 11 px
_MOST_LABELS = 10
_COLOR, _TEXT = alt.Color("color:N", scale=None), alt.Text("text:N")
_CONFIG = {
    "font": "Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "text": {"fontSize": FONT, "baseline": "middle", "color": INK, "aria": False},
    "line": {"aria": False},
    "rule": {"aria": False},
    "axis": {
        "labelFontSize": FONT,
        "titleFontSize": FONT,
        "titleFontWeight": "normal",
        "labelColor": MUTED,
        "titleColor": MUTED,
        "gridColor": "#e9e9e6",
        "domain": False,
        "ticks": False,
        "labelPadding": 7,
        "titlePadding": 8,
        "labelOverlap": True,
        "labelSeparation": 6,
        "labelFlush": False,
    },
}


class Scale(NamedTuple):
    title: str
    low: float = 0.0
    high: float = 1.0
    percent: bool = True

    def of(self, channel: Any, field: str) -> Any:
        axis = {"title": self.title, "format": "~%" if self.percent else "~g", "tickCount": 5}
        return channel(
            field, type="quantitative", scale={"domain": [self.low, self.high], "nice": False, "zero": False}, axis=axis
        )

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)


class Interval(NamedTuple):
    estimate: Estimate
    style: Style
    hover: str


class Row(NamedTuple):
    label: str
    value: str
    intervals: Sequence[Interval]


class Line(NamedTuple):
    points: Sequence[tuple[float, float]]
    style: Style
    end_label: str = ""


class Dot(NamedTuple):
    x: float
    y: float
    style: Style
    hover: str
    label: str = ""


def text_width(text: str) -> float:
    """A generous guess, in pixels."""
    return FONT * sum(
        1 if c in "WMwm@%…" or display_width(c) > 1 else 0.57 if c.isascii() and not c.isupper() else 0.74 for c in text
    )


def fitted(text: str, room: float) -> str:
    return next(
        (short for most in range(min(len(text), 70), 3, -1) if text_width(short := printable(text, most)) <= room),
        printable(text, 4),
    )


def interval_rows(rows: Sequence[Row], title: str, percent: bool) -> Spec:
    """Each label sits above its intervals, where it has the whole width."""
    inner, top, labels, marks = WIDTH - 40, 0, [], []
    for row in rows:
        text = fitted(row.label, inner - text_width(row.value) - 12)
        labels.append({"top": top, "y": top + 13, "text": text, "value": row.value})
        for estimate, style, hover in row.intervals:
            top += 13
            if estimate.defined:
                low, high = estimate[1:] if estimate.has_range else (estimate.value, estimate.value)
                marks.append({"x": estimate.value, "low": low, "high": high, "y": top + 16, **_look(style, hover)})
        top += 28
    low, high = min((m["low"] for m in marks), default=0), max((m["high"] for m in marks), default=1)
    step = 10.0 ** math.floor(math.log10(max(high - low, 0.02) / 2))
    low, high = math.floor(low / step) * step, math.ceil(high / step) * step
    scale, y = Scale(title, low - step * (low == high), high, percent), _pixels(alt.Y, "y")
    ends = scale.of(alt.X, "low"), alt.X2("high")
    layers = [
        _layer("labels").mark_rule(color=GUIDE.color).encode(_pixels(alt.Y, "top")),
        _layer("marks").mark_rule(strokeWidth=2.5, opacity=0.55).encode(*ends, y, _COLOR),
        _dots("marks").encode(scale.of(alt.X, "x"), y),
        _layer("labels").mark_text(align="left", x=0).encode(y, _TEXT),
        _layer("labels").mark_text(align="right", x=inner, color=MUTED).encode(y, alt.Text("value:N")),
    ]
    return _spec(layers, {"marks": marks, "labels": labels}, inner, top, left=20)


def plane(x: Scale, y: Scale, lines: Sequence[Line], dots: Sequence[Dot] = (), height: int = 250) -> Spec:
    left = 62
    width = round(WIDTH - left - max(20, 8 + max(text_width(line.end_label) for line in lines)))
    points = [
        {"x": a, "y": b, "line": number, "order": order, "color": line.style.color, "width": line.style.width}
        for number, line in enumerate(lines)
        for order, (a, b) in enumerate(line.points)
        if not math.isnan(b)
    ]
    # A line that reaches the right edge is named in the margin, and any other where there is room by its end.
    ends = [Dot(*line.points[-1], line.style, "", line.end_label) for line in lines if line.end_label]
    inside = [end._replace(y=end.y + 0.03 * (y.high - y.low)) for end in ends if not math.isclose(end.x, x.high)]
    named = [dot._replace(label="") if number >= _MOST_LABELS else dot for number, dot in enumerate(dots)]
    labels = _placed([*named, *inside], x, y, width, height)
    for end in (end for end in ends if math.isclose(end.x, x.high)):
        labels.append({"x": width + 6, "y": height * (1 - y.share(end.y)), "text": end.label})
    dashes = {"domain": list(range(len(lines))), "range": [list(line.style.dash) for line in lines]}
    strokes = alt.StrokeDash("line:N", scale=dashes, legend=None), alt.StrokeWidth("width:Q", scale=None)
    position = x.of(alt.X, "x"), y.of(alt.Y, "y")
    layers = [_layer("lines").mark_line(strokeJoin="round").encode(*position, *strokes, _COLOR, alt.Order("order:Q"))]
    if dots:
        layers.append(_dots("dots", 70 if len(dots) < 30 else 24).encode(*position))
    if labels:
        layers.append(_layer("labels").mark_text(align="left").encode(_pixels(alt.X, "x"), _pixels(alt.Y, "y"), _TEXT))
    data = {"lines": points, "labels": labels, "dots": [{"x": d.x, "y": d.y, **_look(d.style, d.hover)} for d in dots]}
    return _spec(layers, data, width, height, left)


def _placed(dots: Sequence[Dot], x: Scale, y: Scale, width: int, height: int) -> list[dict[str, Any]]:
    """Labels for the earliest dots that have room beside them. The others keep their hover text."""
    spots = [(width * x.share(dot.x), height * (1 - y.share(dot.y))) for dot in dots]
    taken, labels = [(a - 5, b - 5, a + 5, b + 5) for a, b in spots], []
    for dot, (a, b) in zip(dots, spots, strict=True):
        if not (size := text_width(text := fitted(dot.label, 130))):
            continue
        for left, middle in ((a + 8, b), (a - 8 - size, b), (a - size / 2, b + 15), (a - size / 2, b - 15)):
            box = (left - 2, middle - 8, left + size + 2, middle + 8)
            inside = box[0] >= 0 and box[1] >= -10 and box[2] <= width and box[3] <= height
            if inside and not any(box[0] < t[2] and t[0] < box[2] and box[1] < t[3] and t[1] < box[3] for t in taken):
                taken.append(box)
                labels.append({"x": left, "y": middle, "text": text})
                break
    return labels


def _look(style: Style, hover: str) -> dict[str, Any]:
    return {"color": style.color, "shape": style.shape, "hover": HOVER + hover}


def _pixels(channel: Any, field: str) -> Any:
    return channel(field, type="quantitative", scale=None, axis=None)


def _layer(data: str) -> alt.Chart:
    return alt.Chart(alt.NamedData(data))


def _dots(data: str, size: int = 70) -> Any:
    chart = _layer(data).mark_point(filled=True, size=size, opacity=0.95, stroke="white", strokeWidth=0.7)
    return chart.encode(_COLOR, alt.Shape("shape:N", scale=None), alt.Description("hover:N"))


def _spec(layers: Sequence[alt.Chart], data: dict[str, Any], width: int, height: int, left: int) -> Spec:
    # Below the top level, Altair applies neither the caller's theme nor its limit on rows.
    drawn = [layer.to_dict(validate=False, context={"top_level": False}) for layer in layers]
    padding = {"left": left, "right": WIDTH - left - width, "top": 10, "bottom": 48}
    size = {"width": width, "height": height, "padding": padding, "autosize": "none"}
    return {"layer": drawn, "datasets": data, **size, "background": "white", "config": _CONFIG}
