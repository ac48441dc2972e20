"""Which columns hold the truth and each model's answers, judged from names and the first rows."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import product

from f1report.errors import InputError
from f1report.options import Options
from f1report.reading import vocabulary as words
from f1report.reading.score_columns import ScoreColumns, class_columns, holds_flags, holds_scores, lone_score
from f1report.reading.spelling import Matcher, as_number, is_fraction, list_items, spelled
from f1report.reading.table import Table
from f1report.reading.vocabulary import squash
from f1report.text import listing, quoted


@dataclass(frozen=True)
class Output:
    """One model's columns."""

    name: str | None = None
    pred: str | None = None
    flags: dict[str, str] = field(default_factory=dict)  # column -> label, for a 0/1 column per label
    scores: ScoreColumns | None = None


@dataclass(frozen=True)
class Roles:
    id: str | None
    truth: str | None = None
    truth_flags: dict[str, str] = field(default_factory=dict)
    outputs: tuple[Output, ...] = ()
    twins: tuple[tuple[str, str, str], ...] = ()  # an option, and two columns that must say the same thing

    def labels(self, table: Table) -> set[str]:
        """The classes seen in the first rows."""
        cells = set(table.sample(self.truth)) if self.truth else set()
        return {label for cell in cells for label in list_items(cell) or [spelled(cell)]} | {*self.truth_flags.values()}


def named(columns: Sequence[str], names: Collection[str]) -> list[str]:
    return [column for column in columns if squash(column) in names]


def choose_id(table: Table, tables: Sequence[Table], options: Options) -> str | None:
    if options.id == "":
        return None
    if options.id and (table.find(options.id) or not any(other.find(options.id) for other in tables)):
        return table.require(options.id, "--id")
    claimed = {
        table.find(name) for name in (options.truth, options.model, options.group, *options.pred, *options.by) if name
    }

    def worth(column: str) -> tuple[bool, bool, int, int]:
        rank, shared = words.id_rank(column) or 0, all(other.find(column) for other in tables)
        return rank > 1, not shared, rank, -len(set(table.sample(column)))

    found = [c for c in table.columns if words.id_rank(c) is not None and c not in claimed and table.sample(c)]
    best = min(found, key=worth, default=None)
    if best is None or squash(best) in words.ROW_NUMBER:
        # Joining by position would go wrong in silence if an id of an unknown name were overlooked.
        free = [c for c in table.columns if c not in claimed and c != words.INDEX][:1]
        return next((c for c in free if _is_shared_key(c, tables, options)), best)
    return best


def _is_shared_key(column: str, tables: Sequence[Table], options: Options) -> bool:
    if (
        len(tables) < 2
        or squash(column) in words.KNOWN
        or not all(len(t.columns) > 1 and t.find(column) for t in tables)
    ):
        return False
    samples = [t.sample(t.find(column) or column) for t in tables]
    if any(len(set(sample)) < max(len(sample), 3) or any(map(is_fraction, sample[:50])) for sample in samples):
        return False
    overlap = len(set(samples[0]).intersection(*samples[1:])) * 2 >= min(map(len, samples))
    return overlap or options.truth_file is not None


def truth_file_roles(table: Table, tables: Sequence[Table], options: Options) -> Roles:
    row_id = choose_id(table, tables, options)
    if options.truth:
        return _checked(table, Roles(row_id, table.require(options.truth, "--truth")))
    free = _free(table, row_id, options)
    theirs = {
        squash(name) for t in tables if t is not table for c in t.columns for name in (c, words.class_column(c)[1])
    }
    shared = {c: label for c in free if squash(label := words.true_label(c) or c) in theirs}
    flags = {c: label for c, label in shared.items() if holds_flags(table, c)}
    found = named(free, words.TRUTH) or named(free, words.EITHER)
    if len(flags) > 1 and all(column in flags for column in found):
        return Roles(row_id, truth_flags=flags)
    found = found or (free if len(free) == 1 else list(shared) if len(shared) == 1 else [])
    if not found:
        raise _not_found(table, "true labels", "--truth")
    truth = max(found, key=lambda column: _is_words(table, column))
    return _checked(table, Roles(row_id, truth, twins=_twins("--truth", truth, found)))


