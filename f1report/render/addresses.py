"""Mail addresses and links, checked so that they cannot add a header or break out of markup."""

from collections.abc import Sequence
from email.errors import MessageError
from email.headerregistry import Address, HeaderRegistry
from urllib.parse import quote

from f1report.errors import InputError
from f1report.text import printable, quoted


def addresses(given: Sequence[str]) -> list[Address]:
    """The recipients of --to, each of which may be a list."""
    return [address for text in given for address in _parse(text)]


def _parse(text: str) -> list[Address]:
    refusal = InputError(
        f"--to {quoted(text)} is not a mail address. Write team@example.com or 'Team <team@example.com>'."
    )
    # A line break or an encoded word could smuggle in a header of its own.
    if printable(text, len(text)) != text or "=?" in text:
        raise refusal
    try:
        header = HeaderRegistry()("to", text.replace(";", ",").strip(", "))
        found = [_in_ascii(address) for address in getattr(header, "addresses", ())]
    except (ValueError, LookupError, AttributeError, MessageError):  # the parser fails in many ways
        raise refusal from None
    if header.defects or not found or not all(address.domain and address.username.isascii() for address in found):
        raise refusal
    return found


def _in_ascii(address: Address) -> Address:
    return Address(address.display_name, address.username, address.domain.encode("idna").decode())


def safe_url(url: str | None) -> str | None:
    """The link, with whatever could end it in Markdown or HTML percent-encoded."""
    if url is None:
        return None
    return quote(url, safe="%/:?#[]@!$&*+,;=~", errors="replace")
