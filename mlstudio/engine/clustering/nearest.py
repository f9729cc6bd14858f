"""Which centre is each point's nearest? Points have one row for each feature, which lets numpy run along whole rows."""

from typing import NamedTuple

import numpy as np

from mlstudio.learn import Array
from mlstudio.pace import checkpoint

STRIP = 2048
_SURELY_LESS = 1 - 1e-12  # Scaling rounds, and must not break a tie.
_CLEAR_LEAD = 1e-11
_MOST_CANCELLING = 50


class Tally(NamedTuple):
    """How many points each centre gets, the sum of those points, and the sum of all the squared distances."""

    sizes: Array
    sums: Array
    cost: float


def squared_distances(points: Array, centre: Array) -> Array:
    total: Array = (points[0] - centre[0]) ** 2
    for feature, coordinate in zip(points[1:], centre[1:], strict=True):
        total += (feature - coordinate) ** 2
    return total


def nearest(points: Array, centres: Array) -> Array:
    """The number of each point's nearest centre; the first, in a tie."""
    labels, best = np.zeros(points.shape[1], np.uint8), squared_distances(points, centres[0])
    for label in range(1, len(centres)):
        checkpoint()
        distances = squared_distances(points, centres[label])
        labels[distances < best * _SURELY_LESS] = label
        np.minimum(best, distances, out=best)
    return labels


def closeness(points: Array, centres: Array, reach: float) -> tuple[Array, float]:
    """x·c − |c|²/2 for each centre and point, and a margin that its rounding stays well within.

    In |x − c|² = |x|² − 2x·c + |c|² all centres share |x|², so one matrix product ranks them. `reach` is at least the
    largest |x|².
    """
    lengths = (centres**2).sum(axis=1, keepdims=True)
    scores = np.empty((len(centres), points.shape[1]))
    np.matmul(centres, _strips(points), out=_strips(scores))
    scores -= lengths / 2
    return scores, _CLEAR_LEAD * (reach + lengths.max())


def _strips(matrix: Array) -> Array:
    """Its columns as a stack of narrow matrices, where they divide evenly. BLAS is quickest on those."""
    count = matrix.shape[1]
    if count <= STRIP or count % STRIP:
        return matrix[None]
    return matrix.reshape(len(matrix), -1, STRIP).swapaxes(0, 1)


def members(points: Array, centres: Array, reach: float) -> Array:
    """`nearest` as a matrix, with a 1 for each centre and point that belong together. Only close calls are measured."""
    scores, blur = closeness(points, centres, reach)
    is_best = scores >= scores.max(axis=0) - blur
    if np.count_nonzero(is_best) > points.shape[1]:
        close = np.flatnonzero(is_best.sum(axis=0, dtype=np.uint8) > 1)
        is_best[:, close] = nearest(points[:, close], centres) == np.arange(len(centres))[:, None]
    np.copyto(scores, is_best)
    return np.asarray(scores)


def tally(points: Array, centres: Array, reach: float, squares: float | None = None) -> Tally:
    """Given `squares`, which is Σ|x|², the cost follows from the sums, unless that subtraction would cost digits."""
    belongs = members(points, centres, reach)
    sizes, sums = belongs @ np.ones(points.shape[1]), (_strips(belongs) @ _strips(points).mT).sum(axis=0)
    if squares is not None:
        cost = squares - float(np.vdot(centres, 2 * sums - sizes[:, None] * centres))
        if cost > squares / _MOST_CANCELLING:
            return Tally(sizes, sums, cost)
    gaps = centres.T @ belongs
    gaps -= points
    return Tally(sizes, sums, float(np.vdot(gaps, gaps)))


def total(tallies: list[Tally]) -> Tally:
    sizes, sums, costs = zip(*tallies, strict=True)
    return Tally(np.sum(sizes, axis=0), np.sum(sums, axis=0), sum(costs))
