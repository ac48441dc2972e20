"""The true labels: in a file of their own, or beside the predictions."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from operator import eq
from typing import NamedTuple

import numpy as np

from f1report.options import Options
from f1report.reading import names
from f1report.reading.cells import numbers
from f1report.reading.preview import Preview
from f1report.reading.roles.column import Column, called, classes_in, holding_classes, listed, not_found, of_kind
from f1report.reading.spelling import Matcher, as_code, is_fraction
from f1report.text import quoted

_FEWEST_ROWS = 50  # to tell agreement from chance
_SLIGHT = 0.2  # of Cohen's kappa


class Truth(NamedTuple):
    """The candidates for one column of labels, or else a 0/1 column for each label."""

    columns: Sequence[Column] = ()
    flags: Sequence[Column] = ()

    @property
    def labels(self) -> dict[str, str]:
        """The label that each flag is for."""
        worded = of_kind(self.flags, "truth", "label")
        return {flag.name: names.parsed(flag.name).stem if flag in worded else flag.name for flag in self.flags}


def in_truth_file(preview: Preview, free: list[Column], theirs: list[Column]) -> Truth:
    """`theirs` are the columns of the prediction files."""
    stems = {column.stem for column in theirs}
    shared = [column for column in free if column.stem in stems]
    found = called(free, names.TRUTH) or called(free, names.EITHER)
    if sum(column.holds_flags for column in shared) > 1:
        flags = [column for column in free if column.holds_flags]
        if set(found) <= set(flags) and len(flags) > 2 * len(found):  # one of several labels may be called "target"
            return Truth(flags=flags)
    if found := found or of_kind(free, "truth"):
        return Truth(sorted(found, key=lambda column: not column.holds_words))
    # The one column that there is, or that has the predicted classes, or that a submission shares, as on Kaggle.
    predictions = [column for column in called(theirs, names.PREDICTION) if not column.holds_fractions]
    answers = classes_in(predictions)
    alike = holding_classes(free, answers) if all(as_code(label) is None for label in answers.classes) else []
    for only in (free, alike if predictions else shared):
        if len(only) == 1:
            return Truth(only)
    raise not_found(preview, "true labels", "--truth")


def named_truth(free: list[Column]) -> list[Column]:
    """The columns with a name for the truth. One called True or gold may hold that class's probability."""
    return [column for column in called(free, names.TRUTH) if not column.holds_fractions]


def beside_predictions(preview: Preview, free: list[Column], outputs: list[Column]) -> Truth:
    """`outputs` are the columns that may be predictions or scores."""
    exact = named_truth(free) or ([] if preview.find("False") else called(free, names.TRUTH))
    predictions = called(outputs, names.PREDICTION)
    partners = of_kind(outputs, "prediction") if exact else of_kind(outputs, *names.SCORE_KINDS)
    stems = {column.stem for column in partners}
    worded = of_kind(free, "truth", "label")
    paired = [column for column in worded if column.stem in stems]
    if predictions and called(free, names.EITHER) and not exact:
        paired = []
    if exact and (predictions or not paired):
        return Truth(exact)
    if called(outputs, names.PROBABILITY) and len(paired) == 1:  # the score may be for either task
        paired = exact + paired
    if len(paired) > 1 and all(column.holds_flags and column.kind for column in paired):
        return Truth(flags=[column for column in worded if column.holds_flags])
    if len(paired) > 1:
        raise preview.error(f"{listed(paired)} are each the truth of a task. Choose with --truth.")
    return Truth(paired or _weakly_named(preview, free, predictions, called(outputs, names.PROBABILITY)))


