"""Which metric leads the report."""

from dataclasses import replace

from f1report.errors import InputError, choices
from f1report.metrics import METRICS
from f1report.metrics.definition import LabelMetric, Metric
from f1report.metrics.overall import ACCURACY, SUBSET_ACCURACY
from f1report.tasks import Task
from f1report.text import listing, quoted


def find_metric(key: str, option: str) -> Metric:
    if (metric := METRICS.get(key.strip().lower().replace("-", "_").removesuffix("_score"))) is None:
        raise InputError(f"{option} names an unknown metric, {quoted(key)}. {choices(key, METRICS, 'metrics')}")
    return metric


def main_f1(task: Task) -> LabelMetric:
    metric = METRICS["macro_f1" if task.positive is None else "f1"]
    assert isinstance(metric, LabelMetric)
    return metric


def plain_accuracy(task: Task) -> LabelMetric:
    return SUBSET_ACCURACY if task.multilabel else ACCURACY


def unmet_need(task: Task, metric: Metric) -> str:
    """What would make a metric available."""
    if not isinstance(metric, LabelMetric):
        return f"{metric.key} needs scores or probabilities for every row; name them with --score."
    if not metric.applies(replace(task, positive=0)) and metric.applies(replace(task, beta=1, positive=0)):
        return f"{metric.key} needs --beta."
    if task.positive is None and not task.multilabel and metric.applies(replace(task, positive=0)):
        average = f", or use macro_{metric.key}" if f"macro_{metric.key}" in METRICS else ""
        classes = listing(map(quoted, task.classes))
        return f"{metric.key} is about one class: choose among {classes} with --positive{average}."
    if task.multilabel:
        return f"{metric.key} does not apply to label sets; try a macro average."
    return f"{metric.key} applies only when a row has several labels."


def choose_headline(task: Task, key: str | None) -> Metric:
    metric = main_f1(task) if key is None else find_metric(key, "--metric")
    if not metric.applies(task):
        raise InputError(f"--metric {unmet_need(task, metric)}")
    return metric
