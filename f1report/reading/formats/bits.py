"""A flag for each byte of a block, 64 to a word, so that quotes are checked faster than Arrow parses them."""

import numpy as np
from numpy.typing import NDArray

from f1report.array_types import Flags

Words = NDArray[np.uint64]


def of(flags: Flags) -> Words:
    """The number of flags must be a multiple of 64."""
    return np.packbits(flags, bitorder="little").view("<u8")


def after(words: Words) -> Words:
    """The bytes that follow a flagged one."""
    moved = words << np.uint64(1)
    moved[1:] |= words[:-1] >> np.uint64(63)
    return moved


def before(words: Words) -> Words:
    moved = words >> np.uint64(1)
    moved[:-1] |= words[1:] << np.uint64(63)
    return moved


def odd_so_far(words: Words) -> Words:
    """The bytes up to and including which an odd number are flagged."""
    odd = words.copy()
    for step in (1, 2, 4, 8, 16, 32):
        odd ^= odd << np.uint64(step)
    odd[1:] ^= np.negative(np.bitwise_xor.accumulate(odd[:-1] >> np.uint64(63)))
    return odd
