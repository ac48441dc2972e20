"""Where a model errs most, and where it got worse, among the columns that have no role, alone and in pairs.

Each candidate is tested against the other rows by a likelihood ratio under exponential tilting of the rows' own losses.
For right and wrong that is the G-test, and it keeps the long tail that weights and costs give a sum. Bonferroni's
correction covers the whole search. How it is shared out is this project's own, and was checked by simulation.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from statistics import NormalDist
from typing import Literal, NamedTuple

import numpy as np

from f1report.analysis.conditions import Conditions, conditions_of
from f1report.analysis.counting.patterns import sum_by
from f1report.analysis.results import SMALL_SEGMENT, Estimate
from f1report.array_types import Flags, Floats, Ints
from f1report.predictions import Model

MOST_SPOTS = 5
_ALPHA = 0.025  # half of what is promised, since the tails of small counts are a little heavier than the normal's
_LEAST_RATIO = 1.2  # of the two error rates; on a million rows, far less would be beyond chance
_PAIRED_COLUMNS = 20  # the most telling ones, when there are more


@dataclass(frozen=True)
class WeakSpot:
    """Error rates are weighted shares of rows that are not exactly right, or mean costs if `is_cost`."""

    model: str
    against: Literal["rest", "baseline"]
    conditions: dict[str, str]  # column -> a value, or a range such as "over 500"
    rows: int
    error_rate: float
    other_rate: float  # the model's on all other rows, or the baseline's on these
    difference: Estimate  # error_rate - other_rate, with a range that allows for the whole search
    is_cost: bool = False
    ranges: frozenset[str] = frozenset()  # the columns of numbers, whose conditions hold none of the user's text


class _Candidate(NamedTuple):
    parts: tuple[tuple[Conditions, int], ...]
    alpha: float  # its share of the allowance for false alarms
    z: float
    sharpness: float  # how many times its contrast with the other rows exceeds `z`

    @property
    def rows(self) -> Flags:
        return np.asarray(np.logical_and.reduce([column.rows(condition) for column, condition in self.parts]))

    @property
    def evidence(self) -> float:
        return float(_evidence(np.float64(self.z), np.float64(self.alpha)))

    @property
    def merit(self) -> float:
        """What candidates are ranked by. McNemar's test alone cannot tell a spot from a wider one."""
        return float(_evidence(np.float64(self.z * self.sharpness), np.float64(self.alpha)))


class _Found(NamedTuple):
    spot: WeakSpot
    rows: Flags
    evidence: float


def weak_spots(
    runs: Sequence[Model], baseline: Sequence[Model] = (), cost: Callable[[Model], Floats] | None = None
) -> tuple[WeakSpot, ...]:
    """The spots of one model, given as its runs, worst first. `cost` gives the price of each row of a run."""
    rows = runs[0].rows
    if rows.features is None:
        return ()
    baseline = [run for run in baseline if run.rows is rows and run.name != runs[0].name]
    counts = rows.examples
    columns = conditions_of(rows.features, counts, [*runs, *baseline])
    loss = cost or _is_wrong
    against_rest = _Losses(runs[0].name, np.array([loss(run) for run in runs]), None, counts, rows.weights, rows.groups)
    searches = [against_rest]
    if baseline:
        # It goes first, because that a spot is new says more than that it is weak.
        searches.insert(0, replace(against_rest, baseline=np.array([loss(run) for run in baseline])))

    kept: list[_Found] = []
    for losses in searches:
        for found in _search(losses, columns, _ALPHA / len(searches)):
            if not any(_repeats(found, other, counts) and _repeats(other, found, counts) for other in kept):
                kept.append(found)
    surest = sorted(kept, key=lambda found: -found.evidence)[:MOST_SPOTS]
    spots = [replace(found.spot, is_cost=cost is not None) for found in surest]
    return tuple(sorted(spots, key=lambda spot: -spot.difference.value))


def _is_wrong(model: Model) -> Floats:
    return np.asarray(model.y_pred != model.rows.y_true, float)


def _repeats(one: _Found, other: _Found, counts: Floats) -> bool:
    """Whether one spot lies mostly in the other, or only moves the other's ranges."""
    shared = counts[one.rows & other.rows].sum()
    if one.spot.conditions.keys() == other.spot.conditions.keys():
        return bool(shared > 0)
    return bool(shared > counts[one.rows].sum() / 2)


