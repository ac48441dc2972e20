"""What to show when there is more than fits, and in which order.

There is one rule, for classes and segments alike: what the decision and the findings name comes first, then what
changed most, then what is weakest, for each model compared.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple, TypeVar

import pandas as pd

from f1report.analysis.comparison import Comparison, Place
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.findings import findings, named_places
from f1report.analysis.overview import costliest_first
from f1report.analysis.results import CoveragePoint, Difference, ModelResult
from f1report.analysis.scoreboard import weakest_first
from f1report.analysis.trend import Trend
from f1report.metrics.costs import Costs

T = TypeVar("T")

_IN_VIEW = 10  # unless more than these are named
_IN_VIEW_IF_ORDERED = 24  # a sequence reads badly with gaps in it
_MOST_CHANGED = 4  # before the weakest have their turn
_WEAKEST = 2  # of each model, always in view


class Selection(NamedTuple):
    """Every name: those that must be in plain view, and those that may be folded away or cut from the end."""

    in_view: list[str]
    rest: list[str]

    @property
    def names(self) -> list[str]:
        return [*self.in_view, *self.rest]


class Confusion(NamedTuple):
    actual: int
    predicted: int
    times: float


class ConfusionChange(NamedTuple):
    actual: int
    predicted: int
    old: float
    new: float

    @property
    def change(self) -> float:
        return self.new - self.old


def ranked_models(e: Evaluation, most: int | None = None) -> list[ModelResult]:
    """The model in focus and then the others, best first. Those that the decision is between are never cut."""
    names = _unique([e.focus_name], e.best_first(e.by_name))
    compared = [model.name for model in compared_models(e)]
    kept = {*compared, *_unique(compared, names)[:most]}
    return [e.by_name[name] for name in names if name in kept]


def shown_models(e: Evaluation, most: int) -> list[ModelResult]:
    """The models of `ranked_models`, in the order given."""
    kept = {model.name for model in ranked_models(e, most)}
    return [model for model in e.models if model.name in kept]


def shown_comparison(e: Evaluation, model: str | None = None) -> Comparison | None:
    """A model's changes from the baseline, by default those that the decision turns on. None if they mean nothing."""
    comparison = e.comparison(model or e.decision.candidate)
    return None if comparison is None or comparison.mismatch else comparison


def compared_models(e: Evaluation) -> list[ModelResult]:
    """The model in focus, and then the other one that the decision is between, if there is one."""
    return [e.by_name[name] for name in _unique([e.focus_name, e.decision.candidate, e.baseline])]


def named_classes(e: Evaluation) -> list[str]:
    """The positive class, and those that the decision and the findings name."""
    positive = [] if e.positive is None else [e.positive]
    return _unique(positive, (place.name for place in named_places(e) if place.kind == "class"))


def troubled_classes(e: Evaluation) -> list[str]:
    """The classes whose mistakes need telling: those of findings about mistakes, of other findings, and the weakest."""
    about_mistakes_first = sorted(findings(e), key=lambda finding: finding.section != "mistakes")
    places = [place for finding in about_mistakes_first for place in finding.places[:1] if place.kind == "class"]
    return _unique((place.name for place in places), (c.name for c in weakest_first(e.task, e.focus)[:1]))


def select_classes(e: Evaluation) -> Selection:
    """Every class, by the rule. Grades keep their order within each part."""
    comparison = shown_comparison(e)
    changed = []
    if comparison is not None:
        judged = [name for name in comparison.classes if not e.focus.classes[name].too_few]
        telling = [name for name in comparison.classes if comparison.outcome(Place("class", name)) != "unclear"]
        tests = {Place("class", name): comparison.classes[name] for name in _unique(telling, judged)}
        changed = _most_changed(comparison, tests)
    weakest = [[c.name for c in weakest_first(e.task, model)] for model in compared_models(e)]
    return _select(e.task.classes, named_classes(e), changed, weakest, e.task.kind.ordered)


def ordered_classes(e: Evaluation) -> list[str]:
    """Every class, for a table that has no fold."""
    return select_classes(e).names


def select_erring_classes(e: Evaluation) -> Selection:
    """Every class, by the rule, where the weakest is the one with the most misses and false alarms."""
    by_mistakes = sorted(e.focus.classes.values(), key=lambda c: -(c.fn + c.fp))
    return _select(e.task.classes, troubled_classes(e), [], [[c.name for c in by_mistakes]])


def select_trend_classes(e: Evaluation, trend: Trend) -> Selection:
    """The classes of a trend, by the rule, where a slide is what is named."""
    moves = {name: abs(series.values[-1].value - series.values[0].value) for name, series in trend.classes.items()}
    changed = sorted((name for name, move in moves.items() if move > 0), key=lambda name: -moves[name])
    weakest = [c.name for c in weakest_first(e.task, e.focus)]
    return _select(list(trend.classes), list(trend.sliding_classes)[:_IN_VIEW], changed, [weakest])


def ordered_columns(e: Evaluation) -> list[str]:
    """The columns of --by: first those with a segment that is named."""
    named = [place.column for place in named_places(e) if place.column in e.focus.segments]
    return _unique(named, e.focus.segments)


def select_segments(e: Evaluation, column: str) -> Selection:
    """Every value of a column, by the rule. Ranges of numbers and periods of time keep their order within each part."""
    comparison = shown_comparison(e)
    changed = []
    if comparison is not None:
        tests = {Place("segment", value, column): test for value, test in comparison.segments.get(column, {}).items()}
        changed = _most_changed(comparison, {p: t for p, t in tests.items() if comparison.outcome(p) != "unclear"})
    weakest = [_weakest_segments(e, model, column) for model in compared_models(e)]
    named = [place.name for place in named_places(e) if place.kind == "segment" and place.column == column]
    return _select(list(e.focus.segments[column]), named, changed, weakest, e.segment_scales[column] != "names")


