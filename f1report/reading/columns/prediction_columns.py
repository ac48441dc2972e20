"""Each model's answers and scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product, zip_longest

from f1report.errors import InputError
from f1report.options import Options
from f1report.reading.columns.id_column import id_column
from f1report.reading.columns.roles import (
    Output,
    Roles,
    first_labels,
    free_columns,
    holds_words,
    named,
    not_found,
    twins,
)
from f1report.reading.columns.score_columns import class_columns, holds_flags, holds_numbers, holds_scores, lone_score
from f1report.reading.columns.truth_columns import own_truth, refuse_regression
from f1report.reading.spelling import Matcher, as_number, is_fraction
from f1report.reading.table import Table
from f1report.reading.vocabulary import EITHER, KNOWN, PREDICTION, SCORE, TRUTH, class_column, squash
from f1report.text import listing, quoted

_NEITHER: Sequence[str | None] = (None,)


def prediction_roles(
    table: Table, tables: Sequence[Table], options: Options, labels: set[str], elsewhere: Roles | None
) -> Roles:
    """`labels` are the classes known so far, and `elsewhere` is the truth file's roles."""
    row_id = id_column(table, tables, options)
    preds = [table.require(name, "--pred") for name in options.pred]
    scores = [table.require(name, "--score") for name in options.score if name]
    free = [column for column in free_columns(table, row_id, options) if column not in (*preds, *scores)]
    truths, flags = (named(free, TRUTH)[:1], {}) if elsewhere else own_truth(table, free, options)
    for column in truths:
        refuse_regression(table, column)
    labels = labels.union(flags.values(), *(first_labels(table, column) for column in truths))
    free = [column for column in free if column not in (*truths, *flags) and squash(column) not in TRUTH]
    search = _Search(table, options, Matcher(sorted(labels)), free, scores)
    if preds[1:]:
        truth = next(iter(truths), None)
        return Roles(row_id, truth, flags, search.one_model_each(preds), twins("--truth", truth, truths))
    found = preds or search.named_predictions(elsewhere)
    fractions = [column for column in found if search.is_score(column)]
    found = [column for column in found if column not in fractions]
    pairs = product(truths or _NEITHER, found or _NEITHER)
    truth, pred = max(pairs, key=lambda pair: _fit(table, labels, *pair))
    outputs = replace(search, free=[column for column in free if column not in found]).outputs(pred, fractions)
    if truth and not options.truth and squash(truth) in EITHER:
        _refuse_lone_label(table, truth, outputs[0])
    return Roles(row_id, truth, flags, outputs, twins("--truth", truth, truths) + twins("--pred", pred, found))


def _fit(table: Table, labels: set[str], truth: str | None, pred: str | None) -> tuple[bool, ...]:
    """Of an index and its name, prefer the pair that can be compared, and then the names."""
    comparable = pred is None or bool(first_labels(table, pred) & (first_labels(table, truth) if truth else labels))
    return comparable, *(holds_words(table, column) for column in (truth, pred) if column)


def _refuse_lone_label(table: Table, label: str, output: Output) -> None:
    if output.pred is None and output.scores and output.scores.lone and not output.scores.width:
        scores = map(as_number, table.sample(next(iter(output.scores.labels))))
        if all(score is not None and 0.5 <= score <= 1 for score in scores):
            raise table.error(
                f"{quoted(label)} looks like a prediction, since every score is 0.5 or more. "
                f"Give the true labels with --truth-file, or confirm with --truth {quoted(label)}."
            )


