"""Log loss, for two classes: loss = −y·ln p − (1 − y)·ln(1 − p) with p = σ(z), whose derivative is p − y.

Written that way it breaks once p rounds to 0 or 1. With u = z for class 0 and u = −z for class 1,
the same loss is ln(1 + eᵘ) and the same derivative is ±eᵘ / (1 + eᵘ), and both keep all their digits.
"""

from functools import lru_cache

import numpy as np

from mlstudio.learn import Array
from mlstudio.learn.losses.base import ClassLoss

_SATURATED = 40.0  # Beyond this, ln(1 + eᵘ) equals u to the last digit, so eᵘ need never overflow.
_TINY = 0.01  # A mean loss below this is made of odds whose last digits 1 + odds would round away.
_ONE = np.array(1.0)  # numpy converts a plain 1 anew at every use.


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

    def truth(self, y: Array) -> Array:
        """The sign that turns z into u."""
        return np.asarray(1.0 - 2 * y)

    def per_row(self, z: Array, y: Array) -> Array:
        u = self.truth(y) * z
        losses: Array = np.maximum(u, 0) + np.log1p(np.exp(-np.abs(u)))
        return losses

    def totals(self, z: Array, y: Array) -> Array:
        odds, beyond = _odds(self.truth(y) * z)
        totals = _sum_of_logs(_ONE + odds)
        if (tiny := totals < _TINY * len(y)).any():
            totals[tiny] = np.log1p(odds[tiny]).sum(axis=-1)
        return np.asarray(totals + beyond)

    def total_and_slopes(self, z: Array, truth: Array) -> tuple[float, Array]:
        odds, beyond = _odds(truth * z)
        one_plus_odds = _ONE + odds
        rows = len(truth)
        if rows < 512 or (total := float(_sum_of_logs(one_plus_odds))) < _TINY * rows:
            total = float(np.log1p(odds).sum())
        slopes = np.divide(odds, one_plus_odds, odds)
        slopes *= truth
        return total + float(beyond), slopes

    def curvatures(self, z: Array, y: Array) -> Array:
        tail = np.exp(-np.abs(z))
        p_times_not_p: Array = tail / (1 + tail) ** 2
        return p_times_not_p

    def decide(self, z: Array, threshold: float) -> Array:
        return (z >= logit(threshold)).astype(np.intp)

    def margins(self, z: Array, y: Array) -> Array:
        leads: Array = (2 * y - 1) * z
        return leads


def _odds(u: Array) -> tuple[Array, Array | float]:
    """eᵘ, written over u. Where u is cut down to keep that finite, the loss that was cut off comes too."""
    beyond: Array | float = 0.0
    if not u.item(u.argmax()) <= _SATURATED:
        u, beyond = np.minimum(u, _SATURATED), np.maximum(u - _SATURATED, 0).sum(axis=-1)
    return np.exp(u, u), beyond


def _sum_of_logs(values: Array) -> Array:
    """Logarithms are slow, and ln a + ln b = ln ab, so one of them serves 16 rows."""
    starts, ones = _groups_of_16(values.shape[-1])
    total: Array = np.log(np.multiply.reduceat(values, starts, -1)).dot(ones)
    return total


@lru_cache(16)
def _groups_of_16(rows: int) -> tuple[Array, Array]:
    """Where each starts, and a 1 for each: a dot product with those is numpy's quickest sum."""
    starts = np.arange(0, rows, 16)
    return starts, np.ones(len(starts))
