"""The column that identifies a row."""

from collections.abc import Sequence

from f1report.options import Options
from f1report.reading.spelling import is_fraction
from f1report.reading.table import Table
from f1report.reading.vocabulary import INDEX, KNOWN, ROW_NUMBER, id_rank, squash


def id_column(table: Table, tables: Sequence[Table], options: Options) -> str | None:
    """`tables` are all that will be joined, this one included."""
    if options.id == "":
        return None
    if options.id and (table.find(options.id) or not any(other.find(options.id) for other in tables)):
        return table.require(options.id, "--id")
    jobs = (options.truth, options.model, options.group, *options.pred, *options.by, *options.where_columns)
    taken, others = {table.find(name) for name in jobs if name}, [other for other in tables if other is not table]
    # A lone column holds labels, even if it is called species_id.
    free = [c for c in table.columns if c not in taken and (c == INDEX or set(table.columns) - {c, INDEX})]

    def worth(column: str) -> tuple[bool, bool, int, int]:
        shared = all(other.find(column) for other in others)
        return squash(column) in ROW_NUMBER, not shared, id_rank(column) or 0, -len(set(table.sample(column)))

    named = sorted((c for c in free if id_rank(c) is not None and table.sample(c)), key=worth)
    if not named or squash(named[0]) in ROW_NUMBER:
        # Joining by position would go wrong in silence if an id with an unknown name were overlooked.
        unknown = (c for c in free[:10] if c not in named and squash(c) not in KNOWN and _is_unique(table, c))
        keys = (c for c in unknown if others and all(_has_key(o, table, c, options) for o in others))
        return next(keys, next(iter(named), None))
    if not _is_unique(table, named[0]):  # its order says little, so see whether another shows that the rows differ
        return next((c for c in named if any(_reordered(table, other, c) for other in others)), named[0])
    return named[0]


def _is_unique(table: Table, column: str) -> bool:
    cells = table.sample(column)
    return len(set(cells)) == len(cells) > 1 and not any(map(is_fraction, cells[:50]))


def _reordered(table: Table, other: Table, column: str) -> bool:
    theirs = other.find(column)
    return theirs is not None and other.sample(theirs, 100) != table.sample(column, 100)


def _has_key(other: Table, table: Table, column: str, options: Options) -> bool:
    """Under the same name, an id's name or in the same place, with the same values."""
    ours, same_name = set(table.sample(column)), other.find(column)
    opening = (
        other.columns[0] if other.columns[1:] and other.columns[0] != INDEX and column == table.columns[0] else None
    )
    for theirs in (c for c in other.columns if c in (same_name, opening) or id_rank(c) in (0, 1)):
        overlap = 2 * len(ours.intersection(other.sample(theirs))) >= len(ours)
        # The first rows of long files need not overlap. Beside a truth file, a wrong guess ends in a message.
        if _is_unique(other, theirs) and (overlap or (theirs == same_name and options.has_truth_file)):
            return True
    return False
