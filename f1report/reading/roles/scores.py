"""Which columns hold scores, and for which classes."""

from collections import defaultdict
from collections.abc import Sequence

from f1report.reading import names
from f1report.reading.names import named, normalised, parsed
from f1report.reading.preview import Preview
from f1report.reading.roles.content import (
    add_up_to_one,
    first_numbers,
    holds_flags,
    holds_numbers,
    holds_scores,
    list_width,
)
from f1report.reading.roles.types import ScoreColumns
from f1report.reading.spelling import Matcher
from f1report.text import listing, quoted

KINDS = ("probability", "prediction", "logit", "score")  # best first
_UNSEEN_CLASSES = 1000  # columns that name no class of the first rows, and may yet name one of the others


def lone_score(preview: Preview, column: str) -> ScoreColumns:
    return ScoreColumns({column: ""}, list_width(preview, column))


def class_in_name(column: str, classes: Matcher, truth: str | None = None) -> names.Name:
    """The kind of score in a column's name, and the text that may be its class. Kaggle's Status_A has a kind too."""
    if column in classes:
        return names.Name("", column)
    if truth and column.startswith(f"{truth}_") and not parsed(column).kind:
        return names.Name("score", column.removeprefix(f"{truth}_"))
    return parsed(column)


def families(preview: Preview, free: Sequence[str], classes: Matcher, truth: str | None) -> list[ScoreColumns]:
    """The sets of numeric columns that are named after classes in one way, best first."""
    by_kind: dict[str, dict[str, str]] = defaultdict(dict)
    for column in free:
        kind, label = class_in_name(column, classes, truth)
        # With a class called a, prob_a is its score, though it is spelled like "proba".
        is_count = normalised(column) in names.COUNT and not holds_scores(preview, column)
        if (normalised(column) not in names.KNOWN or label in classes) and not is_count:
            by_kind[kind][column] = label
    found = []
    for kind in (*KINDS, ""):
        labels = by_kind[kind]
        matched = [c for c in labels if classes.find_column(labels[c]) is not None and holds_numbers(preview, c)]
        if kind:
            kept = [column for column in labels if holds_numbers(preview, column)]
        else:
            kept = _bare_family(preview, list(labels), matched) if matched else []
        if matched or (kept and add_up_to_one(preview, kept)):
            found.append((-len(matched), ScoreColumns({column: labels[column] for column in kept}, is_bare=not kind)))
    return [family for _, family in sorted(found, key=lambda pair: (pair[1].is_bare, pair[0]))]


def _bare_family(preview: Preview, columns: list[str], matched: list[str]) -> list[str]:
    """The columns named after classes, and others like them: the first rows may not show every class."""
    certain = set(matched)
    if len(columns) > len(matched) + _UNSEEN_CLASSES and not all(holds_scores(preview, c) for c in matched[:5]):
        return matched
    if all(map(str.isdigit, matched)):
        return [column for column in columns if column.isdigit() and holds_numbers(preview, column)]

    def is_like_them(column: str) -> bool:
        values = first_numbers(preview, column)
        return len(values) > 0 and bool((values % 1).any() or not values.any())

    candidates = set(columns[: len(matched) + _UNSEEN_CLASSES])
    return [column for column in columns if column in certain or (column in candidates and is_like_them(column))]


def best_scores(
    preview: Preview, free: list[str], found: list[ScoreColumns], fractions: list[str], has_prediction: bool
) -> ScoreColumns | None:
    """One model's scores. `found` are the families, and `fractions` are named as predictions but hold scores."""
    for family in found:
        columns = list(family.labels)
        is_named_so = len(columns) > 1 and parsed(columns[0]).kind in ("probability", "logit")
        if is_named_so or add_up_to_one(preview, columns):
            return family
    # Beside a prediction, a "score" of only 0 and 1 marks it right or wrong.
    lone = [column for column in named(free, names.SCORE) if holds_numbers(preview, column)]
    lone = lone or ([] if has_prediction or found else named(free, names.SCORE))
    lone = [column for column in lone if not (has_prediction and holds_flags(preview, column))]
    lone = fractions + sorted(lone, key=lambda column: names.SCORE.index(normalised(column)))
    is_vague = not lone or normalised(lone[0]) in (*names.BARE_SCORE, *names.CONFIDENCE)
    if found and is_vague and not (lone and (found[0].is_bare or _is_vague_family(found[0]))):
        return found[0]
    if not lone:
        return None
    scores = lone_score(preview, lone[0])
    if not has_prediction and not scores.width and any(preview.cells(c) != preview.cells(lone[0]) for c in lone):
        raise preview.error(f"{listing(map(quoted, lone))} could each be the score. Choose with --score.")
    return scores


def _is_vague_family(family: ScoreColumns) -> bool:
    """Whether the columns may be features, as score_1 and score_2 may."""
    return all(parsed(column).kind == "score" and label.isdigit() for column, label in family.labels.items())
