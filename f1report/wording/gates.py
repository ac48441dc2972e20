"""Why each gate passed or failed."""

from collections.abc import Iterator
from typing import NamedTuple

from f1report.analysis.comparison import Change
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.gates import Gate, Measurement, NotWorseGate, RuleGate
from f1report.analysis.rules import EXACT_TO, Rule
from f1report.text import capital, plural, quoted
from f1report.wording.figures import COSTED_ROWS, gap, named, spoken_gap
from f1report.wording.places import at, changed_at, changed_at_all, moved
from f1report.wording.skill import missed_target, unfit
from f1report.wording.vocabulary import Vocabulary

_FAILURES_LISTED = 3


class GateLine(NamedTuple):
    passed: bool
    rule: str  # with the model's name, where several are judged
    detail: str


class GateList(NamedTuple):
    lines: list[GateLine]
    footnote: str  # what was cut, or nothing
    summary: str  # how many failed, or nothing if none did


def gate_list(e: Evaluation, most: int) -> GateList:
    """The first few gates in order, and a count of the rest."""
    gates = gates_in_order(e)
    lines = []
    for gate in gates[:most]:
        whose = f" for {Vocabulary(e).model(gate.model)}" if e.comparisons else ""
        lines.append(GateLine(gate.passed, f"{quoted(gate.text)}{whose}", gate_detail(e, gate)))
    rest = gates[most:]
    footnote = f"Not shown: {plural(len(rest), 'more gate')}, of which {_failed(rest) or 'none'} failed."
    summary = "The gate failed" if len(gates) == 1 else f"{_failed(gates):,} of {len(gates):,} gates failed"
    if e.decision.outcome in ("switch", "weigh"):
        summary += f", but none for {Vocabulary(e).model(e.focus_name)}"
    return GateList(lines, footnote if rest else "", "" if e.passed else summary)


def _failed(gates: list[Gate]) -> int:
    return sum(not gate.passed for gate in gates)


def gates_in_order(e: Evaluation) -> list[Gate]:
    """The gates of the candidate that the decision is about, and then the others. In each part, failed ones lead."""
    return sorted(e.gates, key=lambda gate: (gate.model != e.decision.candidate, gate.passed))


def gate_detail(e: Evaluation, gate: Gate) -> str:
    """One or more sentences on what the gate measured."""
    if gate.passed:
        return _rule_met(e, gate) if isinstance(gate, RuleGate) else _not_worse(e, gate)
    if isinstance(gate, RuleGate):
        clauses = [_shortfall(e, gate.rule, failure) for failure in gate.failures[:_FAILURES_LISTED]]
    else:
        clauses = [*_unusable(e, gate), *(_fall(e, change) for change in gate.failures[:_FAILURES_LISTED])]
    sentences = [f"{capital(clause)}." for clause in clauses]
    unlisted = len(gate.failures) - _FAILURES_LISTED
    if unlisted > 0:
        sentences.append(f"It fails in {plural(unlisted, 'more place')}.")
    if isinstance(gate, RuleGate) and gate.baseline_worst is not None:
        misses = _by_how_much(e, gate.rule, gate.baseline_worst)
        sentences.append(f"{Vocabulary(e).model(e.baseline)} would fail too, {misses}.")
    return " ".join(sentences)


def failure(e: Evaluation, gate: Gate) -> str:
    """What follows a model's name: which gate it fails, and by how much."""
    fails = f"fails the gate {quoted(gate.text)}"
    if isinstance(gate, RuleGate):
        return f"{fails} {_by_how_much(e, gate.rule, gate.measurements[0])}"
    if not gate.failures:
        return f"{fails}, as {next(_unusable(e, gate))}"
    worst = gate.failures[0]
    size = spoken_gap(e, worst.test.metric, worst.size)
    if worst.test.metric.key == "cost":
        return f"costs {size} more per {COSTED_ROWS:,} {Vocabulary(e).row.many} {changed_at(e, worst)}, and so {fails}"
    if not worst.test.metric.percent:
        return f"is worse {changed_at(e, worst)} by {size} in {named(worst.test.metric)}, and so {fails}"
    return f"is {size} worse {changed_at(e, worst)}, and so {fails}"


