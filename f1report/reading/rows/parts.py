"""One model's rows from one table, or the truth file's rows, before any label is interpreted."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields, replace
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from f1report.array_types import Flags, Floats, Ints
from f1report.reading import ids
from f1report.reading.cells import as_text, tidy
from f1report.reading.columns.score_columns import ScoreColumns
from f1report.reading.table import Batch, Table
from f1report.reading.vocabulary import ROW_NUMBER, squash
from f1report.text import quoted

SHOWN_ID = "id"  # the ids' text among the extras, kept only for --examples


def all_of(*masks: Flags | None) -> Any:
    """The rows that every mask keeps. None keeps them all, and costs no memory."""
    given = [mask for mask in masks if mask is not None]
    return reduce(np.logical_and, given) if given else None


@dataclass(frozen=True, eq=False)
class Part:
    table: Table
    # One entry per row:
    truth: pd.Categorical  # all empty until a truth file is joined
    answers: pd.Categorical | None = None
    scores: Floats | None = None
    ids: Ints | None = None
    spelled_ids: Ints | None = None  # as this file has them, if they were changed to match another's
    counts: Floats | None = None
    groups: Ints | None = None
    wanted: Flags | None = None  # by --where
    extras: dict[str, pd.Categorical] = field(default_factory=dict)  # under the name given to --by or --show
    # About all rows:
    name: str | None = None  # when the table holds several models
    id_column: str | None = None
    used: tuple[str, ...] = ()  # the columns that hold ids, labels, scores or models
    guessed_answers: str | None = None  # the answers' column, if its name could as well mean the truth
    numbered: bool = False  # its ids were 0, 1, 2... or 1, 2, 3...
    declared: tuple[str, ...] = ()  # labels that have a truth column of their own
    score_columns: ScoreColumns | None = None
    lineage: object = field(default_factory=object)  # shared by models that come from the very same rows

    @property
    def size(self) -> int:
        return len(self.truth)

    @property
    def title(self) -> str:
        return self.table.name if self.name is None else f"{self.table.name} ({quoted(self.name)})"

    @property
    def has_index_only(self) -> bool:
        return self.id_column is not None and squash(self.id_column) in ROW_NUMBER

    @property
    def filled(self) -> Flags:
        """The rows that have a truth, an answer or a score."""
        filled: Flags = self.truth.codes != 0
        if self.answers is not None:
            filled |= self.answers.codes != 0
        return filled if self.scores is None else filled | ~np.isnan(self.scores).all(axis=0)

    def take(self, rows: Ints) -> "Part":
        """Row -1 is one that this part lacks."""
        values = {f.name: getattr(self, f.name) for f in fields(self)}
        taken = {name: _take(v, rows) for name, v in values.items() if isinstance(v, np.ndarray | pd.Categorical)}
        return replace(self, extras={name: _take(cells, rows) for name, cells in self.extras.items()}, **taken)

    def where(self, kept: Flags | None) -> "Part":
        return self if kept is None or kept.all() else self.take(np.flatnonzero(kept))

    def with_labels(self, rewritten: Callable[[pd.Categorical], pd.Categorical]) -> "Part":
        """The truth and the answers alike."""
        answers = None if self.answers is None else rewritten(self.answers)
        return replace(self, truth=rewritten(self.truth), answers=answers)

    def id_texts(self, keys: Ints) -> dict[int, str]:
        """Only keys are held, so the text is read again."""
        column, wanted = self.id_column or "", pd.Index(keys)

        def found(batch: Batch) -> Iterable[tuple[int, str]]:
            own = ids.keys(batch[column])
            rows = np.flatnonzero(pd.Index(own).isin(wanted))
            return zip(own[rows].tolist(), tidy(as_text(batch[column].take(rows))).to_pylist(), strict=True)

        return dict(chain.from_iterable(self.table.scan([column], found)))

    def id_text(self, key: int) -> str:
        keys = np.array([key]) if self.spelled_ids is None else self.spelled_ids[self.ids == key]
        return quoted(min(self.id_texts(keys).values(), default=""))


def _take(values: Any, rows: Ints) -> Any:
    labels = isinstance(values, pd.Categorical)
    taken = (values.codes if labels else values).take(rows, axis=-1)
    if rows.min(initial=0) < 0:
        taken[..., rows < 0] = np.nan if taken.dtype.kind == "f" else 0  # code 0 is the empty label
    return pd.Categorical.from_codes(taken, dtype=values.dtype, validate=False) if labels else taken
