"""What to look at, as facts. The first finding is the main risk: the worst thing known about the advised model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from f1report.analysis.comparison import Change, Comparison, Place
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.gates import RuleGate
from f1report.analysis.overview import Catch, Distances, catch, costliest_first, distances
from f1report.analysis.results import (
    FEW_EXAMPLES,
    CalibrationBin,
    ClassResult,
    DoNothing,
    EntityMistakes,
    ModelResult,
    SegmentResult,
    ThresholdAdvice,
)
from f1report.analysis.scoreboard import weakest_first
from f1report.analysis.trend import Series
from f1report.analysis.weak_spots import WeakSpot

MOST = 5
_SPOTS_IN_FULL = 2
_NOTABLE_CALIBRATION_ERROR = 0.03
_SECTIONS = {"overall": "models", "class": "classes", "segment": "segments", "answered": "mistakes"}


class Finding:
    """Something worth a sentence, with the section of the report that holds its evidence."""

    where: ClassVar[str] = "mistakes"

    @property
    def section(self) -> str:
        return self.where

    @property
    def places(self) -> tuple[Place, ...]:
        """The classes and segments that it names."""
        return ()

    @property
    def repeats_decision(self) -> bool:
        """Whether it adds nothing to the reasons for the decision but a way to their evidence."""
        return False


@dataclass(frozen=True)
class AboutClasses(Finding):
    where = "classes"
    classes: tuple[ClassResult, ...]

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(Place("class", c.name) for c in self.classes[:3])


class Flawless(Finding):
    """No mistake at all, which more often means leaked labels than a perfect model."""


@dataclass(frozen=True)
class FailedRuns(Finding):
    """A recipe whose training sometimes breaks down, which its mean hides."""

    where = "runs"
    model: ModelResult


class NeverFound(AboutClasses):
    """Classes with enough examples to be sure that the model is blind to them."""


@dataclass(frozen=True)
class Weakest(AboutClasses):
    tied: bool
    smaller_are_weaker: bool  # some class that is too small to judge scores lower still


@dataclass(frozen=True)
class TooFew(AboutClasses):
    macro_f1_without: float | None


@dataclass(frozen=True)
class NoBetterThanNothing(Finding):
    floor: DoNothing
    value: float  # the model's own, on the floor's metric
    behind: bool

    @property
    def section(self) -> str:
        return "costs" if self.floor.metric == "cost" else "mistakes"


@dataclass(frozen=True)
class PoorYardstick(Finding):
    """A headline that nobody chose, and on which a constant answer beats a model with skill."""

    floor: DoNothing


@dataclass(frozen=True)
class Falls(Finding):
    """Where a candidate is worse than the baseline beyond chance."""

    comparison: Comparison
    changes: tuple[Change, ...]
    first_in_full: bool = True  # the others are only named

    @property
    def section(self) -> str:
        return _SECTIONS[self.changes[0].place.kind]

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(change.place for change in self.changes[:4] if change.place.name)

    @property
    def repeats_decision(self) -> bool:
        return not self.first_in_full and len(self.changes) == 1


@dataclass(frozen=True)
class WeakSegment(Finding):
    where = "segments"
    place: Place
    result: SegmentResult
    others: int  # that also lag

    @property
    def places(self) -> tuple[Place, ...]:
        return (self.place,)


@dataclass(frozen=True)
class Spot(Finding):
    where = "weak-spots"
    spot: WeakSpot


@dataclass(frozen=True)
class Sliding(Finding):
    """A class that has been getting worse over the earlier reports."""

    where = "trend"
    label: str
    series: Series
    others: int

    @property
    def places(self) -> tuple[Place, ...]:
        return (Place("class", self.label),)


@dataclass(frozen=True)
class MainMistake(Finding):
    """Whether misses or false alarms of the positive class weigh more: by their cost if they have one."""

    label: str
    catch: Catch
    is_misses: bool
    share_of_cost: float | None

    @property
    def places(self) -> tuple[Place, ...]:
        return (Place("class", self.label),)


@dataclass(frozen=True)
class Confusion(Finding):
    actual: int
    predicted: int
    count: float
    tied: bool
    names: tuple[str, ...]
    share_of_cost: float | None = None  # when it was picked as the costliest, not the commonest

    @property
    def section(self) -> str:
        return "mistakes" if self.share_of_cost is None else "costs"

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(Place("class", name) for name in self.names)


@dataclass(frozen=True)
class FarMisses(Finding):
    distances: Distances


@dataclass(frozen=True)
class KindsOfMistake(Finding):
    mistakes: EntityMistakes


@dataclass(frozen=True)
class BetterThreshold(Finding):
    where = "thresholds"
    model: str
    advice: ThresholdAdvice


class Miscalibrated(Finding):
    where = "thresholds"


def findings(e: Evaluation) -> list[Finding]:
    """At most `MOST` findings, the worst first."""
    ranked = weakest_first(e.task, e.focus)
    alarming = [*_flawless(e), *_failed_runs(e), *_never_found(ranked), *_no_better_than_nothing(e)]
    others = [
        *_sliding(e),
        *map(Spot, _own_spots(e)),
        *_far_misses(e),
        *_weaknesses(e, ranked),
        *_better_threshold(e),
        *_kinds_of_mistake(e),
        *_poor_yardstick(e),
        *_miscalibrated(e),
        *_too_few(e, ranked),
    ]
    falls = [*_falls(e), *map(Spot, _new_spots(e))]
    if e.focus_name != e.baseline:
        return _first_few([*alarming, *falls, *others])
    # The falls are a rejected model's, so the kept model's own main risk goes before them.
    own = [*alarming, *others]
    return _first_few([*own[:1], *falls, *own[1:]])


def _first_few(found: list[Finding]) -> list[Finding]:
    """The first findings. A better threshold is never cut, since it is the one remedy that costs nothing."""
    remedies = [finding for finding in found if isinstance(finding, BetterThreshold)]
    others = [finding for finding in found if finding not in remedies][: MOST - len(remedies)]
    return [finding for finding in found if finding in remedies or finding in others]


def named_places(e: Evaluation) -> list[Place]:
    """The classes and segments that the decision, the failed gates and the findings name, in that order."""
    places: list[Place] = []
    if e.main_comparison is not None:
        changes = (*e.main_comparison.regressions[:3], *e.main_comparison.gains[:3])
        places += [change.place for change in changes]
    for gate in e.gates:
        if gate.model == e.decision.candidate and isinstance(gate, RuleGate):
            places += [failure.place for failure in gate.failures[:3]]
    for finding in findings(e):
        places += finding.places
    return [place for place in dict.fromkeys(places) if place.name]


def least_calibrated(model: ModelResult) -> CalibrationBin:
    """The bin that adds most to the calibration error, preferring those with enough examples."""
    return max(model.calibration, key=lambda b: (b.size >= FEW_EXAMPLES, b.size * abs(b.stated - b.happened)))


def _flawless(e: Evaluation) -> Iterator[Finding]:
    if not e.focus.wrong and e.focus.skill == "skilled":
        yield Flawless()


def _failed_runs(e: Evaluation) -> Iterator[Finding]:
    for name in dict.fromkeys([e.focus_name, e.decision.candidate]):
        model = e.by_name[name]
        if 0 < model.failed_runs < len(model.runs):
            yield FailedRuns(model)


def _never_found(ranked: list[ClassResult]) -> Iterator[Finding]:
    classes = tuple(c for c in ranked if c.never_found)
    if classes:
        yield NeverFound(classes)


def _beaten_floor(e: Evaluation) -> DoNothing | None:
    """The constant answer that does as well on the headline as the advised model, although that has skill."""
    floor = next((one for one in e.focus.do_nothing if one.metric == e.headline.key), None)
    if floor is None or not e.focus.wrong or e.focus.skill not in ("skilled", "too_few_rows"):
        return None
    lead = e.headline.sign * (e.focus.metrics[floor.metric].value - floor.value)
    return floor if lead <= 0 else None


def _flatters_a_constant(e: Evaluation) -> bool:
    """Whether the headline is F1 by default, for a positive class so common that always naming it scores well."""
    if e.objective.stated or e.positive is None or "mcc" not in e.focus.metrics:
        return False
    return e.focus.metrics["mcc"].low > 0 and e.focus.classes[e.positive].support > e.focus.total / 2


def _no_better_than_nothing(e: Evaluation) -> Iterator[Finding]:
    floor = _beaten_floor(e)
    if floor is not None and not _flatters_a_constant(e):
        value = e.focus.metrics[floor.metric].value
        yield NoBetterThanNothing(floor, value, behind=value != floor.value)


def _poor_yardstick(e: Evaluation) -> Iterator[Finding]:
    floor = _beaten_floor(e)
    if floor is not None and _flatters_a_constant(e):
        yield PoorYardstick(floor)


def _falls(e: Evaluation) -> Iterator[Finding]:
    comparison = e.main_comparison
    if comparison is None or comparison.mismatch:
        return
    changes = tuple(change for change in comparison.regressions if change.place.kind != "overall")
    if not changes:
        return
    if comparison.model != e.focus_name:
        # Unless it is worse overall, the reasons for the decision have given the first fall in full.
        yield Falls(comparison, changes, first_in_full=comparison.outcome(Place()) == "worse")
        return
    yield Falls(comparison, changes[:1])
    if len(changes) > 1:
        yield Falls(comparison, changes[1:])


def _own_spots(e: Evaluation) -> list[WeakSpot]:
    return [spot for spot in e.weak_spots if spot.against == "rest"][:_SPOTS_IN_FULL]


def _new_spots(e: Evaluation) -> list[WeakSpot]:
    return [spot for spot in e.weak_spots if spot.against == "baseline"][:_SPOTS_IN_FULL]


def _sliding(e: Evaluation) -> Iterator[Finding]:
    if e.trend is not None and e.trend.sliding_classes:
        steepest, *others = e.trend.sliding_classes
        yield Sliding(steepest, e.trend.classes[steepest], len(others))


def _weaknesses(e: Evaluation, ranked: list[ClassResult]) -> list[Finding]:
    """The weakest segment and the weakest class, with the lower score first."""
    segment = _weak_segment(e)
    weakest = _weakest(e, ranked)
    found = [segment, *_costliest_confusion(e), weakest, _main_mistake(e)]
    if segment and weakest and e.segment_metric.percent and e.segment_metric.higher_is_better:
        segment_score = segment.result.metrics[e.segment_metric.key].value
        if weakest.classes[0].metrics["f1"].value < segment_score:
            found = [weakest, segment]
    return [finding for finding in found if finding is not None]


def _weak_segment(e: Evaluation) -> WeakSegment | None:
    # A weak spot that was found within a segment says the same more sharply.
    spotted = {condition for spot in _own_spots(e) for condition in spot.conditions.items()}
    lagging = {
        Place("segment", value, column): segment
        for column, segments in e.focus.segments.items()
        for value, segment in segments.items()
        if segment.against_rest.verdict == "worse" and (column, value) not in spotted
    }
    if not lagging:
        return None
    worst = max(lagging, key=lambda place: abs(lagging[place].against_rest.estimate.value))
    return WeakSegment(worst, lagging[worst], others=len(lagging) - 1)


def _weakest(e: Evaluation, ranked: list[ClassResult]) -> Weakest | None:
    if e.positive is not None or not ranked:
        return None
    weakest = ranked[0]
    if weakest.never_found or not weakest.fp + weakest.fn:
        return None
    scores = [c.metrics["f1"].value for c in ranked]
    return Weakest((weakest,), tied=scores.count(scores[0]) > 1, smaller_are_weaker=min(scores) < scores[0])


def _main_mistake(e: Evaluation) -> MainMistake | None:
    if e.positive is None or e.focus.classes[e.positive].never_found:
        return None
    counts = catch(e, e.focus)
    if not counts.missed + counts.false_alarms:
        return None
    costs = e.objective.costs
    if costs is not None and len(e.task.classes) == 2:
        positive = e.task.classes.index(e.positive)
        cost_of_misses = counts.missed * costs.price(positive, 1 - positive)
        cost_of_alarms = counts.false_alarms * costs.price(1 - positive, positive)
        if cost_of_misses + cost_of_alarms:
            share = max(cost_of_misses, cost_of_alarms) / (cost_of_misses + cost_of_alarms)
            return MainMistake(e.positive, counts, cost_of_misses > cost_of_alarms, share)
    return MainMistake(e.positive, counts, counts.missed > counts.false_alarms, None)


def _confusion(e: Evaluation, ranked: pd.DataFrame, tied: bool, share_of_cost: float | None = None) -> Confusion:
    """The finding for the first of these rows of a confusion table."""
    actual = int(ranked["actual"].iloc[0])
    predicted = int(ranked["predicted"].iloc[0])
    names = tuple(e.task.classes[code] for code in (actual, predicted) if code < e.task.invalid)
    return Confusion(actual, predicted, float(ranked["count"].iloc[0]), tied, names, share_of_cost)


def _costliest_confusion(e: Evaluation) -> Iterator[Finding]:
    if e.objective.costs is None or e.task.name != "multiclass":
        return
    mistakes = costliest_first(e.focus, e.objective.costs)
    total = mistakes["cost"].sum()
    if total:
        yield _confusion(e, mistakes, tied=False, share_of_cost=mistakes["cost"].iloc[0] / total)


def _better_threshold(e: Evaluation) -> Iterator[Finding]:
    """For the advised model, and for a rejected candidate, which may only have been judged at a poor threshold."""
    for name in dict.fromkeys([e.focus_name, e.decision.candidate]):
        advice = e.by_name[name].threshold
        if advice is not None and advice.suggested:
            yield BetterThreshold(name, advice)


def _far_misses(e: Evaluation) -> Iterator[Finding]:
    if e.task.kind.ordered:
        apart = distances(e, e.focus)
        if apart.far:
            yield FarMisses(apart)


def _kinds_of_mistake(e: Evaluation) -> Iterator[Finding]:
    """What goes wrong most, in the terms of the kind of task."""
    if e.focus.entity_mistakes is not None and any(e.focus.entity_mistakes):
        yield KindsOfMistake(e.focus.entity_mistakes)
    if e.task.name == "multiclass" and e.objective.costs is None:
        mistakes = e.focus.mistaken
        counts = mistakes["count"].head(2).tolist()
        if counts and counts[0] > 1:
            yield _confusion(e, mistakes, tied=counts.count(counts[0]) > 1)


def _miscalibrated(e: Evaluation) -> Iterator[Finding]:
    if e.focus.calibration and "ece" in e.focus.metrics and e.focus.metrics["ece"].low > _NOTABLE_CALIBRATION_ERROR:
        yield Miscalibrated()


def _too_few(e: Evaluation, ranked: list[ClassResult]) -> Iterator[Finding]:
    excluded = set(e.excluded)
    few = tuple(c for c in e.focus.classes.values() if c.too_few and c.support + c.fp and c.name not in excluded)
    if not few:
        return
    judged = [c.metrics["f1"].value for c in ranked if not c.too_few]
    macro_f1_without = None
    if e.headline.key == "macro_f1" and 0 < len(judged) < len(ranked):
        macro_f1_without = sum(judged) / len(judged)
    yield TooFew(few, macro_f1_without)
