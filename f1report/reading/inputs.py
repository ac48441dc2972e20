"""Every input opened and read: one part for each model, with the truth beside its answers."""

from collections.abc import Sequence

import numpy as np

from f1report import limits
from f1report.errors import InputError
from f1report.options import Options
from f1report.reading.columns.prediction_columns import prediction_roles
from f1report.reading.columns.truth_columns import truth_file_roles
from f1report.reading.formats import open_table
from f1report.reading.formats.grid import Expected
from f1report.reading.labels import label_sets
from f1report.reading.labels.classes import missing_texts
from f1report.reading.labels.score_reading import sum_to, within_unit
from f1report.reading.rows.extraction import Extraction
from f1report.reading.rows.first_rows import first_rows
from f1report.reading.rows.joining import shared_rows, with_truth
from f1report.reading.rows.parts import Part, all_of
from f1report.reading.rows.respelling import with_matching_ids
from f1report.reading.sources import Source
from f1report.reading.spelling import list_items, spelled
from f1report.reading.table import Table
from f1report.text import agree, listing, plural, quoted


def extractions(
    given: Sequence[Source], truth: Source | None, labels: set[str], options: Options
) -> dict[Source, Extraction]:
    expected, every = Expected.given(options), [*filter(None, [truth]), *given]
    tables = {source: open_table(source, expected, options.sheet) for source in every}
    found = _extracted(tables, truth, labels, options)
    if truth and (settled := first_rows(found[truth].parts[0], [found[source].parts[0] for source in given], options)):
        for source, table in tables.items():
            tables[source] = open_table(source, expected._replace(first_is_data=settled.get(table)), options.sheet)
        return _extracted(tables, truth, labels, options)
    return found


def _extracted(
    tables: dict[Source, Table], truth: Source | None, labels: set[str], options: Options
) -> dict[Source, Extraction]:
    """The truth file comes first, since its labels help to find the others' score columns."""
    found, truth_roles, truth_table = {}, None, tables[truth] if truth else None
    predictions = {source: table for source, table in tables.items() if source is not truth}
    every = [*predictions.values(), *filter(None, [truth_table])]
    if truth and truth_table:
        truth_roles = truth_file_roles(truth_table, every, options)
        found[truth] = Extraction(truth_table, truth_roles, options, truth_table)
        labels = labels | _labels(found[truth].parts[0], options)
    for source, table in predictions.items():
        roles = prediction_roles(table, every, options, labels, truth_roles)
        found[source] = Extraction(table, roles, options, truth_table)
    return found


def _labels(truth: Part, options: Options) -> set[str]:
    split = label_sets.members if options.multilabel else list_items
    cells = truth.truth.categories[1 : limits.CLASSES].tolist()
    return {label for cell in cells for label in split(cell) or [spelled(cell)]}.union(truth.declared)


def model_parts(
    found: dict[Source, list[Part]], truth: Part | None, options: Options, notes: list[str]
) -> dict[str, Part]:
    names = _names([_name(source, part, len(found) > 1) for source, parts in found.items() for part in parts], options)
    parts = [part for parts in found.values() for part in parts]
    if truth:
        if not truth.truth.codes.any() and not options.multilabel:
            raise InputError(f"{truth.title}: no row has a true label. Name the right column with --truth.")
        truth, *parts = with_matching_ids([truth, *parts])
    elif not options.unpaired:
        parts = with_matching_ids(parts)
    if options.shared_rows:
        *parts, shared = shared_rows([*parts, truth or parts[0]], notes)
        truth = truth and shared
    parts = [with_truth(part, truth, options, notes) if truth else part.where(part.wanted) for part in parts]
    return dict(zip(names, parts, strict=True))


def _name(source: Source, part: Part, several_files: bool) -> str:
    if part.name is None:
        return source.model
    return f"{source.model} {part.name}" if several_files or source.named else part.name


def _names(found: list[str], options: Options) -> Sequence[str]:
    refuse_many_models(len(found))
    if options.name and len(options.name) != len(found):
        raise InputError(
            f"--name was given {plural(len(options.name), 'time')} for {plural(len(found), 'model')}: "
            f"{listing(map(quoted, found))}. Give one for each, in order."
        )
    names = options.name or found
    if not all(name.strip() for name in names):
        raise InputError("A model has an empty name. Name each with --name.")
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"Two models are both called {quoted(twice[0])}. Name each with --name.")
    return names


def refuse_many_models(count: int) -> None:
    if count > limits.MODELS:
        advice = "For the parts of one table, give their folder."
        raise InputError(f"{count:,} models are past the limit of {limits.MODELS}. {advice}")


def has_label_sets(part: Part) -> bool:
    """A column per label with one flag in every row is one-hot, unless the model decides each label on its own."""
    if part.declared and part.scores is not None and within_unit(scores := np.nan_to_num(part.scores)):
        return label_sets.holds_lists(part.truth) or not sum_to(1, scores[:, ~np.isnan(part.scores).any(axis=0)])
    return label_sets.holds_lists(part.truth)


def labelled(part: Part, options: Options, multilabel: bool, notes: list[str]) -> Part:
    """Without the rows that have no truth, or stand for no examples."""
    if not multilabel:
        part = part.with_labels(label_sets.as_one_label)
    elif label_sets.spaced_set(part.truth.categories, asked=True) and not label_sets.has_separators(part.answers):
        part = part.with_labels(label_sets.with_commas)
    missing = missing_texts(options)
    if multilabel and not label_sets.holds_lists(part.truth):
        missing.remove("")  # in text, that is the empty set
    codes = [code for code, text in enumerate(part.truth.categories.tolist()) if spelled(text) in missing]
    gap = np.isin(part.truth.codes, codes, kind="sort")
    if gap.any() and (count := np.sum((gap & part.filled) * (1 if part.counts is None else part.counts))):
        verbs = agree(count, "has no true label and was", "have no true label and were")
        notes.append(f"{plural(count, 'row')} {verbs} left out.")
    part = part.where(all_of(~gap, None if part.counts is None else part.counts > 0))
    if not part.size:
        raise InputError(f"{part.title}: no row with a true label is left{' after --where' if options.where else ''}.")
    return part
