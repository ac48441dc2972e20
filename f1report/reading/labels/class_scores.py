"""A score for each class or label: probabilities, logits, or scores that only rank."""

from dataclasses import replace

import numpy as np

from f1report.array_types import Floats, Ints
from f1report.predictions import DecisionScore, Scores
from f1report.reading.cells import smallest
from f1report.reading.labels.lone_score import read_lone
from f1report.reading.labels.score_reading import RawScores, Reading, UnusableError, are_flags, sum_to, within_unit
from f1report.text import listing, quoted


def read_per_label(raw: RawScores) -> Reading:
    """Each label is decided on its own."""
    rows = {code: row for row, code in enumerate(raw.codes()) if code is not None}
    if lacking := [quoted(name) for code, name in enumerate(raw.classes.names) if code not in rows]:
        advice = "If the columns are numbered, add --class-names; if it is a segment, name it with --by"
        raise UnusableError(f"no prediction column is for {listing(lacking)}. {advice}")
    labels = tuple(sorted(rows))
    values = raw.values[[rows[label] for label in labels]]
    flags = (values >= (cut := raw.cut(values))).astype(np.int8)
    if are_flags(values):
        return Reading(flags if raw.decide else None)
    scores = Scores(labels, values, np.minimum(values, 1) if within_unit(values) else None)
    return Reading(flags, scores, f"A label is given when its score is {cut:g} or more." if raw.decide else "")


def read_per_class(raw: RawScores) -> Reading:
    """The highest score wins."""
    raw = _without_bystanders(raw)
    if len(raw.values) == 1:
        return read_lone(raw)
    codes, names, invalid = raw.codes(), raw.classes.names, len(raw.classes.names)
    labels = [invalid if code is None else code for code in codes]
    lacking = [code for code in range(invalid) if code not in codes]
    logits = any("logit" in column.lower() for column in raw.columns.labels)
    values, probability = raw.values / 100 if not logits and sum_to(100, raw.values) else raw.values, None
    top = smallest(np.array(labels), invalid + 1)[values.argmax(axis=0)]
    if are_flags(values) and not sum_to(1, values):  # a row with no flag, or with several, has no valid answer
        return Reading(np.where(values.sum(axis=0) == 1, top, invalid + (values.sum(axis=0) == 0)))
    if not logits and sum_to(1, values):
        # A class that the model never saw has no column, and no chance.
        values = np.vstack([values, np.zeros((len(lacking), len(top)))]) if lacking else values
        labels, probability = labels + lacking, values
    elif lacking:
        raise UnusableError(f"no score is for {listing(quoted(names[code]) for code in lacking)}. Try --pred")
    elif raw.columns.bare and raw.answers is not None and np.mean(top == raw.answers) < 0.9:
        raise UnusableError(f"{raw.title} do not agree with the predictions")
    elif logits or not within_unit(values):
        values, probability = _softmax(values)
    kind = "probabilities" if probability is values else "scores" if probability is None else "logits"
    scores = Scores(tuple(labels), values, probability)
    return _decided(
        raw, scores, values, top, f"{raw.title} {'holds' if raw.columns.lone else 'hold'} {kind} per class."
    )


def _without_bystanders(raw: RawScores) -> RawScores:
    """A column that names no class is a class that the truth lacks, or else no score at all."""
    codes, texts = raw.codes(), raw.columns.classes
    matched, numbered = np.array([code is not None for code in codes]), all(map(str.isdigit, texts))
    if matched.sum() < len(raw.classes.names) and (not matched.any() or (numbered and not matched.all())):
        raise UnusableError(
            f"the scores are for {listing(map(quoted, texts))}, but the classes are "
            f"{listing(map(quoted, raw.classes.names))}. Say which is which with --class-names"
        )
    if matched.all() or raw.columns.width or sum_to(1, raw.values):
        return raw
    if not sum_to(1, raw.values[matched]):
        if (numbered or not raw.columns.bare) and not (matched.sum() == 1 and len(raw.classes.names) == 2):
            return raw
        if raw.decide and matched.sum() > 1 and not matched[raw.values.argmax(axis=0)].all():
            others = listing(quoted(column) for column, known in zip(texts, matched, strict=True) if not known)
            raise UnusableError(f"{others} may score a class that the truth lacks. Name each score with --score")
    kept = {c: text for (c, text), keep in zip(raw.columns.labels.items(), matched, strict=True) if keep}
    return replace(raw, values=raw.values[matched], columns=replace(raw.columns, labels=kept))


def _decided(raw: RawScores, scores: Scores, rank: Floats, top: Ints, note: str) -> Reading:
    positive, threshold = raw.classes.positive, raw.threshold
    if positive is not None:
        row = scores.labels.index(positive)
        dial = DecisionScore(
            (rank if scores.probability is None else scores.probability)[row], positive, False, threshold
        )
        scores = replace(scores, decision=dial)
        if threshold is not None:
            runner_up = np.delete(np.array(scores.labels), row)[np.delete(rank, row, axis=0).argmax(axis=0)]
            answers = np.where(dial.values >= threshold, positive, runner_up)
            return Reading(answers, scores, note + raw.rule(positive, threshold))
    elif threshold is not None:
        raise UnusableError("with a score per class, --threshold needs --positive to say whose score to cut")
    return Reading(top, scores, note + (" The answer is the class with the highest." if raw.decide else ""))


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
