"""Mail addresses and links, checked so that they cannot add a header or break out of markup."""

from collections.abc import Sequence
from email.errors import MessageError
from email.headerregistry import Address, HeaderRegistry
from urllib.parse import quote

from f1report.errors import InputError
from f1report.text import printable, quoted


def addresses(given: Sequence[str]) -> list[Address]:
    return [address for text in given for address in _parse(text)]


def _parse(text: str) -> tuple[Address, ...]:
    try:
        header = HeaderRegistry()("to", text.replace(";", ",").strip(", "))
        found: tuple[Address, ...] = getattr(header, "addresses", ())
        whole = not header.defects and printable(text, len(text)) == text and "=?" not in text
        if found and whole and all(address.domain and address.username.isascii() for address in found):
            return tuple(Address(a.display_name, a.username, a.domain.encode("idna").decode()) for a in found)
    except (ValueError, LookupError, AttributeError, MessageError):  # the parser fails in many ways
        pass
    raise InputError(f"--to {quoted(text)} is not a mail address. Write team@example.com or 'Team <team@example.com>'.")


def safe_url(url: str | None) -> str | None:
    return url and quote(url, safe="%/:?#[]@!$&*+,;=~", errors="replace")
