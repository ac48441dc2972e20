"""Checks on a role that was given by a weak name or by position, where a wrong guess would go unnoticed."""

from collections import Counter
from operator import eq

import numpy as np

from f1report.reading.cells import numbers
from f1report.reading.columns.roles import Output, first_labels
from f1report.reading.dependence import BEYOND_DOUBT, CHANCE, dependence
from f1report.reading.spelling import Matcher
from f1report.reading.table import Table
from f1report.text import quoted

_FEWEST_ROWS = 50  # to tell agreement from chance
_CANDIDATES = 200  # columns
_SLIGHT = 0.2


def holding_classes(table: Table, columns: list[str], classes: Matcher) -> list[str]:
    """The columns whose cells are mostly classes, and not all the same one."""
    found = []
    for column in columns[-_CANDIDATES:]:
        codes = list(map(classes.find, table.sample(column, 100)))
        if 2 * codes.count(None) < len(codes) and len(set(codes) - {None}) > 1:
            found.append(column)
    return found


def refuse_lone_label(table: Table, label: str, output: Output, rivals: list[str], confirmed: bool) -> None:
    """Scores that are all 0.5 or more are the confidence in an answer. `rivals` are other columns of classes."""
    if output.pred or not output.scores or not output.scores.lone or output.scores.width:
        return
    scores = numbers(table.head[next(iter(output.scores.labels))])
    if ((scores < 0.5) | (np.isfinite(scores) & (scores > 1))).any():
        return
    if rivals:
        raise table.error(
            f"every score is 0.5 or more, as the confidence in an answer is, and both {quoted(label)} and "
            f"{quoted(rivals[0])} hold classes. Name the answers with --pred, and the true labels with --truth."
        )
    if not confirmed:
        raise table.error(
            f"{quoted(label)} looks like a prediction, since every score is 0.5 or more. "
            f"Give the true labels with --truth-file, or confirm with --truth {quoted(label)}."
        )


def refuse_unrelated_truth(table: Table, truth: str, pred: str, others: list[str], among_features: bool) -> None:
    """A feature may be called Class, or stand where PyCaret puts the target."""
    said = table.first_cells(pred)

    def link(column: str) -> float:
        return dependence(said, table.first_cells(column))

    rivals = holding_classes(table, others, Matcher(first_labels(table, pred)))
    if len(said) < _FEWEST_ROWS or not (rivals or among_features) or len(set(said)) < 2:
        return
    best = max(rivals, key=link, default=None)
    outdone = best is not None and link(truth) < CHANCE and link(best) > BEYOND_DOUBT
    if outdone or (among_features and _agreement(said, table.first_cells(truth)) < _SLIGHT):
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
