"""A sentence for each kind of finding."""

from functools import singledispatch
from typing import NamedTuple

from f1report.analysis import findings as facts
from f1report.analysis.comparison import Place
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import FEW_EXAMPLES, ModelResult
from f1report.text import agree, capital, count, is_numeral, listing, percent, plural
from f1report.wording.facts import always
from f1report.wording.figures import gap, in_hundred, named, per_thousand, spoken, spoken_name
from f1report.wording.places import at, changed_at_each, fall_sentence
from f1report.wording.skill import none_of
from f1report.wording.spots import spot_sentence
from f1report.wording.trend import slide
from f1report.wording.vocabulary import Vocabulary


class WordedFinding(NamedTuple):
    sentence: str
    section: str
    places: tuple[Place, ...]


def worded_findings(e: Evaluation) -> list[WordedFinding]:
    """The findings with their sentences. The first is the main risk."""
    return [WordedFinding(_sentence(finding, e), finding.section, finding.places) for finding in facts.findings(e)]


def finding_sentences(e: Evaluation) -> list[str]:
    return [finding.sentence for finding in worded_findings(e)]


def new_findings(e: Evaluation) -> list[str]:
    """The sentences for an output without links, where one that repeats the decision would lead nowhere."""
    return [_sentence(finding, e) for finding in facts.findings(e) if not finding.repeats_decision]


def confusion_sentence(e: Evaluation, model: ModelResult, actual: int, predicted: int, number: float) -> str:
    """How many examples of one class got one wrong answer."""
    return f"{capital(_confused(e, model, actual, predicted, number))}."


def _confused(e: Evaluation, model: ModelResult, actual: int, predicted: int, number: float) -> str:
    words = Vocabulary(e)
    label = e.task.classes[actual]
    if predicted < e.task.invalid:
        fate = f"{agree(number, 'was', 'were')} taken for {words.class_name(e.task.classes[predicted])}"
    elif predicted == e.task.invalid:
        fate = f"got an answer that is no {words.label.one}"
    else:
        fate = "got no answer"
    return f"{words.some_examples_of(number, model.classes[label].support, label)} {fate}"


def calibration_sentence(e: Evaluation, model: ModelResult) -> str:
    """What happens at the stated probability that is furthest from the truth."""
    words = Vocabulary(e)
    worst = facts.least_calibrated(model)
    who = words.model(model.name)
    stated = percent(worst.stated, 0)
    happened = percent(worst.happened, 0)
    if not e.task.kind.one_label:
        return f"Of the {words.label.many} that {who} rates {stated} likely, {happened} apply."
    if e.positive is not None and "roc_auc" in model.metrics:
        label = words.class_name(e.positive)
        return f"Of the {words.row.many} that {who} rates {stated} likely to be {label}, {happened} are."
    return f"When {who} is {stated} sure, it is right {happened} of the time."


def _who(e: Evaluation) -> str:
    return Vocabulary(e).model(e.focus_name) if e.comparisons else "the model"


def _part(share: float) -> str:
    return "all" if share == 1 else f"{in_hundred(share)}%"


@singledispatch
def _sentence(finding: facts.Finding, e: Evaluation) -> str:
    raise NotImplementedError(type(finding))


@_sentence.register
def _flawless(finding: facts.Flawless, e: Evaluation) -> str:
    return (
        f"A perfect score is rare. Check that the true answers did not leak into what {_who(e)} was trained on or sees."
    )


@_sentence.register
def _failed_runs(finding: facts.FailedRuns, e: Evaluation) -> str:
    model = finding.model
    runs = f"{model.failed_runs} of the {len(model.runs)} training runs of {Vocabulary(e).model(model.name)}"
    return f"{runs} did no better than guessing, so its training cannot be relied on."


@_sentence.register
def _never_found(finding: facts.NeverFound, e: Evaluation) -> str:
    first, *others = finding.classes
    sentence = f"{capital(_who(e))} finds {none_of(e, first)}."
    if others:
        sentence += f" It also never finds {listing((Vocabulary(e).class_name(c.name) for c in others), 3)}."
    return sentence


