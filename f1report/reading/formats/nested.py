"""Python values and nested Arrow columns as flat columns."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from f1report.reading.cells import Array, is_list, one_array
from f1report.reading.table import Batch, row_count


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
    # A zero-shot pipeline of the transformers library pairs a list of labels with a list of scores.
    if {"sequence", "labels", "scores"} <= batch.keys():
        pairs = zip(batch["labels"].to_pylist(), batch["scores"].to_pylist(), strict=True)
        ranked = [dict(zip(labels, scores, strict=True)) for labels, scores in pairs]
        batch = {name: array for name, array in batch.items() if name not in ("labels", "scores")} | _from_ranked(
            ranked
        )
    return dict(column for name, array in batch.items() for column in _flat(name, array))


def _flat(name: str, array: Array) -> Iterator[tuple[str, Array]]:
    if pa.types.is_struct(array.type):
        children = dict(zip(array.type.names, array.flatten(), strict=True))
        if set(children) == {"type", "size", "indices", "values"}:  # a Spark vector
            yield name, children["values"]
        else:
            yield from flattened({f"{name}.{child}": values for child, values in children.items()}).items()
    elif is_list(array) and set(getattr(array.type.value_type, "names", ())) == {"label", "score"}:
        yield from _from_ranked(
            [{item["label"]: item["score"] for item in cell or ()} for cell in array.to_pylist()]
        ).items()
    else:
        yield name, array


def _from_ranked(rows: list[dict[str, float]]) -> Batch:
    """A score per class if every row has them all. Otherwise the top label, and the confidence in it."""
    labels = sorted({label for row in rows for label in row})
    if len(labels) > 1 and all(len(row) in (0, len(labels)) for row in rows):
        return {f"score_{label}": to_array([row.get(label) for row in rows]) for label in labels}
    top = [max(row.items(), key=lambda item: item[1], default=(None, None)) for row in rows]
    return {
        "predicted_label": to_array([label for label, _ in top]),
        "confidence": to_array([score for _, score in top]),
    }


def chosen(batch: Batch, columns: Sequence[str]) -> Batch:
    """A column that a batch of records lacks is empty there."""
    return {column: batch[column] if column in batch else pa.nulls(row_count(batch)) for column in columns}
