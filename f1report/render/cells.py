"""Small pieces of wording that the tables of every output share."""

import math
import unicodedata

from f1report.analysis.evaluation import Figures
from f1report.analysis.findings import weakest_first
from f1report.analysis.results import ClassResult, Difference, Estimate, ModelResult, SegmentResult
from f1report.metrics.definition import Metric

VERDICT_WORDS = {"better": "better", "worse": "worse", "unclear": "too close to call"}


def span(metric: Metric, estimate: Estimate) -> str:
    """The interval, or why there is none."""
    if not estimate.defined:
        return metric.undefined
    if not estimate.has_range:
        return "too few examples for a range"
    low, high = metric.show(estimate.low), metric.show(estimate.high)
    if low.startswith(">") or high.startswith("<"):  # both ends are too near the end of the scale to tell apart
        return low.replace(">", "over ") if low.startswith(">") else high.replace("<", "under ")
    return f"{low.removesuffix('%')}{'–' if low[0].isdigit() and high[0].isdigit() else ' to '}{high}"


def change(difference: Difference) -> str:
    return difference.metric.show_change(difference.estimate.value)


def change_span(difference: Difference) -> str:
    _, low, high = map(difference.metric.show_change, difference.estimate)
    return f"{low} to {high}" if difference.estimate.has_range else ""


def ranked_models(e: Figures, most: int | None = None) -> list[ModelResult]:
    """Best first. When some must go, the baseline stays."""

    def rank(model: ModelResult) -> float:
        value = model.metrics[e.headline.key].value
        return math.inf if math.isnan(value) else -e.headline.sign * value

    ranked = sorted(e.models, key=rank)
    kept = {*[model.name for model in ranked if model.name != e.baseline][: most and most - 1], e.baseline}
    return [model for model in ranked if model.name in kept]


def shown_models(e: Figures, most: int) -> list[ModelResult]:
    """The best few and the baseline, in the order given."""
    kept = {model.name for model in ranked_models(e, most)}
    return [model for model in e.models if model.name in kept]


def ordered_classes(e: Figures) -> list[ClassResult]:
    """The focus model's classes: any that got worse, then the weakest, then those outside the averages."""
    comparison, ranked = e.comparison(e.focus_name), weakest_first(e.task, e.focus)
    averaged = {c.name for c in ranked}
    ranked += [c for c in e.focus.classes.values() if c.name not in averaged]
    return sorted(ranked, key=lambda c: comparison is None or comparison.classes[c.name].verdict != "worse")


def display_width(text: str) -> int:
    """In the widths of a Latin letter."""
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def ordered_segments(e: Figures, column: str) -> list[tuple[str, SegmentResult]]:
    """A few segments keep their own order. Many are listed flagged ones first, then weakest first."""
    segments, comparison, metric = e.focus.segments[column], e.comparison(e.focus_name), e.segment_metric

    def need(value: str) -> tuple[bool, bool, float]:
        verdicts = [segments[value].against_rest.verdict, comparison and comparison.segments[column][value].verdict]
        score = segments[value].metrics[metric.key].value
        return "worse" not in verdicts, segments[value].small, math.inf if math.isnan(score) else metric.sign * score

    return [(value, segments[value]) for value in (sorted(segments, key=need) if len(segments) > 10 else segments)]
