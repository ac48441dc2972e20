"""What mistakes cost."""

from f1report.analysis.evaluation import Evaluation
from f1report.metrics.costs import Costs
from f1report.text import capital, listing, money
from f1report.wording.figures import COSTED_ROWS, named
from f1report.wording.page.common import answer_name, subject
from f1report.wording.vocabulary import Vocabulary


def prices(e: Evaluation, costs: Costs) -> str:
    """The prices that were given, and what is made of them."""
    words = Vocabulary(e)
    if costs.miss is not None and costs.false_alarm is not None:
        given = f"A miss costs {price(e, costs.miss)}, and a false alarm {price(e, costs.false_alarm)}."
    else:
        rules = [f"{_mistake(e, *pair)} costs {price(e, value)}" for pair, value in costs.prices.items()]
        given = f"{capital(listing(rules, 6))}. A mistake with no price costs {price(e, 1)}."
    return (
        f"{given} A model’s {named(e.metrics['cost'])} is the price of all its mistakes, "
        f"shared out over the {words.row.many}. Lower is better."
    )


def price(e: Evaluation, value: float) -> str:
    return money(value, e.objective.costs.currency if e.objective.costs else "")


def unit(e: Evaluation) -> str:
    return f"per {Vocabulary(e).row.count(COSTED_ROWS)}"


def dearest(e: Evaluation) -> str:
    return f"The mistakes that cost {subject(e)} most:"


def _mistake(e: Evaluation, actual: int | None, predicted: int | None) -> str:
    if actual is None:
        return "any other mistake" if predicted is None else f"wrongly answering {answer_name(e, predicted)}"
    if predicted is None:
        return f"missing {answer_name(e, actual)}"
    return f"taking {answer_name(e, actual)} for {answer_name(e, predicted)}"
