"""Jinja, set up so that users' text is escaped on its way into each format."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from f1report import text
from f1report.analysis.findings import confusions
from f1report.analysis.results import FEW_EXAMPLES, SMALL_SEGMENT
from f1report.metrics import METRICS
from f1report.render import cells
from f1report.render.explanations import question
from f1report.version import VERSION

_MARKDOWN_NAME = 60  # characters; with the limits on rows, this keeps a summary far below GitHub's limit


def _html(value: Any) -> Any:
    if isinstance(value, Markup) or not isinstance(value, str):
        return value
    return Markup(text.restyle(value, escape, lambda name: f"<bdi>{escape(name)}</bdi>"))


def code_span(name: str) -> str:
    """In code, text cannot mention, link or format. The fence must be longer than any run of backticks inside."""
    name = text.printable(name, _MARKDOWN_NAME).strip() or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    return f"{fence} {name} {fence}" if len(fence) > 1 else f"`{name}`"


def _markdown(value: Any) -> str:
    return text.restyle(str(value), lambda ours: ours.replace("<", "&lt;"), code_span)


_FINALIZERS: dict[str, Callable[[Any], Any]] = {
    "html": _html,
    "md": _markdown,
    "txt": lambda value: text.plain(str(value)),
}


@cache
def _environment(kind: str) -> Environment:
    environment = Environment(
        loader=PackageLoader("f1report_templates", ""),
        autoescape=kind == "html",
        finalize=_FINALIZERS[kind],
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    wording = (
        text.quoted,
        text.class_name,
        text.bare,
        text.printable,
        text.percent,
        text.points,
        text.plural,
        text.capital,
        text.number,
        text.listing,
        text.p_value,
        text.agree,
    )
    tables = (
        cells.span,
        cells.change,
        cells.change_span,
        cells.shown_models,
        cells.ranked_models,
        cells.ordered_classes,
        cells.ordered_segments,
        question,
        confusions,
    )
    environment.filters.update({function.__name__: function for function in wording})
    environment.filters["cell"] = lambda sentence: sentence.replace("|", "\\|")
    environment.globals.update({function.__name__: function for function in tables})
    environment.globals.update(
        METRICS=METRICS,
        VERDICT_WORDS=cells.VERDICT_WORDS,
        VERSION=VERSION,
        FEW_EXAMPLES=FEW_EXAMPLES,
        SMALL_SEGMENT=SMALL_SEGMENT,
    )
    return environment


def load(prefix: str, kind: str) -> None:
    """Compile templates ahead of their use."""
    for name in _environment(kind).list_templates(filter_func=lambda name: name.startswith(prefix)):
        _environment(kind).get_template(name)


def fill(template: str, **values: Any) -> str:
    """The kind of escaping follows the name: report.html.j2 is HTML."""
    return _environment(template.split(".")[-2]).get_template(template).render(values)
