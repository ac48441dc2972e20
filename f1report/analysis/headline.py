"""Which metric leads the report."""

from f1report.errors import InputError, choices
from f1report.metrics import METRICS
from f1report.metrics.definition import LabelMetric, Metric
from f1report.predictions import Task
from f1report.text import quoted


def find_metric(key: str, option: str) -> Metric:
    if (metric := METRICS.get(key.strip().lower().replace("-", "_"))) is None:
        raise InputError(f"{option} names an unknown metric, {quoted(key)}. {choices(key, METRICS, 'metrics')}")
    return metric


def main_f1(task: Task) -> LabelMetric:
    metric = METRICS["macro_f1" if task.positive is None else "f1"]
    assert isinstance(metric, LabelMetric)
    return metric


def choose_headline(task: Task, key: str | None) -> Metric:
    metric = main_f1(task) if key is None else find_metric(key, "--metric")
    if not metric.applies(task):
        usable = [m.key for m in METRICS.values() if isinstance(m, LabelMetric) and m.applies(task)]
        raise InputError(
            f"--metric {metric.key} does not apply here. The metrics of one class need --positive, and F-beta needs "
            f"--beta. Without those there are: {', '.join(usable)}."
        )
    return metric
