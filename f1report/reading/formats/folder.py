"""A folder of part files, as Spark writes it. A subfolder named column=value adds that column."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from urllib.parse import unquote

import pyarrow as pa

from f1report.reading.cells import as_text
from f1report.reading.files import File
from f1report.reading.formats.grid import Expected
from f1report.reading.formats.nested import chosen
from f1report.reading.spelling import natural_order, shape
from f1report.reading.table import SAMPLE_ROWS, Batch, Table, row_count
from f1report.text import listing, quoted

_PART = re.compile(r"(?i)(data|chunk|shard|batch)?[._-]?\d|.*(?<!\d)000\d\d")
_HASH = re.compile(r"[0-9a-f]{8}[0-9a-f-]*")
_SURELY_A_PART = re.compile(r"(?i)part[._-]?([mr]-)?\d|[0-9a-f-]{32}")
_OF = re.compile(r".*-\d+-of-(\d+)")


def read_folder(folder: File, expected: Expected, open_part: Callable[[File, Expected], Table]) -> Table:
    files = _part_files(folder)
    tables = [open_part(file, expected) for file in files]
    # A header would be the same in every part.
    first_rows = {tuple(table.doubt.cells if table.doubt else table.columns) for table in tables}
    if len(first_rows) > 1 and any(table.doubt for table in tables):
        tables = [open_part(file, expected._replace(first_is_data=True)) for file in files]
    parts = [(table, _partition(folder, file)) for table, file in zip(tables, files, strict=True)]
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

    each, first = SAMPLE_ROWS // len(parts) + 1, parts[0][0]
    heads = [_widened(table.head.copy, keys, names) for table, keys in parts]
    head = {n: pa.concat_arrays([as_text(head[n][:each]) for head in heads]) for n in names}
    return Table(folder.name, head, batches, hand_made=first.hand_made, doubt=first.doubt)


def _part_files(folder: File) -> list[File]:
    """Files or subfolders with names of their own are more likely models or splits, which must not be pooled."""
    files = sorted(folder.parts(), key=lambda file: natural_order(file.name))
    paths = [file.path.relative_to(folder.path) for file in files]
    places = {tuple(re.sub(r"=.*|^[\d-]+$", "", piece) for piece in path.parent.parts) for path in paths}
    numbered_alike = len({shape(_HASH.sub("0", path.name)) for path in paths}) == 1 and _PART.match(paths[0].name)
    alike = numbered_alike or all(_SURELY_A_PART.match(path.name) for path in paths)
    if len({file.suffix for file in files}) != 1 or len(places) > 1 or not alike:
        held = f"{listing(path.as_posix() for path in paths)}. Name the files themselves" if files else "none"
        raise folder.error(
            f"a folder is read as the parts of one table (part-0, part-1...), and this one holds {held}."
        )
    if (numbered := _OF.match(paths[0].name)) and len(files) < int(numbered[1]):
        raise folder.error(f"{quoted(paths[0].name)} is one of {int(numbered[1])} parts, and some are missing.")
    return [file for file in files if not file.is_empty] or files[:1]


def _widened(parse: Callable[[], Batch], keys: dict[str, str], columns: Sequence[str]) -> Batch:
    batch = parse()
    return chosen(batch | {name: pa.repeat(value, row_count(batch)) for name, value in keys.items()}, columns)


def _partition(folder: File, file: File) -> dict[str, str]:
    pairs = (piece.split("=", 1) for piece in file.path.relative_to(folder.path).parts[:-1] if "=" in piece)
    return {unquote(name): "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for name, value in pairs}
