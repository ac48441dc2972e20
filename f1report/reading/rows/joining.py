"""Lining rows up by id, and a model's rows with the truth file's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from f1report.array_types import Ints
from f1report.errors import InputError
from f1report.options import Options
from f1report.reading import ids
from f1report.reading.cells import looked_up, smallest
from f1report.reading.rows.by_position import by_position
from f1report.reading.rows.order import fits_far_better, refuse_other_order
from f1report.reading.rows.parts import Part
from f1report.reading.vocabulary import INDEX
from f1report.text import agree, plural, quoted


def comparable_ids(one: Part, other: Part) -> tuple[Ints, Ints] | None:
    """An unnamed index that merely counts rows says nothing about another file's real ids."""
    for a, b in ((one, other), (other, one)):
        if a.numbered and a.id_column == INDEX and (b.numbered or not b.has_index_only):
            return None
    return None if one.ids is None or other.ids is None else (one.ids, other.ids)


def positions(wanted: Part, among: Part) -> Ints:
    """Where each id of one part is in the other, or -1."""
    keys, other_keys = np.asarray(wanted.ids), np.asarray(among.ids)
    for part, own in ((among, other_keys), (wanted, keys)):
        twice = ids.repeated(own)
        if twice is None and ids.EMPTY not in own:
            continue
        if not np.isin(keys, other_keys).any():
            return np.full(wanted.size, -1)
        cause = "an id is empty" if twice is None or twice == ids.EMPTY else f"the id {part.id_text(twice)} repeats"
        raise InputError(
            f"{part.title}: {cause}, and the files’ ids are not in the same order, so rows cannot be matched. "
            "Name a column of unique ids with --id, or put the files in one order."
        )
    return np.asarray(pd.Index(other_keys, copy=False).get_indexer(pd.Index(keys, copy=False)))


def with_truth(part: Part, truth: Part, options: Options, notes: list[str]) -> Part:
    """The truth file's rows, each with this model's answer if it has one."""
    keys, named = comparable_ids(part, truth), options.id is not None
    if keys is None and _is_shuffle(part.ids, truth.ids):
        raise InputError(
            f"{part.title} and {truth.title} have the same numbers in another order, one as its index and one as ids. "
            "Give both columns one name to join by them, or join by position with --id ''."
        )
    if keys and not np.array_equal(*keys):
        as_given, (part, truth) = (part, truth), _by_id(part, truth, *keys, notes)
        if not named and (part.numbered or truth.numbered) and _is_shuffle(*keys):
            _refuse_fresh_numbers(as_given, (part, truth))
    else:
        if not named and (not keys or part.numbered):
            refuse_other_order(part.table, truth.table, (*part.used, *truth.used))
        part, truth = by_position(part, truth)
    if differing := _disagreements(part.truth, truth.truth):
        own = f"the predictions come with true labels of their own, which differ in {plural(differing, 'row')}"
        if not keys:
            raise InputError(f"{part.title} and {truth.title} may be in different orders: {own}. Give both an --id.")
        notes.append(f"The truth file was used, though {own}.")
    identified = truth if keys or part.ids is None or (truth.ids is not None and not truth.has_index_only) else part
    return replace(
        part,
        truth=truth.truth,
        declared=truth.declared,
        groups=part.groups if truth.groups is None else truth.groups,
        extras=part.extras | truth.extras,
        ids=identified.ids,
        id_column=identified.id_column,
        numbered=identified.numbered,
        wanted=None,
    )


def _refuse_fresh_numbers(as_given: tuple[Part, Part], by_id: tuple[Part, Part]) -> None:
    """After shuffling a frame, its index still holds 0..n-1, and so does the new index of its predictions."""
    if fits_far_better(as_given, by_id):
        part, truth = by_id
        raise InputError(
            f"{part.title} and {truth.title} agree row for row, but no better than chance when joined by "
            f"{quoted(part.id_column or '')}, so one may merely number its rows. Join them by position with --id '', "
            "or name the ids with --id."
        )


def _is_shuffle(one: Ints | None, other: Ints | None) -> bool:
    if one is None or other is None or len(one) != len(other) or np.array_equal(one, other):
        return False
    return np.array_equal(np.sort(one), np.sort(other))


def _disagreements(own: pd.Categorical, truth: pd.Categorical) -> int:
    """Among rows where both name one of the truth's labels."""
    if len(own.categories) == 1:
        return 0
    codes = looked_up(smallest(truth.categories.get_indexer(own.categories), len(truth.categories)), own.codes)
    return int(np.count_nonzero((codes > 0) & (truth.codes > 0) & (codes != truth.codes)))


def _by_id(part: Part, truth: Part, keys: Ints, true_keys: Ints, notes: list[str]) -> tuple[Part, Part]:
    if part.wanted is not None:  # rows that --where drops from the predictions are not missing answers
        truth = truth.where(~np.isin(true_keys, np.setdiff1d(keys[~part.wanted], keys[part.wanted])))
        part = part.where(part.wanted)
    rows = positions(truth, part)
    matched, both = int((rows >= 0).sum()), f"{part.title} and {truth.title}"
    otherwise = "If the rows are in the same order, join them by position with --id ''."
    if not matched:
        raise InputError(f"{both} have no id in common. Check the files, or name the ids with --id. {otherwise}")
    each_has_own = matched < min(part.size, truth.size)
    if each_has_own and (part.numbered or truth.numbered) and (part.size == truth.size or part.has_index_only):
        raise InputError(f"{both} share only {plural(matched, 'id')}, and one merely numbers its rows. {otherwise}")
    if part.counts is not None and matched < truth.size:
        raise InputError(f"{part.title} lacks ids that {truth.title} has, so their --count is unknown.")
    if extra := part.size - matched:
        notes.append(f"Left out: {plural(extra, 'prediction')} whose {agree(extra, 'id', 'ids')} the truth file lacks.")
    return part.take(rows).where(truth.wanted), truth.where(truth.wanted)


def shared_rows(parts: Sequence[Part], notes: list[str]) -> list[Part]:
    if lacking := [part for part in parts if part.ids is None]:
        raise InputError(f"{lacking[0].title}: --shared-rows needs a column of ids. Name it with --id.")
    every = [np.asarray(part.ids) for part in parts]
    shared = reduce(np.intersect1d, every)
    if not len(shared):
        raise InputError("--shared-rows finds no id that every file has. For different test sets, use --unpaired.")
    if dropped := len(reduce(np.union1d, every)) - len(shared):
        notes.append(f"Left out: {plural(dropped, 'id')} that not every file has.")
    return [part.where(np.isin(own, shared)) for part, own in zip(parts, every, strict=True)]
