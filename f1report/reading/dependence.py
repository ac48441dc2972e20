"""Whether two columns of labels go together, however each is spelled."""

from typing import Any

import numpy as np
import pandas as pd

CHANCE, BEYOND_DOUBT = 4, 10


def dependence(one: Any, other: Any) -> float:
    """Pearson's chi-squared, in standard deviations from what chance gives."""
    cells = pd.DataFrame({"one": one, "other": other}).value_counts()
    rows, columns = (cells.groupby(level=side).transform("sum") for side in ("one", "other"))
    freedom = max(1, (len(np.unique(one)) - 1) * (len(np.unique(other)) - 1))
    return float((len(one) * ((cells**2 / rows / columns).sum() - 1) - freedom) / np.sqrt(2 * freedom))
