"""Runs and folds: how much a score moves from one training to the next."""

from collections.abc import Sequence

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import Doubt, ModelResult, Replicate
from f1report.text import capital, listing, percent, quoted
from f1report.wording.figures import named
from f1report.wording.page.common import Caption, sentences
from f1report.wording.vocabulary import Noun, Vocabulary

RUN = Noun("run", "runs")
FOLD = Noun("fold", "folds")


def about_runs(e: Evaluation) -> str:
    return (
        "A model that is trained again comes out a little different, so one run can be lucky. Each run was scored on "
        f"the same {Vocabulary(e).row.many}, and this report’s figures are means over the runs."
    )


def about_folds(e: Evaluation) -> str:
    return (
        f"Each fold holds the {Vocabulary(e).row.many} that one training did not see. This report’s figures pool all "
        "the folds, and here they stand one by one."
    )


def sources_of_doubt(e: Evaluation, doubt: Doubt) -> str:
    """How the doubt splits between training and the test set, and what would narrow it."""
    words = Vocabulary(e)
    about = f"the gap in {named(e.headline)}" if e.comparisons else named(e.headline)
    split = (
        f"Of the doubt about {about}, {percent(doubt.training_share, 0)} comes from the luck of training, and "
        f"{percent(1 - doubt.training_share, 0)} from which {words.row.many} happen to be in the test set."
    )
    if doubt.remedy == "runs":
        remedy = f"So more runs would narrow the range more than more {words.row.many} would."
    else:
        remedy = f"So more test {words.row.many} would narrow the range more than more runs would."
    borrowed = "The model with a single run is taken to vary as much as the other." if doubt.borrowed else ""
    return sentences(split, remedy, borrowed)


def pooling(e: Evaluation, model: ModelResult) -> str:
    """A warning for the metrics whose pooled value is far from that of the folds, or nothing."""
    if not model.pooling_misleads:
        return ""
    gaps = [
        f"{named(metric)} is {metric.show(model.metrics[metric.key].value)} pooled but "
        f"{metric.show(model.between_folds[metric.key].mean)} in the average fold"
        for metric in (e.metrics[key] for key in model.pooling_misleads)
    ]
    return (
        f"Pooling misleads for {Vocabulary(e).model(model.name)}: {listing(gaps, 3)}. "
        "That happens when the folds’ scores are on different scales. Trust the mean of the folds."
    )


def caption(e: Evaluation, model: ModelResult, replicates: Sequence[Replicate], noun: Noun) -> Caption:
    metric = e.headline
    values = [one.metrics[metric.key].value for one in replicates if one.metrics[metric.key].defined]
    whose = f" of {Vocabulary(e).model(model.name)}" if e.comparisons else ""
    title = f"{capital(metric.title)} is undefined in every {noun.one}{whose}"
    if values:
        low = metric.show(min(values))
        high = metric.show(max(values))
        spread = f"is {low} in all" if low == high else f"lies between {low} and {high} in"
        title = f"{capital(metric.title)} {spread} {noun.count(len(values))}{whose}"
    how = f"Each small dot is one {noun.one}. Under them is the score that this report gives, with its range."
    return Caption(title, how)


def typical_run(e: Evaluation) -> str:
    """Which run the charts of single answers show, or nothing without runs."""
    if e.focus.typical_run is None:
        return ""
    return f"This section shows the run with the middle score, {quoted(e.focus.typical_run)}."
