"""A folder of part files, as Spark writes it. A subfolder named column=value adds that column."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from urllib.parse import unquote

import pyarrow as pa

from f1report.reading.cells import as_text
from f1report.reading.files import File
from f1report.reading.formats.nested import chosen
from f1report.reading.spelling import natural_order
from f1report.reading.table import SAMPLE_ROWS, Batch, Table, row_count
from f1report.text import listing

_PART = re.compile(r"(part|data|chunk|shard|batch)?[._-]?\d|.*-\d+-of-\d|[0-9a-f-]{32}", re.IGNORECASE)


def read_folder(folder: File, open_part: Callable[[File], Table]) -> Table:
    files = sorted(folder.parts(), key=lambda file: natural_order(file.name))
    # Files with names of their own are more likely different models, which must not be pooled.
    if len({file.suffix for file in files}) != 1 or not all(_PART.match(file.path.name) for file in files):
        held = f"{listing(file.path.name for file in files)}. Name the files themselves" if files else "none"
        raise folder.error(
            f"a folder is read as the parts of one table (part-0, part-1...), and this one holds {held}."
        )
    parts = [(open_part(file), _partition(folder, file)) for file in files]
    parts = [(table, keys) for table, keys in parts if not table.is_empty] or parts[:1]
    names = list(dict.fromkeys(name for table, keys in parts for name in (*table.head, *keys)))
    for table, keys in parts:
        # A JSON part leaves out a column that is empty throughout.
        if {*table.head, *keys} != set(names) and files[0].suffix not in (".json", ".jsonl"):
            raise table.error("its columns differ from the other parts’. For CSV, Spark needs header=True.")

    def batches(columns: Sequence[str]) -> Iterator[Callable[[], Batch]]:
        for table, keys in parts:
            for parse in table.batches([column for column in columns if column in table.head] or table.columns[:1]):
                yield partial(_widened, parse, keys, columns)

    each = SAMPLE_ROWS // len(parts) + 1
    heads = [_widened(table.head.copy, keys, names) for table, keys in parts]
    return Table(
        folder.name,
        {n: pa.concat_arrays([as_text(head[n][:each]) for head in heads]) for n in names},
        batches,
        hand_made=parts[0][0].hand_made,
    )


def _widened(parse: Callable[[], Batch], keys: dict[str, str], columns: Sequence[str]) -> Batch:
    batch = parse()
    return chosen(batch | {name: pa.repeat(value, row_count(batch)) for name, value in keys.items()}, columns)


def _partition(folder: File, file: File) -> dict[str, str]:
    pairs = (piece.split("=", 1) for piece in file.path.relative_to(folder.path).parts[:-1] if "=" in piece)
    return {unquote(name): "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for name, value in pairs}
