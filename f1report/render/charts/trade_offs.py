"""Charts of how precision and recall make F1."""

import math

import numpy as np

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.scoreboard import weakest_first
from f1report.analysis.selection import shown_models
from f1report.render.charts.figure import PRECISION, RECALL, Figure, Key, class_dots, draw
from f1report.render.charts.plots import Dot, Line, Scale, plane
from f1report.render.styles import DRAWN_MODELS, GUIDE, MAIN_LINE, REFERENCE_LINE, model_styles
from f1report.text import capital
from f1report.wording.page import classes as words
from f1report.wording.page.meaning import harmonic_mean_caption

_MOST_DOTS = 150


def precision_and_recall(e: Evaluation) -> Figure | None:
    """The classes of the model in focus, or the positive class of each model, among curves of equal F1."""
    styles = model_styles(e)
    if e.positive is None:
        classes = weakest_first(e.task, e.focus)
        dots = [dot for c in classes[:_MOST_DOTS] for dot in class_dots(c, styles[e.focus_name], c.name, c.name)]
        caption = words.plane_of_classes(e, classes, _MOST_DOTS)
    else:
        models = shown_models(e, DRAWN_MODELS)
        dots = [dot for m in models for dot in class_dots(m.classes[e.positive], styles[m.name], m.name, m.name)]
        caption = words.plane_of_models(e, e.focus.classes[e.positive], len(models))
    if not dots:
        return None
    # Zoomed to the corner where the dots are.
    lowest = min(min(dot.x, dot.y) for dot in dots)
    low = min(0.8, max(0, math.floor(10 * lowest - 0.5) / 10))
    step = 0.05 if low >= 0.7 else 0.1 if low >= 0.4 else 0.2
    curves = [_equal_f1(f1, low) for f1 in np.arange(1 - step, 0.01, -step).tolist() if f1 > low + step / 2]
    return draw(caption, plane(RECALL._replace(low=low), PRECISION._replace(low=low), curves, dots, 270))


def _equal_f1(f1: float, low: float) -> Line:
    start = max(f1 / (2 - f1), low)
    recall = np.geomspace(start, min(f1 * start / (2 * start - f1), 1), 24)
    precision = f1 * recall / (2 * recall - f1)
    return Line(list(zip(recall, precision, strict=True)), GUIDE, f"F1 {f1:.0%}")


def harmonic_mean(e: Evaluation) -> Figure:
    """F1 and the plain mean, as the weaker of the example class's precision and recall varies."""
    c = e.focus.classes[e.example_class]
    varied, held = sorted(("precision", "recall"), key=lambda key: c.metrics[key].value)
    level = c.metrics[held].value if c.tp else 1.0
    x = np.linspace(0, 1, 41) ** 2
    lines = [
        Line([(0, level / 2), (1, (1 + level) / 2)], REFERENCE_LINE),
        Line(list(zip(x, 2 * x * level / (x + level), strict=True)), MAIN_LINE),
    ]
    legend = [Key("F1", MAIN_LINE, line=True), Key("Plain mean", REFERENCE_LINE, line=True)]
    dots = []
    if c.tp:
        style = model_styles(e)[e.focus_name]
        dots.append(Dot(c.metrics[varied].value, c.metrics["f1"].value, style, "This model"))
        legend.append(Key("This model", style, dot=True))
    spec = plane(Scale(capital(varied)), Scale("Combined score"), lines, dots, 220)
    return draw(harmonic_mean_caption(held, level, varied), spec, legend)
