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
    free = [column for column in table.columns if column not in {table.find(name) for name in jobs if name}]

    def worth(column: str) -> tuple[bool, bool, int, int]:
        shared = all(other.find(column) for other in tables)
        return squash(column) in ROW_NUMBER, not shared, id_rank(column) or 0, -len(set(table.sample(column)))

    best = min((c for c in free if id_rank(c) is not None and table.sample(c)), key=worth, default=None)
    if best is not None and squash(best) not in ROW_NUMBER:
        return best
    # Joining by position would go wrong in silence if an id with an unknown name were overlooked.
    return next((column for column in free[:10] if column != INDEX and _is_key(column, tables, options)), best)


def _is_key(column: str, tables: Sequence[Table], options: Options) -> bool:
    """Every file has it, with values that never repeat."""
    if len(tables) < 2 or squash(column) in KNOWN or not all(t.columns[1:] and t.find(column) for t in tables):
        return False
    samples = [t.sample(t.require(column, "--id")) for t in tables]
    if any(len(set(sample)) < max(len(sample), 3) or any(map(is_fraction, sample[:50])) for sample in samples):
        return False
    # Beside a truth file, a wrong guess ends in a message. Between models it would unpair them.
    shared = set(samples[0]).intersection(*samples[1:])
    return 2 * len(shared) >= min(map(len, samples)) or options.truth_file is not None
