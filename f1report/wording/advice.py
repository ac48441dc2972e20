"""The decision, in the one or two sentences that people act on."""

from f1report.analysis.comparison import Comparison, Place, TradeOff
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.gates import Gate, RuleGate
from f1report.analysis.overview import share_unanswered
from f1report.text import agree, count, percent, plural
from f1report.wording.counts import performance
from f1report.wording.figures import named, per_thousand
from f1report.wording.gates import failure, gates_in_order, neither_meets
from f1report.wording.places import changed_at_all
from f1report.wording.skill import unfit
from f1report.wording.vocabulary import Vocabulary


def advice(e: Evaluation) -> list[str]:
    """The sentences of the decision. The first can stand alone."""
    comparison = e.main_comparison
    if comparison is None:
        return [_alone(e)]
    by_outcome = {"incomparable": _incomparable, "none": _none, "switch": _switch, "weigh": _weigh, "keep": _keep}
    sentences = by_outcome[e.decision.outcome](e, comparison)
    if comparison.identical and e.decision.outcome in ("keep", "none"):
        sentences.insert(0, _identical(e, comparison))
    return [*sentences, *_other_failures(e)]


def objection(e: Evaluation, name: str) -> str:
    """What follows the name of a model that was set aside."""
    model = e.by_name[name]
    match e.decision.objections[name]:
        case "failed_gate":
            return failure(e, _failed_gate(e, name))
        case "no_skill" | "misses_target":
            return unfit(e, model)
        case "abstains":
            unanswered = f"{percent(share_unanswered(model))} of the {Vocabulary(e).row.many}"
            return f"only looks better by giving no valid answer for {unanswered}"
        case "worse":
            return _worse(e, e.comparison_of[name])
        case "identical":
            return "gives the same answers as the baseline"
        case _:
            return _no_gain(e, e.comparison_of[name])


def trade_off_of(e: Evaluation) -> TradeOff | None:
    """The trade between misses and false alarms, if that is what the reader has to weigh."""
    comparison = e.main_comparison
    if e.decision.outcome != "weigh" or comparison is None or e.objective.stated:
        return None
    return comparison.trade_off


def _failed_gate(e: Evaluation, name: str) -> Gate:
    return next(gate for gate in e.gates if gate.model == name and not gate.passed)


def _candidate(e: Evaluation) -> str:
    """The name of the candidate that was turned down, placed among any others."""
    name = Vocabulary(e).model(e.decision.candidate)
    if len(e.comparisons) == 1:
        return name
    return f"{name}, the top scorer of the {len(e.comparisons):,} candidates,"


def _alone(e: Evaluation) -> str:
    who = Vocabulary(e).model(e.focus_name)
    if e.decision.outcome == "none":
        return f"Do not use {who} as it is: it {objection(e, e.focus_name)}."
    return f"{who} {performance(e, e.focus)}."


def _identical(e: Evaluation, comparison: Comparison) -> str:
    words = Vocabulary(e)
    both = f"{words.model(comparison.baseline)} and {words.model(comparison.model)}"
    return f"{both} are identical: they give the same answer for every {words.row.one}."


def _incomparable(e: Evaluation, comparison: Comparison) -> list[str]:
    words = Vocabulary(e)
    both = f"{words.model(comparison.baseline)} and {words.model(comparison.model)}"
    return [f"{both} cannot be compared: they were scored on different test sets."]


def _none(e: Evaluation, comparison: Comparison) -> list[str]:
    which = "neither model" if len(e.models) == 2 else f"none of the {len(e.models):,} models"
    baseline = f"The baseline, {Vocabulary(e).model(e.baseline)}, {unfit(e, e.by_name[e.baseline])}"
    return [f"Use {which}: {_candidate(e)} {objection(e, comparison.model)}.", f"{baseline}."]


def _keep(e: Evaluation, comparison: Comparison) -> list[str]:
    old = Vocabulary(e).model(e.baseline)
    reason = e.decision.objections[comparison.model]
    if reason == "identical":
        return [f"Keep {old}."]
    if reason == "failed_gate":
        gate = _failed_gate(e, comparison.model)
        if isinstance(gate, RuleGate) and gate.baseline_worst is not None:
            return [f"Keep {old} for now: {neither_meets(e, gate)}."]
    return [f"Keep {old}, because {_candidate(e)} {objection(e, comparison.model)}."]


