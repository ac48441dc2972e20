"""A single column of scores: one class's score, or the confidence in whichever class was predicted."""

import numpy as np

from f1report.array_types import Floats, Ints
from f1report.predictions import DecisionScore, Scores
from f1report.reading.labels.score_reading import DEFAULT_CUT, RawScores, Reading, UnusableError, within_unit
from f1report.reading.vocabulary import CONFIDENCE, squash
from f1report.text import plural, quoted


def read_lone(raw: RawScores) -> Reading:
    (score,), (owner,), classes = raw.values, raw.codes(), raw.classes
    if (
        squash(next(iter(raw.columns.labels))) in CONFIDENCE
        and score.max() > 10
        and within_unit(score / 100)
        and not raw.decide
    ):
        score = score / 100
    if raw.columns.bare and not within_unit(score) and not raw.decide:
        raise UnusableError(f"{raw.title} holds no probabilities")
    if len(classes.names) != 2:
        return _among_many(raw, score, owner)
    note = ""
    if owner is None and raw.answers is not None and _is_confidence(raw, score, raw.answers):
        if (raw.answers > 1).any() and not raw.decide:  # no class's probability follows from an invalid answer
            return _confidence(raw, score)
        owner = next(code for code in (classes.positive, classes.score_owner, 1) if code is not None)
        note, score = _confidence(raw, score).note, np.where(raw.answers == owner, score, 1 - score)
    owner = _owner(raw, score) if owner is None else owner
    cut = raw.cut(score)
    probability = np.clip([score, 1 - score], 0, 1) if within_unit(score) else None
    dial = DecisionScore(score, owner, True, cut if raw.decide else None)
    return Reading(
        np.where(score >= cut, owner, 1 - owner).astype(np.int8),
        Scores((owner, 1 - owner), np.array([score, -score]), probability, decision=dial),
        (note or f"{raw.title} is the score for {quoted(classes.names[owner])}.") + raw.rule(owner, cut),
    )


def _confidence(raw: RawScores, score: Floats) -> Reading:
    return Reading(None, Scores(confidence=score), f"{raw.title} is the confidence in the predicted class.")


def _among_many(raw: RawScores, score: Floats, owner: int | None) -> Reading:
    if raw.decide:
        raise UnusableError(
            f"{raw.title} is a single score, which cannot choose among {plural(len(raw.classes.names), 'class')}. "
            "Name the predictions with --pred, or add --truth-file if the labels here are predictions. "
            "If the scores are estimates of a quantity, that is regression, which f1report does not judge"
        )
    if owner is not None:
        dial = DecisionScore(score, owner) if owner == raw.classes.positive else None
        return Reading(None, Scores((owner,), raw.values, raw.values if within_unit(score) else None, decision=dial))
    if not within_unit(score):
        raise UnusableError(f"{raw.title} is no confidence between 0 and 1")
    return _confidence(raw, score)


def _is_confidence(raw: RawScores, score: Floats, answers: Ints) -> bool:
    """High for both answers. Scores that are all high but split cleanly by answer were cut at a high threshold."""
    first, second, name = score[answers == 0], score[answers == 1], squash(next(iter(raw.columns.labels)))
    if not within_unit(score):
        return False
    if name in CONFIDENCE:  # a language model may well state a low one now and then
        return all(np.median(side) >= 0.5 for side in (first, second) if len(side))
    if score[answers < 2].min(initial=1) < 0.5:
        return False
    if not (len(first) and len(second) and (first.max() < second.min() or second.max() < first.min())):
        return True
    # A few rows can be apart by luck, and the transformers library calls its confidence "score".
    return len(score) < 20 and (name == "score" or int(second[0] > first[0]) != raw.classes.score_owner)


def _owner(raw: RawScores, score: Floats) -> int:
    """The class that the predictions show it to be for, else the conventional one, else --positive."""
    assumed = [code for code in (raw.classes.score_owner, raw.classes.positive) if code is not None]
    if raw.answers is not None:
        first, second = score[raw.answers == 0], score[raw.answers == 1]
        if len(first) and len(second):
            low, high = sorted([first, second], key=np.median)
            apart = np.quantile(low, 0.75) < np.quantile(high, 0.25)
            # A transformers pipeline can give the logit of whichever label won.
            if (
                not apart
                and not raw.decide
                and np.quantile(low, 0.1) > 0
                and score.max() > 1
                and "score" in raw.columns.labels
            ):
                raise UnusableError(f"{raw.title} is high for both answers, so it is not one class’s score")
            if apart or not assumed:
                return int(high is second)
        elif not assumed and within_unit(score):
            return int(bool(len(second)) == bool(np.median(score) >= DEFAULT_CUT))
    if not assumed:
        either = " or ".join(map(quoted, raw.classes.names))
        raise UnusableError(f"{raw.title} may be the score for {either}. Say which with --positive")
    return assumed[0]
