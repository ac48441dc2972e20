"""Lining up two files that share no ids, where a blank line may or may not be a row."""

from collections.abc import Callable

import numpy as np

from f1report.errors import InputError
from f1report.reading.rows.order import fits_far_better
from f1report.reading.rows.parts import Part, all_of
from f1report.text import plural


def _without_blank_end(part: Part) -> Part:
    return part.where(np.logical_or.accumulate(part.filled[::-1])[::-1])


# A blank line is a row with no answer if the files line up that way, and otherwise just a blank line.
SHORTENINGS: tuple[Callable[[Part], Part], ...] = (
    lambda part: part.where(part.wanted),
    _without_blank_end,
    lambda part: part.where(part.filled),
)


def _equally_long(part: Part, truth: Part) -> tuple[Part, Part]:
    """If they can be made so."""
    given = part, truth
    if part.size == truth.size and any(map(_ends_with_a_blank_line, given)):  # which may hide one further up
        tight = part.where(part.filled), truth.where(truth.filled)
        return tight if tight[0].size == tight[1].size > 0 and not fits_far_better(given, tight) else given
    for shorten in SHORTENINGS:
        if part.size != truth.size:
            part, truth = shorten(part), shorten(truth)
    if part.size != truth.size:  # the last answers are missing, and blank lines follow the truth too
        rows = np.arange(max(_without_blank_end(side).size for side in given))
        if len(rows) <= min(side.size for side in given):
            return given[0].take(rows), given[1].take(rows)
    return part, truth


def _ends_with_a_blank_line(part: Part) -> bool:
    return (
        part.table.hand_made and len(part.table.columns) == 1 and not part.take(np.array([part.size - 1])).filled.all()
    )


def by_position(part: Part, truth: Part) -> tuple[Part, Part]:
    part, truth = _equally_long(part, truth)
    if part.size != truth.size:
        raise InputError(
            f"{part.title} has {plural(part.size, 'row')} and {truth.title} has {truth.size:,}, so they cannot be "
            "joined by position. Give both a column of ids (--id), or check whether one was cut off."
        )
    wanted = all_of(part.wanted, truth.wanted)
    return part.where(wanted), truth.where(wanted)
