"""The HTML report."""

from typing import NamedTuple

from markupsafe import escape

from f1report.analysis.evaluation import Evaluation
from f1report.render import templating
from f1report.render.blocks import Block, Findings, Link, Linked
from f1report.render.sections import (
    classes,
    costs,
    data,
    examples,
    meaning,
    mistakes,
    models,
    runs,
    segments,
    thresholds,
    trend,
    weak_spots,
)
from f1report.render.sections.cells import evidence_anchors
from f1report.render.sections.first_screen import first_screen
from f1report.render.styles import PALETTE
from f1report.text import plain
from f1report.wording.findings import worded_findings
from f1report.wording.verdict import verdict
from f1report.wording.vocabulary import Vocabulary


class Section(NamedTuple):
    anchor: str
    title: str
    blocks: list[Block]


class _Room(NamedTuple):
    """How many rows the long tables may have, beyond those that must be in view."""

    classes: int
    segments: int
    examples: int


_MOST_BYTES = 1_000_000
_ROOMS = (_Room(1200, 1000, 1000), _Room(1000, 200, 100), _Room(400, 100, 40), _Room(0, 0, 8))


def page(e: Evaluation) -> str:
    """The report, as one file that needs nothing else. If it comes out too large, its long tables are cut shorter."""
    for room in _ROOMS:
        html = _page(e, room)
        if len(html.encode()) < _MOST_BYTES:
            break
    return html


def _page(e: Evaluation, room: _Room) -> str:
    sections = _sections(e, room)
    links = {section.anchor: f"See {section.title.partition(' and ')[0].lower()}" for section in sections}
    findings = []
    for finding in worded_findings(e):
        anchors = evidence_anchors(e, finding.section, finding.places)
        findings.append(Linked(finding.sentence, [Link(anchor, links[section]) for section, anchor in anchors.items()]))
    if len(findings) > 1:  # the first stands on the first screen
        sections.insert(0, Section("findings", "What to look at", [Findings(findings[1:])]))
    top = first_screen(e, findings, links)
    templating.load("page/", "html")  # while the charts are being drawn
    return templating.fill("report.html.j2", top=top, sections=sections, palette=PALETTE)


def _sections(e: Evaluation, room: _Room) -> list[Section]:
    """The sections that the evaluation has facts for, in order."""
    every = (
        ("models", "Models side by side", models.blocks(e)),
        ("costs", "Costs", costs.blocks(e)),
        ("runs", runs.title(e), runs.blocks(e)),
        ("trend", "Trend", trend.blocks(e)),
        ("classes", Vocabulary(e).label.titles, classes.blocks(e, room.classes)),
        ("mistakes", "Mistakes", mistakes.blocks(e)),
        ("thresholds", "Thresholds and confidence", thresholds.blocks(e)),
        ("segments", "Segments", segments.blocks(e, room.segments)),
        ("weak-spots", "Weak spots", weak_spots.blocks(e)),
        ("examples", "Examples", examples.blocks(e, room.examples)),
        ("meaning", "What the metrics mean", meaning.blocks(e)),
        ("data", "How the data was read", data.blocks(e)),
    )
    sections = [Section(anchor, title, list(blocks)) for anchor, title, blocks in every]
    return [section for section in sections if section.blocks]


def framed(e: Evaluation, html: str) -> str:
    """The report for a notebook, in a frame that keeps its styles apart from the notebook's."""
    # Inside a frame, a link to #anchor would load the notebook's own address.
    html = html.replace(' href="#', ' href="about:srcdoc#')
    # A notebook that is not trusted drops the frame, and keeps this line.
    advice = f"<p><strong>{escape(plain(verdict(e).headline))}</strong></p>"
    style = "width:100%;height:760px;border:0"
    return f'{advice}<iframe title="f1report" sandbox="" style="{style}" srcdoc="{escape(html)}"></iframe>'
