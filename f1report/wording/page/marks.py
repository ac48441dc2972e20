"""Recall and precision as 100 marks each, for those who would rather look than read."""

from typing import NamedTuple

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import Estimate
from f1report.analysis.selection import compared_models, shown_comparison
from f1report.text import agree, capital, plural
from f1report.wording.figures import named
from f1report.wording.page.common import subject
from f1report.wording.vocabulary import Vocabulary


class HundredMarks(NamedTuple):
    sentence: str
    filled: int
    filled_key: str
    hollow_key: str

    @property
    def hollow(self) -> int:
        return 100 - self.filled

    @property
    def description(self) -> str:
        return f"100 marks: {self.filled_key}, {self.hollow_key}"


def about_the_marks(e: Evaluation) -> str:
    """That the pictures are of one class, when the scores above them are not."""
    return f"A closer look at {Vocabulary(e).class_name(e.example_class)}" if e.positive is None else ""


def hundred_marks(e: Evaluation) -> list[HundredMarks]:
    """A picture of the example class's recall and one of its precision, for whichever are defined."""
    words = Vocabulary(e)
    metrics = e.focus.classes[e.example_class].metrics
    who = subject(e)
    pictures = []
    if metrics["recall"].defined:
        found = _of_100(metrics["recall"])
        items = words.items_of(e.example_class)
        sentence = f"{capital(named(e.metrics['recall']))}: of every 100 {items}, {who} finds {found}."
        pictures.append(HundredMarks(sentence, found, f"{found} found{_other(e, 'recall')}", f"{100 - found} missed"))
    if metrics["precision"].defined:
        right = _of_100(metrics["precision"])
        called = f"that {who} calls {words.class_name(e.example_class)}"
        really = "none is" if right == 0 else f"{right} really {agree(right, 'is', 'are')}"
        sentence = f"{capital(named(e.metrics['precision']))}: of every 100 {called}, {really}."
        alarms = plural(100 - right, "false alarm")
        pictures.append(HundredMarks(sentence, right, f"{right} right{_other(e, 'precision')}", alarms))
    return pictures


def _of_100(share: Estimate) -> int:
    """The share in whole marks: none or all of them only if that is exact."""
    marks = round(100 * share.value)
    return min(max(marks, 1), 99) if 0 < share.value < 1 else marks


def _other(e: Evaluation, key: str) -> str:
    """The same figure for the model that the decision sets it against."""
    other = compared_models(e)[-1]
    share = other.classes[e.example_class].metrics[key]
    if shown_comparison(e) is None or not share.defined:
        return ""
    return f" ({Vocabulary(e).model(other.name)}: {_of_100(share)})"