def _weakly_named(
    preview: Preview, free: list[Column], predictions: list[Column], scores: list[Column]
) -> list[Column]:
    answers = classes_in(predictions)
    unknown = [column for column in free if column.plain not in names.KNOWN]
    if predictions and (target := _pycaret_target(free)):
        return [_confirmed(target, predictions[0])]
    stems = {column.stem for column in of_kind(free, "prediction")}
    if weak := called(free, names.WEAK_TRUTH):
        classes = classes_in([weak[0], *predictions])
        rivals = holding_classes([column for column in of_kind(free, "truth") if column.stem not in stems], classes)
        if not predictions and not scores:
            return weak + rivals
        if [column.plain for column in weak] == ["class"]:
            rivals = holding_classes(unknown, classes)
        if rivals and weak[0].cells:
            _confirmed(weak[0], (predictions or scores)[0], rivals)
        return weak
    alike = holding_classes(unknown, answers)
    if found := [*of_kind(free, "truth"), *called(unknown, stems)] or called(alike, ("y", "references")):
        return found
    if len(alike) == 1 and _are_words(answers):
        return [_confirmed(alike[0], predictions[0])]
    perhaps = f" (perhaps {listed(alike)})" if alike else ""
    raise not_found(preview, "true labels", f"--truth{perhaps}, or its file with --truth-file")


def _are_words(classes: Matcher) -> bool:
    """Whether no class is a number, a letter, or the yes or no that any feature may hold."""
    return all(as_code(c) is None and len(c) > 1 and c.casefold() not in ("yes", "no") for c in classes.classes)


def _pycaret_target(free: list[Column]) -> Column | None:
    """The column before PyCaret's prediction, if it holds the predicted classes and few others."""
    for before, column in pairwise(free):
        if column.name == "prediction_label" and before.labels & column.labels:
            return before if before.holds_words or len(before.labels) <= 2 * len(column.labels) else None
    return None


def _confirmed(truth: Column, prediction: Column, rivals: Sequence[Column] | None = None) -> Column:
    """The truth, if the predictions agree with it beyond chance or, given rivals, about as well as with any of them."""
    measure = _correlation if prediction.holds_fractions and not prediction.width else _kappa
    agreement = {column: measure(column, prediction) for column in (truth, *(rivals or ()))}
    best = max(agreement, key=agreement.__getitem__)
    needed = _SLIGHT if rivals is None else agreement[best] - _SLIGHT
    if len(truth.cells) >= _FEWEST_ROWS and agreement[truth] < needed:
        cause = "barely above chance" if best == truth else f"far better with {quoted(best.name)}"
        raise truth.preview.error(
            f"{quoted(truth.name)} may be a feature, since the predictions agree {cause}. "
            "Name the true labels with --truth, or their file with --truth-file."
        )
    return truth


def _kappa(truth: Column, prediction: Column) -> float:
    classes = classes_in([truth])
    y_true, y_pred = (list(map(classes.find, column.preview.cells(column.name))) for column in (truth, prediction))
    counts = Counter(y_true)
    chance = sum(counts[code] for code in y_pred) / len(y_pred) ** 2
    return (sum(map(eq, y_pred, y_true)) / len(y_pred) - chance) / (1 - chance) if chance < 1 else 1


def _correlation(truth: Column, score: Column) -> float:
    """How closely a score follows one of the truth's labels, in either direction."""
    y_score = numbers(score.preview.head[score.name], score.preview.separator)
    is_first = np.array([cell == truth.cells[0] for cell in truth.preview.cells(truth.name)])
    known = np.isfinite(y_score[: len(is_first)])
    both = np.array([is_first[known], y_score[: len(is_first)][known]])
    return float(abs(np.corrcoef(both)[0, 1])) if np.ptp(both, axis=1).all() else 0


def refuse_other_content(truth: Column, options: Options) -> None:
    """Stop on a truth of measurements, or on the row numbers that SAS calls Obs."""
    distinct = set(truth.cells)
    are_fractions = 2 * sum(map(is_fraction, distinct)) > len(distinct) and not options.multilabel  # 1,2 may be a set
    if are_fractions and len(distinct) > max(len(truth.cells) / 2, 3):
        raise truth.preview.error(
            f"{quoted(truth.name)} holds fractions that mostly differ, so this looks like regression. "
            "f1report judges classifiers; if another column has the true classes, name it with --truth."
        )
    if truth.plain == "obs" and not options.truth and truth.is_unique and truth.holds_numbers:
        cause = f"{quoted(truth.name)} never repeats, so it may number the rows"
        raise truth.preview.error(f"{cause}. Name the true labels with --truth.")
