"""What to look at, most important first, worded once for every output."""

from collections.abc import Iterator
from itertools import chain, islice

from f1report.analysis.evaluation import Figures
from f1report.analysis.regressions import regressions, segment_name
from f1report.analysis.results import FEW_EXAMPLES, ClassResult, Finding, ModelResult, Result
from f1report.metrics import METRICS
from f1report.tasks import Task
from f1report.text import agree, capital, class_name, listing, percent, plural, points, quoted

MOST = 5
_WORTH_A_MENTION = 0.01  # a smaller gain or gap may be real, but is not worth anyone's time


def findings(figures: Figures) -> tuple[Finding, ...]:
    kinds = (_no_skill, _worse, _weak_segments, _weakest, _threshold, _confusion, _miscalibrated, _too_few)
    return tuple(islice(chain.from_iterable(kind(figures) for kind in kinds), MOST))


def weakest_first(task: Task, result: Result) -> list[ClassResult]:
    """The classes that enter averages. Those too small to judge come last."""
    excluded = {task.classes[code] for code in task.excluded}
    held = (c for c in result.classes.values() if c.support and c.name not in excluded)
    return sorted(held, key=lambda c: (c.too_few, c.metrics["f1"].value, -c.support))


def confusions(task: Task, model: ModelResult, most: int) -> list[str]:
    sentences = []
    for actual, predicted, count in model.mistaken.head(most).to_numpy().tolist():
        label, other = task.classes[actual], task.answer_names[predicted]
        fate = "got no answer" if predicted > task.invalid else "got an answer that is no class"
        if predicted < task.invalid:
            fate = f"{agree(count, 'was', 'were')} taken for {class_name(other)}"
        share = percent(count / model.classes[label].support)
        sentences.append(f"{plural(count, 'example')} of {class_name(label)} ({share}) {fate}.")
    return sentences


def calibration_sentence(figures: Figures, model: ModelResult) -> str:
    """About the bin that adds most to the calibration error."""
    worst = max(model.calibration, key=lambda b: (b.size >= FEW_EXAMPLES, b.size * abs(b.stated - b.happened)))
    who, stated, happened = quoted(model.name), percent(worst.stated, 0), percent(worst.happened, 0)
    if figures.task.multilabel:
        return f"Of the labels that {who} rates {stated} likely, {happened} apply."
    if figures.positive is not None and "roc_auc" in model.metrics:
        return f"Of the examples that {who} rates {stated} likely to be {class_name(figures.positive)}, {happened} are."
    return f"When {who} is {stated} sure of a class, that class is right {happened} of the time."


def _who(figures: Figures) -> str:
    return quoted(figures.focus_name) if figures.comparisons else "the model"


def _no_skill(figures: Figures) -> Iterator[Finding]:
    model, floor = figures.focus, figures.focus.do_nothing[-1]
    f1, title = model.metrics[floor.metric].value, METRICS[floor.metric].title
    unclear = all(model.metrics[one.metric].low <= one.value for one in model.do_nothing)
    if model.wrong and floor.value > 0 and (f1 <= floor.value or unclear):
        always = "giving every label" if floor.answer is None else f"always answering {class_name(floor.answer)}"
        how = "lower" if f1 < floor.value else "no better" if f1 == floor.value else "not clearly better"
        scores = f"{title} is {percent(f1)} against {percent(floor.value)}"
        yield Finding(f"{capital(_who(figures))} scores {how} than {always}: {scores}.", "mistakes")


def _worse(figures: Figures) -> Iterator[Finding]:
    if (comparison := figures.comparison(figures.focus_name)) is None:
        return
    drops = [drop for drop in regressions(figures, comparison) if drop.where != "overall"]
    for drop in drops[:2]:
        worse = f"{_who(figures)} is worse {drop.where}, by more than chance explains"
        yield Finding(f"{worse}: {drop.change}.{drop.cause}", drop.section)
    if rest := drops[2:]:
        yield Finding(f"{_who(figures)} is also worse {listing((drop.where for drop in rest), 4)}.", rest[0].section)