@dataclass(frozen=True)
class _Search:
    table: Table
    options: Options
    classes: Matcher
    free: list[str]
    given_scores: list[str]

    def is_score(self, prediction: str) -> bool:
        """A "prediction" of fractions is a score, unless the classes are fractions too."""
        return holds_scores(self.table, prediction) and not any(map(is_fraction, self.classes.classes))

    def named_predictions(self, elsewhere: Roles | None) -> list[str]:
        # A column named after a label is that label's flag or score, even if the label is called "target".
        free = [c for c in self.free if not (elsewhere and c in elsewhere.truth_flags)]
        strong, weak = named(free, PREDICTION), named(free, EITHER)
        if strong:
            return strong + (weak if all(map(self.is_score, strong)) else [])
        if elsewhere is None:
            return weak
        only = free if len(self.free) == 1 and not named(free, SCORE) and not class_column(self.free[0])[0] else []
        return named(free, [squash(elsewhere.truth or "")]) or weak or only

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
        output = Output(pred=pred) if self.options.score else self._found_scores(pred, fractions)  # --score ''
        return (output,) if output.pred or output.flags or output.scores else self._column_per_model()

    def _given_scores(self, pred: str | None) -> tuple[Output, ...]:
        given, families = self.given_scores, class_columns(self.table, self.given_scores, self.classes)
        if families and len(families[0].labels) == len(given):
            return (Output(pred=pred, scores=replace(families[0], bare=False)),)
        if pred is not None and given[1:]:
            raise self.table.error(
                f"the --score columns {listing(map(quoted, given))} are not named after the classes. "
                "For one model each, give a --pred for each too."
            )
        return tuple(Output(c if given[1:] else None, pred, scores=lone_score(self.table, c)) for c in given)

    def _found_scores(self, pred: str | None, fractions: list[str]) -> Output:
        table = self.table
        # With a class called a, prob_a is its score, though it is spelled like "proba".
        names = {c: (c, class_column(c)[1]) for c in self.free}
        unnamed = [c for c in self.free if squash(c) not in KNOWN or {*map(self.classes.find, names[c])} != {None}]
        families = class_columns(table, unnamed, self.classes)
        hard = [family for family in families if all(holds_flags(table, column) for column in family.labels)]
        if hard and families[1:] and pred is None:
            return Output(flags=hard[0].labels, scores=next((f for f in families if f not in hard), None))
        # Beside a prediction, a "score" of only 0 and 1 marks it right or wrong.
        lone = [c for c in named(self.free, SCORE) if holds_numbers(table, c) and not (pred and holds_flags(table, c))]
        lone = fractions + sorted(lone, key=lambda column: SCORE.index(squash(column)))
        if families and not (lone and families[0].lone and families[0].bare):
            return Output(pred=pred, scores=families[0])
        if not lone:
            return Output(pred=pred)
        scores = lone_score(table, lone[0])
        if pred is None and not scores.width and any(table.sample(c) != table.sample(lone[0]) for c in lone):
            raise table.error(f"{listing(map(quoted, lone))} could each be the score. Choose with --score.")
        return Output(pred=pred, scores=scores)

    def _column_per_model(self) -> tuple[Output, ...]:
        """As in `pred_old` and `pred_new`."""
        table, known = self.table, self.classes.classes
        prefixed = [column for column in self.free if "pred" in class_column(column)[0] and not self.is_score(column)]
        if answers := [c for c in prefixed if any(self.classes.find(x) is not None for x in first_labels(table, c))]:
            return tuple(Output(column if answers[1:] else None, column) for column in answers)
        numbered = [class_column(column)[1] for column in self.free if holds_scores(table, column)]
        if numbered[1:] and numbered == list(map(str, range(len(numbered)))):
            raise table.error(
                f"the score columns are numbered, but the classes are {listing(map(quoted, known))}. "
                "Say which is which with --class-names."
            )
        lacks_truth = [] if self.options.has_truth_file else named(table.columns, EITHER)
        if lacks_truth[1:]:
            either = listing(map(quoted, lacks_truth))
            raise table.error(f"{either} could each be the truth or the prediction. Name them with --truth and --pred.")
        other_way = ". If this file holds predictions, give the truth with --truth-file" if lacks_truth else ""
        raise not_found(table, "predictions", f"--pred or --score{other_way}")
