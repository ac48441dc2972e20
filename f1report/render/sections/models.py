"""Models side by side."""

from collections.abc import Iterator, Sequence

from f1report.analysis.comparison import Comparison
from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import ModelResult
from f1report.analysis.selection import ranked_models
from f1report.render.blocks import Block, Cell, Column, Fold, Row, Table
from f1report.render.charts import ranges
from f1report.render.sections import cells
from f1report.text import capital
from f1report.wording.figures import change, change_span, change_word, named, standing_word
from f1report.wording.page import models as words
from f1report.wording.page.common import MODEL, about_metric, left_out, short_names, tested_on
from f1report.wording.vocabulary import Vocabulary

_MOST_MODELS = 20
_SIDE_BY_SIDE = 4  # models in one table of every metric, which is as many as fit on a phone or on paper
_OTHER_METRICS = 3


def blocks(e: Evaluation) -> Iterator[Block]:
    if e.main_comparison is None:
        return
    chart = ranges.models(e)
    models = ranked_models(e, _MOST_MODELS)
    yield from cells.paragraphs(words.standing(e), words.switching(e, e.main_comparison))
    yield _table(e, models)
    yield from cells.notes(left_out(len(models), len(e.models), MODEL), words.correction(e))
    yield chart
    batches = [models[start : start + _SIDE_BY_SIDE] for start in range(0, len(models), _SIDE_BY_SIDE)]
    yield Fold("Every metric for every model", [_every_metric(e, batch) for batch in batches])


def _table(e: Evaluation, models: Sequence[ModelResult]) -> Table:
    # What the user asked for, such as a top-k accuracy, comes last among the key metrics and must not be cut.
    others = [e.metrics[key] for key in e.key_metrics[1:][-_OTHER_METRICS:]]
    columns = [
        Column("Model"),
        cells.metric_column(e, e.headline),
        cells.change_column(e, e.headline),
        Column(f"Verdict on {e.headline.title}", kind="prose"),
    ]
    columns += [cells.metric_column(e, metric) for metric in others]
    names = cells.model_cells(e)
    rows = []
    for model in models:
        comparison = e.comparison(model.name)
        line = [cells.score(e.headline, model.metrics[e.headline.key]), *_against_baseline(e, comparison)]
        line += [cells.score(metric, model.metrics.get(metric.key)) for metric in others]
        rows.append(Row(names[model.name]._replace(small=_remarks(e, model)), [line]))
    return Table("Models", columns, rows)


def _against_baseline(e: Evaluation, comparison: Comparison | None) -> list[Cell]:
    if comparison is None:
        return [Cell(), Cell("baseline")]
    test = comparison.overall
    verdict = change_word(comparison)
    # A gain is not set in green for a model that was ruled out all the same.
    is_marked = verdict == "worse" or (verdict == "better" and comparison.model not in e.decision.objections)
    tone = verdict if is_marked else ""
    gap = Cell(change(test), change_span(test)) if test.estimate.defined and not comparison.mismatch else Cell("–")
    return [gap, Cell(verdict, words.significance(comparison), tone)]


def _remarks(e: Evaluation, model: ModelResult) -> str:
    remarks = [standing_word(e, model.name)]
    comparison = e.comparison(model.name)
    if comparison is not None and len(e.comparisons) > 1:
        remarks.append(words.fixed_and_broken(comparison))
    if not all(one.paired for one in e.comparisons):
        remarks.append(tested_on(e, model.rows, Vocabulary(e).row))
    return "; ".join(filter(None, remarks))


def _every_metric(e: Evaluation, models: Sequence[ModelResult]) -> Table:
    names = short_names(e.by_name, 24)
    rows = []
    for key, metric in e.metrics.items():
        if any(key in model.metrics for model in models):
            head = Cell(capital(named(metric)), about_metric(e, metric))
            rows.append(Row(head, [[cells.score(metric, model.metrics.get(key)) for model in models]]))
    return Table("Every metric", [Column("Metric"), *(Column(names[model.name]) for model in models)], rows)
