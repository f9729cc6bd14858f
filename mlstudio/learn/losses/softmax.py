"""Softmax, for three or more classes: pₖ = exp(zₖ) / Σ exp(z), loss = −ln p_y, derivative pₖ − [k = y]."""

import numpy as np

from mlstudio.learn import Array
from mlstudio.learn.losses.base import ClassLoss


class SoftmaxLoss(ClassLoss):
    steepest = 0.5

    def __init__(self, classes: int) -> None:
        self.scores, self._classes = classes, np.arange(float(classes))

    def predict(self, z: Array) -> Array:
        # Subtracting the top score changes no probability, and keeps exp from overflowing.
        weights = np.exp(z - z.max(axis=-2, keepdims=True))
        probabilities: Array = weights / weights.sum(axis=-2, keepdims=True)
        return probabilities

    def per_row(self, z: Array, y: Array) -> Array:
        return self._losses_and_slopes(z, y)[0]

    def total_and_slopes(self, z: Array, y: Array) -> tuple[float, Array]:
        losses, slopes = self._losses_and_slopes(z, y)
        return float(losses.sum()), slopes

    def curvatures(self, z: Array, y: Array) -> Array:
        p = self.predict(z)
        second: Array = p[:, None] * (np.eye(self.scores)[:, :, None] - p)
        return second

    def decide(self, z: Array, threshold: float) -> Array:
        return np.asarray(z.argmax(axis=-2))

    def margins(self, z: Array, y: Array) -> Array:
        leads: Array = (z * self._is_true(y)).sum(axis=-2, keepdims=True) - z
        return leads

    def _is_true(self, y: Array) -> Array:
        return np.asarray(self._classes[:, None] == y, float)

    def _losses_and_slopes(self, z: Array, y: Array) -> tuple[Array, Array]:
        is_true = self._is_true(y)
        behind = z - (z * is_true).sum(axis=-2, keepdims=True)
        top = behind.max(axis=-2, keepdims=True)
        # The rivals are summed apart from the true class, so a loss near 0 keeps its digits.
        rivals = np.exp(behind - top) * (1 - is_true)
        together, own = rivals.sum(axis=-2, keepdims=True), np.expm1(-top)
        losses = top + np.log1p(together + own)
        return losses.squeeze(-2), (rivals - is_true * together) / (1 + own + together)
