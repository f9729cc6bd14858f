"""The five scalings. Each turns x into (x − shift) / spread."""

from typing import Literal

import numpy as np

from mlstudio.learn import Array

Scaling = Literal["zscore", "mean", "minmax", "max", "none"]


def shift_and_spread(x: Array, low: float, high: float, scaling: Scaling, ddof: int = 0) -> tuple[float, float]:
    """`low` and `high` are the least and greatest of x, which the caller has already found."""
    match scaling:
        case "zscore":
            mean = float(x.mean())
            deviations = x - mean
            return mean, float(np.sqrt(deviations @ deviations / max(len(x) - ddof, 1)))
        case "mean":
            return float(x.mean()), high - low
        case "minmax":
            return low, high - low
        case "max":
            return 0.0, max(abs(low), abs(high))
        case "none":
            return 0.0, 1.0
