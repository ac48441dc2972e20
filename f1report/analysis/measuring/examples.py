"""Single rows worth reading: a spread over the main kinds of mistake, each kind's most confident first."""

import numpy as np
import pandas as pd

from f1report.analysis.results import Example
from f1report.analysis.scoring.confidence import answer_confidence
from f1report.array_types import Flags, Floats, Ints
from f1report.predictions import Model
from f1report.tasks import Task

_MOST_KINDS = 5  # that take turns before any rarer kind is shown


def wrong_rows(task: Task, model: Model, most: int, weakest: int, among: Flags | bool = True) -> tuple[Example, ...]:
    """Up to `most` mistakes. The commonest kinds, and the weakest class's commonest, take turns to give one."""
    wrong = np.flatnonzero((model.y_pred != model.rows.y_true) & among)
    if not len(wrong):
        return ()
    rows = pd.DataFrame({"row": wrong, "weight": model.rows.mass[wrong], "confidence": _confidence(task, model, wrong)})
    rows["actual"], rows["predicted"] = _kinds(task, model, wrong)
    # Ties fall to the rows' content, not to their place in the file.
    ties = [cells.codes[wrong] for cells in model.shown.values()]
    sureness = np.nan_to_num(rows["confidence"].to_numpy())
    rows = rows.iloc[np.lexsort([*ties, model.y_pred[wrong], model.rows.y_true[wrong], -sureness])]

    kinds = rows.groupby(["actual", "predicted"])["weight"].sum().sort_values(ascending=False, kind="stable")
    order = kinds.index.tolist()
    of_weakest = [kind for kind in order if kind[0] == weakest] or [kind for kind in order if kind[1] == weakest]
    order = list(dict.fromkeys([order[0], *of_weakest[:1], *order]))
    rows["kind"] = pd.MultiIndex.from_tuples(order).get_indexer(pd.MultiIndex.from_frame(rows[["actual", "predicted"]]))
    rows["turn"] = rows.groupby("kind").cumcount()
    rows["is_rare"] = rows["kind"] >= max(_MOST_KINDS, most // 2)
    chosen = rows.sort_values(["is_rare", "turn", "kind"], kind="stable").head(most)
    chosen = chosen.sort_values(["confidence", "kind", "turn"], ascending=[False, True, True])
    return tuple(
        Example(
            *_spelled(task, model.rows.y_true[row], model.y_pred[row]),
            confidence=confidence,
            shown={column: cells[row] for column, cells in model.shown.items()},
        )
        for row, confidence in zip(chosen["row"].tolist(), chosen["confidence"].tolist(), strict=True)
    )


def _kinds(task: Task, model: Model, rows: Ints) -> tuple[Ints, Ints]:
    """Each mistake's true and predicted class. For sets, the first label missed and the first added, or -1."""
    y_true = model.rows.y_true[rows]
    y_pred = model.y_pred[rows]
    if task.kind.one_label:
        return y_true, y_pred
    pairs, pair = np.unique(np.column_stack([y_true, y_pred]), axis=0, return_inverse=True)
    kinds = []
    for true, predicted in ((_items(task, a), _items(task, b)) for a, b in pairs.tolist()):
        kinds.append([min((item[-1] for item in only), default=-1) for only in (true - predicted, predicted - true)])
    missed, added = np.array(kinds)[pair.ravel()].T
    return missed, added


def _confidence(task: Task, model: Model, rows: Ints) -> Floats:
    """How sure the model was of its answer. With label sets, of its surest wrong decision."""
    confidence = answer_confidence(task, model)
    if confidence is not None:
        return confidence[rows]
    scores = model.scores
    if scores is None or scores.probability is None:
        return np.full(len(rows), np.nan)
    given, true = (_flags(task, codes[rows])[list(scores.labels)] for codes in (model.y_pred, model.rows.y_true))
    sureness = np.where(given, scores.probability[:, rows], 1 - scores.probability[:, rows])
    return np.asarray(np.fmax.reduce(np.where(given != true, sureness, np.nan), axis=0))


def _flags(task: Task, codes: Ints) -> Flags:
    members = task.members(codes)
    flags = np.zeros((task.invalid + 1, len(codes)), bool)
    flags[members.label, members.row] = True
    return flags


def _items(task: Task, code: int) -> set[tuple[int, ...]]:
    """A set's labels, each after its start and end if it has them."""
    sets = task.sets
    assert sets is not None
    own = slice(sets.starts[code], sets.starts[code + 1])
    spans = [] if sets.spans is None else sets.spans[:, own].tolist()
    return set(zip(*spans, sets.labels[own].tolist(), strict=True))


def _spelled(task: Task, y_true: int, y_pred: int) -> tuple[str, str]:
    """The truth and the answer. In sets, what differs comes first, so that it outlasts any shortening."""
    if task.kind.one_label:
        return task.answer_names[y_true], task.answer_names[y_pred]
    true = _items(task, y_true)
    predicted = _items(task, y_pred)

    def item_name(item: tuple[int, ...]) -> str:
        *span, label = item
        return task.answer_names[label] + (f" [{span[0]}:{span[1]}]" if span else "")

    def listed(own: set[tuple[int, ...]], other: set[tuple[int, ...]]) -> str:
        return ", ".join(map(item_name, [*sorted(own - other), *sorted(own & other)])) or "(none)"

    return listed(true, predicted), listed(predicted, true)
