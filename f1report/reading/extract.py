"""The class inside a free-text answer, as `--extract` finds it."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from f1report.errors import InputError
from f1report.text import percent, quoted

Extractor = Callable[[str], str | None]

# Scripts without spaces have no whole words, so each of their characters stands alone.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_LETTERS = rf"[^\W_{_UNSPACED}]+"
# These stay part of a word, so that -1 holds no 1, 4.5 no 4, I'd no D, and card_lost no card.
_MINUS = r"(?<!\w)-(?=\d)"
_JOINT = r"['’_]|(?<=\d)\.(?=\d)"
_WORD = re.compile(rf"(?:{_MINUS})?{_LETTERS}(?:(?:{_JOINT}){_LETTERS})*|[^\s_*`-]")
_MANY = 0.1  # of the rows
_JSON_STARTS = 20  # opening braces tried in one answer, which keeps the time linear


def extractor(rule: str, classes: Iterable[str]) -> Extractor:
    """A function from an answer to the text of its class, or to None. With `json:` and `re:` it may be no class."""
    kind, _, argument = rule.partition(":")
    if rule in ("first", "last"):
        return partial(_named_class, _Names(classes), 0 if rule == "first" else -1)
    if kind == "json" and argument:
        return partial(_json_value, argument)
    if kind == "re" and argument:
        return partial(_first_group, _compiled(argument))
    raise InputError(f"--extract takes first, last, json:KEY or re:PATTERN, not {quoted(rule)}.")


def refuse_wordy_answers(source: str, strays: Mapping[str, float], rows: float, classes: Iterable[str]) -> None:
    """Stop when many answers are no class but hold one. `strays` has the rows of each answer that is no class."""
    enough = max(2, _MANY * rows)
    if sum(strays.values()) < enough:
        return
    names = _Names(classes)
    holding = [answer for answer in strays if names.held_by(answer)]
    count = sum(strays[answer] for answer in holding)
    if count >= enough:
        raise InputError(
            f"{source}: {percent(count / rows, 0)} of the answers are no class but hold one, such as "
            f"{quoted(max(holding, key=strays.__getitem__), 60)}. Say where the class is with --extract first, "
            "--extract last, --extract json:KEY or --extract re:PATTERN."
        )


def _words(text: str) -> list[str]:
    """Words and signs, without the spaces, dashes and Markdown between them."""
    return _WORD.findall(unicodedata.normalize("NFKC", text))


def _folded(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(str.casefold, words))


class _Names:
    """Class names by their words. Looking words up costs the same for two classes as for thousands."""

    def __init__(self, classes: Iterable[str]) -> None:
        names = list(classes)
        spellings = {name.replace("_", " "): name for name in names} | {name: name for name in names}
        self._as_written = {tuple(_words(spelling)): name for spelling, name in spellings.items()}
        self._as_written.pop((), None)
        self._in_any_case = {_folded(words): name for words, name in self._as_written.items()}
        self._lengths: dict[str, list[int]] = {}
        for folded in sorted(self._in_any_case, key=len, reverse=True):
            lengths = self._lengths.setdefault(folded[0], [])
            if len(folded) not in lengths:
                lengths.append(len(folded))

    def held_by(self, answer: str) -> list[str]:
        """The classes that an answer names, in order. The article in "a guess: B" yields to a letter as written."""
        found = list(self._mentions(_words(answer)))
        plain = [name for name, as_written in found if as_written or len(name) > 1]
        return plain or [name for name, _ in found]

    def _mentions(self, words: list[str]) -> Iterator[tuple[str, bool]]:
        folded = _folded(words)
        taken = 0
        for start, word in enumerate(folded):
            for length in self._lengths.get(word, ()):
                end = start + length
                name = self._in_any_case.get(folded[start:end])
                if name is not None and start >= taken and end <= len(words):
                    exact = self._as_written.get(tuple(words[start:end]))
                    yield exact or name, exact is not None
                    taken = end


def _named_class(names: _Names, position: int, answer: str) -> str | None:
    found = names.held_by(answer)
    return found[position] if found else None


def _json_value(key: str, answer: str) -> str | None:
    """The key's value in the first JSON object that has it, whatever prose or fence surrounds the object."""
    decoder = json.JSONDecoder(strict=False, parse_int=str, parse_float=str)
    start = answer.find("{")
    for _ in range(_JSON_STARTS):
        if start < 0:
            break
        try:
            value = decoder.raw_decode(answer, start)[0].get(key)
        except (ValueError, RecursionError):
            value = None
        if isinstance(value, str | bool):
            return str(value).strip() or None
        start = answer.find("{", start + 1)
    return None


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"--extract: {quoted(pattern)} is no regular expression: {error}.") from error
    if not compiled.groups:
        raise InputError(
            f"--extract: {quoted(pattern)} has no group. Put brackets around the class, as in re:Answer: (\\w+)."
        )
    return compiled


def _first_group(pattern: re.Pattern[str], answer: str) -> str | None:
    match = pattern.search(answer)
    if match is None or match[1] is None:
        return None
    return match[1].strip() or None
