"""Simulated test sets, drawn from populations whose true scores are known."""

from dataclasses import dataclass

import numpy as np

from f1report.predictions import DecisionScore, Model, Rows, Scores
from f1report.tasks import Task


def _prior(shares):
    return np.array(shares) / np.sum(shares)


def _grouped(random, size, group_size):
    """Each row's group, and the row that it copies: its group's first for 60% of the rows, else itself."""
    groups = np.arange(size) // group_size
    return groups, np.where(random.random(size) < 0.6, groups * group_size, np.arange(size))


@dataclass(frozen=True)
class World:
    """Each class has a share and a recall. A wrong answer goes to another class in proportion to its share."""

    shares: list
    recall: object
    rows: int
    group_size: int = 1

    @property
    def prior(self):
        return _prior(self.shares)

    @property
    def task(self):
        return Task(tuple(map(str, range(len(self.shares)))), positive=0)

    def answer_odds(self, recall=None):
        recall = np.broadcast_to(self.recall if recall is None else recall, len(self.shares))
        others = self.prior * (1 - np.eye(len(recall)))
        return others / others.sum(axis=1, keepdims=True) * (1 - recall)[:, None] + np.diag(recall)

    def draw(self, random, repeats, recalls=(None,), agreement=0.5):
        """Truth, groups and each model's answers, for many test sets end to end.

        Later models copy the first one's answer on a share of the rows.
        """
        size = repeats * self.rows
        truth = random.choice(len(self.shares), size, p=self.prior)
        answers = []
        for recall in recalls:
            steps = (self.answer_odds(recall).cumsum(axis=1) + np.arange(len(self.shares))[:, None]).ravel()
            own = np.searchsorted(steps, truth + random.random(size)) - truth * len(self.shares)
            answers.append(np.where(random.random(size) < agreement, answers[0], own) if answers else own)
        if self.group_size == 1:
            return truth, None, answers
        groups, source = _grouped(random, size, self.group_size)
        return truth[source], groups, [answer[source] for answer in answers]


@dataclass(frozen=True)
class ScoredWorld:
    """Evidence for the true class is `skill` deviations higher. A `boldness` of 1 gives calibrated probabilities."""

    shares: list
    skill: float
    rows: int
    boldness: float = 1.0
    group_size: int = 1

    @property
    def task(self):
        return Task(tuple(map(str, range(len(self.shares)))), positive=0 if len(self.shares) == 2 else None)

    def models(self, random, count=1, rows=None):
        size, prior = rows or self.rows, _prior(self.shares)
        groups, source = _grouped(random, size, self.group_size)
        truth, common = random.choice(len(prior), size, p=prior), random.normal(size=(len(prior), size))
        shared = Rows(truth[source], groups=groups if self.group_size > 1 else None)
        for number in range(count):
            evidence = 0.8 * common + 0.6 * random.normal(size=common.shape)
            evidence[truth, np.arange(size)] += self.skill
            odds = (np.exp(self.skill * evidence) * prior[:, None])[:, source] ** self.boldness
            stated = odds / odds.sum(axis=0)
            dial = DecisionScore(stated[0], 0, True, 0.5) if len(prior) == 2 else None
            scores = Scores(tuple(range(len(prior))), stated, stated, decision=dial)
            yield Model(f"model {number}", shared, stated.argmax(axis=0), scores)
