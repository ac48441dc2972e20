"""Models gathered into the test sets that they share, with each set's groups and segments."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from f1report.array_types import Ints
from f1report.errors import InputError
from f1report.options import Options
from f1report.predictions import FEWEST_GROUPS, Model, Rows
from f1report.reading import ids
from f1report.reading.labels.encoding import Encoded
from f1report.reading.rows.joining import comparable_ids, positions
from f1report.reading.rows.parts import SHOWN_ID, Part
from f1report.reading.segments import segmentations
from f1report.reading.vocabulary import id_rank
from f1report.text import listing, plural, quoted

_EDITED = 0.01


def paired_models(encoded: Sequence[Encoded], options: Options, notes: list[str]) -> tuple[Model, ...]:
    test_sets = [[model] for model in encoded] if options.unpaired else _test_sets(encoded, notes)
    counts = [members[0].part.counts for members in test_sets]
    cells = {name: [_column(members, name, "--by") for members in test_sets] for name in options.by}
    segments = {name: segmentations(name, cells[name], counts) for name in options.by}
    found = {}
    for number, members in enumerate(test_sets):
        own_segments = {name: each[number] for name, each in segments.items()}
        rows = Rows(members[0].truth, counts[number], _groups(members, options, notes), own_segments)
        for model in members:
            names = [*[SHOWN_ID] * bool(options.examples and SHOWN_ID in model.part.extras), *options.show]
            shown = {name: _column([model, *members], name, "--show") for name in names}
            found[model.name] = Model(model.name, rows, model.answers, model.scores, model.stray, shown)
    return tuple(found[model.name] for model in encoded)


def _test_sets(encoded: Sequence[Encoded], notes: list[str]) -> list[list[Encoded]]:
    test_sets: list[list[Encoded]] = []
    for model in encoded:
        for members in test_sets:
            if (paired := _paired(members[0], model)) is not None:
                members.append(paired)
                break
        else:
            test_sets.append([model])
    if test_sets[1:] and any(model.part.counts is not None for model in encoded):
        notes.append("Separate counts cannot be paired. Count the rows once, with a prediction column for each model.")
    elif test_sets[1:]:
        sizes = listing(f"{members[0].part.size:,}" for members in test_sets)
        notes.append(
            f"The files ({sizes} rows) share neither ids nor an order of true labels, so they count as different test "
            "sets. If they hold the same examples, save an id column in each: pairing shows much smaller gaps."
        )
    return test_sets


def _paired(leader: Encoded, model: Encoded) -> Encoded | None:
    """The model with its rows in the leader's order, or None if they are different test sets."""
    first, part, agrees = leader.part, model.part, np.array_equal(leader.truth, model.truth)
    if first.lineage is part.lineage and agrees:
        return model
    if first.counts is not None or part.counts is not None:
        return None  # separate counts do not say which examples both models got right
    if (keys := comparable_ids(first, part)) is None:
        return model if agrees else None
    row_numbers = first.numbered and part.numbered
    if (in_order := np.array_equal(*keys) or (row_numbers and first.size == part.size)) and agrees:
        return model
    rows = np.arange(part.size) if in_order else positions(first, part)
    matched = rows >= 0
    differing = matched & (model.truth[rows] != leader.truth)
    # Different test sets disagree on many rows. A few mean that one test set was edited.
    if not matched.any() or (row_numbers and differing.sum() > _EDITED * matched.sum()):
        return None
    if differing.any():
        raise InputError(
            f"{first.title} and {part.title} give the id {part.id_text(int(keys[0][differing.argmax()]))} different "
            f"true labels ({plural(differing.sum(), 'such id')}). If they are different test sets, add --unpaired."
        )
    if not matched.all() or first.size != part.size:
        raise InputError(
            f"{first.title} has {plural(first.size, 'row')} and {part.title} has {part.size:,}, with "
            f"{plural(matched.sum(), 'id')} in common, so a model may have dropped the hard ones. Give every row’s "
            "truth with --truth-file to count those as wrong, or use only the common ones with --shared-rows."
        )
    part, scores = replace(part, ids=None, scores=None).take(rows), model.scores and model.scores.take(rows)
    return replace(model, part=part, truth=leader.truth, answers=model.answers[rows], scores=scores)


def _column(members: Sequence[Encoded], name: str, option: str) -> pd.Categorical:
    """From the first file that has it."""
    for model in members:
        if name in model.part.extras:
            return model.part.extras[name]
    raise members[0].part.table.no_column(name, option)


def _groups(members: Sequence[Encoded], options: Options, notes: list[str]) -> Ints | None:
    part = members[0].part
    if not options.group:
        return _repeated_ids(part, options, notes)
    keys = next((model.part.groups for model in members if model.part.groups is not None), None)
    if keys is None:
        raise part.table.no_column(options.group, "--group")
    if ids.EMPTY in keys:
        raise InputError(f"{part.title}: some rows have no {quoted(options.group)}, and --group needs one in each.")
    return np.unique(keys, return_inverse=True)[1]


def _repeated_ids(part: Part, options: Options, notes: list[str]) -> Ints | None:
    # An index repeats when files were stacked, which makes no groups.
    if part.ids is None or (part.has_index_only and not options.id) or ids.repeated(part.ids) in (None, ids.EMPTY):
        return None
    empty = part.ids == ids.EMPTY
    distinct, groups = np.unique(part.ids + empty * np.cumsum(empty), return_inverse=True)  # each empty one alone
    column = part.id_column or ""
    if len(distinct) < FEWEST_GROUPS and not options.id and id_rank(column) != 0:
        return None  # the likes of store_id
    notes.append(
        f"Rows with the same {quoted(column)} are taken to belong together, so the ranges rest on "
        f"{plural(len(distinct), 'group')}. If the rows are independent, add --id ''."
    )
    return groups
