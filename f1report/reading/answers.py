"""Checks on what a model answered: it must speak the truth's language, and not be a copy of the truth."""

from collections.abc import Callable, Collection, Sequence

import numpy as np
import pandas as pd

from f1report.array_types import Ints
from f1report.errors import InputError
from f1report.reading.classes import COMMON_GAPS, Classes, Frequencies
from f1report.reading.extract import refuse_wordy_answers
from f1report.reading.spelling import as_number
from f1report.reading.tables import ModelTable
from f1report.text import listing, quoted

_OFTEN = 0.1  # of the rows


def invalid_answers(
    source: str, classes: Classes, answers: Frequencies, code: Callable[[str], int | None], has_sets: bool = False
) -> dict[str, int]:
    """The answers that are no class, and how often each was given. Another vocabulary altogether stops the run."""
    invalid = {text: count for text, count in answers.items() if code(text) == len(classes.names)}
    never_given = set(range(len(classes.names))) - set(map(code, answers))
    numbers = {text: count for text, count in invalid.items() if as_number(text) is not None}
    rows = sum(answers.values())
    known = f"the classes are {listing(map(quoted, classes.names))}"
    if not classes.options.extract and not has_sets:
        refuse_wordy_answers(source, {t: n for t, n in invalid.items() if t not in numbers}, rows, classes.names)
    if len(never_given) == len(classes.names):
        if not invalid:
            cause = "--extract finds a class in no answer" if classes.options.extract else "every prediction is empty"
            raise InputError(f"{source}: {cause}. Name the right column with --pred.")
        raise InputError(
            f"{source}: no prediction matches a class: {known}, and the predictions are "
            f"{listing((quoted(text, 40) for text in invalid), 4)}. If one side holds indices, give their names with "
            "--class-names. Otherwise check --truth and --pred."
        )
    if len(numbers) > max(len(classes.names), 5) and 2 * sum(numbers.values()) > rows:
        raise InputError(
            f"{source}: most predictions are numbers that are no class ({known}). "
            "If they are scores, name the column with --score and give a --threshold."
        )
    if never_given and numbers and None not in map(as_number, classes.names):
        commonest = max(numbers, key=numbers.__getitem__)
        if numbers[commonest] >= max(2, _OFTEN * rows) or _is_shifted(classes, never_given, numbers):
            raise InputError(
                f"{source}: the codes look shifted: {known}, but {quoted(classes.names[min(never_given)])} is never "
                f"predicted, and {quoted(commonest)} is. Say what each predicted code stands for with --class-names, "
                f"or add --missing={quoted(commonest)} if it means no answer."
            )
    return invalid


def _is_shifted(classes: Classes, never_given: set[int], numbers: Frequencies) -> bool:
    """Whether one end of the codes is never predicted, and the number just past the other end is."""
    first = as_number(classes.names[0]) or 0
    last = as_number(classes.names[-1]) or 0
    given = set(map(as_number, numbers))
    is_one_lower = len(classes.names) - 1 in never_given and first - 1 in given and first > 0
    return is_one_lower or (0 in never_given and last + 1 in given)


def refuse_other_meanings(table: ModelTable, y_true: Ints, y_pred: Ints, blank: int) -> None:
    """Stop if a prediction called `label` or the like is a copy of the truth, or lists every class for every id."""
    column = quoted(table.columns.prediction or "")
    if table.columns.may_be_truth and ((y_true == y_pred) | (y_pred == blank)).all():
        raise InputError(
            f"{table.title}: {column} never differs from the truth, so it looks like a copy of the truth. "
            f"Name the predictions with --pred or --score, or confirm with --pred {column}."
        )
    if table.ids is None or table.scores is None:
        return
    pairs = pd.DataFrame({"id": table.ids, "class": y_pred})
    classes = pairs["class"].nunique()
    if pairs["id"].nunique() * classes == table.size > classes > 1 and not pairs.duplicated().any():
        raise InputError(
            f"{table.title}: each id has a row for every value of {column}, so that is no prediction. "
            f"Give each class a column of scores, or confirm with --pred {column}."
        )


def refuse_unpredicted_gaps(classes: Classes, answers: Collection[str]) -> None:
    """Stop on NA and its like in the truth, unless a model predicts it."""
    for label in classes.possible_gaps():
        # Codes that are shifted have a message of their own.
        is_shifted = label == "-1" and any(as_number(a) is not None and a not in classes.matcher for a in answers)
        if classes.names.index(label) not in map(classes.matcher.find, answers) and not is_shifted:
            raise _ambiguous_gap(classes, label)


def refuse_unconfused_gaps(classes: Classes, coded: Sequence[tuple[Ints, Ints]]) -> None:
    """Stop on a common spelling of a gap that no model confuses with a class: NA beside NA is no right answer."""
    for label in classes.possible_gaps() if coded else ():
        code = classes.names.index(label)
        confusions = (
            ((y_true == code) != (y_pred == code)) & (y_pred < len(classes.names)) for y_true, y_pred in coded
        )
        if label in COMMON_GAPS and not any(map(np.any, confusions)):
            raise _ambiguous_gap(classes, label)


def _ambiguous_gap(classes: Classes, label: str) -> InputError:
    return InputError(
        f"{classes.source}: the truth holds {quoted(label)}, which may be a class or mean that there is no label. "
        f"Add --missing={quoted(label)} to leave those rows out, or --missing= to keep it as a class."
    )
