"""k-means: assign each point to its nearest centre, move each centre to the mean of its points, and repeat."""

from collections.abc import Iterator

import numpy as np

from mlstudio.learn import Array
from mlstudio.learn.shuffle import uniform


def squared_distances(points: Array, centre: Array) -> Array:
    distances: Array = ((points - centre) ** 2).sum(axis=1)
    return distances


def assign(points: Array, centres: Array) -> Array:
    """The number of each point's nearest centre. The first wins a tie, even one that rounding has blurred."""
    distances = np.array([squared_distances(points, centre) for centre in centres])
    is_nearest = distances * (1 - 1e-12) <= distances.min(axis=0)
    labels: Array = is_nearest.argmax(axis=0)
    return labels


def move(points: Array, labels: Array, centres: Array) -> Array:
    """A centre that has no points stays where it is."""
    centres = centres.copy()
    for label in np.unique(labels):
        centres[label] = points[labels == label].mean(axis=0)
    return centres


def first_centres(points: Array, k: int, seed: int, spread_out: bool) -> Iterator[Array]:
    """Up to k different points, at random. k-means++ spreads them out, by favouring points far from those so far."""
    chances, gaps = np.ones(len(points)), np.full(len(points), np.inf)
    for draw in uniform(k, seed):
        running = chances.cumsum()
        if running[-1] == 0:
            return
        centre = points[running.searchsorted(draw * running[-1], side="right")]
        yield centre
        gaps = np.minimum(gaps, squared_distances(points, centre))
        is_free = gaps > 0  # No centre stands on it yet.
        chances = gaps if spread_out else is_free.astype(float)
