"""Users' text made inert in Markdown and plain text."""

import re
from itertools import groupby

from f1report import text

_LEFT_TO_RIGHT_MARK = "\u200e"
# What Markdown or GitHub would act on in a word: any but the mildest punctuation, www.x.org, GH-26 and a commit's hash.
_ACTIVE = re.compile(r"[^\w,.;:?!%/()'’‘\"“”–—…-]|_|:.|www\.|GH-\d|[0-9a-f]{7}", re.IGNORECASE)


def in_place(name: str, styled: str) -> str:
    """The styled name, fenced so that a right-to-left one neither turns its sentence round nor draws figures to it."""
    if text.is_right_to_left(name):
        return f"{_LEFT_TO_RIGHT_MARK}{styled}{_LEFT_TO_RIGHT_MARK}"
    return styled


def plain_text(sentence: str) -> str:
    return text.restyle(sentence, str, lambda name: in_place(name, f"'{name}'"))


def markdown(sentence: str) -> str:
    return text.restyle(sentence, lambda ours: ours.replace("<", "&lt;"), _code_span)


def markdown_cell(sentence: str) -> str:
    """A sentence marked for a table's cell, where a pipe needs a backslash even in code."""
    return sentence.replace("|", "\\|")


def markdown_prose(prose: str) -> str:
    """A user's paragraph, in which only the words that GitHub would act on are marked as names."""
    words = prose.split()
    # A list, a rule or a heading could only begin with the first word.
    opens_block = bool(words) and re.fullmatch(r"-+|\d+[.)]", words[0]) is not None
    is_active = [bool(_ACTIVE.search(word)) or (opens_block and i == 0) for i, word in enumerate(words)]
    pieces = []
    for active, run in groupby(zip(is_active, words, strict=True), key=lambda pair: pair[0]):
        piece = " ".join(word for _, word in run)
        pieces.append(text.quoted(piece, len(piece)) if active else piece)
    return " ".join(pieces)


def _code_span(name: str) -> str:
    """The name as code, which cannot mention, link or format. The fence is longer than any run of backticks in it."""
    name = name.strip() or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    return in_place(name, f"{fence} {name} {fence}" if "`" in name else f"`{name}`")
