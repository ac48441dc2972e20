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
    by_highest = [words.model(model.name) for model in e.models if model.decided_by == "highest_score"]
    if by_highest:
        yield f"For {listing(by_highest, 3)}, the answer is the {words.label.one} with the highest score."
    models_by_threshold = defaultdict(list)
    for model in e.models:
        if model.decided_by == "threshold" and model.applied_threshold is not None:
            models_by_threshold[model.applied_threshold].append(words.model(model.name))
    cuts = [f"{threshold:g} for {listing(names, 3)}" for threshold, names in models_by_threshold.items()]
    if cuts:
        yield f"Answers come from a threshold on the score: {listing(cuts, 6)}."


def _weights(e: Evaluation) -> Iterator[str]:
    if e.scope.weight_column is not None:
        yield (
            f"Counts are sums of the weights in {quoted(e.scope.weight_column)}, scaled up to average 1 if they "
            "are smaller. Ranges rest on the rows themselves."
        )