@_sentence.register
def _no_better_than_nothing(finding: facts.NoBetterThanNothing, e: Evaluation) -> str:
    metric = e.metrics[finding.floor.metric]
    how = "worse" if finding.behind else "no better"
    own = spoken(e, metric, finding.value)
    figures = f"its {spoken_name(e, metric)} is {own}, against {spoken(e, metric, finding.floor.value)}"
    return f"{capital(_who(e))} does {how} than {always(e, finding.floor)}: {figures}."


@_sentence.register
def _poor_yardstick(finding: facts.PoorYardstick, e: Evaluation) -> str:
    metric = e.headline
    own = f"{metric.show(e.focus.metrics[metric.key].value)} for {_who(e)}"
    figures = f"{always(e, finding.floor)} would score {metric.show(finding.floor.value)}, against {own}"
    return f"{capital(named(metric))} is a poor yardstick here: {figures}."


@_sentence.register
def _falls(finding: facts.Falls, e: Evaluation) -> str:
    words = Vocabulary(e)
    if not finding.first_in_full:
        places = changed_at_each(e, finding.changes, 4)
        return f"{words.model(finding.comparison.model)} is worse than {words.model(e.baseline)} {places}."
    sentence = fall_sentence(e, finding.comparison, finding.changes[0])
    if len(finding.changes) > 1:
        sentence += f" It is also worse {changed_at_each(e, finding.changes[1:], 3)}."
    return sentence


@_sentence.register
def _weak_segment(finding: facts.WeakSegment, e: Evaluation) -> str:
    metric = finding.result.against_rest.metric
    here = spoken(e, metric, finding.result.metrics[metric.key].value)
    figures = f"{spoken_name(e, metric)} is {here}, against {spoken(e, metric, finding.result.rest)} elsewhere"
    sentence = f"{capital(_who(e))} does worse {at(e, finding.place)}: {figures}."
    if finding.others:
        sentence += f" {plural(finding.others, 'other segment')} also {agree(finding.others, 'lags', 'lag')}."
    return sentence


@_sentence.register
def _spot(finding: facts.Spot, e: Evaluation) -> str:
    return spot_sentence(e, finding.spot)


@_sentence.register
def _sliding(finding: facts.Sliding, e: Evaluation) -> str:
    subject = capital(Vocabulary(e).class_name(finding.label))
    sentence = f"{subject} is slowly getting worse: its {slide(e, finding.series)}."
    if finding.others:
        sentence += (
            f" So {agree(finding.others, 'is', 'are')} {plural(finding.others, 'other ' + Vocabulary(e).label.one)}."
        )
    return sentence


@_sentence.register
def _weakest(finding: facts.Weakest, e: Evaluation) -> str:
    words = Vocabulary(e)
    (c,) = finding.classes
    rank = "among the weakest" if finding.tied else "the weakest"
    if not finding.tied and not is_numeral(c.name):
        rank += f" {words.label.one}"
    if finding.smaller_are_weaker:
        rank += f" with enough {words.item.many} to judge"
    misses = f"misses {count(c.fn)} of its {words.item.count(c.support)}"
    if not c.tp:
        misses = "never finds it"
    alarms = f"raises {plural(c.fp, 'false alarm')}"
    causes = [cause for number, cause in sorted([(c.fn, misses), (c.fp, alarms)], reverse=True) if number]
    f1 = f"{named(e.metrics['f1'])} {percent(c.metrics['f1'].value)}"
    return f"{capital(words.class_name(c.name))} is {rank}: {_who(e)} {listing(causes)} ({f1})."


