"""Row ids as 64-bit keys, which take a fraction of the memory of their text.

A whole number is its own key, so 7, "7" and "7.0" meet. Other text gets a negative key, a 63-bit hash of its bytes.
"""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from f1report.array_types import Ints
from f1report.reading.cells import Array, as_text, text_bytes, tidy

_DIGITS = 18
_MASKS = np.array([2 ** (8 * size) - 1 for size in range(9)], np.uint64)
EMPTY = np.iinfo(np.int64).min


def keys(array: Array) -> Ints:
    if not len(array):
        return np.empty(0, np.int64)
    if pa.types.is_integer(array.type) and not array.null_count:
        values = array.to_numpy()
        if values.min() >= 0 and int(values.max()) < 10**_DIGITS:
            return np.asarray(values, np.int64)
    text = tidy(as_text(array))
    if ord(".") in text_bytes(text)[1] and pc.any(pc.ends_with(text, ".0")).as_py():
        text = pc.replace_substring_regex(text, r"^(\d+)\.0$", r"\1")
    starts, data = text_bytes(text)
    padded, sizes = np.concatenate([data, np.zeros(8, np.uint8)]), np.diff(starts)
    whole = pc.ascii_is_decimal(text).to_numpy(zero_copy_only=False)
    if not whole.any():
        return _hashed(starts, padded)
    whole &= (sizes <= _DIGITS) & ((padded[starts[:-1]] != ord("0")) | (sizes == 1))
    found = np.empty(len(text), np.int64) if whole.all() else _hashed(starts, padded)
    found[whole] = text.filter(pa.array(whole)).cast(pa.int64()).to_numpy()
    return found


def keys_of(texts: Iterable[str]) -> Ints:
    return keys(pa.array(list(texts), pa.string()))


def _hashed(starts: Ints, padded: Ints) -> Ints:
    """Eight bytes of every cell at a time. Arrow has no hash function of its own."""
    words = np.ndarray((len(padded) - 7,), np.uint64, padded.data, strides=(1,))
    at, left = starts[:-1].astype(np.intp), np.diff(starts)
    digest = left.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    live: slice | Ints = slice(None)
    while True:
        digest[live] = scrambled(digest[live] ^ (words[at] & _MASKS.take(left, mode="clip")))
        if not (longer := left > 8).any():
            break
        if not longer.all():
            live = np.flatnonzero(longer) if isinstance(live, slice) else live[longer]
            at, left = at[longer], left[longer]
        at, left = at + 8, left - 8
    return (digest | np.uint64(2**63)).view(np.int64)


def scrambled(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """In place."""
    for odd in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # the constants of SplitMix64
        words *= np.uint64(odd)
        words ^= words >> np.uint64(31)
    return words


def repeated(ids: Ints) -> int | None:
    """An id that occurs twice, if any does. The empty one comes last."""
    if (ids[1:] > ids[:-1]).all():
        return None
    # A quarter at a time, by their last bits, so that the sorted copy is small.
    quarter, found = ids.astype(np.uint8) & 3, []
    for number in range(4):
        ordered = ids.compress(quarter == number)
        ordered.sort()
        found += ordered[1:][ordered[1:] == ordered[:-1]][-1:].tolist()
    return max(found, default=None)


def are_row_numbers(ids: Ints) -> bool:
    spans = len(ids) > 0 and ids[0] in (0, 1) and int(ids[-1]) - int(ids[0]) == len(ids) - 1
    return spans and bool((ids[1:] > ids[:-1]).all())