def matrix_classes(e: Evaluation, most: int) -> list[int]:
    """The codes of the classes for a confusion matrix: all of a few, else the first and what they are taken for."""
    codes = {name: code for code, name in enumerate(e.task.classes)}
    positive = [] if e.task.positive is None else [e.task.positive]
    if len(codes) <= most + 2:  # pooling takes two columns
        drawn = _unique(positive, codes.values())
    else:
        misses = taken_for(e.focus, 3)
        troubled = []
        for code in (codes[name] for name in troubled_classes(e)[:2]):
            troubled += [code, *(one.predicted for one in misses.get(code, []) if one.times > 1)]
        commonest = [code for one in confusions(e.focus, most) for code in (one.actual, one.predicted)]
        others = [codes[name] for name in select_classes(e).in_view]
        drawn = [code for code in _unique(positive, troubled, commonest, others) if code < len(codes)][:most]
    return sorted(drawn) if e.task.kind.ordered else drawn


def confusions(model: ModelResult, most: int) -> list[Confusion]:
    """The commonest mistakes."""
    return _as_confusions(model.mistaken.head(most))


def taken_for(model: ModelResult, most: int) -> dict[int, list[Confusion]]:
    """For each class that has misses, the commonest wrong answers to it."""
    found: dict[int, list[Confusion]] = {}
    for confusion in _as_confusions(model.mistaken.groupby("actual", observed=True).head(most)):
        found.setdefault(confusion.actual, []).append(confusion)
    return found


def mistaken_for(model: ModelResult, label: int, most: int) -> list[Confusion]:
    """The classes that a class's false alarms most often really are."""
    return _as_confusions(model.mistaken[model.mistaken["predicted"] == label].head(most))


def costliest_confusions(model: ModelResult, costs: Costs, most: int) -> list[Confusion]:
    """The mistakes that cost most in all."""
    return _as_confusions(costliest_first(model, costs).head(most))


def changed_confusions(e: Evaluation, most: int) -> list[ConfusionChange]:
    """The mistakes that grew most, and then those that shrank most. None unless the models share their rows."""
    comparison = shown_comparison(e)
    if comparison is None or not comparison.paired:
        return []
    old = e.by_name[comparison.baseline].mistaken.rename(columns={"count": "old"})
    new = e.by_name[comparison.model].mistaken.rename(columns={"count": "new"})
    both = old.merge(new, on=["actual", "predicted"], how="outer").fillna(0)
    both["change"] = (both["new"] - both["old"]).astype(float)
    grew = both[both["change"] > 0].nlargest(most, "change")
    shrank = both[both["change"] < 0].nsmallest(most, "change")
    rows = pd.concat([grew, shrank])[list(ConfusionChange._fields)]
    return [ConfusionChange(*row) for row in rows.itertuples(index=False)]


def automation_steps(model: ModelResult, most: int) -> list[CoveragePoint]:
    """A few levels of confidence, spread over the ladder, with the one that is worth a sentence among them."""
    ladder = list({point.share: point for point in reversed(model.coverage) if point.accuracy.defined}.values())
    steps = {round(step * (len(ladder) - 1) / (most - 1)) for step in range(most)}
    by_share = {ladder[step].share: ladder[step] for step in steps}
    if model.automation is not None:
        by_share[model.automation.share] = model.automation
    return sorted(by_share.values())


def _select(
    everything: Sequence[str], named: list[str], changed: list[str], weakest: list[list[str]], ordered: bool = False
) -> Selection:
    """The rule. `changed` has the largest change first, and `weakest` has a ranking for each model."""
    known = set(everything)
    in_turn = [name for rank in zip_longest(*weakest) for name in rank if name is not None]
    first = _unique(named, changed[:_MOST_CHANGED], in_turn[: _WEAKEST * len(weakest)])
    names = [name for name in _unique(first, in_turn, everything) if name in known]
    count = max(len(first), _IN_VIEW_IF_ORDERED if ordered else _IN_VIEW)
    if not ordered:
        return Selection(names[:count], names[count:])
    in_view = set(names[:count])
    return Selection([n for n in everything if n in in_view], [n for n in everything if n not in in_view])


def _most_changed(comparison: Comparison, tests: dict[Place, Difference]) -> list[str]:
    """The names of the places: real falls and real gains in turn, each by size, and then the other changes by size."""
    defined = [place for place, test in tests.items() if test.estimate.defined and test.estimate.value != 0]
    by_size = sorted(defined, key=lambda place: -abs(tests[place].estimate.value))
    falls = [place for place in by_size if comparison.outcome(place) == "worse"]
    gains = [place for place in by_size if comparison.outcome(place) == "better"]
    real = [place.name for pair in zip_longest(falls, gains) for place in pair if place is not None]
    return _unique(real, (place.name for place in by_size))


def _weakest_segments(e: Evaluation, model: ModelResult, column: str) -> list[str]:
    """The values of a column: any that lag the rest beyond chance, then the others by score, and small ones last."""
    segments = model.segments.get(column, {})
    metric = e.segment_metric

    def rank(value: str) -> tuple[bool, bool, float]:
        segment = segments[value]
        score = segment.metrics[metric.key]
        return (
            segment.against_rest.verdict != "worse",
            segment.small,
            metric.sign * score.value if score.defined else math.inf,
        )

    return sorted(segments, key=rank)


def _as_confusions(rows: pd.DataFrame) -> list[Confusion]:
    return [Confusion(*row) for row in rows[["actual", "predicted", "count"]].itertuples(index=False)]


def _unique(*sources: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(chain(*sources)))
