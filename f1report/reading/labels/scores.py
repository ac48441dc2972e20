"""What a model's scores mean, and the answers that follow from them."""

from dataclasses import dataclass, replace

import numpy as np

from f1report.errors import InputError
from f1report.options import Options
from f1report.predictions import Dial, Floats, Ints, Scores
from f1report.reading.cells import smallest
from f1report.reading.columns.score_columns import ScoreColumns
from f1report.reading.labels.classes import Classes
from f1report.reading.rows.parts import Part
from f1report.reading.vocabulary import CONFIDENCE, squash
from f1report.text import listing, plural, quoted

DEFAULT_CUT = 0.5
_LEAST_LOGIT = -1e30  # for the logarithm of zero


@dataclass(frozen=True)
class Reading:
    answers: Ints | None  # for label sets, a row of flags per class
    scores: Scores | None = None
    note: str = ""


class UnusableError(Exception):
    """Scores that make no sense. That is fatal only when the answers depend on them."""


def interpret(part: Part, answers: Ints | None, classes: Classes, options: Options, multilabel: bool) -> Reading:
    """`answers` are from the prediction column, which wins unless there is a --threshold."""
    if part.scores is None or part.score_columns is None:
        if options.threshold is not None:
            raise InputError(f"{part.title}: --threshold needs scores, and there are none. Name them with --score.")
        return Reading(answers)
    decide = part.answers is None or options.threshold is not None
    gaps = np.isnan(part.scores).any(axis=0)
    values = np.maximum(part.scores[:, ~gaps] if gaps.any() else part.scores, _LEAST_LOGIT)
    known = answers if answers is None or not gaps.any() else answers[~gaps]
    reader = _Reader(values, part.score_columns, known, classes, options.threshold, decide)
    try:
        if gaps.all():
            raise UnusableError("no row has a score")
        reading = reader.per_label() if multilabel else reader.lone() if len(values) == 1 else reader.per_class()
    except UnusableError as cause:
        if decide or any(options.score):
            raise InputError(f"{part.title}: {cause}.") from None
        return Reading(answers, note="" if part.score_columns.bare else f"The scores were not used: {cause}.")
    if not gaps.any():
        return reading if decide else replace(reading, answers=answers)
    if decide and reading.answers is not None:
        answers = np.full((*reading.answers.shape[:-1], len(gaps)), 0 if multilabel else len(classes.names) + 1)
        answers[..., ~gaps] = reading.answers
    return Reading(
        answers,
        note=f"Scores are missing in {plural(gaps.sum(), 'row')}, so no metric of scores is given: the other rows alone could flatter it.",
    )


def _within_unit(values: Floats) -> bool:
    return bool(values.min() >= 0 and values.max() <= 1 + 1e-6)


def _sum_to(total: float, values: Floats) -> bool:
    """Allowing for probabilities rounded to two places."""
    return bool(
        values.min() >= 0 and np.abs(values.sum(axis=0) / total - 1).max() <= min(0.001 + 0.005 * len(values), 0.1)
    )


def _is_flags(values: Floats) -> bool:
    return all(((row == 0) | (row == 1)).all() for row in values)


def _softmax(logits: Floats) -> tuple[Floats, Floats]:
    """Log-odds and probabilities. The top class is worked out apart, since 1 - p would round its lead away."""
    top, every = logits.argmax(axis=0), np.arange(logits.shape[1])
    shifted = logits - logits[top, every]
    shifted[top, every] = -np.inf
    second = shifted.max(axis=0)
    rest = second + np.log(np.exp(shifted - second).sum(axis=0))
    weights = np.exp(shifted)
    total = 1 + weights.sum(axis=0)
    log_odds = shifted - np.log(total - weights)
    log_odds[top, every], weights[top, every] = -rest, 1
    return log_odds, weights / total


