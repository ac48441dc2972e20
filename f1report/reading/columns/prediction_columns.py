"""The roles of all columns in a prediction file."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from f1report.options import Options
from f1report.reading.columns.guesses import holding_classes, refuse_lone_label, refuse_unrelated_truth
from f1report.reading.columns.id_column import id_column
from f1report.reading.columns.outputs import Search
from f1report.reading.columns.roles import (
    Roles,
    first_labels,
    free_columns,
    holds_words,
    twins,
)
from f1report.reading.columns.truth_columns import named_truth, own_truth, refuse_regression
from f1report.reading.spelling import Matcher
from f1report.reading.table import Table
from f1report.reading.vocabulary import EITHER, KNOWN, TRUTH, class_column, squash
from f1report.text import quoted

_NEITHER: Sequence[str | None] = (None,)


def prediction_roles(
    table: Table, tables: Sequence[Table], options: Options, labels: set[str], elsewhere: Roles | None
) -> Roles:
    """`labels` are the classes known so far, and `elsewhere` is the truth file's roles."""
    table.look_further(c for c in table.columns if squash(c) in KNOWN or "pred" in class_column(c)[0])
    row_id = id_column(table, tables, options)
    preds = [table.require(name, "--pred") for name in options.pred]
    scores = [table.require(name, "--score") for name in options.score if name]
    free = [column for column in free_columns(table, row_id, options) if column not in (*preds, *scores)]
    # Beside a truth file, a lone column is the prediction whatever its name, as in a Kaggle submission.
    repeated = named_truth(table, free)[:1] if preds or scores or free[1:] else []
    truths, flags = (repeated, {}) if elsewhere else own_truth(table, free, options)
    for column in truths:
        refuse_regression(table, column, options)
    labels = labels.union(flags.values(), *(first_labels(table, column) for column in truths))
    free = [column for column in free if column not in (*truths, *flags)]
    search = Search(
        table,
        options,
        Matcher(sorted(labels)),
        free,
        scores,
        elsewhere.truth if elsewhere else next(iter(truths), None),
    )
    if preds[1:]:
        truth = next(iter(truths), None)
        return Roles(row_id, truth, flags, search.one_model_each(preds), twins("--truth", truth, truths))
    found = preds or search.named_predictions(elsewhere)
    fractions = [column for column in found if search.is_score(column)]
    found = [column for column in found if column not in fractions]
    pairs = product(truths or _NEITHER, found or _NEITHER)
    truth, pred = max(pairs, key=lambda pair: _fit(table, labels, *pair))
    outputs = replace(search, free=[column for column in free if column not in found]).outputs(pred, fractions)
    if truth and not elsewhere and squash(truth) not in TRUTH:
        others = [c for c in (*free, *truths) if c not in (truth, *found) and table.sample(c) != table.sample(truth)]
        if pred and not options.truth and not truths[1:] and (squash(truth) == "class" or squash(truth) not in EITHER):
            among_features = squash(truth) not in EITHER or (pred == "prediction_label" and bool(others[1:]))
            refuse_unrelated_truth(table, truth, pred, others, among_features)
            if squash(truth) not in EITHER:
                table.notes.append(f"has no column named as the truth. {quoted(truth)} fits the answers, and was used.")
        if not pred and squash(truth) in EITHER:
            rivals = [] if options.truth and scores else holding_classes(table, others, search.classes)
            refuse_lone_label(table, truth, outputs[0], rivals, confirmed=bool(options.truth))
    return Roles(row_id, truth, flags, outputs, twins("--truth", truth, truths) + twins("--pred", pred, found))


def _fit(table: Table, labels: set[str], truth: str | None, pred: str | None) -> tuple[bool, ...]:
    """Of an index and its name, prefer the pair that can be compared, and then the names."""
    comparable = pred is None or bool(first_labels(table, pred) & (first_labels(table, truth) if truth else labels))
    return comparable, *(holds_words(table, column) for column in (truth, pred) if column)
