"""The judge for regression and classification, whose costs have one valley with a known bottom."""

import numpy as np

from mlstudio.caching import cached_property
from mlstudio.engine.curvature import Curvature
from mlstudio.engine.history import Steps
from mlstudio.engine.judges.base import (
    SIX_DIGITS,
    STEP_LIMIT,
    Ending,
    Judge,
    distance_before_and_after,
    has_lately_risen,
    on_its_way,
    trend,
)
from mlstudio.engine.methods import Stepper
from mlstudio.engine.objective import DataCost
from mlstudio.engine.optimum import Optimum
from mlstudio.learn import Array
from mlstudio.learn.decay import decayed

_GROWTH = 1e9
_KNIFE_EDGE = 1 / STEP_LIMIT  # A bounce that grows or shrinks more slowly than this does neither, for our purposes.


class ConvexJudge(Judge):
    def __init__(
        self,
        stepper: Stepper,
        optimum: Optimum | None,
        curvature: Curvature,
        to_data_units: Array,
        *,
        is_unique: bool,
        y_spread: float,
    ) -> None:
        objective, rows = stepper.objective, stepper.goal.rows
        assert isinstance(objective, DataCost) and rows
        self.objective, self.optimum, self.curvature, self.stepper = objective, optimum, curvature, stepper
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
            predictions = objective.X.T / np.sqrt(len(rows.y))
            allowed = np.maximum(5 * SIX_DIGITS * y_spread, floor * np.abs(predictions).max())
            self._readings = np.hstack([self._readings, predictions])
            self._tolerances = np.hstack([self._tolerances, np.full((1, predictions.shape[1]), allowed)])
        self._loosest = float(np.linalg.norm(self._tolerances[:, :terms]))

    def arrived(self, steps: Steps) -> Array:
        if self.optimum is None:  # Once the slope is lost in rounding, further steps would be noise.
            return np.asarray(np.abs(steps.gradients).max(axis=1) < 1e-11 * self.objective.weight)
        arrived, gaps = np.zeros(len(steps), bool), self._gaps(steps.thetas)
        near = np.flatnonzero(np.einsum("ij,ij->i", gaps, gaps) <= self._loosest**2)
        if len(near) and self._can_settle:
            arrived[near] = (self._misses(gaps[near]) <= 1).all(axis=(1, 2))
        return arrived

    def arrival(self, last: Steps) -> Ending:
        if self.optimum is None:
            return Ending("no_optimum")
        return Ending("converged" if self.is_unique else "not_unique")

    def failure(self, last: Steps) -> Ending:
        return Ending("no_optimum" if self.optimum is None else "diverged")

    def blown_up(self, steps: Steps) -> Array:
        # A huge α makes log loss leap once and then bounce, so growth is measured from after the leap.
        early = steps.numbers <= 2
        self._usual_cost = float(steps.costs[early].max(initial=self._usual_cost))
        grown = ~early & (steps.costs > _GROWTH * self._usual_cost) & (steps.costs > 0)
        return np.asarray(grown | (steps.costs > 1e250))

    def outlook(self, kept: Steps) -> Ending:
        if self.optimum is None:
            return Ending("no_optimum")
        distances = np.linalg.norm(self._gaps(kept.thetas), axis=1)
        if not self._can_settle:
            return self._jittering(kept, distances)
        ending = self._theory(kept) or self._faded(kept) or trend(kept, distances)
        if ending.is_certain or len(kept) < 16:
            return ending
        is_stuck = ending.status == "stalled" or (kept.thetas[-1] == kept.thetas[-2]).all()
        # A run that has been thrown far above its start, and stays there, has not merely slowed down.
        return Ending("diverged", is_certain=False) if is_stuck and kept.costs[-1] > 2 * kept.costs[0] else ending

    @cached_property
    def _can_settle(self) -> bool:
        """Whether it would stay at the optimum. To pass through by chance is not to arrive."""
        assert self.optimum
        return bool(self._misses(self._gaps(self.stepper.jitter(self.optimum.theta))).max() <= 1)

    def _jittering(self, kept: Steps, distances: Array) -> Ending:
        ending = trend(kept, distances)
        if ending.status != "step_limit":
            return ending
        if len(kept) < 16:
            return Ending("oscillating", is_certain=False, is_still_changing=True)
        earlier, later = distance_before_and_after(kept, distances)
        if later > 30 * earlier:
            return Ending("diverged", is_certain=False, is_still_changing=True)
        return Ending("oscillating", is_certain=False, is_still_changing=not 0.8 * earlier < later < 1.5 * earlier)

    def _theory(self, kept: Steps) -> Ending | None:
        """What the curvatures foretell, if this optimiser has such a theory and the run has kept to it."""
        objective, curvature, stepper, alpha = self.objective, self.curvature, self.stepper, self.stepper.alpha
        # Far from the optimum, any other loss is taken to be a straight slope and only the penalty still bends.
        far = curvature.bound if objective.loss.is_quadratic else objective.weight * objective.lambdas.max()
        decay, at_half_rate = (stepper.convergence(curvature.values, rate) for rate in (alpha, alpha / 2))
        far_decay = stepper.convergence(np.array([far]))
        if decay is None or at_half_rate is None or far_decay is None:
            return None
        is_exact = objective.loss.is_quadratic or stepper.optimiser.follows_gradient
        if far and far_decay[0] < -_KNIFE_EDGE and is_exact:
            return Ending("diverged")
        is_too_fast = at_half_rate.min() > 50 * decay.min()
        if is_too_fast and decay.min() < _KNIFE_EDGE:
            return Ending(
                "oscillating", is_certain=is_exact, is_still_changing=bool(far and not is_exact and _is_growing(kept))
            )

        first_gap, gap = self._gaps(kept.thetas[[0, -1]])
        tolerance = self._needed_distance(curvature.directions[:, decay.argmin()])
        steps = curvature.steps_to_arrive(decay, gap, tolerance)
        is_guaranteed = stepper.optimiser.follows_gradient and alpha < curvature.alpha_limit
        if not is_guaranteed:
            is_overdue = kept.numbers[-1] > 3 * curvature.steps_to_arrive(decay, first_gap, tolerance) + 100
            if len(kept) < 16 or is_overdue or (not objective.loss.is_quadratic and has_lately_risen(kept)):
                return None
        if not objective.loss.is_quadratic and len(kept) > 1:
            # On the straight slopes far from the optimum, the run cannot travel faster than it does now.
            speed = np.linalg.norm(kept.thetas[-1] - kept.thetas[-2]) / (kept.numbers[-1] - kept.numbers[-2])
            steps = max(steps, float(np.linalg.norm(gap) / max(speed, 1e-300)))
        elif is_guaranteed:
            steps = max(steps, float(np.linalg.norm(gap) / max(alpha * np.linalg.norm(kept.gradients[-1]), 1e-300)))
        ending = on_its_way(kept.numbers[-1], steps, is_guaranteed)
        return Ending("oscillating") if ending.status == "stalled" and is_too_fast else ending

    def _faded(self, kept: Steps) -> Ending | None:
        """Stalled, if all that is left of a decaying rate adds up to too little for the valley's length."""
        stepper, curvature, now = self.stepper, self.curvature, int(kept.numbers[-1])
        decay, is_plain = stepper.tuning.decay, stepper.optimiser.follows_gradient and not stepper.shrinks
        if not (decay and is_plain and decayed(stepper.alpha, decay, now) * curvature.bound < 0.5):
            return None
        rates_left = stepper.alpha / decay * np.log((1 + decay * STEP_LIMIT) / (1 + decay * now))
        tolerance = self._needed_distance(curvature.directions[:, 0])
        # As many steps as α = 1 would take, since each divides the distance by about e to the power of the curvature.
        rates_needed = curvature.steps_to_arrive(curvature.values, self._gaps(kept.thetas[-1]), tolerance)
        return Ending("stalled", is_certain=False) if rates_needed > 2 * rates_left else None

    def _gaps(self, thetas: Array) -> Array:
        assert self.optimum
        gaps, flat = thetas - self.optimum.theta, self.optimum.flat
        return np.asarray(gaps - gaps @ flat @ flat.T if flat.size else gaps)

    def _misses(self, gaps: Array) -> Array:
        """Each reading's error, in tolerances."""
        scores, _ = self._tolerances.shape
        errors = gaps.reshape(len(gaps), scores, len(self._readings)) @ self._readings
        return np.asarray(np.abs(errors) / self._tolerances)

    def _needed_distance(self, direction: Array) -> float:
        """How near θ must come, approaching from this direction."""
        return float(np.linalg.norm(direction) / self._misses(direction[None]).max())


def _is_growing(kept: Steps) -> bool:
    return len(kept) < 16 or bool(kept.costs[len(kept) // 2 :].max() > 2 * kept.costs[: len(kept) // 2].max())
