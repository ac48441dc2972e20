"""The first screen: the decision, the main risk, the scores and the gates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from f1report.analysis.evaluation import Evaluation
from f1report.render.blocks import Link, Linked
from f1report.text import bare, capital
from f1report.wording import cover
from f1report.wording.explaining import question
from f1report.wording.figures import likely, named
from f1report.wording.gates import GateList, gate_list
from f1report.wording.page.common import about_metric, sentences
from f1report.wording.page.data import HOLDS_ROWS
from f1report.wording.page.marks import HundredMarks, about_the_marks, hundred_marks
from f1report.wording.verdict import Verdict, verdict

_MOST_GATES = 60
_LONG_HEADLINE = 110  # characters, from which it is set smaller


class Score(NamedTuple):
    name: str
    value: str
    likely: str
    question: str


@dataclass(frozen=True)
class FirstScreen:
    privacy: Linked | None
    title: str
    meta: str
    about: Sequence[str]
    verdict: Verdict
    facts: Sequence[Linked]
    scores: Sequence[Score]
    marks_title: str
    marks: Sequence[HundredMarks]
    small_print: Linked
    gates: GateList

    @property
    def long_headline(self) -> bool:
        return len(bare(self.verdict.headline)) > _LONG_HEADLINE


def first_screen(e: Evaluation, findings: Sequence[Linked], links: Mapping[str, str]) -> FirstScreen:
    """What stands above the contents. `findings` begins with the main risk, and `links` has words for each section."""
    worded = verdict(e)
    facts = [Linked(fact.sentence, [Link(fact.section, links[fact.section])], fact.label) for fact in worded.facts]
    if findings:
        facts.insert(1, findings[0]._replace(label="Main risk"))
    privacy = Linked("Before you pass it on, check", [Link("examples", "the examples")], HOLDS_ROWS)
    return FirstScreen(
        privacy=privacy if "examples" in links else None,
        title=cover.title(e),
        meta=cover.meta_line(e),
        about=cover.about(e),
        verdict=worded,
        facts=facts,
        scores=[_score(e, key) for key in e.key_metrics if key in e.focus.metrics],
        marks_title=about_the_marks(e),
        marks=hundred_marks(e),
        small_print=Linked(sentences(worded.for_scale, *worded.small_print), [Link("ranges", "What the ranges mean")]),
        gates=gate_list(e, _MOST_GATES),
    )


def _score(e: Evaluation, key: str) -> Score:
    metric = e.metrics[key]
    estimate = e.focus.metrics[key]
    name = sentences(capital(named(metric)), about_metric(e, metric) if metric.key == "cost" else "")
    return Score(name, metric.show(estimate.value), likely(metric, estimate), question(e, metric))
