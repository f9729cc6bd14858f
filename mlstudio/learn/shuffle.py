"""Seeded chance. numpy promises PCG64's raw bits for ever, so a saved run replays on any machine."""

import numpy as np

from mlstudio.learn import Array


def uniform(count: int, *seeds: int) -> Array:
    return (np.random.PCG64(seeds).random_raw(count) >> 11) / 2.0**53


def shuffled(count: int, *seeds: int) -> Array:
    return np.argsort(uniform(count, *seeds))
