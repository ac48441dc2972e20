"""The grammar of --require."""

import operator
import re
from dataclasses import dataclass

from f1report.errors import InputError
from f1report.metrics import find_metric
from f1report.metrics.definition import Metric
from f1report.text import quoted

EXACT_TO = 12  # places; beyond them a difference is floating-point noise
_TESTS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_NUMBER = r"-?(?:\d++(?:\.\d*+)?|\.\d++)(?:e-?\d++)?"
_RULE = re.compile(rf"([\w-]++)\s*+(?:\[(.*)\]\s*+)?([<>]=?)\s*+({_NUMBER})\s*+(%?)", re.DOTALL)


@dataclass(frozen=True)
class Rule:
    text: str
    metric: Metric
    scope: str | None  # what stands in its brackets
    test: str
    bound: float

    @property
    def direction(self) -> int:
        """1 if the value must be high, and -1 if it must be low."""
        return 1 if ">" in self.test else -1

    def admits(self, value: float) -> bool:
        """Whether a value passes. An undefined one does not."""
        return bool(_TESTS[self.test](round(value, EXACT_TO), round(self.bound, EXACT_TO)))


def parse_rule(text: str, metrics: dict[str, Metric]) -> Rule:
    found = _RULE.fullmatch(text.strip())
    if not found:
        raise InputError(
            f"--require {quoted(text)} is not a rule. Write it like 'macro_f1>=0.8' or 'recall[fraud]>=0.9', "
            "with the quotes: a shell takes a bare > for a redirect."
        )
    key, scope, test, number, percent = found.groups()
    metric = find_metric(metrics, key, "--require")
    bound = float(number) / (100 if percent else 1)
    low, high = metric.range
    if not low <= bound <= high:
        advice = "Write 0.8 or 80%." if high == 1 else "The rule is about its mean over the examples."
        raise InputError(f"--require {quoted(text)}: {metric.key} runs from {low:g} to {high:.3g}. {advice}")
    return Rule(text.strip(), metric, scope and scope.strip(), test, bound)
