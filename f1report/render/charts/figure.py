"""A chart with its finding for a title, and the pieces that several charts share."""

from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import ClassResult, ModelResult
from f1report.render.blocks import Block
from f1report.render.charts import drawing, svg
from f1report.render.charts.plots import Dot, Scale
from f1report.render.styles import Style, model_styles
from f1report.text import bare, percent, printable
from f1report.wording.page.common import Caption, short_names

RECALL = Scale("Recall: share found")
PRECISION = Scale("Precision: share of answers right")


class Key(NamedTuple):
    """An entry of a legend."""

    text: str
    style: Style
    line: bool = False
    dot: bool = False


@dataclass(frozen=True)
class Figure(Block):
    template = "figure"
    title: str
    how_to_read: str
    drawn: Future[str]
    legend: Sequence[Key]

    @property
    def svg(self) -> Markup:
        return svg.inline(self.drawn.result(), bare(self.title))


def draw(caption: Caption, spec: drawing.Spec, legend: Sequence[Key] = ()) -> Figure:
    """The figure, whose chart is drawn in the background while the rest of the page is put together."""
    return Figure(caption.title, caption.how_to_read, drawing.svg(spec), legend)


def model_legend(e: Evaluation, models: Sequence[ModelResult], line: bool = False) -> list[Key]:
    """A key for each model, or none if there is only one."""
    if not e.comparisons:
        return []
    styles = model_styles(e)
    names = short_names(e.by_name, 40)
    return [Key(names[model.name], styles[model.name], line=line, dot=True) for model in models]


def class_dots(c: ClassResult, style: Style, name: str, label: str = "") -> list[Dot]:
    """A dot at the class's recall and precision, or none if either is undefined."""
    recall = c.metrics["recall"]
    precision = c.metrics["precision"]
    if not recall.defined or not precision.defined:
        return []
    hover = f"{printable(name, 60)}: precision {percent(precision.value)}, recall {percent(recall.value)}"
    return [Dot(recall.value, precision.value, style, hover, label)]
