"""Times a million rows in each format beside the bare library call. Arguments choose formats by name."""

import csv
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, run

import numpy as np
import pandas as pd
import pyarrow as pa
from stages import frames, seconds

from f1report.options import Options
from f1report.reading import read
from f1report.reading.formats import open_table
from f1report.reading.formats.grid import Expected
from f1report.reading.sources import source


def text(**options):
    return lambda frame, path: frame.to_csv(path, index=False, **options)


def zstd(frame, path):
    with pa.output_stream(path) as stream:
        stream.write(frame.to_csv(index=False).encode())


def folder(frame, path):
    Path(path).mkdir()
    for number in range(8):
        frame[number::8].to_parquet(f"{path}/part-{number}.parquet", index=False)


def apart(save):
    """The truth goes in a file of its own."""
    return lambda frame, path: [
        save(frame[column], name) for column, name in (("y_pred", path), ("y_true", f"t{path}"))
    ]


ARROW_CSV = "pyarrow.csv.read_csv({!r}).to_pandas()"
# Title -> the file, what writes it, and the bare call.
FORMATS = {
    "CSV": ("a.csv", text(), ARROW_CSV),
    "CSV, all text quoted": ("a.csv", text(quoting=csv.QUOTE_ALL), ARROW_CSV),
    "TSV": ("a.tsv", text(sep="\t"), "pandas.read_csv({!r}, sep='\\t')"),
    "CSV, gzip": ("a.csv.gz", text(), ARROW_CSV),
    "CSV, bzip2": ("a.csv.bz2", text(), ARROW_CSV),
    "CSV, Zstandard": ("a.csv.zst", zstd, ARROW_CSV),
    "CSV, xz": ("a.csv.xz", text(), "pandas.read_csv({!r})"),
    "CSV, zip": ("a.csv.zip", text(), "pandas.read_csv({!r})"),
    "Bare labels, two files": (
        "a.txt",
        apart(lambda labels, path: labels.to_csv(path, index=False, header=False)),
        "pandas.read_csv({!r}, header=None)",
    ),
    "Id, space, label, two files": (
        "a.txt",
        apart(lambda labels, path: labels.to_csv(path, sep=" ", header=False)),
        "pandas.read_csv({!r}, sep=' ', header=None)",
    ),
    "Parquet": ("a.parquet", pd.DataFrame.to_parquet, "pandas.read_parquet({!r})"),
    "Folder of 8 Parquet parts": ("parts", folder, "pandas.read_parquet({!r})"),
    "Feather": ("a.feather", pd.DataFrame.to_feather, "pandas.read_feather({!r})"),
    "JSON Lines": (
        "a.jsonl",
        partial(pd.DataFrame.to_json, orient="records", lines=True),
        "pyarrow.json.read_json({!r}).to_pandas()",
    ),
    "JSON": ("a.json", partial(pd.DataFrame.to_json, orient="records"), "pandas.read_json({!r})"),
    "NumPy numbers, two files": (
        "a.npy",
        apart(lambda labels, path: np.save(path, pd.factorize(labels, sort=True)[0])),
        "numpy.load({!r})",
    ),
    "NumPy text, two files": (
        "a.npy",
        apart(lambda labels, path: np.save(path, labels.to_numpy(str))),
        "numpy.load({!r})",
    ),
}


def parse(paths, options):
    """Every column into memory, as the bare call does."""
    tables = [open_table(source(path, "model", None), Expected.given(options), None) for path in paths]
    return [list(table.scan(table.columns, dict)) for table in tables]


def row(title, frame, name, save, call):
    save(frame, name)
    truth = f"t{name}" if Path(f"t{name}").exists() else None
    paths, options, function = [*filter(None, [name, truth])], Options(truth_file=truth), call.partition("(")[0]
    bare = f"import {function.rpartition('.')[0]}; {', '.join(map(call.format, paths))}"
    command = [sys.executable, "-m", "f1report", name, "-oout.json", *[f"--truth-file={truth}"] * bool(truth)]
    whole, script = (
        seconds(partial(run, one, check=True, stdout=DEVNULL)) for one in (command, [sys.executable, "-c", bare])
    )
    theirs = seconds(partial(exec, compile(bare, "bare", "exec"), {}), runs=9)
    ours = (seconds(step, runs=9) for step in (partial(parse, paths, options), partial(read, name, options)))
    cells = [
        f"{theirs * 1000:,.1f}",
        *(f"{own * 1000:,.1f} ({own / theirs:.1f}x)" for own in ours),
        f"{whole / script:.1f}x",
    ]
    print(f"| {title} | `{function}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    (million,) = frames(1_000_000)
    print("| Format | Bare call | Its time, ms | Reading, ms | With all checks, ms | Whole process |")
    print("|---|---|--:|--:|--:|--:|")
    for title, shape in FORMATS.items():
        if all(word in title for word in sys.argv[1:]):
            with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
                row(title, million, *shape)
