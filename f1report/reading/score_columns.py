"""Which columns hold scores, and for which classes, judged from names and the first rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from f1report.reading.cells import GAPS
from f1report.reading.spelling import Matcher, as_code, as_number, is_fraction, list_items
from f1report.reading.table import Table
from f1report.reading.vocabulary import class_column

_GLANCE = 200  # distinct cells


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


def _glance(table: Table, column: str) -> list[str]:
    return [cell for cell in dict.fromkeys(table.sample(column)) if cell not in GAPS][:_GLANCE]


def holds_flags(table: Table, column: str) -> bool:
    cells = _glance(table, column)
    # One stray cell may be a repeated header.
    return bool(cells) and all(as_code(cell) in (0, 1) for cell in cells if cell != column)


def holds_scores(table: Table, column: str) -> bool:
    cells = _glance(table, column)
    if cells and (items := list_items(cells[0])) is not None:
        cells = items + [item for cell in cells[1:5] for item in list_items(cell) or ()]
    return looks_like_scores(cells)


def looks_like_scores(cells: Sequence[str]) -> bool:
    """For distinct cells: mostly fractions, or fractions among 0s and 1s."""
    fractions = sum(map(is_fraction, cells))
    return fractions > 0 and (
        2 * fractions >= len(cells)
        or all(0 <= (as_number(cell) or -(cell != "0" and cell != "0.0")) <= 1 for cell in cells)
    )


def lone_score(table: Table, column: str) -> ScoreColumns:
    items = list_items(next(iter(_glance(table, column)), ""))
    return ScoreColumns({column: ""}, len(items) if items else None)


def class_columns(table: Table, columns: Sequence[str], matcher: Matcher) -> list[ScoreColumns]:
    """Families of numeric columns that are named after classes, the fullest first."""
    families: dict[str, dict[str, str]] = defaultdict(dict)
    for column in columns:
        prefix, label = ("", column) if matcher.find(column) is not None else class_column(column)
        families[prefix][column] = label
    found = []
    for prefix, family in families.items():
        matched = {c for c, label in family.items() if matcher.find_column(label) is not None and _numeric(table, c)}
        if not matched:
            continue
        # The first rows may not show every class, and a scored class may be missing from the truth.
        numbered = {c for c in family if c.isdigit()} if all(map(str.isdigit, matched)) else set()
        kept = {
            c: label
            for c, label in family.items()
            if c in matched or ((prefix or c in numbered) and _numeric(table, c)) or _fractions(table, c)
        }
        found.append(("logit" in prefix, -len(matched), not prefix, ScoreColumns(kept, bare=not prefix)))
    return [columns for *_, columns in sorted(found, key=lambda family: (family[1], family[0], family[2]))]


def _first_cells(table: Table, column: str) -> list[str]:
    return [cell for cell in table.sample(column, rows=20) if cell not in GAPS]


def _numeric(table: Table, column: str) -> bool:
    cells = _first_cells(table, column)
    return 2 * sum(as_code(cell.rstrip("% ")) is not None for cell in cells) > len(cells)


def _fractions(table: Table, column: str) -> bool:
    cells = _first_cells(table, column)
    return any(map(is_fraction, cells)) or (bool(cells) and all(as_number(cell) == 0 for cell in cells))
