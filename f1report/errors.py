"""The one error that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches

from f1report.text import listing, plain, printable, quoted


class InputError(ValueError):
    """Bad input or options. The message names the cause and the option that mends it."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(plain(message), most=5000))


def choices(wanted: str, known: Iterable[str], what: str) -> str:
    """The end of a message about an unknown name: the near miss, if any, and what there is to choose from."""
    by_folded = {option.casefold(): option for option in known}
    near = get_close_matches(wanted.casefold(), by_folded, n=1)
    guess = f"Did you mean {quoted(by_folded[near[0]])}? " if near else ""
    return f"{guess}The {what} are {listing(map(quoted, by_folded.values()), most=30)}."


def unknown_name(wanted: str, known: Iterable[str], what: str) -> str:
    """A whole message about an unknown name, where there are too many names to list."""
    near = get_close_matches(wanted.casefold(), list(known), n=1)
    advice = f"Did you mean {quoted(near[0])}?" if near else "f1report --help lists them."
    return f"There is no {what} {quoted(wanted)}. {advice}"