def _weak_segments(figures: Figures) -> Iterator[Finding]:
    weak = [
        (segment_name(column, value), segment)
        for column, values in figures.focus.segments.items()
        for value, segment in values.items()
        if segment.against_rest.verdict == "worse"
    ]
    if weak:
        where, segment = max(weak, key=lambda found: abs(found[1].against_rest.estimate.value))
        metric, others = segment.against_rest.metric, len(weak) - 1
        also = f" {plural(others, 'other segment')} also {agree(others, 'lags', 'lag')}." if others else ""
        values = f"{metric.show(segment.metrics[metric.key].value)}, against {metric.show(segment.rest)} elsewhere"
        lagging = f"{capital(_who(figures))} does worse where {where}"
        yield Finding(f"{lagging}: {metric.title} is {values}.{also}", "segments")


def _weakest(figures: Figures) -> Iterator[Finding]:
    ranked, who = weakest_first(figures.task, figures.focus), _who(figures)
    c = ranked[0] if figures.positive is None else figures.focus.classes[figures.positive]
    if not c.fp + c.fn:
        return
    label = class_name(c.name)
    if figures.positive is not None:
        yield Finding(_commoner_mistake(c, who), "mistakes")
        return
    f1, scores = c.metrics["f1"].value, [other.metrics["f1"].value for other in ranked]
    which = "among the weakest" if scores.count(f1) > 1 else "the weakest"
    which += f" {figures.class_noun}" if scores.count(f1) == 1 and not label.startswith("class") else ""
    which += " with enough examples to judge" if min(scores) < f1 else ""
    misses, alarms = f"misses {c.fn:,} of its {plural(c.support, 'example')}", f"raises {plural(c.fp, 'false alarm')}"
    cause = listing(kind for count, kind in sorted([(c.fn, misses), (c.fp, alarms)], reverse=True) if count)
    yield Finding(f"{capital(label)} is {which}, with an F1 of {percent(f1)}: {who} {cause}.", "classes")


def _commoner_mistake(c: ClassResult, who: str) -> str:
    label = class_name(c.name)
    if c.fn > c.fp:
        return f"Misses outnumber false alarms: {who} overlooks {percent(c.fn / c.support)} of the examples of {label}."
    which = "False alarms outnumber misses" if c.fp > c.fn else "False alarms are as common as misses"
    return f"{which}: when {who} says {label}, it is wrong {percent(c.fp / (c.tp + c.fp))} of the time."


def _threshold(figures: Figures) -> Iterator[Finding]:
    advice = figures.focus.threshold
    if advice and advice.gain.verdict == "better" and advice.gain.estimate.value >= _WORTH_A_MENTION:
        instead = "" if advice.in_use.threshold is None else f" instead of {advice.in_use.threshold}"
        gain = f"raise its {METRICS[advice.metric].title} by about {points(advice.gain.estimate.value)} points"
        change = f"Letting {_who(figures)} decide at a score of {advice.best.threshold}{instead}"
        yield Finding(f"{change} would {gain}, with no retraining.", "thresholds")


def _confusion(figures: Figures) -> Iterator[Finding]:
    counts = figures.focus.mistaken["count"].head(2).tolist()
    if figures.task.name == "multiclass" and counts and counts[0] > 1:
        which = "One of the commonest mistakes" if counts[1:] == counts[:1] else "The commonest mistake"
        yield Finding(f"{which}: {confusions(figures.task, figures.focus, 1)[0]}", "mistakes")


def _miscalibrated(figures: Figures) -> Iterator[Finding]:
    if figures.focus.calibration and figures.focus.metrics["ece"].low > 3 * _WORTH_A_MENTION:
        example = calibration_sentence(figures, figures.focus)
        yield Finding(f"Probabilities cannot be taken at face value. {example}", "thresholds")


def _too_few(figures: Figures) -> Iterator[Finding]:
    if few := [c for c in figures.focus.classes.values() if c.too_few]:
        names = capital(listing((class_name(c.name) for c in few), 3))
        sentence = f"{names} {agree(len(few), 'has', 'have')} too few examples to judge (under {FEW_EXAMPLES})."
        ranked = weakest_first(figures.task, figures.focus)
        judged = [c.metrics["f1"].value for c in ranked if not c.too_few]
        if figures.headline.key == "macro_f1" and 0 < len(judged) < len(ranked):
            without = percent(sum(judged) / len(judged))
            sentence += f" Without {agree(len(few), 'it', 'them')}, macro F1 would be {without}, and more certain."
        yield Finding(sentence, "classes")
