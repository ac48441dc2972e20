"""The explanation of every metric that the page shows, worked through for the model in focus."""

from typing import NamedTuple

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import Estimate, ModelResult
from f1report.analysis.what_if import outcomes_of
from f1report.metrics.definition import Metric, Terms
from f1report.metrics.ranking import RankingMetric
from f1report.wording.explaining import explain
from f1report.wording.figures import named
from f1report.wording.page.common import sentences
from f1report.wording.vocabulary import Vocabulary


class Explanation(NamedTuple):
    metric: Metric
    estimate: Estimate
    question: str
    top: str  # of the formula's fraction
    bottom: str
    worked: str  # the formula with this report's counts; empty where it is undefined
    reading: str
    misleads: str


def explanations(e: Evaluation) -> dict[str, Explanation]:
    """An explanation for each metric that some model has. Those of one class use the example class."""
    found = {}
    for key, metric in e.metrics.items():
        for model in (e.focus, *e.models):
            if key in model.metrics or key in model.classes[e.example_class].metrics:
                found[key] = _explanation(e, metric, model)
                break
    return found


def _explanation(e: Evaluation, metric: Metric, model: ModelResult) -> Explanation:
    words = Vocabulary(e)
    own = model.classes[e.example_class].metrics
    estimate = model.metrics.get(metric.key) or own[metric.key]
    worked_for = own.get(metric.key, estimate)
    text = explain(e, metric, _terms(e, metric, model), e.example_class, worked_for.value)

    averaged = ""
    if isinstance(metric, RankingMetric) and e.positive is None and metric.key in model.metrics:
        averaged = f"Averaged over the {words.label.many}, it is {metric.show(estimate.value)}."
    average, _, part = metric.key.partition("_")
    is_average = average in ("macro", "micro", "weighted") and part in own
    reading = sentences(
        text.reading,
        averaged,
        "" if metric.higher_is_better else "Lower is better.",
        f"See also {named(e.metrics[part])}." if is_average else "",
        "" if model is e.focus else f"These figures are for {words.model(model.name)}.",
    )
    return Explanation(metric, estimate, *text._replace(reading=reading))


def _terms(e: Evaluation, metric: Metric, model: ModelResult) -> Terms:
    c = model.classes[e.example_class]
    for of_a_class in e.objective.class_metrics:
        if of_a_class.key == metric.key:
            return of_a_class.terms(outcomes_of(c.tp, c.fp, c.fn, c.tn))
    return model.terms.get(metric.key, {})
