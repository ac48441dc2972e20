"""Models side by side."""

from f1report.analysis.comparison import Comparison, Place
from f1report.analysis.evaluation import Evaluation
from f1report.text import count, listing, p_value, plural
from f1report.wording.figures import named, per_thousand
from f1report.wording.page.common import Caption, models_drawn, sentences
from f1report.wording.page.costs import unit
from f1report.wording.vocabulary import Vocabulary

_MOST_NAMES = 12


def standing(e: Evaluation) -> str:
    """Who leads three or more models, and who is too close to call against the leader."""
    if e.standing is None or e.decision.outcome == "incomparable":
        return ""
    words = Vocabulary(e)
    close = listing(map(words.model, e.standing.close), _MOST_NAMES)
    behind = listing(map(words.model, e.standing.behind), _MOST_NAMES)
    return sentences(
        f"No model has a better {named(e.headline)} than {words.model(e.standing.leader)}.",
        f"Too close to call against it: {close}." if close else "",
        f"Clearly behind it: {behind}." if behind else "",
    )


def switching(e: Evaluation, comparison: Comparison) -> str:
    """The answers that the candidate fixes and breaks."""
    if comparison.fixed is None or comparison.broken is None or comparison.identical:
        return ""
    words = Vocabulary(e)
    fixed = words.row.count(comparison.fixed) if comparison.fixed else "nothing"
    broken = f"{count(comparison.broken)} that {words.model(comparison.baseline)} got right"
    return (
        f"Switching from {words.model(comparison.baseline)} to {words.model(comparison.model)} would fix {fixed} "
        f"and break {broken if comparison.broken else 'none'}."
    )


def fixed_and_broken(comparison: Comparison) -> str:
    if comparison.fixed is None or comparison.broken is None:
        return ""
    return f"fixes {count(comparison.fixed)}, breaks {count(comparison.broken)}"


def significance(comparison: Comparison) -> str:
    """The p-value of the headline, or nothing where there is no test to speak of."""
    test = comparison.overall
    if not test.estimate.has_range or comparison.mismatch or comparison.identical:
        return ""
    corrected = "corrected " if test.comparisons > 1 else ""
    return corrected + p_value(test.p_value) + ("" if comparison.paired else ", unpaired")


def correction(e: Evaluation) -> str:
    """Why the p-values and ranges are larger than those of a single test."""
    tests = max(comparison.overall.comparisons for comparison in e.comparisons)
    if tests == 1 or e.decision.outcome == "incomparable":
        return ""
    return (
        "The more models are tried, the likelier it is that one wins by luck. So each p, and the range of each change, "
        f"is corrected for {plural(tests, 'comparison')}, and is larger than a single test would give."
    )


def overview_caption(e: Evaluation, drawn: int) -> Caption:
    how = "The dot is the score, and the line is how far chance could move it."
    if all(comparison.paired for comparison in e.comparisons):
        row = Vocabulary(e).row.one
        how += f" Lines can overlap though a gap is real, since models are compared {row} by {row}."
    return Caption(_lead(e), sentences(how, models_drawn(e, drawn)))


def _lead(e: Evaluation) -> str:
    if e.decision.outcome == "incomparable":
        return "These scores come from different test sets"
    metric = e.headline
    first, second, *_ = e.best_first(e.by_name)
    gap = abs(e.by_name[first].metrics[metric.key].value - e.by_name[second].metrics[metric.key].value)
    if not gap > 0:
        return f"No model is ahead of all others on {metric.title}"
    lead = f"{Vocabulary(e).model(first)} is ahead on {metric.title} by {metric.show_gap(gap)}{metric.gap_unit}"
    if metric.key == "cost":
        lead = f"{Vocabulary(e).model(first)} is cheaper by {per_thousand(e, gap)} {unit(e)}"
    if e.standing is not None:
        outcome = "unclear" if second in e.standing.close else "better"
    else:
        outcome = e.comparisons[0].outcome(Place())
    if outcome == "unclear":
        return f"{lead}, which may be chance"
    if outcome == "negligible":
        return f"{lead}, too little to matter"
    return f"{lead}, but is not advised" if first != e.decision.model else lead
