"""A table and its columns' roles, turned into one Part per model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from f1report.array_types import Flags
from f1report.options import Options
from f1report.reading import ids
from f1report.reading.cells import empty_labels
from f1report.reading.columns.count_column import count_column
from f1report.reading.columns.roles import Roles, Twin, kaggle_usage, named
from f1report.reading.labels.label_sets import from_flags, unpack_indicators
from f1report.reading.rows.counts import read_counts, without_margins
from f1report.reading.rows.debris import data_rows
from f1report.reading.rows.filters import conditions, not_ignored, refuse_training_rows, wanted_rows
from f1report.reading.rows.loading import Columns, load
from f1report.reading.rows.model_column import model_column, split_by_model
from f1report.reading.rows.parts import SHOWN_ID, Part, all_of
from f1report.reading.spelling import as_number, list_items, spelled
from f1report.reading.table import Table
from f1report.reading.vocabulary import PREDICTION, SPLIT, squash
from f1report.text import quoted


class Extraction:
    """Reads the table when it is made, and keeps `parts`, `size` and the columns `used` for each role."""

    def __init__(self, table: Table, roles: Roles, options: Options, truth_table: Table | None) -> None:
        self.table, self.roles, self.options = table, roles, options
        self.count = count_column(table, roles, options) if roles.outputs or options.count is None else None
        self.model = model_column(table, roles, options) if roles.outputs else None
        self.group = table.find(options.group) if options.group else None
        self.allowed = conditions(table, options, truth_table)
        self.splits = [column for column in named(table.columns, SPLIT) if column not in self.allowed]
        self.usage = usage if (usage := kaggle_usage(table)) not in (*self.allowed, *roles.labels) else None
        self.extras = {name: column for name in (*options.by, *options.show) if (column := table.find(name))}
        if options.examples and roles.id and roles.id not in self.extras.values():
            self.extras[SHOWN_ID] = roles.id
        self.columns = self._load()
        self.size = self.columns.size
        self.parts = [replace(p, numbered=p.ids is not None and ids.are_row_numbers(p.ids)) for p in self._parts()]
        self.used = self._used()
        del self.columns

    def _used(self) -> dict[str, tuple[str, ...]]:
        roles = self.roles
        found: dict[str, list[str | None]] = {
            "truth": [roles.truth, *roles.truth_flags],
            "prediction": [*roles.predictions, *roles.prediction_flags],
            "score": [*roles.scores],
            "id": [roles.id],
            "model": [self.model if len(self.parts) > len(roles.outputs) else None],
            "count": [self.count],
            "group": [self.group],
            "segment": [self.extras.get(name) for name in self.options.by],
        }
        return {role: tuple(filter(None, columns)) for role, columns in found.items() if any(columns)}

    def _load(self) -> Columns:
        roles = self.roles
        labels = [*roles.labels, self.model, self.count, self.usage, *self.allowed, *self.splits]
        labels += [*self.extras.values(), *(twin.other for twin in roles.twins)]
        numbers = dict.fromkeys([*roles.truth_flags, *roles.prediction_flags]) | roles.scores
        # Sets of a few labels can be far more numerous than the labels.
        sets = self.options.multilabel or (roles.truth and any(map(list_items, self.table.sample(roles.truth, 20))))
        keys = [*filter(None, [roles.id, self.group])]
        return load(self.table, [*filter(None, labels)], keys, numbers, classes=None if sets else roles.truth)

    def _parts(self) -> list[Part]:
        table, roles, columns, labels = self.table, self.roles, self.columns, self.columns.labels
        data, wanted = data_rows(table, roles, columns), wanted_rows(table, self.allowed, labels)
        if self.usage:
            wanted = all_of(wanted, not_ignored(table, labels[self.usage]))
        if self.count:
            data = without_margins(table, roles, self.count, labels, data)
        refuse_training_rows(table, self.splits, labels, wanted)
        for twin in roles.twins:
            _check_twin(table, twin, labels, data)
        # Text where a number belongs matters only in a row that counts.
        needs_truth = roles.truth and (roles.scores or self.count) and not self.options.multilabel
        counted = all_of(data, wanted, labels[roles.truth].codes != 0 if roles.truth and needs_truth else None)
        truth = self._labels(roles.truth, roles.truth_flags, counted)
        shared = Part(
            table,
            truth=empty_labels(columns.size) if truth is None else truth,
            id_column=roles.id,
            used=(*roles.columns, *filter(None, [self.model])),
            declared=tuple(roles.truth_flags.values()),
            ids=columns.ids.get(roles.id or ""),
            counts=read_counts(table, self.count, labels[self.count], counted) if self.count else None,
            groups=columns.ids.get(self.group or ""),
            wanted=wanted,
            extras={name: labels[column] for name, column in self.extras.items()},
        )
        parts = [
            replace(
                shared,
                name=output.name,
                guessed_answers=output.pred
                if output.pred and not self.options.pred and squash(output.pred) not in PREDICTION
                else None,
                answers=self._labels(output.pred, output.flags, counted),
                scores=columns.stacked(table, list(output.scores.labels), counted) if output.scores else None,
                score_columns=output.scores,
            )
            for output in roles.outputs
        ]
        if self.model:
            return split_by_model(parts, self.model, labels[self.model], data, asked=self.options.model is not None)
        return [part.where(data) for part in parts or [shared]]

    def _labels(self, column: str | None, flags: dict[str, str], counted: Flags | None) -> pd.Categorical | None:
        if column:
            return unpack_indicators(self.columns.labels[column], self.options.multilabel)
        if not flags:
            return None
        values = self.columns.stacked(self.table, list(flags), counted)
        # A row with every cell empty has no labels to give; one with only some empty is ambiguous.
        empty = np.asarray(np.isnan(values).all(axis=0))
        if (bad := (values != 0) & (values != 1) & ~empty & (True if counted is None else counted)).any():
            row, position = np.argwhere(bad.T)[0]
            raise self.table.error(
                f"row {row + 1:,} has neither 0 nor 1 in {quoted(list(flags)[position])}. "
                "A column per label needs one of them in every row."
            )
        return from_flags(values == 1, list(flags.values()), empty, self.options.multilabel)


def _check_twin(table: Table, twin: Twin, labels: dict[str, pd.Categorical], data: Flags | None) -> None:
    """It may be a column written twice, or an index and its name."""
    pairs = pd.DataFrame({"chosen": labels[twin.chosen], "other": labels[twin.other]})
    pairs = (pairs if data is None else pairs[data]).drop_duplicates().astype(str).map(spelled).drop_duplicates()
    chosen, other = pairs["chosen"], pairs["other"]
    numeric = {all(as_number(cell) is not None for cell in side if cell) for side in (chosen, other)}
    if not ((chosen == other).all() or (len(numeric) == 2 and chosen.is_unique and other.is_unique)):
        what, how = ("true labels", " and --pred") if twin.option == "--truth" else ("predictions", ", once per model")
        raise table.error(
            f"{quoted(twin.chosen)} and {quoted(twin.other)} could each be the {what}, and they differ. "
            f"Choose with {twin.option}{how}."
        )
