"""Arrow columns of any type as labels or numbers."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from f1report.array_types import Floats, Ints

Array = Any  # pyarrow has no type information
ITEM = "\x1f"  # before each item of a list that was turned into text
GAPS = ("None", "NA", "null", "NULL", "NaN", "nan", "N/A", "n/a", "#N/A", "<NA>", "\\N", "-100")
NOT_A_NUMBER = np.inf  # an empty cell is NaN

_SPACE = " \t\r\n\v\f\u00a0\u2002\u2003\u2007\u2009\u200a\u200b\u200e\u200f\u202f\u2060\u3000\ufeff"
_NUMBER = r"^[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|(?i:inf))$"


def is_list(array: Array) -> bool:
    return isinstance(array.type, pa.ListType | pa.LargeListType | pa.FixedSizeListType)


def one_array(chunked: Array) -> Array:
    return chunked.chunk(0) if chunked.num_chunks == 1 else chunked.combine_chunks()


def numpy_text(values: NDArray[np.str_]) -> Array:
    """NumPy's four bytes a character, left as they are so that only the distinct labels need decoding."""
    storage = pa.Array.from_buffers(
        pa.binary(values.itemsize), len(values), [None, pa.py_buffer(values.view(np.uint8))]
    )
    return pa.opaque(storage.type, "text", "numpy").wrap_array(storage)


def is_numpy_text(array: Array) -> bool:
    return isinstance(array.type, pa.OpaqueType) and array.type.vendor_name == "numpy"


def as_text(array: Array) -> Array:
    """A gap becomes the empty string."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        return as_text(array.dictionary_decode())
    if is_numpy_text(array):
        size, data = kind.storage_type.byte_width, array.storage.buffers()[1]
        return pa.array(np.frombuffer(data, f"U{size // 4}", len(array), array.offset * size).tolist(), pa.string())
    if is_list(array):
        items = pc.binary_join_element_wise(ITEM, as_text(array.flatten()), "")
        ends = np.append(0, np.cumsum(pc.list_value_length(array).fill_null(0).to_numpy()))
        joined = pc.binary_join(pa.ListArray.from_arrays(pa.array(ends, pa.int32()), items), "")
        return pc.if_else(pc.and_(array.is_valid(), pc.equal(joined, "")), ITEM, joined)
    if pa.types.is_boolean(kind):
        array = pc.if_else(array, "True", "False")
    elif pa.types.is_floating(kind):
        array = array.cast(pa.float32()) if pa.types.is_float16(kind) else array
        whole = pc.and_(pc.equal(pc.floor(array), array), pc.less(pc.abs(array.cast(pa.float64())), 2.0**62))
        digits = pc.if_else(whole, array, None).cast(pa.int64(), safe=False).cast(pa.string())
        array = pc.coalesce(digits, pc.if_else(pc.is_nan(array), None, array).cast(pa.string()))
    elif pa.types.is_timestamp(kind):
        array = pc.replace_substring_regex(array.cast(pa.string()), r" 00:00:00(\.0+)?$", "")
    elif not pa.types.is_string(kind):
        try:
            array = array.cast(pa.string())
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # maps, images and the like
            array = pa.array([None if cell is None else str(cell) for cell in array.to_pylist()], pa.string())
    return array.fill_null("") if array.null_count else array


def text_bytes(text: Array) -> tuple[Ints, Ints]:
    """Where each cell starts, and the bytes of all of them."""
    _, offsets, data = text.buffers()
    starts = np.frombuffer(offsets, np.int32)[text.offset : text.offset + len(text) + 1]
    return starts - starts[0], np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]


def tidy(text: Array) -> Array:
    """Surrounding spaces, no-break spaces and Unicode composition never matter."""
    data = text_bytes(text)[1] if len(text) else np.empty(0)
    if not len(data) or (data.min() > ord(" ") and data.max() < 128):
        return text
    text = pc.utf8_trim(text, _SPACE)
    foreign = pc.invert(pc.string_is_ascii(text))
    composed = [unicodedata.normalize("NFC", cell).replace("\u00a0", " ") for cell in text.filter(foreign).to_pylist()]
    return pc.replace_with_mask(text, foreign, pa.array(composed, pa.string())) if composed else text


def tidy_texts(texts: Iterable[str]) -> list[str]:
    return list(tidy(pa.array([text.encode(errors="replace") for text in texts], pa.string())).to_pylist())


def smallest(codes: Ints, size: int) -> Ints:
    return codes.astype(np.min_scalar_type(-size - 1), copy=False)


def looked_up(table: Ints, codes: Ints) -> Ints:
    """NumPy's table[codes] would first copy the codes at 8 bytes a row."""
    return np.asarray(pa.array(table).take(codes).to_numpy())


