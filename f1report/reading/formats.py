"""Each format, opened through its library as a Table."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pyarrow as pa

from f1report.errors import InputError, choices
from f1report.reading.cells import as_text
from f1report.reading.delimited import read_delimited
from f1report.reading.grid import Expected, find_header, width
from f1report.reading.json_files import read_json, read_json_lines
from f1report.reading.nested import chosen, flattened, to_array
from f1report.reading.sources import File, Source
from f1report.reading.table import SAMPLE_ROWS, Batch, Batches, Table, distinct_names, in_memory
from f1report.reading.vocabulary import INDEX
from f1report.text import listing, printable, quoted

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PICKLES = (".pkl", ".pickle", ".pt", ".pth", ".joblib")
_BATCH_ROWS = 1 << 18


def open_table(source: Source, expected: Expected, sheet: str | None) -> Table:
    if isinstance(source.data, File):
        table = _open(source.data, expected, sheet)
    else:
        with explained(source.model):
            table = _frame(source.model, source.data)
    if not len(next(iter(table.head.values()), ())):
        raise table.error("there are no rows below the header." if table.head else "there are no rows.")
    return table


@contextmanager
def explained(name: str) -> Iterator[None]:
    """What the libraries raise for a damaged file, as a message that names the file."""
    try:
        yield
    except InputError:
        raise
    except UnicodeError as error:
        raise InputError(
            f"{name}: the text is not {getattr(error, 'encoding', 'readable').removesuffix('-sig').upper()}. Name its encoding: "
            "--encoding cp1252 for most Windows files, --encoding utf-16 for Excel’s Unicode text."
        ) from error
    except (
        OSError,
        EOFError,
        ValueError,
        LookupError,
        RecursionError,
        pa.ArrowException,
        zlib.error,
        lzma.LZMAError,
        zipfile.BadZipFile,
    ) as error:
        raise InputError(
            f"{name}: cannot be read, and may be damaged or cut off: {printable(str(error), 300)}"
        ) from error


def _open(file: File, expected: Expected, sheet: str | None) -> Table:
    if file.content is None and file.path.is_dir():
        return _folder(file, expected, sheet)
    if file.suffix in _PICKLES:
        raise file.error("pickles can run code, so they are never opened. Save the predictions as CSV or Parquet.")
    readers: dict[str, Callable[[File, Expected], Table]] = {
        **dict.fromkeys((".parquet", ".pq"), _parquet),
        **dict.fromkeys((".feather", ".arrow", ".ipc"), _feather),
        **dict.fromkeys((".jsonl", ".ndjson"), read_json_lines),
        **dict.fromkeys(_WORKBOOKS, partial(_workbook, sheet=sheet)),
        ".json": read_json,
        ".npy": _npy,
    }
    with explained(file.name):
        table = readers.get(file.suffix, read_delimited)(file, expected)
    return replace(table, batches=_explaining(file.name, table.batches))


def _explaining(name: str, batches: Batches) -> Batches:
    def wrapped(columns: Sequence[str]) -> Iterator[Callable[[], Batch]]:
        with explained(name):
            yield from (explained(name)(parse) for parse in batches(columns))

    return wrapped


def _arrow(file: File, schema: Any, read: Callable[[list[int], int], Iterator[Any]]) -> Table:
    """`read` gives record batches of the columns at some positions."""
    names = distinct_names(schema.names)

    def flat(positions: list[int], batch: Any) -> Batch:
        batch.validate(full=True)
        return flattened({names[p]: array for p, array in zip(positions, batch.columns, strict=True)})

    first = next(read(list(range(len(names))), SAMPLE_ROWS), None)
    children = [] if first is None else [flat([p], first.select([p])[:SAMPLE_ROWS]) for p in range(len(names))]

    def batches(columns: Sequence[str]) -> Iterator[Callable[[], Batch]]:
        positions = [p for p, found in enumerate(children) if found.keys() & set(columns)]
        for batch in read(positions, _BATCH_ROWS):
            yield partial(lambda batch: chosen(flat(positions, batch), columns), batch)

    return Table(file.name, {name: array for found in children for name, array in found.items()}, batches)


def _parquet(file: File, _: Expected) -> Table:
    import pyarrow.parquet

    parquet = pyarrow.parquet.ParquetFile(file.seekable(), pre_buffer=False)
    names = parquet.schema_arrow.names
    return _arrow(
        file,
        parquet.schema_arrow,
        lambda positions, rows: parquet.iter_batches(rows, columns=[names[p] for p in positions]),
    )


def _feather(file: File, _: Expected) -> Table:
    def read(positions: list[int], _: int) -> Iterator[Any]:
        reader = pa.ipc.open_file(file.seekable(), options=pa.ipc.IpcReadOptions(included_fields=positions))
        return (batch for batch in map(reader.get_batch, range(reader.num_record_batches)) if len(batch))

    return _arrow(file, pa.ipc.open_file(file.seekable()).schema, read)


def _npy(file: File, _: Expected) -> Table:
    try:
        array = np.lib.format.read_array(file.seekable(), allow_pickle=False)
    except Exception as error:  # a damaged header fails in NumPy's parser in many ways
        pickled = " Save labels as text, with labels.astype(str)." if "pickle" in str(error) else ""
        raise file.error(f"is cut off, damaged or holds pickled objects, which are never opened.{pickled}") from error
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    if array.dtype.names:
        return in_memory(file.name, {name: to_array(array[name]) for name in array.dtype.names})
    if array.ndim not in (1, 2) or not array.size:
        raise file.error(
            f"the array has the shape {array.shape}. It needs a label, or a row of scores, for each example."
        )
    values = to_array(array.ravel())
    return in_memory(
        file.name,
        {"label": values if len(values) == len(array) else pa.FixedSizeListArray.from_arrays(values, array.shape[1])},
    )


def _workbook(file: File, expected: Expected, sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.binary().read()))
        if sheet is not None and sheet not in book.sheet_names:
            raise file.error(
                f"--sheet names {quoted(sheet)}, which is no sheet. {choices(sheet, book.sheet_names, 'sheets')}"
            )
        sheets = {name: book.get_sheet_by_name(name).to_python() for name in ([sheet] if sheet else book.sheet_names)}
    except CalamineError as error:
        raise ValueError(error) from error
    grids = {name: [list(map(_cell_text, row)) for row in rows] for name, rows in sheets.items()}
    headers = {
        name: find_header(grid[:SAMPLE_ROWS], expected)
        for name, grid in grids.items()
        if any(map(width, grid[:SAMPLE_ROWS]))
    }
    best = max((min(header.recognised, 2) for header in headers.values()), default=0)
    fitting = [name for name, header in headers.items() if min(header.recognised, 2) == best]
    if len(fitting) != 1:
        raise file.error(
            f"the sheets {listing(map(quoted, fitting))} could each be meant. Choose one with --sheet."
            if fitting
            else "the workbook is empty."
        )
    header, notes = headers[fitting[0]], [f"was read from the sheet {quoted(fitting[0])}."] * (len(grids) > 1)
    rows = grids[fitting[0]][header.first_data_row :]
    columns = {name: pa.array([row[p] for row in rows], pa.string()) for name, p in header.columns.items()}
    return in_memory(file.name, columns, hand_made=True, notes=notes)


def _cell_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def _frame(name: str, frame: Any) -> Table:
    if not isinstance(frame, pd.DataFrame):
        table = pa.table(frame)
        return in_memory(
            name, flattened({n: table[i].combine_chunks() for i, n in enumerate(distinct_names(table.column_names))})
        )
    index = frame.index.to_frame(index=False)
    levels = [level if isinstance(level, str) and level not in frame else INDEX for level in frame.index.names]
    series = [*(column for _, column in index.items()), *(column for _, column in frame.items())]
    names = distinct_names([*levels, *map(str, frame.columns)])
    return in_memory(name, flattened(dict(zip(names, map(to_array, series), strict=True))))


def _folder(folder: File, expected: Expected, sheet: str | None) -> Table:
    """Part files, as Spark writes them. A subfolder named column=value adds that column."""
    files = folder.parts()
    if len({file.suffix for file in files}) != 1 or not all(
        file.path.name[0].isdigit()
        or file.path.name.lower().startswith(("part", "data", "chunk", "shard", "batch"))
        or "-of-" in file.path.name
        or "=" in file.name
        for file in files
    ):
        raise folder.error(
            "a folder is read as the part files of one table (part-0, part-1...), and this one holds "
            + (f"{listing(file.path.name for file in files)}. Name the files themselves." if files else "none.")
        )
    tables = [(_open(file, expected, sheet), _partition(folder, file)) for file in files]
    tables = [(table, keys) for table, keys in tables if len(next(iter(table.head.values()), ()))] or tables[:1]
    first, first_keys = tables[0]
    for table, keys in tables:
        if ({*table.head, *keys} != {*first.head, *first_keys}) and files[0].suffix not in (".json", ".jsonl"):
            raise table.error(
                f"its columns differ from those of {first.name}. Spark needs header=True to write CSV headers."
            )

    def widened(batch: Batch, keys: dict[str, str], columns: Sequence[str]) -> Batch:
        rows = len(next(iter(batch.values()), ()))
        return chosen(batch | {name: pa.repeat(value, rows) for name, value in keys.items()}, columns)

    def batches(columns: Sequence[str]) -> Iterator[Callable[[], Batch]]:
        for table, keys in tables:
            for parse in table.batches([column for column in columns if column in table.head] or table.columns[:1]):
                yield partial(lambda parse, keys: widened(parse(), keys, columns), parse, keys)

    names = list(dict.fromkeys(name for table, keys in tables for name in (*table.head, *keys)))
    heads = [
        widened({n: array[: SAMPLE_ROWS // len(tables) + 1] for n, array in table.head.items()}, keys, names)
        for table, keys in tables
    ]
    return Table(
        folder.name, {name: pa.concat_arrays([as_text(head[name]) for head in heads]) for name in names}, batches
    )


def _partition(folder: File, file: File) -> dict[str, str]:
    pairs = (piece.split("=", 1) for piece in file.path.relative_to(folder.path).parts[:-1] if "=" in piece)
    return {unquote(name): "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for name, value in pairs}
