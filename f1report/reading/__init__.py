"""From files and frames to Predictions."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np

from f1report import limits
from f1report.errors import InputError
from f1report.options import Options
from f1report.predictions import Origin, Predictions, Task
from f1report.reading import label_sets
from f1report.reading.class_names import read_class_names
from f1report.reading.classes import missing_texts
from f1report.reading.encoding import encode
from f1report.reading.extraction import extract
from f1report.reading.formats import open_table
from f1report.reading.grid import Expected
from f1report.reading.joining import filled_rows, shared_rows, with_truth
from f1report.reading.pairing import models
from f1report.reading.parts import Part
from f1report.reading.roles import prediction_roles, truth_file_roles
from f1report.reading.segments import likely_segments
from f1report.reading.sources import File, Source, source, sources
from f1report.reading.spelling import spelled
from f1report.reading.table import Table
from f1report.text import agree, listing, plural, quoted


def read(inputs: Any, options: Options) -> Predictions:
    given, notes = sources(inputs, options.encoding), list[str]()
    if len(given) > limits.MODELS:
        raise InputError(
            f"{len(given):,} files are past the limit of {limits.MODELS} models. For the parts of one table, give their folder."
        )
    truth_source = None if options.truth_file is None else source(options.truth_file, "truth", options.encoding)
    index_names = read_class_names(options)
    with ThreadPoolExecutor(1) as pool:
        checksums = {s: pool.submit(s.data.checksum) for s in (*given, truth_source) if s and isinstance(s.data, File)}
        parts, columns, tables = _parts(given, truth_source, index_names, options, notes)
        multilabel = (
            options.multilabel
            if options.multilabel is not None
            else any(p.truth is not None and label_sets.holds_lists(p.truth) for p in parts.values())
        )
        parts = {name: _labelled(part, options, multilabel, notes) for name, part in parts.items()}
        task, encoded = encode(parts, tables[truth_source or given[0]].name, index_names, options, multilabel, notes)
        found = models(encoded, options, notes)
        origins = [
            Origin(s.shown_name, rows, used, checksums[s].result() if s in checksums else None)
            for s, (rows, used) in columns.items()
        ]
    notes = [f"{quoted(s.shown_name)} {note}" for s, table in tables.items() for note in table.notes] + notes
    notes += [f"Only rows where {quoted(condition)} were used." for condition in options.where]
    used = {column for _, roles in columns.values() for names in roles.values() for column in names}
    return Predictions(
        task, found, tuple(origins), tuple(dict.fromkeys(notes)), _hints(task, list(tables.values()), used, options)
    )


def _parts(
    given: list[Source], truth_source: Source | None, index_names: dict[str, str], options: Options, notes: list[str]
) -> tuple[dict[str, Part], dict[Source, tuple[int, dict[str, tuple[str, ...]]]], dict[Source, Table]]:
    tables, columns, labels = {}, {}, {*index_names, *index_names.values()}
    expected, truth, truth_roles = Expected.given(options), None, None
    if truth_source:
        tables[truth_source] = table = open_table(truth_source, expected, options.sheet)
        expected = Expected.given(options, frozenset(table.sample(table.columns[-1])))
    tables |= {s: open_table(s, expected, options.sheet) for s in given}
    every, truth_table = list(tables.values()), tables[truth_source] if truth_source else None
    if truth_source and truth_table:
        truth_roles = truth_file_roles(truth_table, every, options)
        (truth,), used = extract(truth_table, truth_roles, options, truth_table)
        columns[truth_source] = (truth.size, used)
        labels |= truth_roles.labels(truth_table) | {*truth.declared}
        assert truth.truth is not None
        labels |= {
            label
            for cell in truth.truth.categories[1 : limits.CLASSES]
            for label in label_sets.members(cell) * (cell[0] in "\x1f[" or bool(options.multilabel)) or [spelled(cell)]
        }
    names, parts = [], []
    for s in given:
        found, used = extract(
            tables[s], prediction_roles(tables[s], every, options, labels, truth_roles), options, truth_table
        )
        columns[s] = (found[0].size, used)
        names += [
            s.model if part.name is None else part.name if len(given) == 1 and not s.named else f"{s.model} {part.name}"
            for part in found
        ]
        parts += found
    if options.shared_rows:
        *parts, last = shared_rows([*parts, truth or parts[0]], notes)
        truth = truth and last
    parts = [with_truth(part, truth, notes) if truth else part.where(part.wanted) for part in parts]
    return dict(zip(_model_names(names, options), parts, strict=True)), columns, tables


def _model_names(found: list[str], options: Options) -> Sequence[str]:
    if len(found) > limits.MODELS:
        raise InputError(f"{len(found):,} models are past the limit of {limits.MODELS}.")
    if options.name and len(options.name) != len(found):
        raise InputError(
            f"--name was given {plural(len(options.name), 'time')} for {plural(len(found), 'model')}: {listing(map(quoted, found))}. Give one for each, in order."
        )
    names = options.name or found
    if not all(name.strip() for name in names):
        raise InputError("A model has an empty name. Name each with --name.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two models are both called {quoted(twice[0])}. Name each with --name.")
    return names


def _labelled(part: Part, options: Options, multilabel: bool, notes: list[str]) -> Part:
    """Without the rows that have no truth, or stand for no examples."""
    assert part.truth is not None
    if not multilabel:
        answers = None if part.answers is None else label_sets.as_one_label(part.answers)
        part = replace(part, truth=label_sets.as_one_label(part.truth), answers=answers)
    assert part.truth is not None
    missing = missing_texts(options)
    if multilabel and not label_sets.holds_lists(part.truth):
        missing.remove("")  # in text, that is the empty set
    gap = np.array(
        [spelled(text) in missing for text in part.truth.categories.tolist()]
        if options.missing
        else np.arange(len(part.truth.categories)) < len(missing)
    )
    dropped = gap[part.truth.codes]
    if dropped.any() and (
        count := int(np.sum((dropped & filled_rows(part)) * (1 if part.counts is None else part.counts)))
    ):
        notes.append(
            f"{plural(count, 'row')} {agree(count, 'has', 'have')} no true label and {agree(count, 'was', 'were')} left out."
        )
    part = part.where(~dropped if part.counts is None else ~dropped & (part.counts > 0))
    if not part.size:
        raise InputError(f"{part.title}: no row with a true label is left{' after --where' if options.where else ''}.")
    return part


def _hints(task: Task, tables: list[Table], used: set[str], options: Options) -> tuple[str, ...]:
    hints = []
    if task.kind == "binary" and task.positive is None and len(task.classes) == 2:
        hints.append(
            f"If the aim is to find one of {listing(map(quoted, task.classes))}, name it with --positive to get its own F1."
        )
    used = used | {condition.partition("=")[0] for condition in options.where}
    if not options.by and (
        found := list(dict.fromkeys(c for table in tables[:2] for c in likely_segments(table, used)))
    ):
        hints.append(f"To see where the model does worse, try --by with {listing(map(quoted, found))}.")
    return tuple(hints)
