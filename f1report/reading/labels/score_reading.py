"""What the readers of scores are given, and what they give back."""

from dataclasses import dataclass

import numpy as np

from f1report.array_types import Floats, Ints
from f1report.predictions import Scores
from f1report.reading.columns.score_columns import ScoreColumns
from f1report.reading.labels.classes import Classes
from f1report.text import listing, quoted

DEFAULT_CUT = 0.5


class UnusableError(Exception):
    """Scores that make no sense. That is fatal only when the answers depend on them."""


@dataclass(frozen=True)
class Reading:
    answers: Ints | None  # for label sets, a row of flags per label
    scores: Scores | None = None
    note: str = ""


@dataclass(frozen=True)
class RawScores:
    values: Floats  # a row per column of scores
    columns: ScoreColumns
    answers: Ints | None  # from the prediction column
    classes: Classes
    threshold: float | None
    decide: bool  # the answers are to come from the scores

    @property
    def title(self) -> str:
        return listing(map(quoted, self.columns.labels), 3)

    def codes(self) -> list[int | None]:
        """The class of each row of values, where a name gives one."""
        codes = [self.classes.column_code(text) if text else None for text in self.columns.classes]
        if len(found := [code for code in codes if code is not None]) > len(set(found)):
            raise UnusableError(f"two of the score columns {self.title} are for one class. Choose with --score")
        return codes

    def cut(self, values: Floats) -> float:
        if self.threshold is None and self.decide and not within_unit(values):
            raise UnusableError(
                f"the scores in {self.title} run from {values.min():g} to {values.max():g}, so they are not "
                "probabilities. Say where to cut them with --threshold"
            )
        return DEFAULT_CUT if self.threshold is None else self.threshold

    def rule(self, label: int, cut: float) -> str:
        return f" The answer is {quoted(self.classes.names[label])} at {cut:g} or more." if self.decide else ""


def within_unit(values: Floats) -> bool:
    return bool(values.min() >= 0 and values.max() <= 1 + 1e-6)


def sum_to(total: float, values: Floats) -> bool:
    """Allowing for probabilities rounded to two places."""
    slack = min(0.001 + 0.005 * len(values), 0.1)
    return bool(values.min(initial=0) >= 0 and np.abs(values.sum(axis=0) / total - 1).max(initial=0) <= slack)


def are_flags(values: Floats) -> bool:
    return all(np.isin(row[:100], (0, 1)).all() and ((row == 0) | (row == 1)).all() for row in values)
