"""The judge for a run that cannot be held to six digits of θ, so that only its cost can be compared with the best.

A loss with a corner hops for ever, a decaying rate calms jitter only slowly, and on a level floor many θ are the best.
"""

import numpy as np

from mlstudio.engine.history import Steps
from mlstudio.engine.judges.base import STEP_LIMIT, Ending, Judge, distance_before_and_after, is_bouncing
from mlstudio.engine.methods import Stepper
from mlstudio.learn import Array

NEAR = 1e-3  # A share of the best cost.
_ROUNDING = 1e-14


class CostJudge(Judge):
    def __init__(self, stepper: Stepper, best_cost: float, guess_cost: float, has_corner: bool) -> None:
        self.stepper, self.best_cost, self.has_corner = stepper, best_cost, has_corner
        self.allowed = NEAR * max(best_cost, NEAR * guess_cost)  # A perfect fit has no cost to take a share of.
        self._usual_cost = guess_cost

    def arrived(self, steps: Steps) -> Array:
        if self.stepper.batch_size:
            return np.zeros(len(steps), bool)
        is_best = steps.costs - self.best_cost <= 1e-10 * self.allowed
        if not self.has_corner:
            return np.asarray(is_best)
        # At a corner, a step may land on the bottom by chance, and hop off again.
        moves = self.stepper.usual_alpha() * np.abs(steps.gradients).max(axis=1)
        return np.asarray(is_best & (moves <= _ROUNDING * np.abs(steps.thetas).max(axis=1)))

    def arrival(self, last: Steps) -> Ending:
        return Ending("settled")

    def blown_up(self, steps: Steps) -> Array:
        early = steps.numbers <= 2
        self._usual_cost = float(steps.costs[early].max(initial=self._usual_cost))
        return np.asarray((~early & (steps.costs > 1e9 * self._usual_cost) & (steps.costs > 0)) | (steps.costs > 1e250))

    def outlook(self, kept: Steps) -> Ending:
        if len(kept) < 32:
            return Ending("step_limit", is_certain=False)
        gaps, decay = kept.costs - self.best_cost, self.stepper.tuning.decay
        earlier, later = distance_before_and_after(kept, gaps)
        if decay and later <= earlier and gaps[kept.place(int(kept.numbers[-1]) // 2) :].max() <= self.allowed:
            return Ending("settled")
        if is_bouncing(kept) and not decay:
            is_level = later < self.allowed or (0.9 * earlier < later < 1.5 * earlier and not self._is_drifting(kept))
            return Ending("oscillating" if is_level else "step_limit", is_certain=False)
        # The gain from one doubling of the steps, carried on to the step limit. A decaying rate gains alike in each.
        times_as_long = STEP_LIMIT / kept.numbers[-1]
        most_gain = (earlier - later) * (np.log2(times_as_long) if decay else 3 * times_as_long)
        is_too_slow = most_gain < later - self.allowed and later < 1.01 * earlier
        may_calm_down = decay * kept.numbers[-1] < 10 and is_bouncing(kept)
        return Ending("stalled" if is_too_slow and not may_calm_down else "step_limit", is_certain=False)

    def _is_drifting(self, kept: Steps) -> bool:
        """Whether the hops as a whole are still going somewhere."""
        last = int(kept.numbers[-1])
        third, fourth = kept[kept.place(last // 2) : kept.place(3 * last // 4)], kept[kept.place(3 * last // 4) :]
        drift = np.linalg.norm(fourth.thetas.mean(axis=0) - third.thetas.mean(axis=0))
        return bool(drift > np.linalg.norm(np.diff(fourth.thetas, axis=0), axis=1).mean() * 3)
