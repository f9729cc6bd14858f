"""The judge for a network. No optimum is known, so it goes by the cost's own course and the state of the units."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlstudio.engine.history import Steps
from mlstudio.engine.judges.base import Ending, Judge
from mlstudio.engine.network_cost import NetworkCost
from mlstudio.learn import Array
from mlstudio.learn.network import layers_of

# Shares of the cost of a guess that ignores the features.
POOR, TINY, _LEVEL, _BOUNCE = 0.2, 0.01, 0.005, 0.05


@dataclass(frozen=True)
class Obstacle:
    cause: Literal["identical", "dead", "saturated"]
    units: int  # How many it affects.


def obstacle_at(cost: NetworkCost, theta: Array) -> Obstacle | None:
    """What keeps the hidden units from learning, if anything does."""
    hidden = layers_of(theta, cost.sizes)[:-1]
    if alike := sum(len(W) for W in hidden if len(W) > 1 and np.allclose(W, W[0], rtol=1e-9, atol=1e-12)):
        return Obstacle("identical", alike)
    slopes = [cost.activation.slope(a) for a in cost.outputs(theta, cost.X[:: 1 + len(cost.y) // 5000])[0][1:]]
    if cost.activation.can_die:
        idle = [~each.any(axis=1) for each in slopes]
    else:
        idle = [(each < 0.005).mean(axis=1) > 0.95 for each in slopes]
    if any(layer.mean() > 0.6 for layer in idle):
        return Obstacle("dead" if cost.activation.can_die else "saturated", int(sum(layer.sum() for layer in idle)))
    return None


class NetworkJudge(Judge):
    def __init__(self, cost: NetworkCost, guess_cost: float) -> None:
        self.cost, self.guess_cost, self._first_cost = cost, guess_cost or 1e-12, guess_cost

    def arrived(self, steps: Steps) -> Array:
        return np.asarray(~steps.gradients.any(axis=1))

    def arrival(self, last: Steps) -> Ending:
        return self._at_rest(last)

    def blown_up(self, steps: Steps) -> Array:
        self._first_cost = float(steps.costs[steps.numbers == 0].max(initial=self._first_cost))
        return np.asarray((steps.costs > 1e9 * self._first_cost) | (steps.costs > 1e250))

    def outlook(self, kept: Steps) -> Ending:
        last = int(kept.numbers[-1])
        if last < 200:
            return Ending("step_limit")
        costs, half = kept.costs / self.guess_cost, kept.place(last // 2)
        late, fall = costs[kept.place(last * 3 // 4) :], costs[:half].min() - costs[half:].min()
        if late.max() < TINY:
            return Ending("settled")
        # A plateau may end, and a small rate is slow to show anything: either way its fall is gathering speed.
        is_speeding_up = fall > 1.5 * (costs[: kept.place(last // 4) + 1].min() - costs[:half].min()) + 1e-6
        is_speeding_up &= costs[-1] > POOR or fall > _LEVEL / 2
        is_rough = np.quantile(late, 0.75) - late.min() > max(_BOUNCE, 2 * fall)
        if is_rough and (np.diff(late) > 0).mean() > 0.2:
            return Ending("oscillating")
        if fall > _LEVEL or is_speeding_up or costs[-1] > late.min() + TINY or fall > 0.1 * (costs[0] - costs[-1]) > 0:
            return Ending("step_limit")
        return self._at_rest(kept[-1:])

    def _at_rest(self, last: Steps) -> Ending:
        is_stuck = last.costs[0] > POOR * self.guess_cost and obstacle_at(self.cost, last.thetas[0])
        return Ending("stuck" if is_stuck else "settled")
