"""The opening sentences, worded once for every output."""

import math
from collections.abc import Iterator

from f1report.analysis.evaluation import Figures
from f1report.analysis.regressions import movement, regressions
from f1report.analysis.results import FEW_EXAMPLES, SMALL_SEGMENT, Comparison, Standing, Verdict
from f1report.metrics import METRICS
from f1report.text import agree, capital, class_name, listing, percent, plural, quoted


def verdict(figures: Figures) -> Verdict:
    shared = _errors(figures), _do_nothing(figures), tuple(_cautions(figures))
    if (comparison := figures.comparison(figures.focus_name)) is None:
        return Verdict("single", _alone(figures), _level(figures), None, *shared)
    outcome = comparison.overall.verdict
    weak = [drop.where for drop in regressions(figures, comparison) if drop.where != "overall"]
    return Verdict(
        "mixed" if weak and outcome != "worse" else outcome,
        _of_many(figures, figures.standing, weak) if figures.standing else _of_two(comparison, weak),
        _evidence(figures, comparison),
        _advice(figures, comparison, weak),
        *shared,
    )


def _alone(figures: Figures) -> str:
    model, who = figures.focus, quoted(figures.focus_name)
    if figures.positive is None or not (c := model.classes[figures.positive]).support:
        right = "gets every label right" if figures.task.multilabel else "is right"
        return f"{who} {right} on {percent(1 - model.wrong / model.rows)} of {plural(model.rows, 'example')}."
    label = class_name(c.name)
    if not c.tp:
        return f"{who} finds no example of {label}: it misses {agree(c.fn, 'the only one', f'all {c.fn:,}')}."
    precision, recall = (percent(c.metrics[key].value) for key in ("precision", "recall"))
    return f"{who} finds {recall} of the examples of {label}, and is right {precision} of the time when it says so."


def _level(figures: Figures) -> str:
    metric, estimate = figures.headline, figures.focus.metrics[figures.headline.key]
    if not estimate.defined:
        return f"{capital(metric.title)} is undefined: {metric.undefined}."
    value, low, high = map(metric.show, estimate)
    meaning = f", which counts every {figures.class_noun} equally," if metric.key.startswith("macro_") else ""
    level = f"Its {metric.title}{meaning} is {value}."
    if not estimate.has_range:
        return f"{level} There are too few examples to say how far off that may be."
    return f"{level} Allowing for chance, the true figure is likely between {low} and {high}."


def _places(weak: list[str]) -> str:
    return " and worse ".join(weak) if len(weak) < 3 else f"{weak[0]} and in {len(weak) - 1:,} other places"


def _of_two(comparison: Comparison, weak: list[str]) -> str:
    new, old, outcome = quoted(comparison.model), quoted(comparison.baseline), comparison.overall.verdict
    if outcome == "unclear":
        gap = comparison.overall
        close = f"{new} and {old} " + (
            "are too close to call" if gap.estimate.defined else f"cannot be compared on {gap.metric.title}"
        )
        return f"{close} overall, but {new} is worse {_places(weak)}." if weak else f"{close}."
    but = f" overall, but worse {_places(weak)}" if weak and outcome == "better" else ""
    return f"{new} is {outcome} than {old}{but}."


def _of_many(figures: Figures, standing: Standing, weak: list[str]) -> str:
    leader, models = quoted(standing.leader), f"{len(figures.models)} models"
    if standing.leader not in (figures.baseline, figures.focus_name):
        beats = f"{quoted(figures.focus_name)} is better than {quoted(figures.baseline)}"
        return f"{beats}. {leader} scores higher still, but that may be chance."
    if not standing.close and not standing.behind:
        return f"The {models} cannot be compared on {figures.headline.title}."
    if len(standing.close) == len(figures.models) - 1:
        return f"The {models} are too close to call."
    if standing.close:
        rivals = quoted(standing.close[0]) if len(standing.close) == 1 else f"{len(standing.close)} others"
        return f"{leader} leads the {models}, but is too close to call against {rivals}."
    if standing.leader == figures.baseline:
        return f"{leader}, the baseline, is the best of the {models}."
    but = f", but worse than {quoted(figures.baseline)} {_places(weak)}" if weak else ""
    return f"{leader} is the best of the {models}{but}."


