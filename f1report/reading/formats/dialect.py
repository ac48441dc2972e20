"""How text splits into rows and cells."""

import re
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

NO_SEPARATOR = "\x1f"
_RULE = re.compile(r" *+[-=_+]{3,}+\s*+")
_INSIDE_QUOTES = {"double": r'(?:[^"]++|"")*+', "backslash": r'(?:[^"\\]++|\\[\s\S])*+'}


@dataclass(frozen=True)
class Dialect:
    """`quote` is a style of --quote, or "whole cells": a line is a row, and quotes count only around a whole cell."""

    separator: str
    quote: str = "double"

    @property
    def has_quotes(self) -> bool:
        return self.quote in _INSIDE_QUOTES

    @cached_property
    def _patterns(self) -> tuple[str, str]:
        """The patterns of a cell, with a group each for quoted and for plain text, and of what stands between two."""
        mark = rf"\x{ord(self.separator):02x}"
        cell = rf' *+(?:"({_INSIDE_QUOTES[self.quote]})"|([^" \n{mark}][^\n{mark}]*+))?'
        return cell, " ++" if self.separator == " " else f" *+{mark}"

    @cached_property
    def _row(self) -> str:
        cell, between = self._patterns
        return re.sub(r"(?<!\\)\((?!\?)", "(?:", rf"(?:{cell}{between})*+{cell} *+\n")

    def whole_rows(self, text: str) -> int:
        """The length of the rows at the start of a text whose quotes open and close as they should."""
        if not self.has_quotes:
            return len(text)
        # Arrow's RE2 is many times as fast, but says only yes or no, and needs no possessive repeats.
        pattern = f"^(?:{self._row})*$".replace("*+", "*").replace("++", "+")
        if pc.match_substring_regex(pa.scalar(text), pattern).as_py():
            return len(text)
        found = re.match(f"(?:{self._row})*+", text)
        return found.end() if found else 0

    def records(self, text: str) -> list[str]:
        """The text of each row. A line with a stray quote is a row of its own."""
        return re.findall(rf"{self._row}|.*\n" if self.has_quotes and '"' in text else r".*\n", text)

    def is_rule(self, record: str) -> bool:
        """Whether a line of dashes runs across the columns, as psql draws one."""
        return self.separator != NO_SEPARATOR and bool(_RULE.fullmatch(record))

    def cells(self, record: str) -> list[str]:
        if self.is_rule(record):
            return []
        if self.has_quotes and '"' in record and re.fullmatch(self._row, record):
            cell, between = self._patterns
            found = re.findall(rf"{cell}(?: *+\n|{between})", record)
            return [plain or self._unescaped(inside) for inside, plain in found]
        cells = record.split() if self.separator == " " else record[:-1].split(self.separator)
        if self.quote != "whole cells":
            return cells
        return [cell[1:-1].replace('""', '"') if re.fullmatch('".*"', cell) else cell for cell in cells]

    def _unescaped(self, text: str) -> str:
        return text.replace('""', '"') if self.quote == "double" else re.sub(r"(?s)\\(.)", r"\1", text)


def fitting_dialect(text: str, separator: str, quote: str | None) -> tuple[Dialect, int]:
    """The dialect that --quote names or else the one that reads furthest, and how much of the text it reads."""
    if '"' not in text:
        return Dialect(separator, "none"), len(text)
    if quote is None and separator == "\t":
        # Tab-separated text is often written with no quoting at all, and a lone quote may be a token.
        tabs = {line.count("\t") for line in text.split("\n") if line}
        if len(tabs) == 1 and 0 not in tabs:
            return Dialect(separator, "whole cells"), len(text)
    usual = Dialect(separator, quote or "double")
    length = usual.whole_rows(text)
    if quote is None and length < len(text) and '\\"' in text:  # as Spark and R write a quote
        escaped = Dialect(separator, "backslash")
        if (further := escaped.whole_rows(text)) > length:
            return escaped, further
    return usual, length
