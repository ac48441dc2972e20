"""Tables in which each row stands for many examples."""

import re

import numpy as np
import pandas as pd

from f1report import limits
from f1report.options import Options
from f1report.predictions import Flags, Floats
from f1report.reading.loading import load
from f1report.reading.roles import Roles, named
from f1report.reading.spelling import as_number, is_fraction
from f1report.reading.table import Table
from f1report.reading.vocabulary import COUNT, INDEX, ROW_NUMBER, squash
from f1report.text import quoted

_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’ \u00a0\u202f])\d{3}(\1\d{3})*")


def count_column(table: Table, roles: Roles, options: Options) -> str | None:
    if options.count is not None:
        return table.require(options.count, "--count") if options.count else None
    scored = [column for output in roles.outputs if output.scores for column in output.scores.labels]
    found = [c for c in named(table.columns, COUNT) if c not in (*scored, *roles.truth_flags, *options.by)]
    if not found:
        return None
    column, answers = found[0], {roles.truth, *(output.pred for output in roles.outputs)}
    others = [c for c in table.columns if c not in (column, INDEX)]
    has_ids = roles.id is not None and squash(roles.id) not in ROW_NUMBER and _all_differ(table, roles.id, 1)
    has_text = any(
        (_all_differ(table, c, 10) and " " in "".join(table.sample(c)))
        or max(map(len, table.sample(c)), default=0) > 60
        for c in others
        if c not in answers
    )
    if (
        has_ids
        or has_text
        or options.truth_file is not None
        or 2 * sum(_whole(cell) is None for cell in table.sample(column)) > len(table.sample(column))
    ):
        table.notes.append(
            f"has a column {quoted(column)}, but each row was taken as one example. If it holds counts, add --count {column}."
        )
        return None
    measured = any(is_fraction(cell) for c in others if c not in answers for cell in table.sample(c, rows=20))
    if measured or found[1:] or _repeats(table, others):
        raise table.error(
            f"{quoted(column)} may say how many examples each row stands for, or be something else. "
            f"Settle it with --count {column} or --count ''."
        )
    return column


def _all_differ(table: Table, column: str, least: int) -> bool:
    return len(set(table.sample(column))) == len(table.sample(column)) >= least


def _repeats(table: Table, columns: list[str]) -> bool:
    rows = pd.DataFrame({column: cells.codes for column, cells in load(table, columns, [], {}).labels.items()})
    return bool(rows[rows.any(axis=1)].duplicated().any())


def _whole(cell: str) -> int | None:
    if _GROUPED.fullmatch(cell):
        return int(re.sub(r"\D", "", cell))
    number = as_number(cell)
    return int(number) if number is not None and number >= 0 and number == number.to_integral_value() else None


def read_counts(table: Table, column: str, cells: pd.Categorical, used: Flags | None) -> Floats:
    texts = cells.categories.tolist()
    if all(re.fullmatch(r"\d+[.,]000", text) for text in texts[1:]):
        raise table.error(
            f"{quoted(texts[-1])} in {quoted(column)} may be in thousands or have decimals. Write counts as plain digits."
        )
    counts = np.array([np.nan if (n := _whole(text)) is None else float(min(n, 10**30)) for text in texts])[cells.codes]
    counts = counts if used is None else np.where(used, counts, 0)
    if np.isnan(counts).any():
        row = int(np.isnan(counts).argmax())
        raise table.error(
            f"row {row + 1:,} has {quoted(cells[row])} in {quoted(column)}, and --count needs whole numbers from 0 up."
        )
    if counts.sum() > limits.TOTAL_COUNT:
        raise table.error(
            f"{quoted(column)} adds up to more than the limit of {limits.TOTAL_COUNT:,} examples. Check --count."
        )
    return counts
