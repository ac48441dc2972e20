"""The columns that say how many examples a row stands for, and how much it weighs."""

import math

from f1report.errors import InputError
from f1report.options import Options
from f1report.reading import names
from f1report.reading.names import id_rank, named
from f1report.reading.preview import Preview
from f1report.reading.roles.content import first_numbers, holds_numbers, holds_scores, is_unique
from f1report.reading.roles.types import Roles
from f1report.reading.spelling import as_count
from f1report.text import quoted


def count_column(preview: Preview, roles: Roles, free: list[str], options: Options) -> str | None:
    """The column of counts. A name suggests it, and the other columns must look like those of a GROUP BY."""
    if options.count is not None:
        return preview.require(options.count, "--count") if options.count and roles.models else None
    has_ids = any(id_rank(column) in (None, 0, 1) and is_unique(preview, column) for column in roles.id)
    if options.has_truth_file or has_ids or not free:
        return None
    exact = [column for column in named(free, names.COUNT) if _holds_counts(preview, column)]
    column = exact[0] if exact else free[-1]
    is_named = bool(exact or names.WEAK_COUNT.fullmatch(column)) and _holds_counts(preview, column)
    others = [other for other in free if other != column]
    if exact and (len(exact) > 1 or not _is_grouped(preview, roles, column, others)):
        raise _ambiguous(preview, column)
    if exact:
        return column
    if not holds_numbers(preview, column) or not _is_grouped(preview, roles, column, others):
        return None
    if is_named:
        return column
    if _may_be_counts(preview, roles, column):
        raise _ambiguous(preview, column)
    return None


def _holds_counts(preview: Preview, column: str) -> bool:
    cells = preview.sample(column)
    return 2 * sum(as_count(cell) is not None for cell in cells) >= len(cells) > 0


def _is_grouped(preview: Preview, roles: Roles, column: str, others: list[str]) -> bool:
    """Whether rows never repeat, and the columns with no role have too few values to be the reason."""
    sizes = []
    for other in others:
        cells = preview.cells(other)
        sizes.append(len(set(cells)))
        if sizes[-1] == len(cells) > 1 or math.prod(sizes) > 4 * len(cells) or holds_scores(preview, other):
            return False
    keys = [other for other in preview.columns if other not in (column, names.INDEX)]
    rows = [row for row in zip(*map(preview.cells, keys), strict=True) if any(row)]
    return len(set(rows)) == len(rows)


def _may_be_counts(preview: Preview, roles: Roles, column: str) -> bool:
    """Whether a last column of any name may hold counts or shares: true labels repeat, and it is no row number."""
    truth = preview.sample(roles.truth) if roles.truth else []
    values = first_numbers(preview, column)
    if column != preview.columns[-1] or roles.numbers or len(set(truth)) == len(truth):
        return False
    are_counts = _holds_counts(preview, column) and values.max() >= max(len(values) + 1, 3 * values.min())
    return bool(are_counts or (holds_scores(preview, column) and abs(values.sum() - 1) < 0.01))


def _ambiguous(preview: Preview, column: str) -> InputError:
    return preview.error(
        f"{quoted(column)} may say how many examples each row stands for, or be something else. "
        f"Settle it with --count {quoted(column)} or --count=. Counts are whole numbers, and not shares."
    )


def weight_column(preview: Preview, free: list[str], options: Options) -> str | None:
    if options.weight is not None:
        return preview.find(options.weight)
    found = named(free, names.WEIGHT)
    is_alone = len(free) == 1 and named(free, names.WEAK_WEIGHT) and holds_numbers(preview, free[0])
    if len(found) > 1 or is_alone:
        column = quoted((found or free)[0])
        raise preview.error(f"{column} may hold sample weights. Settle it with --weight {column} or --weight=.")
    return found[0] if found else None