@_sentence.register
def _main_mistake(finding: facts.MainMistake, e: Evaluation) -> str:
    words = Vocabulary(e)
    counts = finding.catch
    if finding.is_misses:
        kind = "Misses"
        what = f"{_who(e)} overlooks {words.some_examples_of(counts.missed, counts.support, finding.label)}"
        if not counts.found:
            what = f"{_who(e)} finds {none_of(e, e.focus.classes[finding.label])}"
    else:
        kind = "False alarms"
        times = f"{count(counts.false_alarms)} of the {count(counts.predicted)} times" if counts.found else "every time"
        what = f"{_who(e)} is wrong {times} that it says {words.class_name(finding.label)}"
    if finding.share_of_cost is not None:
        return f"{kind} make up {_part(finding.share_of_cost)} of the cost: {what}."
    if counts.missed == counts.false_alarms:
        return f"False alarms are as common as misses: {what}."
    return f"{kind} are the commoner mistake: {what}."


@_sentence.register
def _confusion(finding: facts.Confusion, e: Evaluation) -> str:
    what = _confused(e, e.focus, finding.actual, finding.predicted, finding.count)
    whose = f" of {_who(e)}" if e.comparisons else ""
    if finding.share_of_cost is not None:
        return f"One mistake{whose} makes up {_part(finding.share_of_cost)} of the cost: {what}."
    return f"{'One of the commonest mistakes' if finding.tied else 'The commonest mistake'}{whose}: {what}."


@_sentence.register
def _far_misses(finding: facts.FarMisses, e: Evaluation) -> str:
    words = Vocabulary(e)
    near, far = finding.distances
    far_off = f"{capital(_who(e))} is two or more {words.label.many} off on {words.row.count(far)}"
    if not near:
        return f"{far_off}."
    return f"{far_off}. On {count(near)} more, it is only one {words.label.one} off."


@_sentence.register
def _kinds_of_mistake(finding: facts.KindsOfMistake, e: Evaluation) -> str:
    words = Vocabulary(e)
    mistakes = finding.mistakes
    phrases = [
        (mistakes.wrong_boundary, "gets the start or end of {} wrong"),
        (mistakes.wrong_type, f"gives {{}} the wrong {words.label.one}"),
        (mistakes.missed, "overlooks {}"),
        (mistakes.spurious, "invents {}"),
    ]
    (most, commonest), *others = sorted(phrases, reverse=True)
    kinds = [commonest.format(words.item.count(most))]
    kinds += [phrase.format(count(number)) for number, phrase in others if number]
    return f"{capital(_who(e))} {listing(kinds)}."


@_sentence.register
def _better_threshold(finding: facts.BetterThreshold, e: Evaluation) -> str:
    advice = finding.advice
    metric = advice.gain.metric
    instead = "" if advice.in_use.threshold is None else f" instead of {advice.in_use.threshold}"
    if metric.key == "cost":
        gain = f"save about {per_thousand(e, advice.gain.estimate.value)} per 1,000 {Vocabulary(e).row.many}"
    else:
        gain = f"improve its {named(metric)} by about {gap(metric, advice.gain.estimate.value)}"
    who = Vocabulary(e).model(finding.model) if e.comparisons else "the model"
    return f"Giving {who} a threshold of {advice.best.threshold}{instead} would {gain}, with no retraining."


@_sentence.register
def _miscalibrated(finding: facts.Miscalibrated, e: Evaluation) -> str:
    return f"Probabilities cannot be taken at face value. {calibration_sentence(e, e.focus)}"


@_sentence.register
def _too_few(finding: facts.TooFew, e: Evaluation) -> str:
    words = Vocabulary(e)
    number = len(finding.classes)
    names = capital(listing((words.class_name(c.name) for c in finding.classes), 4))
    sentence = f"{names} {agree(number, 'has', 'have')} too few {words.item.many} to judge (under {FEW_EXAMPLES})."
    if finding.macro_f1_without is not None:
        sentence += (
            f" Without {agree(number, 'it', 'them')}, {named(e.headline)} would be {percent(finding.macro_f1_without)}."
        )
    return sentence
