"""The advice, as one value that every output puts into words. docs/methods.md has its table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from f1report.analysis.comparison import Comparison, Place
from f1report.analysis.gates import Gate
from f1report.analysis.scoreboard import Scoreboard

# Why a model is not advised, from the first test that it fails to the last. "no_gain" is no better anywhere.
Objection = Literal["failed_gate", "no_skill", "misses_target", "abstains", "worse", "identical", "no_gain"]


@dataclass(frozen=True)
class Decision:
    outcome: Literal["single", "none", "incomparable", "switch", "weigh", "keep"]
    model: str | None  # the one advised; for "weigh", the candidate to be weighed
    candidate: str  # the one that the sentence is about: `model`, unless that is the baseline or none; then the best
    objections: dict[str, Objection] = field(default_factory=dict)  # for each model that was set aside
    baseline_unfit: bool = False  # it lacks skill or misses the --at target, so any sound candidate replaces it


def decide(board: Scoreboard, gates: Sequence[Gate]) -> Decision:
    """The decision that follows from the comparisons, each model's skill, and the gates."""
    failed = {gate.model for gate in gates if not gate.passed}
    if not board.comparisons:
        return _alone(board, failed)
    ranked = board.best_first([comparison.model for comparison in board.comparisons])
    comparisons = [board.comparison_of[name] for name in ranked]
    if mismatched := [comparison.model for comparison in comparisons if comparison.mismatch]:
        return Decision("incomparable", None, mismatched[0])

    baseline_unfit = not board.by_name[board.baseline].is_fit
    objections: dict[str, Objection] = {}
    for comparison in comparisons:
        objection = _unsound(board, comparison, failed)
        if objection is None and not baseline_unfit:
            objection = _no_advance(comparison)
        if objection is not None:
            objections[comparison.model] = objection
    remaining = [comparison for comparison in comparisons if comparison.model not in objections]

    clear = [comparison for comparison in remaining if baseline_unfit or not comparison.regressions]
    if clear:
        return Decision("switch", clear[0].model, clear[0].model, objections, baseline_unfit)
    if remaining:
        return Decision("weigh", remaining[0].model, remaining[0].model, objections)
    if baseline_unfit:
        return Decision("none", None, ranked[0], objections, baseline_unfit)
    return Decision("keep", board.baseline, ranked[0], objections)


def _alone(board: Scoreboard, failed: set[str]) -> Decision:
    (model,) = board.models
    if model.name in failed:
        return Decision("none", None, model.name, {model.name: "failed_gate"})
    if not model.has_skill:
        return Decision("none", None, model.name, {model.name: "no_skill"})
    return Decision("single", model.name, model.name)


def _unsound(board: Scoreboard, comparison: Comparison, failed: set[str]) -> Objection | None:
    """What rules a candidate out, however poor the baseline is."""
    model = board.by_name[comparison.model]
    if model.name in failed:
        return "failed_gate"
    if not model.has_skill:
        return "no_skill"
    if model.misses_target:
        return "misses_target"
    return "abstains" if comparison.gains_by_abstaining else None


def _no_advance(comparison: Comparison) -> Objection | None:
    """Why a sound candidate is no reason to leave a fit baseline."""
    if comparison.outcome(Place()) == "worse":
        return "worse"
    if comparison.identical:
        return "identical"
    if comparison.earns_switch or (comparison.gains and comparison.regressions):
        return None
    return "no_gain"
