"""Single rows worth reading: the most confident mistakes, and what the baseline had right."""

import numpy as np

from f1report.analysis.results import Example
from f1report.array_types import Flags, Floats, Ints
from f1report.predictions import Model, Scores
from f1report.tasks import Task


def wrong_rows(task: Task, model: Model, most: int, among: Flags | bool = True) -> tuple[Example, ...]:
    wrong = np.flatnonzero((model.y_pred != model.rows.y_true) & among)
    confidence = _confidence(task, model, wrong)
    # Ties fall to the rows' content, not to their place in the file.
    ties = [cells.codes[wrong] for cells in model.shown.values()]
    order = np.lexsort([*ties, model.y_pred[wrong], model.rows.y_true[wrong], -np.nan_to_num(confidence)])[:most]
    return tuple(
        Example(
            _spelled(task, model.rows.y_true[row]),
            _spelled(task, model.y_pred[row]),
            float(sure),
            {column: cells[row] for column, cells in model.shown.items()},
        )
        for row, sure in zip(wrong[order], confidence[order], strict=True)
    )


def _confidence(task: Task, model: Model, rows: Ints) -> Floats:
    """How sure the model was of its answer. With label sets, of its surest wrong decision."""
    scores = model.scores or Scores()
    if scores.confidence is not None:
        return scores.confidence[rows]
    if (values := scores.probability) is None:
        return np.full(len(rows), np.nan)
    said, true = (_flags(task, codes[rows])[list(scores.labels)] for codes in (model.y_pred, model.rows.y_true))
    sure = np.where(said, values[:, rows], 1 - values[:, rows])
    return np.asarray(np.fmax.reduce(np.where(said != true if task.multilabel else said, sure, np.nan), axis=0))


def _flags(task: Task, codes: Ints) -> Flags:
    position, label, _ = task.members(codes)
    flags = np.zeros((task.invalid + 1, len(codes)), bool)
    flags[label, position] = True
    return flags


def _spelled(task: Task, code: int) -> str:
    if not task.multilabel:
        return task.answer_names[code]
    return ", ".join(task.answer_names[label] for label in task.members(np.array([code]))[1]) or "(none)"
