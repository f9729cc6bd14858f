"""Softmax, for three or more classes: pₖ = exp(zₖ) / Σ exp(z), loss = −ln p_y, derivative pₖ − [k = y]."""

import numpy as np

from mlstudio.learn import Array
from mlstudio.learn.losses.base import ClassLoss


class SoftmaxLoss(ClassLoss):
    steepest = 0.5

    def __init__(self, classes: int) -> None:
        self.scores = classes

    def predict(self, z: Array) -> Array:
        # Subtracting the top score changes no probability, and keeps exp from overflowing.
        weights = np.exp(z - z.max(axis=-2, keepdims=True))
        probabilities: Array = weights / weights.sum(axis=-2, keepdims=True)
        return probabilities

    def truth(self, y: Array) -> Array:
        """Where each row's true class is, with the classes' scores laid end to end."""
        return np.asarray(y.astype(np.intp) * len(y) + np.arange(len(y)))

    def per_row(self, z: Array, y: Array) -> Array:
        return self._losses_and_slopes(z, self.truth(y))[0]

    def total_and_slopes(self, z: Array, truth: Array) -> tuple[float, Array]:
        losses, slopes = self._losses_and_slopes(z, truth)
        return float(np.add.reduce(losses)), slopes

    def curvatures(self, z: Array, y: Array) -> Array:
        p = self.predict(z)
        second: Array = p[:, None] * (np.eye(self.scores)[:, :, None] - p)
        return second

    def decide(self, z: Array, threshold: float) -> Array:
        return np.asarray(z.argmax(axis=-2))

    def margins(self, z: Array, y: Array) -> Array:
        leads: Array = _end_to_end(z).take(self.truth(y), -1)[..., None, :] - z
        return leads

    def _losses_and_slopes(self, z: Array, truth: Array) -> tuple[Array, Array]:
        behind = z - np.maximum.reduce(z, -2, keepdims=True)
        weights = np.exp(behind, order="C")
        # The rivals are summed apart from the true class, so a loss near 0 keeps its digits.
        cells = _end_to_end(weights)
        own, cells[..., truth] = cells.take(truth, -1), 0
        rivals = np.add.reduce(weights, -2)
        cells[..., truth] = -rivals
        weights /= (own + rivals)[..., None, :]
        return np.log1p(own - 1 + rivals) - _end_to_end(behind).take(truth, -1), weights


def _end_to_end(z: Array) -> Array:
    return z.reshape(*z.shape[:-2], -1)
