"""Every metric. One that is listed here is computed, explained, compared and open to gates."""

from f1report.metrics.averages import averages_of, of_positive
from f1report.metrics.definition import ClassMetric, LabelMetric, Metric
from f1report.metrics.overall import OVERALL_METRICS
from f1report.metrics.per_class import CLASS_METRICS
from f1report.metrics.probability import PROBABILITY_METRICS
from f1report.metrics.ranking import RANKING_METRICS
from f1report.tasks import Task

LABEL_METRICS = (
    *map(of_positive, CLASS_METRICS),
    *OVERALL_METRICS,
    *(average for metric in CLASS_METRICS for average in averages_of(metric)),
)
METRICS: dict[str, Metric] = {m.key: m for m in (*LABEL_METRICS, *RANKING_METRICS, *PROBABILITY_METRICS)}


def label_metrics(task: Task) -> list[LabelMetric]:
    return [metric for metric in LABEL_METRICS if metric.applies(task)]


def class_metrics(task: Task) -> list[ClassMetric]:
    return [metric for metric in CLASS_METRICS if metric.in_every_class and metric.applies(task)]
