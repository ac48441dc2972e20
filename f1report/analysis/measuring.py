"""Every figure of one model on its own."""

from functools import cached_property

import numpy as np
import pandas as pd

from f1report.analysis.estimates import results_of
from f1report.analysis.influence import linear_spread
from f1report.analysis.jackknife import Jackknife
from f1report.analysis.patterns import PatternTable, count_rows
from f1report.analysis.results import DoNothing, Result
from f1report.analysis.scoring import Scoring
from f1report.analysis.spread import Spread
from f1report.analysis.tally import Amounts, tally
from f1report.metrics import label_metrics
from f1report.metrics.counts import value_of
from f1report.metrics.definition import LabelMetric, Metric, Terms
from f1report.metrics.overall import ACCURACY
from f1report.predictions import Model
from f1report.tasks import Task


class Measures:
    def __init__(self, task: Task, model: Model, table: PatternTable, headline: Metric) -> None:
        self.task, self.model, self.table, self.name = task, model, table, model.name
        self.patterns = table.of(model.name)
        self.whole = Jackknife(tally(task, self.patterns))
        self.segmented = {by: Jackknife(tally(task, table.of(model.name, by=by))) for by in model.rows.segments}
        self.scoring = Scoring(task, model).measure(keep=headline.key)

    @cached_property
    def result(self) -> Result:
        return results_of(self.whole, [self.scoring])[0]

    def spread(self, metric: Metric) -> Spread:
        if isinstance(metric, LabelMetric):
            return self.whole.spread(metric)
        return linear_spread(metric, [self.scoring.overall[metric.key]])

    def terms(self, example: int) -> dict[str, Terms]:
        """The numbers in each formula. A ranking metric is worked through for the example class."""
        found = {metric.key: metric.terms(self.whole.counts) for metric in label_metrics(self.task)}
        found |= {key: v.terms for key, v in (self.scoring.overall | self.scoring.per_class.get(example, {})).items()}
        return {key: {term: np.asarray(v).item() for term, v in terms.items()} for key, terms in found.items()}

    def confusion(self) -> pd.DataFrame:
        (actual, predicted), count = count_rows([self.patterns.truth, *self.patterns.answers], self.patterns.count)
        table = pd.DataFrame({"actual": actual, "predicted": predicted, "count": count}).astype(np.int64)
        return table[:0] if self.task.multilabel else table.sort_values("count", ascending=False, kind="stable")

    def do_nothing(self, f1: LabelMetric) -> tuple[DoNothing, ...]:
        """Accuracy is highest for the commonest class, and F1 for always saying yes."""
        if self.task.multilabel:
            return (self._always(None, f1),)
        commonest = int(self.whole.counts.classes.support.argmax())
        for_f1 = commonest if self.task.positive is None else self.task.positive
        return self._always(commonest, ACCURACY), self._always(for_f1, f1)

    def _always(self, answer: int | None, metric: LabelMetric) -> DoNothing:
        c = self.whole.counts
        said, support = c.label != self.task.invalid if answer is None else c.label == answer, c.classes.support
        outcomes = np.array([support * said, (c.rows - support) * said, support * ~said])
        counts = self.whole.tally.counts(Amounts(outcomes, np.array([c.rows, *[c.total(outcomes[0])] * 2])))
        value = value_of(metric.compute(counts)).item()
        return DoNothing(None if answer is None else self.task.classes[answer], metric.key, value)
