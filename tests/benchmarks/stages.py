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
        truth = "truth.npy" if name == "a.npy" else None
        command = [sys.executable, "-m", "f1report", name, "-oout.json", *([f"--truth-file={truth}"] if truth else [])]
        bare = f"import {module}; {module}.{call}"
        inside = [seconds(work) for work in (partial(read, name, Options(truth_file=truth)), partial(exec, bare, {}))]
        whole = [seconds(partial(run, c, check=True, stdout=DEVNULL)) for c in (command, [sys.executable, "-c", bare])]
        cells = (f"{ours:.3f} s / {theirs:.3f} s = {ours / theirs:.1f}x" for ours, theirs in (inside, whole))
        print(f"| `{name[1:]}` | `{module}.{call.partition('(')[0]}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    if "formats" not in sys.argv:
        print("| DataFrames | Reading | Analysis, with every interval and test | HTML |\n|---|--:|--:|--:|")
        stages("2 models, 2,000 rows, 10 classes, scores", frames(2000, models=2, scores=True))
        stages("2 models, 1,000 classes, 50,000 rows", frames(50_000, models=2, classes=1000))
        stages("1 million rows, 10 score columns", frames(1_000_000, scores=True))
    print("\n| 1 million rows | Bare call | Reading stage / the call | Whole command / the call with its import |")
    print("|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        formats()
