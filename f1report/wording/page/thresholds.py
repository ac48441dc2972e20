"""Thresholds and confidence."""

from collections.abc import Sequence
from decimal import Decimal

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.objective import Target
from f1report.analysis.results import (
    FEW_EXAMPLES,
    CoveragePoint,
    Difference,
    ModelResult,
    OperatingPoint,
    ThresholdAdvice,
)
from f1report.analysis.selection import compared_models
from f1report.metrics.definition import Metric
from f1report.text import capital, listing, percent
from f1report.wording.facts import always, automation
from f1report.wording.figures import change, change_span, named, per_thousand
from f1report.wording.findings import calibration_sentence
from f1report.wording.page.common import Caption, models_drawn, sentences
from f1report.wording.page.costs import unit
from f1report.wording.vocabulary import Vocabulary

_LOPSIDED = 0.9  # the share of the commonest class, from which accuracy flatters any model


def cut(point: OperatingPoint) -> str:
    """The threshold in full, to be copied, and never with an exponent."""
    return "–" if point.threshold is None else f"{Decimal(str(point.threshold)).normalize():f}".replace("-", "−")


def about_cuts(e: Evaluation, advice: ThresholdAdvice) -> str:
    words = Vocabulary(e)
    side = "at or above" if advice.high_is_positive else "below"
    return (
        f"A model gives each {words.row.one} a score, and answers {words.class_name(e.example_class)} when that is "
        f"{side} a cut. Moving the cut trades misses for false alarms, with no retraining."
    )


def about_curves(e: Evaluation) -> str:
    label = Vocabulary(e).class_name(e.example_class)
    return (
        f"Scores show what a stricter or looser cut would do. {capital(named(e.metrics['average_precision']))} and "
        f"{named(e.metrics['roc_auc'])} judge how well they sort {label} from the rest, over all cuts at once."
    )


def about_target(e: Evaluation, target: Target) -> str:
    """How --at chose each model's cut."""
    row = Vocabulary(e).row
    if target.quantity == "flagged":
        limit = row.count(target.value) if target.is_count else f"{percent(target.value)} of {row.many}"
        rule = f"the loosest cut that flags at most {limit}"
    else:
        which = "strictest" if target.quantity == "recall" else "loosest"
        rule = f"the {which} cut that reaches a {named(e.metrics[target.quantity])} of {percent(target.value)}"
    return (
        f"{'Each' if e.comparisons else 'The'} model stands at {rule}, and every figure in this report is measured "
        f"there. That cut was picked on these {row.many}, and the ranges allow for it."
    )


def cut_for_target(model: ModelResult, advice: ThresholdAdvice) -> str:
    where = f"at a cut of {cut(advice.in_use)}"
    return f"cannot reach the target; nearest {where}" if model.misses_target else where


def best_cut(e: Evaluation, model: ModelResult, advice: ThresholdAdvice) -> str:
    """Whether another cut would do better, unless --at has settled the cut."""
    metric = advice.gain.metric
    who = Vocabulary(e).model(model.name)
    if e.objective.target is not None:
        return f"Other targets would give {who} these cuts:"
    if is_best(advice, advice.in_use):
        return f"The cut that {who} uses already gives its best {named(metric)} on this test set."
    if advice.suggested:
        conclusion = "which is more than chance explains"
    elif advice.gain.verdict == "better":
        conclusion = "which is no reason to move it"
    elif advice.gain.verdict == "worse":
        conclusion = "so keep the present answers"
    else:
        conclusion = "which may be chance"
    return (
        f"On this test set, {who} has its best {named(metric)} at a cut of {cut(advice.best)}. A cut picked on the "
        f"test set flatters itself, so it was checked on {Vocabulary(e).row.many} that had no part in picking it. "
        f"There {_gain(e, advice.gain)}, {conclusion}."
    )


def _gain(e: Evaluation, gain: Difference) -> str:
    if gain.metric.key == "cost":
        effect = "saves" if gain.estimate.value < 0 else "adds"
        return f"it {effect} {per_thousand(e, gain.estimate.value)} {unit(e)}"
    likely = f" ({change_span(gain)})" if gain.estimate.has_range else ""
    return f"the change is {change(gain)}{gain.metric.gap_unit}{likely}"


