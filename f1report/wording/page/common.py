"""Wording that several sections share."""

from collections.abc import Iterable
from typing import NamedTuple

from f1report.analysis.evaluation import Evaluation
from f1report.metrics.definition import Metric
from f1report.text import plural, quoted, shortened
from f1report.wording.vocabulary import Noun, Vocabulary

COLUMN = Noun("column", "columns")
MODEL = Noun("model", "models")
SEGMENT = Noun("segment", "segments")
NEEDIEST = "those that most need a look"


class Caption(NamedTuple):
    title: str  # the chart's finding
    how_to_read: str


def sentences(*parts: str) -> str:
    """The parts that are not empty, as one paragraph."""
    return " ".join(part for part in parts if part)


def short_names(names: Iterable[str], most: int) -> dict[str, str]:
    """Each name marked as the user's, in a short form that no other shares."""
    return {name: quoted(short, most) for name, short in shortened(names, most).items()}


def subject(e: Evaluation) -> str:
    """The model in focus, which needs no name when it is the only one."""
    return Vocabulary(e).model(e.focus_name) if e.comparisons else "the model"


def about_metric(e: Evaluation, metric: Metric) -> str:
    """What must stand under a metric's name for its figures to be read rightly, or nothing."""
    if metric.key == "cost":
        return f"per {Vocabulary(e).row.one}"
    return "" if metric.higher_is_better else "lower is better"


def tested_on(e: Evaluation, count: int, noun: Noun) -> str:
    """A size before any weighting. With weights it is given in rows, as the other counts in that noun are weighted."""
    if e.scope.weight_column is not None and noun == Vocabulary(e).row:
        return plural(count, "row")
    return noun.count(count)


def drawn_of(drawn: int, total: int, noun: Noun, which: str) -> str:
    """What a chart leaves out, or nothing."""
    return f"This shows {drawn:,} of {noun.count(total)}: {which}." if drawn < total else ""


def models_drawn(e: Evaluation, drawn: int) -> str:
    return drawn_of(drawn, len(e.models), MODEL, "the best, and the baseline")


def left_out(shown: int, total: int, noun: Noun) -> str:
    """What a table leaves out, or nothing."""
    return f"Shown: {shown:,} of {noun.count(total)}. The JSON output has them all." if shown < total else ""


def more(count: int, noun: Noun) -> str:
    return f"{count:,} more {noun.after(count)}"


def answer_name(e: Evaluation, code: int) -> str:
    """A class, or one of the two answers that are none."""
    if code < e.task.invalid:
        return Vocabulary(e).class_name(e.task.classes[code])
    return e.task.answer_names[code]
