import numpy as np

from mlstudio.learn import Array
from mlstudio.learn.optimisers.base import Optimiser, Step


class Momentum(Optimiser):
    """Keep a share β of the last step's velocity: zigzags cancel, and steady slopes add up."""

    title = "Momentum"
    rule = r"v := \beta v + \nabla J(\theta), \quad \theta := \theta - \alpha v"
    knobs = ("beta",)
    memories = 1

    def step(self, state: Array, number: int) -> Step:
        theta, velocity = state.reshape(2, -1)
        cost, gradient = self.objective.cost_and_gradient(theta)
        velocity = self.tuning.beta * velocity + gradient
        return cost, gradient, np.concatenate([theta - self.alpha * velocity, velocity])
