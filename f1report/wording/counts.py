"""How a model does, in counts that need no metric."""

from functools import partial

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.overview import Catch, catch, distances, error_rate, right
from f1report.analysis.results import ModelResult
from f1report.analysis.scoreboard import weakest_first
from f1report.text import count
from f1report.wording.figures import in_hundred, odds, up_or_down
from f1report.wording.skill import none_of
from f1report.wording.vocabulary import Vocabulary, false_alarms, some_of

_POOR_RECALL = 0.5


def performance(e: Evaluation, model: ModelResult) -> str:
    """What follows a model's name to sum it up."""
    words = Vocabulary(e)
    if _is_about_finding(e, model):
        counts = catch(e, model)
        return f"{_finds(e, counts)} and raises {false_alarms(counts.false_alarms)}"
    is_right = _is_right(e, model)
    if e.task.kind.ordered and (near := distances(e, model).near):
        is_right += f" and one {words.label.one} off on {count(near)} more"
    return is_right + _blind_spot(e, model)


def performance_against(e: Evaluation, model: ModelResult, baseline: ModelResult) -> str:
    """A sentence that sets a candidate's counts beside the baseline's."""
    words = Vocabulary(e)
    who = words.model(model.name)
    if not e.comparison_of[model.name].paired:
        return f"{who} {performance(e, model)}; {words.model(baseline.name)} {performance(e, baseline)}."
    if _is_about_finding(e, model):
        new = catch(e, model)
        old = catch(e, baseline)
        finds = f"{_finds(e, new)}, {_from(old.found, new.found)}"
        raises = f"raises {false_alarms(new.false_alarms)}, {_from(old.false_alarms, new.false_alarms)}"
        return f"{who} {finds}, and {raises}."
    is_right = f"{_is_right(e, model)}, {_from(right(baseline), right(model))}"
    if e.task.kind.ordered:
        far = distances(e, model).far
        far_off = f"is two or more {words.label.many} off on {count(far) if far else 'none'}"
        return f"{who} {is_right}, and {far_off}, {_from(distances(e, baseline).far, far)}."
    return f"{who} {is_right}."


def error_rates(e: Evaluation, model: ModelResult) -> str:
    """A sentence on how often a model errs."""
    words = Vocabulary(e)
    who = words.model(model.name) if e.comparisons else "It"
    if not model.wrong:
        return f"{who} makes no mistake on {words.row.count(model.total)}."
    if not _is_about_finding(e, model):
        return f"{who} is wrong on {odds(error_rate(model))} {words.row.many}."
    # When positives are rare, one overall rate would reassure about a model that misses them all.
    counts = catch(e, model)
    misses = f"{who} misses {in_hundred(counts.share_missed)} of every 100 {_things(e, 100)}"
    if not counts.missed:
        misses = f"{who} misses no {_things(e, 1)}"
    if not counts.false_alarms:
        return f"{misses}, and raises no false alarm."
    flagged = f"{words.label.many} that it gives" if _finds_labels(e) else f"{words.item.many} that it flags"
    return f"{misses}. Of every 100 {flagged}, {_are_false(counts.share_false)}."


def _finds_labels(e: Evaluation) -> bool:
    """Whether what is counted is each label of a row, as against a row or an entity."""
    return e.positive is None and e.task.kind.item_noun == e.task.kind.row_noun


def _are_false(share: float) -> str:
    shown = in_hundred(share)
    return f"{shown} is a false alarm" if shown in ("1", "fewer than 1") else f"{shown} are false alarms"


def _is_about_finding(e: Evaluation, model: ModelResult) -> bool:
    """Whether the task is to find things, as against giving each row its one class."""
    return (e.positive is not None or not e.task.kind.one_label) and catch(e, model).wanted > 0


def _things(e: Evaluation, number: float) -> str:
    """What is to be found, in the form that follows the number."""
    words = Vocabulary(e)
    if e.positive is not None:
        return words.items_of(e.positive, number)
    if _finds_labels(e):
        return f"true {words.label.after(number)}"
    return words.item.after(number)


def _finds(e: Evaluation, counts: Catch) -> str:
    if not counts.found and count(counts.wanted) == "1":
        return f"misses the only {_things(e, 1)}"
    return f"finds {some_of(counts.found, counts.wanted, partial(_things, e))}"


def _is_right(e: Evaluation, model: ModelResult) -> str:
    return f"is right on {some_of(right(model), model.total, Vocabulary(e).row.after)}"


def _from(old: float, new: float) -> str:
    return up_or_down(old, new, count(old) if old else "none", count(new) if new else "none")


def _blind_spot(e: Evaluation, model: ModelResult) -> str:
    """A clause on a class that is mostly missed, which a high share of right answers would hide."""
    ranked = weakest_first(e.task, model)
    if not ranked or ranked[0].metrics["recall"].value >= _POOR_RECALL:
        return ""
    c = ranked[0]
    if not c.tp:
        return f", but finds {none_of(e, c)}"
    return f", but finds only {Vocabulary(e).some_examples_of(c.tp, c.support, c.name)}"