def neither_meets(e: Evaluation, gate: RuleGate) -> str:
    """What follows "Keep *old* for now:" when the baseline misses the same rule."""
    assert gate.baseline_worst is not None
    words = Vocabulary(e)
    new = words.model(gate.model)
    old = words.model(e.baseline)
    neither = f"neither it nor {new} meets the gate {quoted(gate.text)}"
    new_misses = _by_how_much(e, gate.rule, gate.measurements[0])
    old_misses = _by_how_much(e, gate.rule, gate.baseline_worst)
    if new_misses == old_misses:
        return f"{neither}, which both miss {new_misses}"
    if gate.baseline_is_closer:
        return f"{neither}, which {new} misses {new_misses}, and {old} is closer"
    return f"{neither}, though {new} is closer, missing it {new_misses}"


def _where(e: Evaluation, measurement: Measurement) -> str:
    """The place with a space before it, or nothing for the whole test set."""
    return "" if measurement.place.kind == "overall" else f" {at(e, measurement.place)}"


def _by_how_much(e: Evaluation, rule: Rule, measurement: Measurement) -> str:
    where = _where(e, measurement)
    if not measurement.estimate.defined:
        return f"for want of a defined {named(rule.metric)}{where}"
    if _is_on_the_bound(rule, measurement):
        return f"by landing exactly on the limit{where}"
    return f"by {gap(rule.metric, measurement.estimate.value - rule.bound)}{where}"


def _is_on_the_bound(rule: Rule, measurement: Measurement) -> bool:
    return round(measurement.estimate.value - rule.bound, EXACT_TO) == 0


def _shortfall(e: Evaluation, rule: Rule, measurement: Measurement) -> str:
    metric = rule.metric
    value = measurement.estimate.value
    subject = f"{named(metric)}{_where(e, measurement)}"
    if not measurement.estimate.defined:
        return f"{subject} is undefined ({metric.undefined})"
    if _is_on_the_bound(rule, measurement):
        return f"{subject} is exactly {metric.show(value)}"
    side = "below" if value < rule.bound else "above"
    return f"{subject} is {metric.show(value)}, {gap(metric, value - rule.bound)} {side} {metric.show(rule.bound)}"


def _rule_met(e: Evaluation, gate: RuleGate) -> str:
    metric = gate.rule.metric
    nearest = gate.measurements[0]
    value = metric.show(nearest.estimate.value)
    if len(gate.measurements) == 1:
        return f"{capital(named(metric))}{_where(e, nearest)} is {value}."
    return f"The {'lowest' if gate.rule.direction > 0 else 'highest'} is {value},{_where(e, nearest)}."


def _unusable(e: Evaluation, gate: NotWorseGate) -> Iterator[str]:
    if gate.undefined:
        yield f"its {named(e.headline)} is undefined ({e.headline.undefined})"
    if gate.lost_skill:
        yield f"it {unfit(e, e.by_name[gate.model])}"
    if gate.misses_target:
        yield f"it {missed_target(e)}"


def _fall(e: Evaluation, change: Change) -> str:
    return f"worse {changed_at(e, change)}: {moved(e, change)}, by {spoken_gap(e, change.test.metric, change.size)}"


def _not_worse(e: Evaluation, gate: NotWorseGate) -> str:
    baseline = Vocabulary(e).model(e.baseline)
    comparison = e.comparison_of[gate.model]
    if gate.baseline_unfit:
        return f"{baseline} cannot do the job itself, so no model fails against it."
    if gate.traded:
        return f"It is worse {changed_at_all(e, gate.traded)}, but its better {named(e.headline)} makes up for that."
    if gate.tolerated:
        return f"It is worse {changed_at_all(e, gate.tolerated)}, but within the tolerance."
    if any(change.test.verdict == "worse" for change in comparison.negligible):
        return f"Where it is behind {baseline}, the gap is too small to matter."
    if e.objective.stated:
        return f"Judged by {named(e.headline)}, nowhere worse than {baseline} beyond chance."
    return f"Nowhere worse than {baseline} beyond chance."
