"""What the score charts draw. Only here are scores thinned."""

import numpy as np

from f1report.analysis.results import CalibrationBin, Curves
from f1report.analysis.scoring import Scoring
from f1report.array_types import Floats

_POINTS = 70


def curves(scoring: Scoring, label: int) -> Curves | None:
    if label not in scoring.per_class:
        return None
    ranking, _ = scoring.ranking(label)
    found, alarms = np.cumsum(ranking.inside), np.cumsum(ranking.outside)
    if not found[-1] or not alarms[-1]:
        return None
    recall, precision = np.append(0, found / found[-1]), found / (found + alarms)
    # Drawn as steps, the way average precision adds them up.
    stairs = np.column_stack([recall[:-1], recall[1:]]).ravel(), np.repeat(precision, 2)
    return Curves(_thinned(np.append(0, alarms / alarms[-1]), recall), _thinned(*stairs))


def _thinned(x: Floats, y: Floats) -> tuple[tuple[float, float], ...]:
    """Points evenly spaced along the line."""
    if len(x) > _POINTS:
        along = np.append(0, np.cumsum(np.hypot(np.diff(x), np.diff(y))))
        kept = np.unique(np.append(np.searchsorted(along, np.linspace(0, along[-1], _POINTS)), len(x) - 1))
        x, y = x[kept], y[kept]
    return tuple(zip(x.tolist(), y.tolist(), strict=True))


def calibration(scoring: Scoring) -> tuple[CalibrationBin, ...]:
    if (claims := scoring.confidence_claims) is None:
        return ()
    bins = zip(claims.per_bin(claims.stated), claims.per_bin(claims.happened), claims.per_bin(1.0), strict=True)
    return tuple(CalibrationBin(stated / size, happened / size, int(size)) for stated, happened, size in bins if size)
