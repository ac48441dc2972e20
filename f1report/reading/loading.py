"""One pass over a table that keeps only the columns in use, each in its smallest form."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from f1report import limits
from f1report.predictions import Flags, Floats, Ints
from f1report.reading.cells import NOT_A_NUMBER, coded, joined_labels, number_rows
from f1report.reading.ids import keys
from f1report.reading.table import Batch, Table
from f1report.text import quoted

log = logging.getLogger("f1report")


@dataclass(frozen=True)
class Columns:
    size: int
    labels: dict[str, pd.Categorical]
    ids: dict[str, Ints]
    numbers: dict[str, Floats]  # a row per item of a list, else one row

    def stacked(self, table: Table, columns: Sequence[str], used: Flags | None) -> Floats:
        """Refuses text in any row that is used."""
        for column in columns:
            bad = (self.numbers[column] == NOT_A_NUMBER).any(axis=0)
            if (bad := bad if used is None else bad & used).any():
                row, items = bad.argmax(), len(self.numbers[column])
                kind = "a number" if items == 1 else f"a list of {items} numbers like the first"
                cell = table.cells(np.array([row]), [column])[0][0]
                raise table.error(
                    f"row {row + 1:,} has {quoted(cell)} in {quoted(column)}, which is not {kind}. Mend it, or choose the scores with --score ('' for none)."
                )
        return np.concatenate([self.numbers[column] for column in columns])


def load(
    table: Table,
    labels: Sequence[str],
    ids: Sequence[str],
    numbers: Mapping[str, int | None],
    classes: str | None = None,
) -> Columns:
    """`classes` is a label column that is refused as soon as it has too many values."""
    labels, ids, every = list(dict.fromkeys(labels)), list(dict.fromkeys(ids)), [*labels, *ids, *numbers]

    def convert(batch: Batch) -> tuple[int, list[Any]]:
        found = {column: coded(batch[column]) for column in labels}
        if (
            classes
            and len(found[classes].values) > limits.CLASSES
            and len(np.unique(found[classes].codes)) > limits.CLASSES
        ):
            raise too_many_classes(table, classes)
        return len(batch[every[0]]), [
            *found.values(),
            *(keys(batch[c]) for c in ids),
            *(number_rows(batch[c], w) for c, w in numbers.items()),
        ]

    size, pieces = 0, [list[Any]() for _ in range(len(labels) + len(ids) + len(numbers))]
    for rows, converted in table.scan(every, convert):
        size += rows
        log.info("Reading %s: %s rows", table.name, f"{size:,}")
        for column, piece in zip(pieces, converted, strict=True):
            column.append(piece)
    if not size:
        raise table.error("there are no rows below the header.")
    return Columns(
        size,
        {column: joined_labels(pieces.pop(0)) for column in labels},
        {column: np.concatenate(pieces.pop(0)) for column in ids},
        {column: np.concatenate(pieces.pop(0), axis=1) for column in numbers},
    )


def too_many_classes(table: Table, column: str) -> Exception:
    return table.error(
        f"{quoted(column)} has more than {limits.CLASSES:,} different values, which is the limit on classes. "
        "It is probably an id or free text; name the true labels with --truth."
    )