class Coded(NamedTuple):
    """One batch of labels."""

    codes: Ints
    values: Array


def coded(array: Array) -> Coded:
    """Only the distinct values are turned into text."""
    if is_numpy_text(array):
        distinct = array.storage.dictionary_encode()
        array = pa.DictionaryArray.from_arrays(distinct.indices, as_text(array.type.wrap_array(distinct.dictionary)))
    elif not pa.types.is_dictionary(array.type):
        hashable = pa.types.is_primitive(array.type) or pa.types.is_large_string(array.type)
        array = pc.dictionary_encode(array if hashable and not pa.types.is_null(array.type) else as_text(array))
    values, indices = tidy(as_text(array.dictionary)), array.indices
    if indices.null_count:
        indices = indices.cast(pa.int32()).fill_null(len(values))
        values = pa.concat_arrays([values, pa.array([""])])
    return Coded(smallest(indices.to_numpy(), len(values)), values)


def joined_labels(batches: Sequence[Coded]) -> pd.Categorical:
    """Values are sorted, so that codes do not depend on the order of rows. The first is always the empty one."""
    every = pa.chunked_array([pa.array([""]), *(batch.values for batch in batches)]).cast(pa.large_string())
    values = every.unique().sort()
    recode = smallest(pc.index_in(every, values).to_numpy(), len(values))
    starts = np.cumsum([1, *(len(batch.values) for batch in batches)])
    codes = np.concatenate([looked_up(recode[at:], batch.codes) for at, batch in zip(starts, batches, strict=False)])
    return pd.Categorical.from_codes(codes, pd.Index(pd.array(values, dtype="str")), validate=False)


def empty_labels(size: int) -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(size, np.int8), pd.Index([""], dtype="str"), validate=False)


def relabelled(labels: pd.Categorical, values: Sequence[str]) -> pd.Categorical:
    """With a new text for each category. Equal texts merge."""
    return joined_labels([Coded(labels.codes, pa.array(values, pa.string()))])


def frequencies(labels: pd.Categorical) -> dict[str, int]:
    """The values that occur, and how often."""
    counts, found = np.zeros(len(labels.categories), np.int64), pc.value_counts(pa.array(labels.codes))
    counts[found.field("values").to_numpy()] = found.field("counts").to_numpy()
    return dict(zip(labels.categories[counts > 0].tolist(), counts[counts > 0].tolist(), strict=True))


def numbers(array: Array) -> Floats:
    """One number a cell."""
    if pa.types.is_dictionary(array.type):
        array = array.dictionary_decode()
    try:
        return np.asarray(array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        text = tidy(as_text(array))
    empty = pc.is_in(text, pa.array(["", *GAPS[:-1]])).to_numpy(zero_copy_only=False)
    scale = np.where(pc.ends_with(text, "%").to_numpy(zero_copy_only=False), 100, 1)
    text = pc.replace_substring(pc.replace_substring(pc.utf8_rtrim(text, f"%{_SPACE}"), ",", "."), "−", "-")
    text = pc.replace_substring_regex(pc.replace_substring_regex(text, "^(?i:true)$", "1"), "^(?i:false)$", "0")
    parsed = pc.if_else(pc.match_substring_regex(text, _NUMBER), text, "inf").cast(pa.float64()).to_numpy()
    return np.where(empty, np.nan, parsed / scale)


def number_rows(array: Array, width: int | None) -> Floats:
    """A row for each item of a cell's list, or a single row. A list of another length is not a number."""
    if width is None:
        return numbers(array)[None]
    if not is_list(array):
        text = pc.utf8_trim(pc.replace_substring_regex(as_text(array), r"[\[\](){}\s,;]+", " "), " ")
        array = pc.split_pattern(pc.if_else(pc.equal(text, ""), None, text), " ")
    sizes = pc.list_value_length(array).fill_null(0).to_numpy()
    found = np.tile(np.where(sizes == 0, np.nan, NOT_A_NUMBER), (width, 1))
    found[:, sizes == width] = numbers(array.filter(pa.array(sizes == width)).flatten()).reshape(-1, width).T
    return found
