"""Which rows are data, and which of those are wanted. A row is left out only by an exact test, never on odds."""

import re
from dataclasses import replace
from functools import reduce
from typing import Any

import numpy as np

from f1report.array_types import Flags, Ints
from f1report.errors import choices
from f1report.options import Options
from f1report.reading import ids, names
from f1report.reading.cells import frequencies, having, texts_of
from f1report.reading.doubts import doubt, predicted_labels, refuse_doubtful_rows, rows_of
from f1report.reading.load import Loaded
from f1report.reading.margins import margin_rows
from f1report.reading.names import normalised
from f1report.reading.spelling import Matcher, as_number, canonical
from f1report.text import plural, quoted

_DASHES = re.compile(r":?(-{3,}|={3,}|_{3,}):?")
_TRAINING = re.compile(r"(?i)train(ing)?([ _-]?(set|data))?")
_HELD_OUT = re.compile(r"(?i)test|val|dev|eval|hold|held")


def all_of(*masks: Flags | None) -> Any:
    """The rows that every mask keeps. None keeps them all, and costs no memory."""
    given = [mask for mask in masks if mask is not None]
    return reduce(np.logical_and, given) if given else None


def select_rows(loaded: Loaded, options: Options) -> Loaded:
    roles = loaded.roles
    blank = _blank_rows(loaded)
    headers = _repeated_headers(loaded, options)
    data = np.ones(loaded.size, bool)
    data[headers] = False
    data[rows_of(loaded, lambda _, cell: bool(_DASHES.fullmatch(cell)))] = False
    if roles.count:
        data &= ~margin_rows(loaded, roles.count, data)
    if not options.keep_rows and not options.multilabel:
        data[_last_total(loaded, data & ~blank)] = False
        if loaded.first_row and roles.truth:
            refuse_doubtful_rows(loaded, data & ~blank, blank, headers)
    notes = list(loaded.notes)
    if left_out := loaded.size - int(np.count_nonzero(data)):
        notes.append(f"has {plural(left_out, 'row')} with no data (a repeated header, dashes or sums), left out.")
    # A blank row may be a missing answer beside a truth file, and an empty set of labels where there are no ids.
    may_count = options.has_truth_file or (options.multilabel and not roles.id)
    if not may_count or roles.sentence or roles.model or roles.runs:
        data &= ~blank
    wanted = _wanted_rows(loaded, notes)
    parts = loaded.labels.get(names.PART)
    blocks = headers if parts is None else np.flatnonzero(np.diff(parts.codes)) + 1
    return replace(loaded, data=None if data.all() else data, wanted=wanted, blocks=blocks.tolist(), notes=tuple(notes))


def _blank_rows(loaded: Loaded) -> Flags:
    """The rows with no label, score or id."""
    roles = loaded.roles
    blank = np.ones(loaded.size, bool)
    for column in roles.labels:
        blank &= loaded.labels[column].codes == 0
    for column in roles.numbers if blank.any() else ():
        blank &= np.isnan(loaded.numbers[column]).all(axis=0)
    for column in roles.id if blank.any() else ():
        blank &= loaded.keys[column] == ids.EMPTY
    return blank


def _is_name(column: str, cell: str) -> bool:
    return len(cell) < 2 * len(column) + 5 and normalised(cell.strip('"')) == normalised(column) != ""


def _repeated_headers(loaded: Loaded, options: Options) -> Ints:
    """The rows that repeat the header. A row whose truth is a class of the other rows is data."""
    roles = loaded.roles
    rows = rows_of(loaded, _is_name)
    if not len(rows) or not roles.labels:
        return rows
    column = roles.labels[0]
    cells = loaded.labels[column]
    if len(roles.labels) + len(roles.numbers) > 1:
        return rows if np.count_nonzero(np.isin(cells.codes, cells.codes[rows])) == len(rows) else rows[:0]
    if roles.id:
        return rows[np.isin(loaded.keys[roles.id[0]][rows], ids.keys_of(roles.id))]
    if normalised(column) in (*names.TRUTH, *names.PREDICTION):
        return rows
    rows = rows[having(cells[rows], [column])]
    if len(rows) and loaded.first_row and not options.keep_rows and as_number(column) is None:
        raise doubt(loaded, rows[:1], f"holds {quoted(column)}, which may be a class or the header again")
    return rows[:0]


def _last_total(loaded: Loaded, data: Flags) -> list[int]:
    """The last row, if it opens with Total and otherwise holds numbers that are no example."""
    roles = loaded.roles
    if not loaded.totals or not data.any():
        return []
    last = loaded.size - 1 - int(data[::-1].argmax())
    if last not in loaded.totals:
        return []
    if not roles.labels:
        return [last] if loaded.totals[last] in roles.id and _is_beyond_flags(loaded, last) else []
    first, *others = (str(loaded.labels[column][last]) for column in roles.labels)
    classes = frequencies(loaded.labels[roles.labels[0]][data])
    are_figures = all(not cell or as_number(cell.rstrip("%")) is not None for cell in others)
    if loaded.totals[last] == roles.labels[0]:
        is_data = any(cell in classes for cell in others) or first in predicted_labels(loaded) or not any(others)
        return [last] if are_figures and classes[first] == 1 and not is_data else []
    return [last] if are_figures and (not first or (as_number(first) is not None and classes[first] == 1)) else []


def _is_beyond_flags(loaded: Loaded, row: int) -> bool:
    return any(loaded.numbers[column][:, row].max() > 1 for column in loaded.roles.numbers)


def _wanted_rows(loaded: Loaded, notes: list[str]) -> Flags | None:
    """The rows that --where chooses and Kaggle does not ignore. Training rows among test rows stop the run."""
    roles = loaded.roles
    wanted = all_of(*(_rows_with(loaded, column, values) for column, values in roles.where.items()))
    for column in roles.splits:
        if column in roles.where or column in roles.labels:
            continue
        cells = loaded.labels[column]
        values = frequencies(cells if wanted is None else cells[wanted])
        if "Ignored" in values and {*values} <= {"Public", "Private", "Ignored", ""}:
            notes.append(f"has {plural(values['Ignored'], 'row')} that Kaggle ignores, left out.")
            wanted = all_of(wanted, ~having(cells, ["Ignored"]))
        held_out = sorted(filter(_HELD_OUT.match, values), key=lambda value: "test" not in value.lower())
        if held_out and any(map(_TRAINING.fullmatch, values)):
            raise loaded.error(
                f"{quoted(column)} marks both training and test rows, and pooling them would flatter the model. "
                f"Choose with --where {quoted(f'{column}={held_out[0]}')}."
            )
    return wanted  # type: ignore[no-any-return]


def _rows_with(loaded: Loaded, column: str, values: list[str]) -> Flags:
    """The rows that have one of these values, matched as labels are."""
    cells = loaded.labels[column]
    plain = {text: canonical(text) for text in texts_of(cells)}
    known = Matcher(sorted(set(plain.values())))
    allowed = set()
    for value in values:
        code = known.find(canonical(value))
        if code is None:
            others = choices(value, known.classes[1:], "values")
            raise loaded.error(f"--where finds no row with {quoted(value)} in {quoted(column)}. {others}")
        allowed.add(known.classes[code])
    return having(cells, (text for text in plain if plain[text] in allowed))
