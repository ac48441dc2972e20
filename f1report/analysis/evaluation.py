"""The finished analysis. It is all that a renderer sees, so the outputs cannot disagree."""

from dataclasses import dataclass
from functools import cached_property

from f1report.analysis.results import Comparison, Finding, Gate, ModelResult, Standing, Verdict
from f1report.metrics.definition import LabelMetric, Metric
from f1report.predictions import Origin
from f1report.tasks import Task


@dataclass(frozen=True)
class Figures:
    """The numbers, before any words are put to them."""

    task: Task
    headline: Metric
    segment_metric: LabelMetric  # the headline, unless that needs scores
    models: tuple[ModelResult, ...]
    baseline: str
    comparisons: tuple[Comparison, ...]
    standing: Standing | None
    focus_name: str  # the model that the words are about: the best that beats the baseline, else the best other one
    example_class: str  # the class that curves and explanations use: the positive one, else a weak one
    grouped: bool

    @cached_property
    def by_name(self) -> dict[str, ModelResult]:
        return {model.name: model for model in self.models}

    @property
    def focus(self) -> ModelResult:
        return self.by_name[self.focus_name]

    @property
    def judged(self) -> list[ModelResult]:
        """Every model but the baseline, or the only one."""
        return [model for model in self.models if model.name != self.baseline] or list(self.models)

    def comparison(self, model: str) -> Comparison | None:
        return next((comparison for comparison in self.comparisons if comparison.model == model), None)

    @property
    def positive(self) -> str | None:
        return None if self.task.positive is None else self.task.classes[self.task.positive]

    @property
    def excluded(self) -> list[str]:
        return [self.task.classes[code] for code in sorted(self.task.excluded)]

    @property
    def class_noun(self) -> str:
        return "label" if self.task.multilabel else "class"

    @property
    def key_metrics(self) -> list[str]:
        """The headline, then F1, precision and recall."""
        average = "" if self.positive is not None else "macro_"
        return list(dict.fromkeys([self.headline.key, *(average + key for key in ("f1", "precision", "recall"))]))


@dataclass(frozen=True)
class Evaluation(Figures):
    verdict: Verdict
    findings: tuple[Finding, ...]
    gates: tuple[Gate, ...]
    origins: tuple[Origin, ...]
    notes: tuple[str, ...]
    hints: tuple[str, ...]
    title: str
    report_url: str | None
    recipients: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return all(gate.passed for gate in self.gates)

    @property
    def holds_rows(self) -> bool:
        return any(model.mistakes for model in self.models)
