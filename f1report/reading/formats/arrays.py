"""Formats that keep their types: Parquet, Feather, NumPy arrays and frames."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from f1report.reading.cells import numpy_text
from f1report.reading.files import File
from f1report.reading.formats.nested import chosen, flattened, to_array
from f1report.reading.table import BATCH_ROWS, SAMPLE_ROWS, Batch, Table, distinct_names, in_memory, row_count
from f1report.reading.vocabulary import INDEX

_Read = Callable[[list[int]], Iterable[Callable[[], Any]]]
_SMALL_PART = 4 * BATCH_ROWS


def read_parquet(file: File) -> Table:
    import pyarrow.parquet  # only here, since it slows every start

    def read(positions: list[int], rows: int, coded: Sequence[str] = ()) -> Iterator[Any]:
        parquet = pyarrow.parquet.ParquetFile(file.seekable(), pre_buffer=False, read_dictionary=coded)
        yield from parquet.iter_batches(rows, columns=[names[p] for p in positions], use_threads=False)

    whole = pyarrow.parquet.ParquetFile(file.seekable())
    names = whole.schema_arrow.names
    first: Any = next(read(list(range(len(names))), SAMPLE_ROWS), None)
    # Text that repeats is stored as a dictionary, and is far quicker to read as one.
    texts = (f.name for f in (first.schema if first else ()) if f.type in (pa.string(), pa.large_string()))
    coded = [name for name in texts if names.count(name) == 1 and 2 * len(first[name].unique()) < len(first)]
    size = whole.metadata.num_rows

    def deferred(positions: list[int]) -> Iterable[Callable[[], Any]]:
        if 0 < size <= _SMALL_PART:  # decoded by whichever thread takes it, so a folder's parts go side by side
            return [lambda: pa.concat_batches(list(read(positions, size, coded)))]
        return _already_read(read(positions, BATCH_ROWS, coded))

    return _with_range_index(_arrow(file, names, first, deferred), whole.schema_arrow, size)


def read_feather(file: File) -> Table:
    def read(positions: list[int]) -> Iterator[Any]:
        reader = pa.ipc.open_file(file.seekable(), options=pa.ipc.IpcReadOptions(included_fields=positions))
        return (batch for batch in map(reader.get_batch, range(reader.num_record_batches)) if len(batch))

    schema = pa.ipc.open_file(file.seekable()).schema
    first = next(read(list(range(len(schema)))), None)
    return _with_range_index(_arrow(file, schema.names, first, lambda at: _already_read(read(at))), schema, rows=None)


def _already_read(batches: Iterable[Any]) -> Iterator[Callable[[], Any]]:
    return (partial(lambda same: same, batch) for batch in batches)


def _arrow(file: File, stored_names: list[str], first: Any, read: _Read) -> Table:
    """`first` is the first record batch, if any. `read` gives them all, for the columns at some positions."""
    names = distinct_names(stored_names)

    def flat(positions: list[int], batch: Any) -> Batch:
        batch.validate(full=True)  # Arrow trusts a file's offsets, and a damaged one would crash the process
        return flattened({names[p]: array for p, array in zip(positions, batch.columns, strict=True)})

    heads = [] if first is None else [flat([p], first.select([p])[:SAMPLE_ROWS]) for p in range(len(names))]

    def batches(columns: Sequence[str]) -> Iterator[Callable[[], Batch]]:
        positions = [p for p, head in enumerate(heads) if head.keys() & set(columns)]
        for decode in read(positions):
            yield partial(lambda decode: chosen(flat(positions, decode()), columns), decode)

    return Table(file.name, {name: array for head in heads for name, array in head.items()}, batches)


def _with_range_index(table: Table, schema: Any, rows: int | None) -> Table:
    """pandas stores an index of consecutive numbers in the metadata, and not as a column."""
    match (schema.pandas_metadata or {}).get("index_columns"):
        case [{"kind": "range", "name": name, "start": int(start), "stop": int(stop), "step": int(step)}]:
            column = name if isinstance(name, str) else INDEX
        case _:
            return table
    if table.is_empty or column in table.head or rows not in (None, len(range(start, stop, step))):
        return table

    def indexed(batch: Batch, done: int) -> Batch:
        return {column: pa.array(start + step * np.arange(done, done + row_count(batch)))} | batch

    def batches(columns: Sequence[str]) -> Iterator[Callable[[], Batch]]:
        done = 0
        for parse in table.batches([other for other in columns if other != column] or table.columns[:1]):
            yield (batch := indexed(parse(), done)).copy
            done += row_count(batch)

    return Table(table.name, indexed(table.head, 0), batches)


def read_npy(file: File) -> Table:
    try:
        with file.path.open("rb") if file.is_plain else file.seekable() as stream:  # NumPy reads a real file in place
            array = np.lib.format.read_array(stream, allow_pickle=False)
    except Exception as error:  # a damaged header fails in NumPy's parser in many ways
        if "pickle" in str(error):
            raise file.error("it holds pickled objects, which are never opened. Save labels.astype(str).") from error
        raise ValueError(error) from error
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    if array.ndim not in (1, 2) or not array.size:
        raise file.error(f"the array has the shape {array.shape}. It needs a label or a row of scores per example.")
    if array.dtype.names:
        return in_memory(file.name, {name: to_array(array[name]) for name in array.dtype.names})
    values = (numpy_text if array.dtype.kind == "U" else to_array)(array.ravel())
    if len(values) > len(array):
        return in_memory(file.name, {"scores": pa.FixedSizeListArray.from_arrays(values, array.shape[1])})
    return in_memory(file.name, {"label": values})


def read_frame(name: str, frame: Any) -> Table:
    """From pandas, with its index, or from any library that speaks Arrow."""
    if isinstance(frame, pd.DataFrame):
        levels = [level if isinstance(level, str) and level not in frame else INDEX for level in frame.index.names]
        names = [*levels, *map(str, frame.columns)]
        columns = [column for part in (frame.index.to_frame(index=False), frame) for _, column in part.items()]
    else:
        table = pa.table(frame)
        names, columns = table.column_names, [column.combine_chunks() for column in table.columns]
    return in_memory(name, flattened(dict(zip(distinct_names(names), map(to_array, columns), strict=True))))
