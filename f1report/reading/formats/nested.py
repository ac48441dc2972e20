"""Python values and nested Arrow columns as flat columns."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from f1report.reading.cells import Array, one_array
from f1report.reading.table import Batch, distinct_names, row_count


def to_array(values: Any) -> Array:
    """Values of mixed types, and numbers too long for 64 bits, become text."""
    if isinstance(values, pa.Array):
        return values
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError):
        array = pa.array([_text(value) for value in values], pa.string())
    return one_array(array) if isinstance(array, pa.ChunkedArray) else array


def _text(value: Any) -> str | None:
    missing = (
        value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, float) and np.isnan(value))
    )
    return None if missing else str(value)


def from_records(records: Sequence[Any]) -> Batch:
    """A record that is no object is a bare label, or a list of them."""
    if not all(isinstance(record, dict) for record in records):
        if any(isinstance(record, dict) for record in records):
            raise ValueError("some records are objects and some are not")
        return {"label": to_array(records)}
    names = dict.fromkeys(name for record in records for name in record)
    return {name: to_array([record.get(name) for record in records]) for name in names}


def flattened(batch: Batch) -> Batch:
    flat = [column for name, array in batch.items() for column in _flat(name, array)]
    return dict(zip(distinct_names(name for name, _ in flat), (array for _, array in flat), strict=True))


def _flat(name: str, array: Array) -> Iterator[tuple[str, Array]]:
    if pa.types.is_struct(array.type):
        children = dict(zip(array.type.names, array.flatten(), strict=True))
        if set(children) == {"type", "size", "indices", "values"}:  # a Spark vector
            sparse = children["indices"].null_count < len(array)
            yield name, to_array(list(map(_dense, array.to_pylist()))) if sparse else children["values"]
        else:
            yield from flattened({f"{name}.{child}": values for child, values in children.items()}).items()
    else:
        yield name, array


def _dense(vector: dict[str, Any] | None) -> Any:
    if not vector or vector["indices"] is None:
        return vector and vector["values"]
    held = dict(zip(vector["indices"], vector["values"], strict=True))
    return [held.get(index, 0.0) for index in range(vector["size"])]


def chosen(batch: Batch, columns: Sequence[str]) -> Batch:
    """A column that a batch of records lacks is empty there."""
    return {column: batch[column] if column in batch else pa.nulls(row_count(batch)) for column in columns}