def prediction_roles(
    table: Table, tables: Sequence[Table], options: Options, labels: set[str], elsewhere: Roles | None
) -> Roles:
    """`labels` are the classes known so far, and `elsewhere` the truth file's roles."""
    row_id = choose_id(table, tables, options)
    preds = [table.require(name, "--pred") for name in options.pred]
    scores = [table.require(name, "--score") for name in options.score if name]
    free = [column for column in _free(table, row_id, options) if column not in (*preds, *scores)]
    truths, truth_flags = ([], {}) if elsewhere else _own_truth(table, free, options)
    free = [column for column in free if column not in (*truths, *truth_flags, *named(free, words.TRUTH))]
    labels = labels | {label for t in truths or [None] for label in Roles(None, t, truth_flags).labels(table)}
    matcher = Matcher(sorted(labels))
    many_labels = bool(truth_flags or (elsewhere and elsewhere.truth_flags) or options.multilabel)
    found = preds or _predictions(
        table, free, elsewhere, (bool(truths) and not named(truths, words.EITHER)) or bool(options.truth)
    )
    found = [] if not preds and many_labels and all(matcher.find_column(c) is not None for c in found) else found
    fractional = any(map(is_fraction, labels))
    as_scores = [column for column in found if not fractional and holds_scores(table, column)]
    found = [column for column in found if column not in as_scores]
    if len(preds) > 1:
        paired = scores if len(scores) == len(preds) else [None] * len(preds)
        if scores and len(scores) != len(preds):
            raise InputError("With several --pred, give one --score for each, in the same order, or none.")
        outputs = [
            Output(p, scores=lone_score(table, p))
            if p in as_scores
            else Output(p, p, scores=s and lone_score(table, s))
            for p, s in zip(preds, paired, strict=True)
        ]
        truth, pred = next(iter(truths), None), None
    else:
        truth, pred = max(product(truths or [None], found or [None]), key=lambda pair: _fit(table, labels, *pair))
        free = [column for column in free if column not in found]
        outputs = _outputs(table, options, matcher, pred, scores, as_scores, free)
    twins = _twins("--truth", truth, truths) + _twins("--pred", pred, found)
    roles = Roles(row_id, truth, truth_flags, tuple(outputs), twins)
    _check_lone_label(table, roles, options)
    return _checked(table, roles)


def _free(table: Table, row_id: str | None, options: Options) -> list[str]:
    """The columns that have no other job."""
    wheres = (condition.partition("=")[0] for condition in options.where)
    jobs = (options.model, options.count, options.group, *options.by, *wheres)
    taken = {table.find(name) for name in jobs if name and squash(name) not in words.KNOWN} | {row_id, words.INDEX}
    return [column for column in table.columns if column not in taken]


def _own_truth(table: Table, free: list[str], options: Options) -> tuple[list[str], dict[str, str]]:
    if options.truth:
        return [table.require(options.truth, "--truth")], {}
    if found := named(free, words.TRUTH):
        return found, {}
    theirs = {squash(label) for prefix, label in map(words.class_column, free) if prefix}
    flags = {
        c: label for c in free if (label := words.true_label(c)) and squash(label) in theirs and holds_flags(table, c)
    }
    if len(flags) > 1:
        return [], flags
    if found := named(free, words.EITHER):
        return found, {}
    # PyCaret puts its prediction right after the target, which keeps its own name.
    if "prediction_label" in free[1:]:
        before = free[free.index("prediction_label") - 1]
        truth, answers = (set(map(spelled, table.sample(column))) for column in (before, "prediction_label"))
        if answers <= truth and len(truth) <= 2 * len(answers):
            return [before], {}
    raise _not_found(table, "true labels", "--truth, or its file with --truth-file")


def _predictions(table: Table, free: list[str], elsewhere: Roles | None, truth_is_certain: bool) -> list[str]:
    if found := named(free, words.PREDICTION):
        labels = [column for column in found if not holds_scores(table, column)]
        return found + ([] if labels or not (elsewhere or truth_is_certain) else named(free, words.EITHER))
    if elsewhere is None:
        return named(free, words.EITHER)
    same_name = named(free, [squash(elsewhere.truth)] if elsewhere.truth else [])
    only = free if len(free) == 1 and not named(free, words.SCORE) and not words.class_column(free[0])[0] else []
    return same_name or named(free, words.EITHER) or only


