"""The opening sentences, worded once for every output."""

import math
from typing import Literal

from f1report.analysis.evaluation import Figures
from f1report.analysis.regressions import movement, regressions
from f1report.analysis.results import FEW_EXAMPLES, SMALL_SEGMENT, Comparison, Estimate, Outcome, Verdict
from f1report.metrics import METRICS
from f1report.metrics.definition import Metric
from f1report.text import agree, capital, listing, percent, plural, quoted


def verdict(figures: Figures) -> Verdict:
    tone: Outcome | Literal["mixed", "single"] = "single"
    headline, evidence, advice = _alone(figures), _level(figures.headline, figures.focus.metrics), None
    if (comparison := figures.comparison(figures.focus_name)) is not None:
        weak = [drop.where for drop in regressions(figures, comparison) if drop.where != "overall"]
        tone = "mixed" if weak and comparison.overall.verdict != "worse" else comparison.overall.verdict
        headline, evidence = _contest(figures, comparison, weak), _evidence(figures, comparison)
        advice = _advice(figures, comparison, weak)
    return Verdict(tone, headline, evidence, advice, _errors(figures), _do_nothing(figures), _cautions(figures))


def _alone(figures: Figures) -> str:
    model, who = figures.focus, quoted(figures.focus_name)
    if figures.positive is None or not (c := model.classes[figures.positive]).support:
        right = "gets every label right" if figures.task.multilabel else "is right"
        return f"{who} {right} on {percent(1 - model.wrong / model.rows)} of {plural(model.rows, 'example')}."
    label = quoted(c.name)
    if not c.tp:
        return f"{who} finds no example of {label}: it misses {agree(c.fn, 'the only one', f'all {c.fn:,}')}."
    precision, recall = (percent(c.metrics[key].value) for key in ("precision", "recall"))
    return f"{who} finds {recall} of the {label} examples, and is right {precision} of the time when it says {label}."


def _level(metric: Metric, metrics: dict[str, Estimate]) -> str:
    estimate = metrics[metric.key]
    if not estimate.defined:
        return f"{capital(metric.title)} is undefined: {metric.undefined}."
    level = f"Its {metric.title} is {metric.show(estimate.value)}."
    if not estimate.has_range:
        return f"{level} There are too few examples to say how far off that may be."
    return f"{level} Allowing for chance, the true figure is between {metric.show(estimate.low)} and {metric.show(estimate.high)}."


def _contest(figures: Figures, comparison: Comparison, weak: list[str]) -> str:
    new, old, outcome = quoted(comparison.model), quoted(comparison.baseline), comparison.overall.verdict
    but = (
        f", but worse {listing(weak, 2) if len(weak) < 3 else f'{weak[0]} and in {len(weak) - 1:,} other places'}"
        if weak
        else ""
    )
    if (standing := figures.standing) is None:
        if outcome == "unclear":
            return f"{new} and {old} are too close to call{but and ' overall'}{but.replace('but', f'but {new} is', 1)}."
        return (
            f"{new} is worse than {old}."
            if outcome == "worse"
            else f"{new} is better than {old}{but and ' overall'}{but}."
        )
    leader, count = quoted(standing.leader), len(figures.models)
    if not standing.behind:
        return f"The {count} models are too close to call."
    if standing.close:
        close = listing(map(quoted, standing.close), 3)
        return f"{leader} leads the {count} models, but {close} {agree(len(standing.close), 'is', 'are')} too close to call."
    if standing.leader != comparison.model:
        return f"{leader}, the baseline, is the best of the {count} models."
    return f"{leader} is the best of the {count} models{but.replace('worse', f'worse than {old}', 1)}."


def _evidence(figures: Figures, comparison: Comparison) -> str:
    metric, difference = figures.headline, comparison.overall
    old, new = (figures.by_name[side].metrics[metric.key].value for side in (comparison.baseline, comparison.model))
    if not difference.estimate.defined:
        return f"{capital(metric.title)} cannot be compared, because it is undefined: {metric.undefined}."
    moved = capital(movement(metric, old, new)) + "."
    if figures.standing is not None:
        relation = {"better": "is better than", "worse": "is worse than", "unclear": "is too close to call against"}
        moved = f"{quoted(comparison.model)} {relation[difference.verdict]} the baseline, {quoted(comparison.baseline)}: {movement(metric, old, new)}."
    if not difference.estimate.has_range:
        return f"{moved} There are too few examples to tell that from chance."
    if difference.verdict == "unclear":
        gap = f"{metric.show_gap(difference.smallest_gap)}{metric.gap_unit}"
        if difference.smallest_gap >= metric.range[1] - metric.range[0] or figures.focus.rows < FEW_EXAMPLES:
            return f"{moved} There are too few examples to show any gap."
        chance = "Chance could explain that: this" if old != new else "This"
        return f"{moved} {chance} test can only show a gap of about {gap} or more."
    least, most = sorted(abs(bound) for bound in difference.estimate[1:])
    size = f"{metric.show_gap(least)} to {metric.show_gap(most)}{metric.gap_unit}"
    return f"{moved} The {'gain' if difference.verdict == 'better' else 'loss'} is {size}, more than chance explains."


def _advice(figures: Figures, comparison: Comparison, weak: list[str]) -> str:
    new, old = quoted(comparison.model), quoted(comparison.baseline)
    if comparison.overall.verdict == "worse":
        return f"Keep {old}."
    if comparison.overall.verdict == "unclear":
        return f"This test gives no reason to replace {old}."
    close = [model for model in (figures.standing.close if figures.standing else ()) if model != comparison.baseline]
    rivals = [m for m in close if (other := figures.comparison(m)) and other.overall.verdict == "better"]
    choice = f"Use {new}" + (f", or {quoted(rivals[0])} if it is cheaper to run" if rivals else "")
    return f"{choice}, unless doing worse {weak[0]} costs more than the gain elsewhere." if weak else f"{choice}."


def _errors(figures: Figures) -> str:
    model = figures.focus
    who, wrong = (
        quoted(model.name) if figures.comparisons else "It",
        "has a wrong label" if figures.task.multilabel else "is wrong",
    )
    if not model.wrong:
        return f"{who} made no mistake on {plural(model.rows, 'example')}."
    sentence = f"{who} {wrong} on {model.wrong:,} of {plural(model.rows, 'example')}{_odds(model.wrong / model.rows)}"
    if figures.comparisons and (old := figures.by_name[figures.baseline]).rows == model.rows:
        return f"{sentence}; {quoted(old.name)} on {old.wrong:,}."
    return f"{sentence}."


def _odds(share: float) -> str:
    if share > 0.29:
        return f" ({percent(share)})"
    one_in = 1 / share
    return f", about 1 in {round(one_in, min(0, 1 - math.floor(math.log10(one_in)))):,.0f}"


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


def _cautions(figures: Figures) -> tuple[str, ...]:
    found = []
    if any(not comparison.paired for comparison in figures.comparisons):
        found.append(
            "The comparison is unpaired: the rows could not be matched, so a gap may come from an easier test set."
        )
    if figures.partly_answered:
        shares = {m.name: 1 - m.metrics["answered"].value for m in figures.models}
        gaps = [
            f"{quoted(model)} gave no valid answer for {percent(share)} of the examples"
            for model, share in shares.items()
            if share
        ]
        found.append(f"{listing(gaps, 3)}. Those count as wrong, but not as false alarms, which can flatter precision.")
    if figures.focus.rows < SMALL_SEGMENT:
        found.append(f"With only {plural(figures.focus.rows, 'example')}, there are too few to judge a model reliably.")
    return tuple(found)
