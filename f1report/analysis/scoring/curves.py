"""What the score charts draw. Only here are scores thinned."""

from dataclasses import replace

import numpy as np

from f1report.analysis.results import CalibrationBin, Curves
from f1report.analysis.scoring.scores import Scoring
from f1report.array_types import Floats

_POINTS = 70


def curves(scoring: Scoring, label: int) -> Curves | None:
    """The ROC and precision-recall curves of a class, if it has a score and the truth has both sides."""
    if label not in scoring.scores.labels:
        return None
    ranking, _ = scoring.ranking(label)
    found = np.cumsum(ranking.positives)
    false_alarms = np.cumsum(ranking.negatives)
    if not found[-1] or not false_alarms[-1]:
        return None
    recall = np.append(0, found / found[-1])
    precision = found / (found + false_alarms)
    roc = _thinned(np.append(0, false_alarms / false_alarms[-1]), recall)
    # Drawn as steps, the way average precision adds them up.
    return Curves(roc, _thinned(np.column_stack([recall[:-1], recall[1:]]).ravel(), np.repeat(precision, 2)))


def _thinned(x: Floats, y: Floats) -> tuple[tuple[float, float], ...]:
    """Points evenly spaced along the line."""
    if len(x) > _POINTS:
        along = np.append(0, np.cumsum(np.hypot(np.diff(x), np.diff(y))))
        kept = np.unique(np.append(np.searchsorted(along, np.linspace(0, along[-1], _POINTS)), len(x) - 1))
        x = x[kept]
        y = y[kept]
    return tuple(zip(x.tolist(), y.tolist(), strict=True))


def calibration(scoring: Scoring) -> tuple[CalibrationBin, ...]:
    """The bins of stated probability that hold any example. Their sizes are unweighted."""
    forecasts = scoring.confidence_forecasts
    if forecasts is None:
        return ()
    mass = forecasts.per_bin(1.0)
    stated = forecasts.per_bin(forecasts.y_prob)
    happened = forecasts.per_bin(forecasts.y_true)
    sizes = mass
    if scoring.rows.weights is not None:
        sizes = replace(forecasts, weights=forecasts.weights / scoring.rows.weights).per_bin(1.0)
    return tuple(
        CalibrationBin(float(stated[at] / mass[at]), float(happened[at] / mass[at]), round(sizes[at]))
        for at in np.flatnonzero(mass)
    )
