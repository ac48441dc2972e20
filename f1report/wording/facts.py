"""What puts the scores in perspective: doing nothing, what can be automated, and where the doubt comes from."""

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import DoNothing, ModelResult
from f1report.text import number, percent
from f1report.wording.figures import in_hundred, named, per_thousand
from f1report.wording.vocabulary import Vocabulary


def always(e: Evaluation, floor: DoNothing) -> str:
    """`always answering *no*`."""
    words = Vocabulary(e)
    if floor.answer is None:
        return f"giving every {words.label.one} to every {words.row.one}"
    return f"always answering {words.class_name(floor.answer)}"


def for_scale(e: Evaluation) -> str:
    """What a model that does nothing would score, or nothing where no such model exists."""
    floors = {floor.metric: floor for floor in reversed(e.focus.do_nothing)}
    who = Vocabulary(e).model(e.focus_name) if e.comparisons else "this model"
    if "cost" in floors:
        cheapest = floors["cost"]
        own = per_thousand(e, e.focus.metrics["cost"].value)
        price = f"{per_thousand(e, cheapest.value)} per 1,000 {Vocabulary(e).row.many}"
        return f"For scale, {always(e, cheapest)} would cost {price}; {who} costs {own}."
    accuracy = floors.get("accuracy")
    f1 = floors.get(e.objective.main_f1.key)
    clauses = []
    if accuracy is not None:
        own = percent(e.focus.metrics["accuracy"].value)
        clauses.append(f"{always(e, accuracy)} would be right {percent(accuracy.value)} of the time ({who}: {own})")
    if f1 is not None:
        subject = "" if accuracy is not None and accuracy.answer == f1.answer else f"{always(e, f1)} would "
        clauses.append(f"{subject}score {percent(f1.value)} on {named(e.objective.main_f1)}")
    return f"For scale, {', and '.join(clauses)}." if clauses else ""


def automation(e: Evaluation, model: ModelResult) -> str:
    """How much a model can be left to handle alone, or nothing if its confidence does not tell."""
    point = model.automation
    if point is None:
        return ""
    words = Vocabulary(e)
    who = words.model(model.name) if e.comparisons else "it"
    when = f"Answering only when at least {number(round(100 * point.confidence, 3))}% sure"
    handles = f"handles {in_hundred(point.share)}% of {words.row.many}"
    return f"{when}, {who} {handles} and gets {in_hundred(point.accuracy.value)}% of those right."


def doubt(e: Evaluation) -> str:
    """How much of the doubt is the training's, or that the verdict does not cover it. It may be empty."""
    comparison = e.main_comparison
    if comparison is not None and (comparison.mismatch or comparison.identical):
        return ""
    if comparison is not None and not comparison.covers_training:
        if e.focus.extracted is not None:
            return "The verdict is about these saved replies; asking or training again may move it."
        which = "these two trained models" if len(e.models) == 2 else "these trained models"
        return f"The verdict is about {which}; training again may move it."
    split = e.focus.doubt if comparison is None else comparison.doubt
    if split is None:
        return ""
    remedy = "training runs" if split.remedy == "runs" else f"test {Vocabulary(e).row.many}"
    sentence = f"{_source_of_doubt(split.training_share)}, so more {remedy} would narrow it most."
    if split.borrowed:
        sentence += " The model with one run is assumed to vary as much as the other."
    return sentence


def _source_of_doubt(training_share: float) -> str:
    if training_share > 0.95:
        return "Nearly all of the doubt comes from the luck of training"
    if training_share < 0.05:
        return "Nearly all of the doubt comes from the test set, and little from training"
    return f"The luck of training makes up {percent(training_share, 0)} of the doubt and the test set the rest"
