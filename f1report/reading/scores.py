"""What a model's scores are: probabilities, logits, a confidence, or numbers that only rank. Analysis cuts them."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from f1report.array_types import Floats, Ints
from f1report.errors import InputError
from f1report.predictions import DecisionScore, Scores
from f1report.reading import names
from f1report.reading.cells import sum_to, within_unit
from f1report.reading.classes import Classes
from f1report.reading.names import normalised
from f1report.reading.roles.types import ScoreColumns
from f1report.reading.tables import ModelTable
from f1report.text import listing, plural, quoted

_LARGEST = 1e30  # stands in for the logarithm of zero
_FEW_ROWS = 20  # among which scores may split by answer through luck
Meaning = tuple[Scores | None, str]  # with its note


class _UnusableError(Exception):
    """Scores that make no sense. That stops the run only when the answers depend on them, or --score names them."""


@dataclass(frozen=True)
class _Raw:
    values: Floats  # a row per column of scores
    columns: ScoreColumns
    y_true: Ints | None
    y_pred: Ints | None
    counts: Floats | None
    classes: Classes

    @property
    def is_asked_for(self) -> bool:
        """Whether an option needs these scores."""
        options = self.classes.options
        return bool(options.threshold or options.at or any(options.score))

    @property
    def title(self) -> str:
        return listing(map(quoted, self.columns.labels), 3)

    @property
    def name(self) -> str:
        return normalised(next(iter(self.columns.labels)))

    def codes(self) -> list[int | None]:
        """The class of each row of values, where a name gives one."""
        codes = list(map(self.classes.column_code, self.columns.classes))
        found = [code for code in codes if code is not None]
        if len(found) > len(set(found)):
            raise _UnusableError(f"two of the score columns {self.title} are for one class. Choose with --score")
        return codes


def interpret(
    table: ModelTable, y_true: Ints | None, y_pred: Ints | None, classes: Classes, has_sets: bool = False
) -> Meaning:
    columns = table.columns.scores
    if table.scores is None or columns is None:
        return None, ""
    missing = np.asarray(np.isnan(table.scores).any(axis=0))
    values = np.clip(table.scores, -_LARGEST, _LARGEST)
    # A row with no valid answer needs no confidence.
    is_excused = y_pred is not None and len(values) == 1 and bool((y_pred[missing] >= len(classes.names)).all())
    if missing.any():  # such rows copy the first row with a score, which changes no test below
        rows = np.where(missing, missing.argmin(), np.arange(len(missing)))
        values = values[:, rows]
        y_true = None if y_true is None else y_true[rows]
        y_pred = y_pred if y_pred is None or is_excused else y_pred[rows]
    raw = _Raw(values, columns, y_true, y_pred, table.counts, classes)
    if table.columns.may_be_feature and y_pred is not None and not missing.all():
        _refuse_unrelated(table, raw, y_pred)
    try:
        if missing.all():
            raise _UnusableError("no row has a score")
        scores, note = _per_label(raw) if has_sets else _per_class(raw)
    except _UnusableError as cause:
        if table.predicted is None or raw.is_asked_for:
            raise InputError(f"{table.title}: {cause}.") from None
        return None, "" if columns.is_bare else f"The scores were not used: {cause}."
    if scores and missing.any() and not (is_excused and scores.confidence is not None):
        gaps = plural(missing.sum(), "row")
        note = f"Scores are missing in {gaps}. The rest alone could flatter them, so none is judged."
        scores = replace(scores, missing=missing)
    return scores, note


def _refuse_unrelated(table: ModelTable, raw: _Raw, y_pred: Ints) -> None:
    """Stop unless a weakly named prediction of two classes follows the scores, which could give the answers too."""
    if len(raw.classes.names) != 2 or len(raw.values) > 2 or raw.columns.is_bare or raw.name in names.CONFIDENCE:
        return
    score = raw.values[0] if len(raw.values) == 1 else raw.values[1] - raw.values[0]
    is_confidence = raw.name in names.BARE_SCORE and score[y_pred < 2].min(initial=1) >= 0.5
    if not is_confidence and not _are_apart(score, y_pred, 0.05):
        column = quoted(table.columns.prediction or "")
        raise InputError(
            f"{table.title}: {column} may be the predictions or a feature, since it does not follow {raw.title}. "
            f"Settle it with --pred {column}, or with --pred= to let the scores decide."
        )


def _are_apart(score: Floats, y_pred: Ints, tail: float) -> bool:
    """Whether both answers are given, and their scores do not overlap once this share is left off each end."""
    sides = [score[y_pred == code] for code in (0, 1)]
    if not all(map(len, sides)):
        return False
    lows, highs = np.transpose([np.quantile(side, [tail, 1 - tail]) for side in sides])
    return bool(highs[0] <= lows[1] or highs[1] <= lows[0])


def _per_label(raw: _Raw) -> Meaning:
    rows = {code: row for row, code in enumerate(raw.codes()) if code is not None}
    if lacking := [quoted(name) for code, name in enumerate(raw.classes.names) if code not in rows]:
        advice = "If the columns are numbered, add --class-names; if it is a segment, name it with --by"
        raise _UnusableError(f"no prediction column is for {listing(lacking)}. {advice}")
    labels = tuple(sorted(rows))
    values = raw.values[[rows[label] for label in labels]]
    return Scores(labels, values, np.minimum(values, 1) if within_unit(values) else None), ""


def _per_class(raw: _Raw) -> Meaning:
    raw = _without_other_columns(raw) if len(raw.values) > 1 else raw
    if len(raw.values) == 1:
        return _lone(raw)
    codes = raw.codes()
    invalid = len(raw.classes.names)
    labels = [invalid if code is None else code for code in codes]
    lacking = sorted(set(range(invalid)) - set(labels))
    are_logits = "logit" in raw.name
    rank = raw.values / 100 if not are_logits and sum_to(100, raw.values) else raw.values
    probability = None
    if not are_logits and sum_to(1, rank):
        # A class that the model never saw has no column, and no chance.
        rank = np.vstack([rank, np.zeros((len(lacking), rank.shape[1]))]) if lacking else rank
        labels += lacking
        probability = rank
    elif lacking:
        raise _UnusableError(f"no score is for {listing(quoted(raw.classes.names[c]) for c in lacking)}. Try --pred")
    elif raw.columns.is_bare and raw.y_pred is not None and _agreement(labels, rank, raw.y_pred) < 0.9:
        raise _UnusableError(f"{raw.title} do not agree with the predictions")
    elif are_logits or not within_unit(rank):
        rank, probability = _softmax(rank)
    decision = None
    if raw.classes.positive is not None:
        row = labels.index(raw.classes.positive)
        decision = DecisionScore((rank if probability is None else probability)[row], raw.classes.positive)
    kind = "probabilities" if probability is rank else "scores" if probability is None else "logits"
    verb = "holds" if raw.columns.width else "hold"
    return Scores(tuple(labels), rank, probability, decision=decision), f"{raw.title} {verb} {kind} per class."


def _agreement(labels: list[int], rank: Floats, y_pred: Ints) -> float:
    """The share of the predictions that are the class with the highest score."""
    return float(np.mean(np.take(labels, rank.argmax(axis=0)) == y_pred))


def _without_other_columns(raw: _Raw) -> _Raw:
    """The scores without columns that name no class, unless those are for classes that the truth lacks."""
    texts = raw.columns.classes
    matched = np.array([code is not None for code in raw.codes()])
    if matched.all():
        return raw
    are_numbered = all(map(str.isdigit, texts))
    others = listing(map(quoted, compress(texts if raw.columns.width else raw.columns.labels, ~matched)))
    are_all_probabilities = sum_to(1, raw.values)
    if matched.sum() < len(raw.classes.names) and (not matched.any() or are_numbered or are_all_probabilities):
        cause = (
            f"no class is named by the scores {others}: the classes are {listing(map(quoted, raw.classes.names))}. "
            "Say which is which with --class-names, or name the columns after the classes"
        )
        if matched.any() and not are_numbered and not raw.columns.is_bare:
            raise InputError(f"{raw.classes.source}: {cause}. To leave the scores out, add --score=.")
        raise _UnusableError(cause)
    if raw.columns.width or are_all_probabilities:
        return raw
    if not sum_to(1, raw.values[matched]) and (matched.sum() > 1 or len(raw.classes.names) > 2):
        if are_numbered or not raw.columns.is_bare:
            return raw
        if raw.y_pred is None and not matched[raw.values.argmax(axis=0)].all():
            raise _UnusableError(f"{others} may score a class that the truth lacks. Name each score with --score")
    kept = dict(compress(raw.columns.labels.items(), matched))
    return replace(raw, values=raw.values[matched], columns=replace(raw.columns, labels=kept))


def _softmax(logits: Floats) -> tuple[Floats, Floats]:
    """Log-odds and probabilities. The top class is worked out apart, since 1 - p would round its lead away."""
    top = logits.argmax(axis=0)
    every = np.arange(logits.shape[1])
    shifted = logits - logits[top, every]
    shifted[top, every] = -np.inf
    second = shifted.max(axis=0)
    rest = second + np.log(np.exp(shifted - second).sum(axis=0))
    weights = np.exp(shifted)
    total = 1 + weights.sum(axis=0)
    log_odds = shifted - np.log(total - weights)
    log_odds[top, every] = -rest
    weights[top, every] = 1
    return log_odds, weights / total


def _lone(raw: _Raw) -> Meaning:
    """One class's score, or the confidence in whichever class was predicted. The column's name says which."""
    (score,) = raw.values
    (named_class,) = raw.codes()
    classes = raw.classes
    if raw.columns.is_bare and raw.y_pred is not None and not within_unit(score):
        raise _UnusableError(f"{raw.title} holds no probabilities")
    if len(classes.names) != 2 and raw.y_pred is None:
        raise _UnusableError(
            f"{raw.title} is a single score, which cannot choose among {plural(len(classes.names), 'class')}. "
            "Name the predictions with --pred, or add --truth-file if the labels here are predictions. "
            "If the scores are estimates of a quantity, that is regression, which f1report does not judge"
        )
    if raw.name in names.CONFIDENCE and raw.y_pred is not None and score.max() > 10:
        score = score / 100
    if named_class is None and raw.y_pred is not None and _is_confidence(raw, score, raw.y_pred):
        return _confidence(raw, score, raw.y_pred)
    if len(classes.names) != 2 and named_class is not None:
        decision = DecisionScore(score, named_class) if named_class == classes.positive else None
        return Scores((named_class,), raw.values, raw.values if within_unit(score) else None, decision=decision), ""
    owner = _owner(raw, score, named_class)
    return _of_two(score, owner), f"{raw.title} is the score for {quoted(classes.names[owner])}."


def _of_two(score: Floats, owner: int) -> Scores:
    probability = np.clip([score, 1 - score], 0, 1) if within_unit(score) else None
    decision = DecisionScore(score, owner, lone=True)
    return Scores((owner, 1 - owner), np.array([score, -score]), probability, decision=decision)


def _is_confidence(raw: _Raw, score: Floats, y_pred: Ints) -> bool:
    """Whether the name says so. Scores that an option needs take the other meaning if they cannot have their name's."""
    if len(raw.classes.names) != 2:
        return True
    if raw.name in names.CONFIDENCE:
        return not (raw.is_asked_for and _is_mostly_low(score, y_pred))
    if not within_unit(score) or score[y_pred < 2].min(initial=1) < 0.5:
        return False
    if raw.name in names.BARE_SCORE:  # high scores that split cleanly by answer were cut at a high threshold
        return len(score) < _FEW_ROWS or _higher(score, y_pred) is None
    return raw.is_asked_for and (y_pred == 0).any() and (y_pred == 1).any() and not _are_apart(score, y_pred, 0.25)


