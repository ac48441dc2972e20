"""What the comment, the email and the brief have in common."""

from dataclasses import dataclass

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.selection import ranked_models
from f1report.text import bare, capital, listing, printable
from f1report.version import VERSION
from f1report.wording import cover
from f1report.wording.findings import new_findings
from f1report.wording.gates import GateList, gate_list
from f1report.wording.tables import Score, scores
from f1report.wording.verdict import Fact, Verdict, verdict
from f1report.wording.vocabulary import Vocabulary

MODELS_IN_CHART = 6


@dataclass(frozen=True)
class Digest:
    title: str  # the user's text, without marks
    about: list[str]  # likewise
    meta: str
    verdict: Verdict
    facts: list[Fact]  # the main risk first
    findings: list[str]  # beside the main risk
    scores: list[Score]
    range_note: str
    chart_text: str  # for those who cannot see the chart
    gates: GateList
    imprint: str


def digest(e: Evaluation, longest_about: int, most_gates: int) -> Digest:
    first_screen = verdict(e)
    findings = new_findings(e)
    main_risk = [Fact("Main risk", sentence, "findings") for sentence in findings[:1]]
    luck = "the test set and of training" if e.focus.runs else "the test set"
    return Digest(
        title=cover.title(e),
        about=cover.about(e, longest_about),
        meta=cover.meta_line(e),
        verdict=first_screen,
        facts=[*main_risk, *first_screen.facts],
        findings=findings[1:],
        scores=scores(e),
        range_note=f"A range is where the true score likely lies (95%), allowing for the luck of {luck}.",
        chart_text=_chart_text(e),
        gates=gate_list(e, most_gates),
        imprint=f"{Vocabulary(e).row.count(e.focus.rows)} · f1report {VERSION}",
    )


def chart_caption(e: Evaluation) -> str:
    """How to read the chart of scores."""
    caption = "A dot is a score, and its line is how far chance could move it."
    if e.comparisons and all(comparison.paired for comparison in e.comparisons):
        caption += f" Lines can overlap though a gap is real, as the models are compared {_one_by_one(e)}."
    if len(e.models) > MODELS_IN_CHART:
        caption += f" Shown: {MODELS_IN_CHART} of the {len(e.models):,} models."
    return caption


def _one_by_one(e: Evaluation) -> str:
    row = Vocabulary(e).row.one
    return f"{row} by {row}"


def _chart_text(e: Evaluation) -> str:
    values = {
        model.name: e.headline.show(model.metrics[e.headline.key].value) for model in ranked_models(e, MODELS_IN_CHART)
    }
    models = listing((f"{printable(name, 40)} {value}" for name, value in values.items()), MODELS_IN_CHART)
    return bare(f"{capital(e.headline.title)}: {models}")
