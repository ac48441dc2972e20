"""Each model's predictions and scores, among the columns that have no other role."""

from dataclasses import dataclass, replace
from itertools import zip_longest

from f1report.errors import InputError
from f1report.options import Options
from f1report.reading import names
from f1report.reading.preview import Preview
from f1report.reading.roles import scores as scoring
from f1report.reading.roles.column import Column, add_up_to_one, called, holding_classes, listed, not_found, of_kind
from f1report.reading.roles.types import ModelColumns, ScoreColumns, Twin
from f1report.reading.spelling import Matcher, is_fraction
from f1report.text import quoted


@dataclass(frozen=True)
class Search:
    preview: Preview
    options: Options
    free: list[Column]
    classes: Matcher  # as far as they are known
    truth: Column  # here or in the truth file; it has no name if each label has a column

    def is_score(self, prediction: Column) -> bool:
        """Whether a "prediction" is a score: it holds fractions, the classes do not, and 1,2 is no set."""
        is_text = self.options.extract or (self.options.multilabel and not prediction.width)
        return not is_text and prediction.holds_fractions and not any(map(is_fraction, self.classes.classes))

    def answers(self, columns: list[Column]) -> list[Column]:
        return [column for column in columns if not self.is_score(column)]

    def candidates(self) -> list[Column]:
        """The columns that may each hold the one prediction: by the truth's stem, an exact name, or a weak one."""
        same_task = [column for column in of_kind(self.free, "prediction") if column.stem == self.truth.stem]
        if self.truth.plain not in names.KNOWN and self.answers(same_task):
            return self.answers(same_task)
        exact = self.answers(called(self.free, names.PREDICTION))
        if exact or self.per_model():
            return exact
        # Beside a truth file, a lone column is the prediction whatever its name, as in a Kaggle submission.
        if self.options.has_truth_file and len(self.free) == 1 and not called(self.free, names.SCORE):
            return self.answers(of_kind(self.free, "", "truth", "label"))
        outputs = called(self.free, names.WEAK_PREDICTION)
        if self._has_scores(names.PROBABILITY):
            outputs = list(filter(self._may_answer, outputs))
        return self.answers(list(dict.fromkeys(called(self.free, (*names.EITHER, self.truth.plain)) + outputs)))

    def per_model(self) -> list[Column]:
        """The columns such as `pred_old` and `pred_new`, unless they are a flag or a probability for each class."""
        other_tasks = {column.stem for column in of_kind(self.free, "truth")}
        found = [column for column in self.answers(of_kind(self.free, "prediction")) if column.stem not in other_tasks]
        are_flags = all(column.holds_flags and self.classes.find_column(column.stem) is not None for column in found)
        if are_flags or (add_up_to_one(found) and (len(found) > 2 or len(found[0].cells) > 10)):
            return []
        if len(found) == 1:
            has_scores = self._has_scores((*names.PROBABILITY, *names.BARE_SCORE))
            return found if not has_scores or not found[0].cells or self._may_answer(found[0]) else []
        return [column for column in found if not column.cells or column.shares_labels(self.classes)]

    def _may_answer(self, column: Column) -> bool:
        """Whether a column holds classes. Among numbers one or two prove nothing: a prediction_id has 0 and 1 too."""
        is_plain_number = column.holds_numbers and not column.width
        return column.holds_mostly(self.classes) if is_plain_number else column.shares_labels(self.classes)

    def _has_scores(self, known: tuple[str, ...]) -> bool:
        """Whether scores could give the answers, so that a weak name has to hold classes to be the prediction."""
        found = called(self.free, known) or of_kind(self.free, "probability", "logit")
        return bool(found or any(self.options.score)) and not self.options.extract

    def models(self, predictions: list[Column], scores: list[Column]) -> list[ModelColumns]:
        """The columns of each model, from its predictions and any columns that --score names."""
        if len(predictions) > 1:
            if scores and len(scores) != len(predictions):
                raise InputError("With several --pred, give one --score for each, in the same order, or none.")
            return [self._one_of_several(*pair) for pair in zip_longest(predictions, scores)]
        prediction = next(iter(self.answers(predictions)), None)
        if scores or (predictions and not prediction):
            return self._with_given_scores(prediction, scores or predictions)
        found = [] if self.options.score else self._with_found_scores(prediction)
        if found:
            return found
        if not prediction:
            raise self._none_found()
        return [ModelColumns(prediction=prediction.name)]

    def _one_of_several(self, prediction: Column, score: Column | None) -> ModelColumns:
        if self.is_score(prediction):
            return ModelColumns(prediction.name, None, scoring.lone(prediction))
        scores = scoring.lone(score) if score else self._score_beside(prediction)
        return ModelColumns(prediction.name, prediction.name, scores)

    def _score_beside(self, column: Column) -> ScoreColumns | None:
        """The score with the same stem as a column, as `Prob_tree` has beside `Pred_tree`."""
        for kind in () if self.options.score else ("probability", "logit", "score"):
            for score in of_kind(self.free, kind):
                if score.stem == column.stem and score.holds_numbers:
                    return scoring.lone(score)
        return None

    def _with_given_scores(self, prediction: Column | None, scores: list[Column]) -> list[ModelColumns]:
        """A score for each class if the columns are named after classes, and otherwise a model for each."""
        name = prediction.name if prediction else None
        family = {column: scoring.class_in_name(column, self.classes, self.truth.name) for column in scores}
        if not self.preview.has_header:  # the columns' numbers are no classes, but their order may be that of 0, 1...
            are_classes = len(scores) > 2 or add_up_to_one(scores)
            family = {column: names.Name("score", str(n) if are_classes else "") for n, column in enumerate(scores)}
        is_for_classes = len(scoring.matched(family, self.classes)) >= min(2, len(scores), len(self.classes.classes))
        if (is_for_classes and not scores[0].width) or add_up_to_one(scores):
            return [ModelColumns(None, name, scoring.per_class(family))]
        if prediction and len(scores) > 1:
            cause = f"the --score columns {listed(scores)} are not named after the classes"
            raise self.preview.error(f"{cause}. For one model each, give a --pred for each too.")
        return [ModelColumns(score.name if len(scores) > 1 else None, name, scoring.lone(score)) for score in scores]

    def _with_found_scores(self, prediction: Column | None) -> list[ModelColumns]:
        found = scoring.families(self.free, self.classes, self.truth.name)
        flags = [family for family in found if all(column.kind and column.holds_flags for column in family)]
        if flags and len(found) > 1 and not prediction:
            others = (scoring.per_class(family, may_be_other=True) for family in found if family not in flags)
            return [ModelColumns(scores=next(others, None), flags=scoring.per_class(flags[0]).labels)]
        fractions = list(filter(self.is_score, called(self.free, names.PREDICTION)))
        scores = scoring.best_scores(self.free, found, fractions, alone=not prediction)
        scores = scores or self._score_beside(prediction or self.truth) or self._score_beside(self.truth)
        if scores or prediction:
            return [ModelColumns(None, prediction.name if prediction else None, scores)]
        # Scores that name no class of the first rows: for a later class, for numbered ones, or one for each model.
        left = of_kind(self.free, "probability", "prediction", "logit")
        left = left or called(self.free, (*names.WEAK_PREDICTION, self.truth.plain))
        if self.options.has_truth_file and len(self.free) == 1:
            left = self.free
        left = [column for column in left if column.holds_fractions]
        if left and not left[0].width and (len(left) == 1 or all(column.stem.isdigit() for column in left)):
            return [ModelColumns(scores=scoring.per_class({column: names.parsed(column.name) for column in left}))]
        return self._with_given_scores(None, left) if left else []

    def _none_found(self) -> InputError:
        if self.truth.plain in names.EITHER and not self.options.has_truth_file:
            either = names.named(self.preview.columns, names.EITHER)
            advice = "--truth and --pred" if len(either) > 1 else "--pred or --score, or the truth with --truth-file"
            return not_found(self.preview, "predictions", advice)
        are_numbered = any(column.name.isdigit() and column.holds_fractions for column in self.free[:2])
        hint = ". For numbered scores, say which class is which with --class-names" if are_numbered else ""
        return not_found(self.preview, "predictions", f"--pred or --score{hint}")

    def with_doubts(self, model: ModelColumns) -> ModelColumns:
        """The model, marked with what else its prediction may be. The whole table then has to confirm it."""
        prediction = Column(self.preview, model.prediction or "")
        if not model.prediction or prediction.plain in names.PREDICTION:
            return model
        scores = self._scores_of(model)
        others = [column for column in self.free if column not in scores]
        if prediction.plain in names.WEAK_PREDICTION:
            may_be_truth = bool(others)
        elif self._is_pipeline(prediction, scores):
            may_be_truth = bool(holding_classes(others, self.classes))
        else:
            is_alone = self.options.has_truth_file and not self.free and not scores
            may_be_truth = prediction.plain in (*names.EITHER, self.truth.plain) and not is_alone
        is_paired = prediction.stem in {column.stem for column in (self.truth, *scores)}
        return replace(model, may_be_feature=not is_paired, may_be_truth=may_be_truth)

    def _scores_of(self, model: ModelColumns) -> list[Column]:
        return [Column(self.preview, name) for name in model.scores.labels] if model.scores else []

    def _is_pipeline(self, prediction: Column, scores: list[Column]) -> bool:
        """Whether these are the label and the score of transformers. The best of k scores is never under 1 / k."""
        if [column.name for column in (prediction, *scores)] != ["label", "score"]:
            return False
        return bool((scores[0].numbers * len(self.classes.classes) >= 1).all())

    def other_truths(self, model: ModelColumns) -> tuple[Twin, ...]:
        """The columns named for the same task as a model's output. It stops the run if the truth names another."""
        scores = self._scores_of(model)
        output = Column(self.preview, model.prediction or (scores[0].name if len(scores) == 1 else ""))
        is_paired = self.truth.stem in {column.stem for column in (output, *scores)}
        if not output.kind or is_paired or self.classes.find_column(output.stem) is not None:
            return ()
        if self.truth.kind == "truth" and not self.options.pred and not any(self.options.score):
            raise self.preview.error(
                f"{quoted(self.truth.name)} and {quoted(output.name)} may be for different tasks. "
                f"If they belong together, add --truth {quoted(self.truth.name)}."
            )
        same_task = [column for column in of_kind(self.free, "", "truth", "label") if column.stem == output.stem]
        return tuple(Twin("--truth", self.truth.name, c.name) for c in holding_classes(same_task, self.classes))

    def refuse_lone_confidence(self, score: Column) -> None:
        """Stop where a model's only output may be the confidence in an answer that is going unused."""
        is_high = bool(((score.numbers >= 0.5) & (score.numbers <= 1)).all()) and not score.width
        is_own_truth = not self.options.has_truth_file
        is_sure_truth = is_own_truth and self.truth.plain in names.TRUTH
        if score.plain not in names.CONFIDENCE and (
            score.plain not in names.BARE_SCORE or not is_high or is_sure_truth
        ):
            return
        rivals = holding_classes([column for column in self.free if column != score], self.classes)
        if rivals and not self.options.score:
            raise self.preview.error(
                f"{quoted(score.name)} may be the confidence in an answer, and {quoted(rivals[0].name)} holds classes. "
                f"Name the answers with --pred or, if the scores alone decide, add --score {quoted(score.name)}."
            )
        if is_high and is_own_truth and not self.options.truth and self.truth.plain in names.EITHER:
            raise self.preview.error(
                f"{quoted(self.truth.name)} looks like a prediction, since every score is 0.5 or more. "
                f"Give the true labels with --truth-file, or confirm with --truth {quoted(self.truth.name)}."
            )
