"""Python values and nested Arrow columns as flat columns."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from f1report.reading.cells import Array, is_list, one_array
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
    # A zero-shot pipeline of the transformers library pairs a list of labels with a list of scores.
    if "sequence" in batch and all(name in batch and is_list(batch[name]) for name in ("labels", "scores")):
        pairs = zip(batch["labels"].to_pylist(), batch["scores"].to_pylist(), strict=True)
        ranked = _from_ranked([zip(labels or (), scores or (), strict=True) for labels, scores in pairs])
        batch = {name: array for name, array in batch.items() if name not in ("labels", "scores")} | ranked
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
    elif is_list(array) and set(getattr(array.type.value_type, "names", ())) == {"label", "score"}:
        cells = array.to_pylist()
        yield from _from_ranked([((one["label"], one["score"]) for one in cell or () if one) for cell in cells]).items()
    else:
        yield name, array


def _dense(vector: dict[str, Any] | None) -> Any:
    if not vector or vector["indices"] is None:
        return vector and vector["values"]
    held = dict(zip(vector["indices"], vector["values"], strict=True))
    return [held.get(index, 0.0) for index in range(vector["size"])]


def _from_ranked(pairs: Sequence[Iterable[tuple[Any, Any]]]) -> Batch:
    """A score per class if every row has them all. Otherwise the top label, and the confidence in it."""
    rows = [{label: score for label, score in row if label is not None and score is not None} for row in pairs]
    labels = sorted({label for row in rows for label in row}, key=str)
    if len(labels) > 1 and all(len(row) in (0, len(labels)) for row in rows):
        return {f"score_{label}": to_array([row.get(label) for row in rows]) for label in labels}
    top = [max(row.items(), key=lambda item: item[1], default=(None, None)) for row in rows]
    return {"predicted_label": to_array([label for label, _ in top]), "confidence": to_array([s for _, s in top])}


def chosen(batch: Batch, columns: Sequence[str]) -> Batch:
    """A column that a batch of records lacks is empty there."""
    return {column: batch[column] if column in batch else pa.nulls(row_count(batch)) for column in columns}
