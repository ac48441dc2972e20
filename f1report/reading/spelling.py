"""When two pieces of text are the same label."""

import ast
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import partial
from typing import Any

from f1report.reading.cells import ITEM
from f1report.reading.vocabulary import squash

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?", re.IGNORECASE | re.ASCII)
# 1.0 from pandas, 1,0 from a spreadsheet, 1.000e+00 from NumPy, LABEL_1 from transformers, tensor(1) from PyTorch.
_WHOLE = re.compile(
    r"(-?(?:0|[1-9]\d*))(?:\.0*|,00?)|LABEL_(\d+)|tensor\((-?\d+)\.?(?:, .*)?\)|(-?\d\.\d+e\+\d\d)", re.ASCII
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,.'’ \u00a0\u202f])\d{3}(\1\d{3})*")
_QUOTES = "\"'`‘’“”„«»"
_BOOLEANS = {"true": Decimal(1), "false": Decimal(0)}


def spelled(text: str) -> str:
    """The plain form of a label that a library has dressed up."""
    if not (found := _WHOLE.fullmatch(text)):
        return text
    value = Decimal(found[found.lastindex or 0])
    return str(int(value)) if value == int(value) else text


def as_number(text: str) -> Decimal | None:
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def as_code(text: str) -> Decimal | None:
    """A number, with true and false as 1 and 0."""
    return _BOOLEANS.get(text.casefold(), as_number(text))


def as_count(cell: str) -> int | None:
    """A whole number that is not negative, with or without separators for thousands."""
    if _GROUPED.fullmatch(cell):
        return int(re.sub(r"\D", "", cell))
    number = as_number(cell)
    return int(number) if number is not None and number >= 0 and number == number.to_integral_value() else None


def is_fraction(text: str) -> bool:
    number = as_number(text.rstrip("% "))
    return number is not None and (text.endswith("%") or number != number.to_integral_value())


def shape(text: str) -> str:
    """What ids of one kind share: img7.png and img12.png are both img0.png."""
    return re.sub(r"\d+", "0", text)


def natural_order(text: str) -> tuple[Any, ...]:
    """Numbers by value, then words, with fold2 before fold10."""
    if (number := as_number(text)) is not None:
        return 0, number, text
    return 1, [piece.zfill(20) if piece.isdigit() else piece for piece in re.split(r"(\d+)", text.casefold())], text


def _whole_number(text: str) -> str:
    """From 0008, 1,000, 1e+05 and tensor(7)."""
    return text if (number := as_count(spelled(text))) is None else str(number)


def _plain_id(dressing: str, then: Callable[[str], str], text: str) -> str:
    return then(re.sub(dressing, "", text))


_FOLDER, _SUFFIX = r"^.*[/\\]", r"(\.[A-Za-z]\w{1,4})+$"
# The ways in which another file may spell the same id.
PLAINER_IDS = [
    partial(_plain_id, dressing, then)
    for dressing in ("^$", _FOLDER, _SUFFIX, f"{_FOLDER}|{_SUFFIX}")
    for then in (str, _whole_number, str.lower)
]


def list_items(text: str) -> list[str] | None:
    """The items of a cell that holds a list: a real one, or one that JSON, Python or NumPy wrote out."""
    if "np." in text:  # NumPy 2 prints each item with its type
        text = re.sub(r"np\.\w+\(('[^']*'|[^()']*)\)", r"\1", text)
    if text.startswith(ITEM):
        items = text.split(ITEM)
    elif text in ("()", "set()"):
        items = []
    elif text[:1] + text[-1:] != "[]" and not re.fullmatch(r"\('.*',?\)|\{'[^:]*'\}", text):
        return None
    elif re.fullmatch(r"[\d\s.,eE+-]*", text[1:-1]):
        items = re.split(r"[\s,]+", text[1:-1])
    else:
        try:
            # NumPy leaves out the commas, and Python would then join the strings.
            parsed = json.loads(text) if "'" not in text else ast.literal_eval(re.sub(r"'\s+'", "', '", text))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None
        items = [parsed] if isinstance(parsed, str) else list(map(str, parsed))
    return [spelled(unicodedata.normalize("NFC", item.strip())) for item in items if item.strip()]


def _unwrapped(text: str) -> str:
    """Without enclosing quotes and a final full stop, whichever is inside the other."""
    text = text.removesuffix(".")
    if len(text) > 2 and text[0] in _QUOTES and text[-1] in _QUOTES:
        text = text[1:-1].strip().removesuffix(".")
    return spelled(text)


def loosened(text: str) -> str:
    """What is left without case, width, enclosing quotes and a final full stop."""
    return _unwrapped(unicodedata.normalize("NFKC", text)).casefold()


class Matcher:
    """Finds the one class that a text stands for, trying ever looser readings."""

    def __init__(self, classes: Iterable[str], match_case: bool = False) -> None:
        self.classes = list(classes)
        self._readings: list[Callable[[str], object]] = [
            str,
            spelled,
            _unwrapped,
            _unwrapped if match_case else loosened,
            lambda text: as_code(_unwrapped(text)),
        ]
        self._indexes: dict[Callable[[str], object], dict[object, list[int]]] = {}

    def find(self, text: str) -> int | None:
        return self._first(text, self._readings)

    def is_loose(self, text: str) -> bool:
        """Does it match only when case, quotes or a full stop are ignored?"""
        return self._first(text, self._readings[:2]) is None and as_code(text) is None and self.find(text) is not None

    def find_column(self, text: str) -> int | None:
        """In a column's name, spaces and dashes do not matter either, and "class" may come first."""
        for wanted in (text, re.sub(r"(?i)^(class|label|for|of)[ _.-]?", "", text)):
            if (code := self._first(wanted, [*self._readings, squash])) is not None:
                return code
        return None

    def _first(self, text: str, readings: list[Callable[[str], object]]) -> int | None:
        for reading in readings:
            if reading not in self._indexes:
                self._indexes[reading] = defaultdict(list)
                for code, label in enumerate(self.classes):
                    self._indexes[reading][reading(label)].append(code)
            if (key := reading(text)) is not None and (codes := self._indexes[reading].get(key)):
                return codes[0] if len(codes) == 1 else None
        return None
