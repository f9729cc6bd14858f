"""Squared error, for linear regression: loss = (z − y)² / 2, whose derivative is the error z − y."""

import numpy as np

from mlstudio.learn import Array
from mlstudio.learn.losses.base import Loss


class SquaredError(Loss):
    steepest = 1.0
    is_quadratic = True

    def predict(self, z: Array) -> Array:
        return z

    def per_row(self, z: Array, y: Array) -> Array:
        losses: Array = (z - y) ** 2 / 2
        return losses

    def total_and_slopes(self, z: Array, truth: Array) -> tuple[float, Array]:
        errors = z - truth
        return float(errors.dot(errors)) / 2, errors

    def curvatures(self, z: Array, y: Array) -> Array:
        return np.ones_like(z)
