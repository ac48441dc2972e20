"""Ids that one file spells more plainly than another: 8 for 0008, or a for test/a.jpg."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from f1report.array_types import Flags, Ints
from f1report.reading import ids
from f1report.reading.rows.joining import comparable_ids
from f1report.reading.rows.parts import Part
from f1report.reading.spelling import PLAINER_IDS

_TRIED = 20  # ids


def with_matching_ids(parts: Sequence[Part]) -> list[Part]:
    """The first is the one that the others will be joined to."""
    first, *others = parts
    for other in others:
        first = _respelled(first, other)
    return [first, *(_respelled(other, first) for other in others)]


def _respelled(part: Part, other: Part) -> Part:
    """Only an id that the other file lacks changes, and only into one that this file lacks. So 01 and 1 stay apart."""
    if (both := comparable_ids(part, other)) is None or both[0].sum() == both[1].sum():  # the same ids in any order
        return part
    own, theirs = both
    unmatched = ~_among(own, theirs)
    if not unmatched.any() or not len(free := theirs[~_among(theirs, own)]):
        return part
    tried = [*part.id_texts(own[unmatched][:_TRIED]).values()]
    hits = {form: np.count_nonzero(np.isin(free, ids.keys_of(map(form, tried)))) for form in PLAINER_IDS}
    if not hits[form := max(hits, key=hits.__getitem__)]:
        return part
    texts = part.id_texts(own[unmatched])
    plain = pd.Series(ids.keys_of(map(form, texts.values())), index=list(texts))
    plain = plain[plain.isin(free) & ~plain.duplicated(keep=False)]
    at = plain.index.get_indexer(pd.Index(own))
    respelled = np.where(at < 0, own, np.append(plain.to_numpy(), 0)[at])
    return replace(part, ids=respelled, spelled_ids=own if part.spelled_ids is None else part.spelled_ids)


def _among(keys: Ints, others: Ints) -> Flags:
    return np.asarray(pd.Index(keys, copy=False).isin(others))
