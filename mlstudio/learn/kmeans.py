"""k-means in half-steps. Step 0 places the centres, odd steps assign each point, even steps move each centre."""

from dataclasses import dataclass

import numpy as np

from mlstudio.errors import InputError
from mlstudio.learn import Array
from mlstudio.learn.history import Steps
from mlstudio.learn.judge import Ending, Judge
from mlstudio.learn.optimisers.base import Method, Step
from mlstudio.learn.shuffle import uniform
from mlstudio.pace import blocks, breathe, on_all_cores

_SURELY_LESS = 1 - 1e-12  # Scaling rounds, and must not break a tie.


def squared_distances(points: Array, centre: Array) -> Array:
    """Points have one row for each feature, which lets numpy run along whole rows."""
    total: Array = (points[0] - centre[0]) ** 2
    for feature, coordinate in zip(points[1:], centre[1:], strict=True):
        total += (feature - coordinate) ** 2
    return total


def nearest(points: Array, centres: Array) -> tuple[Array, Array]:
    """Each point's nearest centre (the first, in a tie) and its squared distance."""
    labels, best = np.zeros(points.shape[1], np.uint8), squared_distances(points, centres[0])
    for label in range(1, len(centres)):
        distances = squared_distances(points, centres[label])
        np.maximum(labels, (distances < best * _SURELY_LESS).view(np.uint8) * np.uint8(label), out=labels)
        np.minimum(best, distances, out=best)
    return labels, best


def _tally(points: Array, centres: Array) -> tuple[list[int], Array, float]:
    """How many of these points each centre gets, their sum, and the cost."""
    labels, distances = nearest(points, centres)
    members = labels == np.arange(len(centres), dtype=np.uint8)[:, None]
    return [int(np.count_nonzero(member)) for member in members], members.astype(float) @ points.T, distances.sum()


@dataclass(frozen=True, eq=False)
class Assignment:
    centres: Array
    sizes: Array
    means: Array  # An empty cluster has no mean, and keeps its centre.
    cost: float
    cost_after_move: float


class KMeans(Method):
    """The state is the centres, followed by the centres that the points were last assigned to."""

    def __init__(self, points: Array, k: int) -> None:
        self.points, self.k, self.work = points, k, points.size * k
        self._latest: Assignment | None = None

    def begin(self, theta: Array) -> Array:
        return np.concatenate([theta, theta])

    def step(self, state: Array, number: int) -> Step:
        centres, owners = state.reshape(2, self.k, -1)
        assignment = self.assign(owners)
        gradient = 2 * assignment.sizes[:, None] * (centres - assignment.means)
        cost = assignment.cost_after_move if number and number % 2 == 0 else assignment.cost
        following = [assignment.means, owners] if number % 2 else [centres, centres]
        return cost, gradient.ravel(), np.concatenate(following).ravel()

    def assign(self, centres: Array) -> Assignment:
        latest = self._latest
        if latest is not None and np.array_equal(latest.centres, centres):
            return latest
        parts = list(blocks(self.points.shape[1], self.k, cells=1 << 18))
        tallies = on_all_cores(lambda some: _tally(self.points[:, some], centres), parts)
        sizes, sums, cost = (np.sum(totals, axis=0) for totals in zip(*tallies, strict=True))
        means = np.where(sizes[:, None] > 0, sums / np.maximum(sizes, 1)[:, None], centres)
        # Moving a centre by d to its points' mean saves each of them d², on average.
        after = cost - float(sizes @ ((means - centres) ** 2).sum(axis=1))
        if after < cost / 100:  # That subtraction has cost digits, so measure afresh.
            after = float(((self.points - means[nearest(self.points, centres)[0]].T) ** 2).sum())
        self._latest = latest = Assignment(centres.copy(), sizes, means, float(cost), float(after))
        return latest


class KMeansJudge(Judge):
    def __init__(self, method: KMeans) -> None:
        self.method = method

    def arrived(self, steps: Steps) -> Array:
        """An assignment has left every centre at its points' mean, or a move has had nothing to move."""
        at_means = ~steps.gradients.any(axis=1) & (steps.thetas == steps.states[:, steps.size :]).all(axis=1)
        return np.asarray(at_means & (steps.numbers > 0))

    def outlook(self, kept: Steps) -> Ending:
        centres = kept.thetas[-1].reshape(self.method.k, -1)
        is_settled = kept.numbers[-1] > 0 and np.array_equal(self.method.assign(centres).means, centres)
        return Ending("converged" if is_settled else "step_limit")


def choose_centres(points: Array, k: int, seed: int, spread_out: bool) -> Array:
    """k different points. k-means++ spreads them out, by favouring points far from those already chosen."""
    chances, gaps, chosen = np.ones(points.shape[1]), np.full(points.shape[1], np.inf), list[Array]()
    for luck in uniform(k, seed):
        breathe()
        running = np.cumsum(chances)
        if running[-1] == 0:
            found = f"{len(chosen)} distinct point{'s' * (len(chosen) != 1)}"
            raise InputError(f"There are {k} centres but only {found}. Choose k = {len(chosen)} or fewer.")
        chosen.append(points[:, np.searchsorted(running, luck * running[-1], side="right")])
        gaps = np.minimum(gaps, squared_distances(points, chosen[-1]))
        chances = gaps if spread_out else np.sign(gaps)
    return np.array(chosen)
