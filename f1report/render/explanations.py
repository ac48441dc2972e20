"""Each metric's explanation, filled in with the reader's own numbers and class names."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from f1report.analysis.evaluation import Figures
from f1report.analysis.findings import weakest_first
from f1report.analysis.results import Estimate
from f1report.metrics import METRICS, class_metrics
from f1report.metrics.counts import Outcomes
from f1report.metrics.definition import Metric, Terms
from f1report.metrics.per_class import F1, PRECISION, RECALL
from f1report.metrics.ranking import RANKING_METRICS
from f1report.text import class_name, number, percent, plural, points, quoted

_FIELD = re.compile(r"\{([^{}:]+)(?::([^{}]+))?\}")

_ALIKE = 0.005


@dataclass(frozen=True)
class Explanation:
    metric: Metric
    estimate: Estimate
    question: str
    top: str  # of the formula's fraction
    bottom: str
    worked: str  # the formula with this report's counts; empty where it is undefined
    reading: str


def question(e: Figures, metric: Metric) -> str:
    if e.positive is not None:
        return metric.question.replace("{label}", class_name(e.positive))
    return _in_terms_of(e, metric.question.replace("{label}", "a class"))


def _in_terms_of(e: Figures, sentence: str) -> str:
    return sentence.replace("classes", "labels").replace("class", "label") if e.task.multilabel else sentence


def _explain(
    metric: Metric, terms: Terms, label: str, value: float, estimate: Estimate, after: str = ""
) -> Explanation:
    def filled(found: re.Match[str]) -> str:
        term, style = found.groups()
        if term == "label":
            return class_name(label)
        amount = value if term == "value" else float(terms[term])
        if style:
            return percent(amount) if style == "%" else plural(amount, style)
        return metric.show(value) if term == "value" else number(amount)

    top, bottom = (_FIELD.sub(r"\1", re.sub(r"^\((.*)\)$", r"\1", side)) for side in metric.formula.split(" / "))
    worked, reading = "", f"It is undefined here ({metric.undefined})."
    if not math.isnan(value):
        worked, reading = (
            f"{_FIELD.sub(filled, metric.formula)} = {metric.show(value)}",
            _FIELD.sub(filled, metric.reading),
        )
    return Explanation(metric, estimate, _FIELD.sub(filled, metric.question), top, bottom, worked, reading + after)


def explanations(e: Figures) -> dict[str, Explanation]:
    """For every metric that any table shows. Metrics of one class are worked through for the example class."""
    label, found = e.example_class, {}
    c = e.focus.classes[label]
    for metric in class_metrics(e.task):
        estimate, terms = c.metrics[metric.key], metric.terms(_outcomes(c.tp, c.fp, c.fn, c.tn, e.task.beta))
        found[metric.key] = _explain(metric, terms, label, estimate.value, estimate)
    for key, any_metric in METRICS.items():
        holders = (m for m in (e.focus, *e.models) if key in m.metrics or key in m.classes[label].metrics)
        if key in found or (model := next(holders, None)) is None:
            continue
        own = model.classes[label].metrics.get(key)
        estimate, after = model.metrics.get(key) or own or Estimate(math.nan), ""
        if own and any_metric in RANKING_METRICS and e.positive is None and key in model.metrics:
            after = f" Averaged over the classes, it is {any_metric.show(estimate.value)}."
        after += f" These figures are for {quoted(model.name)}." * (model is not e.focus)
        found[key] = _explain(any_metric, model.terms.get(key, {}), label, (own or estimate).value, estimate, after)
    return found


def _outcomes(tp: int, fp: int, fn: int, tn: int = 0, beta: float | None = None) -> Outcomes:
    found, alarms, missed, passed = (np.array(count, np.float64) for count in (tp, fp, fn, tn))
    return Outcomes(found, alarms, missed, passed, beta or 1)


class WhatIf(NamedTuple):
    precision: float
    recall: float
    f1: float

    @property
    def plain_mean(self) -> float:
        return (self.precision + self.recall) / 2


def what_if(tp: int, fp: int, fn: int) -> WhatIf:
    """The scores of a model that the reader is asked to imagine."""
    return WhatIf(*(float(metric.compute(_outcomes(tp, fp, fn)).value) for metric in (PRECISION, RECALL, F1)))


def why_averages_differ(e: Figures) -> Iterator[str]:
    macro, weighted, micro = (e.focus.metrics[f"{kind}_f1"].value for kind in ("macro", "weighted", "micro"))
    classes = weakest_first(e.task, e.focus)
    examples = sum(c.support for c in classes)
    if len(classes) < 2:
        yield "Only one class enters the averages here, so they are all that class’s F1."
    elif max(abs(macro - weighted), abs(micro - weighted)) < _ALIKE:
        equal = len({c.support for c in classes}) == 1
        why = "the classes are equally common" if equal else "large and small classes do about equally well"
        yield f"Here they {'agree' if macro == weighted == micro else 'nearly agree'}, because {why}."
    if abs(macro - weighted) >= _ALIKE:
        side, how, sign = ("below", "worse", 1) if macro < weighted else ("above", "better", -1)
        smaller = (c for c in classes if c.support * len(classes) < examples)
        c = min(
            smaller, key=lambda c: sign * (c.metrics["f1"].value - weighted) * (examples / len(classes) - c.support)
        )
        yield (
            f"Here macro F1 is {points(abs(macro - weighted))} points {side} weighted F1, because smaller classes tend "
            f"to do {how}. For one, {class_name(c.name)} has an F1 of {percent(c.metrics['f1'].value)} and is "
            f"{percent(c.support / examples)} of the weighted average, "
            f"but {percent(1 / len(classes))} of the macro one."
        )
    if abs(micro - weighted) >= _ALIKE:
        yield "Micro and weighted F1 differ because classes are not predicted exactly as often as they occur."
