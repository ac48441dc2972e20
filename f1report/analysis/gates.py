"""Pass or fail: the --require rules and --fail-if-worse."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from f1report.analysis.comparison import Change, Comparison, Place
from f1report.analysis.results import Estimate, ModelResult
from f1report.analysis.rules import EXACT_TO, Rule
from f1report.analysis.scoreboard import Scoreboard
from f1report.errors import InputError, choices
from f1report.metrics import unmet_need
from f1report.options import Options
from f1report.text import quoted

_DIFFERENCES = {
    "undeclared": "their rows",
    "classes": "which classes they hold",
    "class_mix": "their mix of classes",
    "segments": "their mix of segments",
}


class Measurement(NamedTuple):
    place: Place
    estimate: Estimate


@dataclass(frozen=True)
class RuleGate:
    """One --require rule, for one model."""

    rule: Rule
    model: str
    measurements: tuple[Measurement, ...]  # every place that the rule looks at: undefined first, then the worst
    baseline_worst: Measurement | None = None  # only if the baseline, which is not judged, would fail too

    @property
    def text(self) -> str:
        return self.rule.text

    @property
    def failures(self) -> list[Measurement]:
        return [one for one in self.measurements if not self.rule.admits(one.estimate.value)]

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def baseline_is_closer(self) -> bool:
        """Whether the baseline misses the rule too, and by less."""
        if self.baseline_worst is None:
            return False
        return _margin(self.rule, self.baseline_worst) > _margin(self.rule, self.measurements[0])


@dataclass(frozen=True)
class NotWorseGate:
    """--fail-if-worse, for one candidate."""

    model: str
    tolerance: float | None
    failures: tuple[Change, ...] = ()
    tolerated: tuple[Change, ...] = ()  # within the tolerance
    traded: tuple[Change, ...] = ()  # a fall in precision or recall that a better headline makes up for
    undefined: bool = False  # its headline is
    lost_skill: bool = False
    misses_target: bool = False
    baseline_unfit: bool = False  # such a baseline fails nobody

    @property
    def text(self) -> str:
        return "--fail-if-worse" + (f" --tolerance {self.tolerance:g}" if self.tolerance else "")

    @property
    def passed(self) -> bool:
        return not (self.failures or self.undefined or self.lost_skill or self.misses_target)


Gate = RuleGate | NotWorseGate


def judge_gates(board: Scoreboard, rules: Sequence[Rule], options: Options) -> Iterator[Gate]:
    """A gate for each rule and judged model, and then each candidate's --fail-if-worse."""
    for rule in rules:
        baseline_worst = _baseline_failure(board, rule)
        for model in board.judged:
            yield RuleGate(rule, model.name, _measure(board, rule, model), baseline_worst)
    if options.fail_if_worse:
        for comparison in board.comparisons:
            yield _not_worse(board, comparison, options.tolerance)


def _margin(rule: Rule, measurement: Measurement) -> float:
    """How far a measurement is on the passing side of a rule."""
    if not measurement.estimate.defined:
        return -math.inf
    return rule.direction * (measurement.estimate.value - rule.bound)


def _baseline_failure(board: Scoreboard, rule: Rule) -> Measurement | None:
    """The baseline's worst place, if it has what the rule looks at and misses it."""
    if not board.comparisons:
        return None
    try:
        worst = _measure(board, rule, board.by_name[board.baseline])[0]
    except InputError:  # a baseline need not have the candidates' scores or segments
        return None
    return None if rule.admits(worst.estimate.value) else worst


def _measure(board: Scoreboard, rule: Rule, model: ModelResult) -> tuple[Measurement, ...]:
    """The places that a rule looks at, worst first."""
    key = rule.metric.key
    places = _places(board, rule, model)
    if any(key not in metrics for metrics in places.values()):
        why = unmet_need(board.task, rule.metric)
        if key in model.metrics and any(place.kind == "class" for place in places):
            why = f"{key} is no metric of one class."
        raise InputError(f"--require {quoted(rule.text)} has nothing to judge for {quoted(model.name)}: {why}")
    measurements = (Measurement(place, metrics[key]) for place, metrics in places.items())
    return tuple(sorted(measurements, key=lambda measurement: _margin(rule, measurement)))


def _places(board: Scoreboard, rule: Rule, model: ModelResult) -> dict[Place, dict[str, Estimate]]:
    """The metrics at each place in a rule's brackets."""
    if rule.scope is None:
        return {Place(): model.metrics}
    column, _, value = (part.strip() for part in rule.scope.partition("="))
    if rule.scope == "*" and "*" not in model.classes:
        labels = [c.name for c in model.classes.values() if c.support and c.name not in board.excluded]
    elif rule.scope not in model.classes and column in model.segments:
        segments = model.segments[column]
        values = list(segments) if value == "*" else [_known(rule, value, list(segments), "segments")]
        return {Place("segment", value, column): segments[value].metrics for value in values}
    else:
        labels = [_known(rule, rule.scope, list(model.classes), "classes")]
    return {Place("class", label): model.classes[label].metrics for label in labels}


def _known(rule: Rule, wanted: str, known: list[str], what: str) -> str:
    if wanted not in known:
        segment = " A segment needs --by." if "=" in wanted else ""
        raise InputError(
            f"--require {quoted(rule.text)} names none of the {what}. {choices(wanted, known, what)}{segment}"
        )
    return wanted


def _not_worse(board: Scoreboard, comparison: Comparison, tolerance: float | None) -> NotWorseGate:
    model = board.by_name[comparison.model]
    if comparison.mismatch:
        remedy = ", or add --unpaired if each is a fair sample of the same data"
        raise InputError(
            f"--fail-if-worse has nothing to judge: {quoted(comparison.baseline)} and {quoted(model.name)} were scored "
            f"on test sets that differ in {_DIFFERENCES[comparison.mismatch]}, so a gap may be theirs. Score both on "
            f"the same rows, with an id column{remedy if comparison.mismatch == 'undeclared' else ''}."
        )
    if not board.by_name[board.baseline].is_fit:
        return NotWorseGate(model.name, tolerance, baseline_unfit=True)

    traded = [change for change in comparison.regressions if _is_traded(board, comparison, change)]
    drops = [change for change in comparison.regressions if change not in traded]
    failures = [change for change in drops if round(change.size - (tolerance or 0), EXACT_TO) > 0]
    gate = NotWorseGate(
        model.name,
        tolerance,
        failures=tuple(failures),
        tolerated=tuple(change for change in drops if change not in failures),
        traded=tuple(traded),
        undefined=not model.metrics[board.headline.key].defined,
        lost_skill=comparison.lost_skill,
        misses_target=model.misses_target,
    )
    if gate.passed and comparison.overall.estimate.defined and not comparison.overall.estimate.has_range:
        raise InputError(
            "--fail-if-worse has nothing to judge: there are too few groups, or examples per class, to test the "
            f"{board.headline.title} of {quoted(model.name)}. Use --require, or a --metric such as accuracy."
        )
    return gate


def _is_traded(board: Scoreboard, comparison: Comparison, change: Change) -> bool:
    """Whether a change is the positive class's precision or recall giving way to a better headline."""
    is_positive = change.place.kind == "class" and change.place.name == board.positive
    return is_positive and comparison.outcome(Place()) == "better"