def _is_mostly_low(score: Floats, y_pred: Ints) -> bool:
    """Whether one of two answers mostly has under 0.5. A language model may state such a confidence now and then."""
    return any(np.median(score[y_pred == code]) < 0.5 for code in (0, 1) if (y_pred == code).any())


def _higher(score: Floats, y_pred: Ints) -> int | None:
    """The class whose predictions all have higher scores than the other's, if there is one."""
    zeros = score[y_pred == 0]
    ones = score[y_pred == 1]
    if not len(zeros) or not len(ones):
        return None
    if ones.min() > zeros.max():
        return 1
    return 0 if zeros.min() > ones.max() else None


def _confidence(raw: _Raw, score: Floats, y_pred: Ints) -> Meaning:
    classes = raw.classes
    if not within_unit(score):
        raise _UnusableError(f"{raw.title} is no confidence between 0 and 1")
    note = f"{raw.title} is the confidence in the predicted class."
    if len(classes.names) != 2 or (y_pred > 1).any():  # no class's probability follows from an invalid answer
        return Scores(confidence=score), note
    if _is_mostly_low(score, y_pred):
        advice = f"If it is one class’s probability, add --score {raw.title}"
        raise _UnusableError(f"{raw.title} is mostly under 0.5 for an answer. {advice}")
    owner = next(code for code in (classes.positive, classes.conventional, 1) if code is not None)
    return _of_two(np.where(y_pred == owner, score, 1 - score), owner), note


