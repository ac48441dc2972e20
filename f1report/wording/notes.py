"""Notes on how the data was read and how answers were decided."""

from collections import defaultdict
from collections.abc import Iterator

from f1report.analysis.evaluation import Evaluation
from f1report.text import listing, quoted
from f1report.wording.vocabulary import Vocabulary


def notes(e: Evaluation) -> list[str]:
    return [*e.notes, *_decided_from_scores(e), *_weights(e)]


def _decided_from_scores(e: Evaluation) -> Iterator[str]:
    words = Vocabulary(e)
    models_by_rule = defaultdict(list)
    for model in e.models:
        if model.decided_by == "highest_score":
            models_by_rule[f"the answer is the {words.label.one} with the highest score"].append(model.name)
        elif model.decided_by == "threshold" and model.applied_threshold is not None:
            models_by_rule[f"answers come from a threshold of {model.applied_threshold:g} on the score"].append(
                model.name
            )
    for rule, names in models_by_rule.items():
        yield f"For {listing(map(words.model, names), 3)}, {rule}."


def _weights(e: Evaluation) -> Iterator[str]:
    if e.scope.weight_column is not None:
        yield (
            f"Counts are sums of the weights in {quoted(e.scope.weight_column)}, scaled up to average 1 if they "
            "are smaller. Ranges rest on the rows themselves."
        )