def _outputs(
    table: Table,
    options: Options,
    matcher: Matcher,
    pred: str | None,
    scores: list[str],
    as_scores: list[str],
    free: list[str],
) -> list[Output]:
    if scores:
        groups = class_columns(table, scores, matcher)
        if groups and len(groups[0].labels) == len(scores):
            return [Output(None, pred, scores=groups[0])]
        if pred is not None and len(scores) > 1:
            raise table.error(
                f"the --score columns {listing(map(quoted, scores))} are not named after the classes. For one model each, give a --pred for each too."
            )
        return [
            Output(column if len(scores) > 1 else None, pred, scores=lone_score(table, column)) for column in scores
        ]
    if options.score:  # --score ''
        return [Output(None, pred)] if pred else _column_per_model(table, free, matcher)
    groups = class_columns(
        table, [c for c in free if squash(c) not in words.KNOWN or matcher.find_column(c) is not None], matcher
    )
    if (
        len(groups) > 1
        and pred is None
        and (hard := [g for g in groups if all(holds_flags(table, c) for c in g.labels)])
    ):
        return [Output(None, None, hard[0].labels, next((g for g in groups if g not in hard), None))]
    lone = as_scores + sorted(
        (c for c in named(free, words.SCORE) if c not in as_scores and _is_score(table, c, pred)),
        key=lambda c: words.SCORE.index(squash(c)),
    )
    if groups and (len(groups[0].labels) > 1 or not lone or not groups[0].bare):
        return [Output(None, pred, scores=groups[0])]
    if (
        pred is None
        and len(lone) > 1
        and not as_scores[:1]
        and table.sample(lone[0]) != table.sample(lone[1])
        and not list_items(table.sample(lone[0])[0])
    ):
        raise table.error(f"{listing(map(quoted, lone))} could each be the score. Choose with --score.")
    if pred or lone:
        return [Output(None, pred, scores=lone_score(table, lone[0]) if lone else None)]
    return _column_per_model(table, free, matcher)


def _is_score(table: Table, column: str, pred: str | None) -> bool:
    """Beside a prediction, a `score` of only 0 and 1 marks it right or wrong."""
    sample = table.sample(column)
    numeric = sum(as_number(cell.rstrip("% ")) is not None for cell in sample[:50]) * 2 > len(sample[:50])
    return holds_scores(table, column) or (numeric and not (pred and holds_flags(table, column)))


def _column_per_model(table: Table, free: list[str], matcher: Matcher) -> list[Output]:
    """`pred_old` and `pred_new`, or `prob_old` and `prob_new`."""
    prefixed = {c: prefix for c in free if (prefix := words.class_column(c)[0]) and prefix != "p"}
    answers = [
        c
        for c, prefix in prefixed.items()
        if "pred" in prefix
        and not holds_scores(table, c)
        and any(matcher.find(cell) is not None for cell in set(table.sample(c)))
    ]
    if answers:
        return [Output(column if len(answers) > 1 else None, column) for column in answers]
    numbered = [c for c in (prefixed or free) if holds_scores(table, c)]
    if len(numbered) > 1 and [words.class_column(c)[1] for c in numbered] == list(map(str, range(len(numbered)))):
        raise table.error(
            f"the score columns are numbered, but the classes are {listing(map(quoted, matcher.classes))}. Say which is which with --class-names."
        )
    lacks_truth = len(table.columns) < 3 and named(table.columns, words.EITHER)
    raise _not_found(
        table,
        "predictions",
        "--pred or --score"
        + (". If this file holds the predictions, give the truth with --truth-file" if lacks_truth else ""),
    )


def _fit(table: Table, labels: set[str], truth: str | None, pred: str | None) -> tuple[bool, bool]:
    """Of an index and its name, prefer the pair that can be compared, and then the names."""
    if pred is None:
        return True, truth is not None and _is_words(table, truth)
    return bool(
        set(map(spelled, table.sample(pred))) & (Roles(None, truth).labels(table) if truth else labels)
    ), _is_words(table, pred)


def _is_words(table: Table, column: str) -> bool:
    return any(as_number(cell) is None for cell in set(table.sample(column)))


def _twins(option: str, chosen: str | None, candidates: list[str]) -> tuple[tuple[str, str, str], ...]:
    return tuple((option, chosen, other) for other in candidates if chosen and other != chosen)


def _check_lone_label(table: Table, roles: Roles, options: Options) -> None:
    (output, *_), weak = roles.outputs, roles.truth and not options.truth and squash(roles.truth) in words.EITHER
    if weak and output.pred is None and output.scores and output.scores.lone and not output.scores.width:
        scores = [as_number(cell) for cell in table.sample(next(iter(output.scores.labels)))]
        if all(score is not None and 0.5 <= score <= 1 for score in scores):
            raise table.error(
                f"{quoted(roles.truth or '')} looks like a prediction, since every score is 0.5 or more. "
                f"Give the true labels with --truth-file, or confirm with --truth {roles.truth}."
            )


def _checked(table: Table, roles: Roles) -> Roles:
    sample = table.sample(roles.truth) if roles.truth else []
    distinct = set(sample)
    if len(distinct) > max(len(sample) / 2, 4) and 2 * sum(map(is_fraction, distinct)) > len(distinct):
        raise table.error(
            f"{quoted(roles.truth or '')} holds fractions that mostly differ, so this looks like regression. "
            "f1report judges classifiers; if another column has the true classes, name it with --truth."
        )
    return roles


def _not_found(table: Table, what: str, option: str) -> InputError:
    return table.error(
        f"no column looks like the {what}. The columns are {listing(map(quoted, table.columns), 25)}. Name it with {option}."
    )
