"""A table and its columns' roles, turned into one Part per model."""

from dataclasses import replace

import numpy as np
import pandas as pd

from f1report import limits
from f1report.options import Options
from f1report.predictions import Flags
from f1report.reading import ids, vocabulary
from f1report.reading.counts import count_column, read_counts
from f1report.reading.debris import debris_rows
from f1report.reading.filters import conditions, refuse_training_rows, wanted_rows
from f1report.reading.label_sets import from_flags, unpack_indicators
from f1report.reading.loading import Columns, load
from f1report.reading.parts import Part
from f1report.reading.roles import Roles, named
from f1report.reading.spelling import as_number, list_items, spelled
from f1report.reading.table import Table
from f1report.text import listing, plural, quoted


def extract(
    table: Table, roles: Roles, options: Options, truth_table: Table | None
) -> tuple[list[Part], dict[str, tuple[str, ...]]]:
    """The parts, and the columns used for each role."""
    is_truth_file = table is truth_table
    count = (
        None
        if is_truth_file and not (options.count and table.find(options.count))
        else count_column(table, roles, options)
    )
    model = None if is_truth_file else _model_column(table, options)
    group = table.find(options.group) if options.group else None
    allowed = conditions(table, options, truth_table)
    splits = [column for column in named(table.columns, vocabulary.SPLIT) if column not in allowed]
    extras = {name: column for name in (*options.by, *options.show) if (column := table.find(name))}
    if options.examples and roles.id and roles.id not in extras.values():
        extras[SHOWN_ID] = roles.id
    answers = [output.pred for output in roles.outputs if output.pred]
    flags = [*roles.truth_flags, *(column for output in roles.outputs for column in output.flags)]
    scores = {c: output.scores.width for output in roles.outputs if output.scores for c in output.scores.labels}
    labels = [
        roles.truth,
        *answers,
        model,
        count,
        *allowed,
        *splits,
        *extras.values(),
        *(twin for *_, twin in roles.twins),
    ]
    single = (
        roles.truth
        and not options.multilabel
        and not any(list_items(cell) for cell in table.sample(roles.truth, rows=20))
    )
    columns = load(
        table,
        [*filter(None, labels)],
        [*filter(None, [roles.id, group])],
        dict.fromkeys(flags) | scores,
        roles.truth if single else None,
    )

    data = _data_rows(
        table, {column: columns.labels[column] for column in filter(None, [roles.truth, *answers])}, columns, roles
    )
    wanted = wanted_rows(table, allowed, columns.labels)
    refuse_training_rows(table, splits, columns.labels, wanted)
    used = _both(
        _both(data, wanted),
        columns.labels[roles.truth].codes != 0
        if roles.truth and (scores or count) and not options.multilabel
        else None,
    )
    for twin in roles.twins:
        _check_twins(table, columns, data, *twin)
    row_ids = columns.ids.get(roles.id or "")
    shared = Part(
        table,
        columns.size,
        id_column=roles.id,
        declared=tuple(roles.truth_flags.values()),
        ids=row_ids,
        truth=_labels(table, columns, roles.truth, roles.truth_flags, used, options),
        counts=read_counts(table, count, columns.labels[count], used) if count else None,
        groups=columns.ids.get(group or ""),
        wanted=wanted,
        extras={name: columns.labels[column] for name, column in extras.items()},
    )
    parts = [
        replace(
            shared,
            name=output.name,
            answers=_labels(table, columns, output.pred, output.flags, used, options),
            scores=output.scores and columns.stacked(table, list(output.scores.labels), used),
            score_columns=output.scores,
        )
        for output in roles.outputs
    ] or [shared]
    if model:
        parts = _per_model(parts, model, columns.labels[model], data, used, explicit=options.model is not None)
    else:
        parts = [part.where(data) for part in parts]
    used_columns = {
        "truth": [roles.truth, *roles.truth_flags],
        "prediction": [*answers, *flags[len(roles.truth_flags) :]],
        "score": list(scores),
        "id": [roles.id],
        "model": [model if len(parts) > len(roles.outputs) else None],
        "count": [count],
        "group": [group],
        "segment": [extras.get(name) for name in options.by],
    }
    parts = [replace(part, numbered=part.ids is not None and ids.are_row_numbers(part.ids)) for part in parts]
    return parts, {role: tuple(filter(None, found)) for role, found in used_columns.items() if any(found)}


SHOWN_ID = "id"


def _both(one: Flags | None, other: Flags | None) -> Flags | None:
    return other if one is None else one if other is None else one & other


def _labels(
    table: Table, columns: Columns, column: str | None, flags: dict[str, str], used: Flags | None, options: Options
) -> pd.Categorical | None:
    if column:
        return unpack_indicators(columns.labels[column], options)
    if not flags:
        return None
    values = columns.stacked(table, list(flags), used)
    # A row with every cell empty has no labels to give; one with only some empty is ambiguous.
    empty = np.isnan(values).all(axis=0)
    if (bad := (values != 0) & (values != 1) & ~empty & (True if used is None else used)).any():
        row, position = np.argwhere(bad.T)[0]
        raise table.error(
            f"row {row + 1:,} has neither 0 nor 1 in {quoted(list(flags)[position])}. A column per label needs one of them in every row."
        )
    return from_flags(values == 1, list(flags.values()), empty, options)


