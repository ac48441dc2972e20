"""The HTML report."""

from markupsafe import escape

from f1report.analysis.evaluation import Evaluation
from f1report.render import templating
from f1report.render.charts import Charts
from f1report.render.explanations import explanations, what_if, why_averages_differ
from f1report.render.matrix import drawn_classes, matrix


def page(e: Evaluation) -> str:
    charts = Charts(e)
    figures = charts.every()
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
        styles=charts.styles,
        explained=explanations(e),
        what_if=what_if,
        why_averages_differ=why_averages_differ,
        matrix=lambda model: matrix(e, model, drawn_classes(e)),
    )


def framed(html: str) -> str:
    """For a notebook. The frame keeps the report's styles and the notebook's apart."""
    # Inside a frame, a link to #anchor would load the notebook's own address.
    html = html.replace('<a href="#', '<a href="about:srcdoc#')
    return f'<iframe title="f1report" sandbox="" style="width:100%;height:760px;border:0" srcdoc="{escape(html)}"></iframe>'
