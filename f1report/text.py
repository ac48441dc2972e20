"""Wording shared by every output: number formats, and users' text marked so that it stays text.

A sentence is a plain string. Each piece of a user's text in it sits between two control characters, which `quoted`
has removed from the piece itself. Each output then escapes and styles the marked pieces in its own way.
"""

import math
import re
from collections.abc import Callable, Iterable

_OPEN, _CLOSE = "\x02", "\x03"
_MARKED = re.compile(f"{_OPEN}(.*?){_CLOSE}")
# Controls, line separators, direction overrides and code points that XML or UTF-8 cannot hold.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
UNDEFINED = "undefined"


def printable(text: str, most: int = 100) -> str:
    """One line that is safe to show. The middle gives way, since long names often differ at the end."""
    text = _UNSAFE.sub(lambda found: " " if found[0] in "\t\n\r" else "\ufffd", text)
    return text if len(text) <= most else f"{text[: most - most // 3 - 1]}…{text[-(most // 3) :]}"


def quoted(text: str, most: int = 100) -> str:
    """Mark a user's text for use in a sentence."""
    return f"{_OPEN}{printable(text, most)}{_CLOSE}"


def class_name(label: str) -> str:
    """In a sentence, a bare 1 would read as a quantity."""
    return f"class {quoted(label)}" if label.lstrip("+-").isdigit() else quoted(label)


def restyle(sentence: str, ours: Callable[[str], str], theirs: Callable[[str], str]) -> str:
    """Pass our words through one function and the user's through another."""
    return "".join(theirs(piece) if i % 2 else ours(piece) for i, piece in enumerate(_MARKED.split(sentence)))


def plain(sentence: str) -> str:
    return restyle(sentence, str, lambda piece: f"'{piece}'")


def bare(sentence: str) -> str:
    """Plain text with no quotes around names, for table cells and charts."""
    return restyle(sentence, str, str)


def listing(items: Iterable[str], most: int = 5) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    shown = list(items)
    if len(shown) > most:
        shown = [*shown[: most - 1], f"{len(shown) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def plural(count: float, noun: str) -> str:
    """`1 class`, `2,000 classes`."""
    return f"{count:,.0f} {noun}{'' if count == 1 else 'es' if noun.endswith('s') else 's'}"


def agree(count: float, one: str, many: str) -> str:
    return one if count == 1 else many


def capital(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def _rounded(value: float, places: int, top: float) -> str:
    """Round, but never to nothing or to the top of the scale from a value that is neither."""
    step = 10.0**-places
    shown = f"{abs(value):,.{places}f}"
    if round(value, places) == 0:
        return shown if value == 0 else f"<{step:.{places}f}" if value > 0 else f">−{step:.{places}f}"
    if round(value, places) == top and value < top:
        return f">{top - step:.{places}f}"
    return shown if value > 0 else f"−{shown}"


def percent(value: float, places: int = 1) -> str:
    return UNDEFINED if math.isnan(value) else f"{_rounded(100 * value, places, top=100)}%"


def decimal(value: float) -> str:
    return UNDEFINED if math.isnan(value) else _rounded(value, 3, top=1)


def points(value: float) -> str:
    """A difference between two percentages, without its unit."""
    return UNDEFINED if math.isnan(value) else _rounded(100 * value, 1, top=math.inf)


def signed(value: float, show: Callable[[float], str]) -> str:
    size = show(abs(value))
    return size if value == 0 or math.isnan(value) else f"{'+' if value > 0 else '−'}{size}"


def number(value: float) -> str:
    """A count, or a sum that may not be whole."""
    return f"{value:,.0f}" if float(value).is_integer() else f"{value:,.3f}".rstrip("0").rstrip(".")


def p_value(value: float) -> str:
    return "p < 0.001" if value < 0.001 else f"p = {value:.3f}"
