"""Outcomes per independent unit, and the counts that follow when each unit in turn is changed.

A unit is a row, or a whole group when rows are grouped; equal rows are one unit with several copies. A slot is one
class in one part. A cell is what one unit adds to one slot. A unit touches few slots, so a metric can be worked out
again for every unit at about the cost of reading the cells once.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from f1report.analysis.patterns import Patterns, number_rows, sum_by
from f1report.array_types import Flags, Floats, Ints
from f1report.metrics.counts import Counts, Outcomes, divide
from f1report.tasks import Task


class Amounts(NamedTuple):
    outcomes: Floats  # TP, FP and FN, for each cell or slot
    sums: Floats  # rows, exact rows and summed row F1, for each unit or part

    def times(self, factor: float) -> "Amounts":
        return Amounts(self.outcomes * factor, self.sums * factor)

    def plus(self, other: "Amounts") -> "Amounts":
        return Amounts(self.outcomes + other.outcomes, self.sums + other.sums)


@dataclass(frozen=True)
class Tally:
    task: Task
    parts: int
    grouped: bool
    slot_part: Ints
    slot_label: Ints
    slot_averaged: Flags
    cell_unit: Ints
    cell_slot: Ints
    unit_part: Ints
    copies: Floats
    models: tuple[Amounts, ...]  # for each cell and unit

    @property
    def slots(self) -> int:
        return len(self.slot_label)

    @cached_property
    def cell_copies(self) -> Floats:
        return self.copies[self.cell_unit]

    def summed(self, amounts: Amounts) -> Amounts:
        """From cells and units to slots and parts."""
        return Amounts(
            _sum_each(self.cell_slot, amounts.outcomes * self.cell_copies, self.slots),
            _sum_each(self.unit_part, amounts.sums * self.copies, self.parts),
        )

    def outcomes(self, outcomes: Floats, rows: Floats | float = np.nan) -> Outcomes:
        tp, fp, fn = outcomes
        return Outcomes(tp, fp, fn, rows - tp - fp - fn, self.task.beta or 1.0)

    def counts(self, totals: Amounts) -> Counts:
        """One table per part."""
        classes = self.outcomes(totals.outcomes, totals.sums[0][self.slot_part])
        return Counts(self.task, self.slot_label, classes, self.slot_averaged, self._per_part, *totals.sums)

    def varied(self, totals: Amounts, change: Amounts) -> Counts:
        """One table per unit: the totals of its part, with that unit's change alone."""
        slot = np.concatenate([np.arange(self.slots), self.cell_slot])
        outcomes = np.concatenate([totals.outcomes, totals.outcomes[:, self.cell_slot] + change.outcomes], axis=1)

        def total(values: Floats | Flags) -> Floats:
            before, after = np.split(values.astype(np.float64, copy=False), [self.slots])
            moved = sum_by(self.cell_unit, after - before[self.cell_slot], len(self.copies))
            return self._per_part(before)[self.unit_part] + moved

        sums = totals.sums[:, self.unit_part] + change.sums
        return Counts(self.task, self.slot_label[slot], self.outcomes(outcomes), self.slot_averaged[slot], total, *sums)

    def by_slot(self) -> "Tally":
        """The same slots with one unit each, for trying a change in each class in turn."""
        each = np.arange(self.slots)
        return replace(self, cell_unit=each, cell_slot=each, unit_part=self.slot_part, copies=np.ones(self.slots))

    def _per_part(self, values: Floats | Flags) -> Floats:
        return sum_by(self.slot_part, values.astype(np.float64, copy=False), self.parts)


def tally(task: Task, patterns: Patterns) -> Tally:
    cell_unit, cell_label, models = _cells(task, patterns)
    unit_part, copies = patterns.part, patterns.count
    if patterns.group is not None:
        unit, (unit_part, _) = number_rows([patterns.part, patterns.group])
        cell_copies = copies[cell_unit]
        cell, (cell_unit, cell_label) = number_rows([unit[cell_unit], cell_label])
        models = [Amounts(_sum_each(cell, m.outcomes * cell_copies), _sum_each(unit, m.sums * copies)) for m in models]
        copies = np.ones(len(unit_part))
    # The whole test set has a slot for every class; a segment only for the classes that occur in it.
    every = np.arange(len(task.classes) if patterns.parts == 1 else 0)
    slot, (slot_part, slot_label) = number_rows(
        [np.concatenate([unit_part[cell_unit], np.zeros_like(every)]), np.concatenate([cell_label, every])]
    )
    return Tally(
        task=task,
        parts=patterns.parts,
        grouped=patterns.group is not None,
        slot_part=slot_part,
        slot_label=slot_label,
        slot_averaged=task.averaged[slot_label],
        cell_unit=cell_unit,
        cell_slot=slot[: len(cell_unit)],
        unit_part=unit_part,
        copies=copies,
        models=tuple(models),
    )


def _cells(task: Task, patterns: Patterns) -> tuple[Ints, Ints, list[Amounts]]:
    """The classes that each pattern touches, and each model's outcomes there."""
    members = [task.members(codes)[:2] for codes in (patterns.truth, *patterns.answers)]
    cell, (pattern, label) = number_rows([np.concatenate(side) for side in zip(*members, strict=True)])
    present = np.zeros((len(members), len(label)), bool)
    present[np.repeat(np.arange(len(members)), [len(position) for position, _ in members]), cell] = True
    true, size, models = present[0], len(patterns.count), []
    for said in present[1:]:
        outcomes = np.array([true & said, said & ~true, true & ~said], np.float64)
        exact = sum_by(pattern, outcomes[1] + outcomes[2], size) == 0
        tp, fp, fn = _sum_each(pattern, outcomes * task.averaged[label], size)
        row_f1 = np.nan_to_num(divide(2 * tp, 2 * tp + fp + fn))
        models.append(Amounts(outcomes, np.array([np.ones(size), exact, row_f1])))
    return pattern, label, models


def _sum_each(bins: Ints, rows: Floats, size: int = 0) -> Floats:
    return np.array([sum_by(bins, row, size) for row in rows])
