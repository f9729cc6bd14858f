"""A network's cost, worked out by learn/network.py in blocks of rows."""

from dataclasses import dataclass, replace

import numpy as np

from mlstudio.caching import cached_property
from mlstudio.engine.objective import DataCost, Objective
from mlstudio.learn import Array
from mlstudio.learn.activations import Activation
from mlstudio.learn.network import backward, forward, layers_of
from mlstudio.pace import blocks, checkpoint, on_all_cores


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkCost(DataCost):
    """X has no column of ones, and `lambdas` has an entry for every parameter."""

    sizes: tuple[int, ...]
    activation: Activation

    @property
    def work(self) -> int:
        return len(self.y) * len(self.lambdas) // 2

    @property
    def is_small(self) -> bool:
        return False

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return self.lambdas.shape

    @cached_property
    def strengths(self) -> Array:
        return np.asarray(self.weight * self.lambdas)

    @cached_property
    def _blocks(self) -> list[tuple[Array, Array]]:
        return [(self.X[rows], self.y[rows]) for rows in blocks(len(self.y), max(*self.sizes, 8), cells=1 << 15)]

    @np.errstate(all="ignore")
    def outputs(self, theta: Array, X: Array) -> tuple[list[Array], Array]:
        """What goes into each layer, and the scores in the shape that the loss takes."""
        inputs, z = forward(layers_of(theta, self.sizes), X, self.activation.value)
        return [a[1:] for a in inputs], z if self.loss.scores > 1 else z[0]

    @np.errstate(all="ignore")
    def trace(self, theta: Array, X: Array, y: Array) -> tuple[list[Array], Array, list[Array], Array]:
        """Forward and back: each layer's inputs, the scores, each layer's δ, and the summed gradient."""
        inputs, z, deltas, gradient = self._both_ways(theta, X, y)
        return [a[1:] for a in inputs], z, deltas, gradient

    def _both_ways(self, theta: Array, X: Array, y: Array) -> tuple[list[Array], Array, list[Array], Array]:
        layers = layers_of(theta, self.sizes)
        inputs, z = forward(layers, X, self.activation.value)
        z = z if self.loss.scores > 1 else z[0]
        errors = self.loss.slope(z, y).reshape(self.loss.scores, -1)
        return inputs, z, *backward(layers, inputs, errors, self.activation.slope)

    @np.errstate(all="ignore")
    def _sums(self, theta: Array) -> tuple[float, Array]:
        def of_block(rows: tuple[Array, Array]) -> tuple[float, Array]:
            _, z, _, gradient = self._both_ways(theta, *rows)
            return float(self.loss.value(z, rows[1]).sum()), gradient

        if len(self._blocks) == 1:
            return of_block(self._blocks[0])
        costs, gradients = zip(*on_all_cores(of_block, self._blocks), strict=True)
        return sum(costs), np.sum(gradients, axis=0)

    def hessian(self, theta: Array) -> Array:
        raise NotImplementedError("A network is never given an optimiser that needs the curvature.")

    @np.errstate(all="ignore")
    def costs(self, thetas: Array) -> Array:
        totals = self.penalty.value(thetas, self.lambdas).sum(axis=1) if self._is_penalised else np.zeros(len(thetas))
        for place, theta in enumerate(thetas):
            checkpoint()
            totals[place] += sum(self.loss.value(self.outputs(theta, X)[1], y).sum() for X, y in self._blocks)
        return np.asarray(self.weight * totals)

    def costs_in_plane(self, origin: Array, pair: list[int], places: Array) -> Array:
        return Objective.costs_in_plane(self, origin, pair, places)

    def of_rows(self, rows: Array | slice) -> "NetworkCost":
        some = super().of_rows(rows)
        return replace(self, X=some.X, y=some.y, weight=some.weight, lambdas=some.lambdas)
