"""The HTML report."""

from markupsafe import escape

from f1report.analysis.evaluation import Evaluation
from f1report.render import templating
from f1report.render.cells import shown_models
from f1report.render.charts import curves, ranges, trade_offs
from f1report.render.explanations import explanations, what_if, why_averages_differ
from f1report.render.matrix import matrices
from f1report.render.styles import model_styles

# Each gives None where the data has nothing to draw.
_CHARTS = (
    ranges.models,
    ranges.classes,
    trade_offs.precision_and_recall,
    curves.cuts,
    curves.precision_recall,
    curves.roc,
    curves.calibration,
    trade_offs.harmonic_mean,
)
_SEGMENT_CHARTS = 6


def page(e: Evaluation) -> str:
    figures = {chart.__name__: chart(e) for chart in _CHARTS}
    segment_figures = {column: ranges.segments(e, column) for column in list(e.focus.segments)[:_SEGMENT_CHARTS]}
    templating.load("sections/", "html")  # while the charts are being drawn
    sections = {
        "findings": ("What to look at", e.findings[1:]),
        "models": ("Models side by side", e.comparisons),
        "classes": ("Labels" if e.task.multilabel else "Classes", True),
        "mistakes": ("Mistakes", True),
        "thresholds": ("Thresholds and confidence", any(m.curves or m.calibration or m.threshold for m in e.models)),
        "segments": ("Segments", e.focus.segments),
        "examples": ("Examples", e.holds_rows),
        "meaning": ("What the metrics mean", True),
        "data": ("How the data was read", True),
    }
    return templating.fill(
        "report.html.j2",
        e=e,
        sections={anchor: title for anchor, (title, supported) in sections.items() if supported},
        figures=figures,
        segment_figures=segment_figures,
        styles=model_styles(e),
        explained=explanations(e),
        what_if=what_if,
        why_averages_differ=why_averages_differ,
        matrices={} if e.task.multilabel else matrices(e, shown_models(e, 4)),
    )


def framed(html: str) -> str:
    """For a notebook. The frame keeps the report's styles and the notebook's apart."""
    # Inside a frame, a link to #anchor would load the notebook's own address.
    html = html.replace('<a href="#', '<a href="about:srcdoc#')
    style = "width:100%;height:760px;border:0"
    return f'<iframe title="f1report" sandbox="" style="{style}" srcdoc="{escape(html)}"></iframe>'