def _worse(e: Evaluation, comparison: Comparison) -> str:
    if e.headline.key == "cost":
        extra = per_thousand(e, comparison.overall.estimate.value)
        return f"costs about {extra} more per 1,000 {Vocabulary(e).row.many}"
    return "is worse overall" if comparison.gains else "is worse"


def _no_gain(e: Evaluation, comparison: Comparison) -> str:
    if comparison.regressions:
        return f"is worse {changed_at_all(e, comparison.regressions)}, and not clearly better anywhere"
    if not comparison.overall.estimate.defined:
        return f"cannot be judged on {named(e.headline)}"
    if comparison.outcome(Place()) == "negligible":
        return "differs by a gap too small to matter"
    return "is not clearly better overall" if comparison.gains else "is not clearly better"


def _switch(e: Evaluation, comparison: Comparison) -> list[str]:
    words = Vocabulary(e)
    use = f"Use {words.model(comparison.model)}"
    old = words.model(e.baseline)
    if e.decision.baseline_unfit:
        return [f"{use} in place of {old}, which {unfit(e, e.by_name[e.baseline])}."]
    if comparison.outcome(Place()) != "better":
        return [f"{use}: it is better than {old} {changed_at_all(e, comparison.gains)}, and nowhere clearly worse."]
    if e.headline.key == "cost":
        saving = per_thousand(e, comparison.overall.estimate.value)
        return [f"{use}: it saves about {saving} per 1,000 {words.row.many}, compared with {old}."]
    if e.standing is None:
        return [f"{use}: it is better than {old}."]
    if e.standing.leader == comparison.model and not e.standing.close:
        return [f"{use}: it is the best of the {len(e.models):,} models."]
    return [f"{use}: it is better than the baseline, {old}."]


def _weigh(e: Evaluation, comparison: Comparison) -> list[str]:
    words = Vocabulary(e)
    new = words.model(comparison.model)
    old = words.model(e.baseline)
    trade_off = trade_off_of(e)
    if trade_off is not None:
        return _trade(e, trade_off, new, old)
    gains = "overall" if comparison.outcome(Place()) == "better" else changed_at_all(e, comparison.gains)
    losses = changed_at_all(e, comparison.regressions)
    return [f"{new} is better than {old} {gains}, but worse {losses}.", "Switch only if the gain is worth that loss."]


def _trade(e: Evaluation, trade_off: TradeOff, new: str, old: str) -> list[str]:
    misses = abs(trade_off.more_misses)
    alarms = abs(trade_off.more_false_alarms)
    items = Vocabulary(e).items_of(e.example_class, misses)
    false_alarms = agree(alarms, "false alarm", "false alarms")
    if trade_off.more_misses > 0:
        sides = f"misses {count(misses)} more {items} than {old} but raises {count(alarms)} fewer {false_alarms}"
        if_misses_matter = f"Keep {old}"
    else:
        sides = f"misses {count(misses)} fewer {items} than {old} but raises {count(alarms)} more {false_alarms}"
        if_misses_matter = f"Switch to {new}"
    if trade_off.break_even >= 1:
        rule = f"if a miss costs more than {plural(trade_off.break_even, 'false alarm')}"
    else:
        rule = f"unless a false alarm costs more than {plural(1 / trade_off.break_even, 'miss')}"
    return [f"{new} {sides}.", f"{if_misses_matter} {rule}."]


def _other_failures(e: Evaluation) -> list[str]:
    """A failed gate that the decision does not turn on, since it still fails the run."""
    if e.passed or e.decision.objections.get(e.decision.candidate) == "failed_gate":
        return []
    failed = [gate for gate in gates_in_order(e) if not gate.passed]
    best, *others = e.best_first({gate.model for gate in failed})
    who = Vocabulary(e).model(best)
    if best != e.decision.candidate:
        who = f"Another candidate, {who},"
    sentence = f"{who} {failure(e, _failed_gate(e, best))}"
    if others:
        sentence += f", and {plural(len(others), 'more model')} {agree(len(others), 'fails', 'fail')} a gate"
    return [f"{sentence}."]
