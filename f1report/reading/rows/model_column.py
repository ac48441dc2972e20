"""Tables that stack several models, with a column that says whose each row is."""

from dataclasses import replace

import numpy as np
import pandas as pd

from f1report import limits
from f1report.array_types import Flags
from f1report.options import Options
from f1report.reading import ids
from f1report.reading.columns.roles import Roles, named
from f1report.reading.rows.parts import Part, all_of
from f1report.reading.table import Table
from f1report.reading.vocabulary import MODEL
from f1report.text import listing, quoted

_OTHERWISE = "If it does not name classifiers, add --model ''."


def model_column(table: Table, roles: Roles, options: Options) -> str | None:
    if options.model is not None:
        return table.require(options.model, "--model") if options.model else None
    jobs = (options.truth, options.group, *options.by, *roles.predictions, *roles.scores)
    taken = {table.find(name) for name in jobs if name}
    return next((column for column in named(table.columns, MODEL) if column not in taken), None)


def split_by_model(
    parts: list[Part], column: str, cells: pd.Categorical, data: Flags | None, asked: bool
) -> list[Part]:
    """`data` are the rows that are data. Unless `asked` for by --model, the column may be a car's model."""
    first, table = parts[0], parts[0].table
    data = all_of(data, first.filled | (cells.codes != 0))
    codes = pd.unique(cells.codes[all_of(data, first.wanted)]).tolist()
    if len(codes) < 2 and not asked:
        return [part.where(data) for part in parts]
    if len(codes) > limits.MODELS:
        cause = f"{quoted(column)} has {len(codes):,} values, and the limit on models is {limits.MODELS}"
        raise table.error(f"{cause}. {_OTHERWISE} To name another column, use --model.")
    if 0 in codes:
        raise table.error(f"row {np.argmax(data & (cells.codes == 0)) + 1:,} has no {quoted(column)}. {_OTHERWISE}")
    if first.ids is not None and ids.are_row_numbers(first.ids[data]):  # of the table, not of the examples
        parts = [replace(part, ids=None, id_column=None) for part in parts]
    found = []
    for code in codes:
        rows, lineage = np.flatnonzero(data & (cells.codes == code)), object()
        for part in parts:
            name = " ".join(filter(None, [cells.categories[code], part.name]))
            found.append(replace(part.take(rows), name=name, lineage=lineage))
    leader, *others = (part.where(part.wanted) for part in found)
    if not asked and not all(_same_examples(leader, other) for other in others):
        raise table.error(
            f"{quoted(column)} has the values {listing(quoted(cells.categories[code]) for code in codes)}, but they "
            f"do not share the same rows. If they are classifiers, add --model {quoted(column)}. {_OTHERWISE}"
        )
    return found


def _same_examples(one: Part, other: Part) -> bool:
    if one.ids is not None and other.ids is not None:
        if np.array_equal(np.sort(one.ids), np.sort(other.ids)):
            return True
        if not one.truth.codes.any():
            return False
    if one.counts is None:
        return np.array_equal(one.truth.codes, other.truth.codes)
    totals, other_totals = (
        np.bincount(part.truth.codes, part.counts, len(part.truth.categories)) for part in (one, other)
    )
    return np.array_equal(totals, other_totals)