def _evidence(figures: Figures, comparison: Comparison) -> str:
    metric, difference = figures.headline, comparison.overall
    if not difference.estimate.defined:
        sides = (comparison.baseline, comparison.model)
        lacking = [quoted(side) for side in sides if not figures.by_name[side].metrics[metric.key].defined]
        if not lacking:
            return f"The test set has no example of {class_name(figures.example_class)}."
        return f"{capital(metric.title)} is undefined for {listing(lacking)} ({metric.undefined})."
    old, new = (figures.by_name[side].metrics[metric.key].value for side in (comparison.baseline, comparison.model))
    moved = f"{capital(movement(metric, old, new))}."
    if figures.standing:
        switch = f"From the baseline, {quoted(figures.baseline)}, to {quoted(comparison.model)}"
        moved = f"{switch}, {movement(metric, old, new)}."
    if difference.verdict != "unclear":
        least, most = map(metric.show_gap, sorted(map(abs, difference.estimate[1:])))
        kind = "gain" if difference.verdict == "better" else "loss"
        return f"{moved} The {kind} is {least} to {most}{metric.gap_unit}, more than chance explains."
    if figures.focus.rows < FEW_EXAMPLES or not 0 < difference.smallest_gap < metric.range[1] - metric.range[0]:
        return f"{moved} There are too few examples to tell a real gap from chance."
    gap = f"{metric.show_gap(difference.smallest_gap)}{metric.gap_unit}"
    return f"{moved} A gap under {gap} is too small for this test set to tell from chance."


def _advice(figures: Figures, comparison: Comparison, weak: list[str]) -> str:
    new, old = quoted(comparison.model), quoted(comparison.baseline)
    if comparison.overall.verdict == "worse":
        return f"Keep {old}."
    if comparison.overall.verdict == "unclear":
        gains = [class_name(label) for label, gap in comparison.classes.items() if gap.verdict == "better"]
        if gains and not weak:
            return f"Prefer {new}: it is better on {listing(gains, 3)} beyond chance, and nowhere worse."
        return f"This test gives no reason to replace {old}."
    if weak:
        return f"Use {new}, unless doing worse {weak[0]} costs more than the gain elsewhere."
    close = (
        figures.comparison(model)
        for model in (figures.standing.close if figures.standing else ())
        if model != comparison.model
    )
    rivals = [c.model for c in close if c and c.overall.verdict == "better" and not regressions(figures, c)]
    return f"Use {new}, or {quoted(rivals[0])} if that is easier to run." if rivals else f"Use {new}."


def _errors(figures: Figures) -> str:
    model, baseline = figures.focus, figures.by_name[figures.baseline]
    who, examples = quoted(model.name) if figures.comparisons else "It", plural(model.rows, "example")
    wrong = "gets a label wrong" if figures.task.multilabel else "is wrong"
    sentence = (
        f"{who} {wrong} on {model.wrong:,} of {examples}" if model.wrong else f"{who} makes no mistake on {examples}"
    )
    c = model.classes[figures.positive or figures.example_class]
    if figures.positive is not None and c.support and model.wrong:
        # When positives are rare, "1 in 1,000" would reassure about a model that misses them all.
        misses = f"{c.fn:,} of the {c.support:,}" if c.fn else "none"
        alarms = plural(c.fp, "false alarm") if c.fp else "no false alarm"
        sentence += f": for {class_name(c.name)}, it misses {misses} and raises {alarms}"
    elif model.wrong and model.rows >= SMALL_SEGMENT:
        sentence += _odds(model.wrong / model.rows)
    if figures.comparisons and baseline.rows == model.rows:
        return f"{sentence}. {quoted(baseline.name)} {wrong} on {f'{baseline.wrong:,}' if baseline.wrong else 'none'}."
    return f"{sentence}."


def _odds(share: float) -> str:
    if share > 0.29:  # "1 in 2" and "1 in 3" are too coarse
        return f" ({percent(share)})"
    two_digits = min(0, 1 - math.floor(math.log10(1 / share)))
    return f", about 1 in {round(1 / share, two_digits):,.0f}"


def _do_nothing(figures: Figures) -> str:
    *accuracy, f1 = figures.focus.do_nothing
    score = f"{'an' if f1.metric == 'f1' else 'a'} {METRICS[f1.metric].title} of {percent(f1.value)}"
    if f1.answer is None:
        return f"Giving every label to every example would score {score}."
    (best,) = accuracy
    always = f"Always answering {quoted(best.answer or '')} would be {percent(best.value)} accurate"
    actual = f"this model is {percent(figures.focus.metrics[best.metric].value)}"
    if f1.answer == best.answer:
        return f"{always} ({actual}) and score {score}."
    return f"{always} ({actual}). Always answering {quoted(f1.answer)} would score {score}."


def _cautions(figures: Figures) -> Iterator[str]:
    if not all(comparison.paired for comparison in figures.comparisons):
        yield "The comparison is unpaired: rows were not matched, so a gap may also come from an easier test set."
    shares = {m.name: 1 - m.metrics["answered"].value for m in figures.models if "answered" in m.metrics}
    if gaps := [f"{percent(share)} of the examples from {quoted(model)}" for model, share in shares.items() if share]:
        effect = "Those count as wrong but not as false alarms, which can flatter precision."
        yield f"There is no valid answer for {listing(gaps, 3)}. {effect}"
    if figures.focus.rows < SMALL_SEGMENT:
        yield f"The test set has only {plural(figures.focus.rows, 'example')}: too few to judge a model reliably."
