"""Which columns hold scores, and for which classes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from f1report.reading.cells import GAPS, numbers
from f1report.reading.spelling import Matcher, as_code, as_number, is_fraction, list_items
from f1report.reading.table import SAMPLE_ROWS, Table, row_count
from f1report.reading.vocabulary import class_column

_GLANCE = 20  # rows, for a question that is asked of every column of a wide table


@dataclass(frozen=True)
class ScoreColumns:
    labels: dict[str, str]  # column -> the class in its name, or ""
    width: int | None = None  # of the lists in a lone column
    bare: bool = False  # named after a class with no word for "score", so they may be something else

    @property
    def lone(self) -> bool:
        return len(self.labels) == 1

    @property
    def classes(self) -> list[str]:
        """What names the class of each row of scores."""
        return list(map(str, range(self.width))) if self.width and self.width > 1 else list(self.labels.values())


def _distinct(table: Table, column: str, rows: int = SAMPLE_ROWS) -> list[str]:
    """Cells, or the items of the first few lists. A repeated header is no cell."""
    cells = [cell for cell in dict.fromkeys(table.sample(column, rows)) if cell not in (*GAPS, column)][:200]
    if cells and list_items(cells[0]) is not None:
        return list(dict.fromkeys(item for cell in cells[:5] for item in list_items(cell) or ()))
    return cells


def holds_flags(table: Table, column: str) -> bool:
    cells = _distinct(table, column)
    return bool(cells) and all(as_code(cell) in (0, 1) for cell in cells)


def holds_numbers(table: Table, column: str) -> bool:
    cells = _distinct(table, column, _GLANCE) or _distinct(table, column)
    return 2 * sum(as_code(cell.rstrip("% ")) is not None for cell in cells) > len(cells)


def holds_scores(table: Table, column: str) -> bool:
    return looks_like_scores(_distinct(table, column)) and not _mostly_words(table.sample(column, _GLANCE))


def _mostly_words(cells: list[str]) -> bool:
    """Counted by row, so that figures in a footer do not outweigh a few labels."""
    return 2 * sum(cell.isalpha() and cell not in GAPS for cell in cells) > len(cells)


def looks_like_scores(distinct: Sequence[str]) -> bool:
    """Mostly fractions, or fractions among 0s and 1s."""
    fractions = sum(map(is_fraction, distinct))
    within_unit = all((number := as_number(cell)) is not None and 0 <= number <= 1 for cell in distinct)
    return fractions > 0 and (2 * fractions >= len(distinct) or within_unit)


def lone_score(table: Table, column: str) -> ScoreColumns:
    items = list_items(next(iter(table.sample(column, _GLANCE)), ""))
    return ScoreColumns({column: ""}, len(items) if items else None)


def class_columns(
    table: Table, columns: Sequence[str], classes: Matcher, truth: str | None = None
) -> list[ScoreColumns]:
    """Families of numeric columns that are named after classes: the fullest first, and probabilities before logits."""
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for column in columns:
        prefix, label = ("", column) if classes.find(column) is not None else class_column(column)
        if truth and not prefix and column.startswith(f"{truth}_") and holds_scores(table, column):  # Status_A
            prefix, label = truth, column.removeprefix(f"{truth}_")
        families[prefix][column] = label
    found = []
    for prefix, family in families.items():
        matched = {c for c, label in family.items() if classes.find_column(label) is not None}
        if not any(holds_numbers(table, column) for column in matched):
            continue
        # The first rows may not show every class, and a scored class may be missing from the truth.
        numbered = all(map(str.isdigit, matched))
        one_hot = row_count(table.head) > _GLANCE and not prefix and all(holds_flags(table, c) for c in matched)
        named = {column for column in family if prefix or column in matched or (numbered and column.isdigit())}
        kept = {
            column: label
            for column, label in family.items()
            if holds_numbers(table, column)
            and (column in named or _holds_fractions(table, column) or (one_hot and _completes(table, column, matched)))
        }
        found.append(((-len(matched), "logit" in prefix, not prefix), ScoreColumns(kept, bare=not prefix)))
    return [family for _, family in sorted(found, key=lambda ranked: ranked[0])]


def _completes(table: Table, column: str, flags: set[str]) -> bool:
    """It holds a 1 only in rows where the other flags hold none."""
    if not holds_flags(table, column):
        return False
    taken = sum(numbers(table.head[flag]) for flag in flags)
    return not np.any((numbers(table.head[column]) == 1) & (taken != 0))


def _holds_fractions(table: Table, column: str) -> bool:
    """Or only zeros, as a rare class's rounded probabilities do."""
    cells = _distinct(table, column, _GLANCE)
    return any(map(is_fraction, cells)) or all(as_number(cell) == 0 for cell in cells)
