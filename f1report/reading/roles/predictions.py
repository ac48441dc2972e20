"""Each model's predictions and scores, among the columns that have no other role."""

from dataclasses import dataclass, replace
from itertools import zip_longest

from f1report.errors import InputError
from f1report.options import Options
from f1report.reading import names
from f1report.reading.names import named, normalised, parsed, stem
from f1report.reading.preview import Preview
from f1report.reading.roles.content import (
    add_up_to_one,
    first_labels,
    first_numbers,
    holding_classes,
    holds_flags,
    holds_numbers,
    holds_scores,
    list_width,
    not_found,
)
from f1report.reading.roles.scores import best_scores, class_in_name, families, lone_score
from f1report.reading.roles.types import ModelColumns, ScoreColumns
from f1report.reading.spelling import Matcher, is_fraction
from f1report.text import listing, quoted


@dataclass(frozen=True)
class Search:
    preview: Preview
    options: Options
    free: list[str]
    classes: Matcher  # as far as they are known
    truth: str | None  # its column's name, here or in the truth file

    def is_score(self, prediction: str) -> bool:
        """Whether a "prediction" is a score: it holds fractions, the classes do not, and 1,2 is no set."""
        may_be_sets = self.options.multilabel and not list_width(self.preview, prediction)
        is_label = may_be_sets or self.options.extract or any(map(is_fraction, self.classes.classes))
        return not is_label and holds_scores(self.preview, prediction)

    def holds_answers(self, column: str) -> bool:
        """Whether a column has a class among its first cells, or is still empty there."""
        labels = first_labels(self.preview, column)
        return not labels or any(label in self.classes for label in labels)

    def with_stem(self, kinds: tuple[str, ...]) -> list[str]:
        """The columns such as `pred_old`, whose name is a word of these kinds with a stem."""
        return [c for c in self.free if parsed(c).kind in kinds and normalised(c) not in names.KNOWN]


def candidates(search: Search) -> list[str]:
    """The columns that may each hold the one prediction, if there is one."""
    free = search.free
    truth = search.truth or ""
    if normalised(truth) not in names.KNOWN:
        same_task = [column for column in search.with_stem(("prediction",)) if stem(column) == stem(truth)]
        if found := [column for column in same_task if not search.is_score(column)]:
            return found
    exact = [column for column in named(free, names.PREDICTION) if not search.is_score(column)]
    if exact or _per_model(search):
        return exact
    weak = named(free, (*names.EITHER, normalised(truth)))
    has_scores = named(free, names.PROBABILITY) or search.with_stem(("probability", "logit"))
    weak += [column for column in named(free, names.WEAK_PREDICTION) if not has_scores or search.holds_answers(column)]
    # Beside a truth file, a lone column is the prediction whatever its name, as in a Kaggle submission.
    if search.options.has_truth_file and len(free) == 1 and not named(free, names.SCORE):
        weak = free if parsed(free[0]).kind in ("", "truth", "label", "prediction") else []
    return [column for column in dict.fromkeys(weak) if not search.is_score(column)]


def _per_model(search: Search) -> list[str]:
    """The columns such as `pred_old` and `pred_new`. Those named after classes hold scores or flags."""
    preview = search.preview
    found = [column for column in search.with_stem(("prediction",)) if not search.is_score(column)]
    are_for_classes = all(search.classes.find_column(parsed(column).stem) is not None for column in found)
    if not found or (are_for_classes and all(holds_flags(preview, column) for column in found)):
        return []
    if len(found) > 2 and add_up_to_one(preview, found):
        return []
    return [column for column in found if search.holds_answers(column)] or (found if len(found) == 1 else [])


def model_columns(search: Search, prediction: str | None) -> tuple[ModelColumns, ...]:
    """The columns of each model. `prediction` is the one that was found by name, if any."""
    preview = search.preview
    options = search.options
    scores = [preview.require(name, "--score") for name in options.score if name]
    predictions = [preview.require(name, "--pred") for name in options.pred]
    predictions = predictions or ([prediction] if prediction else _per_model(search))
    if len(predictions) > 1:
        return _one_model_each(search, predictions, scores)
    prediction = next(iter(predictions), None)
    fractions = [column for column in named(search.free, names.PREDICTION) if search.is_score(column)]
    if prediction and search.is_score(prediction):
        scores = scores or [prediction]
        prediction = None
    search = replace(search, free=[column for column in search.free if column != prediction])
    if scores:
        models = _given_scores(search, prediction, scores)
    elif options.score:  # --score=
        models = (ModelColumns(prediction=prediction),) if prediction else ()
    else:
        models = _found_scores(search, prediction, fractions)
    if not models:
        raise _none_found(search)
    return models


def _one_model_each(search: Search, predictions: list[str], scores: list[str]) -> tuple[ModelColumns, ...]:
    if scores and len(scores) != len(predictions):
        raise InputError("With several --pred, give one --score for each, in the same order, or none.")
    models = []
    for prediction, score in zip_longest(predictions, scores):
        if search.is_score(prediction):
            models.append(ModelColumns(prediction, None, lone_score(search.preview, prediction)))
        else:
            own = lone_score(search.preview, score) if score else _score_beside(search, prediction)
            models.append(ModelColumns(prediction, prediction, own))
    return tuple(models)


