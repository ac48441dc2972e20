"""Tables that hold text, turned into a task and class codes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from f1report.array_types import Ints
from f1report.errors import InputError
from f1report.options import Options
from f1report.predictions import Model, Rows, Scores
from f1report.reading import answers as checks
from f1report.reading import cells as arrays
from f1report.reading import label_sets
from f1report.reading.cells import Labels, are_flags, frequencies, having, labels_from, smallest, texts_of
from f1report.reading.classes import Classes, define_classes, missing_texts
from f1report.reading.columns import with_late_scores
from f1report.reading.extract import extractor
from f1report.reading.rows import all_of
from f1report.reading.scores import interpret
from f1report.reading.spelling import canonical, list_items
from f1report.reading.tables import ModelTable
from f1report.tasks import CLASSES, GRADES, LABEL_SETS, Task
from f1report.text import agree, listing, plural, quoted

_NO_CLASS_OF_THEIR_OWN = (
    "An answer that is blank or no class is wrong, but adds no class to the averages. That equals scikit-learn with "
    "labels= set to the true classes; its default would add a zero for each such answer."
)
_SHORT = 30  # characters
_QUOTED_ANSWERS = 5


@dataclass(frozen=True)
class Encoded:
    """A model on rows of its own, beside the table that has their ids and other columns."""

    table: ModelTable
    model: Model
    notes: tuple[str, ...] = ()


def encoded(table: ModelTable, y_true: Ints, y_pred: Ints | None, scores: Scores | None = None) -> Encoded:
    model = Model(table.name or "", Rows(y_true), y_pred, scores, run=table.run)
    return Encoded(replace(table, scores=None), model)


def has_label_sets(table: ModelTable) -> bool:
    """Whether the truth holds sets. One flag a row is one-hot, unless the model decides each label on its own."""
    if table.declared and table.scores is not None:
        scores = table.scores[:, ~np.isnan(table.scores).any(axis=0)]
        if arrays.within_unit(scores) and not arrays.sum_to(1, scores):
            return True
    return label_sets.holds_lists(table.truth)


def labelled(table: ModelTable, options: Options, notes: list[str], has_sets: bool = False) -> ModelTable:
    """The table without the rows that have no truth, stand for no examples or weigh nothing."""
    missing = missing_texts(options)
    if has_sets and not label_sets.holds_lists(table.truth) and not table.declared:
        missing.remove("")  # in text, that is the empty set
    has_truth = ~having(table.truth, (text for text in texts_of(table.truth) if canonical(text) in missing))
    if not has_truth.all():
        count = np.sum((~has_truth & table.filled) * (1 if table.counts is None else table.counts))
        verbs = agree(count, "has no true label and was", "have no true label and were")
        if count:
            notes.append(f"{plural(count, 'row')} {verbs} left out.")
    if table.weights is not None and (count := int(np.count_nonzero(has_truth & (table.weights == 0)))):
        notes.append(f"{plural(count, 'row')} of weight 0 {agree(count, 'was', 'were')} left out.")
    amounts = (None if amount is None else amount > 0 for amount in (table.counts, table.weights))
    table = table.where(all_of(has_truth, *amounts))
    if not table.size:
        cause = "" if table.weights is None else " and a weight above 0"
        raise InputError(f"{table.title}: no row with a true label{cause} is left.")
    return table


def encode_labels(
    tables: Sequence[ModelTable], source: str, index_names: dict[str, str], options: Options, notes: list[str]
) -> tuple[Task, list[Encoded]]:
    """The task and the models, with one label a row. `source` names the file that holds the truth."""
    tables = [replace(table, truth=label_sets.as_one_label(table.truth)) for table in tables]
    tables = [with_late_scores(labelled(table, options, notes)) for table in tables]
    held = [frequencies(table.truth) for table in tables]
    truth = sum(map(Counter, held), Counter[str]())
    answers = [_first_answers(table, options) for table in tables]
    given = [{} if cells is None else frequencies(cells) for cells in answers]
    texts = {text for counts in given for text in counts}
    if options.multilabel is None:
        label_sets.refuse_joined_sets(source, truth, texts)
    classes = define_classes(source, truth, () if options.extract else texts, index_names, options, notes)
    excluded = _excluded(classes, tables, held)
    models = [_one_label(*each, classes) for each in zip(tables, answers, given, strict=True)]
    if not options.extract:
        checks.refuse_unpredicted_gaps(classes, texts | _scored_labels(tables))
    coded = [(one.model.rows.y_true, one.model.y_pred) for one in models if one.model.predicted is not None]
    checks.refuse_unconfused_gaps(classes, coded)
    notes += _model_notes(models)
    if any((y_pred >= len(classes.names)).any() for _, y_pred in coded):
        notes.append(_NO_CLASS_OF_THEIR_OWN)
    return Task(classes.names, classes.positive, excluded, GRADES if options.order else CLASSES), models


def _scored_labels(tables: Sequence[ModelTable]) -> set[str]:
    return {label for table in tables if table.columns.scores for label in table.columns.scores.classes}


def _excluded(classes: Classes, tables: Sequence[ModelTable], held: Sequence[dict[str, int]]) -> frozenset[int]:
    """The classes of --exclude-class. Each test set must keep one, and its true labels must all be classes."""
    excluded = frozenset(classes.require(label, "--exclude-class") for label in classes.options.exclude_class)
    for table, labels in zip(tables, held, strict=True):
        for label in labels:
            if classes.truth_code(label) is None:
                row = table.row_numbers()[having(table.truth, [label]).argmax()]
                raise InputError(
                    f"{table.title}: the true label of row {row:,}, {quoted(label)}, is not among the grades of "
                    f"--order. Add it there, or add --missing={quoted(label)} to leave such rows out."
                )
        if not set(map(classes.truth_code, labels)) - excluded:
            cause = "--exclude-class leaves no class to average over" if excluded else "no row has a true label"
            raise InputError(f"{table.title}: {cause}.")
    return excluded


def _first_answers(table: ModelTable, options: Options) -> Labels | None:
    """The predictions, or the first of each row's ranked labels."""
    cells = table.predicted
    if cells is None or options.extract:
        return cells
    if not label_sets.holds_lists(cells):
        return label_sets.as_one_label(cells)
    lists = [list_items(text) or [""] for text in texts_of(cells)]
    if not options.top_k and not table.declared and min(map(len, lists[1:])) > 1:
        raise InputError(
            f"{table.title}: each prediction is a list, and each truth one label. "
            "Add --top-k K if the lists are ranked, best first, or --multilabel if they are sets."
        )
    return labels_from(cells.codes, (items[0] if options.top_k else ", ".join(items) for items in lists))


