"""How far a value may be from the truth. Every interval is Wilson's, on an effective number of examples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from f1report.analysis.patterns import sum_by
from f1report.array_types import Flags, Floats, Ints
from f1report.metrics.counts import Share, divide

ALPHA = 0.05


def critical_z(comparisons: int = 1) -> float:
    return -NormalDist().inv_cdf(ALPHA / 2 / comparisons)


@dataclass(frozen=True)
class Spread:
    """Values, each with a share and a size for its lower and for its upper bound. A NaN size means no interval."""

    value: Floats
    share: Floats  # two rows: lower, upper
    size: Floats
    weight: float = 1.0
    range: tuple[float, float] = (0.0, 1.0)

    def __getitem__(self, chosen: Ints | Flags) -> "Spread":
        return replace(self, value=self.value[chosen], share=self.share[:, chosen], size=self.size[:, chosen])

    @staticmethod
    def joined(spreads: Sequence["Spread"]) -> "Spread":
        value, share, size = (np.hstack([getattr(s, part) for s in spreads]) for part in ("value", "share", "size"))
        return replace(spreads[0], value=value, share=share, size=size)

    def withheld(self, where: Flags) -> "Spread":
        return replace(self, size=np.where(where, np.nan, self.size))

    def bounds(self) -> tuple[Floats, Floats]:
        return self._scaled(_wilson(self.share, self.size, critical_z() * _SIDES))

    def tail_bounds(self, z: Floats | float) -> tuple[Floats, Floats]:
        """Bounds that hold far out in the tails, where a correction for many comparisons needs them.

        There Wilson's is too short towards the nearer end of the scale, and the arcsine bound towards the other.
        """
        # An estimate of bias is too rough to trust out here, so it may only widen the bounds.
        level = (self.value - self.range[0]) / (self.range[1] - self.range[0])
        raw = level / (self.weight - (self.weight - 1) * level)
        share = np.array([np.minimum(self.share[0], raw), np.maximum(self.share[1], raw)])
        share = np.clip(share + _SIDES * 0.5 / self.size, 0, 1)
        angle = np.arcsin(np.sqrt(share)) + _SIDES * z / (2 * np.sqrt(self.size))
        both = np.array([_wilson(share, self.size, z * _SIDES), np.sin(np.clip(angle, 0, np.pi / 2)) ** 2])
        return self._scaled(np.array([both[:, 0].min(axis=0), both[:, 1].max(axis=0)]))

    def _scaled(self, shares: Floats) -> tuple[Floats, Floats]:
        least, most = self.range
        low, high = least + (most - least) * self.weight * shares / (1 + (self.weight - 1) * shares)
        return np.minimum(low, self.value), np.maximum(high, self.value)


_SIDES = np.array([[-1.0], [1.0]])


def _wilson(share: Floats, size: Floats, z: Floats) -> Floats:
    pull = z**2 / size
    bound = (share + pull / 2 + z * np.sqrt((share * (1 - share) + pull / 4) / size)) / (1 + pull)
    return np.clip(bound, 0, 1)


def few_units_factor(units: Floats) -> Floats:
    """How much to enlarge a variance estimated from few units. It follows Student's t, from five units up."""
    return units / np.maximum(units - 3.5, 0.5)


def share_spread(whole: Share, each: Share, bins: Ints, copies: Floats, grouped: bool) -> Spread:
    """For a share. With independent rows the size is hits + misses, which gives the textbook Wilson interval."""
    trials, unit_trials, size = whole.hits + whole.misses, each.hits + each.misses, len(whole.hits)
    share = np.clip(divide(whole.hits, trials), 0, 1)
    scatter = sum_by(bins, copies * (each.hits - share[bins] * unit_trials) ** 2, size)
    clump = divide(sum_by(bins, copies * unit_trials**2, size), trials)
    # Rows per independent row. Where mistakes are too few to tell, it leans to the worst case: a unit errs as one.
    doubt = clump / 2 if grouped else 0.5
    design = (scatter + clump * doubt) / (trials * share * (1 - share) + doubt)
    if grouped:
        design = np.clip(design * few_units_factor(divide(trials, clump)), np.minimum(clump, 1), clump)
    return Spread(whole.value, np.array([share, share]), np.array([trials / design] * 2), whole.weight)


def variance_spread(value: Floats, variance: Floats, bias: Floats, steps: Floats, range: tuple[float, float]) -> Spread:
    """For any other value. `bias` and `steps` have a row for the lower bound and one for the upper.

    A step is the furthest that one more example could move the value that way. Allowing for it keeps the interval
    open when a small class happens to have no mistakes.
    """
    least, width = range[0], range[1] - range[0]
    share, steps = np.clip((value - bias - least) / width, 0, 1), steps / width
    moved = np.clip(share + _SIDES * steps, 0, 1)
    mixed = np.maximum(moved * (1 - moved), np.where((moved == 0) | (moved == 1), share * (1 - share), 0))
    size = divide(mixed, variance / width**2 + steps**2)
    # A bound with nowhere to go is the value itself, whatever the size.
    size = np.where(size > 0, size, np.where(size[::-1] > 0, size[::-1], np.nan))
    return Spread(value, share, size, range=range)
