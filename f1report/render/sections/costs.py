"""What mistakes cost."""

from collections.abc import Iterator

from f1report.analysis.evaluation import Evaluation
from f1report.analysis.selection import costliest_confusions, ranked_models
from f1report.metrics.costs import Costs
from f1report.render.blocks import Block, Cell, Column, Paragraph, Row, Table
from f1report.render.sections import cells
from f1report.text import capital, count, percent
from f1report.wording.facts import always
from f1report.wording.figures import per_thousand
from f1report.wording.page import costs as words
from f1report.wording.page.mistakes import confusion_name

_MOST_MODELS = 10
_MOST_CONSTANTS = 2
_MOST_MISTAKES = 6


def blocks(e: Evaluation) -> Iterator[Block]:
    costs = e.objective.costs
    if costs is None:
        return
    yield Paragraph(words.prices(e, costs))
    yield _bills(e)
    if e.focus.metrics["cost"].value > 0:
        yield Paragraph(words.dearest(e))
        yield _dearest(e, costs)


def _bills(e: Evaluation) -> Table:
    """What each model costs, and what doing nothing does."""
    names = cells.model_cells(e)
    models = ranked_models(e, _MOST_MODELS)
    constants = [floor for floor in e.focus.do_nothing if floor.metric == "cost"][:_MOST_CONSTANTS]
    dearest = max([model.metrics["cost"].value for model in models] + [floor.value for floor in constants])

    def bill(mean: float, small: str = "") -> list[list[Cell]]:
        return [[Cell(per_thousand(e, mean), small, bar=cells.bar(mean, dearest))]]

    rows = []
    for model in models:
        cost = model.metrics["cost"]
        likely = f"likely {per_thousand(e, cost.low)} to {per_thousand(e, cost.high)}" if cost.has_range else ""
        rows.append(Row(names[model.name], bill(cost.value, likely)))
    rows += [Row(Cell(capital(always(e, floor)), "no model"), bill(floor.value)) for floor in constants]
    return Table("Costs", [Column("Model"), Column("Cost", words.unit(e))], rows)


def _dearest(e: Evaluation, costs: Costs) -> Table:
    whole = e.focus.metrics["cost"].value * e.focus.total
    rows = []
    for one in costliest_confusions(e.focus, costs, _MOST_MISTAKES):
        price = costs.price(one.actual, one.predicted)
        spent = price * one.times
        share = Cell(percent(spent / whole), bar=cells.bar(spent, whole))
        line = [Cell(count(one.times)), Cell(words.price(e, price)), share]
        rows.append(Row(Cell(confusion_name(e, one.actual, one.predicted)), [line]))
    columns = [Column("Mistake"), Column("Times"), Column("Price"), Column("Share of the cost")]
    return Table("The costliest mistakes", columns, rows)
