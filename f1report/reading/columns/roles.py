"""The roles that columns play, and what every search for one shares."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from f1report.errors import InputError
from f1report.options import Options
from f1report.reading.columns.score_columns import ScoreColumns
from f1report.reading.spelling import Matcher, as_number, list_items, spelled
from f1report.reading.table import Table
from f1report.reading.vocabulary import INDEX, KNOWN, squash
from f1report.text import listing, quoted

_CANDIDATES = 200  # columns


@dataclass(frozen=True)
class Output:
    """One model's columns."""

    name: str | None = None
    pred: str | None = None
    flags: dict[str, str] = field(default_factory=dict)  # column -> label, for a 0/1 column per label
    scores: ScoreColumns | None = None


class Twin(NamedTuple):
    """A second candidate for a role. It is harmless only if it says the same as the chosen one."""

    option: str
    chosen: str
    other: str


@dataclass(frozen=True)
class Roles:
    id: str | None
    truth: str | None = None
    truth_flags: dict[str, str] = field(default_factory=dict)
    outputs: tuple[Output, ...] = ()
    twins: tuple[Twin, ...] = ()

    @property
    def predictions(self) -> list[str]:
        return [output.pred for output in self.outputs if output.pred]

    @property
    def labels(self) -> list[str]:
        """The truth column, if there is one, and then the predictions."""
        return [*filter(None, [self.truth]), *self.predictions]

    @property
    def prediction_flags(self) -> list[str]:
        return [column for output in self.outputs for column in output.flags]

    @property
    def columns(self) -> list[str]:
        """All that have a role."""
        others = (*self.truth_flags, *self.prediction_flags, *self.scores, *(twin.other for twin in self.twins))
        return [*filter(None, [self.id]), *self.labels, *others]

    @property
    def scores(self) -> dict[str, int | None]:
        """Each score column, with the length of its lists if it holds lists."""
        return {c: output.scores.width for output in self.outputs if output.scores for c in output.scores.labels}


def named(columns: Sequence[str], names: Collection[str]) -> list[str]:
    return [column for column in columns if squash(column) in names]


def free_columns(table: Table, row_id: str | None, options: Options) -> list[str]:
    """The columns that have no other job. The truth may be a segment too."""
    jobs = (options.model, options.count, options.group, *options.by, *options.where_columns)
    taken = {table.find(name) for name in jobs if name and squash(name) not in KNOWN} | {row_id, INDEX}
    return [column for column in table.columns if column not in taken]


def first_labels(table: Table, column: str) -> set[str]:
    return {label for cell in set(table.sample(column)) for label in list_items(cell) or [spelled(cell)]}


def holding_classes(table: Table, columns: list[str], classes: Matcher) -> list[str]:
    """The columns whose cells are mostly classes, and not all the same one."""
    found = []
    for column in columns[-_CANDIDATES:]:
        codes = list(map(classes.find, table.sample(column, 100)))
        if 2 * codes.count(None) < len(codes) and len(set(codes) - {None}) > 1:
            found.append(column)
    return found


def holds_words(table: Table, column: str) -> bool:
    return any(as_number(cell) is None for cell in set(table.sample(column)))


def twins(option: str, chosen: str | None, candidates: Sequence[str]) -> tuple[Twin, ...]:
    return tuple(Twin(option, chosen, other) for other in candidates if chosen and other != chosen)


def not_found(table: Table, what: str, option: str) -> InputError:
    columns = listing(map(quoted, table.columns), 25)
    return table.error(f"no column looks like the {what}. The columns are {columns}. Name it with {option}.")


def kaggle_usage(table: Table) -> str | None:
    """The column of a solution file that says which leaderboard a row is for."""
    column = table.find("Usage")
    return column if column and set(table.sample(column)) <= {"Public", "Private", "Ignored"} else None
