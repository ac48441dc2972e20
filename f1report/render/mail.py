"""The email draft. Its body carries the result alone, since some filters strip attachments."""

from collections.abc import Callable
from email.message import EmailMessage
from email.policy import SMTP

import css_inline

from f1report.analysis.evaluation import Evaluation
from f1report.render import terminal
from f1report.render.addresses import addresses, safe_url
from f1report.render.charts import drawing, ranges
from f1report.render.escaping import in_place
from f1report.render.templating import fill
from f1report.text import listing, printable, restyle
from f1report.wording.digest import MODELS_IN_CHART, Digest, digest
from f1report.wording.tables import model_table

_CHART = "chart@f1report.invalid"
_MOST_MODELS = 12
_LONGEST_SUBJECT = 200
_ATTACHMENTS = {
    "pdf": "a two-page brief (brief.pdf)",
    "html": "the full report, with every figure explained (report.html)",
}


def draft(e: Evaluation, page: Callable[[], str], brief: Callable[[], bytes]) -> bytes:
    """The .eml file. The page and the brief are made only if they are to be attached."""
    content = digest(e, longest_about=1500, most_gates=10)
    attached = [kind for kind in _ATTACHMENTS if kind in (e.cover.attach or ("html",))]
    # With X-Unsent and no Date or Message-ID, Thunderbird and classic Outlook open it ready to send.
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["X-Unsent"] = "1"
    message["Subject"] = _subject(e, content)
    if e.cover.recipients:
        message["To"] = addresses(e.cover.recipients)
    _add_body(message, e, content, attached)
    if "pdf" in attached:
        message.add_attachment(brief(), "application", "pdf", filename="brief.pdf")
    if "html" in attached:
        message.add_attachment(page().encode(), "text", "html", filename="report.html", params={"charset": "utf-8"})
    if message["Subject"].isascii():
        # Folded, a subject can come to start with a space. Encoded words must stay short, so they are folded still.
        return message.as_bytes(policy=message.policy.clone(max_line_length=998))
    return message.as_bytes()


def _add_body(message: EmailMessage, e: Evaluation, content: Digest, attached: list[str]) -> None:
    values = {
        "d": content,
        "url": safe_url(e.cover.report_url),
        "attached": listing(_ATTACHMENTS[kind] for kind in attached),
        "holds_rows": e.holds_rows and "html" in attached,
    }
    message.set_content(fill("email.txt.j2", "txt", table=terminal.aligned(model_table(e, _MOST_MODELS)), **values))
    models = model_table(e, _MOST_MODELS, in_brief=True) if len(e.models) > 2 else None
    html = fill("email.html.j2", "mail", models=models, chart=f"cid:{_CHART}", **values)
    message.add_alternative(css_inline.inline(html, link_tags="keep"), subtype="html")
    body = message.get_body(("html",))
    assert body is not None
    chart = drawing.png(ranges.overview(e, MODELS_IN_CHART))
    body.add_related(chart, "image", "png", cid=f"<{_CHART}>", filename="chart.png", disposition="inline")
    body.set_param("type", "text/html")  # RFC 2387 requires it of multipart/related


def _subject(e: Evaluation, content: Digest) -> str:
    # Where a gate failed, a later sentence may be the one that says whose.
    advice = content.verdict.advice[0] if e.passed else content.verdict.headline
    result = restyle(advice, str, lambda name: in_place(name, printable(name, 40)))
    flag = "" if e.passed else "[Gate failed] "
    line = printable(f"{flag}{printable(content.title, 60)}: {result.removesuffix('.')}", _LONGEST_SUBJECT)
    # A mail client would decode =?...?= in a name as a header of its own.
    return line.replace("=?", "=\u200b?")
