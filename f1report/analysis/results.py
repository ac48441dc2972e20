"""The figures that analysis produces. NaN stands for undefined, or for no interval."""

import math
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import pandas as pd

from f1report.metrics.definition import Metric, Terms

FEW_EXAMPLES = 10  # a class with fewer is marked as too small to judge
SMALL_SEGMENT = 30

Outcome = Literal["better", "worse", "unclear"]


class Estimate(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan

    @property
    def defined(self) -> bool:
        return not math.isnan(self.value)

    @property
    def has_range(self) -> bool:
        return not math.isnan(self.low)


class Difference(NamedTuple):
    """The interval and the p-value are already corrected for the number of comparisons."""

    metric: Metric
    estimate: Estimate
    p_value: float
    verdict: Outcome

    @property
    def smallest_gap(self) -> float:
        """The gap at which the interval would just have left out zero."""
        value, low, high = self.estimate
        return value - low if value >= 0 else high - value


class ClassResult(NamedTuple):
    name: str
    tp: int
    fp: int
    fn: int
    tn: int
    metrics: dict[str, Estimate]

    @property
    def support(self) -> int:
        return self.tp + self.fn

    @property
    def too_few(self) -> bool:
        return self.support < FEW_EXAMPLES


@dataclass(frozen=True)
class Result:
    rows: int
    wrong: int
    metrics: dict[str, Estimate]
    classes: dict[str, ClassResult]


@dataclass(frozen=True)
class SegmentResult(Result):
    rest: float  # what the other rows score, on the same classes and the metric of the test
    against_rest: Difference

    @property
    def small(self) -> bool:
        return self.rows < SMALL_SEGMENT


class DoNothing(NamedTuple):
    """What a model scores that always gives one answer. With label sets, the answer None is every label."""

    answer: str | None
    metric: str
    value: float


class Cut(NamedTuple):
    threshold: float | None  # None for answers that follow no single cut
    tp: int
    fp: int
    fn: int
    metrics: dict[str, float]


@dataclass(frozen=True)
class ThresholdAdvice:
    high_is_positive: bool
    in_use: Cut
    best: Cut
    gain: Difference  # cross-validated
    choices: tuple[Cut, ...]
    sweep: tuple[Cut, ...]

    @property
    def metric(self) -> str:
        return self.gain.metric.key


@dataclass(frozen=True)
class Curves:
    """Thinned for drawing."""

    roc: tuple[tuple[float, float], ...]  # false alarm rate, recall
    precision_recall: tuple[tuple[float, float], ...]  # recall, precision


class CalibrationBin(NamedTuple):
    stated: float
    happened: float
    size: int


class Example(NamedTuple):
    actual: str
    predicted: str
    confidence: float
    shown: dict[str, str]


@dataclass(frozen=True)
class ModelResult(Result):
    name: str
    terms: dict[str, Terms]  # for working each formula through
    do_nothing: tuple[DoNothing, ...]
    confusion: pd.DataFrame  # actual, predicted and count, commonest first; empty for label sets
    stray_answers: dict[str, int]
    segments: dict[str, dict[str, SegmentResult]]
    curves: Curves | None = None
    calibration: tuple[CalibrationBin, ...] = ()
    threshold: ThresholdAdvice | None = None
    mistakes: tuple[Example, ...] = ()
    broken: tuple[Example, ...] = ()

    @property
    def mistaken(self) -> pd.DataFrame:
        return self.confusion[self.confusion["actual"] != self.confusion["predicted"]]


@dataclass(frozen=True)
class Comparison:
    """One model against the baseline. Classes are compared on F1, and segments on the segment metric."""

    model: str
    baseline: str
    paired: bool
    overall: Difference
    classes: dict[str, Difference]
    segments: dict[str, dict[str, Difference]] = field(default_factory=dict)
    answered: Difference | None = None  # only where some answers are invalid
    fixed: int | None = None
    broken: int | None = None


class Standing(NamedTuple):
    leader: str
    close: tuple[str, ...]  # too close to call against the leader
    behind: tuple[str, ...]


class Gate(NamedTuple):
    rule: str
    model: str
    passed: bool
    detail: str


class Finding(NamedTuple):
    sentence: str
    section: str  # where the evidence is


@dataclass(frozen=True)
class Verdict:
    tone: Outcome | Literal["mixed", "single"]
    headline: str
    evidence: str
    advice: str | None
    errors: str
    do_nothing: str
    cautions: tuple[str, ...]

    @property
    def reasons(self) -> list[str]:
        """What follows the headline in plain text."""
        return [*filter(None, [self.advice]), self.evidence, *self.cautions]