@dataclass(frozen=True)
class _Reader:
    values: Floats
    columns: ScoreColumns
    answers: Ints | None
    classes: Classes
    threshold: float | None
    decide: bool

    @property
    def _title(self) -> str:
        return listing(map(quoted, self.columns.labels), 3)

    def _codes(self) -> list[int | None]:
        codes = [self.classes.column_code(text) if text else None for text in self.columns.classes]
        if len(found := [code for code in codes if code is not None]) > len(set(found)):
            raise UnusableError(f"two of the score columns {self._title} are for one class. Choose with --score")
        return codes

    def _cut(self, values: Floats) -> float:
        if self.threshold is None and self.decide and not _within_unit(values):
            raise UnusableError(
                f"{self._title} runs from {values.min():g} to {values.max():g}, so it is no probability. Say where to cut it with --threshold"
            )
        return DEFAULT_CUT if self.threshold is None else self.threshold

    def per_label(self) -> Reading:
        rows = {code: row for row, code in enumerate(self._codes()) if code is not None}
        if lacking := [name for code, name in enumerate(self.classes.names) if code not in rows]:
            raise UnusableError(
                f"there is no column for the labels {listing(map(quoted, lacking))}. If the columns are numbered, add --class-names"
            )
        labels = tuple(sorted(rows))
        values = self.values[[rows[label] for label in labels]]
        flags = (values >= (cut := self._cut(values))).astype(np.int8)
        if _is_flags(values):
            return Reading(flags)
        note = f"A label is given when its score is {cut:g} or more." if self.decide else ""
        return Reading(flags, Scores(labels, values, np.minimum(values, 1) if _within_unit(values) else None), note)

    def lone(self) -> Reading:
        (score,), (owner,), names = self.values, self._codes(), self.classes.names
        unit = _within_unit(score)
        if self.columns.bare and not unit and not self.decide:
            raise UnusableError(f"{self._title} holds no probabilities")
        if len(names) != 2:
            if self.decide:
                raise UnusableError(
                    f"{self._title} is a single score, which cannot choose among {plural(len(names), 'class')}. Name the predictions "
                    "with --pred, or give the truth with --truth-file if the labels here are predictions. For regression, f1report is the wrong tool"
                )
            if owner is not None:
                dial = Dial(score, None) if owner == self.classes.positive else None
                return Reading(None, Scores((owner,), self.values, self.values if unit else None, dial=dial))
            if not unit:
                raise UnusableError(f"{self._title} is no confidence between 0 and 1")
            return Reading(None, Scores(confidence=score), f"{self._title} is the confidence in the predicted class.")
        meaning = "score"
        if owner is None and self.answers is not None and self._is_confidence(score, self.answers):
            if (self.answers > 1).any():
                return Reading(
                    self.answers, Scores(confidence=score), f"{self._title} is the confidence in the predicted class."
                )
            owner = next(code for code in (self.classes.positive, self.classes.score_owner, 1) if code is not None)
            score, meaning = np.where(self.answers == owner, score, 1 - score), "confidence"
        owner = self._owner(score) if owner is None else owner
        cut, positive = self._cut(score), self.classes.positive
        probability = np.clip([score, 1 - score], 0, 1) if unit else None
        dial = None if positive is None else Dial(score, cut if self.decide else None, positive == owner)
        note = (
            f"{self._title} is the confidence in the predicted class."
            if meaning == "confidence"
            else f"{self._title} is the score for {quoted(names[owner])}."
        )
        return Reading(
            np.where(score >= cut, owner, 1 - owner).astype(np.int8),
            Scores((owner, 1 - owner), np.array([score, -score]), probability, dial=dial),
            note + (f" The answer is {quoted(names[owner])} at {cut:g} or more." if self.decide else ""),
        )

    def _is_confidence(self, score: Floats, answers: Ints) -> bool:
        """High for both answers. Scores that are all high but split cleanly by answer were cut at a high threshold."""
        if not _within_unit(score) or score[answers < 2].min(initial=1) < 0.5:
            return False
        first, second = score[answers == 0], score[answers == 1]
        name = squash(next(iter(self.columns.labels)))
        if not len(first) or not len(second) or name in CONFIDENCE:
            return True
        apart = first.max() < second.min() or second.max() < first.min()
        # A few rows can be apart by luck, and the transformers library calls its confidence "score".
        return not apart or (name == "score" and len(score) < 20)

    def _owner(self, score: Floats) -> int:
        known = [code for code in (self.classes.score_owner, self.classes.positive) if code is not None]
        if self.answers is not None:
            first, second = score[self.answers == 0], score[self.answers == 1]
            if len(first) and len(second):
                low, high = sorted([first, second], key=np.median)
                if np.quantile(low, 0.75) < np.quantile(high, 0.25) or not known:
                    return int(high is second)
            elif not known and _within_unit(score):
                return int(bool(len(second)) == bool(np.median(score) >= DEFAULT_CUT))
        if not known:
            raise UnusableError(
                f"{self._title} may be the score for {' or '.join(map(quoted, self.classes.names))}. Say which with --positive"
            )
        return known[0]

    def per_class(self) -> Reading:
        codes, values, invalid = self._codes(), self.values, len(self.classes.names)
        matched = np.array([code is not None for code in codes])
        lacking = [code for code in range(invalid) if code not in codes]
        numbered = all(text.isdigit() for text in self.columns.classes)
        if lacking and (not matched.any() or (numbered and not matched.all())):
            raise UnusableError(
                f"the scores are for {listing(map(quoted, self.columns.classes))}, but the classes are {listing(map(quoted, self.classes.names))}. Say which is which with --class-names"
            )
        if (
            not matched.all()
            and not _sum_to(1, values)
            and (_sum_to(1, values[matched]) or (self.columns.bare and not numbered))
        ):
            kept = {
                column: text for (column, text), keep in zip(self.columns.labels.items(), matched, strict=False) if keep
            }
            narrowed = replace(self, values=values[matched], columns=replace(self.columns, labels=kept))
            if not self.columns.width:
                return narrowed.lone() if len(kept) == 1 else narrowed.per_class()
        labels = [invalid if code is None else code for code in codes]
        logits = "logit" in squash(self._title)
        values = values / 100 if not logits and _sum_to(100, values) else values
        top = smallest(np.array(labels), invalid + 1)[values.argmax(axis=0)]
        if _is_flags(values) and not _sum_to(1, values):
            return Reading(np.where(values.sum(axis=0) == 1, top, invalid + (values.sum(axis=0) == 0)))
        probability = None
        if not logits and _sum_to(1, values):
            # A class that the model never saw has no column, and no chance.
            values = np.vstack([values, np.zeros((len(lacking), len(top)))]) if lacking else values
            labels, probability = labels + lacking, values
        elif lacking:
            raise UnusableError(
                f"there is no score column for {listing(quoted(self.classes.names[code]) for code in lacking)}. Name the predictions with --pred"
            )
        elif self.columns.bare and self.answers is not None and np.mean(top == self.answers) < 0.9:
            raise UnusableError(f"{self._title} do not agree with the predictions")
        elif logits or not _within_unit(values):
            values, probability = _softmax(values)
        how = "probabilities" if probability is values else "scores" if probability is None else "logits"
        note = f"{self._title} {'holds' if self.columns.lone else 'hold'} {how} per class."
        return self._decided(Scores(tuple(labels), values, probability), top, note)

    def _decided(self, scores: Scores, top: Ints, note: str) -> Reading:
        positive, rank = self.classes.positive, scores.rank
        assert rank is not None
        if positive is None and self.threshold is not None:
            raise UnusableError("with a score per class, --threshold needs --positive to say whose score to cut")
        if positive is not None:
            row = scores.labels.index(positive)
            dial = Dial((rank if scores.probability is None else scores.probability)[row], self.threshold)
            scores = replace(scores, dial=dial)
            if self.threshold is not None:
                runner_up = np.delete(np.array(scores.labels), row)[np.delete(rank, row, axis=0).argmax(axis=0)]
                note += f" The answer is {quoted(self.classes.names[positive])} at {self.threshold:g} or more."
                return Reading(np.where(dial.values >= self.threshold, positive, runner_up), scores, note)
        return Reading(top, scores, note + (" The answer is the class with the highest." if self.decide else ""))
