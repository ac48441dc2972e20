"""What reading hands to analysis: rows as small integer codes, whatever the files looked like."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

FEWEST_GROUPS = 5  # from which the spread between groups can be estimated


def _take(values: NDArray[Any] | None, chosen: Ints) -> NDArray[Any] | None:
    return None if values is None else values.take(chosen, axis=-1)


@dataclass(frozen=True)
class LabelSets:
    """The distinct sets of a multilabel task, end to end. A row's code is then the number of its set."""

    starts: Ints
    labels: Ints

    def members(self, codes: Ints) -> tuple[Ints, Ints]:
        """Each label of each set, beside the position of its set in `codes`."""
        sizes = np.diff(self.starts)[codes]
        position = np.repeat(np.arange(len(codes)), sizes)
        offset = np.repeat(self.starts[codes] - (np.cumsum(sizes) - sizes), sizes)
        return position, self.labels[np.arange(len(position)) + offset]


@dataclass(frozen=True)
class Task:
    """The classes, and how they are judged. Code `len(classes)` is an answer that is no class; the next, no answer."""

    classes: tuple[str, ...]
    positive: int | None = None
    excluded: frozenset[int] = frozenset()
    beta: float | None = None
    sets: LabelSets | None = None

    @property
    def multilabel(self) -> bool:
        return self.sets is not None

    @property
    def kind(self) -> str:
        return "multilabel" if self.multilabel else "binary" if len(self.classes) <= 2 else "multiclass"

    @property
    def invalid(self) -> int:
        return len(self.classes)

    @property
    def answer_names(self) -> tuple[str, ...]:
        return (*self.classes, "(other answer)", "(no answer)")

    @property
    def averaged(self) -> Flags:
        """For each class, and then the invalid answer: may it enter an average?"""
        return ~np.isin(np.arange(self.invalid + 1), [*self.excluded, self.invalid])

    def members(self, codes: Ints) -> tuple[Ints, Ints]:
        """The positions in `codes`, and the label at each. One label a row is the set of one."""
        if self.sets is not None:
            return self.sets.members(codes)
        return np.arange(len(codes)), np.minimum(codes.astype(np.int64), self.invalid)


@dataclass(frozen=True)
class Segmentation:
    codes: Ints
    values: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Rows:
    """A test set. Models that share this very object are paired."""

    truth: Ints
    counts: Floats | None = None
    groups: Ints | None = None
    segments: dict[str, Segmentation] = field(default_factory=dict)

    def take(self, chosen: Ints) -> "Rows":
        segments = {column: Segmentation(s.codes[chosen], s.values) for column, s in self.segments.items()}
        return Rows(self.truth[chosen], _take(self.counts, chosen), _take(self.groups, chosen), segments)


@dataclass(frozen=True)
class Dial:
    """The one number that `--threshold` cuts to decide on the positive class."""

    values: Floats
    cut: float | None  # None when the answers came from elsewhere
    high_is_positive: bool = True


@dataclass(frozen=True)
class Scores:
    """A model's scores. `rank` and `probability` have a row for each entry of `labels` and a column per example."""

    labels: tuple[int, ...] = ()
    rank: Floats | None = None
    probability: Floats | None = None
    confidence: Floats | None = None  # in the predicted class, when there is nothing better
    dial: Dial | None = None

    def take(self, chosen: Ints) -> "Scores":
        rank = _take(self.rank, chosen)
        probability = rank if self.probability is self.rank else _take(self.probability, chosen)
        dial = self.dial and replace(self.dial, values=self.dial.values[chosen])
        return Scores(self.labels, rank, probability, _take(self.confidence, chosen), dial)


@dataclass(frozen=True)
class Model:
    name: str
    rows: Rows
    answers: Ints
    scores: Scores | None = None
    stray_answers: dict[str, int] = field(default_factory=dict)  # short, repeated answers that are no class
    shown: dict[str, Any] = field(default_factory=dict)  # column -> its cells, for --examples

    def take(self, chosen: Ints, rows: Rows) -> "Model":
        """`rows` are the same choice from the test set, which other models may share."""
        shown = {column: cells[chosen] for column, cells in self.shown.items()}
        return Model(
            self.name, rows, self.answers[chosen], self.scores and self.scores.take(chosen), self.stray_answers, shown
        )


@dataclass(frozen=True)
class Origin:
    """How one file was read."""

    name: str
    model: str
    rows: int
    columns: dict[str, tuple[str, ...]]  # role -> columns
    checksum: str | None

    @property
    def title(self) -> str:
        """Files of one name differ by their models' names."""
        return self.name if self.name.startswith(self.model) else f"{self.name} ({self.model})"


@dataclass(frozen=True)
class Predictions:
    task: Task
    models: tuple[Model, ...]
    origins: tuple[Origin, ...] = ()
    notes: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()  # for the terminal only: they may name columns that the report must not
