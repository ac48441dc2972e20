"""How often each label and answer occurs in a table, which shows what an ordinary row looks like."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from f1report.reading.spelling import Matcher

_UNLIKELY = 0.002


@dataclass(frozen=True)
class LabelUse:
    counts: Mapping[str, int]  # of the true labels, or else of the first model's answers
    answers: Mapping[str, int]  # of the remaining models
    has_truth: bool
    blocks: int  # of rows, each under a header of its own

    def is_class(self, label: str) -> bool:
        """It recurs, or it is both true and predicted."""
        if self.recurs(self.counts, label):
            return True
        return bool(label) and (label in self.answers or self._among_answers.find(label) is not None)

    def is_answer(self, answer: str) -> bool:
        if self.recurs(self.answers, answer):
            return True
        return bool(answer) and (answer in self.counts or self._among_labels.find(answer) is not None)

    def recurs(self, counts: Mapping[str, int], text: str) -> bool:
        return bool(text) and counts.get(text, 0) > max(2, self.blocks)

    @cached_property
    def _among_labels(self) -> Matcher:
        return Matcher(self.counts)

    @cached_property
    def _among_answers(self) -> Matcher:
        return Matcher(self.answers)

    @cached_property
    def agree(self) -> bool:
        """Are most answers spelled as the truth is? With indices against names, no row would look like data."""
        shared = sum(count for answer, count in self.answers.items() if answer and answer in self.counts)
        return self.has_truth and 2 * shared > sum(count for answer, count in self.answers.items() if answer) > 0

    @cached_property
    def new_labels(self) -> float:
        """The share of rows."""
        new = sum(count for label, count in self.counts.items() if label and not self.is_class(label))
        return new / sum(self.counts.values())

    @cached_property
    def foreign_rows_are_unlikely(self) -> bool:
        """A row of data would need both a label that is new and an answer that is no class."""
        invalid = sum(count for answer, count in self.answers.items() if not answer or answer not in self.counts)
        return self.agree and self.new_labels * max(invalid, 1) / sum(self.counts.values()) < _UNLIKELY
