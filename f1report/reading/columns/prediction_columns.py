"""The roles of all columns in a prediction file."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from f1report.options import Options
from f1report.reading.columns.guesses import check_guesses
from f1report.reading.columns.id_column import id_column
from f1report.reading.columns.outputs import Search
from f1report.reading.columns.roles import Roles, first_labels, free_columns, holds_words, twins
from f1report.reading.columns.truth_columns import named_truth, own_truth, refuse_regression
from f1report.reading.spelling import Matcher
from f1report.reading.table import Table
from f1report.reading.vocabulary import KNOWN, class_column, squash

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
    truth = next(iter(truths), None)
    search = Search(table, options, Matcher(sorted(labels)), free, scores, elsewhere.truth if elsewhere else truth)
    if preds[1:]:
        return Roles(row_id, truth, flags, search.one_model_each(preds), twins("--truth", truth, truths))
    found = preds or search.named_predictions(elsewhere)
    fractions = [column for column in found if search.is_score(column)]
    found = [column for column in found if column not in fractions]
    pairs = product(truths or _NEITHER, found or _NEITHER)
    truth, pred = max(pairs, key=lambda pair: _fit(table, labels, *pair))
    outputs = replace(search, free=[column for column in free if column not in found]).outputs(pred, fractions)
    check_guesses(search, None if elsewhere else truth, outputs[0], [c for c in truths if c != truth])
    return Roles(row_id, truth, flags, outputs, twins("--truth", truth, truths) + twins("--pred", pred, found))


def _fit(table: Table, labels: set[str], truth: str | None, pred: str | None) -> tuple[bool, ...]:
    """Of an index and its name, prefer the pair that can be compared, and then the names."""
    comparable = pred is None or bool(first_labels(table, pred) & (first_labels(table, truth) if truth else labels))
    return comparable, *(holds_words(table, column) for column in (truth, pred) if column)
