"""The tables of the short outputs, as rows of marked text."""

from dataclasses import dataclass
from typing import NamedTuple

from f1report.analysis.comparison import Change, Place
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import ModelResult
from f1report.analysis.selection import ordered_classes, ranked_models
from f1report.text import count, percent, plural, quoted, shortened
from f1report.wording.explaining import question
from f1report.wording.figures import OUTCOME_WORDS, change, change_word, heading, likely, span, standing_word
from f1report.wording.vocabulary import Vocabulary

_NAME_WIDTH = 48


class Cell(NamedTuple):
    text: str
    strong: bool = False


class Column(NamedTuple):
    title: str
    is_figure: bool = True


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    rows: list[list[Cell]]
    footnote: str  # what was cut, or nothing


class Score(NamedTuple):
    title: str
    value: str
    range: str
    question: str


def scores(e: Evaluation) -> list[Score]:
    """The key metrics of the model that the first screen is about."""
    found = []
    for key in e.key_metrics:
        metric = e.metrics[key]
        if key in e.focus.metrics:
            estimate = e.focus.metrics[key]
            asks = question(e, metric) + ("" if metric.higher_is_better else " Lower is better.")
            found.append(Score(heading(e, metric), metric.show(estimate.value), likely(metric, estimate), asks))
    return found


def model_table(e: Evaluation, most: int, in_brief: bool = False) -> Table:
    """A row for each model, the advised one first if there are many. In brief, only the headline is shown."""
    models = ranked_models(e, most) if len(e.models) > 2 else list(e.models)
    others = [] if in_brief else [key for key in e.key_metrics if key != e.headline.key]
    shows_gates = bool(e.gates) and len(e.models) > 2
    names = shortened(e.by_name, _NAME_WIDTH)
    columns = [Column("Model", False), Column(heading(e, e.headline))]
    if not in_brief:
        columns.append(Column("95% range"))
    if e.comparisons:
        columns.append(Column(f"Change from {quoted(shortened(e.by_name, 24)[e.baseline])}", False))
    if shows_gates:
        columns.append(Column("Gates", False))
    columns += [Column(heading(e, e.metrics[key])) for key in others]

    rows = []
    for model in models:
        estimate = model.metrics[e.headline.key]
        row = [_model_cell(e, model, names[model.name]), Cell(e.headline.show(estimate.value), strong=True)]
        if not in_brief:
            row.append(Cell(span(e.headline, estimate)))
        if e.comparisons:
            row.append(_change_cell(e, model))
        if shows_gates:
            row.append(_gates_cell(e, model))
        rows.append(row + [_metric_cell(e, model, key) for key in others])
    return Table(columns, rows, _models_left_out(e, models))


def class_table(e: Evaluation, most: int) -> Table:
    """The classes that most need a look, for the candidate that the decision is about."""
    words = Vocabulary(e)
    model = e.by_name[e.decision.candidate]
    comparison = e.main_comparison
    labels = ordered_classes(e)
    names = shortened(labels, _NAME_WIDTH + 12)
    columns = [Column(words.label.title, False), Column(words.item.titles), Column("F1"), Column("95% range")]
    if comparison is not None and not comparison.mismatch:
        columns.append(Column("Change", False))
    columns += [Column("Precision"), Column("Recall")]

    rows = []
    for label in labels[:most]:
        c = model.classes[label]
        row = [
            Cell(quoted(names[label])),
            Cell(f"{count(c.support)} (too few)" if c.too_few else count(c.support)),
            Cell(percent(c.metrics["f1"].value)),
            Cell(span(e.metrics["f1"], c.metrics["f1"])),
        ]
        if comparison is not None and not comparison.mismatch:
            row.append(_class_change_cell(e, label))
        rows.append([*row, Cell(percent(c.metrics["precision"].value)), Cell(percent(c.metrics["recall"].value))])
    footnote = f"Shown: {most:,} of {words.label.count(len(labels))}." if len(labels) > most else ""
    return Table(columns, rows, footnote)


