"""What a column's first cells hold. They confirm a role that a name suggests."""

import numpy as np

from f1report.array_types import Floats
from f1report.errors import InputError
from f1report.reading.cells import are_flags, number_rows, sum_to, tidy
from f1report.reading.preview import Preview
from f1report.reading.spelling import Matcher, as_number, canonical, is_fraction, list_items
from f1report.text import listing, quoted

_CANDIDATES = 200  # columns


def list_width(preview: Preview, column: str) -> int | None:
    """The length of the lists in a column, if it holds lists."""
    first = next(filter(None, tidy(preview.head[column][:5]).to_pylist()), "")
    items = list_items(first.removeprefix("tensor(").removesuffix(")") if first.startswith("tensor([") else first)
    return len(items) if items else None


def first_numbers(preview: Preview, column: str) -> Floats:
    """The numbers in a column's first cells, or none if most of the cells hold something else."""
    values = number_rows(preview.head[column], list_width(preview, column))
    found = values[np.isfinite(values)]
    return found if len(found) > np.isposinf(values).sum() else found[:0]


def holds_numbers(preview: Preview, column: str) -> bool:
    return len(first_numbers(preview, column)) > 0


def holds_flags(preview: Preview, column: str) -> bool:
    values = first_numbers(preview, column)
    return len(values) > 0 and are_flags(values)


def holds_scores(preview: Preview, column: str) -> bool:
    """Whether a column holds fractions, in more than the one row that may be a footer."""
    values = first_numbers(preview, column)
    fractions = np.count_nonzero(values % 1)
    return bool(2 * fractions >= len(values) > 0 or fractions > max(2, len(values) / 10))


def add_up_to_one(preview: Preview, columns: list[str]) -> bool:
    values = np.concatenate([number_rows(preview.head[column], None) for column in columns])
    whole = np.isfinite(values).all(axis=0)
    return len(columns) > 1 and bool(whole.any()) and sum_to(1, values[:, whole])


def holds_words(preview: Preview, column: str) -> bool:
    return any(as_number(cell) is None for cell in set(preview.sample(column)))


def is_unique(preview: Preview, column: str) -> bool:
    """Whether a column could be a key: its cells all differ, and are no measurements."""
    cells = preview.sample(column)
    return len(set(cells)) == len(cells) > 1 and not any(map(is_fraction, cells[:50]))


def first_labels(preview: Preview, column: str) -> set[str]:
    return {label for cell in set(preview.sample(column)) for label in list_items(cell) or [canonical(cell)]}


def holding_classes(preview: Preview, columns: list[str], classes: Matcher) -> list[str]:
    """The columns whose cells are mostly classes, and not all the same one."""
    found = []
    for column in columns[-_CANDIDATES:]:
        codes = list(map(classes.find, preview.sample(column)))
        if 2 * codes.count(None) < len(codes) and len(set(codes) - {None}) > 1:
            found.append(column)
    return found


def not_found(preview: Preview, what: str, option: str) -> InputError:
    if preview.has_header:
        columns = listing(map(quoted, preview.columns), 25)
    else:
        columns = listing((f"{quoted(c)} ({quoted(preview.cells(c)[0], 30)})" for c in preview.columns[:25]), 25)
    return preview.error(f"no column looks like the {what}. The columns are {columns}. Name it with {option}.")
