"""The summary for a pull request."""

import re

from f1report.analysis.evaluation import Evaluation
from f1report.render.addresses import safe_url
from f1report.render.templating import fill
from f1report.text import printable, quoted

# Words that GitHub leaves alone. It links www.x.org, GH-26 and a run of hex digits.
_PLAIN = re.compile(r"(?!.*(www\.|GH-\d|[0-9a-f]{7}))([^\W_]|[ ,.()'’-]|: )+", re.IGNORECASE)


def summary(e: Evaluation) -> str:
    title = printable(e.title) if _PLAIN.fullmatch(e.title) else quoted(e.title)
    return fill("summary.md.j2", e=e, title=title.strip(), url=safe_url(e.report_url))
