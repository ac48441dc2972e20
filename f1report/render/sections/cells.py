"""The columns, cells and anchors that the tables of several sections share."""

from collections.abc import Iterator, Sequence

from f1report.analysis.comparison import Comparison, Place
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import Difference, Estimate
from f1report.metrics.definition import Metric
from f1report.render.blocks import Block, Cell, Column, Paragraph
from f1report.render.styles import model_styles
from f1report.text import capital
from f1report.wording.figures import OUTCOME_WORDS, change, change_span, named, span
from f1report.wording.page.common import about_metric, short_names


def metric_column(e: Evaluation, metric: Metric) -> Column:
    return Column(capital(named(metric)), about_metric(e, metric))


def change_column(e: Evaluation, metric: Metric, of: Comparison | None = None) -> Column:
    """The column of changes from the baseline. `of` is their comparison, where the rows do not say which it is."""
    names = short_names(e.by_name, 16)
    whose = f" to {names[of.model]}" if of is not None and of.model != e.focus_name else ""
    return Column(f"Change from {names[e.baseline]}{whose}", "in points" if metric.percent else "")


def score(metric: Metric, estimate: Estimate | None) -> Cell:
    """A value over its range, or a dash for a metric that the model lacks."""
    if estimate is None:
        return Cell("–")
    return Cell(metric.show(estimate.value), span(metric, estimate), "" if estimate.has_range else "wordy")


def difference(test: Difference, outcome: str, expected: Metric) -> Cell:
    """A change over its range, marked if it matters. It names its metric if that is not the one expected."""
    small = change_span(test) or "too few to test"
    if test.metric.key != expected.key:
        small = f"{test.metric.title}: {small}"
    if outcome in ("better", "worse"):
        return Cell(f"{change(test)} {OUTCOME_WORDS[outcome]}", small, outcome)
    return Cell(change(test) if test.estimate.defined else "–", small, "" if test.estimate.has_range else "wordy")


def model_cells(e: Evaluation, most: int = 60) -> dict[str, Cell]:
    """Each model's name, after its marker."""
    styles = model_styles(e)
    return {name: Cell(short, marker=styles[name]) for name, short in short_names(e.by_name, most).items()}


def _anchors(names: Sequence[str], prefix: str) -> dict[str, str]:
    """An anchor for each name. They are numbered, since a name is a user's text."""
    return {name: f"{prefix}-{number}" for number, name in enumerate(names)}


def class_anchors(e: Evaluation) -> dict[str, str]:
    return _anchors(e.task.classes, "class")


def segment_anchors(e: Evaluation, column: str) -> dict[str, str]:
    return _anchors(list(e.focus.segments[column]), f"segment-{list(e.focus.segments).index(column)}")


def evidence_anchors(e: Evaluation, section: str, places: Sequence[Place]) -> dict[str, str]:
    """By section, where to look: at the row of the first place that has one, else at the section's top."""
    rows: dict[str, str] = {}
    for place in places if section in ("classes", "segments") else ():
        if place.kind == "class":
            rows.setdefault("classes", class_anchors(e)[place.name])
        elif place.name in e.focus.segments.get(place.column, {}):
            rows.setdefault("segments", segment_anchors(e, place.column)[place.name])
    return {section: section, **rows}


def paragraphs(*texts: str) -> Iterator[Block]:
    """A paragraph for each text that is not empty."""
    return (Paragraph(text) for text in texts if text)


def notes(*texts: str) -> Iterator[Block]:
    """Small print for each text that is not empty."""
    return (Paragraph(text, "note") for text in texts if text)


def bar(size: float, longest: float) -> int:
    """The length of a bar in percent. Anything but nothing can be seen."""
    return max(round(100 * size / longest), 1) if size else 0
