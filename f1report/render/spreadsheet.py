"""The table of classes as CSV, for a spreadsheet."""

import csv
import io
import math
import re

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import ClassResult
from f1report.text import printable

# A spreadsheet would run these as a formula, or read them as a number, a date or a truth value and rewrite them.
_NOT_TEXT = re.compile(r"\s*(?:[=+\-@＝＋－＠'\d.]|(?:true|false)\s*$)", re.IGNORECASE)  # noqa: RUF001
_WHOLE_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,10})")
_COUNTS = ("support", "tp", "fp", "fn")


def class_table(e: Evaluation) -> bytes:
    """A row for each model and class. The byte order mark tells Excel that it is UTF-8."""
    keys = list(dict.fromkeys(key for model in e.models for c in model.classes.values() for key in c.metrics))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["model", "class", *_COUNTS, *(key + end for key in keys for end in ("", "_low", "_high"))])
    for model in e.models:
        for c in model.classes.values():
            writer.writerow([_as_text(model.name), _as_text(c.name), *map(_figure, _figures(c, keys))])
    return text.getvalue().encode("utf-8-sig")


def _figures(c: ClassResult, keys: list[str]) -> list[float]:
    figures = [c.support, c.tp, c.fp, c.fn]
    for key in keys:
        figures += c.metrics.get(key, (math.nan, math.nan, math.nan))
    return figures


def _figure(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.6f}".rstrip("0").removesuffix(".")


def _as_text(name: str) -> str:
    """The name, after an apostrophe if a spreadsheet would otherwise not keep it as it is."""
    name = printable(name, len(name))
    if _NOT_TEXT.match(name) and not _WHOLE_NUMBER.fullmatch(name):
        return f"'{name}"
    return name
