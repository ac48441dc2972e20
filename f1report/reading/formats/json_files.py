"""JSON in the shapes that pandas and people write, and JSON Lines."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from f1report.errors import InputError
from f1report.reading.cells import one_array
from f1report.reading.files import File
from f1report.reading.formats.grid import Expected
from f1report.reading.formats.nested import chosen, flattened, from_records, to_array
from f1report.reading.formats.text_rows import BLOCK
from f1report.reading.table import Batch, Table, distinct_names, in_memory
from f1report.reading.vocabulary import INDEX, squash
from f1report.text import listing, quoted


def read_json(file: File, expected: Expected) -> Table:
    with file.text() as stream:
        first = stream.readline()
        rest = stream.read(1 << 16)
        # Spark and the datasets library write JSON Lines under the suffix .json.
        if first.rstrip().endswith(("}", "]")) and rest.lstrip().startswith(("{", "[")):
            return read_json_lines(file)
        text = first + rest + stream.read()
    try:
        data = json.loads(text)
    except json.JSONDecodeError as error:
        raise _not_json(file, error.lineno, error) from error
    return in_memory(file.name, flattened(_columns(data, expected)))


def _not_json(file: File, line: int, error: json.JSONDecodeError) -> InputError:
    if not error.doc.strip():
        return file.error("the file is empty.")
    rest = error.doc[error.pos :].strip()
    at_end = not rest or rest.isalnum() or rest in ("-", ".") or error.msg.startswith("Unterminated")
    advice = "The file may be cut off" if at_end else f"It goes wrong at {quoted(rest[:20])}"
    return file.error(f"line {line:,} is not valid JSON ({error.msg}). {advice}.")


def _columns(data: Any, expected: Expected) -> Batch:
    if isinstance(data, list):
        return from_records(data)
    if not isinstance(data, dict) or not data:
        raise ValueError("it holds neither records nor columns")
    if {"columns", "data"} <= data.keys() and all(isinstance(part, list) for part in data.values()):
        return _split(data)
    if data.keys() == {"name", "index", "data"}:  # a pandas Series
        data = {INDEX: data["index"], "label": data["data"]}
    lists = {name: value for name, value in data.items() if isinstance(value, list)}
    records = [value for value in lists.values() if value and isinstance(value[0], dict)]
    if len(records) == 1 and (len(lists) == 1 or len(set(map(len, lists.values()))) > 1):
        return from_records(records[0])  # wrapped, as in {"predictions": [...]}
    known = [name for name in data if squash(name) in expected.names]
    if all(isinstance(value, dict) for value in data.values()):
        return _nested_maps(data, bool(known), expected)
    if lists and (known or not expected.headerless or len(data) < 3):
        sizes = {len(lists[name]) for name in known if name in lists} or set(map(len, lists.values()))
        if len(sizes) > 1:
            raise ValueError(
                f"its columns differ in length: {listing(f'{n} has {len(v):,}' for n, v in lists.items())}"
            )
        return {name: to_array(value) for name, value in lists.items() if len(value) in sizes}
    if known:  # JSON Lines of one line
        return from_records([data])
    return {"id": to_array(list(data)), "label": to_array(list(data.values()))}


def _split(data: dict[str, list[Any]]) -> Batch:
    """As pandas writes with orient="split"."""
    names = distinct_names(map(str, data["columns"]))
    if not all(isinstance(row, list) and len(row) == len(names) for row in data["data"]):
        raise ValueError("its rows do not all match its columns")
    columns = dict(zip(names, map(to_array, zip(*data["data"], strict=True)), strict=False))
    return ({INDEX: to_array(data["index"])} if len(data.get("index", ())) == len(data["data"]) else {}) | columns


def _nested_maps(data: dict[str, dict[str, Any]], named_outside: bool, expected: Expected) -> Batch:
    """Column -> index -> value, as pandas writes by default, or index -> column -> value."""
    inner = next(iter(data.values()))
    if not named_outside and (any(squash(name) in expected.names for name in inner) or len(data) > len(inner)):
        return {INDEX: to_array(list(data))} | from_records(list(data.values()))
    index = list(dict.fromkeys(key for column in data.values() for key in column))
    return {INDEX: to_array(index)} | {name: to_array(list(map(column.get, index))) for name, column in data.items()}


def read_json_lines(file: File) -> Table:
    def batches(columns: Sequence[str] | None) -> Iterator[Callable[[], Batch]]:
        with file.text() as stream:
            line = 1
            while text := stream.read(BLOCK) + stream.readline():
                yield partial(_block, file, text, line, columns)
                line += text.count("\n")

    return Table(file.name, next(batches(None), dict)(), batches)


def _block(file: File, text: str, line: int, columns: Sequence[str] | None) -> Batch:
    batch = flattened(_by_arrow(text.encode()) or _by_python(file, text, line))
    return batch if columns is None else chosen(batch, columns)


def _by_arrow(block: bytes) -> Batch | None:
    """None where Arrow gives up (mixed types, a broken line) or has rounded a long number."""
    if not block.lstrip().startswith(b"{"):
        return None
    try:
        options = pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1)
        table = pyarrow.json.read_json(pa.BufferReader(block), options)
        table.validate()
    except pa.ArrowException:
        return None
    batch = {name: one_array(table[name]) for name in table.column_names}
    floats = (array for array in batch.values() if pa.types.is_floating(array.type))
    return None if any(pc.any(pc.greater(pc.abs(array), 2.0**53)).as_py() for array in floats) else batch


def _by_python(file: File, text: str, first_line: int) -> Batch:
    records = []
    for number, line in enumerate(text.split("\n"), first_line):
        try:
            records += [json.loads(line)] if line.strip() else []
        except json.JSONDecodeError as error:
            raise _not_json(file, number, error) from error
    return from_records(records)
