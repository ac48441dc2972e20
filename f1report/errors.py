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
