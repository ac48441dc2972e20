"""Charts of how precision and recall make F1."""

import math

import numpy as np

from f1report.analysis.evaluation import Figures
from f1report.analysis.findings import weakest_first
from f1report.render.cells import shown_models
from f1report.render.charts.figure import BEST_MODELS, PRECISION, RECALL, Figure, Key, class_dots, drawn_of
from f1report.render.charts.plots import Dot, Line, Scale, plane
from f1report.render.styles import DASHED, DRAWN_MODELS, GUIDE, METRIC_LINES, MUTED, Style, model_styles
from f1report.text import capital, class_name, percent, plural, quoted

_MOST_DOTS = 150


def precision_and_recall(e: Figures) -> Figure | None:
    title, what, dots = _classes(e) if e.positive is None else _models(e, e.positive)
    if not dots:
        return None
    # Zoomed to the corner where the dots are.
    low = min(0.8, max(0, math.floor(10 * min(min(dot.x, dot.y) for dot in dots) - 0.5) / 10))
    step = 0.05 if low >= 0.7 else 0.1 if low >= 0.4 else 0.2
    curves = [_equal_f1(f1, low) for f1 in np.arange(1 - step, 0.01, -step) if f1 > low + step / 2]
    how = f"{what} Top right is best: left means misses, and low means false alarms. F1 is the same along a grey curve."
    return Figure(title, how, plane(RECALL._replace(low=low), PRECISION._replace(low=low), curves, dots, 270))


def _equal_f1(f1: float, low: float) -> Line:
    start = max(f1 / (2 - f1), low)
    recall = np.geomspace(start, min(f1 * start / (2 * start - f1), 1), 24)
    return Line(list(zip(recall, f1 * recall / (2 * recall - f1), strict=True)), GUIDE, f"F1 {f1:.0%}")


def _classes(e: Figures) -> tuple[str, str, list[Dot]]:
    classes, style, noun = weakest_first(e.task, e.focus), model_styles(e)[e.focus_name], e.class_noun
    missing, alarming = sum(c.fn > c.fp for c in classes), sum(c.fp > c.fn for c in classes)
    title = f"No {noun} leans towards misses or false alarms"
    if missing or alarming:
        kinds = "Misses outnumber false alarms" if missing >= alarming else "False alarms outnumber misses"
        title = f"{kinds} for {max(missing, alarming):,} of {plural(len(classes), noun)}"
    what = f"Each dot is a {noun}{f', for {quoted(e.focus_name)}' if e.comparisons else ''}."
    what += drawn_of(_MOST_DOTS, len(classes), noun, "the weakest")
    if unsaid := sum(not c.tp + c.fp for c in classes):
        what += f" Left out: {plural(unsaid, noun)} never predicted."
    return title, what, [dot for c in classes[:_MOST_DOTS] for dot in class_dots(c, style, c.name)]


def _models(e: Figures, positive: str) -> tuple[str, str, list[Dot]]:
    models, styles, c = shown_models(e, DRAWN_MODELS), model_styles(e), e.focus.classes[positive]
    skills = [f"finding {class_name(positive)}", "avoiding false alarms"][:: 1 if c.fp > c.fn else -1]
    relation = "has equal precision and recall" if c.fp == c.fn else f"is better at {skills[0]} than at {skills[1]}"
    what = "Each dot is a model." if e.comparisons else "The dot is the model."
    what += drawn_of(len(models), len(e.models), "model", BEST_MODELS)
    dots = [dot for model in models for dot in class_dots(model.classes[positive], styles[model.name], model.name)]
    return f"{quoted(e.focus_name)} {relation}", what, dots


def harmonic_mean(e: Figures) -> Figure:
    c = e.focus.classes[e.example_class]
    own = sorted((c.metrics[key].value, key) for key in ("precision", "recall"))
    (weak, varied), (strong, held) = own if c.tp else ((0, "precision"), (1, "recall"))
    x, f1, mean = np.linspace(0, 1, 41) ** 2, METRIC_LINES["f1"], Style(MUTED, dash=DASHED)
    lines = [
        Line([(0, strong / 2), (1, (1 + strong) / 2)], mean),
        Line(list(zip(x, 2 * x * strong / (x + strong), strict=True)), f1),
    ]
    dots = [Dot(weak, c.metrics["f1"].value, model_styles(e)[e.focus_name], "This model")] if c.tp else []
    how = (
        f"{capital(held)} is held at {percent(strong)} while {varied} varies. With no {varied} at all, "
        f"the plain mean still gives {percent(strong / 2)}, and F1 gives nothing."
    )
    legend = [Key("F1", f1, "line"), Key("Plain mean", mean, "line"), *(Key(d.hover, d.style, "dot") for d in dots)]
    spec = plane(Scale(capital(varied)), Scale("Combined score"), lines, dots, 220)
    return Figure("F1 stays near the weaker of the two", how, spec, legend)
