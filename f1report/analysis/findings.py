"""What to look at, most important first, worded once for every output."""

from collections.abc import Iterator
from itertools import chain, islice

from f1report.analysis.evaluation import Figures
from f1report.analysis.regressions import regressions, segment_name
from f1report.analysis.results import FEW_EXAMPLES, CalibrationBin, ClassResult, Finding, ModelResult, Result
from f1report.metrics import METRICS
from f1report.predictions import Task
from f1report.text import agree, listing, percent, plural, points, quoted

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
    mistakes = model.confusion.query("actual != predicted").head(most)
    fates = [
        *(f"was taken for {quoted(label)}" for label in task.classes),
        "got an answer that is no class",
        "got no answer",
    ]
    return [
        f"{quoted(task.classes[actual])} {fates[predicted]} {plural(count, 'time')} "
        f"({percent(count / model.classes[task.classes[actual]].support)} of its examples)."
        for actual, predicted, count in mistakes.to_numpy().tolist()
    ]


def calibration_sentence(figures: Figures, model: ModelResult) -> str:
    """About the bin that adds most to the calibration error."""

    def weight(b: CalibrationBin) -> tuple[bool, float]:
        return b.size >= FEW_EXAMPLES, b.size * abs(b.stated - b.happened)

    worst = max(model.calibration, key=weight)
    who, stated, happened = quoted(model.name), percent(worst.stated, 0), percent(worst.happened, 0)
    if figures.task.multilabel:
        return f"When {who} puts a label’s chance at {stated}, the label applies {happened} of the time."
    if figures.positive is not None and "roc_auc" in model.metrics:
        return f"When {who} puts the chance of {quoted(figures.positive)} at {stated}, it is so {happened} of the time."
    return f"When {who} says it is {stated} sure, it is right {happened} of the time."


def _no_skill(figures: Figures) -> Iterator[Finding]:
    floor = figures.focus.do_nothing[-1]
    f1 = figures.focus.metrics[floor.metric]
    if figures.focus.wrong and floor.value > 0 and (f1.value <= floor.value or f1.low <= floor.value):
        always = "giving every label" if floor.answer is None else f"always answering {quoted(floor.answer)}"
        how = "no better" if f1.value <= floor.value else "not clearly better"
        scores = f"{METRICS[floor.metric].title} is {percent(f1.value)} against {percent(floor.value)}"
        yield Finding(f"{quoted(figures.focus_name)} is {how} than {always}: {scores}.", "mistakes")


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
    model, ranked = figures.focus, weakest_first(figures.task, figures.focus)
    c = model.classes[figures.positive] if figures.positive is not None else next(iter(ranked), None)
    if c is None or not c.fp + c.fn:
        return
    label = quoted(c.name)
    misses = f"it misses {c.fn:,} of {plural(c.support, 'example')} of {label}"
    alarms = f"{c.fp:,} of its {plural(c.tp + c.fp, 'answer')} of {label} {agree(c.fp, 'is', 'are')} wrong"
    if c.fn == c.fp or 0.8 < c.fn / max(c.fp, 0.5) < 1.25:
        cause = f"Misses and false alarms are about equally common: {misses}, and {alarms}."
    else:
        cause = (
            f"Misses are the larger problem: {misses}."
            if c.fn > c.fp
            else f"False alarms are the larger problem: {alarms}."
        )
    if figures.positive is not None:
        yield Finding(cause, "mistakes")
        return
    f1 = c.metrics["f1"].value
    tied = sum(other.metrics["f1"].value == f1 for other in ranked) > 1
    which = "among the weakest" if tied else f"the weakest {figures.class_noun}"
    judged = " with enough examples to judge" if any(other.metrics["f1"].value < f1 for other in ranked) else ""
    yield Finding(f"{label} is {which}{judged}, with an F1 of {percent(f1)}. {cause}", "classes")


def _threshold(figures: Figures) -> Iterator[Finding]:
    advice = figures.focus.threshold
    if advice and advice.gain.verdict == "better" and advice.gain.estimate.value >= _WORTH_A_MENTION:
        gain = f"raise {METRICS[advice.metric].title} by about {points(advice.gain.estimate.value)} points"
        yield Finding(
            f"Cutting the model’s score at {advice.best.threshold} would {gain}, with no retraining.", "thresholds"
        )


def _confusion(figures: Figures) -> Iterator[Finding]:
    if figures.task.kind == "multiclass":
        counts = figures.focus.confusion.query("actual != predicted")["count"].head(2).tolist()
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
    if few := [quoted(c.name) for c in figures.focus.classes.values() if c.too_few]:
        yield Finding(
            f"{listing(few, 3)} {agree(len(few), 'has', 'have')} too few examples to judge (under {FEW_EXAMPLES}).",
            "classes",
        )
