"""The column that says how many examples a row stands for."""

import math

import numpy as np
import pandas as pd
import pyarrow as pa

from f1report.errors import InputError
from f1report.options import Options
from f1report.reading.cells import numbers
from f1report.reading.columns.roles import Roles, named
from f1report.reading.rows.loading import load
from f1report.reading.spelling import as_count, is_fraction
from f1report.reading.table import Table
from f1report.reading.vocabulary import COUNT, INDEX, ROW_NUMBER, sounds_like_a_count, squash
from f1report.text import quoted


def count_column(table: Table, roles: Roles, options: Options) -> str | None:
    if options.count is not None:
        return table.require(options.count, "--count") if options.count else None
    jobs = (*roles.scores, *roles.truth_flags, *roles.labels, *map(table.find, options.by))
    unnamed = ["0"] if table.columns[-1] == "0" else []  # what pandas calls the result of size()
    if not (found := [column for column in named(table.columns, COUNT) + unnamed if column not in jobs]):
        return None if options.has_truth_file else _under_another_name(table, roles, options)
    column, confirm = found[0], f"--count {quoted(found[0])}"
    keys = [c for c in table.columns if c not in (column, INDEX)]
    segments = [c for c in keys if c not in roles.labels]
    cells = table.sample(column)
    if (
        options.has_truth_file
        or _one_example_a_row(table, roles, segments)
        or 2 * [*map(as_count, cells)].count(None) > len(cells)
    ):
        table.notes.append(f"has a column {quoted(column)}, but each row is one example. If not, add {confirm}.")
        return None
    if _measured(table, segments) or found[1:] or _repeats(table, keys):
        raise _ambiguous(table, column)
    return column


def _under_another_name(table: Table, roles: Roles, options: Options) -> str | None:
    """A last column of numbers, in a table where true labels repeat but whole rows never do."""
    *keys, column = (c for c in table.columns if c != INDEX)
    asked = (options.model, options.group, *options.by, *options.show, *options.where_columns)
    jobs = (*roles.columns, *(table.find(name) for name in asked if name))
    cells, truth = table.sample(column), table.sample(roles.truth) if roles.truth else []
    if column in jobs or roles.scores or len(set(truth)) == len(truth) or len(set(cells)) < 2:
        return None
    amounts = list(map(as_count, cells))
    numbering = amounts == list(range(1, len(cells) + 1))
    wholes = None not in amounts and max(filter(None, amounts), default=0) > 1 and not numbering
    shares = all(map(is_fraction, cells)) and abs(numbers(pa.array(cells)).sum() - 1) < 0.01
    if not (wholes or shares) or not _lists_combinations(table, roles, keys):
        return None
    if shares:
        raise table.error(f"{quoted(column)} looks like each pair’s share. Save their counts, or add --count ''.")
    named_so, peaks = sounds_like_a_count(column), _peaks_where_right(table, roles, column)
    if named_so and peaks:
        return column
    if named_so or (peaks and len(cells) > 3):
        raise _ambiguous(table, column)
    return None


def _lists_combinations(table: Table, roles: Roles, keys: list[str]) -> bool:
    """Each occurs once. Ids and features make any rows differ, but then fill little of the grid of all values."""
    rows = list(zip(*map(table.first_cells, keys), strict=True))
    sizes = [len(set(values)) for values in zip(*rows, strict=True)]
    segments = [size for key, size in zip(keys, sizes, strict=True) if key not in roles.labels]
    dense = not segments or (2 * max(segments) <= len(rows) and 4 * len(rows) >= math.prod(sizes))
    return dense and len(set(rows)) == len(rows) and not _repeats(table, keys)


def _peaks_where_right(table: Table, roles: Roles, column: str) -> bool:
    """As counts do, and ages or years do not."""
    values = numbers(pa.array(table.first_cells(column)))
    top = {table.first_cells(label)[int(np.nanargmax(values))] for label in roles.labels}
    return len(top) == 1 and bool(np.nanmax(values) >= 3 * np.nanmin(values))


def _measured(table: Table, columns: list[str]) -> bool:
    return any(is_fraction(cell) for column in columns for cell in table.sample(column, rows=20))


def _ambiguous(table: Table, column: str) -> InputError:
    return table.error(
        f"{quoted(column)} may say how many examples each row stands for, or be something else. "
        f"Settle it with --count {quoted(column)} or --count ''."
    )


def _one_example_a_row(table: Table, roles: Roles, columns: list[str]) -> bool:
    """Rows that have ids or free text were not counted up."""
    for column in columns:
        cells = table.sample(column)
        is_id = column == roles.id and squash(column) not in ROW_NUMBER
        is_text = any(cell.count(" ") > 3 for cell in cells) or (len(cells) >= 10 and " " in "".join(cells))
        if len(set(cells)) == len(cells) > 0 and (is_id or is_text):
            return True
    return False


def _repeats(table: Table, columns: list[str]) -> bool:
    rows = pd.DataFrame({column: cells.codes for column, cells in load(table, columns, [], {}).labels.items()})
    return bool(rows[rows.any(axis=1)].duplicated().any())
