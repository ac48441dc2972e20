"""Pairs of classes in which everyone knows which is the positive one."""

import re
from collections.abc import Sequence

_PAIRS = (("1", "0"), ("1", "-1"), ("+1", "-1"), ("true", "false"), ("yes", "no"), ("positive", "negative"))
_NEGATED = re.compile(r"(?:not|non|no)[ _-](.+)", re.IGNORECASE)


def conventional_positive(one: str, other: str) -> str | None:
    for yes, no in ((one, other), (other, one)):
        negated = _NEGATED.fullmatch(no)
        if (yes.casefold(), no.casefold()) in _PAIRS or (negated and negated[1].casefold() == yes.casefold()):
            return yes
    return None


def usual_partner(label: str, said: Sequence[str]) -> str | None:
    """The other half of its pair, spelled as a model said it if one did."""
    recased = str.upper if label.isupper() else str.capitalize if label.istitle() else str.lower
    usual = [recased(half) for pair in _PAIRS for half in pair]
    unnegated = [negated[1]] if (negated := _NEGATED.fullmatch(label)) else []
    return next((other for other in (*said, *usual, *unnegated) if conventional_positive(label, other)), None)
