"""A neural network, and backpropagation.

A layer is a matrix W with a row for each unit: its bias, and then its weight for each input. The inputs a have a column
for each example, and a row for each unit of the layer before. Above those is a row of ones, for the bias to multiply.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from mlstudio.learn import Array
from mlstudio.learn.shuffle import uniform


def layers_of(theta: Array, sizes: Sequence[int]) -> list[Array]:
    """θ runs layer by layer, and unit by unit. `sizes` counts the inputs, each hidden layer, and the outputs."""
    layers, used = [], 0
    for before in range(len(sizes) - 1):
        units, width = sizes[before + 1], 1 + sizes[before]
        layers.append(theta[used : used + units * width].reshape(units, width))
        used += units * width
    return layers


def forward(layers: list[Array], X: Array, activate: Callable[[Array], Array]) -> tuple[list[Array], Array]:
    """What goes into each layer, and the scores z that come out of the last."""
    ones = np.ones((1, len(X)))
    inputs = [np.concatenate([ones, X.T])]
    for W in layers[:-1]:
        z = W.dot(inputs[-1])
        inputs.append(np.concatenate([ones, activate(z)]))
    return inputs, layers[-1].dot(inputs[-1])


def backward(
    layers: list[Array], inputs: list[Array], errors: Array, slope: Callable[[Array], Array]
) -> tuple[list[Array], Array]:
    """Each unit's δ = ∂loss/∂z, and the gradient summed over the examples. `errors` is the last layer's δ.

    By the chain rule, a unit's δ is the δs that it feeds, weighted, times the slope of its activation.
    """
    deltas = [errors]
    for layer in reversed(range(1, len(layers))):
        weights, a = layers[layer][:, 1:], inputs[layer][1:]  # A bias has no unit behind it.
        delta = weights.T.dot(deltas[0]) * slope(a)
        deltas = [delta, *deltas]
    gradients = [delta.dot(a.T).ravel() for delta, a in zip(deltas, inputs, strict=True)]
    return deltas, np.concatenate(gradients)


def random_start(sizes: Sequence[int], gain: float, *seeds: int) -> Array:
    """Units that start alike stay alike, so each starts at random. The more inputs it has, the smaller its weights."""
    limits = [np.full(units * (1 + inputs), gain * np.sqrt(3 / inputs)) for inputs, units in pairwise(sizes)]
    # The last layer has no activation to need the gain, and starts small, so that the network is near a plain guess.
    limits[-1] /= 3 * gain
    limit = np.concatenate(limits)
    return np.asarray(limit * (2 * uniform(len(limit), *seeds) - 1))
