"""The email draft. Its body carries the result alone, since some filters strip HTML attachments."""

from email.message import EmailMessage
from email.policy import SMTP

import css_inline

from f1report.analysis.evaluation import Evaluation
from f1report.render import terminal
from f1report.render.addresses import addresses, safe_url
from f1report.render.charts import drawing, ranges
from f1report.render.templating import fill
from f1report.text import bare, printable

_CHART = "chart@f1report.invalid"


def draft(e: Evaluation, page: str) -> bytes:
    # With X-Unsent and no Date or Message-ID, Thunderbird and classic Outlook open it ready to send.
    message = EmailMessage(SMTP.clone(cte_type="7bit"))
    message["X-Unsent"] = "1"
    message["Subject"] = subject(e)
    if e.recipients:
        message["To"] = addresses(e.recipients)
    values = {"e": e, "url": safe_url(e.report_url)}
    message.set_content(fill("email.txt.j2", table=terminal.table(e), **values))
    html = css_inline.inline(fill("email.html.j2", chart=f"cid:{_CHART}", **values), link_tags="keep")
    message.add_alternative(html, subtype="html")
    body = message.get_body(("html",))
    assert body is not None
    body.add_related(
        drawing.png(ranges.overview(e)), "image", "png", cid=f"<{_CHART}>", filename="chart.png", disposition="inline"
    )
    message.add_attachment(page.encode(), "text", "html", filename="report.html", params={"charset": "utf-8"})
    return message.as_bytes()


def subject(e: Evaluation) -> str:
    f1 = e.headline.show(e.focus.metrics[e.headline.key].value)
    result = (
        bare(e.verdict.headline).removesuffix(".")
        if e.comparisons
        else f"{printable(e.focus_name)} has {e.headline.title} {f1}"
    )
    line = f"{'' if e.passed else '[Gate failed] '}{printable(e.title)}: {result}"
    # A mail client would decode =?...?= in a name as a header of its own.
    return line.replace("=?", "=\u200b?")
