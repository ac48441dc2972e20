"""Reasons to trust the figures less than they seem to deserve."""

from collections.abc import Iterator

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.overview import share_unanswered
from f1report.analysis.results import SMALL_SEGMENT
from f1report.text import agree, listing, percent
from f1report.wording.figures import named
from f1report.wording.skill import missed_target
from f1report.wording.vocabulary import Vocabulary

_NOTABLE_SHARE = 0.001  # of rows without a valid answer; fewer get only a note


def cautions(e: Evaluation) -> Iterator[str]:
    """A sentence for each that applies."""
    words = Vocabulary(e)
    model = e.focus
    if any(not comparison.paired and not comparison.mismatch for comparison in e.comparisons):
        yield "The comparison is unpaired: rows were not matched, so a gap may also come from an easier test set."
    twins = [words.model(one.model) for one in e.comparisons if one.identical and one is not e.main_comparison]
    if twins:
        yield f"{listing(twins, 3)} {agree(len(twins), 'is', 'are')} identical to {words.model(e.baseline)}."
    if model.extracted is None:  # otherwise the scope says it
        yield from _unanswered(e)
    if model.misses_target and not e.comparisons:
        yield f"It {missed_target(e)}, so the figures are for the nearest."
    if model.skill == "one_class":
        yield f"The test set holds only one {words.label.one}, so it cannot show that a model tells them apart."
    elif model.rows < SMALL_SEGMENT:
        yield f"The test set has only {words.row.count(model.rows)}: too few to judge a model reliably."
    elif model.skill == "too_few_rows":
        yield f"There are too few {words.row.many} to be sure that {words.model(model.name)} does better than guessing."
    for key in model.pooling_misleads[:1]:
        metric = e.metrics[key]
        pooled = f"Pooled over the folds, {named(metric)} is {metric.show(model.metrics[key].value)}"
        yield f"{pooled}, which misleads: within a fold it averages {metric.show(model.between_folds[key].mean)}."


def _unanswered(e: Evaluation) -> Iterator[str]:
    words = Vocabulary(e)
    ordered = sorted(e.models, key=lambda model: model.name != e.focus_name)
    shares = {model.name: share_unanswered(model) for model in ordered}
    gaps = [(words.model(name), percent(share)) for name, share in shares.items() if share >= _NOTABLE_SHARE]
    if not gaps:
        return
    (who, share), *others = gaps
    clauses = [f"{who} gives no valid answer for {share} of the {words.row.many}"]
    clauses += [f"{who} for {share}" for who, share in others]
    yield f"{listing(clauses, 3)}. Those count as wrong, but not as false alarms."