def _one_label(table: ModelTable, answers: Labels | None, given: dict[str, int], classes: Classes) -> Encoded:
    options = classes.options
    invalid = len(classes.names)
    y_true = _recoded(table.truth, classes.truth_code, invalid)
    if answers is None:
        scores, note = interpret(table, y_true, None, classes)
        if scores and scores.rank is not None and scores.probability is None and are_flags(scores.rank):
            flagged = scores.rank.sum(axis=0)  # a row with no flag, or with several, has no valid answer
            top = np.take(scores.labels, scores.rank.argmax(axis=0))
            return encoded(table, y_true, np.where(flagged == 1, top, invalid + (flagged == 0)))
        return replace(encoded(table, y_true, None, scores), notes=(note,))
    if options.extract:
        extract = extractor(options.extract, classes.names)
        found = (extract(text) if text in given else None for text in texts_of(answers))
        answers = labels_from(answers.codes, (text or "" for text in found))
        given = frequencies(answers)
    code = classes.answer_coder(given)
    others = checks.invalid_answers(table.title, classes, given, code)
    y_pred = _recoded(answers, code, invalid + 1)
    if table.columns.may_be_truth or table.columns.may_be_feature:
        checks.refuse_other_meanings(table, y_true, y_pred, invalid + 1)
    scores, note = interpret(table, y_true, y_pred, classes)
    notes = [note]
    if loose := sum(rows for text, rows in given.items() if code(text) != invalid and classes.matcher.is_loose(text)):
        notes.append(f"{plural(loose, 'answer')} matched a class once case, quotes and a full stop were ignored.")
    if options.top_k and table.predicted is not None and label_sets.holds_lists(table.predicted):
        scores = replace(scores or Scores(), ranked=_ranked(table.predicted, code, invalid + 1, max(options.top_k)))
    one = encoded(table, y_true, y_pred, scores)
    extracted = float(np.average(y_pred < invalid, weights=table.counts)) if options.extract else None
    model = replace(one.model, invalid_predictions=_quotable(others, options), extracted=extracted)
    return Encoded(one.table, model, tuple(notes))


def _quotable(answers: dict[str, int], options: Options) -> dict[str, int]:
    """The commonest short answers that are no class. They may be private text, so they need --examples."""
    repeated = sorted((-count, text) for text, count in answers.items() if count > 1 and len(text) <= _SHORT)
    return {text: answers[text] for _, text in repeated[:_QUOTED_ANSWERS]} if options.examples else {}


