"""k-means in half-steps. Step 0 places the centres, odd steps assign each point, even steps move each centre."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from mlstudio.engine.clustering.nearest import STRIP, Tally, nearest, tally, total
from mlstudio.engine.clustering.point_groups import PointGroups
from mlstudio.engine.history import Steps
from mlstudio.engine.judges.base import Ending, Judge
from mlstudio.engine.methods import Method, Step
from mlstudio.errors import InputError
from mlstudio.learn import Array
from mlstudio.learn.kmeans import first_centres
from mlstudio.pace import blocks, checkpoint, on_all_cores
from mlstudio.text import tr_n

_CELLS = 1 << 19


@dataclass(frozen=True, eq=False)
class Assignment:
    centres: Array
    sizes: Array
    means: Array  # An empty cluster has no mean, and keeps its centre.
    cost: float
    cost_after_move: float


class PreparedPoints:
    """The points, made ready to be assigned many times."""

    def __init__(self, points: Array) -> None:
        self.points = points
        self.reach = float((np.maximum(points.max(axis=1), -points.min(axis=1)) ** 2).sum())
        self._groups = PointGroups(points, self.reach) if PointGroups.pay_off(points) else None
        self._squares: dict[int, list[float]] = {}  # For each k, Σ|x|² over each of its parts.

    def parts(self, count: int, k: int) -> list[slice]:
        """Of whole strips. Fewer, larger parts leave the threads less to take turns over."""
        strips = max(_CELLS // (k + len(self.points)) // STRIP, 1)
        return list(blocks(count, cells=strips * STRIP))

    def tally(self, centres: Array) -> Tally:
        if self._groups:
            return self._groups.tally(centres)
        k = len(centres)
        parts = [self.points[:, some] for some in self.parts(self.points.shape[1], k)]
        if len(parts) <= 2:
            return tally(self.points, centres, self.reach)
        if k not in self._squares:
            self._squares[k] = on_all_cores(lambda part: float(np.square(part).sum()), parts)
        squares = self._squares[k]
        return total(on_all_cores(lambda i: tally(parts[i], centres, self.reach, squares[i]), range(len(parts))))


class KMeans(Method):
    """The state is the centres, followed by the centres that the points were last assigned to."""

    def __init__(self, prepared: PreparedPoints, k: int) -> None:
        self.prepared, self.points, self.k, self.work = prepared, prepared.points, k, prepared.points.size * k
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
        sizes, sums, cost = self.prepared.tally(centres)
        means = means_of(sizes, sums, centres)
        # Moving a centre by d to its points' mean saves each of them d², on average.
        after = cost - float(sizes @ ((means - centres) ** 2).sum(axis=1))
        if after < cost / 100:  # That subtraction has cost digits, so measure afresh.
            after = float(((self.points - means[nearest(self.points, centres)].T) ** 2).sum())
        self._latest = latest = Assignment(centres.copy(), sizes.astype(np.intp), means, float(cost), float(after))
        return latest


def means_of(sizes: Array, sums: Array, centres: Array) -> Array:
    return np.where(sizes[:, None] > 0, sums / np.maximum(sizes, 1)[:, None], centres)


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
    return take_centres(first_centres(points.T, k, seed, spread_out), k)


def take_centres(centres: Iterable[Array], k: int) -> Array:
    chosen = []
    for centre in islice(centres, k):
        checkpoint()
        chosen.append(centre)
    if len(chosen) < k:
        raise InputError(
            tr_n(
                "There are {k} centres but only {n} distinct point. Choose k = {n} or fewer.",
                "There are {k} centres but only {n} distinct points. Choose k = {n} or fewer.",
                len(chosen),
                k=k,
            )
        )
    return np.array(chosen)