def _score_beside(search: Search, column: str) -> ScoreColumns | None:
    """The score with the same stem as a column, as `Prob_tree` has beside `Pred_tree`."""
    if search.options.score:
        return None
    for kind in ("probability", "logit", "score"):
        for score in search.with_stem((kind,)):
            if stem(score) == stem(column) and holds_numbers(search.preview, score):
                return lone_score(search.preview, score)
    return None


def _given_scores(search: Search, prediction: str | None, scores: list[str]) -> tuple[ModelColumns, ...]:
    """A score for each class if the columns are named after classes, and otherwise a model for each."""
    preview = search.preview
    labels = {column: class_in_name(column, search.classes, search.truth).stem for column in scores}
    matched = sum(search.classes.find_column(label) is not None for label in labels.values())
    if len(scores) == 1:
        is_for_a_class = matched and not list_width(preview, scores[0])
        return (
            ModelColumns(None, prediction, ScoreColumns(labels) if is_for_a_class else lone_score(preview, scores[0])),
        )
    if matched >= min(2, len(search.classes.classes)) or add_up_to_one(preview, scores):
        return (ModelColumns(None, prediction, ScoreColumns(labels)),)
    if prediction:
        raise preview.error(
            f"the --score columns {listing(map(quoted, scores))} are not named after the classes. "
            "For one model each, give a --pred for each too."
        )
    return tuple(ModelColumns(column, None, lone_score(preview, column)) for column in scores)


def _found_scores(search: Search, prediction: str | None, fractions: list[str]) -> tuple[ModelColumns, ...]:
    preview = search.preview
    found = families(preview, search.free, search.classes, search.truth)
    hard = [family for family in found if not family.is_bare and all(holds_flags(preview, c) for c in family.labels)]
    if hard and len(found) > 1 and not prediction:
        return (ModelColumns(None, None, next((f for f in found if f not in hard), None), hard[0].labels),)
    scores = best_scores(preview, search.free, found, fractions, has_prediction=bool(prediction))
    scores = scores or _score_beside(search, prediction or search.truth or "")
    if scores or prediction:
        return (ModelColumns(None, prediction, scores),)
    # Scores whose names hold no class of the first rows: one for a later class, or one for each model.
    others = [*search.with_stem(("probability", "prediction", "logit")), *named(search.free, names.WEAK_PREDICTION)]
    if search.options.has_truth_file and len(search.free) == 1:
        others = search.free
    others = [c for c in others or named(search.free, [normalised(search.truth or "")]) if holds_scores(preview, c)]
    if len(others) == 1 and not list_width(preview, others[0]):
        return (ModelColumns(scores=ScoreColumns({others[0]: parsed(others[0]).stem})),)
    if len(others) > 1 and all(parsed(column).stem.isdigit() for column in others):
        return (ModelColumns(scores=ScoreColumns({column: parsed(column).stem for column in others})),)
    return tuple(ModelColumns(c if len(others) > 1 else None, None, lone_score(preview, c)) for c in others)


def _none_found(search: Search) -> InputError:
    preview = search.preview
    numbered = [parsed(column).stem for column in search.free[:1000] if holds_scores(preview, column)]
    if len(numbered) > 1 and numbered == list(map(str, range(len(numbered)))):
        known = listing(map(quoted, search.classes.classes))
        return preview.error(
            f"the score columns are numbered, but the classes are {known}. Say which is which with --class-names."
        )
    either = [] if search.options.has_truth_file else named(preview.columns, names.EITHER)
    if len(either) > 1:
        cause = f"{listing(map(quoted, either))} could each be the truth or the prediction"
        return preview.error(f"{cause}. Name them with --truth and --pred.")
    other_way = ". If this file holds predictions, give the truth with --truth-file" if either else ""
    return not_found(preview, "predictions", f"--pred or --score{other_way}")


def refuse_lone_confidence(search: Search, model: ModelColumns) -> None:
    """Stop where the only score may be the confidence in an answer that is going unused."""
    preview = search.preview
    options = search.options
    if model.prediction or not model.scores or len(model.scores.classes) > 1:
        return
    (column,) = model.scores.labels
    values = first_numbers(preview, column)
    is_confidence = normalised(column) in names.CONFIDENCE
    if not is_confidence and (normalised(column) not in names.BARE_SCORE or ((values < 0.5) | (values > 1)).any()):
        return
    others = [other for other in search.free if other != column]
    rivals = [] if options.score else holding_classes(preview, others, search.classes)
    if rivals and (is_confidence or normalised(search.truth or "") not in names.TRUTH or options.has_truth_file):
        raise preview.error(
            f"{quoted(column)} may be the confidence in an answer, and {quoted(rivals[0])} holds classes. "
            f"Name the answers with --pred or, if the scores alone decide, add --score {quoted(column)}."
        )
    is_weak = not options.has_truth_file and not options.truth and normalised(search.truth or "") in names.EITHER
    if is_weak and (values >= 0.5).all():
        raise preview.error(
            f"{quoted(search.truth or '')} looks like a prediction, since every score is 0.5 or more. "
            f"Give the true labels with --truth-file, or confirm with --truth {quoted(search.truth or '')}."
        )
