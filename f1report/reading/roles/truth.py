"""The true labels: in a file of their own, or beside the predictions."""

from collections import Counter
from collections.abc import Sequence
from operator import eq
from typing import NamedTuple

from f1report.options import Options
from f1report.reading import names
from f1report.reading.names import named, normalised, parsed, stem
from f1report.reading.preview import Preview
from f1report.reading.roles.content import (
    first_labels,
    holding_classes,
    holds_flags,
    holds_scores,
    holds_words,
    is_unique,
    not_found,
)
from f1report.reading.spelling import Matcher, as_code, is_fraction
from f1report.text import listing, quoted

_FEWEST_ROWS = 50  # to tell agreement from chance
_SLIGHT = 0.2  # of Cohen's kappa


class Truth(NamedTuple):
    """The candidates for one column of labels, or else a 0/1 column for each label."""

    columns: Sequence[str] = ()
    flags: Sequence[str] = ()


def label_of(flag: str) -> str:
    """The label that a 0/1 column of the truth is for."""
    return parsed(flag).stem if parsed(flag).kind in ("truth", "label") else flag


def in_truth_file(preview: Preview, free: list[str], others: Sequence[Preview], options: Options) -> Truth:
    if options.truth:
        return Truth([preview.require(options.truth, "--truth")])
    theirs = {name for other in others for column in other.columns for name in (normalised(column), stem(column))}
    shared = [column for column in free if normalised(label_of(column)) in theirs]
    found = named(free, names.TRUTH) or named(free, names.EITHER)
    if sum(holds_flags(preview, column) for column in shared) > 1:
        flags = [column for column in free if holds_flags(preview, column)]
        if set(found) <= set(flags) and len(flags) > 2 * len(found):  # one of several labels may be called "target"
            return Truth(flags=flags)
    found = found or [column for column in free if parsed(column).kind == "truth"]
    found = found or (free if len(free) == 1 else _unnamed(preview, free, shared, others))
    if not found:
        raise not_found(preview, "true labels", "--truth")
    return Truth(sorted(found, key=lambda column: not holds_words(preview, column)))


def _unnamed(preview: Preview, free: list[str], shared: list[str], others: Sequence[Preview]) -> list[str]:
    """The one column with the predicted classes, or else the one that a submission shares, as on Kaggle."""
    predictions = [(other, column) for other in others for column in named(other.columns, names.PREDICTION)]
    if all(holds_scores(*prediction) for prediction in predictions):
        return shared if len(shared) == 1 else []
    classes = Matcher(set().union(*(first_labels(*prediction) for prediction in predictions)))
    alike = holding_classes(preview, free, classes)
    return alike if len(alike) == 1 and _are_words(classes.classes) else []


def named_truth(preview: Preview, free: list[str]) -> list[str]:
    """The columns with a name for the truth. One called True or gold may hold that class's probability."""
    return [column for column in named(free, names.TRUTH) if not holds_scores(preview, column)]


def beside_predictions(preview: Preview, free: list[str], given: list[str], options: Options) -> Truth:
    """`given` are the columns that --pred and --score name."""
    if options.truth:
        return Truth([preview.require(options.truth, "--truth")])
    exact = named_truth(preview, free) or ([] if preview.find("False") else named(free, names.TRUTH))
    outputs = given or free
    exact_predictions = named(outputs, names.PREDICTION)
    # A name that is known as a whole has no stem: predicted_label and label_true are no pair for a task called label.
    stemmed = [column for column in outputs if parsed(column).kind and normalised(column) not in names.KNOWN]
    predicted = {stem(column): column for column in stemmed if parsed(column).kind == "prediction"}
    scored = {stem(column) for column in stemmed if parsed(column).kind in ("probability", "logit", "score")}
    by_word = [column for column in free if parsed(column).kind in ("truth", "label") and column not in exact]
    paired = [column for column in by_word if stem(column) in predicted or (stem(column) in scored and not exact)]
    if exact and (exact_predictions or not paired):
        return Truth(exact)
    if len(paired) > 1 and all(holds_flags(preview, column) for column in paired):
        return Truth(flags=[column for column in by_word if holds_flags(preview, column)])
    if len(paired) > 1:
        raise preview.error(f"{listing(map(quoted, paired))} are each the truth of a task. Choose with --truth.")
    return Truth(paired or _weakly_named(preview, free, exact_predictions, set(predicted)))


