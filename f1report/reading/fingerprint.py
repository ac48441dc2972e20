"""A short name for a test set, which changes with its ids and truth but not with row order, coding or file format."""

import hashlib

import numpy as np

from f1report.array_types import Floats, Ints
from f1report.reading import ids
from f1report.reading.preview import BATCH_ROWS
from f1report.tasks import Task


def fingerprint(task: Task, y_true: Ints, keys: Ints | None, counts: Floats | None) -> str:
    """A hash of the sum, over the examples, of a hash of the id and the text of the truth."""
    truths = _hashes(task)
    total = 0
    for start in range(0, len(y_true), BATCH_ROWS):  # a batch stays in the processor's cache
        rows = slice(start, start + BATCH_ROWS)
        hashes = truths.take(y_true[rows])
        if keys is not None:
            hashes = ids.scramble(hashes + keys[rows].view(np.uint64))
        total += int((hashes if counts is None else hashes * counts[rows].astype(np.uint64)).sum())
    return hashlib.sha256(str(total % 2**64).encode()).hexdigest()[:12]


def _hashes(task: Task) -> ids.Words:
    """A hash for each code of the truth."""
    labels = ids.keys_of([*task.classes, ""])
    if task.sets is None:
        return ids.combined([labels, labels]).view(np.uint64)
    items = labels[task.sets.labels]
    spans = [] if task.sets.spans is None else list(task.sets.spans)
    sums = np.cumsum(np.append(0, ids.combined([items, items, *spans])).view(np.uint64))
    return ids.scramble(np.diff(sums[task.sets.starts]) + np.uint64(1))
