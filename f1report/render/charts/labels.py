"""Text in charts: how wide it is, how to shorten it, and where it has room. All lengths are in pixels."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from f1report.text import display_width, shortened

FONT = 13
_LONGEST = 60  # characters
_SHORTEST = 6
_GAP = 10  # between the names on an axis

Label = tuple[float, float, str]  # x, y and the text


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.right and other.left < self.right
        return across and self.top < other.bottom and other.top < self.bottom

    def holds(self, other: "Box") -> bool:
        across = self.left <= other.left and other.right <= self.right
        return across and self.top <= other.top and other.bottom <= self.bottom


def text_width(text: str) -> float:
    """A generous guess at the width of a text."""
    return FONT * sum(map(_em_width, text))


def _em_width(character: str) -> float:
    if character in "WMwm@%…" or display_width(character) > 1:
        return 1
    return 0.57 if character.isascii() and not character.isupper() else 0.74


def fitted(names: Sequence[str], room: float) -> dict[str, str]:
    """A form of each name that fits into the room, and that differs from those of the others."""
    for most in range(_LONGEST, _SHORTEST, -2):
        short = shortened(names, most)
        if all(text_width(name) <= room for name in short.values()):
            return short
    return shortened(names, _SHORTEST)


def placed(spots: Sequence[Label], frame: Box) -> list[Label]:
    """The left middle of a label beside each of the earliest spots that have room. None covers a spot."""
    frame = frame._replace(top=frame.top - 10)
    taken = [Box(x - 5, y - 5, x + 5, y + 5) for x, y, _ in spots]
    labels = []
    for x, y, text in spots:
        if not text:
            continue
        width = text_width(text)
        for left, middle in ((x + 8, y), (x - 8 - width, y), (x - width / 2, y + 15), (x - width / 2, y - 15)):
            box = Box(left - 2, middle - 8, left + width + 2, middle + 8)
            if frame.holds(box) and not any(map(box.overlaps, taken)):
                taken.append(box)
                labels.append((left, middle, text))
                break
    return labels


def spaced(names: Sequence[tuple[float, str]], left: float, right: float) -> list[int]:
    """The indices of every nth name, the last among them, so that they fit side by side, each centred on its x."""
    spans = {index: (x - text_width(name) / 2, x + text_width(name) / 2) for index, (x, name) in enumerate(names)}
    inside = [index for index, (start, end) in spans.items() if left <= start and end <= right]
    for stride in range(1, len(inside) + 1):
        kept = sorted(inside[::-stride])
        if all(spans[one][1] + _GAP <= spans[following][0] for one, following in pairwise(kept)):
            return kept
    return []