@dataclass(frozen=True)
class _Losses:
    """What each row costs in each run. A row whose count is 0 has been set aside."""

    name: str
    model: Floats
    baseline: Floats | None
    counts: Floats
    weights: Floats | None
    groups: Ints | None

    @cached_property
    def mass(self) -> Floats:
        return self.counts * self._weights

    @cached_property
    def terms(self) -> dict[str, Floats]:
        """What each row adds to the sums that `z` needs."""
        terms = {"rows": self.counts, "excess": self.counts * self._excess}
        if self.weights is not None:
            terms["weight squared"] = self.mass * self.weights
        if self.baseline is not None:
            terms["change"] = self.mass * self._loss
            terms["change squared"] = self.counts * (self._weights * self._loss) ** 2
        return terms

    def z(self, sums: dict[str, Floats]) -> Floats:
        """How far each candidate, given as sums of `terms`, is beyond chance if rows are independent."""
        if self.baseline is None:
            return self.contrast(sums)
        # It must be worse than the baseline, by McNemar's test, as well as have changed more than the rest.
        return np.minimum(self.contrast(sums), _ratio(sums["change"], sums["change squared"]))

    def contrast(self, sums: dict[str, Floats]) -> Floats:
        """The z of each candidate against the other rows."""
        total = self.counts.sum()
        testable = (sums["rows"] >= SMALL_SEGMENT) & (total - sums["rows"] >= SMALL_SEGMENT) & (sums["excess"] > 0)
        inside = sums["rows"][testable]
        excess = sums["excess"][testable]
        if self.weights is not None:
            # Where rows are heavier than elsewhere, their sum strays further by chance. So too for the other rows.
            whole = self.terms["weight squared"].sum()
            squares = sums["weight squared"][testable]
            share = inside / total
            variance = squares * (1 - share) ** 2 + (whole - squares) * share**2
            excess = excess * np.sqrt(whole * share * (1 - share) / variance)
        z = np.zeros(testable.shape)
        z[testable] = np.sqrt(self._deviance(excess, inside) + self._deviance(-excess, total - inside))
        return z

    def dependent_z(self, z: float, rows: Flags) -> float:
        """`z` for these rows, lowered for what the rows of a group, or of a run, have in common."""
        if self.groups is not None:
            share = self.mass[rows].sum() / self.mass.sum()
            tested = [self.terms["excess"] * (rows - share)]
            if self.baseline is not None:
                tested.append(self.terms["change"] * rows)
            for terms in tested:
                by_group = sum_by(self.groups, terms, int(self.groups.max()) + 1)
                z = min(z, float(_ratio(by_group.sum(), by_group @ by_group)))
        own, other = self.rates(rows)
        gap = own.mean() - other.mean()
        if z <= 0 or gap <= 0:
            return 0.0
        sides = [own - other] if self.baseline is None else [own, other]
        between_runs = [rates.var(ddof=1) for rates in sides if len(rates) > 1]
        if not between_runs:
            return z
        # A side with one run borrows the other's spread.
        training = np.mean(between_runs) * sum(1 / len(rates) for rates in sides)
        return float(gap / math.sqrt((gap / z) ** 2 + training))

    def rates(self, rows: Flags) -> tuple[Floats, Floats]:
        """For each run, the error rate on these rows, and the one that it is set against."""
        inside = self.mass * rows
        own = self.model @ inside / inside.sum()
        if self.baseline is not None:
            return own, self.baseline @ inside / inside.sum()
        outside = self.mass - inside
        return own, self.model @ outside / outside.sum()

    @property
    def _weights(self) -> Floats | float:
        return 1.0 if self.weights is None else self.weights

    @cached_property
    def _loss(self) -> Floats:
        """Each row's mean over the runs, less the baseline's."""
        loss: Floats = self.model.mean(axis=0)
        return loss if self.baseline is None else loss - self.baseline.mean(axis=0)

    @cached_property
    def _excess(self) -> Floats:
        return np.asarray(self._weights * (self._loss - np.average(self._loss, weights=self.mass)))

    @cached_property
    def _tilted(self) -> tuple[Floats, Floats]:
        """Mean excesses, and the signed root of the deviance that one row adds in having each."""
        # Rounding leaves few distinct values, however many weights there are.
        mantissa, exponent = np.frexp(self._excess[self.counts > 0])
        values, inverse = np.unique(np.ldexp(mantissa.round(3), exponent), return_inverse=True)
        shares = np.bincount(inverse, self.counts[self.counts > 0]) / self.counts.sum()
        values = values - shares @ values
        scale = np.abs(values).max()
        if len(values) == 1:
            return np.zeros(1), np.zeros(1)
        slopes = np.geomspace(1e-3, 1e4, 150) / scale
        tilts = np.concatenate([-slopes[::-1], slopes])
        exponents = np.outer(tilts, values)
        largest = exponents.max(axis=1)
        odds = shares * np.exp(exponents - largest[:, None])
        means = odds @ values / odds.sum(axis=1)
        divergence = tilts * means - largest - np.log(odds.sum(axis=1))
        return means, np.sign(tilts) * np.sqrt(2 * np.maximum(divergence, 0))

    def _deviance(self, excess: Floats, rows: Floats) -> Floats:
        return np.asarray(rows * np.interp(excess / rows, *self._tilted) ** 2)


