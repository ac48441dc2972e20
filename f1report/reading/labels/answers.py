"""Checks on what a model answered, and an account of the answers that are no class."""

from collections.abc import Callable
from operator import eq

import numpy as np
import pandas as pd

from f1report.array_types import Ints
from f1report.errors import InputError
from f1report.predictions import Scores
from f1report.reading.cells import GAPS
from f1report.reading.columns.roles import holding_classes
from f1report.reading.labels.classes import Classes, Frequencies
from f1report.reading.rows.parts import Part
from f1report.reading.spelling import as_code, as_number
from f1report.reading.vocabulary import INDEX
from f1report.text import listing, quoted

_OFTEN = 0.1  # of the rows
_SHORT = 30  # characters; a longer answer may be a user's private text
_NAMED = 5


def stray_answers(
    source: str, classes: Classes, answers: Frequencies, code: Callable[[str], int | None]
) -> dict[str, int]:
    """The short, repeated answers that are no class. Refuses answers that are in another vocabulary altogether."""
    stray = {text: count for text, count in answers.items() if code(text) == len(classes.names)}
    unsaid = set(range(len(classes.names))) - set(map(code, answers))
    known = f"the classes are {listing(map(quoted, classes.names))}"
    if len(unsaid) == len(classes.names):
        if not stray:
            raise InputError(f"{source}: every prediction is empty. Name the right column with --pred.")
        raise InputError(
            f"{source}: no prediction matches a class: {known}, and the predictions are "
            f"{listing(map(quoted, stray), 4)}. If one side holds indices, give their names with --class-names. "
            "Otherwise check --truth and --pred."
        )
    numbers = {text: count for text, count in stray.items() if as_number(text) is not None}
    if len(numbers) > max(len(classes.names), 5) and 2 * sum(numbers.values()) > sum(answers.values()):
        raise InputError(
            f"{source}: most predictions are numbers that are no class ({known}). "
            "If they are scores, name the column with --score and give a --threshold."
        )
    if unsaid and numbers and None not in map(as_number, classes.names):
        commonest, count = max(numbers.items(), key=lambda item: item[1])
        if count >= max(2, _OFTEN * sum(answers.values())) or _shifted(classes, unsaid, numbers):
            raise InputError(
                f"{source}: the codes look shifted: {known}, but {quoted(classes.names[min(unsaid)])} is never "
                f"predicted, and {quoted(commonest)} is. Say what each predicted code stands for with --class-names, "
                f"or add --missing={quoted(commonest)} if it means no answer."
            )
    repeated = sorted((-count, text) for text, count in stray.items() if count > 1 and len(text) <= _SHORT)
    return {text: stray[text] for _, text in repeated[:_NAMED]}


def _shifted(classes: Classes, unsaid: set[int], numbers: Frequencies) -> bool:
    """One end of the codes is never predicted, and the number just past the other end is. With many classes, that is
    never a large share of the rows."""
    first, last = (as_number(name) or 0 for name in (classes.names[0], classes.names[-1]))
    said = set(map(as_number, numbers))
    return (len(classes.names) - 1 in unsaid and first - 1 in said and first > 0) or (0 in unsaid and last + 1 in said)


def refuse_copy_of_truth(part: Part, column: str, truth: Ints, scores: Scores | None, classes: Classes) -> None:
    """For a column such as `label` that has every answer right."""
    table, confirm = part.table, f"confirm with --pred {quoted(column)}"
    unused = [other for other in table.columns if other not in part.used and other != INDEX]
    right = list(map(classes.matcher.find, table.first_cells(column)))
    # Any feature may hold 0 and 1, so numbers must also follow the truth.
    least = 0.6 if all(as_code(name) is not None for name in classes.names) else 0
    rivals = [
        other
        for other in holding_classes(table, unused, classes.matcher)
        if least <= np.mean(list(map(eq, right, map(classes.matcher.find, table.first_cells(other))))) < 1
    ]
    if rivals:
        raise InputError(
            f"{part.title}: {quoted(column)} equals the truth in every row, so it looks like a copy, and "
            f"{quoted(rivals[0])} holds classes too. Name the predictions with --pred, or {confirm}."
        )
    if scores is None or scores.probability is None or len(scores.labels) < 2:
        return
    if (np.array(scores.labels)[scores.probability.argmax(axis=0)] != truth).any():
        raise InputError(
            f"{part.title}: {quoted(column)} equals the truth in every row, but the scores do not, so it looks like a "
            f"copy of the truth. Leave out --truth-file, or {confirm}."
        )


def refuse_row_per_class(part: Part, column: str, said: Frequencies) -> None:
    """For a column such as `class`, in a table that lists every class for every id."""
    if part.ids is None or part.answers is None or part.scores is None or len(said) < 2 or len(set(said.values())) > 1:
        return
    pairs = pd.DataFrame({"id": part.ids, "class": part.answers.codes})
    if pairs["id"].nunique() * len(said) == part.size > len(said) and not pairs.duplicated().any():
        raise InputError(
            f"{part.title}: each id has a row for every value of {quoted(column)}, so that is no prediction. "
            f"Give each class a column of scores, or confirm with --pred {quoted(column)}."
        )


def refuse_unpredicted_gaps(classes: Classes, answers: set[str]) -> None:
    """NA and its like are a class only if models predict it..."""
    predicted = set(map(classes.matcher.find, answers)) if classes.doubtful else set()
    for label in classes.doubtful:
        # Codes that are shifted have a message of their own.
        shifted = label == "-1" and any(as_number(a) is not None and classes.matcher.find(a) is None for a in answers)
        if classes.names.index(label) not in predicted and not shifted:
            raise _ambiguous_gap(classes, label)


def refuse_unconfused_gaps(classes: Classes, coded: list[tuple[Ints, Ints]]) -> None:
    """...and, for the commonest spellings, sometimes confuse it with another class."""
    for label in (label for label in classes.doubtful if label in GAPS):
        code, invalid = classes.names.index(label), len(classes.names)
        if not any(np.any(((truth == code) != (answers == code)) & (answers < invalid)) for truth, answers in coded):
            raise _ambiguous_gap(classes, label)


def _ambiguous_gap(classes: Classes, label: str) -> InputError:
    return InputError(
        f"{classes.source}: the truth holds {quoted(label)}, which may be a class or mean that there is no label. "
        f"Add --missing={quoted(label)} to leave those rows out, or --missing '' to keep it as a class."
    )
