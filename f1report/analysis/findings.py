"""What to look at, most important first, worded once for every output."""

from collections.abc import Iterator
from itertools import chain, islice

from f1report.analysis.evaluation import Figures
from f1report.analysis.regressions import regressions, segment_name
from f1report.analysis.results import FEW_EXAMPLES, CalibrationBin, ClassResult, Finding, ModelResult, Result
from f1report.metrics import METRICS
from f1report.predictions import Task
from f1report.text import agree, capital, class_name, listing, percent, plural, points, quoted

MOST = 5
_WORTH_A_MENTION = 0.01  # a smaller gain or gap may be real, but is not worth anyone's time


def findings(figures: Figures) -> tuple[Finding, ...]:
    kinds = (_no_skill, _worse, _weak_segments, _weakest, _threshold, _confusion, _overconfident, _too_few)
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

    def weight(b: CalibrationBin) -> tuple[bool, float]:
        return b.size >= FEW_EXAMPLES, b.size * abs(b.stated - b.happened)

    worst = max(model.calibration, key=weight)
    who, stated, happened = quoted(model.name), percent(worst.stated, 0), percent(worst.happened, 0)
    if figures.task.multilabel:
        return f"When {who} puts a label’s chance at {stated}, the label applies {happened} of the time."
    if figures.positive is not None and "roc_auc" in model.metrics:
        label = class_name(figures.positive)
        return f"When {who} puts the chance of {label} at {stated}, it is so {happened} of the time."
    return f"When {who} says it is {stated} sure, it is right {happened} of the time."


def _no_skill(figures: Figures) -> Iterator[Finding]:
    model, floor = figures.focus, figures.focus.do_nothing[-1]
    f1 = model.metrics[floor.metric].value
    unclear = all(model.metrics[one.metric].low <= one.value for one in model.do_nothing)
    if model.wrong and floor.value > 0 and (f1 <= floor.value or unclear):
        always = "giving every label" if floor.answer is None else f"always answering {quoted(floor.answer)}"
        how = f"{'scores no' if f1 <= floor.value else 'is not clearly'} better than {always}"
        scores = f"{METRICS[floor.metric].title} is {percent(f1)} against {percent(floor.value)}"
        yield Finding(f"{quoted(model.name)} {how}: {scores}.", "mistakes")


def _worse(figures: Figures) -> Iterator[Finding]:
    if (comparison := figures.comparison(figures.focus_name)) is None:
        return
    drops = [drop for drop in regressions(figures, comparison) if drop.where != "overall"]
    for drop in drops[:2]:
        worse = f"{quoted(comparison.model)} is worse {drop.where}, by more than chance explains"
        yield Finding(f"{worse}: {drop.change}.{drop.cause}", drop.section)
    if rest := drops[2:]:
        yield Finding(f"It is also worse {listing((drop.where for drop in rest), 4)}.", rest[0].section)


def _weak_segments(figures: Figures) -> Iterator[Finding]:
    metric = figures.segment_metric
    weak = [
        (segment.against_rest.estimate.value * metric.sign, segment_name(column, value), segment)
        for column, values in figures.focus.segments.items()
        for value, segment in values.items()
        if segment.against_rest.verdict == "worse"
    ]
    if weak:
        _, where, segment = min(weak, key=lambda found: found[0])
        others = (
            f" {plural(len(weak) - 1, 'other segment')} also {agree(len(weak) - 1, 'lags', 'lag')}." if weak[1:] else ""
        )
        values = f"{metric.show(segment.metrics[metric.key].value)}, against {metric.show(segment.rest)} elsewhere"
        yield Finding(f"It does worse where {where}: {metric.title} is {values}.{others}", "segments")


def _weakest(figures: Figures) -> Iterator[Finding]:
    ranked = weakest_first(figures.task, figures.focus)
    c = ranked[0] if figures.positive is None else figures.focus.classes[figures.positive]
    if not c.fp + c.fn:
        return
    if figures.positive is not None:
        yield Finding(_cause(c, f" of {class_name(c.name)}", class_name(c.name)), "mistakes")
        return
    f1, scores = c.metrics["f1"].value, [other.metrics["f1"].value for other in ranked]
    which = "among the weakest" if scores.count(f1) > 1 else f"the weakest {figures.class_noun}"
    which += " with enough examples to judge" if min(scores) < f1 else ""
    weakest = f"{capital(class_name(c.name))} is {which}, with an F1 of {percent(f1)}."
    yield Finding(f"{weakest} {_cause(c, '', 'it')}", "classes")


def _cause(c: ClassResult, of_class: str, answer: str) -> str:
    misses = f"the model misses {c.fn:,} of {plural(c.support, 'example')}{of_class}"
    alarms = f"the model says {answer} {plural(c.tp + c.fp, 'time')}, and is wrong in {c.fp:,}"
    if 0.8 * c.fp < c.fn < 1.25 * c.fp:
        return f"Misses and false alarms are about equally common: {misses}, and raises {plural(c.fp, 'false alarm')}."
    return (
        f"Misses are the larger problem: {misses}."
        if c.fn > c.fp
        else f"False alarms are the larger problem: {alarms}."
    )


def _threshold(figures: Figures) -> Iterator[Finding]:
    advice = figures.focus.threshold
    if advice and advice.gain.verdict == "better" and advice.gain.estimate.value >= _WORTH_A_MENTION:
        gain = f"raise {METRICS[advice.metric].title} by about {points(advice.gain.estimate.value)} points"
        yield Finding(
            f"Cutting the model’s score at {advice.best.threshold} would {gain}, with no retraining.", "thresholds"
        )


def _confusion(figures: Figures) -> Iterator[Finding]:
    if figures.task.kind == "multiclass":
        counts = figures.focus.mistaken["count"].head(2).tolist()
        if counts and counts[0] > 1:
            which = "One of the commonest mistakes" if counts[1:] == counts[:1] else "The commonest mistake"
            yield Finding(f"{which}: {confusions(figures.task, figures.focus, 1)[0]}", "mistakes")


def _overconfident(figures: Figures) -> Iterator[Finding]:
    if figures.focus.calibration and figures.focus.metrics["ece"].low > 3 * _WORTH_A_MENTION:
        yield Finding(
            f"Its confidence cannot be taken at face value. {calibration_sentence(figures, figures.focus)}",
            "thresholds",
        )


def _too_few(figures: Figures) -> Iterator[Finding]:
    if few := [class_name(c.name) for c in figures.focus.classes.values() if c.too_few]:
        which = f"{capital(listing(few, 3))} {agree(len(few), 'has', 'have')}"
        yield Finding(f"{which} too few examples to judge (under {FEW_EXAMPLES}).", "classes")
