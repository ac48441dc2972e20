"""Classes: each one's scores, and what it is taken for."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from f1report.analysis.comparison import Comparison, Place
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import ModelResult
from f1report.analysis.selection import compared_models, select_classes, shown_comparison, shown_models, taken_for
from f1report.metrics.definition import Metric
from f1report.render.blocks import Block, Cell, Column, Fold, Paragraph, Row, Table
from f1report.render.charts import ranges, trade_offs
from f1report.render.sections import cells
from f1report.text import bare, count
from f1report.wording.figures import OUTCOME_WORDS
from f1report.wording.page import classes as words
from f1report.wording.page.common import MODEL, left_out, more, short_names, tested_on
from f1report.wording.vocabulary import Vocabulary

_MOST_MODELS = 8
_MOST_LINES = 240  # with ranges and for every model. Beyond that, the folded classes get one plain line each.
_TAKEN_FOR = 3
_FEW_CLASSES = 12  # for which the matrix has the runners-up, so that one is enough
_SHORT_NAME = 8  # characters of a model's name that fit beside its figures on a phone


def blocks(e: Evaluation, most_folded: int) -> Iterator[Block]:
    selection = select_classes(e)
    if len(e.task.classes) > 2:
        yield ranges.classes(e, selection.in_view)
    plane = trade_offs.precision_and_recall(e)
    label = Vocabulary(e).label
    tables = _Tables(e, shown_models(e, _MOST_MODELS if len(e.task.classes) <= 30 else 2))

    yield Paragraph(words.about_the_table(e))
    yield tables.in_full(selection.in_view)
    rest = selection.rest[:most_folded]
    if len(rest) * len(tables.models) > _MOST_LINES:
        yield Fold(more(len(rest), label), [Paragraph(words.about_the_rest(e), "note"), tables.in_brief(rest)])
    elif rest:
        yield Fold(more(len(rest), label), [tables.in_full(rest)])
    shown = len(selection.in_view) + len(rest)
    yield from cells.notes(
        left_out(shown, len(e.task.classes), label), left_out(len(tables.models), len(e.models), MODEL)
    )
    if plane is not None:
        yield plane


class _Tables:
    """The two forms of the table of classes, and the look-ups that they share."""

    def __init__(self, e: Evaluation, models: Sequence[ModelResult]) -> None:
        self.e = e
        self.models = models
        self._metrics = e.objective.class_metrics
        self._other = compared_models(e)[-1]
        self._has_changes = shown_comparison(e) is not None
        self._anchors = cells.class_anchors(e)
        self._codes = {name: code for code, name in enumerate(e.task.classes)}
        self._names = short_names(e.task.classes, 100)
        self._confused = {model.name: taken_for(model, _TAKEN_FOR) for model in models}

    def in_full(self, names: Sequence[str]) -> Table:
        """A line for each class and model, with ranges."""
        e = self.e
        first, *others = [cells.metric_column(e, metric) for metric in self._metrics]
        columns = [Column(Vocabulary(e).label.title)]
        if e.comparisons:
            longest = max(len(bare(self._model_names[model.name].text)) for model in self.models)
            columns.append(Column("Model", kind="name" if longest <= _SHORT_NAME else "long-name"))
        columns.append(first)
        if self._has_changes:
            columns.append(self._change_column())
        columns += [*others, *self._taken_for_column]
        rows = [
            Row(self._head(name), [self._full_line(model, name) for model in self.models], self._anchors[name])
            for name in names
        ]
        return Table(f"Scores per {Vocabulary(e).label.one}", columns, rows)

    def in_brief(self, names: Sequence[str]) -> Table:
        """One line for each class, without ranges."""
        e = self.e
        columns = [Column(Vocabulary(e).label.title), *(cells.metric_column(e, metric) for metric in self._metrics)]
        if e.comparisons:
            other = self._model_names[self._other.name].text
            columns.append(cells.metric_column(e, e.metrics["f1"])._replace(small=other))
        if self._has_changes:
            columns.append(self._change_column(e.main_comparison))
        rows = [Row(self._head(name), [self._brief_line(name)]) for name in names]
        label = f"More scores per {Vocabulary(e).label.one}"
        return Table(label, [*columns, *self._taken_for_column], rows)

    @cached_property
    def _tested(self) -> Metric:
        """The metric that classes are compared on: F1, or their form of a stated objective."""
        tests = (test for comparison in self.e.comparisons for test in comparison.classes.values())
        return next((test.metric for test in tests), self._metrics[0])

    @cached_property
    def _model_names(self) -> dict[str, Cell]:
        return cells.model_cells(self.e, 24)

    @cached_property
    def _answers(self) -> list[str]:
        """The short name of each answer, by its code."""
        short = short_names(self.e.task.classes, 28)
        return [short.get(name, name) for name in self.e.task.answer_names]

    @cached_property
    def _taken_for_column(self) -> list[Column]:
        """None where there is only one other class to be taken for, or no class ever is."""
        if len(self.e.task.classes) > 2 and any(self._confused.values()):
            return [Column("Most often taken for", kind="prose")]
        return []

    def _change_column(self, of: Comparison | None = None) -> Column:
        column = cells.change_column(self.e, self._tested, of)
        if self._tested.key == self._metrics[0].key:
            return column
        return column._replace(small=words.other_test(self.e, self._tested))

    def _head(self, name: str) -> Cell:
        return Cell(self._names[name], words.size(self.e, self.e.focus.classes[name]))

    def _full_line(self, model: ModelResult, name: str) -> list[Cell]:
        e = self.e
        comparison = shown_comparison(e, model.name)
        own = model.classes[name]
        first, *others = (self._marked(comparison, name, m, cells.score(m, own.metrics[m.key])) for m in self._metrics)
        line = []
        if e.comparisons:
            is_same = own.examples == e.focus.classes[name].examples
            size = "" if is_same else tested_on(e, own.examples, Vocabulary(e).item)
            line.append(self._model_names[model.name]._replace(small=size))
        line.append(first)
        if self._has_changes:
            line.append(Cell() if comparison is None else self._change(comparison, name))
        return [*line, *others, *self._taken_for(model, name)]

    def _brief_line(self, name: str) -> list[Cell]:
        e = self.e
        line = [Cell(metric.show(e.focus.classes[name].metrics[metric.key].value)) for metric in self._metrics]
        if e.comparisons:
            line.append(Cell(e.metrics["f1"].show(self._other.classes[name].metrics["f1"].value)))
        comparison = shown_comparison(e)
        if comparison is not None:
            line.append(self._change(comparison, name)._replace(small=""))
        return line + self._taken_for(e.focus, name)

    def _change(self, comparison: Comparison, name: str) -> Cell:
        return cells.difference(comparison.classes[name], self._outcome(comparison, name), self._tested)

    def _outcome(self, comparison: Comparison, name: str) -> str:
        """How to mark a class's change. A positive class is judged by the headline, and by precision and recall."""
        if name != self.e.positive:
            return comparison.outcome(Place("class", name))
        is_headline = comparison.classes[name].metric.key == self.e.headline.key
        return comparison.outcome(Place()) if is_headline else "unclear"

    def _marked(self, comparison: Comparison | None, name: str, metric: Metric, cell: Cell) -> Cell:
        """The cell, with a mark if it is the positive class's precision or recall and moved beyond chance."""
        if comparison is None or name != self.e.positive or metric.key not in ("precision", "recall"):
            return cell
        for outcome, changes in (("worse", comparison.regressions), ("better", comparison.gains)):
            if any(one.place == Place("class", name) and one.test.metric.key == metric.key for one in changes):
                return cell._replace(text=f"{cell.text} {OUTCOME_WORDS[outcome]}", tone=outcome)
        return cell

    def _taken_for(self, model: ModelResult, name: str) -> list[Cell]:
        if not self._taken_for_column:
            return []
        confusions = self._confused[model.name].get(self._codes[name], [])
        shown = confusions if len(self.e.task.classes) > _FEW_CLASSES else confusions[:1]
        return [Cell(", ".join(f"{self._answers[one.predicted]}\u00a0({count(one.times)})" for one in shown))]
