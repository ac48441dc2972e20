"""The first screen, which every output opens with."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.overview import accuracy_tells
from f1report.wording import facts
from f1report.wording.advice import advice
from f1report.wording.cautions import cautions
from f1report.wording.counts import error_rates
from f1report.wording.evidence import reasons
from f1report.wording.scope import scope
from f1report.wording.trend import trend_sentence
from f1report.wording.vocabulary import Vocabulary

Tone = Literal["good", "bad", "mixed", "neutral", "single"]


class Fact(NamedTuple):
    label: str
    sentence: str
    section: str  # of the page, where its evidence is


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    advice: tuple[str, ...]  # the first sentence can stand alone
    reasons: tuple[str, ...]
    cautions: tuple[str, ...]
    facts: tuple[Fact, ...]
    scores_title: str
    scope: str
    for_scale: str
    small_print: tuple[str, ...]

    @property
    def headline(self) -> str:
        return " ".join(self.advice)


def verdict(e: Evaluation) -> Verdict:
    automation = facts.automation(e, e.focus) if accuracy_tells(e, e.focus) else ""
    beside = (
        Fact("How often it errs", error_rates(e, e.focus), "mistakes"),
        Fact("What can be automated", automation, "thresholds"),
        Fact("Trend", trend_sentence(e), "trend"),
    )
    return Verdict(
        tone=_tone(e),
        advice=tuple(advice(e)),
        reasons=tuple(reasons(e)),
        cautions=tuple(cautions(e)),
        facts=tuple(fact for fact in beside if fact.sentence),
        scores_title=f"Scores for {Vocabulary(e).model(e.focus_name)}",
        scope=" ".join(scope(e)),
        for_scale=facts.for_scale(e),
        small_print=tuple(filter(None, [facts.doubt(e)])),
    )


def verdict_text(e: Evaluation) -> str:
    """The advice, its reasons and any cautions, as one paragraph."""
    return " ".join([*advice(e), *reasons(e), *cautions(e)])


def _tone(e: Evaluation) -> Tone:
    match e.decision.outcome:
        case "single":
            return "single"
        case "switch":
            return "good"
        case "weigh" | "incomparable":
            return "mixed"
        case "none":
            return "bad"
    comparison = e.comparison_of[e.decision.candidate]
    is_harmless = e.decision.objections[comparison.model] in ("identical", "no_gain") and not comparison.regressions
    return "neutral" if is_harmless else "bad"