def _weakly_named(preview: Preview, free: list[str], predictions: list[str], stems: set[str]) -> list[str]:
    answers = Matcher({label for column in predictions for label in first_labels(preview, column)})
    unknown = [column for column in free if normalised(column) not in names.KNOWN]
    if target := _pycaret_target(preview, free):
        return [_confirmed(preview, target, "prediction_label", [])]
    weak = named(free, names.WEAK_TRUTH)
    by_word = [column for column in unknown if parsed(column).kind == "truth"]
    if weak:
        labels = Matcher({*answers.classes, *first_labels(preview, weak[0])})
        weak += holding_classes(preview, by_word, labels)
        if predictions and [normalised(column) for column in weak] == ["class"]:
            _confirmed(preview, weak[0], predictions[0], holding_classes(preview, unknown, answers), least=-1)
        return weak
    if found := by_word or named(unknown, stems):
        return found
    alike = holding_classes(preview, unknown, answers)
    if found := named(alike, ("y", "references")):
        return found
    if len(alike) == 1 and _are_words(answers.classes):
        return [_confirmed(preview, alike[0], predictions[0], [])]
    perhaps = f" (perhaps {listing(map(quoted, alike), 3)})" if alike else ""
    raise not_found(preview, "true labels", f"--truth{perhaps}, or its file with --truth-file")


def _are_words(labels: Sequence[str]) -> bool:
    """Whether labels are more telling than the numbers, letters, and yes and no that any feature may hold."""
    return not any(
        as_code(label) is not None or len(label) == 1 or label.casefold() in ("yes", "no") for label in labels
    )


def _pycaret_target(preview: Preview, free: list[str]) -> str | None:
    """The column before PyCaret's prediction, if it holds the predicted classes."""
    if "prediction_label" not in free[1:]:
        return None
    before = free[free.index("prediction_label") - 1]
    truth = first_labels(preview, before)
    answers = first_labels(preview, "prediction_label")
    fits = answers & truth if holds_words(preview, before) else answers <= truth and len(truth) <= 2 * len(answers)
    return before if fits and normalised(before) not in names.SCORE else None


def _confirmed(preview: Preview, truth: str, prediction: str, rivals: list[str], least: float = _SLIGHT) -> str:
    """The truth column, once the predictions have shown that it is unlikely to be a feature."""
    answers = preview.cells(prediction)
    agreement = {column: _kappa(answers, preview.cells(column)) for column in (truth, *rivals)}
    best = max(agreement, key=agreement.__getitem__)
    if len(answers) >= _FEWEST_ROWS and agreement[truth] < max(least, agreement[best] - _SLIGHT):
        cause = "barely above chance" if best == truth else f"far better with {quoted(best)}"
        raise preview.error(
            f"{quoted(truth)} may be a feature, since the predictions agree {cause}. "
            "Name the true labels with --truth, or their file with --truth-file."
        )
    return truth


def _kappa(answers: list[str], truth: list[str]) -> float:
    classes = Matcher(set(truth))
    y_pred = list(map(classes.find, answers))
    y_true = list(map(classes.find, truth))
    counts = Counter(y_true)
    chance = sum(counts[code] for code in y_pred) / len(y_pred) ** 2
    return (sum(map(eq, y_pred, y_true)) / len(y_pred) - chance) / (1 - chance) if chance < 1 else 1


def refuse_other_content(preview: Preview, truth: str, options: Options) -> None:
    """Stop on a truth of measurements, or on the row numbers that SAS calls Obs."""
    cells = preview.sample(truth)
    distinct = set(cells)
    are_fractions = 2 * sum(map(is_fraction, distinct)) > len(distinct) and not options.multilabel  # 1,2 may be a set
    if are_fractions and len(distinct) > max(len(cells) / 2, 3):
        raise preview.error(
            f"{quoted(truth)} holds fractions that mostly differ, so this looks like regression. "
            "f1report judges classifiers; if another column has the true classes, name it with --truth."
        )
    if normalised(truth) == "obs" and not options.truth and is_unique(preview, truth) and cells[0].isdigit():
        raise preview.error(f"{quoted(truth)} never repeats, so it may number the rows. Name the truth with --truth.")
