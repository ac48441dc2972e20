"""The true labels: in a file of their own, or beside the predictions."""

from collections.abc import Sequence

from f1report.options import Options
from f1report.reading.columns.id_column import id_column
from f1report.reading.columns.roles import (
    Roles,
    first_labels,
    free_columns,
    holding_classes,
    holds_words,
    kaggle_usage,
    named,
    not_found,
    twins,
)
from f1report.reading.columns.score_columns import holds_flags, holds_scores
from f1report.reading.spelling import Matcher, as_code, is_fraction
from f1report.reading.table import Table
from f1report.reading.vocabulary import EITHER, KNOWN, PREDICTION, TRUTH, class_column, squash, true_label
from f1report.text import listing, quoted


def truth_file_roles(table: Table, tables: Sequence[Table], options: Options) -> Roles:
    row_id, usage = id_column(table, tables, options), kaggle_usage(table)
    free = [column for column in free_columns(table, row_id, options) if column != usage]
    theirs = {squash(name) for t in tables if t is not table for c in t.columns for name in (c, class_column(c)[1])}
    shared = {c: label for c in free if squash(label := true_label(c) or c) in theirs}
    flags = {c: true_label(c) or c for c in free if holds_flags(table, c)}
    found = [table.require(options.truth, "--truth")] if options.truth else named(free, TRUTH) or named(free, EITHER)
    among_labels = set(found) <= set(flags) and len(flags) > 2 * len(found)  # one of several may be called "target"
    if len(flags.keys() & shared) > 1 and not options.truth and among_labels:
        return Roles(row_id, truth_flags=flags)
    found = found or (free if len(free) == 1 else _unnamed_truth(table, free, [*shared], tables))
    if not found:
        raise not_found(table, "true labels", "--truth")
    truth = max(found, key=lambda column: holds_words(table, column))
    refuse_regression(table, truth, options)
    return Roles(row_id, truth, twins=twins("--truth", truth, found))


def _unnamed_truth(table: Table, free: list[str], shared: list[str], tables: Sequence[Table]) -> list[str]:
    """The one column with the predicted classes. Else the one that the predictions share, as in a Kaggle solution."""
    said = [(other, column) for other in tables if other is not table for column in named(other.columns, PREDICTION)]
    alike = holding_classes(table, free, Matcher(set().union(*(first_labels(*column) for column in said))))
    if alike and all(map(_is_common, labels := first_labels(table, alike[0]))):  # any feature may hold those
        alike = [column for column in free if column in alike or len(first_labels(table, column)) == len(labels)]
    found = alike if alike or not all(holds_scores(*column) for column in said) else shared
    return found if len(found) == 1 else []


def named_truth(table: Table, free: list[str]) -> list[str]:
    """A column called True or gold may hold that class's probability."""
    return [column for column in named(free, TRUTH) if not holds_scores(table, column)]


def own_truth(table: Table, free: list[str], options: Options) -> tuple[list[str], dict[str, str]]:
    """The candidates for the truth, or else a 0/1 column per label."""
    if options.truth:
        return [table.require(options.truth, "--truth")], {}
    if found := named_truth(table, free) or ([] if table.find("False") else named(free, TRUTH)):
        return found, {}
    predicted = {squash(label) for prefix, label in map(class_column, free) if prefix}
    flags = {c: label for c in free if (label := true_label(c)) and holds_flags(table, c)}
    if len(predicted.intersection(map(squash, flags.values()))) > 1:
        return [], flags
    if found := _pycaret_target(table, free) or named(free, EITHER):
        return found, {}
    answers = Matcher({label for column in named(free, PREDICTION) for label in first_labels(table, column)})
    alike = holding_classes(table, [column for column in free if squash(column) not in KNOWN], answers)
    # H2O and tidymodels put their answers beside the data, where the target keeps its name. But any feature may hold
    # numbers, or yes and no.
    by_tool = {"predict", ".pred_class"} & set(free) and len(alike) == 1 and not any(map(_is_common, answers.classes))
    if found := alike if by_tool else named(alike, ["y", "references"]):
        return found, {}
    perhaps = f" (perhaps {listing(map(quoted, alike), 3)})" if alike else ""
    raise not_found(table, "true labels", f"--truth{perhaps}, or its file with --truth-file")


def _is_common(label: str) -> bool:
    return as_code(label) is not None or len(label) == 1 or label.casefold() in ("yes", "no")


def _pycaret_target(table: Table, free: list[str]) -> list[str]:
    """PyCaret puts its prediction right after the target, which keeps its own name."""
    if "prediction_label" not in free[1:]:
        return []
    before = free[free.index("prediction_label") - 1]
    truth, answers = first_labels(table, before), first_labels(table, "prediction_label")
    # Numbers could be a feature's, in a table that has no target.
    fits = answers & truth if holds_words(table, before) else answers <= truth and len(truth) <= 2 * len(answers)
    return [before] if fits else []


def refuse_regression(table: Table, truth: str, options: Options) -> None:
    distinct = set(sample := table.sample(truth))
    fractions = 2 * sum(map(is_fraction, distinct)) > len(distinct) and not options.multilabel  # 1,2 may be a set
    if fractions and len(distinct) > max(len(sample) / 2, 3):
        raise table.error(
            f"{quoted(truth)} holds fractions that mostly differ, so this looks like regression. "
            "f1report judges classifiers; if another column has the true classes, name it with --truth."
        )
