"""Pass or fail: the --require rules and --fail-if-worse."""

import math
import operator
from collections.abc import Iterator

from f1report.analysis.evaluation import Figures
from f1report.analysis.headline import unmet_need
from f1report.analysis.regressions import regressions, segment_name
from f1report.analysis.results import Comparison, Estimate, Gate, ModelResult
from f1report.analysis.rules import Rule
from f1report.errors import InputError, choices
from f1report.options import Options
from f1report.text import capital, quoted

_TESTS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_EXACT_TO = 12  # places; beyond them a difference is floating-point noise
_LISTED = 3


def judge_gates(figures: Figures, rules: list[Rule], options: Options) -> Iterator[Gate]:
    for rule in rules:
        yield from (_require(figures, rule, model) for model in figures.judged)
    if options.fail_if_worse:
        yield from (_not_worse(figures, comparison, options.tolerance or 0) for comparison in figures.comparisons)


def _require(figures: Figures, rule: Rule, model: ModelResult) -> Gate:
    places, metric = _places(figures, rule, model), rule.metric
    if any(metric.key not in metrics for metrics in places.values()):
        per_class = rule.scope is not None and "=" not in rule.scope and metric.key in model.metrics
        why = f"{metric.key} is no metric of one class." if per_class else unmet_need(figures.task, metric)
        raise InputError(f"--require {quoted(rule.text)} has nothing to judge for {quoted(model.name)}: {why}")
    values = {where: metrics[metric.key] for where, metrics in places.items()}
    towards, passes, bound = 1 if ">" in rule.test else -1, _TESTS[rule.test], round(rule.bound, _EXACT_TO)
    # Undefined first, then the furthest on the wrong side.
    order = sorted(values, key=lambda where: towards * values[where].value if values[where].defined else -math.inf)
    failed = [where for where in order if not passes(round(values[where].value, _EXACT_TO), bound)]
    if not failed:
        nearest = f"the {'lowest' if towards > 0 else 'highest'} is " if len(order) > 1 else ""
        where, value = order[0], metric.show(values[order[0]].value)
        detail = f"{nearest}{value}{where}" if nearest else f"{metric.title}{where} is {value}"
        return Gate(rule.text, model.name, True, f"{capital(detail)}.")
    return Gate(rule.text, model.name, False, _some([_shortfall(rule, where, values[where]) for where in failed]))


def _places(figures: Figures, rule: Rule, model: ModelResult) -> dict[str, dict[str, Estimate]]:
    """The metrics that a rule looks at, under the words that say where they are."""
    if rule.scope is None:
        return {"": model.metrics}
    column, _, value = (part.strip() for part in rule.scope.partition("="))
    if rule.scope == "*" and "*" not in model.classes:
        labels = [c.name for c in model.classes.values() if c.support and c.name not in figures.excluded]
    elif rule.scope not in model.classes and column in model.segments:
        segments = model.segments[column]
        values = list(segments) if value == "*" else [_known(rule, value, list(segments), "segments")]
        return {f" where {segment_name(column, value)}": segments[value].metrics for value in values}
    else:
        labels = [_known(rule, rule.scope, list(model.classes), "classes")]
    return {f" for {quoted(label)}": model.classes[label].metrics for label in labels}


def _known(rule: Rule, wanted: str, known: list[str], what: str) -> str:
    if wanted not in known:
        segment = " A segment needs --by." if "=" in wanted else ""
        raise InputError(
            f"--require {quoted(rule.text)} names none of the {what}. {choices(wanted, known, what)}{segment}"
        )
    return wanted


def _shortfall(rule: Rule, where: str, estimate: Estimate) -> str:
    metric, value = rule.metric, estimate.value
    if not estimate.defined:
        return f"{metric.title}{where} is undefined ({metric.undefined})"
    if round(value - rule.bound, _EXACT_TO) == 0:
        return f"{metric.title}{where} is exactly {metric.show(value)}"
    gap = f"{metric.show_gap(abs(value - rule.bound))}{metric.gap_unit} {'under' if value < rule.bound else 'over'}"
    return f"{metric.title}{where} is {metric.show(value)}, {gap} {metric.show(rule.bound)}"


def _not_worse(figures: Figures, comparison: Comparison, tolerance: float) -> Gate:
    rule, metric = "--fail-if-worse" + (f" --tolerance {tolerance:g}" if tolerance else ""), figures.headline
    if not figures.by_name[comparison.model].metrics[metric.key].defined:
        return Gate(rule, comparison.model, False, f"{capital(metric.title)} is undefined ({metric.undefined}).")
    drops, baseline = regressions(figures, comparison), quoted(comparison.baseline)
    failed = [
        f"worse {drop.where}: {drop.change}, by {drop.metric.show_gap(drop.drop)}{drop.metric.gap_unit}"
        for drop in drops
        if round(drop.drop - tolerance, _EXACT_TO) > 0
    ]
    if failed:
        return Gate(rule, comparison.model, False, _some(failed))
    if comparison.overall.estimate.defined and not comparison.overall.estimate.has_range:
        raise InputError(
            f"--fail-if-worse has nothing to judge: there are too few groups, or examples per class, to test the "
            f"{metric.title} of {quoted(comparison.model)}. Use --require, or a --metric such as accuracy."
        )
    if drops:
        return Gate(rule, comparison.model, True, f"Every drop from {baseline} is within the tolerance.")
    return Gate(rule, comparison.model, True, f"Nowhere worse than {baseline} beyond chance.")


def _some(failures: list[str]) -> str:
    more = f" And {len(failures) - _LISTED:,} more." if len(failures) > _LISTED else ""
    return " ".join(f"{capital(failure)}." for failure in failures[:_LISTED]) + more
