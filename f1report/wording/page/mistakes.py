"""Mistakes: what is taken for what."""

from collections.abc import Sequence
from typing import NamedTuple

from f1report.analysis.comparison import Comparison
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.overview import Distances
from f1report.analysis.results import ClassResult, ModelResult
from f1report.analysis.selection import Confusion, ConfusionChange
from f1report.text import agree, capital, count, listing, percent, plural, quoted
from f1report.wording.page.common import answer_name, sentences, subject
from f1report.wording.vocabulary import Vocabulary


class EntityMistake(NamedTuple):
    name: str
    meaning: str


ENTITY_MISTAKES = {
    "wrong_type": EntityMistake("Wrong type", "The right words, under another type."),
    "wrong_boundary": EntityMistake("Wrong boundary", "It starts or ends at the wrong word: “York” for “New York”."),
    "missed": EntityMistake("Missed outright", "None of its words was marked."),
    "spurious": EntityMistake("Spurious", "Words were marked that are no entity."),
}
ABOUT_ENTITY_MISTAKES = (
    "An entity is found only if its words and its type are all right. So a wrong type or boundary counts twice in the "
    "scores: as a miss, and as a false alarm."
)


def none_made(e: Evaluation) -> str:
    return f"{capital(subject(e))} made no mistake on this test set."


def opening(e: Evaluation) -> str:
    return f"Where {subject(e)} goes wrong:"


def about_two_classes(e: Evaluation) -> str:
    return f"Every answer of {subject(e)}, by what the {Vocabulary(e).item.one} really was and what it said."


def of_one_class(e: Evaluation, c: ClassResult, misses: Sequence[Confusion], alarms: Sequence[Confusion]) -> str:
    """What a class is taken for and, if false alarms are its greater trouble, what is taken for it."""
    words = Vocabulary(e)
    missed = ""
    if misses:
        first, *others = misses
        fates = [
            f"{count(first.times)} {agree(first.times, 'was', 'were')} taken for {answer_name(e, first.predicted)}"
        ]
        fates += [f"{count(other.times)} for {answer_name(e, other.predicted)}" for other in others]
        missed = f"Of {words.examples_of(c.support, c.name)}, {listing(fates)}."
    if not alarms or (missed and c.fp <= c.fn):
        return missed
    sources = listing(f"{answer_name(e, alarm.actual)} ({count(alarm.times)})" for alarm in alarms)
    return sentences(missed, f"When {words.class_name(c.name)} was wrongly given, the truth was most often {sources}.")


def about_outcomes(e: Evaluation) -> str:
    label = Vocabulary(e).label.one
    return f"For each {label}, what {subject(e)} found, what it missed, and how often it gave the {label} wrongly."


def near_and_far(e: Evaluation, apart: Distances) -> str:
    """How many wrong grades are one step off, and how many more."""
    words = Vocabulary(e)
    return (
        f"{capital(subject(e))} is one {words.label.one} off on {words.item.count(apart.near)} "
        f"({percent(apart.near / e.focus.total)}), and further off on {count(apart.far)} "
        f"({percent(apart.far / e.focus.total)})."
    )


def confusion_name(e: Evaluation, actual: int, predicted: int) -> str:
    """A kind of mistake, as the heading of a row."""
    if predicted < e.task.invalid:
        return f"{answer_name(e, actual)} taken for {answer_name(e, predicted)}"
    fate = "no answer" if predicted == e.task.unanswered else f"an answer that is no {Vocabulary(e).label.one}"
    return f"{answer_name(e, actual)} with {fate}"


def matrix_key(e: Evaluation, drawn: int) -> str:
    """How to read the confusion matrix of so many classes."""
    label = Vocabulary(e).label
    colours = "Blue cells are right answers. Orange ones are mistakes: the stronger, the more."
    if e.task.kind.ordered:
        colours = (
            f"Blue cells are right answers. Yellow ones are one {label.one} off, and the framed orange ones further: "
            "the stronger, the more."
        )
    pooled = ""
    if drawn < len(e.task.classes):
        others = len(e.task.classes) - drawn
        pooled = f"Shown: the {label.count(drawn)} that most need a look. The other {others:,} are pooled."
    return sentences(colours, "Percentages are shares of the row.", pooled)


def about_changes(e: Evaluation, comparison: Comparison, changes: Sequence[ConfusionChange]) -> str:
    words = Vocabulary(e)
    between = f"from {words.model(comparison.baseline)} to {words.model(comparison.model)}"
    if all(change.change < 0 for change in changes):
        what = f"No kind of mistake grew {between}. These shrank most."
    elif all(change.change > 0 for change in changes):
        what = f"No kind of mistake shrank {between}. These grew most."
    else:
        what = f"The mistakes that grew most {between}, and those that shrank most."
    return f"{what} A small change may be chance."


def extraction(e: Evaluation, models: Sequence[ModelResult]) -> str:
    """The share of free-text answers in which a class was found, or nothing without --extract."""
    words = Vocabulary(e)
    shares = [
        f"{percent(model.extracted)} of the answers of {words.model(model.name)}"
        for model in models
        if model.extracted is not None
    ]
    if not shares:
        return ""
    return f"A {words.label.one} could be read from {listing(shares)}. An answer without one counts as wrong."


def invalid_answers(e: Evaluation) -> str:
    answers = [f"{quoted(text)} ({plural(times, 'time')})" for text, times in e.focus.invalid_predictions.items()]
    return f"Answers that are no {Vocabulary(e).label.one}: {listing(answers, 12)}." if answers else ""
