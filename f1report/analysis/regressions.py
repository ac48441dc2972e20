"""Where a model is worse than the baseline beyond chance. The verdict, the findings and the gate share this list."""

from typing import NamedTuple

from f1report.analysis.evaluation import Figures
from f1report.analysis.results import ClassResult, Comparison
from f1report.metrics.definition import Metric
from f1report.metrics.overall import ANSWERED
from f1report.metrics.per_class import F1
from f1report.text import class_name, percent, quoted


class Regression(NamedTuple):
    where: str  # completes "worse ..."
    metric: Metric
    old: float
    new: float
    section: str
    cause: str = ""  # in plain words, where one kind of mistake grew most

    @property
    def drop(self) -> float:
        return abs(self.new - self.old)

    @property
    def change(self) -> str:
        return movement(self.metric, self.old, self.new)


def movement(metric: Metric, old: float, new: float) -> str:
    if metric.show(old) == metric.show(new):
        return f"{metric.title} is {metric.show(new)} for both"
    return f"{metric.title} {'rose' if new > old else 'fell'} from {metric.show(old)} to {metric.show(new)}"


def segment_name(column: str, value: str) -> str:
    return f"{quoted(column)} is {quoted(value)}"


def _cause(old: ClassResult, new: ClassResult) -> str:
    drops = {key: old.metrics[key].value - new.metrics[key].value for key in ("precision", "recall")}
    key = "precision" if drops["precision"] > drops["recall"] else "recall"
    was, now = (percent(side.metrics[key].value) for side in (old, new))
    if key == "recall":
        return f" It now finds {now} of those examples, down from {was}."
    return f" That answer is now right {now} of the time, down from {was}."


def regressions(figures: Figures, comparison: Comparison) -> list[Regression]:
    """The overall one first, then the largest drops."""
    sides = figures.by_name[comparison.baseline], figures.by_name[comparison.model]
    overall, found = [], []
    if comparison.overall.verdict == "worse":
        old, new = (side.metrics[figures.headline.key].value for side in sides)
        overall.append(Regression("overall", figures.headline, old, new, "models"))
    for label, difference in comparison.classes.items():
        repeats_overall = overall and figures.headline.key == F1.key and label == figures.positive
        if difference.verdict == "worse" and not repeats_overall:
            old, new = (side.classes[label].metrics[F1.key].value for side in sides)
            found.append(
                Regression(
                    f"on {class_name(label)}", F1, old, new, "classes", _cause(*(side.classes[label] for side in sides))
                )
            )
    for column, values in comparison.segments.items():
        for value, (metric, *_) in ((value, gap) for value, gap in values.items() if gap.verdict == "worse"):
            old, new = (side.segments[column][value].metrics[metric.key].value for side in sides)
            found.append(Regression(f"where {segment_name(column, value)}", metric, old, new, "segments"))
    if comparison.answered and comparison.answered.verdict == "worse":
        old, new = (side.metrics[ANSWERED.key].value for side in sides)
        found.append(Regression("at giving a valid answer", ANSWERED, old, new, "mistakes"))
    return overall + sorted(found, key=lambda regression: -regression.drop)
