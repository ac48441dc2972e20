"""Charts of scores over all cuts: precision-recall and ROC curves, and calibration."""

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import FEW_EXAMPLES, Curves, ModelResult
from f1report.analysis.selection import shown_models
from f1report.render.charts.figure import PRECISION, RECALL, Figure, class_dots, draw, model_legend
from f1report.render.charts.plots import Dot, Line, Scale, plane
from f1report.render.styles import GUIDE, model_styles
from f1report.text import percent, plural, printable
from f1report.wording.page import thresholds as words

_MOST_MODELS = 4
_DIAGONAL = Line([(0, 0), (1, 1)], GUIDE)


def with_curves(e: Evaluation) -> list[tuple[ModelResult, Curves]]:
    """The models to draw, each with its curves."""
    return [(model, model.curves) for model in shown_models(e, _MOST_MODELS) if model.curves]


def precision_recall(e: Evaluation) -> Figure:
    styles = model_styles(e)
    models = [model for model, _ in with_curves(e)]
    lines = [Line(curves.precision_recall, styles[model.name]) for model, curves in with_curves(e)]
    dots = [dot for m in models for dot in class_dots(m.classes[e.example_class], styles[m.name], m.name)]
    spec = plane(RECALL, PRECISION, lines, dots)
    return draw(words.precision_recall_caption(e, models), spec, model_legend(e, models, line=True))


def roc(e: Evaluation) -> Figure:
    styles = model_styles(e)
    models = [model for model, _ in with_curves(e)]
    lines = [Line(curves.roc, styles[model.name]) for model, curves in with_curves(e)]
    dots = []
    for model in models:
        c = model.classes[e.example_class]
        hover = f"{printable(model.name, 60)}, as it answers now"
        dots.append(Dot(c.fp / (c.fp + c.tn), c.tp / c.support, styles[model.name], hover))
    spec = plane(Scale("Share of all others wrongly flagged"), RECALL, [_DIAGONAL, *lines], dots)
    return draw(words.roc_caption(e, models), spec, model_legend(e, models, line=True))


def calibration(e: Evaluation) -> Figure | None:
    models = [model for model in shown_models(e, _MOST_MODELS) if model.calibration]
    if not models:
        return None
    styles = model_styles(e)
    lines = [_DIAGONAL]
    dots = []
    for model in models:
        bins = [b for b in model.calibration if b.size >= FEW_EXAMPLES] or model.calibration
        lines.append(Line([(b.stated, b.happened) for b in bins], styles[model.name]))
        for stated, happened, size in bins:
            hover = f"Said {percent(stated)}, was {percent(happened)} ({plural(size, 'case')})"
            dots.append(Dot(stated, happened, styles[model.name], hover))
    thinned = len(dots) < sum(len(model.calibration) for model in models)
    caption = words.calibration_caption(e, e.focus if e.focus.calibration else models[0], thinned)
    spec = plane(Scale("Probability that the model gave"), Scale("How often it happened"), lines, dots)
    return draw(caption, spec, model_legend(e, models, line=True))