def is_best(advice: ThresholdAdvice, point: OperatingPoint) -> bool:
    return (point.tp, point.fp) == (advice.best.tp, advice.best.fp)


def remarks(e: Evaluation, advice: ThresholdAdvice, point: OperatingPoint) -> str:
    """What is special about a cut in the table, if anything."""
    found = ["in use"] if point == advice.in_use else []
    if is_best(advice, point) and e.objective.target is None:
        found.append("cheapest" if advice.metric == "cost" else f"best {advice.gain.metric.title}")
    return ", ".join(found)


def cuts_caption(e: Evaluation, advice: ThresholdAdvice, stretched: bool) -> Caption:
    title = f"{capital(advice.gain.metric.title)} is best at a cut of {cut(advice.best)}"
    if e.objective.target is not None:
        title = f"The target puts the cut at {cut(advice.in_use)}"
    how = "A stricter cut gives fewer false alarms, so precision rises, and more misses, so recall falls."
    return Caption(title, sentences(how, _about_the_axis(e, advice, stretched)))


def cost_caption(e: Evaluation, advice: ThresholdAdvice, stretched: bool) -> Caption:
    least = per_thousand(e, advice.best.metrics["cost"])
    title = f"The cheapest cut is {cut(advice.best)}, at {least} {unit(e)}"
    how = "A loose cut pays for false alarms, and a strict one for misses."
    return Caption(title, sentences(how, _about_the_axis(e, advice, stretched)))


def _about_the_axis(e: Evaluation, advice: ThresholdAdvice, stretched: bool) -> str:
    return sentences(
        "" if advice.in_use.threshold is None else "The upright line is the cut in use.",
        "The axis is stretched near 0 and 1, where these cuts lie close together." if stretched else "",
        f"This is {Vocabulary(e).model(e.focus_name)}." if e.comparisons else "",
    )


def precision_recall_caption(e: Evaluation, models: Sequence[ModelResult]) -> Caption:
    how = "Finding more (right) usually costs precision (down). A marker is how a model answers now."
    return Caption(_ranking(e, models, e.metrics["average_precision"]), sentences(how, models_drawn(e, len(models))))


def roc_caption(e: Evaluation, models: Sequence[ModelResult]) -> Caption:
    how = "What each cut finds, against its false alarms. Top left is best, and the diagonal is guessing."
    return Caption(_ranking(e, models, e.metrics["roc_auc"]), sentences(how, models_drawn(e, len(models))))


def _ranking(e: Evaluation, models: Sequence[ModelResult], metric: Metric) -> str:
    """The models' values for the example class. It ranks nobody, since the gap is not tested."""
    words = Vocabulary(e)
    values = {model.name: metric.show(model.classes[e.example_class].metrics[metric.key].value) for model in models}
    opening = f"For {words.class_name(e.example_class)}, {metric.title} is"
    if not e.comparisons:
        return f"{opening} {values[e.focus_name]}"
    names = [model.name for model in compared_models(e) if model.name in values] or list(values)[:2]
    return f"{opening} {listing(f'{values[name]} with {words.model(name)}' for name in names)}"


def calibration_caption(e: Evaluation, model: ModelResult, thinned: bool) -> Caption:
    how = sentences(
        "On the diagonal, probabilities can be taken at their word. Below it they are too high.",
        f"Points that rest on under {Vocabulary(e).row.count(FEW_EXAMPLES)} are left out." if thinned else "",
    )
    return Caption(calibration_sentence(e, model).removesuffix("."), how)


def automation_caption(e: Evaluation) -> Caption:
    how = f"{automation(e, e.focus)} A person takes the rest."
    floor = e.focus.do_nothing[0]
    if floor.value >= _LOPSIDED:
        how += f" Most of that is easy: {always(e, floor)} would already be right {percent(floor.value)} of the time."
    return Caption("How much can we automate?", how)


def confidence_level(point: CoveragePoint) -> str:
    return "Answering all" if point.share == 1 else f"If {100 * point.confidence:.6g}% sure"


def handled(point: CoveragePoint) -> str:
    return f"handles {percent(point.share, 0)}, {percent(point.accuracy.value)} right"
