"""Is the first row data? It is asked only where no cell is a known name."""

from typing import NamedTuple

from f1report.reading.spelling import as_number, is_fraction, shape
from f1report.reading.table import Grid
from f1report.reading.vocabulary import NAME_WORDS


class Guess(NamedTuple):
    names: list[str]  # for the columns, if the row is data
    is_data: bool
    sure: bool = True


_HEADER = Guess([], is_data=False)


def first_row(rows: Grid, plain_text: bool) -> Guess:
    """`plain_text` seldom has a header."""
    first, *rest = rows
    if not all(first):
        return _HEADER
    if first[1:] and as_number(first[-1]) is not None and (first[2:] or any(_fractions(rows, at) for at in (0, 1))):
        return _with_scores(first, rest)
    if first[2:]:
        return _HEADER
    if first[1:] and _distinct(rows, 1) and not _distinct(rows, 0) and all(_has_digit(row[-1]) for row in rows[:2]):
        guess = _labels(first[::-1], [row[::-1] for row in rest], plain_text=True)
        return guess._replace(names=guess.names[::-1])
    return _labels(first, rest, plain_text)


def is_numbering(cells: list[str]) -> bool:
    """0, 1, 2... is what pandas calls columns that have no names."""
    return cells == list(map(str, range(len(cells))))


def _labels(first: list[str], rest: Grid, plain_text: bool) -> Guess:
    """A label, or an id and a label."""
    rest = [row for row in rest if row != first or not first[1:]]  # an id with its label comes again only as a header
    label, below = first[-1], [row[-1] for row in rest]
    numeric, numbers_below = as_number(label) is not None, {as_number(cell) is not None for cell in below}
    if numbers_below == {True} and not numeric:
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
    return Guess(names, is_data=False, sure=not _has_digit(first[0]) and bool(ids) and all(map(_has_digit, ids)))


def _with_scores(first: list[str], rest: Grid) -> Guess:
    """Scores, perhaps after an id, a label or both. Whole numbers along the top are the classes."""
    rows, scored = [first, *rest], [at for at in range(len(first)) if _fractions(rest, at)]
    numbers = [as_number(cell) is not None for cell in first]
    before = 0 if all(numbers) and (not scored or _add_up_to_one(rows)) else min([*scored, len(first) - 1])
    names = first[before:]
    classes = scored and all(cell.lstrip("-").isdigit() for cell in names) and len(set(names)) == len(names)
    if is_numbering(first) or before > 2 or not all(numbers[before:]) or (classes and (names[1:] or not before)):
        return _HEADER
    if not rest and not any(map(is_fraction, first)):  # all the labels on one line are not one row of flags
        return _HEADER
    if before == 1 and _distinct(rows, 0) and not names[1:]:
        return _labels(first, rest, plain_text=False)
    leading = ["id"] if before == 1 and _distinct(rows, 0) else ["id", "label"][2 - before :]
    return Guess(leading + (list(map(str, range(len(names)))) if names[1:] else ["score"]), is_data=True)


def _add_up_to_one(rows: Grid) -> bool:
    return all(abs(sum(float(as_number(cell) or 0) for cell in row) - 1) < 0.05 for row in rows[:20])


def _fractions(rows: Grid, at: int) -> bool:
    return any(is_fraction(cell) for row in rows[:100] for cell in row[at : at + 1])


def _distinct(rows: Grid, at: int) -> bool:
    return len({tuple(row[at : at + 1]) for row in rows}) == len(rows)


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))
