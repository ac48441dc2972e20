"""Checks on a role that was given by a weak name or by position, where a wrong guess would go unnoticed."""

from collections import Counter
from operator import eq

import numpy as np

from f1report.reading.cells import numbers
from f1report.reading.columns.outputs import Search
from f1report.reading.columns.roles import Output, first_labels, holding_classes
from f1report.reading.dependence import BEYOND_DOUBT, CHANCE, dependence
from f1report.reading.spelling import Matcher
from f1report.reading.table import Table
from f1report.reading.vocabulary import EITHER, TRUTH, squash
from f1report.text import quoted

_FEWEST_ROWS = 50  # to tell agreement from chance
_SLIGHT = 0.2


def check_guesses(search: Search, truth: str | None, output: Output, twins: list[str]) -> None:
    """`truth` is None if it is in another file, and `twins` are other candidates for it."""
    table, options, name = search.table, search.options, squash(truth or "")
    if name in TRUTH:
        return
    others = [c for c in (*search.free, *twins) if c != output.pred]
    if not output.pred and (not truth or name in EITHER) and _is_confidence(table, output):
        confirmed = bool(options.truth or not truth)
        if not (confirmed and search.given_scores):
            _refuse_unused_answers(table, truth, holding_classes(table, others, search.classes))
        if truth and not confirmed:
            raise table.error(
                f"{quoted(truth)} looks like a prediction, since every score is 0.5 or more. "
                f"Give the true labels with --truth-file, or confirm with --truth {quoted(truth)}."
            )
    if truth and output.pred and not options.truth and not twins and (name == "class" or name not in EITHER):
        among_features = name != "class" or (output.pred == "prediction_label" and bool(others[1:]))
        _refuse_unrelated_truth(table, truth, output.pred, others, among_features)
        if name != "class":
            table.notes.append(f"has no column named as the truth. {quoted(truth)} fits the answers, and was used.")


def _is_confidence(table: Table, output: Output) -> bool:
    """A lone score that is always 0.5 or more is the confidence in some answer."""
    if not output.scores or not output.scores.lone or output.scores.width:
        return False
    scores = numbers(table.head[next(iter(output.scores.labels))])
    return not ((scores < 0.5) | (np.isfinite(scores) & (scores > 1))).any()


def _refuse_unused_answers(table: Table, truth: str | None, rivals: list[str]) -> None:
    for rival in rivals:
        if not truth or table.sample(rival) != table.sample(truth):
            raise table.error(
                f"every score is 0.5 or more, as the confidence in an answer is, and {quoted(rival)} holds classes. "
                f"Name the answers with --pred{', and the true labels with --truth' if truth else ''}. "
                "If the scores alone decide, name them with --score."
            )


def _refuse_unrelated_truth(table: Table, truth: str, pred: str, others: list[str], among_features: bool) -> None:
    """A feature may be called Class, or stand where PyCaret puts the target."""
    said = table.first_cells(pred)

    def link(column: str) -> float:
        return dependence(said, table.first_cells(column))

    rivals = holding_classes(table, others, Matcher(first_labels(table, pred)))
    if len(said) < _FEWEST_ROWS or not (rivals or among_features) or len(set(said)) < 2:
        return
    own, best = link(truth), max(rivals, key=link, default=None)
    outdone = best is not None and own < CHANCE and link(best) > BEYOND_DOUBT
    enough = 0 if own > BEYOND_DOUBT else _SLIGHT
    if outdone or (among_features and _agreement(said, table.first_cells(truth)) < enough):
        better = f" They agree far better with {quoted(best)}." if best and outdone else ""
        raise table.error(
            f"{quoted(truth)} may be a feature, since the predictions agree with it barely above chance.{better} "
            "Name the true labels with --truth, or their file with --truth-file."
        )


def _agreement(said: list[str], truth: list[str]) -> float:
    """The share of the way from chance to always."""
    classes = Matcher(set(truth))
    one, other = (list(map(classes.find, cells)) for cells in (said, truth))
    counts = Counter(other)
    chance = sum(counts[cell] for cell in one) / len(one) ** 2
    return (sum(map(eq, one, other)) / len(one) - chance) / (1 - chance) if chance < 1 else 1