def _ratio(total: Floats, squares: Floats) -> Floats:
    """A sum over the root of its squares, which has tails no heavier than the normal's."""
    return np.maximum(total, 0) / np.sqrt(np.where(squares > 0, squares, np.inf))


def _evidence(z: Floats | np.float64, alpha: Floats | np.float64) -> Floats:
    """log(alpha / p), which is above 0 beyond chance. Mills' bound stands in for p, and cannot underflow."""
    return np.asarray(np.log(alpha) + z**2 / 2 + np.log(np.maximum(z, 1) * math.sqrt(2 * math.pi)))


def _search(losses: _Losses, columns: Sequence[Conditions], alpha: float) -> list[_Found]:
    """Spots in turn. Each must stand out among the rows that the earlier ones left, so none is another's shadow."""
    spots: list[_Found] = []
    left = losses
    while len(spots) < MOST_SPOTS and left.counts.sum() >= 2 * SMALL_SEGMENT:
        for candidate in _beyond_chance(left, columns, alpha):
            found = _measured(losses, candidate)
            if found is not None and not any(_repeats(found, other, losses.counts) for other in spots):
                spots.append(found)
                left = replace(left, counts=left.counts * ~found.rows)
                break
        else:
            break
    return spots


def _beyond_chance(losses: _Losses, columns: Sequence[Conditions], alpha: float) -> list[_Candidate]:
    """The best candidate of each column and of each pair, surest first. Columns share half of alpha, pairs the rest."""
    singles = [_best(losses, [column], alpha / 2 / len(columns)) for column in columns]
    telling = sorted(np.argsort([-single.evidence for single in singles], kind="stable")[:_PAIRED_COLUMNS])
    pairs = [
        _best(losses, [columns[one], columns[other]], alpha / 2 / math.comb(len(columns), 2))
        for one, other in combinations(telling, 2)
    ]
    found = [candidate for candidate in (*singles, *pairs) if candidate.evidence > 0]
    if losses.groups is not None:
        found = [candidate._replace(z=losses.dependent_z(candidate.z, candidate.rows)) for candidate in found]
    return sorted((one for one in found if one.evidence > 0), key=lambda one: -round(one.merit, 6))


def _best(losses: _Losses, columns: Sequence[Conditions], alpha: float) -> _Candidate:
    """The surest candidate with one condition on each of one or two columns."""
    shape = [column.members.shape[1] for column in columns]
    cell = columns[0].bins if len(columns) == 1 else columns[0].bins * shape[1] + columns[1].bins
    sums = {}
    for key, terms in losses.terms.items():
        table = columns[0].members @ np.bincount(cell, terms, math.prod(shape)).reshape(shape)
        sums[key] = table if len(columns) == 1 else table @ columns[1].members.T
    shares = columns[0].shares if len(columns) == 1 else np.outer(columns[0].shares, columns[1].shares)
    z = losses.z(sums)
    contrast = z if losses.baseline is None else losses.contrast(sums)
    evidence = _evidence(z, alpha * shares)
    merit = evidence if contrast is z else np.where(evidence > 0, _evidence(contrast, alpha * shares), evidence)
    best = np.unravel_index(merit.round(6).argmax(), z.shape)
    parts = tuple(zip(columns, map(int, best), strict=True))
    return _Candidate(parts, alpha * shares[best], z[best], contrast[best] / z[best] if z[best] else 1.0)


def _measured(losses: _Losses, candidate: _Candidate) -> _Found | None:
    """The spot's figures on all rows, if it stands out there too. Its range is Miettinen's, taken from the test."""
    rows = candidate.rows
    sums = {key: terms[rows].sum(keepdims=True) for key, terms in losses.terms.items()}
    z = losses.dependent_z(losses.z(sums).item(), rows)
    critical = -NormalDist().inv_cdf(candidate.alpha)
    own, other = (float(rates.mean()) for rates in losses.rates(rows))
    if z <= critical or own < _LEAST_RATIO * other:
        return None
    gap = own - other
    margin = gap * critical / z
    spot = WeakSpot(
        model=losses.name,
        against="rest" if losses.baseline is None else "baseline",
        conditions={column.column: column.texts[condition] for column, condition in candidate.parts},
        rows=int(sums["rows"].item()),
        error_rate=_settled(own),
        other_rate=_settled(other),
        difference=Estimate(*map(_settled, (gap, gap - margin, min(gap + margin, losses.model.max())))),
        ranges=frozenset(column.column for column, _ in candidate.parts if column.numeric),
    )
    return _Found(spot, rows, candidate.evidence)


def _settled(value: float) -> float:
    """Without the last digits, which depend on the order in which rows were summed."""
    return float(f"{value:.10g}")
