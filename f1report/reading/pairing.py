"""Models gathered into the test sets that they share, with each set's groups and segments."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from f1report.errors import InputError
from f1report.options import Options
from f1report.predictions import Flags, Ints, Model, Rows
from f1report.reading import ids
from f1report.reading.encoding import Encoded
from f1report.reading.extraction import SHOWN_ID
from f1report.reading.joining import by_id, positions
from f1report.reading.parts import Part
from f1report.reading.segments import segmentations
from f1report.reading.vocabulary import id_rank
from f1report.text import plural, quoted

_FEWEST_GROUPS = 5


def models(encoded: Sequence[Encoded], options: Options, notes: list[str]) -> tuple[Model, ...]:
    test_sets: list[list[Encoded]] = []
    for model in encoded:
        for members in [] if options.unpaired else test_sets:
            if (paired := _paired(members[0], model)) is not None:
                members.append(paired)
                break
        else:
            test_sets.append([model])
    if len(test_sets) > 1 and not options.unpaired:
        counted = any(model.part.counts is not None for model in encoded)
        why = (
            "separate counts do not say which examples both got right"
            if counted
            else "their rows share no ids and no order of true labels"
        )
        notes.append(f"The models are compared unpaired, because {why}.")
    counts = [members[0].part.counts for members in test_sets]
    segments = {
        name: segmentations(name, [_column(members, name, "--by") for members in test_sets], counts)
        for name in options.by
    }
    found = {}
    for i, members in enumerate(test_sets):
        rows = Rows(
            members[0].truth,
            counts[i],
            _groups(members, options, notes),
            {name: each[i] for name, each in segments.items()},
        )
        for model in members:
            shown = (
                {SHOWN_ID: model.part.extras[SHOWN_ID]} if options.examples and SHOWN_ID in model.part.extras else {}
            )
            shown |= {name: _column([model, *members], name, "--show") for name in options.show}
            found[model.name] = Model(model.name, rows, model.answers, model.scores, model.stray, shown)
    return tuple(found[model.name] for model in encoded)


def _paired(leader: Encoded, model: Encoded) -> Encoded | None:
    """The model with its rows in the leader's order, or None if they are different test sets."""
    first, part, agrees = leader.part, model.part, np.array_equal(leader.truth, model.truth)
    if first.lineage is part.lineage and agrees:
        return model
    if (first.counts is not None or part.counts is not None) and first.counts is not part.counts:
        return None
    if not by_id(first, part) or (first.numbered and part.numbered and first.size == part.size):
        return model if agrees else None
    assert first.ids is not None and part.ids is not None
    in_order = np.array_equal(first.ids, part.ids)
    if in_order and agrees:
        return model
    rows = np.arange(part.size) if in_order else positions(first, part)
    matched = rows >= 0
    differing: Flags = matched & (model.truth[rows] != leader.truth)
    if not matched.any() or (differing.any() and first.numbered and part.numbered):
        return None
    if differing.any():
        raise InputError(
            f"{first.title} and {part.title} give the id {part.id_text(int(first.ids[differing.argmax()]))} different true labels "
            f"({plural(differing.sum(), 'such id')} in all). If they are different test sets, add --unpaired."
        )
    if not matched.all() or first.size != part.size:
        raise InputError(
            f"{first.title} has {plural(first.size, 'row')} and {part.title} has {part.size:,}, with {plural(matched.sum(), 'id')} in common, so a model may "
            "have dropped the hard ones. Give every row’s truth with --truth-file to count those as wrong, or use only "
            "the common ones with --shared-rows."
        )
    part = replace(part, ids=None, scores=None, truth=None, answers=None).take(rows)
    return replace(
        model,
        part=part,
        truth=leader.truth,
        answers=model.answers[rows],
        scores=model.scores and model.scores.take(rows),
    )


def _column(members: Sequence[Encoded], name: str, option: str) -> pd.Categorical:
    """From the first file that has it."""
    for model in members:
        if name in model.part.extras:
            return model.part.extras[name]
    raise members[0].part.table.no_column(name, option)


def _groups(members: Sequence[Encoded], options: Options, notes: list[str]) -> Ints | None:
    part = members[0].part
    if options.group:
        keys = next((model.part.groups for model in members if model.part.groups is not None), None)
        if keys is None:
            raise part.table.no_column(options.group, "--group")
        if ids.EMPTY in keys:
            raise InputError(
                f"{part.title}: some rows have nothing in {quoted(options.group)}, and --group needs a value in each."
            )
        return np.unique(keys, return_inverse=True)[1]
    return _repeated_ids(part, options, notes)


def _repeated_ids(part: Part, options: Options, notes: list[str]) -> Ints | None:
    """An index repeats when files were stacked, which makes no groups."""
    if part.ids is None or (part.has_index_only and not options.id) or ids.repeated(part.ids) in (None, ids.EMPTY):
        return None
    keys = part.ids.copy()
    keys[part.ids == ids.EMPTY] += np.arange(np.count_nonzero(part.ids == ids.EMPTY))  # each on its own
    distinct, groups = np.unique(keys, return_inverse=True)
    if len(distinct) < _FEWEST_GROUPS and not options.id and id_rank(part.id_column or "") != 0:
        return None
    notes.append(
        f"Rows with the same {quoted(part.id_column or '')} are not independent, so the ranges rest on {plural(len(distinct), 'group')}. If they are independent, add --id ''."
    )
    return groups
