"""The columns that identify a row, and those that may show two files to be in different orders."""

from collections.abc import Sequence

from f1report.options import Options
from f1report.reading import names
from f1report.reading.names import id_rank, normalised, parsed
from f1report.reading.preview import HEAD_ROWS, Preview
from f1report.reading.roles.content import is_unique

_FIRST = 10  # columns that are tried as keys, whatever their names
_WITNESSES = 20
_OTHER_ROLES = {*names.KNOWN, *names.MODEL, *names.RUN, *names.FOLD, *names.COUNT, *names.WEIGHT}


def id_columns(preview: Preview, free: list[str], others: Sequence[Preview], options: Options) -> tuple[str, ...]:
    """The key. `others` are the files that this one will be joined to."""
    if options.id == "":
        return ()
    if options.id and (given := _given(preview, others, options.id)):
        return given
    # A lone column holds labels, even if it is called species_id.
    if len([column for column in preview.columns if column != names.INDEX]) == 1:
        free = [column for column in free if column == names.INDEX]

    def worth(column: str) -> tuple[bool, bool, bool, int, int]:
        is_shared = all(other.find(column) for other in others)
        rank = id_rank(column) or 0
        return rank > 1, not is_shared, not is_unique(preview, column), rank, -len(set(preview.sample(column)))

    by_name = [column for column in free if id_rank(column) is not None][:_WITNESSES]
    by_name = sorted((column for column in by_name if not _is_constant(preview, column)), key=worth)
    has_rivals = all(any(id_rank(column) in (0, 1) for column in other.columns) for other in others)
    if by_name and worth(by_name[0])[:3] in ((False, False, False), (False, has_rivals, False)):
        return (by_name[0],)
    shared = (column for column in _unique_columns(preview, free) if _is_shared_key(preview, column, others))
    return tuple([*shared, *by_name][:1]) if others else tuple(by_name[:1])


def _given(preview: Preview, others: Sequence[Preview], option: str) -> tuple[str, ...]:
    """Those that this file has of the columns that --id lists."""
    every = [preview, *others]
    wanted = [option] if any(one.find(option) for one in every) else [name.strip() for name in option.split(",")]
    for name in wanted:
        if not any(one.find(name) for one in every):
            preview.require(name, "--id")
    return tuple(filter(None, map(preview.find, wanted)))


def _is_constant(preview: Preview, column: str) -> bool:
    cells = preview.sample(column)
    return not cells or (len(set(cells)) == 1 and len(cells) > 1)


def _unique_columns(preview: Preview, free: list[str]) -> list[str]:
    unknown = (c for c in free[:_FIRST] if normalised(c) not in _OTHER_ROLES and not parsed(c).kind)
    return [column for column in unknown if id_rank(column) in (None, 1) and is_unique(preview, column)]


def _is_shared_key(preview: Preview, column: str, others: Sequence[Preview]) -> bool:
    """Whether every file has this column with unique values. The first rows of long files need not overlap."""
    ours = set(preview.sample(column))
    for other in others:
        theirs = other.find(column)
        if theirs is None or len(other.columns) < 2 or not is_unique(other, theirs):
            return False
        cells = other.sample(theirs)
        if 2 * len(ours.intersection(cells)) < min(len(ours), len(cells)) and max(len(ours), len(cells)) < HEAD_ROWS:
            return False
    return True


def witnesses(preview: Preview, free: list[str], key: tuple[str, ...], others: Sequence[Preview]) -> tuple[str, ...]:
    """The columns that may be a key, and those that another file has with other first cells."""
    has_ids = key and id_rank(key[0]) in (None, 0, 1) and is_unique(preview, key[0])
    is_numbered = key and preview.cells(key[0])[:2] in (["0", "1"], ["1", "2"])
    if has_ids and not is_numbered and all(other.find(key[0]) for other in others):
        return ()
    shared = [(column, other) for column in free for other in others if column in other.head][:_WITNESSES]
    differing = [column for column, other in shared if preview.sample(column)[:100] != other.sample(column)[:100]]
    unshared = [column for column in _unique_columns(preview, free) if not all(o.find(column) for o in others)]
    return tuple(dict.fromkeys([*differing, *unshared]))