def _owner(raw: _Raw, score: Floats, named_class: int | None) -> int:
    """The class in the name, else the conventional one, else --positive. The predictions must not contradict it."""
    classes = raw.classes
    higher = None if raw.y_pred is None else _higher(score, raw.y_pred)
    if raw.columns.classes == ["0"] and higher is None:  # pandas numbers the one output of a model 0
        return _owner_of_first_output(raw, score, named_class)
    if higher is not None and (named_class is None or raw.columns.classes == ["0"]):
        return higher
    owner = next((code for code in (named_class, classes.conventional, classes.positive) if code is not None), None)
    if owner is None:
        either = " or ".join(map(quoted, classes.names))
        raise _UnusableError(f"{raw.title} may be the score for {either}. Say which with --positive")
    if higher != owner and raw.y_pred is not None and (raw.y_pred == 0).any() and (raw.y_pred == 1).any():
        own = score[raw.y_pred == owner]
        other = score[raw.y_pred == 1 - owner]
        is_always_high = score.min() >= (0.5 if within_unit(score) else 0) and raw.name in names.SCORE
        if np.median(own) < np.median(other) or (is_always_high and np.quantile(own, 0.25) < np.quantile(other, 0.75)):
            raise _UnusableError(
                f"{raw.title} is not higher where {quoted(classes.names[owner])} is predicted, so it is not that "
                "class’s score. If it is the confidence in each answer, call the column confidence"
            )
    return owner


def _owner_of_first_output(raw: _Raw, score: Floats, named_class: int | None) -> int:
    """The class that --positive gives to a lone `prob_0`. The truth must not show it to be class 0's after all."""
    classes = raw.classes
    if not any(classes.options.score) or classes.options.positive is None or classes.positive is None:
        raise _UnusableError(
            f"{raw.title} may be the score for class 0, or a model’s only output. "
            f"Say whose it is with --score {raw.title} --positive {quoted(classes.names[1])}, or the other class"
        )
    if named_class is not None and named_class != classes.positive:
        deviations = score - np.average(score, weights=raw.counts)
        if np.average(deviations * (raw.y_true == named_class), weights=raw.counts) > 1e-12:
            positive = quoted(classes.names[classes.positive])
            raise _UnusableError(
                f"{raw.title} is higher where the truth is '0', so it does not look like the score for {positive}. "
                f"Give --positive '0' or, to keep {positive} positive, rename the column prob_class_0"
            )
    return classes.positive
