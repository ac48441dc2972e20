"""The search among a table's free columns for each model's answers and scores."""

from dataclasses import dataclass, replace
from itertools import zip_longest

from f1report.errors import InputError
from f1report.options import Options
from f1report.reading.columns.roles import Output, Roles, first_labels, named, not_found
from f1report.reading.columns.score_columns import (
    ScoreColumns,
    class_columns,
    holds_flags,
    holds_numbers,
    holds_scores,
    lone_score,
)
from f1report.reading.spelling import Matcher, is_fraction
from f1report.reading.table import Table
from f1report.reading.vocabulary import EITHER, KNOWN, PREDICTION, SCORE, class_column, is_summary, squash
from f1report.text import listing, quoted


@dataclass(frozen=True)
class Search:
    table: Table
    options: Options
    classes: Matcher
    free: list[str]
    given_scores: list[str]
    truth: str | None

    def is_score(self, prediction: str) -> bool:
        """A "prediction" of fractions is a score, unless the classes are fractions too, or 1,2 is a set."""
        joined = self.options.multilabel and not lone_score(self.table, prediction).width
        fractions = holds_scores(self.table, prediction) and not self._only_summaries_have_fractions(prediction)
        return fractions and not joined and not any(map(is_fraction, self.classes.classes))

    def _only_summaries_have_fractions(self, column: str) -> bool:
        """As in the row "F1,0.8" below a column of 0s and 1s."""
        if not self.table.hand_made:
            return False
        rows = zip(*(self.table.first_cells(c) for c in (column, *self.table.columns[:3])), strict=True)
        others = (cell for cell, *opening in rows if not any(map(is_summary, opening)))
        return {is_fraction(cell) for cell in others} == {False}

    def named_predictions(self, elsewhere: Roles | None) -> list[str]:
        # A column named after a label is that label's flag or score, even if the label is called "target".
        free = [c for c in self.free if not (elsewhere and c in elsewhere.truth_flags)]
        strong = named(free, PREDICTION)
        weak = named(free, [*EITHER, squash(elsewhere.truth or "")] if elsewhere else EITHER)
        if not all(map(self.is_score, strong)):
            return strong
        if not strong and self._per_model_answers():
            return []
        only = elsewhere and len(self.free) == 1 and not named(free, SCORE) and not class_column(self.free[0])[0]
        return strong + weak or (free if only else [])

    def _per_model_answers(self) -> list[str]:
        """As in `pred_old` and `pred_new`. The same names with a class's name in them hold scores or flags."""
        prefixed = [c for c in self.free if "pred" in class_column(c)[0] and not self.is_score(c)]
        if all(holds_flags(self.table, c) for c in prefixed) and None not in map(self._class_in_name, prefixed):
            return []
        return [c for c in prefixed if any(self.classes.find(x) is not None for x in first_labels(self.table, c))]

    def _class_in_name(self, column: str) -> int | None:
        return self.classes.find_column(class_column(column)[1])

    def one_model_each(self, preds: list[str]) -> tuple[Output, ...]:
        if self.given_scores and len(self.given_scores) != len(preds):
            raise InputError("With several --pred, give one --score for each, in the same order, or none.")
        scores = [lone_score(self.table, column) for column in self.given_scores]
        return tuple(
            Output(pred, scores=lone_score(self.table, pred)) if self.is_score(pred) else Output(pred, pred, scores=own)
            for pred, own in zip_longest(preds, scores)
        )

    def outputs(self, pred: str | None, fractions: list[str]) -> tuple[Output, ...]:
        """`fractions` are columns that are named as predictions but hold scores."""
        if self.given_scores:
            return self._given_scores(pred)
        if pred is None and not fractions and (answers := self._per_model_answers())[1:]:
            return tuple(Output(column, column) for column in answers)
        pred = pred or (None if fractions else next(iter(self._per_model_answers()), None))
        output = Output(pred=pred) if self.options.score else self._found_scores(pred, fractions)  # --score ''
        if not (output.pred or output.flags or output.scores):
            raise self._none_found()
        return (output,)

    def _given_scores(self, pred: str | None) -> tuple[Output, ...]:
        given, families = self.given_scores, class_columns(self.table, self.given_scores, self.classes)
        matched = sum(self._class_in_name(column) is not None for column in given)
        if families and len(families[0].labels) == len(given) and (matched > 1 or len(given) == 1):
            return (Output(pred=pred, scores=replace(families[0], bare=False)),)
        if pred is not None and given[1:]:
            raise self.table.error(
                f"the --score columns {listing(map(quoted, given))} are not named after the classes. "
                "For one model each, give a --pred for each too."
            )
        return tuple(Output(c if given[1:] else None, pred, scores=lone_score(self.table, c)) for c in given)

    def _found_scores(self, pred: str | None, fractions: list[str]) -> Output:
        table, find, parts = self.table, self.classes.find, {column: class_column(column) for column in self.free}
        # With a class called a, prob_a is its score, though it is spelled like "proba".
        unnamed = [c for c in self.free if squash(c) not in KNOWN or (find(c), find(parts[c][1])) != (None, None)]
        families = class_columns(table, unnamed, self.classes, self.truth)
        hard = [family for family in families if all(holds_flags(table, column) for column in family.labels)]
        if hard and families[1:] and pred is None:
            return Output(flags=hard[0].labels, scores=next((f for f in families if f not in hard), None))
        # Beside a prediction, a "score" of only 0 and 1 marks it right or wrong.
        lone = [c for c in named(self.free, SCORE) if holds_numbers(table, c) and not (pred and holds_flags(table, c))]
        lone = fractions + sorted(lone, key=lambda column: SCORE.index(squash(column)))
        if families and not (lone and families[0].lone and families[0].bare):
            return Output(pred=pred, scores=families[0])
        if not lone:
            # It may be for a class that the first rows do not show.
            labels = {c: label for c, (prefix, label) in parts.items() if "prob" in prefix and holds_scores(table, c)}
            return Output(pred=pred, scores=ScoreColumns(labels) if len(labels) == 1 and pred is None else None)
        scores = lone_score(table, lone[0])
        if pred is None and not scores.width and any(table.sample(c) != table.sample(lone[0]) for c in lone):
            raise table.error(f"{listing(map(quoted, lone))} could each be the score. Choose with --score.")
        return Output(pred=pred, scores=scores)

    def _none_found(self) -> InputError:
        table, known = self.table, self.classes.classes
        numbered = [class_column(column)[1] for column in self.free if holds_scores(table, column)]
        if numbered[1:] and numbered == list(map(str, range(len(numbered)))):
            return table.error(
                f"the score columns are numbered, but the classes are {listing(map(quoted, known))}. "
                "Say which is which with --class-names."
            )
        lacks_truth = [] if self.options.has_truth_file else named(table.columns, EITHER)
        if lacks_truth[1:]:
            either = listing(map(quoted, lacks_truth))
            return table.error(
                f"{either} could each be the truth or the prediction. Name them with --truth and --pred."
            )
        other_way = ". If this file holds predictions, give the truth with --truth-file" if lacks_truth else ""
        return not_found(table, "predictions", f"--pred or --score{other_way}")
