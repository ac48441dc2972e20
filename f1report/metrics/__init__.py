"""Every metric. One that is listed here is computed, explained, compared and open to gates."""

import re
from collections.abc import Sequence
from dataclasses import replace

from f1report.errors import InputError, choices
from f1report.metrics.averages import averages_of, of_positive
from f1report.metrics.costs import Costs, mean_cost
from f1report.metrics.definition import ClassMetric, Metric
from f1report.metrics.grades import grade_metrics
from f1report.metrics.overall import OVERALL_METRICS
from f1report.metrics.per_class import CLASS_METRICS, fbeta
from f1report.metrics.probability import PROBABILITY_METRICS
from f1report.metrics.ranking import RANKING_METRICS
from f1report.metrics.top_k import top_k_accuracy
from f1report.tasks import Task
from f1report.text import listing, quoted

# The metrics that exist only once an option has given their parameter.
_WITH_A_PARAMETER = {r"(macro_)?fbeta": "--beta", r"cost": "--cost", r"top_\d+_accuracy": "--top-k"}


def class_metrics_for(beta: float | None) -> tuple[ClassMetric, ...]:
    """The metrics of one class."""
    return CLASS_METRICS if beta is None else (*CLASS_METRICS, fbeta(beta))


def metrics_for(
    task: Task, beta: float | None = None, top_k: Sequence[int] = (), costs: Costs | None = None
) -> dict[str, Metric]:
    """The metrics by key, in the order of a table. Each says itself whether it applies to the task."""
    per_class = class_metrics_for(beta)
    metrics = [
        *([] if costs is None else [mean_cost(costs)]),
        *grade_metrics(len(task.classes)),
        *map(of_positive, per_class),
        *OVERALL_METRICS,
        *map(top_k_accuracy, sorted(top_k)),
        *(average for metric in per_class for average in averages_of(metric)),
        *RANKING_METRICS,
        *PROBABILITY_METRICS,
    ]
    return {metric.key: metric for metric in metrics}


def find_metric(metrics: dict[str, Metric], name: str, option: str) -> Metric:
    """The metric that a user named in an option."""
    key = name.strip().lower().replace("-", "_").removesuffix("_score")
    if key in metrics:
        return metrics[key]
    for pattern, needed in _WITH_A_PARAMETER.items():
        if re.fullmatch(pattern, key):
            raise InputError(f"{option} {key} needs {needed}.")
    raise InputError(f"{option} names an unknown metric, {quoted(name)}. {choices(name, metrics, 'metrics')}")


def unmet_need(task: Task, metric: Metric) -> str:
    """A sentence on what would give a metric a value."""
    if metric.applies(task) or not metric.applies(replace(task, positive=0)):
        return f"{metric.key} {metric.needs}."
    average = "" if metric.key == "specificity" else f", or use macro_{metric.key}"
    classes = listing(map(quoted, task.classes))
    return f"{metric.key} is about one class: choose among {classes} with --positive{average}."
