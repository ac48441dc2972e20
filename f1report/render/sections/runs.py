"""Runs and folds."""

from collections.abc import Iterator, Mapping, Sequence

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.results import Between, Replicate
from f1report.analysis.selection import ranked_models
from f1report.render.blocks import Block, Cell, Column, Paragraph, Row, Table
from f1report.render.charts import ranges
from f1report.render.sections import cells
from f1report.text import capital
from f1report.wording.figures import named
from f1report.wording.page import runs as words
from f1report.wording.page.common import MODEL, left_out
from f1report.wording.vocabulary import Noun

_MOST_MODELS = 10


def title(e: Evaluation) -> str:
    if not any(model.folds for model in e.models):
        return "Training runs"
    return "Runs and folds" if any(model.runs for model in e.models) else "Folds"


def blocks(e: Evaluation) -> Iterator[Block]:
    models = ranked_models(e, _MOST_MODELS)
    runs = {model.name: model.runs for model in models}
    folds = {model.name: model.folds for model in models}
    if not any(runs.values()) and not any(folds.values()):
        return
    if any(runs.values()):
        yield Paragraph(words.about_runs(e))
        yield ranges.replicates(e, runs, words.RUN)
        yield _table(e, runs, {model.name: model.between_runs for model in models}, words.RUN)
    if any(folds.values()):
        yield Paragraph(words.about_folds(e))
        yield ranges.replicates(e, folds, words.FOLD)
        yield _table(e, folds, {model.name: model.between_folds for model in models}, words.FOLD)
        yield from cells.paragraphs(*(words.pooling(e, model) for model in models))
    doubt = e.focus.doubt if e.main_comparison is None else e.main_comparison.doubt
    if doubt is not None:
        yield Paragraph(words.sources_of_doubt(e, doubt))
    yield from cells.notes(left_out(len(models), len(e.models), MODEL))


def _table(
    e: Evaluation, replicates: Mapping[str, Sequence[Replicate]], between: Mapping[str, dict[str, Between]], noun: Noun
) -> Table:
    metric = e.headline
    names = cells.model_cells(e)
    rows = []
    for name, own in replicates.items():
        values = [one.metrics[metric.key].value for one in own if one.metrics[metric.key].defined]
        if not values:
            continue
        mean, sd = between[name][metric.key]
        line = [metric.show(mean), metric.show_gap(sd), metric.show(min(values)), metric.show(max(values))]
        rows.append(Row(names[name]._replace(small=noun.count(len(own))), [list(map(Cell, line))]))
    columns = [
        Column("Model"),
        Column(capital(named(metric)), f"mean of the {noun.many}"),
        Column("Usual swing", "standard deviation" + (", in points" if metric.percent else "")),
        Column("Lowest"),
        Column("Highest"),
    ]
    return Table(noun.titles, columns, rows)
