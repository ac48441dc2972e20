"""How a model does, in counts that need no metric."""

from functools import partial
from typing import NamedTuple

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.overview import blind_spot, catch, counts_tell, error_rate, right, within_one
from f1report.analysis.results import ModelResult
from f1report.text import count, percent
from f1report.wording.figures import in_hundred, odds, up_or_down
from f1report.wording.skill import none_of
from f1report.wording.vocabulary import Vocabulary, false_alarms, some_of


class _Clause(NamedTuple):
    """One thing that a model does, with the figure in it that another model's can be set against."""

    words: str
    value: float
    shown: str


def performance(e: Evaluation, model: ModelResult) -> str:
    """What follows a model's name to sum it up."""
    summary = " and ".join(clause.words for clause in _clauses(e, model))
    c = None if _is_about_finding(e, model) else blind_spot(e, model)
    if c is None:
        return summary
    if not c.tp:
        return f"{summary}, but finds {none_of(e, c)}"
    return f"{summary}, but finds only {Vocabulary(e).some_examples_of(c.tp, c.support, c.name)}"


def performance_against(e: Evaluation, model: ModelResult, baseline: ModelResult) -> str:
    """A sentence that sets a candidate's figures beside the baseline's."""
    clauses = [
        f"{new.words}, {up_or_down(old.value, new.value, old.shown, new.shown)}"
        for old, new in zip(_clauses(e, baseline), _clauses(e, model), strict=False)
    ]
    return f"{Vocabulary(e).model(model.name)} {', and '.join(clauses)}."


def error_rates(e: Evaluation, model: ModelResult) -> str:
    """A sentence on how often a model errs."""
    words = Vocabulary(e)
    who = words.model(model.name) if e.comparisons else "It"
    if not model.wrong:
        return f"{who} makes no mistake on {words.row.count(model.rows)}."
    if not right(model) and e.task.kind.one_label:
        return f"{who} is wrong on every {words.row.one}."
    if not _is_about_finding(e, model):
        return f"{who} is wrong on {odds(error_rate(model))} {words.row.many}{_hidden_errors(e, model)}."
    # When positives are rare, one overall rate would reassure about a model that misses them all.
    counts = catch(e, model)
    misses = f"{who} misses {in_hundred(counts.share_missed)} of every 100 {_things(e, 100)}"
    if not counts.missed:
        misses = f"{who} misses no {_things(e, 1)}"
    if not counts.false_alarms:
        return f"{misses}, and raises no false alarm."
    false = in_hundred(counts.share_false)
    are_false = "is a false alarm" if false in ("1", "fewer than 1") else "are false alarms"
    return f"{misses}. Of every 100 {_flagged(e)}, {false} {are_false}."


def _hidden_errors(e: Evaluation, model: ModelResult) -> str:
    """A clause on a class that is never found, which a low overall rate of errors would hide. It may be empty."""
    c = blind_spot(e, model)
    if c is None or c.tp:
        return ""
    return f", and never finds {Vocabulary(e).class_name(c.name)}"


def _clauses(e: Evaluation, model: ModelResult) -> list[_Clause]:
    if _is_about_finding(e, model):
        return _finding_counts(e, model) if counts_tell(e) else _finding_rates(e, model)
    words = Vocabulary(e)

    def on(verb: str, rows: float, which: str) -> _Clause:
        if counts_tell(e):
            return _counted(f"{verb} on {which}", rows)
        share = rows / model.total
        return _Clause(f"{verb} on {percent(share)} of the {words.row.many}", share, percent(share))

    if not e.task.kind.ordered:
        return [on("is right", right(model), some_of(right(model), model.total, words.row.after))]
    close = within_one(e, model)
    return [
        on(f"is right or one {words.label.one} off", close, some_of(close, model.total, words.row.after)),
        on("is exactly right", right(model), count(right(model)) if right(model) else "none"),
    ]


def _counted(words: str, number: float) -> _Clause:
    return _Clause(words, number, count(number) if number else "none")


def _finding_counts(e: Evaluation, model: ModelResult) -> list[_Clause]:
    counts = catch(e, model)
    finds = f"finds {some_of(counts.found, counts.support, partial(_things, e))}"
    if not counts.found and count(counts.support) == "1":
        finds = f"finds no {_things(e, 1)}"
    return [_counted(finds, counts.found), _counted(f"raises {false_alarms(counts.false_alarms)}", counts.false_alarms)]


def _finding_rates(e: Evaluation, model: ModelResult) -> list[_Clause]:
    counts = catch(e, model)
    found = in_hundred(counts.share_found)
    clauses = [_Clause(f"finds {found} of every 100 {_things(e, 100)}", counts.share_found, found)]
    if counts.predicted:
        false = in_hundred(counts.share_false)
        clauses.append(_Clause(f"is wrong on {false} of every 100 {_flagged(e)}", counts.share_false, false))
    return clauses


def _is_about_finding(e: Evaluation, model: ModelResult) -> bool:
    """Whether the task is to find things, as against giving each row its one class."""
    return (e.positive is not None or not e.task.kind.one_label) and catch(e, model).support > 0


def _finds_labels(e: Evaluation) -> bool:
    """Whether what is counted is each label of a row, as against a row or an entity."""
    return e.positive is None and e.task.kind.item_noun == e.task.kind.row_noun


def _things(e: Evaluation, number: float) -> str:
    """What is to be found, in the form that follows the number."""
    words = Vocabulary(e)
    if e.positive is not None:
        return words.items_of(e.positive, number)
    if _finds_labels(e):
        return f"true {words.label.after(number)}"
    return words.item.after(number)


def _flagged(e: Evaluation) -> str:
    words = Vocabulary(e)
    return f"{words.label.many} that it gives" if _finds_labels(e) else f"{words.item.many} that it flags"
