"""The judge for regression and classification, whose costs have one valley with a known bottom."""

import numpy as np

from mlstudio.learn import Array
from mlstudio.learn.curvature import Curvature
from mlstudio.learn.history import Steps
from mlstudio.learn.judge import SIX_DIGITS, STEP_LIMIT, Ending, Judge, has_lately_risen, on_its_way, trend
from mlstudio.learn.objective import DataCost
from mlstudio.learn.optimum import Optimum

_GROWTH = 1e9
_KNIFE_EDGE = 1 / STEP_LIMIT  # A bounce that grows or shrinks more slowly than this does neither, for our purposes.


class ConvexJudge(Judge):
    def __init__(
        self,
        objective: DataCost,
        optimum: Optimum | None,
        curvature: Curvature,
        to_data_units: Array,
        batch_alpha: float | None,
        is_unique: bool,
        y_spread: float,
        rows: int,
    ) -> None:
        """`batch_alpha` is None for every optimiser but batch descent: the theory of the limit is only about that."""
        self.objective, self.optimum, self.curvature, self.batch_alpha = objective, optimum, curvature, batch_alpha
        self.is_unique = is_unique
        self._usual_cost = objective.weight * float(objective.y @ objective.y)
        if optimum is None:
            return
        # θ must be right to six digits both as descent sees it and in the data's units.
        terms = len(to_data_units)
        self._readings = np.vstack([np.eye(terms), to_data_units]).T
        best = optimum.theta.reshape(-1, terms)
        natural = np.sqrt(2 * optimum.cost / curvature.bound) if objective.loss.is_quadratic else curvature.bound**-0.5
        rounding = min(curvature.condition, 1e6) * 4e-15 * np.abs(best).max()
        # A parameter whose best value is 0 has no digits to agree with, so it is compared with the others.
        floor = 1e-9 * np.abs(best[:, 1:]).max(initial=0) + 1e-12 * natural + rounding or 1e-12
        self._tolerances = np.maximum(SIX_DIGITS * np.abs(best @ self._readings), floor * np.abs(self._readings).max(0))
        if objective.loss.is_quadratic:
            # Where y is far from 0, six digits of θ₀ can be coarser than all that y varies. So predictions count too.
            predictions = objective.X.T / np.sqrt(rows)
            allowed = np.maximum(5 * SIX_DIGITS * y_spread, floor * np.abs(predictions).max())
            self._readings = np.hstack([self._readings, predictions])
            self._tolerances = np.hstack([self._tolerances, np.full((1, predictions.shape[1]), allowed)])
        self._loosest = float(np.linalg.norm(self._tolerances[:, :terms]))

    def arrived(self, steps: Steps) -> Array:
        if self.optimum is None:  # Once the slope is lost in rounding, further steps would be noise.
            return np.asarray(np.abs(steps.gradients).max(axis=1) < 1e-11 * self.objective.weight)
        arrived, gaps = np.zeros(len(steps), bool), self._gaps(self.optimum, steps)
        near = np.flatnonzero(np.einsum("ij,ij->i", gaps, gaps) <= self._loosest**2)
        arrived[near] = (self._misses(gaps[near]) <= 1).all(axis=(1, 2))
        return arrived

    def arrival(self, last: Steps) -> Ending:
        return Ending("no_optimum" if self.optimum is None else "converged" if self.is_unique else "not_unique")

    def failure(self, last: Steps) -> Ending:
        return Ending("no_optimum" if self.optimum is None else "diverged")

    def blown_up(self, steps: Steps) -> Array:
        # A huge α makes log loss leap once and then bounce, so growth is measured from after the leap.
        early = steps.numbers <= 2
        self._usual_cost = float(steps.costs[early].max(initial=self._usual_cost))
        grown = ~early & (steps.costs > _GROWTH * self._usual_cost) & (steps.costs > 0)
        return np.asarray(grown | (steps.costs > 1e250))

    def outlook(self, kept: Steps) -> Ending:
        optimum, alpha = self.optimum, self.batch_alpha
        if optimum is None:
            return Ending("no_optimum")
        if alpha is not None and (certain := self._theory(optimum, alpha, kept)):
            return certain
        gaps = self._gaps(optimum, kept)
        return trend(kept, np.linalg.norm(gaps, axis=1), self._needed_distance(gaps[-1]))

    def _theory(self, optimum: Optimum, alpha: float, kept: Steps) -> Ending | None:
        objective, curvature = self.objective, self.curvature
        # Far from the optimum, log loss is a straight slope and only the penalty still bends.
        far_curvature = curvature.bound if objective.loss.is_quadratic else objective.weight * objective.penalty.max()
        if alpha * far_curvature - 2 > _KNIFE_EDGE:
            return Ending("diverged")
        if alpha * curvature.values[-1] - 2 > -_KNIFE_EDGE:
            return Ending("oscillating")
        is_guaranteed = alpha < curvature.alpha_limit
        if not is_guaranteed and (len(kept) < 16 or has_lately_risen(kept)):
            return None
        gap = self._gaps(optimum, kept[-1:])[0]
        slowest = curvature.directions[:, 0 if alpha <= curvature.fastest_alpha else -1]
        steps = curvature.steps_to_arrive(alpha, gap, self._needed_distance(slowest))
        # Below the limit the gradient never grows, so the run cannot travel faster than it does now.
        steps = max(steps, float(np.linalg.norm(gap) / max(alpha * np.linalg.norm(kept.gradients[-1]), 1e-300)))
        ending = on_its_way(kept.numbers[-1], steps, is_guaranteed)
        is_slow_bounce = 2 - alpha * curvature.values[-1] < alpha * curvature.values[0] / 100
        return Ending("oscillating") if ending.status == "stalled" and is_slow_bounce else ending

    def _gaps(self, optimum: Optimum, steps: Steps) -> Array:
        gaps: Array = steps.thetas - optimum.theta
        return gaps - gaps @ optimum.flat @ optimum.flat.T if optimum.flat.size else gaps

    def _misses(self, gaps: Array) -> Array:
        """Each reading's error, in tolerances."""
        scores, _ = self._tolerances.shape
        errors = gaps.reshape(len(gaps), scores, len(self._readings)) @ self._readings
        return np.asarray(np.abs(errors) / self._tolerances)

    def _needed_distance(self, direction: Array) -> float:
        """How near θ must come, approaching from this direction."""
        return float(np.linalg.norm(direction) / self._misses(direction[None]).max())
