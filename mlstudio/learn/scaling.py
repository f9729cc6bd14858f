"""The five scalings. Each measures a shift and a spread, and x then becomes (x − shift) / spread."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from mlstudio.learn import Array, words

ScalingName = Literal["zscore", "mean", "minmax", "max", "none"]


class Scaling(NamedTuple):
    title: str
    formula: str
    measure: Callable[[Array, int], tuple[Array, Array]]  # Of one column, or of each column of a matrix.
    shift: str  # Its symbol. Empty where nothing is shifted.
    spread: str


def z_score(x: Array, ddof: int) -> tuple[Array, Array]:
    mean = x.mean(axis=0)
    variance = ((x - mean) ** 2).sum(axis=0) / max(len(x) - ddof, 1)
    return mean, np.sqrt(variance)


def mean_and_range(x: Array, ddof: int) -> tuple[Array, Array]:
    return x.mean(axis=0), x.max(axis=0) - x.min(axis=0)


def min_max(x: Array, ddof: int) -> tuple[Array, Array]:
    return x.min(axis=0), x.max(axis=0) - x.min(axis=0)


def largest(x: Array, ddof: int) -> tuple[Array, Array]:
    return np.zeros(x.shape[1:]), np.abs(x).max(axis=0)


def as_it_is(x: Array, ddof: int) -> tuple[Array, Array]:
    return np.zeros(x.shape[1:]), np.ones(x.shape[1:])


SCALINGS: dict[ScalingName, Scaling] = {
    "zscore": Scaling(words("z-score"), "(x − μ) / σ", z_score, "μ", "σ"),
    "mean": Scaling(words("mean"), "(x − μ) / (max − min)", mean_and_range, "μ", "max − min"),
    "minmax": Scaling(words("min-max"), "(x − min) / (max − min)", min_max, "min", "max − min"),
    "max": Scaling(words("max"), "x / max |x|", largest, "", "max |x|"),
    "none": Scaling(words("none"), "x", as_it_is, "", ""),
}
