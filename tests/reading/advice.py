"""Doing what a message advises, and reading without the analysis."""

import re

import f1report
from f1report.options import Options
from f1report.reading import read
from tests.helpers import result, write


def offered(message, option):
    """The keywords that a message offers for one option, if it does."""
    keyword = option[2:].replace("-", "_")
    values = [quoted or word for quoted, word in re.findall(rf"{option} (?:'([^']*)'|(none\b))", message)]
    if values:
        return {keyword: values if option in ("--skip-rows", "--score") else values[0]}
    if option.endswith("="):
        return {keyword[:-1]: ""} if option in message else {}
    return {keyword: True} if option in ("--header", "--keep-rows") and option in message else {}


def settled(*inputs, using, **options):
    """The result, after following each stop that offers this option. Any other stop fails."""
    for _ in range(3):
        try:
            return result(*inputs, **options)
        except f1report.InputError as error:
            more = offered(str(error), using) if using else {}
            if not more:
                raise
            if "skip_rows" in options:
                more["skip_rows"] += options["skip_rows"]
            options |= more
    raise AssertionError(f"{using} does not settle it")


def predictions(*inputs, **options):
    """What reading hands to analysis, for paths, frames, the text of CSV files, or one dict of models."""
    if isinstance(inputs[0], dict):
        return read(inputs[0], Options(**options))
    given = [write(f"{'abcdef'[i]}.csv", one) if isinstance(one, str) else one for i, one in enumerate(inputs)]
    return read(given, Options(**options))
