"""Simulated prediction files with text labels and text ids. Usage: inputs.py FOLDER SHAPE_AS_JSON"""

import json
import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

CHUNK = 10_000_000


def texts(prefix, numbers):
    return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")


def tables(random, start, rows, models=1, classes=10, scores=False, segments=0, labels=False, text=0, shuffled=False):
    """One table per model. Each model is a little better than the one before."""
    names = texts("class_", np.arange(classes))
    shares = 1 / np.sqrt(np.arange(1, classes + 1))
    truth = random.choice(classes, rows, p=shares / shares.sum())
    shared = {"id": texts("row-", np.arange(start, start + rows)), "y_true": names.take(truth)}
    if labels:
        second = names.take(random.integers(classes, size=rows))
        shared["y_true"] = pc.binary_join_element_wise(shared["y_true"], second, ";")
    if segments:
        shared["site"] = texts("site_", random.integers(segments, size=rows))
    if text:
        shared["message"] = texts("lorem ipsum " * (text // 12), np.arange(rows))
    for model in range(models):
        columns = dict(shared)
        if scores:
            logits = random.normal(size=(classes, rows))
            logits[truth, np.arange(rows)] += 2.5 + 0.3 * model / models
            odds = np.exp(2 * logits)
            columns["y_pred"] = names.take(odds.argmax(axis=0))
            columns |= {f"prob_class_{k}": p for k, p in enumerate((odds / odds.sum(axis=0)).round(6))}
        else:
            right = random.random(rows) < 0.8 + 0.04 * model / models
            columns["y_pred"] = names.take(np.where(right, truth, random.integers(classes, size=rows)))
        if labels:
            columns["y_pred"] = pc.binary_join_element_wise(columns["y_pred"], second, ";")
        yield pa.table(columns).take(random.permutation(rows)) if shuffled else pa.table(columns)


def write(folder, rows, **shape):
    random = np.random.default_rng(0)
    with ExitStack() as stack:
        files = [stack.enter_context((folder / f"model_{m}.csv").open("wb")) for m in range(shape.get("models", 1))]
        for start in range(0, rows, CHUNK):
            for file, table in zip(files, tables(random, start, min(CHUNK, rows - start), **shape), strict=True):
                file.write(b"" if start else ",".join(table.column_names).encode() + b"\n")
                pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=False, quoting_style="none"))


if __name__ == "__main__":
    write(Path(sys.argv[1]), **json.loads(sys.argv[2]))
