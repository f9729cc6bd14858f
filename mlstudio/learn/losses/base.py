from abc import ABC, abstractmethod

import numpy as np

from mlstudio.learn import Array


class Loss(ABC):
    """Rows run along the last axis of z. With several scores per row, those run along the axis before it."""

    scores = 1
    steepest: float  # No row's second derivative exceeds this.
    is_quadratic = False

    @abstractmethod
    def predict(self, z: Array) -> Array: ...

    @abstractmethod
    def per_row(self, z: Array, y: Array) -> Array: ...

    def totals(self, z: Array, y: Array) -> Array:
        """The summed loss, for each of many θ."""
        return np.asarray(self.per_row(z, y).sum(axis=-1))

    def truth(self, y: Array) -> Array:
        """y in the form that `total_and_slopes` takes, worked out once instead of at every step."""
        return y

    @abstractmethod
    def total_and_slopes(self, z: Array, truth: Array) -> tuple[float, Array]:
        """The summed loss, and each row's derivative by z, in one call because they share most of their work."""

    @abstractmethod
    def curvatures(self, z: Array, y: Array) -> Array:
        """Each row's second derivative by z."""


class ClassLoss(Loss):
    """A loss whose y is the number of a class, from 0."""

    @abstractmethod
    def decide(self, z: Array, threshold: float) -> Array: ...

    @abstractmethod
    def margins(self, z: Array, y: Array) -> Array:
        """By how much the true class outscores each rival. This is linear in z, and so in θ."""
