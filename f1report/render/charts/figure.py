"""A chart with its finding for a title, and the pieces that several charts share."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from markupsafe import Markup

from f1report.analysis.evaluation import Figures
from f1report.analysis.results import ClassResult, ModelResult
from f1report.render.charts import drawing, svg
from f1report.render.charts.plots import Dot, Scale
from f1report.render.styles import Style, model_styles
from f1report.text import bare, percent, plural, printable, quoted

BEST_MODELS, NEEDIEST = "the best, and the baseline", "those that most need a look"
Swatch = Literal["dot", "line", "both"]
RECALL, PRECISION = Scale("Recall: share of the class found"), Scale("Precision: share of answers right")


class Key(NamedTuple):
    text: str
    style: Style
    swatch: Swatch


class Figure:
    """Drawing starts when it is made."""

    def __init__(self, title: str, how_to_read: str, spec: drawing.Spec, legend: Sequence[Key] = ()) -> None:
        self.title, self.how_to_read, self.legend, self._drawn = title, how_to_read, legend, drawing.svg(spec)

    @property
    def svg(self) -> Markup:
        return svg.inline(self._drawn.result(), bare(self.title))


def model_legend(e: Figures, models: Sequence[ModelResult], swatch: Swatch) -> list[Key]:
    styles = model_styles(e)
    return [Key(quoted(model.name, 40), styles[model.name], swatch) for model in models if e.comparisons]


def drawn_of(drawn: int, total: int, noun: str, which: str) -> str:
    return f" This shows {drawn:,} of {plural(total, noun)}: {which}." if drawn < total else ""


def class_dots(c: ClassResult, style: Style, name: str, labelled: bool = True) -> list[Dot]:
    """One at its recall and precision, or none if either is undefined."""
    recall, precision = c.metrics["recall"], c.metrics["precision"]
    hover = f"{printable(name)}: precision {percent(precision.value)}, recall {percent(recall.value)}"
    return [Dot(recall.value, precision.value, style, hover, name * labelled)] * (recall.defined and precision.defined)
