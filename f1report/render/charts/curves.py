"""Charts of scores: the cut, precision-recall and ROC curves, and calibration."""

from f1report.analysis.evaluation import Figures
from f1report.analysis.findings import calibration_sentence
from f1report.analysis.results import FEW_EXAMPLES, Curves, ModelResult
from f1report.metrics import METRICS
from f1report.render.cells import shown_models
from f1report.render.charts.drawing import Spec
from f1report.render.charts.figure import (
    BEST_MODELS,
    PRECISION,
    RECALL,
    Figure,
    Key,
    class_dots,
    drawn_of,
    model_legend,
)
from f1report.render.charts.plots import Dot, Line, Scale, plane
from f1report.render.styles import GUIDE, MARKER, METRIC_LINES, model_styles
from f1report.text import capital, class_name, percent, plural, printable, quoted

_MOST_MODELS = 4
_DIAGONAL = Line([(0, 0), (1, 1)], GUIDE)


def cuts(e: Figures) -> Figure | None:
    if (advice := e.focus.threshold) is None:
        return None
    styles = {advice.metric if key == "f1" else key: style for key, style in METRIC_LINES.items()}
    at = [cut.threshold or 0 for cut in advice.sweep]
    lines = [Line([(x, c.metrics[key]) for x, c in zip(at, advice.sweep, strict=True)], s) for key, s in styles.items()]
    how = "A stricter cut gives fewer false alarms, so precision rises, and more misses, so recall falls."
    if (used := advice.in_use.threshold) is not None:
        lines.append(Line([(used, 0), (used, 1)], MARKER))
        how += " The upright line is the cut in use."
    title, peak = METRICS[advice.metric].title, advice.best.metrics[advice.metric]
    dot = Dot(advice.best.threshold or 0, peak, METRIC_LINES["f1"], f"Best {title}: {percent(peak)}")
    low, high = (0, 1) if min(at) >= 0 and 0.5 < max(at) <= 1 else (min(at), max(at))
    spec = plane(Scale("Cut", low, high, percent=False), Scale("Precision, recall and F1"), lines, [dot])
    legend = [Key(capital(METRICS[key].title), style, "line") for key, style in styles.items()]
    return Figure(f"{title} peaks at a cut of {advice.best.threshold}", how, spec, legend)


def _with_curves(e: Figures) -> list[tuple[ModelResult, Curves]]:
    return [(model, model.curves) for model in shown_models(e, _MOST_MODELS) if model.curves]


def _curve_figure(e: Figures, key: str, how: str, spec: Spec) -> Figure:
    models, label, metric = [model for model, _ in _with_curves(e)], e.example_class, METRICS[key]
    values = {model.name: model.classes[label].metrics[key].value for model in models}
    best = max(values, key=values.__getitem__)
    level = f"{metric.title} {metric.show(values[best])}"
    title = f"{quoted(best)} ranks {class_name(label)} best, with {level}"
    if len(set(values.values())) == 1:
        title = f"For {class_name(label)}, the scores reach {level}"
    how += f" A marker is how a model answers now.{drawn_of(_MOST_MODELS, len(e.models), 'model', BEST_MODELS)}"
    return Figure(title, how, spec, model_legend(e, models, "both"))


def precision_recall(e: Figures) -> Figure | None:
    styles, lines, dots = model_styles(e), [], []
    for model, curves in _with_curves(e):
        lines.append(Line(curves.precision_recall, styles[model.name]))
        dots += class_dots(model.classes[e.example_class], styles[model.name], model.name, labelled=False)
    how = "Every possible cut, as a trade: finding more (right) usually costs precision (down). Higher is better."
    return _curve_figure(e, "average_precision", how, plane(RECALL, PRECISION, lines, dots)) if lines else None


def roc(e: Figures) -> Figure | None:
    styles, lines, dots = model_styles(e), [_DIAGONAL], []
    for model, curves in _with_curves(e):
        c, style = model.classes[e.example_class], styles[model.name]
        lines.append(Line(curves.roc, style))
        dots.append(Dot(c.fp / (c.fp + c.tn), c.tp / c.support, style, f"{printable(model.name)}, as it answers now"))
    how = "What each cut finds, against the false alarms it raises. Top left is best, and the diagonal is guessing."
    alarms = Scale("Share of other examples wrongly flagged")
    return _curve_figure(e, "roc_auc", how, plane(alarms, RECALL, lines, dots)) if dots else None


def calibration(e: Figures) -> Figure | None:
    if not (models := [model for model in shown_models(e, _MOST_MODELS) if model.calibration]):
        return None
    styles, lines, dots = model_styles(e), [_DIAGONAL], []
    for model in models:
        bins = [b for b in model.calibration if b.size >= FEW_EXAMPLES] or model.calibration
        lines.append(Line([(b.stated, b.happened) for b in bins], styles[model.name]))
        for stated, happened, size in bins:
            hover = f"Said {percent(stated)}, was {percent(happened)} ({plural(size, 'case')})"
            dots.append(Dot(stated, happened, styles[model.name], hover))
    title = calibration_sentence(e, e.focus if e.focus.calibration else models[0]).removesuffix(".")
    how = "On the diagonal, probabilities can be taken at their word. Below it they are too high, and above it too low."
    if len(dots) < sum(len(model.calibration) for model in models):
        how += f" Points that rest on under {FEW_EXAMPLES} examples are left out."
    spec = plane(Scale("Probability that the model gave"), Scale("How often it happened"), lines, dots)
    return Figure(title, how, spec, model_legend(e, models, "both"))
