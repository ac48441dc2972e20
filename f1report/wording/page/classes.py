"""Classes: each one's scores."""

from collections.abc import Sequence

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import ClassResult
from f1report.analysis.scoreboard import weakest_first
from f1report.analysis.selection import shown_comparison
from f1report.metrics.definition import Metric
from f1report.text import percent
from f1report.wording.figures import named
from f1report.wording.page.common import (
    NEEDIEST,
    Caption,
    about_metric,
    drawn_of,
    models_drawn,
    sentences,
    subject,
    tested_on,
)
from f1report.wording.vocabulary import Vocabulary

_HOW_TO_READ_THE_PLANE = "Left means misses, and low means false alarms. F1 is the same along a grey curve."


def about_the_table(e: Evaluation) -> str:
    words = Vocabulary(e)
    order = "" if e.task.kind.ordered else "Those that most need a look come first."
    marks = ""
    if shown_comparison(e) and e.positive is not None:
        marks = "A change is marked only if it bears on the decision."
    elif shown_comparison(e) and not e.objective.compares_classes:
        marks = f"No change is marked here, since the decision rests on the overall {named(e.headline)}."
    elif shown_comparison(e):
        marks = (
            "A change is marked only when chance cannot explain it, "
            f"by a test that is stricter because it is run on every {words.label.one}."
        )
    return sentences(order, "The small figures are 95% ranges.", marks)


def size(e: Evaluation, c: ClassResult) -> str:
    """How many examples a class has, and whether it counts."""
    too_few = ": too few to judge" if c.too_few else ""
    excluded = ", not in averages" if e.task.excluded and c.name in e.excluded else ""
    return tested_on(e, c.examples, Vocabulary(e).item) + too_few + excluded


def other_test(e: Evaluation, metric: Metric) -> str:
    """What a change is in, when that is not the F1 beside it."""
    return sentences(f"in {metric.title}", "(points)" if metric.percent else about_metric(e, metric))


def about_the_rest(e: Evaluation) -> str:
    whose = f" Figures that name no model are those of {subject(e)}." if e.comparisons else ""
    return f"The JSON output has the ranges of these.{whose}"


def whose_figures(e: Evaluation, models: int) -> str:
    """Whom a chart of several models gives figures for."""
    if not e.comparisons:
        return ""
    return sentences(f"The figures are for {subject(e)}.", models_drawn(e, models))


def ranges_caption(e: Evaluation, rows: int, models: int) -> Caption:
    words = Vocabulary(e)
    ranked = weakest_first(e.task, e.focus)
    judged = [c for c in ranked if not c.too_few] or ranked
    scores = [c.metrics["f1"].value for c in judged]
    least = percent(min(scores))
    most = percent(max(scores))
    title = f"F1 ranges from {least} to {most} across {words.label.count(len(judged))}"
    if least == most:
        title = f"F1 is {least} for every {words.label.one}"
    if len(judged) < len(ranked):
        title += f" with enough {words.item.many}"
    how = sentences(
        f"A long line means few {words.item.many}, and so less certainty.",
        whose_figures(e, models),
        drawn_of(rows, len(e.task.classes), words.label, NEEDIEST),
    )
    return Caption(title, how)


def plane_of_classes(e: Evaluation, classes: Sequence[ClassResult], drawn: int) -> Caption:
    label = Vocabulary(e).label
    missing = sum(c.fn > c.fp for c in classes)
    alarming = sum(c.fp > c.fn for c in classes)
    title = f"No {label.one} leans towards misses or false alarms"
    if missing or alarming:
        kinds = "Misses outnumber false alarms" if missing >= alarming else "False alarms outnumber misses"
        leaning = max(missing, alarming)
        which = f"every {label.one}" if leaning == len(classes) else f"{leaning:,} of {label.count(len(classes))}"
        title = f"{kinds} for {which}"
    never_predicted = sum(not c.tp + c.fp for c in classes)
    how = sentences(
        f"Each dot is a {label.one}, for {subject(e)}." if e.comparisons else f"Each dot is a {label.one}.",
        _HOW_TO_READ_THE_PLANE,
        drawn_of(drawn, len(classes), label, "the weakest"),
        f"Left out: {label.count(never_predicted)} never predicted." if never_predicted else "",
    )
    return Caption(title, how)


def plane_of_models(e: Evaluation, c: ClassResult, drawn: int) -> Caption:
    words = Vocabulary(e)
    finding = f"finding {words.class_name(c.name)}"
    relation = "has equal precision and recall"
    if c.fp > c.fn:
        relation = f"is better at {finding} than at avoiding false alarms"
    elif c.fp < c.fn:
        relation = f"is better at avoiding false alarms than at {finding}"
    dots = "Each dot is a model." if e.comparisons else "The dot is the model."
    return Caption(
        f"{words.model(e.focus_name)} {relation}", sentences(dots, _HOW_TO_READ_THE_PLANE, models_drawn(e, drawn))
    )
