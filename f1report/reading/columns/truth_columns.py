"""The true labels: in a file of their own, or beside the predictions."""

from collections.abc import Sequence

from f1report.options import Options
from f1report.reading.columns.id_column import id_column
from f1report.reading.columns.roles import Roles, first_labels, free_columns, holds_words, named, not_found, twins
from f1report.reading.columns.score_columns import holds_flags
from f1report.reading.spelling import is_fraction
from f1report.reading.table import Table
from f1report.reading.vocabulary import EITHER, TRUTH, class_column, squash, true_label
from f1report.text import quoted


def truth_file_roles(table: Table, tables: Sequence[Table], options: Options) -> Roles:
    row_id = id_column(table, tables, options)
    free = free_columns(table, row_id, options)
    theirs = {squash(name) for t in tables if t is not table for c in t.columns for name in (c, class_column(c)[1])}
    shared = {c: label for c in free if squash(label := true_label(c) or c) in theirs}
    flags = {c: label for c, label in shared.items() if holds_flags(table, c)}
    found = [table.require(options.truth, "--truth")] if options.truth else named(free, TRUTH) or named(free, EITHER)
    if len(flags) > 1 and not options.truth and set(found) <= set(flags):
        return Roles(row_id, truth_flags=flags)
    # Otherwise the only column, or the only one that the predictions have too, as in a Kaggle solution.
    found = found or (free if len(free) == 1 else list(shared) if len(shared) == 1 else [])
    if not found:
        raise not_found(table, "true labels", "--truth")
    truth = max(found, key=lambda column: holds_words(table, column))
    refuse_regression(table, truth)
    return Roles(row_id, truth, twins=twins("--truth", truth, found))


def own_truth(table: Table, free: list[str], options: Options) -> tuple[list[str], dict[str, str]]:
    """The candidates for the truth, or else a 0/1 column per label."""
    if options.truth:
        return [table.require(options.truth, "--truth")], {}
    if found := named(free, TRUTH):
        return found, {}
    predicted = {squash(label) for prefix, label in map(class_column, free) if prefix}
    flags = {c: label for c in free if (label := true_label(c)) and squash(label) in predicted}
    if len(flags) > 1 and all(holds_flags(table, column) for column in flags):
        return [], flags
    if found := named(free, EITHER) or _pycaret_target(table, free):
        return found, {}
    raise not_found(table, "true labels", "--truth, or its file with --truth-file")


def _pycaret_target(table: Table, free: list[str]) -> list[str]:
    """PyCaret puts its prediction right after the target, which keeps its own name."""
    if "prediction_label" not in free[1:]:
        return []
    before = free[free.index("prediction_label") - 1]
    truth, answers = first_labels(table, before), first_labels(table, "prediction_label")
    return [before] if answers <= truth and len(truth) <= 2 * len(answers) else []


def refuse_regression(table: Table, truth: str) -> None:
    distinct = set(sample := table.sample(truth))
    if len(distinct) > max(len(sample) / 2, 4) and 2 * sum(map(is_fraction, distinct)) > len(distinct):
        raise table.error(
            f"{quoted(truth)} holds fractions that mostly differ, so this looks like regression. "
            "f1report judges classifiers; if another column has the true classes, name it with --truth."
        )
