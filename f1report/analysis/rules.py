"""The grammar of --require."""

import re
from dataclasses import dataclass

from f1report.analysis.headline import find_metric
from f1report.errors import InputError
from f1report.metrics.definition import Metric
from f1report.text import quoted

_RULE = re.compile(r"\s*([\w-]+)\s*(?:\[(.*)\])?\s*([<>]=?)\s*(-?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)\s*(%?)\s*", re.DOTALL)


@dataclass(frozen=True)
class Rule:
    text: str
    metric: Metric
    scope: str | None
    test: str
    bound: float


def parse_rule(text: str) -> Rule:
    if not (found := _RULE.fullmatch(text)):
        raise InputError(
            f"--require {quoted(text)} is not a rule. Write it like 'macro_f1>=0.8' or 'recall[fraud]>=0.9', "
            "with the quotes: a shell takes a bare > for a redirect."
        )
    key, scope, test, number, percent = found.groups()
    metric, bound = find_metric(key, "--require"), float(number) / (100 if percent else 1)
    if not metric.range[0] <= bound <= metric.range[1]:
        low, high = metric.range
        raise InputError(f"--require {quoted(text)}: {metric.key} runs from {low:g} to {high:.3g}. Write 0.8 or 80%.")
    return Rule(text.strip(), metric, scope and scope.strip(), test, bound)
