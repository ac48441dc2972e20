"""The comment for a pull request."""

from f1report.analysis.evaluation import Evaluation
from f1report.render.addresses import safe_url
from f1report.render.escaping import markdown_cell, markdown_prose
from f1report.render.templating import fill
from f1report.wording import tables
from f1report.wording.digest import digest
from f1report.wording.findings import new_findings
from f1report.wording.notes import notes
from f1report.wording.vocabulary import Vocabulary

_LONGEST = 60_000  # bytes; GitHub refuses a comment over 65,536 characters
_ICONS = {"good": "✅", "bad": "❌", "mixed": "⚠️", "neutral": "➖", "single": "📊"}  # noqa: RUF001


def summary(e: Evaluation) -> str:
    """The comment, with fewer rows if long names would take it past GitHub's limit."""
    comment = _comment(e, models=20, classes=40, gates=15)
    if len(comment.encode()) > _LONGEST:
        return _comment(e, models=5, classes=5, gates=3)
    return comment


def _comment(e: Evaluation, models: int, classes: int, gates: int) -> str:
    content = digest(e, longest_about=1500, most_gates=gates)
    tone = content.verdict.tone
    if not e.passed and tone != "bad":  # the advice stands, but another model has failed the run
        tone = "mixed"
    return fill(
        "summary.md.j2",
        "md",
        d=content,
        icon=_ICONS[tone],
        findings=new_findings(e)[:3],
        has_title=bool(e.cover.title),
        models=tables.model_table(e, models),
        classes=tables.class_table(e, classes),
        classes_caption=tables.class_table_caption(e),
        class_noun=Vocabulary(e).label.one,
        notes=notes(e)[:6],
        url=safe_url(e.cover.report_url),
        cell=markdown_cell,
        prose=markdown_prose,
    )
