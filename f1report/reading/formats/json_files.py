"""JSON in the shapes that pandas and people write, and JSON Lines."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from f1report.reading.cells import one_array
from f1report.reading.files import File
from f1report.reading.formats.grid import Expected
from f1report.reading.formats.nested import chosen, flattened, from_records, to_array
from f1report.reading.formats.text_rows import BLOCK
from f1report.reading.table import Batch, Table, in_memory
from f1report.reading.vocabulary import INDEX, squash


def read_json(file: File, expected: Expected) -> Table:
    with file.text() as stream:
        first = stream.readline()
        rest = stream.read(1 << 16)
        # Spark and the datasets library write JSON Lines under the suffix .json.
        if first.rstrip().endswith(("}", "]")) and rest.lstrip().startswith(("{", "[")):
            return read_json_lines(file)
        text = first + rest + stream.read()
    return in_memory(file.name, flattened(_columns(json.loads(text), expected)))


def _columns(data: Any, expected: Expected) -> Batch:
    if isinstance(data, list):
        return from_records(data)
    if not isinstance(data, dict) or not data:
        raise ValueError("it holds neither records nor columns")
    if {"columns", "data"} <= data.keys():
        index = {INDEX: to_array(data["index"])} if "index" in data else {}
        return index | from_records([dict(zip(map(str, data["columns"]), row, strict=True)) for row in data["data"]])
    lists = {name: value for name, value in data.items() if isinstance(value, list)}
    records = [value for value in lists.values() if value and isinstance(value[0], dict)]
    if len(records) == 1 and (len(lists) == 1 or len({len(value) for value in lists.values()}) > 1):
        return from_records(records[0])
    by_column = any(squash(name) in expected.names for name in data)
    if all(isinstance(value, dict) for value in data.values()):
        inner = next(iter(data.values()))
        if by_column or (not any(squash(name) in expected.names for name in inner) and len(data) <= len(inner)):
            index = list(dict.fromkeys(key for column in data.values() for key in column))
            return {INDEX: to_array(index)} | {
                name: to_array(list(map(column.get, index))) for name, column in data.items()
            }
        return {INDEX: to_array(list(data))} | from_records(list(data.values()))
    if lists and (by_column or not expected.headerless or len(data) < 3):
        sizes = {name: len(value) for name, value in lists.items()}
        needed = {size for name, size in sizes.items() if squash(name) in expected.names} or set(sizes.values())
        if len(needed) > 1:
            raise ValueError(
                f"its columns differ in length: {', '.join(f'{name} has {size:,}' for name, size in sizes.items())}"
            )
        return {name: to_array(value) for name, value in lists.items() if len(value) in needed}
    if by_column:  # JSON Lines of one line
        return from_records([data])
    return {"id": to_array(list(data)), "label": to_array(list(data.values()))}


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
            raise file.error(f"line {number:,} is not JSON ({error.msg}). The file may be cut off.") from error
    return from_records(records)
