"""Lining rows up by id or position."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from f1report.errors import InputError
from f1report.predictions import Flags, Ints
from f1report.reading import ids
from f1report.reading.parts import Part
from f1report.text import agree, plural


def by_id(one: Part, other: Part) -> bool:
    """An index that merely counts rows says nothing about another file's real ids."""
    if one.ids is None or other.ids is None:
        return False
    return not any(
        a.numbered and a.has_index_only and (b.numbered or not b.has_index_only)
        for a, b in ((one, other), (other, one))
    )


def positions(wanted: Part, among: Part) -> Ints:
    """Where each id of one part is in the other, or -1."""
    assert wanted.ids is not None and among.ids is not None
    for part in (among, wanted):
        assert part.ids is not None
        twice = ids.repeated(part.ids)
        if (twice is not None or ids.EMPTY in part.ids) and np.isin(wanted.ids, among.ids).any():
            cause = (
                "an id is empty"
                if twice in (None, ids.EMPTY)
                else f"the id {part.id_text(twice or 0)} occurs more than once"
            )
            raise InputError(
                f"{part.title}: {cause}, and the files’ ids are not in the same order, so rows cannot be matched. "
                "Name a column of unique ids with --id, or put the files in one order."
            )
        if twice is not None:
            return np.full(wanted.size, -1)
    return np.asarray(pd.Index(among.ids).get_indexer(pd.Index(wanted.ids)))


def with_truth(part: Part, truth: Part, notes: list[str]) -> Part:
    """The truth file's rows, each with this model's answer if it has one."""
    if by_id(part, truth) and not np.array_equal(part.ids, truth.ids):
        part, truth = _align_by_id(part, truth, notes)
    else:
        part, truth = _align_by_position(part, truth)
    identified = truth if truth.ids is not None and (part.ids is None or not truth.has_index_only) else part
    return replace(
        part,
        truth=truth.truth,
        declared=truth.declared,
        ids=identified.ids,
        counts=part.counts if truth.counts is None else truth.counts,
        groups=part.groups if truth.groups is None else truth.groups,
        extras=part.extras | truth.extras,
        id_column=identified.id_column,
        numbered=identified.numbered,
        wanted=None,
    )


def _align_by_id(part: Part, truth: Part, notes: list[str]) -> tuple[Part, Part]:
    assert part.ids is not None and truth.ids is not None
    if part.wanted is not None:  # rows that --where drops from the predictions are not missing answers
        truth = truth.where(~np.isin(truth.ids, np.setdiff1d(part.ids[~part.wanted], part.ids[part.wanted])))
        part = part.where(part.wanted)
    rows = positions(truth, part)
    matched = int((rows >= 0).sum())
    if not matched:
        raise InputError(
            f"{part.title} and {truth.title} have no id in common. Check the files, name the ids with --id, or join by position with --id ''."
        )
    if (
        matched < min(part.size, truth.size)
        and (part.numbered or truth.numbered)
        and (part.size == truth.size or part.has_index_only)
    ):
        raise InputError(
            f"{part.title} and {truth.title} share only {matched:,} ids, and one of them merely numbers its rows. "
            "If the rows are in the same order, join by position with --id ''."
        )
    if extra := part.size - matched:
        notes.append(
            f"{plural(extra, 'prediction')} {agree(extra, 'has an id', 'have ids')} that the truth file lacks and {agree(extra, 'was', 'were')} left out."
        )
    return part.take(rows).where(truth.wanted), truth.where(truth.wanted)


def _align_by_position(part: Part, truth: Part) -> tuple[Part, Part]:
    sides = [part, truth]
    if part.size != truth.size:  # blank lines are only rows when the files then line up
        sides = [side.where(side.wanted) for side in sides]
        for shorten in (_without_blank_end, _without_blanks):
            sides = sides if sides[0].size == sides[1].size else [shorten(side) for side in sides]
        longest = max(side.size for side in sides)
        if abs(sides[0].size - sides[1].size) == 1:
            sides = [s.take(np.arange(1, s.size)) if s.table.maybe_headed and s.size == longest else s for s in sides]
    part, truth = sides
    if part.size != truth.size:
        raise InputError(
            f"{part.title} has {plural(part.size, 'row')} and {truth.title} has {truth.size:,}, so they cannot be joined by position. "
            "Give both a column of ids (--id), or check whether one was cut off."
        )
    masks = [side.wanted for side in sides if side.wanted is not None]
    wanted = np.logical_and.reduce(masks) if masks else None
    return part.where(wanted), truth.where(wanted)


def filled_rows(part: Part) -> Flags:
    filled = [cells.codes != 0 for cells in (part.truth, part.answers) if cells is not None]
    return np.asarray(
        np.logical_or.reduce(filled + ([] if part.scores is None else [~np.isnan(part.scores).all(axis=0)]))
    )


def _without_blanks(part: Part) -> Part:
    return part.where(filled_rows(part))


def _without_blank_end(part: Part) -> Part:
    return part.where(np.logical_or.accumulate(filled_rows(part)[::-1])[::-1])


def shared_rows(parts: Sequence[Part], notes: list[str]) -> list[Part]:
    if lacking := [part for part in parts if part.ids is None]:
        raise InputError(f"{lacking[0].title}: --shared-rows needs a column of ids. Name it with --id.")
    every = [part.ids for part in parts if part.ids is not None]
    shared = reduce(np.intersect1d, every)
    if not len(shared):
        raise InputError("--shared-rows finds no id that every file has. For different test sets, use --unpaired.")
    kept = [part.where(np.isin(own, shared)) for part, own in zip(parts, every, strict=True)]
    if dropped := len(reduce(np.union1d, every)) - len(np.unique(shared)):
        notes.append(f"{plural(dropped, 'id')} that not every file has {agree(dropped, 'was', 'were')} left out.")
    return kept