def _data_rows(table: Table, labels: dict[str, pd.Categorical], columns: Columns, roles: Roles) -> Flags | None:
    if not table.hand_made:
        return None
    if labels:
        debris = debris_rows(table, labels)
    else:  # with numbers alone, a repeated header or a row of units has text in every one of them
        unread = np.flatnonzero(np.logical_and.reduce([np.isposinf(v).all(axis=0) for v in columns.numbers.values()]))[
            :1000
        ]
        names = list(columns.numbers)
        debris = unread[[cells == names for cells in table.cells(unread, names)]] if len(unread) else unread
    data = np.ones(columns.size, bool)
    data[debris] = False
    if len(debris):
        table.notes.append(
            f"has {plural(len(debris), 'row')} that held no data (a repeated header, units, totals or a remark), left out."
        )
    if roles.id and (blank := columns.ids[roles.id] == ids.EMPTY).any():
        data &= ~np.logical_and.reduce(
            [
                blank,
                *(cells.codes == 0 for cells in labels.values()),
                *(np.isnan(v).all(axis=0) for v in columns.numbers.values()),
            ]
        )
    return None if data.all() else data


def _check_twins(table: Table, columns: Columns, data: Flags | None, option: str, one: str, other: str) -> None:
    """They may be a column written twice, or an index and its name."""
    pairs = pd.DataFrame({"one": columns.labels[one], "other": columns.labels[other]})
    pairs = (pairs if data is None else pairs[data]).drop_duplicates().astype(str).map(spelled).drop_duplicates()
    numeric = [all(as_number(cell) is not None for cell in pairs[side] if cell) for side in pairs]
    if not (
        (pairs["one"] == pairs["other"]).all()
        or (numeric[0] != numeric[1] and pairs["one"].is_unique and pairs["other"].is_unique)
    ):
        what = "true labels" if option == "--truth" else "predictions"
        also = " and --pred" if option == "--truth" else "; repeat it to compare them"
        raise table.error(
            f"{quoted(one)} and {quoted(other)} could each be the {what}, and they differ. Choose with {option}{also}."
        )


def _model_column(table: Table, options: Options) -> str | None:
    if options.model is not None:
        return table.require(options.model, "--model") if options.model else None
    taken = {
        table.find(name)
        for name in (*options.by, *options.pred, *options.score, options.group or "", options.truth or "")
    }
    return next((column for column in named(table.columns, vocabulary.MODEL) if column not in taken), None)


def _per_model(
    parts: list[Part], column: str, cells: pd.Categorical, data: Flags | None, used: Flags | None, explicit: bool
) -> list[Part]:
    first, table = parts[0], parts[0].table
    filled = np.logical_or.reduce([c.codes != 0 for c in (cells, first.truth, first.answers) if c is not None])
    data = filled if data is None else data & filled
    codes = pd.unique(cells.codes[_both(data, used)]).tolist()
    if len(codes) < 2 and not explicit:
        return [part.where(data) for part in parts]
    unless = "If it does not name classifiers, add --model ''."
    if len(codes) > limits.MODELS:
        raise table.error(
            f"{quoted(column)} has {len(codes):,} values, and the limit on models is {limits.MODELS}. {unless}"
        )
    if 0 in codes:
        raise table.error(f"row {np.argmax(data & (cells.codes == 0)) + 1:,} has nothing in {quoted(column)}. {unless}")
    if first.ids is not None and (
        ids.repeated(first.ids[data]) is None and (first.has_index_only or ids.are_row_numbers(first.ids[data]))
    ):
        parts = [
            replace(part, ids=None, id_column=None) for part in parts
        ]  # they number the table's rows, not the examples
    found = []
    for code in codes:
        rows, lineage, value = np.flatnonzero(data & (cells.codes == code)), object(), cells.categories[code]
        found += [
            replace(part.take(rows), name=" ".join(filter(None, [value, part.name])), lineage=lineage) for part in parts
        ]
    compared = [part.where(part.wanted) for part in found]
    if not explicit and not all(_same_examples(compared[0], part) for part in compared[1:]):
        raise table.error(
            f"{quoted(column)} has the values {listing(quoted(cells.categories[code]) for code in codes)}, but they do not share the same rows. "
            f"If they are classifiers to compare, add --model {column}. {unless}"
        )
    return found


def _same_examples(one: Part, other: Part) -> bool:
    if one.ids is not None and other.ids is not None and np.array_equal(np.sort(one.ids), np.sort(other.ids)):
        return True
    if one.truth is None or other.truth is None:
        return one.ids is None and one.size == other.size
    if one.counts is None:
        return np.array_equal(one.truth.codes, other.truth.codes)
    size = len(one.truth.categories)
    return np.array_equal(
        np.bincount(one.truth.codes, one.counts, size), np.bincount(other.truth.codes, other.counts, size)
    )
