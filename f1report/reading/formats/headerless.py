"""Is the first row data? It is asked only where no cell is a known name."""

from typing import NamedTuple

from f1report.reading.spelling import as_number, is_fraction, shape
from f1report.reading.vocabulary import NAME_WORDS


class Guess(NamedTuple):
    names: list[str]  # for the columns, if the row is data
    is_data: bool
    sure: bool = True


_HEADER = Guess([], is_data=False)


def first_row(rows: list[list[str]], plain_text: bool) -> Guess:
    """`plain_text` seldom has a header."""
    first, *rest = rows
    if not all(first):
        return _HEADER
    if first[1:] and None not in map(as_number, first) and (first[2:] or any(is_fraction(row[0]) for row in rows)):
        return _matrix(first, rest)
    rest = [row for row in rest if row != first or not first[1:]]  # an id with its label comes again only as a header
    label, below = first[-1], [row[-1] for row in rest]
    numeric, numbers_below = as_number(label) is not None, {as_number(cell) is not None for cell in below}
    if first[2:] or (numbers_below == {True} and not numeric):
        return _HEADER
    names, ids = ["id", "label"][-len(first) :], [row[0] for row in rest] if first[1:] else []
    if is_numbering(first) and not plain_text:
        if "0" in ids or not all(map(str.isdigit, ids)) or not any(map(str.isdigit, below)):
            return _HEADER
        return Guess(names, is_data=True, sure=ids[:1] == ["1"])
    if numeric or label in below:
        return Guess(names, is_data=True, sure=bool(ids) or label.casefold() not in NAME_WORDS)
    if not first[1:]:
        return Guess(names, is_data=plain_text, sure=False)
    if _has_digit(first[0]) and (plain_text or shape(first[0]) in map(shape, ids)):
        return Guess(names, is_data=True)
    return Guess(names, is_data=False, sure=not _has_digit(first[0]) and all(map(_has_digit, ids)))


def is_numbering(cells: list[str]) -> bool:
    """0, 1, 2... is what pandas calls columns that have no names."""
    return cells == list(map(str, range(len(cells))))


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _matrix(first: list[str], rest: list[list[str]]) -> Guess:
    """Rows of scores. Whole numbers along the top are the classes, and down the side the ids."""
    fractions = any(is_fraction(cell) for row in rest[:20] for cell in row)
    classes = all(cell.lstrip("-").isdigit() for cell in first) and len(set(first)) == len(first)
    if is_numbering(first) or (fractions and classes):
        return _HEADER
    side = [first[0], *(row[0] for row in rest)]
    has_ids = fractions and len(first) > 2 and all(map(str.isdigit, side)) and len(set(side)) == len(side)
    return Guess(["id"] * has_ids + list(map(str, range(len(first) - has_ids))), is_data=True)
