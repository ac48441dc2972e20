"""Times the stages inside one process, as a caller of the API meets them, and each format beside its bare library."""

import sys
import tempfile
import time
from contextlib import chdir
from functools import partial
from statistics import median
from subprocess import DEVNULL, run

import numpy as np
import pandas as pd
from inputs import tables

from f1report.analysis import analyse
from f1report.options import Options
from f1report.reading import read
from f1report.reading.formats import open_table
from f1report.reading.formats.grid import Expected
from f1report.reading.sources import source
from f1report.render import Outputs

BARE_CALLS = [
    ("a.csv", "pyarrow.csv", "read_csv('a.csv').to_pandas()"),
    ("a.csv", "pandas", "read_csv('a.csv')"),
    ("a.csv.gz", "pandas", "read_csv('a.csv.gz')"),
    ("a.parquet", "pandas", "read_parquet('a.parquet')"),
    ("a.feather", "pandas", "read_feather('a.feather')"),
    ("a.jsonl", "pyarrow.json", "read_json('a.jsonl').to_pandas()"),
    ("a.json", "pandas", "read_json('a.json')"),
    ("a.npy", "numpy", "load('a.npy'); numpy.load('truth.npy')"),
]


def seconds(work, runs=5):
    work()
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return median(times)


def frames(rows, **shape):
    return [table.to_pandas() for table in tables(np.random.default_rng(0), 0, rows, **shape)]


def stages(title, inputs):
    predictions = read(inputs, Options())
    evaluation = analyse(predictions, Options())
    times = (
        lambda: read(inputs, Options()),
        lambda: analyse(predictions, Options()),
        lambda: Outputs(evaluation).file(".html"),
    )
    print(f"| {title} | " + " | ".join(f"{seconds(work):.2f} s" for work in times) + " |")


def formats():
    (frame,) = frames(1_000_000)
    for suffix in ("csv", "csv.gz"):
        frame.to_csv(f"a.{suffix}", index=False)
    frame.to_parquet("a.parquet")
    frame.to_feather("a.feather")
    frame.to_json("a.jsonl", orient="records", lines=True)
    frame.to_json("a.json", orient="records")
    for name, column in (("a.npy", "y_pred"), ("truth.npy", "y_true")):
        np.save(name, pd.factorize(frame[column], sort=True)[0])
    for name, module, call in BARE_CALLS:
        options = Options(truth_file="truth.npy" if name == "a.npy" else None)
        extra = [f"--truth-file={options.truth_file}"] if options.truth_file else []
        bare = f"import {module}; {module}.{call}"
        commands = ([sys.executable, "-m", "f1report", name, "-oout.json", *extra], [sys.executable, "-c", bare])
        whole, imported = (seconds(partial(run, command, check=True, stdout=DEVNULL)) for command in commands)
        theirs = seconds(partial(exec, bare, {}))
        ours = (seconds(partial(step, name, options)) for step in (parse, read))
        cells = [f"{theirs:.3f} s", *(f"{own:.3f} s, {own / theirs:.1f}x" for own in ours), f"{whole / imported:.1f}x"]
        print(f"| `{name[1:]}` | `{module}.{call.partition('(')[0]}` | {' | '.join(cells)} |", flush=True)


def parse(name, options):
    """Every column into memory, as the bare call does."""
    for path in filter(None, [name, options.truth_file]):
        table = open_table(source(path, "model", None), Expected.given(options), None)
        list(table.scan(table.columns, dict))


if __name__ == "__main__":
    if "formats" not in sys.argv:
        print("| DataFrames | Reading | Analysis, with every interval and test | HTML |\n|---|--:|--:|--:|")
        stages("2 models, 2,000 rows, 10 classes, scores", frames(2000, models=2, scores=True))
        stages("2 models, 1,000 classes, 50,000 rows", frames(50_000, models=2, classes=1000))
        stages("1 million rows, 10 score columns", frames(1_000_000, scores=True))
    print("\n| 1 million rows | Bare call | Its time | Parsing | Reading stage | Whole process |")
    print("|---|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        formats()
