"""How the data was read, and the single rows of --examples."""

from f1report.analysis.evaluation import Evaluation
from f1report.predictions import Origin
from f1report.text import listing, quoted
from f1report.version import VERSION
from f1report.wording.page.common import sentences
from f1report.wording.vocabulary import Vocabulary

HOLDS_ROWS = "This report holds row-level data."


def about_examples(e: Evaluation) -> str:
    return (
        f"Single {Vocabulary(e).row.many} that a model got wrong, spread over its main kinds of mistake. "
        "A confident mistake is often a wrong label."
    )


def columns_used(origin: Origin) -> str:
    roles = (f"{role}: {listing((quoted(name, 40) for name in names), 4)}" for role, names in origin.columns.items())
    return "; ".join(roles)


def about_classes(e: Evaluation) -> str:
    words = Vocabulary(e)
    positive = ""
    if e.positive is not None:
        positive = f"The positive class is {quoted(e.positive)}."
    elif e.task.name == "binary":
        positive = "If the aim is to find one of the two, name it with --positive."
    excluded = f"Left out of the averages: {listing(map(quoted, e.excluded))}." if e.excluded else ""
    return sentences(
        f"There {'is' if len(e.task.classes) == 1 else 'are'} {words.label.count(len(e.task.classes))}.",
        positive,
        excluded,
    )


def methods(e: Evaluation) -> list[str]:
    """How the ranges and tests were made."""
    found = [_ranges(e), _tests(e)]
    if e.focus.segments and e.positive is None:
        found.append(
            f"When a segment is set against the rest, both are averaged over its own {Vocabulary(e).label.many}."
        )
    return [*filter(None, found), f"Made with f1report {VERSION}."]


def _ranges(e: Evaluation) -> str:
    row = Vocabulary(e).row
    return sentences(
        "Shares have Wilson intervals.",
        f"Averages use the jackknife, which leaves out each {'group' if e.grouped else row.one} in turn.",
        f"Every range allows for the {row.many} of a group being alike." if e.grouped else "",
        "Weights are not counts: uneven ones widen the ranges." if e.scope.weight_column else "",
        "An undefined value counts as 0 in an average.",
    )


def _tests(e: Evaluation) -> str:
    paired = [comparison.paired for comparison in e.comparisons]
    test = "McNemar’s" if e.headline.key == e.segment_metric.key else "DeLong’s"
    return sentences(
        f"Models on the same rows are compared row by row, by a test that extends {test}." if any(paired) else "",
        "" if all(paired) else "Models on different rows are compared by Newcombe’s method.",
        "The tests add the variance between trainings." if any(c.covers_training for c in e.comparisons) else "",
    )
