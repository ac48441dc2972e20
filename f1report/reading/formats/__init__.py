"""Each format, opened through its library as a Table."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from f1report.reading.files import File, explained
from f1report.reading.formats.arrays import read_feather, read_frame, read_npy, read_parquet
from f1report.reading.formats.crosstab import as_counts
from f1report.reading.formats.delimited import read_delimited
from f1report.reading.formats.folder import read_folder
from f1report.reading.formats.grid import Expected
from f1report.reading.formats.json_files import read_json, read_json_lines
from f1report.reading.formats.pipelines import with_plain_answers
from f1report.reading.formats.workbook import read_workbook
from f1report.reading.sources import Source
from f1report.reading.table import Batch, Batches, Table

_PICKLES = (".pkl", ".pickle", ".pt", ".pth", ".joblib")


def open_table(source: Source, expected: Expected, sheet: str | None) -> Table:
    with explained(source.model):
        table = (
            _open(source.data, expected, sheet)
            if isinstance(source.data, File)
            else with_plain_answers(read_frame(source.model, source.data), expected)
        )
    if table.is_empty:
        advice = " If that line holds the labels, put each on a line of its own." * expected.headerless
        raise table.error(f"there are no rows below the header.{advice}" if table.head else "there are no rows.")
    return as_counts(table, expected)


def _open(file: File, expected: Expected, sheet: str | None) -> Table:
    if file.is_folder:
        return read_folder(file, expected, partial(_open, sheet=sheet))
    if file.suffix in _PICKLES:
        raise file.error("pickles can run code, so they are never opened. Save the predictions as CSV or Parquet.")
    if file.suffix == ".npz":
        raise file.error("it is an archive of arrays. Save the predictions and the truth each with numpy.save.")
    readers: dict[tuple[str, ...], Callable[[File], Table]] = {
        (".parquet", ".pq"): read_parquet,
        (".feather", ".arrow", ".ipc"): read_feather,
        (".npy",): read_npy,
        (".json",): partial(read_json, expected=expected),
        (".jsonl", ".ndjson"): read_json_lines,
        (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"): partial(read_workbook, expected=expected, sheet=sheet),
    }
    reader = next((r for suffixes, r in readers.items() if file.suffix in suffixes), None)
    with explained(file.name):
        table = with_plain_answers(reader(file) if reader else read_delimited(file, expected), expected)
    return replace(table, batches=partial(_explained_batches, file.name, table.batches))


def _explained_batches(name: str, batches: Batches, columns: Sequence[str]) -> Iterator[Callable[[], Batch]]:
    with explained(name):
        yield from (explained(name)(parse) for parse in batches(columns))
