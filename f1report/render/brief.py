"""The two-page PDF, set by Typst. Every word reaches the template as data, so none is ever read as markup."""

import json
import re
from importlib.resources import files
from typing import Any

import typst

from f1report.analysis.evaluation import Evaluation
from f1report.errors import InputError
from f1report.render.charts import drawing, ranges
from f1report.render.escaping import in_place
from f1report.text import capital, pieces, quoted
from f1report.wording.digest import MODELS_IN_CHART, chart_caption, digest
from f1report.wording.page.explanations import explanations
from f1report.wording.page.marks import hundred_marks

_NO_FONT = re.compile(r'the text `"(.{1,40}?)"` could not be displayed')


def brief(e: Evaluation) -> bytes:
    """The PDF. It is refused, and not drawn with boxes, if no font on this machine has one of its characters."""
    chart = drawing.svg(ranges.overview(e, MODELS_IN_CHART))
    template = files("f1report_templates").joinpath("brief.typ").read_bytes()
    inputs = {"content": json.dumps(_content(e)), "chart": chart.result()}
    try:
        # The standard for accessible PDFs makes a missing glyph an error.
        return typst.compile(template, sys_inputs=inputs, pdf_standards="ua-1")
    except typst.TypstError as error:
        missing = _NO_FONT.search(error.message)
        if missing is None:
            raise
        raise InputError(
            f"The PDF needs a font for {quoted(missing[1])}, and this machine has none. Install one, such as "
            "Noto (on Debian or Ubuntu, fonts-noto-core and fonts-noto-cjk), or send the HTML report."
        ) from None


def _content(e: Evaluation) -> dict[str, Any]:
    d = digest(e, longest_about=700, most_gates=5)
    explained = explanations(e)
    return {
        "title": d.title,
        "about": d.about[:6],
        "meta": _runs(d.meta),
        "tone": d.verdict.tone,
        "headline": _runs(d.verdict.headline),
        "reasons": _runs(*d.verdict.reasons),
        "cautions": [_runs(caution) for caution in d.verdict.cautions],
        "facts": [{"label": fact.label, "sentence": _runs(fact.sentence)} for fact in d.facts],
        "scores_title": _runs(d.verdict.scores_title),
        "scope": _runs(d.verdict.scope),
        "scores": [{name: _runs(value) for name, value in score._asdict().items()} for score in d.scores[:6]],
        "small_print": _runs(d.range_note, d.verdict.for_scale, *d.verdict.small_print),
        "chart_caption": _runs(chart_caption(e)),
        "chart_text": d.chart_text,
        "gates": [{"passed": gate.passed, "text": _runs(f"{gate.rule}: {gate.detail}")} for gate in d.gates.lines],
        "gates_footnote": d.gates.footnote,
        "findings": [_runs(sentence) for sentence in d.findings],
        "marks": [
            {
                "sentence": _runs(one.sentence),
                "filled": one.filled,
                "keys": [_runs(one.filled_key), _runs(one.hollow_key)],
            }
            for one in hundred_marks(e)
        ],
        "meanings": [
            {
                "title": capital(explained[key].metric.title),
                "question": _runs(explained[key].question),
                "reading": _runs(explained[key].reading),
                "worked": _runs(explained[key].worked),
                "misleads": _runs(explained[key].misleads),
            }
            for key in _metrics_to_explain(e)
        ],
        "imprint": _runs(d.imprint),
    }


def _metrics_to_explain(e: Evaluation) -> list[str]:
    """Recall, precision and F1 of one class, on which the rest builds, and then the headline."""
    return list(dict.fromkeys(["recall", "precision", "f1", e.headline.key]))


def _runs(*sentences: str) -> list[dict[str, Any]]:
    """Sentences as runs of text, each either ours or a name."""
    return [
        {"text": in_place(piece, piece), "is_name": is_name}
        for piece, is_name in pieces(" ".join(filter(None, sentences)))
        if piece
    ]
