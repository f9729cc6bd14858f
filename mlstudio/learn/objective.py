"""What descent walks on: a cost J(θ) and its derivatives."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from itertools import product

import numpy as np

from mlstudio.learn import Array
from mlstudio.learn.losses import Loss
from mlstudio.pace import blocks, breathe, on_all_cores


class Objective(ABC):
    work: int  # Roughly how many numbers one evaluation touches.

    @abstractmethod
    def cost_and_gradient(self, theta: Array) -> tuple[float, Array]: ...

    @abstractmethod
    def hessian(self, theta: Array) -> Array: ...

    @abstractmethod
    def costs(self, thetas: Array) -> Array:
        """The cost at each row of `thetas`."""


class DataCost(Objective):
    """J(θ) = weight · (Σ loss(θ·x, y) + Σ λⱼθⱼ² / 2). The weight is 1/m for a mean and 1 for a sum."""

    def __init__(self, loss: Loss, X: Array, y: Array, weight: float, penalty: Array) -> None:
        self.loss, self.X, self.y, self.weight, self.penalty = loss, X, y, weight, penalty
        self.shape = X.shape[1:] if loss.scores == 1 else (loss.scores, X.shape[1])
        self.work = X.size * loss.scores
        self._lambdas = np.tile(penalty, loss.scores) if penalty.any() else None
        width = max(X.shape[1], 8) * loss.scores
        self._blocks = [(X[rows], y[rows]) for rows in blocks(len(y), width, cells=3 << 16)]
        # The same product either way. `dot` starts sooner, but would copy a block that is part of a larger matrix.
        self._times: Callable[[Array, Array], Array] = np.ndarray.dot if len(self._blocks) == 1 else np.matmul
        self._weight = np.array(float(weight))

    @cached_property
    def _truths(self) -> list[tuple[Array, Array]]:
        return [(X, self.loss.truth(y)) for X, y in self._blocks]

    def cost_and_gradient(self, theta: Array) -> tuple[float, Array]:
        weights = theta if self.loss.scores == 1 else theta.reshape(self.shape)
        if len(self._blocks) == 1:
            cost, gradient = self._block(weights, *self._truths[0])
        else:
            costs, gradients = zip(*on_all_cores(lambda rows: self._block(weights, *rows), self._truths), strict=True)
            cost, gradient = sum(costs), np.sum(gradients, axis=0)
        if weights is not theta:
            gradient = gradient.ravel()
        if self._lambdas is not None:
            pull = self._lambdas * theta
            cost += float(pull.dot(theta)) / 2
            gradient += pull
        return cost * self.weight, gradient * self._weight

    def _block(self, weights: Array, X: Array, truth: Array) -> tuple[float, Array]:
        cost, slopes = self.loss.total_and_slopes(self._times(weights, X.T), truth)
        return cost, self._times(slopes, X)  # The chain rule: ∂z/∂θ is x.

    def hessian(self, theta: Array) -> Array:
        scores, terms = self.loss.scores, self.X.shape[1]
        second = np.zeros((scores, terms, scores, terms))
        for X, y in self._blocks:
            breathe()
            curvatures = self.loss.curvatures(theta.reshape(self.shape) @ X.T, y).reshape(scores, scores, -1)
            for a, b in product(range(scores), repeat=2):
                second[a, :, b] += (X.T * curvatures[a, b]) @ X
        hessian: Array = second.reshape(len(theta), -1) + np.diag(np.tile(self.penalty, scores))
        return self.weight * hessian

    def costs(self, thetas: Array) -> Array:
        totals: Array = thetas**2 @ np.tile(self.penalty, self.loss.scores) / 2
        for X, y in self._blocks:
            breathe()
            for some in blocks(len(thetas), len(y) * self.loss.scores, cells=1 << 15):
                totals[some] += self.loss.totals(thetas[some].reshape(-1, *self.shape) @ X.T, y)
        return self.weight * totals

    def of_rows(self, rows: Array | slice) -> "DataCost":
        """The same kind of cost, mean or sum, over some of the rows, with their share of the penalty."""
        y = self.y[rows]
        share = len(y) / len(self.y)
        return DataCost(self.loss, self.X[rows], y, 1.0 if self.weight == 1 else 1 / len(y), self.penalty * share)

    def compressed(self) -> "DataCost":
        """A few made-up rows with the same squared error as all the real ones, at every θ.

        Rotating the columns of [X y] changes no length, and QR rotates them into a small triangle.
        After that, a step costs the same for a million rows as for ten.
        """
        R = triangle(self.X, self.y)
        return DataCost(self.loss, R[:, :-1].copy(), R[:, -1].copy(), self.weight, self.penalty)


def triangle(X: Array, y: Array | None = None) -> Array:
    """The R of the QR factorisation of [X y], a block of rows at a time."""
    terms = X.shape[1]
    width = terms + (y is not None)
    R = np.empty((0, width))
    for rows in blocks(len(X), width, cells=max(1 << 15, 4 * width**2)):
        stacked = np.empty((len(R) + len(X[rows]), width), order="F")
        stacked[: len(R)], stacked[len(R) :, :terms] = R, X[rows]
        if y is not None:
            stacked[len(R) :, -1] = y[rows]
        R = np.asarray(np.linalg.qr(stacked, mode="r"))
    return R