def class_table_caption(e: Evaluation) -> str:
    """Whose figures the table of classes holds, or nothing for a single model."""
    if e.main_comparison is None:
        return ""
    words = Vocabulary(e)
    whose = f"For {words.model(e.decision.candidate)}."
    if e.main_comparison.mismatch:
        return whose
    return f"{whose} Changes are from {words.model(e.baseline)}, and are bold where they bear on the decision."


def _model_cell(e: Evaluation, model: ModelResult, name: str) -> Cell:
    standing = standing_word(e, model.name) if e.comparisons else ""
    told_by_gates_column = len(e.models) > 2 and e.decision.objections.get(model.name) == "failed_gate"
    if not standing or told_by_gates_column:
        return Cell(quoted(name))
    return Cell(f"{quoted(name)} ({standing})")


def _metric_cell(e: Evaluation, model: ModelResult, key: str) -> Cell:
    return Cell(e.metrics[key].show(model.metrics[key].value) if key in model.metrics else "no scores")


def _change_cell(e: Evaluation, model: ModelResult) -> Cell:
    comparison = e.comparison(model.name)
    if comparison is None:
        return Cell("baseline")
    if comparison.mismatch or not comparison.overall.estimate.defined:
        return Cell(change_word(comparison))
    outcome = comparison.outcome(Place())
    if outcome == "better" and (comparison.gains_by_abstaining or not model.has_skill):
        return Cell(f"{change(comparison.overall)}, no real gain")
    words = f"{change(comparison.overall)}, {change_word(comparison)}"
    if comparison.regressions and outcome != "worse":
        words += f"; {_also_worse(e, comparison.regressions)}"
    return Cell(words, strong=outcome in ("better", "worse"))


def _also_worse(e: Evaluation, falls: tuple[Change, ...]) -> str:
    """Where a model fell, in a few words and with no name."""
    kinds = {fall.place.kind for fall in falls}
    if kinds == {"class"} and e.positive is not None and len(falls) == 1:
        return f"worse {falls[0].test.metric.title}"
    if kinds == {"class"}:
        return f"worse on {Vocabulary(e).label.count(len({fall.place for fall in falls}))}"
    if kinds == {"answered"}:
        return "answers less often"
    return f"worse in {plural(len(falls), 'segment' if kinds == {'segment'} else 'place')}"


def _class_change_cell(e: Evaluation, label: str) -> Cell:
    comparison = e.main_comparison
    assert comparison is not None
    place = Place("class", label)
    deciding = [one.test for one in (*comparison.regressions, *comparison.gains) if one.place == place]
    tests = deciding or ([comparison.classes[label]] if label in comparison.classes else [])
    parts = []
    for test in tests:
        part = change(test) if test.metric.key == "f1" else f"{test.metric.title} {change(test)}"
        parts.append(f"{part} {OUTCOME_WORDS[test.verdict]}" if deciding else part)
    return Cell(", ".join(parts) or "not tested", strong=bool(deciding))


def _gates_cell(e: Evaluation, model: ModelResult) -> Cell:
    gates = [gate for gate in e.gates if gate.model == model.name]
    failed = [gate for gate in gates if not gate.passed]
    if not gates:
        return Cell("not judged")
    if not failed:
        return Cell("passed")
    return Cell("failed" if len(gates) == 1 else f"failed {len(failed):,} of {len(gates):,}", strong=True)


def _models_left_out(e: Evaluation, shown: list[ModelResult]) -> str:
    hidden = set(e.by_name) - {model.name for model in shown}
    if not hidden:
        return ""
    failing = hidden & {gate.model for gate in e.gates if not gate.passed}
    sentence = f"Not shown: {plural(len(hidden), 'more model')}"
    return f"{sentence}, of which {len(failing):,} failed a gate." if failing else f"{sentence}."
