"""Log loss, for two classes: loss = −y·ln p − (1 − y)·ln(1 − p) with p = σ(z), whose derivative is p − y.

Written that way it breaks once p rounds to 0 or 1. With u = z for class 0 and u = −z for class 1,
the same loss is ln(1 + eᵘ) and the same derivative is ±eᵘ / (1 + eᵘ), and both keep all their digits.
"""

import numpy as np

from mlstudio.learn import Array
from mlstudio.learn.losses.base import ClassLoss

_SATURATED = 40.0  # Beyond this, ln(1 + eᵘ) equals u to the last digit, so eᵘ need never overflow.


def sigmoid(z: Array) -> Array:
    tail = np.exp(-np.abs(z))
    probabilities: Array = np.where(z >= 0, 1.0, tail) / (1 + tail)
    return probabilities


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


class LogLoss(ClassLoss):
    steepest = 0.25

    def predict(self, z: Array) -> Array:
        return sigmoid(z)

    def per_row(self, z: Array, y: Array) -> Array:
        u = (1 - 2 * y) * z
        losses: Array = np.maximum(u, 0) + np.log1p(np.exp(-np.abs(u)))
        return losses

    def total_and_slopes(self, z: Array, y: Array) -> tuple[float, Array]:
        signs = 1 - 2 * y
        u, beyond = signs * z, 0.0
        if u.max() > _SATURATED:
            u, beyond = np.minimum(u, _SATURATED), float(np.maximum(u - _SATURATED, 0).sum())
        odds = np.exp(u, out=u)
        one_plus_odds = 1 + odds
        total, slopes = _sum_of_logs(odds, one_plus_odds) + beyond, signs
        slopes *= odds
        slopes /= one_plus_odds
        return total, slopes

    def curvatures(self, z: Array, y: Array) -> Array:
        tail = np.exp(-np.abs(z))
        p_times_not_p: Array = tail / (1 + tail) ** 2
        return p_times_not_p

    def decide(self, z: Array, threshold: float) -> Array:
        return (z >= logit(threshold)).astype(np.intp)

    def margins(self, z: Array, y: Array) -> Array:
        leads: Array = (2 * y - 1) * z
        return leads


def _sum_of_logs(odds: Array, one_plus_odds: Array) -> float:
    """Σ ln(1 + odds). Logarithms are slow, and ln a + ln b = ln ab, so one of them serves 16 rows."""
    if len(odds) >= 512:
        products = np.multiply.reduceat(one_plus_odds, np.arange(0, len(odds), 16))
        if (total := float(np.log(products).sum())) > len(odds) / 100:
            return total
    return float(np.log1p(odds).sum())  # Also right for tiny odds, which 1 + odds would round away.