def _recoded(cells: Labels, code: Callable[[str], int | None], blank: int) -> Ints:
    codes = [blank if found is None else found for found in map(code, texts_of(cells))]
    return arrays.looked_up(smallest(np.array(codes), blank), cells.codes)


def _ranked(cells: Labels, code: Callable[[str], int | None], blank: int, most: int) -> Ints:
    """The codes of the first ranked labels, with a row for each place. A shorter list ends in no answer."""
    lists = [(list_items(text) or [])[:most] for text in texts_of(cells)]
    table = smallest(np.full((max(map(len, lists)), len(lists)), blank), blank)
    for number, items in enumerate(lists):
        table[: len(items), number] = [blank if found is None else found for found in map(code, items)]
    return table[:, cells.codes]


def encode_label_sets(
    tables: Sequence[ModelTable], source: str, index_names: dict[str, str], options: Options, notes: list[str]
) -> tuple[Task, list[Encoded]]:
    """The task and the models, with a set of labels a row."""
    for option, value in (("--order", options.order), ("--extract", options.extract), ("--top-k", options.top_k)):
        if value:
            raise InputError(f"{option} needs one label a row, and {source} holds sets of labels.")
    tables = [labelled(table, options, notes, has_sets=True) for table in tables]
    separator = options.label_separator
    true_cells = {text for table in tables for text in frequencies(table.truth)}
    predicted_cells = {text for table in tables if table.predicted is not None for text in texts_of(table.predicted)}
    if not separator and label_sets.spaced_set(true_cells) and label_sets.spaced_set(true_cells | predicted_cells):
        separator = " "
    if options.multilabel is None:
        label_sets.refuse_sequences(source, true_cells)
    held = [label_sets.label_frequencies(table.truth, separator) for table in tables]
    truth = {label: 0 for table in tables for label in table.declared} | sum(map(Counter, held), Counter[str]())
    given = [{} if t.predicted is None else label_sets.label_frequencies(t.predicted, separator) for t in tables]
    texts = {text for counts in given for text in counts}
    classes = define_classes(source, truth, texts, index_names, options, notes, has_sets=True)
    checks.refuse_unpredicted_gaps(classes, texts | _scored_labels(tables))
    excluded = _excluded(classes, tables, held)
    outputs = [_set_output(table, counts, classes) for table, counts in zip(tables, given, strict=True)]
    columns = [(table.truth, classes.truth_code) for table in tables]
    sets, codes = label_sets.encode_sets(columns + [column for column, _, _ in outputs if column], separator)
    predicted = iter(codes[len(tables) :])
    models = [
        replace(encoded(table, y_true, next(predicted) if column else None, scores), notes=own_notes)
        for table, y_true, (column, scores, own_notes) in zip(tables, codes, outputs, strict=False)
    ]
    notes += _model_notes(models)
    return Task(classes.names, None, excluded, LABEL_SETS, sets), models


def _set_output(
    table: ModelTable, given: dict[str, int], classes: Classes
) -> tuple[tuple[Labels, Callable[[str], int | None]] | None, Scores | None, tuple[str, ...]]:
    """A model's predicted sets with their way of finding a label's code, its scores, and the notes on both."""
    scores, note = interpret(table, None, None, classes, has_sets=True)
    if table.predicted is not None:
        code = classes.answer_coder(given)
        unknown = sum(checks.invalid_answers(table.title, classes, given, code, has_sets=True).values()) if given else 0
        lacking = f"A label that the truth lacks was given {plural(unknown, 'time')}. It enters no average."
        return (table.predicted, code), scores, (note, lacking if unknown else "")
    if scores is None or scores.rank is None or not are_flags(scores.rank):
        return None, scores, (note,)
    empty = np.zeros(table.size, bool) if scores.missing is None else scores.missing
    return (label_sets.from_flags(scores.rank == 1, list(map(str, scores.labels)), empty, True), int), None, ()


def _model_notes(models: Sequence[Encoded]) -> list[str]:
    """The models' notes, each naming its models unless it is true of all."""
    noted: dict[str, dict[str, None]] = defaultdict(dict)
    for one in models:
        for note in filter(None, one.notes):
            noted[note][one.model.name] = None
    every = {one.model.name for one in models}
    return [
        note if {*names} == every else f"For {listing(map(quoted, names))}: {note}" for note, names in noted.items()
    ]
