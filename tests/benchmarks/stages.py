"""Times the stages inside one process, as a caller of the API meets them."""

import time
from statistics import median

import numpy as np
from inputs import tables

from f1report.analysis import analyse
from f1report.options import Options
from f1report.reading import read
from f1report.render import Outputs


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


if __name__ == "__main__":
    print("| DataFrames | Reading | Analysis, with every interval and test | HTML |\n|---|--:|--:|--:|")
    stages("2 models, 2,000 rows, 10 classes, scores", frames(2000, models=2, scores=True))
    stages("2 models, 1,000 classes, 50,000 rows", frames(50_000, models=2, classes=1000))
    stages("1 million rows, 10 score columns", frames(1_000_000, scores=True))
