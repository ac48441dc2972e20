"""The facts about one model against another."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from f1report.analysis.results import Difference, Doubt

# Why two test sets cannot be compared: they were not declared --unpaired and hold other numbers of each class; they
# hold other classes; their mix of classes differs beyond chance; or every segment points against the total.
Mismatch = Literal["undeclared", "classes", "class_mix", "segments"]


class Place(NamedTuple):
    """Where a figure was measured."""

    kind: Literal["overall", "class", "segment", "answered"] = "overall"
    name: str = ""  # of the class or the segment
    column: str = ""  # of the segment


class Change(NamedTuple):
    """A difference beyond chance. A positive class can have two: one in precision, and one in recall."""

    place: Place
    test: Difference

    @property
    def size(self) -> float:
        return abs(self.test.estimate.value)


class TradeOff(NamedTuple):
    """Precision and recall moved apart. One count is negative, and both are on the candidate's test set."""

    more_misses: float
    more_false_alarms: float

    @property
    def break_even(self) -> float:
        """The number of false alarms that a miss must cost for the two models to be equally good."""
        return abs(self.more_false_alarms / self.more_misses)


@dataclass(frozen=True)
class Comparison:
    """A candidate against the baseline. Only `regressions` and `gains` bear on the decision and the gate."""

    model: str
    baseline: str
    paired: bool
    overall: Difference
    classes: dict[str, Difference]  # on F1, or on the class's part in another headline
    segments: dict[str, dict[str, Difference]] = field(default_factory=dict)
    answered: Difference | None = None  # only where some answers are invalid
    fixed: float | None = None
    broken: float | None = None
    precision: Difference | None = None  # of the positive class
    recall: Difference | None = None
    regressions: tuple[Change, ...] = ()  # the overall one first, then the largest
    gains: tuple[Change, ...] = ()
    negligible: tuple[Change, ...] = ()  # beyond chance, but too small to matter
    trade_off: TradeOff | None = None
    identical: bool = False  # the same answer on every row
    mismatch: Mismatch | None = None
    gains_by_abstaining: bool = False  # it is no better once its missing answers count against it
    lost_skill: bool = False  # the baseline has skill, it has none, and MCC fell beyond chance
    doubt: Doubt | None = None  # with several runs on either side
    covers_training: bool = False  # runs or folds let the tests allow for the luck of training

    @property
    def earns_switch(self) -> bool:
        """Whether it is better on the headline or a class. A gain anywhere else is not enough."""
        return any(gain.place.kind in ("overall", "class") for gain in self.gains)

    def outcome(self, place: Place) -> Literal["better", "worse", "negligible", "unclear"]:
        """What the decision makes of a place, and so how a table should mark it. A fall outranks a rise."""
        return self._outcomes.get(place, "unclear")

    @cached_property
    def _outcomes(self) -> dict[Place, Literal["better", "worse", "negligible"]]:
        outcomes: dict[Place, Literal["better", "worse", "negligible"]] = {}
        outcomes.update((change.place, "negligible") for change in self.negligible)
        outcomes.update((change.place, "better") for change in self.gains)
        outcomes.update((change.place, "worse") for change in self.regressions)
        return outcomes


class Standing(NamedTuple):
    """Three or more models by their headline alone. The leader need not be the model that is advised."""

    leader: str
    close: tuple[str, ...]  # too close to call against the leader
    behind: tuple[str, ...]
