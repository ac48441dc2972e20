"""Student's t distribution, which NumPy and the standard library lack."""

import numpy as np


def critical_t(tail: float, degrees: float) -> float:
    """The t above which this share of the distribution lies, to four digits, for any degrees of freedom from 1 up.

    With t = sqrt(degrees) / tan(angle), the angle's density is proportional to sin(angle) ** (degrees - 1).
    """
    t = np.sinh(np.linspace(30, 0, 30_000))
    angle = np.arctan2(np.sqrt(degrees), t)
    density = np.sin(angle) ** (degrees - 1)
    area = np.cumsum(np.diff(angle) * (density[1:] + density[:-1]))
    return float(np.interp(tail, area / area[-1] / 2, t[1:]))
