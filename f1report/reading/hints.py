"""Options worth trying. They go to the terminal only, since they name columns that the report must not."""

from collections.abc import Iterator, Sequence

from f1report.options import Options
from f1report.reading.segments import MANY
from f1report.reading.spelling import is_fraction
from f1report.reading.table import Table
from f1report.reading.vocabulary import KNOWN, MODEL, id_rank, squash
from f1report.tasks import Task
from f1report.text import listing, quoted


def hints(task: Task, tables: Sequence[Table], used: set[str], options: Options) -> Iterator[str]:
    if len(task.classes) == 2 and task.positive is None and not task.multilabel:
        classes = " or ".join(map(quoted, task.classes))
        yield f"If the aim is to find {classes}, say which with --positive to get that class’s own F1."
    if task.name != "binary" and all(map(str.isdigit, task.classes)):
        yield "The classes are numbers. --class-names puts their names in the report."
    taken = {*map(squash, (*used, *options.where_columns)), *KNOWN, *MODEL}
    unused = {c: t.sample(c) for t in tables[:2] for c in [c for c in t.columns if squash(c) not in taken][:50]}
    if not options.by and (segments := [column for column, cells in unused.items() if _is_segment(cells)]):
        yield f"To see where the model does worse, try --by with {listing(map(quoted, segments))}."
    repeating = [
        column for column, cells in unused.items() if id_rank(column) == 1 and MANY < len(set(cells)) < len(cells)
    ]
    if repeating and not options.group:
        yield f"If rows with the same {quoted(repeating[0])} are alike, --group gives ranges that allow for it."


def _is_segment(cells: list[str]) -> bool:
    """A few short values that repeat."""
    values = set(cells)
    return 1 < len(values) <= min(MANY, len(cells) / 2) and not any(is_fraction(v) or len(v) > 40 for v in values)
