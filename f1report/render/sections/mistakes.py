"""Mistakes: what is taken for what, and how that changed."""

from collections.abc import Iterator, Sequence

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.overview import distances
from f1report.analysis.results import ClassResult, ModelResult
from f1report.analysis.selection import (
    changed_confusions,
    confusions,
    matrix_classes,
    mistaken_for,
    ranked_models,
    select_erring_classes,
    taken_for,
    troubled_classes,
)
from f1report.render.blocks import Block, Bullets, Cell, Column, Fold, Heading, Paragraph, Row, Table
from f1report.render.matrix import matrices
from f1report.render.sections import cells
from f1report.text import count, signed
from f1report.wording.findings import confusion_sentence
from f1report.wording.page import meaning
from f1report.wording.page import mistakes as words
from f1report.wording.page.common import left_out, more, short_names
from f1report.wording.vocabulary import Vocabulary

_MOST_MODELS = 4
_MOST_BULLETS = 4  # unless more classes than that are named
_MATRIX_CLASSES = 10
_MOST_CHANGES = 3  # each way, and twice as many where the matrix cannot show every class
_MOST_OUTCOME_ROWS = 200


def blocks(e: Evaluation) -> Iterator[Block]:
    models = ranked_models(e, _MOST_MODELS)
    if not e.focus.wrong:
        yield Paragraph(words.none_made(e))
    yield from cells.paragraphs(words.extraction(e, models), words.invalid_answers(e))
    if e.task.kind.one_label:
        yield from _in_words(e)
        yield from _matrices(e, models)
        yield from _changes(e)
    else:
        yield from _kinds_of_entity_mistake(e, models)
        yield from _outcomes(e)


def _in_words(e: Evaluation) -> Iterator[Block]:
    """The mistakes on the classes that the first screen names, and then the commonest of the others."""
    if not e.focus.wrong:
        return
    if e.task.name == "binary":
        yield Paragraph(words.about_two_classes(e))
        return
    misses = taken_for(e.focus, 3)
    named = [e.task.classes.index(name) for name in troubled_classes(e)]
    bullets = [
        words.of_one_class(
            e, e.focus.classes[e.task.classes[code]], misses.get(code, []), mistaken_for(e.focus, code, 3)
        )
        for code in named
    ]
    bullets = list(filter(None, bullets))
    others = [one for one in confusions(e.focus, 10 * _MOST_BULLETS) if one.actual not in named]
    bullets += [confusion_sentence(e, e.focus, *one) for one in others[: max(_MOST_BULLETS - len(bullets), 1)]]
    yield Paragraph(words.near_and_far(e, distances(e, e.focus)) if e.task.kind.ordered else words.opening(e))
    yield Bullets(bullets)


def _matrices(e: Evaluation, models: Sequence[ModelResult]) -> Iterator[Block]:
    drawn = matrix_classes(e, _MATRIX_CLASSES)
    own, *others = matrices(e, models, drawn)
    yield own
    yield Paragraph(f"{words.matrix_key(e, len(drawn))} {meaning.about_counts(e)}", "note")
    for model, matrix in zip(models[1:], others, strict=True):
        yield Fold(f"The same for {Vocabulary(e).model(model.name)}", [matrix])


def _kinds_of_entity_mistake(e: Evaluation, models: Sequence[ModelResult]) -> Iterator[Block]:
    by_model = {model.name: model.entity_mistakes for model in models if model.entity_mistakes is not None}
    if not any(map(any, by_model.values())):
        return
    most = max(map(max, by_model.values()))
    rows = []
    for kind, (name, meaning_of_it) in words.ENTITY_MISTAKES.items():
        sizes = [getattr(mistakes, kind) for mistakes in by_model.values()]
        rows.append(Row(Cell(name, meaning_of_it), [[Cell(count(size), bar=cells.bar(size, most)) for size in sizes]]))
    names = short_names(by_model, 24)
    yield Paragraph(words.ABOUT_ENTITY_MISTAKES)
    yield Table("Kinds of mistake", [Column("Kind of mistake"), *(Column(names[name]) for name in by_model)], rows)


def _outcomes(e: Evaluation) -> Iterator[Block]:
    """For tasks without a confusion matrix: each class's finds, misses and false alarms."""
    label = Vocabulary(e).label
    columns = [Column(label.title), Column("Found", "TP"), Column("Missed", "FN"), Column("False alarms", "FP")]
    selection = select_erring_classes(e)
    rest = selection.rest[:_MOST_OUTCOME_ROWS]
    names = short_names(e.task.classes, 60)

    def table(some: Sequence[str]) -> Table:
        rows = [Row(Cell(names[name]), [_outcome_cells(e, e.focus.classes[name])]) for name in some]
        return Table(f"Outcomes per {label.one}", columns, rows)

    yield Paragraph(words.about_outcomes(e))
    yield table(selection.in_view)
    if rest:
        yield Fold(more(len(rest), label), [table(rest)])
    yield from cells.notes(left_out(len(selection.in_view) + len(rest), len(e.task.classes), label))


def _outcome_cells(e: Evaluation, c: ClassResult) -> list[Cell]:
    """The three counts, each over its change from the baseline."""
    comparison = e.comparison(e.focus_name)
    if comparison is None or not comparison.paired:
        return [Cell(count(size)) for size in (c.tp, c.fn, c.fp)]
    old = e.by_name[e.baseline].classes[c.name]
    return [
        Cell(count(new), f"was {count(before)}") for new, before in ((c.tp, old.tp), (c.fn, old.fn), (c.fp, old.fp))
    ]


def _changes(e: Evaluation) -> Iterator[Block]:
    comparison = e.main_comparison
    changes = changed_confusions(e, _MOST_CHANGES if len(e.task.classes) <= 12 else 2 * _MOST_CHANGES)
    if comparison is None or not changes:
        return
    largest = max(abs(one.change) for one in changes)
    rows = []
    for one in changes:
        change = Cell(signed(one.change, count), tone="grew" if one.change > 0 else "shrank")
        line = [Cell(count(one.old)), Cell(count(one.new)), change._replace(bar=cells.bar(abs(one.change), largest))]
        rows.append(Row(Cell(words.confusion_name(e, one.actual, one.predicted)), [line]))
    names = short_names([comparison.baseline, comparison.model], 24)
    columns = [Column("Mistake"), *map(Column, names.values()), Column(f"Change from {names[comparison.baseline]}")]
    yield Heading("What changed")
    yield Paragraph(words.about_changes(e, comparison, changes))
    yield Table("Mistakes that grew and shrank", columns, rows)
