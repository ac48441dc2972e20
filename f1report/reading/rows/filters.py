"""Which rows are judged: --where, Kaggle's Usage, and the refusal to pool training rows with test rows."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from f1report.array_types import Flags
from f1report.errors import InputError, choices
from f1report.options import Options
from f1report.reading.cells import frequencies
from f1report.reading.spelling import Matcher
from f1report.reading.table import Table
from f1report.text import plural, quoted

_TRAINING = re.compile(r"train(ing)?([ _-]?(set|data))?", re.IGNORECASE)
_HELD_OUT = re.compile(r"test|val|dev|eval|hold|held", re.IGNORECASE)


def conditions(table: Table, options: Options, truth_table: Table | None) -> dict[str, list[str]]:
    """This table's share of --where: for each column, the values that are allowed."""
    found = defaultdict(list)
    for condition in options.where:
        name, equals, value = condition.partition("=")
        if not equals:
            raise InputError(f"--where {quoted(condition)} needs the form COLUMN=VALUE, as in --where split=test.")
        if table.find(name.strip()) or not (truth_table and (truth_table is table or truth_table.find(name.strip()))):
            found[table.require(name.strip(), "--where")].append(value.strip())
    return found


def wanted_rows(table: Table, allowed: dict[str, list[str]], labels: dict[str, pd.Categorical]) -> Flags | None:
    masks = []
    for column, values in allowed.items():
        known = labels[column].categories.tolist()
        codes = [Matcher(known).find(value) for value in values]
        if None in codes:
            value = values[codes.index(None)]
            raise table.error(
                f"--where finds no row with {quoted(value)} in {quoted(column)}. {choices(value, known[1:], 'values')}"
            )
        masks.append(np.isin(labels[column].codes, np.array(codes)))
    return np.logical_and.reduce(masks) if masks else None


def not_ignored(table: Table, usage: pd.Categorical) -> Flags | None:
    if not (ignored := frequencies(usage).get("Ignored")):
        return None
    table.notes.append(f"has {plural(ignored, 'row')} that Kaggle ignores, left out.")
    return ~np.asarray(usage.isin(["Ignored"]))


def refuse_training_rows(
    table: Table, columns: Sequence[str], labels: dict[str, pd.Categorical], wanted: Flags | None
) -> None:
    for column in columns:
        values = frequencies(labels[column] if wanted is None else labels[column][wanted])
        held_out = sorted(filter(_HELD_OUT.match, values), key=lambda value: "test" not in value.lower())
        if held_out and any(map(_TRAINING.fullmatch, values)):
            raise table.error(
                f"{quoted(column)} marks both training and test rows, and pooling them would flatter the model. "
                f"Choose with --where {quoted(f'{column}={held_out[0]}')}."
            )
