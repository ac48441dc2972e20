"""The column that identifies a row."""

from collections.abc import Sequence

import numpy as np

from f1report.options import Options
from f1report.reading import ids
from f1report.reading.spelling import PLAINER_IDS, as_number, is_fraction, shape
from f1report.reading.table import Table
from f1report.reading.vocabulary import INDEX, KNOWN, ROW_NUMBER, id_rank, squash

_FEW = 20  # rows
_FIRST = 10  # columns that are tried as ids, whatever their names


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
    alone = others and not any(id_rank(column) in (0, 1) for other in others for column in other.columns)
    if not named or squash(named[0]) in ROW_NUMBER or (alone and not _is_key(table, named[0], others, options)):
        # Joining by position would go wrong in silence if an id with an unknown name were overlooked.
        keys = (c for c in free[:_FIRST] if c not in named and _is_key(table, c, others, options))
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


def _is_key(table: Table, column: str, others: Sequence[Table], options: Options) -> bool:
    return bool(others) and _may_be_key(table, column) and all(_has_key(o, table, column, options) for o in others)


def _may_be_key(table: Table, column: str) -> bool:
    return (squash(column) not in KNOWN or id_rank(column) == 0) and _is_unique(table, column)


def _has_key(other: Table, table: Table, column: str, options: Options) -> bool:
    """With the same values. Numbers meet by chance, so they also need one name, an id's name or the first place."""
    if not other.columns[1:]:  # a lone column holds labels
        return False
    ours, same_name = table.sample(column), other.find(column)
    opening = other.columns[0] if other.columns[0] != INDEX and column == table.columns[0] else None
    telling = as_number(ours[0]) is None and (len(ours) > _FEW or not ours[0].isalpha())  # a few words may be classes
    anywhere = other.columns[:_FIRST] if telling else ()
    for theirs in (c for c in other.columns if c in (same_name, opening, *anywhere) or id_rank(c) in (0, 1)):
        # Beside a truth file, a wrong guess ends in a message.
        if _may_be_key(other, theirs) and (
            (theirs == same_name and options.has_truth_file)
            or _mostly_in(ours, other, theirs)
            or _mostly_in(other.sample(theirs), table, column)
        ):
            return True
    return False


def _mostly_in(cells: list[str], table: Table, column: str) -> bool:
    """In any spelling. The first rows of long files need not overlap, so the rest are read if they look alike."""
    spellings = np.array([ids.keys_of(map(form, cells[:50])) for form in PLAINER_IDS])
    found = np.zeros(spellings.shape, bool)
    theirs = table.sample(column, _FEW)
    shapes = {shape(form(cell)) for cell in cells[:_FEW] for form in PLAINER_IDS}
    hashes = len({*map(len, (*theirs, *cells[:_FEW]))}) == 1 and len(set(map(shape, theirs))) > 1
    alike = hashes or not shapes.isdisjoint(map(shape, theirs))
    batches = table.scan([column], lambda batch: ids.keys(batch[column])) if alike else [ids.keys(table.head[column])]
    for keys in batches:
        found |= np.isin(spellings, keys[np.isin(keys, spellings)])
        if (found.mean(axis=1) >= 0.5).any():
            return True
    return False
