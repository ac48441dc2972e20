"""The column that says how many examples a row stands for."""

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
        return None if options.has_truth_file else _under_another_name(table, roles, jobs)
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


def _under_another_name(table: Table, roles: Roles, jobs: tuple[str | None, ...]) -> str | None:
    """A last column of whole numbers, in a table where true labels repeat but whole rows never do."""
    *keys, column = (c for c in table.columns if c != INDEX)
    cells, truth = table.sample(column), table.sample(roles.truth) if roles.truth else []
    segments = [c for c in keys if c not in roles.labels]
    if column in (*jobs, roles.id) or roles.scores or len(set(truth)) == len(truth) or len(set(cells)) < 2:
        return None
    amounts, sounds_right = list(map(as_count, cells)), sounds_like_a_count(column)
    alone = len(cells) > 3 and set(segments) <= set(jobs)
    shares = alone and all(map(is_fraction, cells)) and abs(numbers(pa.array(cells)).sum() - 1) < 0.01
    wholes = None not in amounts and max(filter(None, amounts), default=0) > (1 if sounds_right else len(cells))
    if not (shares or (wholes and (sounds_right or alone))):
        return None
    sampled = zip(*map(table.first_cells, keys), strict=True)
    if _one_example_a_row(table, roles, segments) or len(set(sampled)) < len(cells) or _repeats(table, keys):
        return None
    if shares:
        raise table.error(f"{quoted(column)} looks like each pair’s share. Save their counts, or add --count ''.")
    if not sounds_right or _measured(table, segments):
        raise _ambiguous(table, column)
    return column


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
