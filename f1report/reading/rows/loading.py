"""One pass over a table that keeps only the columns in use, each in its smallest form."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from f1report import limits
from f1report.array_types import Flags, Floats, Ints
from f1report.reading.cells import NOT_A_NUMBER, Coded, coded, joined_labels, number_rows
from f1report.reading.ids import keys
from f1report.reading.labels.classes import refuse_many_classes
from f1report.reading.table import Batch, Table, row_count
from f1report.text import quoted

log = logging.getLogger("f1report")


@dataclass(frozen=True)
class Columns:
    size: int
    labels: dict[str, pd.Categorical]
    ids: dict[str, Ints]
    numbers: dict[str, Floats]  # a row per item of a list, else one row

    def stacked(self, table: Table, columns: Sequence[str], counted: Flags | None) -> Floats:
        """Refuses text in any row that counts."""
        for column in columns:
            bad = (self.numbers[column] == NOT_A_NUMBER).any(axis=0)
            if (bad := bad if counted is None else bad & counted).any():
                row, items = bad.argmax(), len(self.numbers[column])
                kind = "a number" if items == 1 else f"a list of {items} numbers like the first"
                raise table.error(
                    f"row {row + 1:,} has {quoted(table.cells(np.array([row]), [column])[0][0])} in {quoted(column)}, "
                    f"which is not {kind}. Mend it, or choose the scores with --score ('' for none)."
                )
        return np.concatenate([self.numbers[column] for column in columns])


def load(
    table: Table,
    labels: Sequence[str],
    ids: Sequence[str],
    numbers: Mapping[str, int | None],
    classes: str | None = None,
) -> Columns:
    """`classes` is a label column that is refused as soon as it shows too many values."""
    label_batches: dict[str, list[Coded]] = {column: [] for column in labels}
    number_batches: dict[str, list[Floats]] = {column: [] for column in numbers}
    id_bytes = {column: bytearray() for column in ids}  # these grow in place, so ids are never held twice

    def convert(batch: Batch) -> tuple[int, dict[str, Coded], dict[str, Ints], dict[str, Floats]]:
        return (
            row_count(batch),
            {column: coded(batch[column]) for column in label_batches},
            {column: keys(batch[column]) for column in id_bytes},
            {column: number_rows(batch[column], width) for column, width in numbers.items()},
        )

    size = 0
    for rows, some_labels, some_ids, some_numbers in table.scan([*labels, *ids, *numbers], convert):
        size += rows
        log.info("Reading %s: %s rows", table.name, f"{size:,}")
        for column, batches in label_batches.items():
            batches.append(some_labels[column])
        for column, held in id_bytes.items():
            held += np.ascontiguousarray(some_ids[column]).data
        for column, arrays in number_batches.items():
            arrays.append(some_numbers[column])
        if classes and len(some_labels[classes].values) > limits.CLASSES:
            refuse_many_classes(f"{table.name}: {quoted(classes)}", len(np.unique(some_labels[classes].codes)))
    if not size:
        raise table.error("there are no rows below the header.")
    return Columns(
        size,
        {column: joined_labels(label_batches.pop(column)) for column in list(label_batches)},
        {column: np.frombuffer(held, np.int64) for column, held in id_bytes.items()},
        {column: np.concatenate(number_batches.pop(column), axis=1) for column in numbers},
    )
