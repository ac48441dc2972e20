"""Rows that have a set of labels. Until classes are known, a set is the text of a list."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from f1report.array_types import Flags, Ints
from f1report.errors import InputError
from f1report.reading.cells import ITEM, Coded, frequencies, joined_labels, looked_up, relabelled, smallest
from f1report.reading.spelling import as_code, list_items, spelled
from f1report.tasks import LabelSets
from f1report.text import listing, quoted

_SEPARATORS = re.compile("[,;|]")


def _cell(labels: Iterable[str], single: bool) -> str:
    return "".join(labels) if single else ITEM + ITEM.join(labels)


def from_flags(flags: Flags, names: Sequence[str], empty: Flags, multilabel: bool | None) -> pd.Categorical:
    """From a row of flags per label. One flag in every example is one-hot, which is one label a row."""
    packed = np.ascontiguousarray(np.packbits(np.vstack([flags, empty]), axis=0).T)
    rows = pa.FixedSizeBinaryArray.from_buffers(pa.binary(packed.shape[1]), len(packed), [None, pa.py_buffer(packed)])
    codes = rows.dictionary_encode().indices.to_numpy()
    examples = np.empty(codes.max() + 1, np.int64)
    examples[codes] = np.arange(len(codes))
    single = not multilabel and bool((flags[:, examples].sum(axis=0) == ~empty[examples]).all())
    cells = [
        "" if empty[row] else _cell((names[i] for i in np.flatnonzero(flags[:, row]).tolist()), single)
        for row in examples
    ]
    return joined_labels([Coded(codes, pa.array(cells, pa.string()))])


def unpack_indicators(cells: pd.Categorical, multilabel: bool | None) -> pd.Categorical:
    """Lists such as [0, 1, 0] hold a flag for each of the labels 0, 1 and 2."""
    if len(cells.categories) < 2 or len(first := list_items(cells.categories[1]) or ()) < 2:
        return cells
    lists = [[as_code(item) for item in list_items(cell) or ()] for cell in cells.categories[1:]]
    if any(len(items) != len(first) or not set(items) <= {0, 1} for items in lists):
        return cells
    single = not multilabel and all(sum(map(bool, items)) == 1 for items in lists)
    sets = (_cell((str(i) for i, item in enumerate(items) if item), single) for items in lists)
    return relabelled(cells, ["", *sets])


def _may_hold_lists(cells: pd.Categorical) -> bool:
    return bool(cells.categories.str.startswith((ITEM, "[", "('", "{'")).any())


def holds_lists(cells: pd.Categorical) -> bool:
    return _may_hold_lists(cells) and all(list_items(cell) is not None for cell in frequencies(cells) if cell)


def as_one_label(cells: pd.Categorical) -> pd.Categorical:
    """A list of one is that label, and a longer list is a label of its own."""
    if not _may_hold_lists(cells):
        return cells
    return relabelled(cells, list(map(_one_label, cells.categories.tolist())))


def _one_label(cell: str) -> str:
    items = list_items(cell)
    return ", ".join(items) if items is not None and (len(items) == 1 or cell.startswith(ITEM)) else cell


def members(cell: str) -> list[str]:
    items = list_items(cell)
    return _split(re.sub(r"^\[(.*)\]$|^\{(.*)\}$", r"\1\2", cell)) if items is None else items


def _split(cell: str) -> list[str]:
    return [spelled(piece.strip()) for piece in _SEPARATORS.split(cell) if piece.strip()]


def spaced_set(cells: Iterable[str], asked: bool = False) -> str | None:
    """An example, if the cells are sets with spaces between their labels, as on Kaggle, and not phrases."""
    sets = {cell: cell.split() for cell in cells if cell}
    joined = [cell for cell, words in sets.items() if words[1:]]
    if not joined or any(_SEPARATORS.search(cell) or cell.startswith((ITEM, "[")) for cell in sets):
        return None
    words = {word for own in sets.values() for word in own}
    of_labels = [cell for cell in joined if all(word in sets for word in sets[cell])]
    combined = len(sets) > 2 * len(words) and len({len(own) for own in sets.values()}) > 2
    # Two classes often name a third, as in North East, but three seldom do.
    made_of_labels = 2 * len(of_labels) >= len(joined) and (asked or any(len({*sets[c]}) > 2 for c in of_labels))
    return joined[0] if combined else of_labels[0] if made_of_labels else None


def has_separators(cells: pd.Categorical | None) -> bool:
    return cells is not None and any(map(_SEPARATORS.search, cells.categories.tolist()))


def with_commas(cells: pd.Categorical) -> pd.Categorical:
    return relabelled(cells, [",".join(cell.split()) for cell in cells.categories.tolist()])


def label_frequencies(cells: pd.Categorical) -> dict[str, int]:
    found: Counter[str] = Counter()
    for cell, count in frequencies(cells).items():
        for label in members(cell):
            found[label] += count
    return found


def refuse_sequences(source: str, truth: pd.Categorical) -> None:
    if repeating := [items for items in map(members, frequencies(truth)) if len(set(items)) < len(items)]:
        raise InputError(
            f"{source}: the true list {listing(map(quoted, repeating[0]))} repeats a label, as tags of tokens do. "
            "Give each token a row of its own, or add --multilabel if the lists are sets."
        )


def refuse_joined_sets(source: str, truth: Iterable[str], answers: Iterable[str]) -> None:
    truth = list(truth)
    joined = {cell: pieces for cell in truth if len(pieces := set(members(spelled(cell)))) > 1}
    alone = {*truth, *answers, *(cell[1:-1] for cell in truth if cell.startswith(("[", "{")))}
    uses = Counter(piece for pieces in joined.values() for piece in pieces)
    partly = [cell for cell, pieces in joined.items() if pieces & alone and as_code(cell) is None]
    wholly = [cell for cell, pieces in joined.items() if all(piece in alone or uses[piece] > 1 for piece in pieces)]
    if wholly or (2 * len(partly) > len(joined) and len(partly) > 1):
        example: str | None = (wholly or partly)[0]
    else:
        example = spaced_set(truth) if sum(" " in cell for cell in truth) > 1 else None
    if example:
        raise InputError(
            f"{source}: labels such as {quoted(example)} look like several labels joined together. "
            "Add --multilabel if they are, or --no-multilabel if each is one class."
        )


def encode_sets(columns: Sequence[tuple[pd.Categorical, Callable[[str], int | None]]]) -> tuple[LabelSets, list[Ints]]:
    """Each column comes with its way of finding a label's code. Equal sets get equal codes in all of them."""
    found = []
    for cells, code in columns:
        held = frequencies(cells)
        codes = (
            {code(label) for label in members(cell)} if cell in held else set() for cell in cells.categories.tolist()
        )
        found.append([tuple(sorted(c for c in one if c is not None)) for one in codes])
    distinct = sorted({labels for sets in found for labels in sets})
    number = {labels: n for n, labels in enumerate(distinct)}
    sets = LabelSets(
        np.cumsum([0, *map(len, distinct)]), np.array([c for labels in distinct for c in labels], np.int64)
    )
    recodes = (smallest(np.array([number[labels] for labels in each]), len(distinct)) for each in found)
    return sets, [looked_up(recode, cells.codes) for recode, (cells, _) in zip(recodes, columns, strict=True)]
