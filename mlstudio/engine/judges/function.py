"""The judge for a typed function, which may have many minima, saddles, edges or no floor at all."""

import numpy as np

from mlstudio.engine.calculus import TypedFunction, in_order
from mlstudio.engine.curvature import curvature_at
from mlstudio.engine.history import Steps
from mlstudio.engine.judges.base import SIX_DIGITS, Ending, Judge, is_bouncing, on_its_way, trend
from mlstudio.engine.methods import Stepper
from mlstudio.learn import Array

_FAR = 1e15
_STRIDES = 2.0 ** (np.arange(-120, 250) / 4)
_COMPASS = np.linspace(0, 2 * np.pi, 64, endpoint=False)


class FunctionJudge(Judge):
    def __init__(self, function: TypedFunction, start: Array, stepper: Stepper) -> None:
        self.function, self.stepper = function, stepper
        self._reach = _FAR * (1 + float(np.abs(start).max()))
        with np.errstate(all="ignore"):
            cost, gradient = function.cost_and_gradient(start)
            self._first_cost = cost
            self._ceiling = min(cost + 1e7 * (abs(cost) + np.abs(gradient).max() * self._reach / _FAR), 1e250)

    def arrived(self, steps: Steps) -> Array:
        """Slope over curvature is the distance to the level point, so that is what must be small."""
        bends, axes = np.linalg.eigh(np.nan_to_num(self.function.hessian(steps.thetas), posinf=0, neginf=0))
        slopes = np.abs(np.einsum("ij,ijk->ik", steps.gradients, axes))
        steepest = np.abs(bends).max(axis=1, keepdims=True)
        rounding = 1e-14 * np.einsum("ij,ijk->ik", np.abs(steps.gradients), np.abs(axes))
        near = slopes <= np.maximum(_tolerance(steps.thetas)[:, None] * np.abs(bends), rounding)
        # On a ridge, the least sideways slope is enough to slide off later.
        slides = (bends < -1e-9 * steepest) & (slopes > rounding)
        if self.stepper.optimiser.follows_gradient:
            near &= ~slides & ((self.stepper.alpha * bends < 2) | (slopes == 0))
        return np.asarray(near.all(axis=1))

    def arrival(self, last: Steps) -> Ending:
        """Look outwards in every direction, until f first changes by more than rounding."""
        theta, cost, gradient = last.thetas[0], last.costs[0], last.gradients[0]
        axes = np.linalg.eigh(np.nan_to_num(self.function.hessian(theta), posinf=0, neginf=0)).eigenvectors.T
        ring = np.vstack(
            [
                np.column_stack([np.cos(_COMPASS), np.sin(_COMPASS)])[:: 32 if len(theta) == 1 else 1, : len(theta)],
                axes,
                -axes,
            ]
        )
        moves = np.geomspace(30 * _tolerance(theta), 0.3 * max(np.abs(theta).max(), 1), 24)[:, None, None] * ring
        changes = self.function.costs((theta + moves).reshape(-1, len(theta))).reshape(moves.shape[:2]) - cost
        is_real = np.abs(changes) > 1e-14 * abs(cost) + np.abs(gradient).max() * np.abs(moves).sum(axis=2)
        first = np.where(is_real.any(axis=0), changes[is_real.argmax(axis=0), np.arange(len(ring))], 0)
        if (first < 0).any() or self._falls_along_a_bend(theta, cost):
            return Ending("saddle")
        # Only a formula with |·| can be truly level beside a slope. In any other, the slope has rounded to 0.
        has_faded = last.numbers[0] > 0 and not first.all() and not self.function.hessian(theta).any()
        has_corners = any(node.op == "abs" for node in in_order([self.function.formula]))
        return Ending("no_optimum" if has_faded and not has_corners else "converged")

    def _falls_along_a_bend(self, theta: Array, cost: float) -> bool:
        """Peano's (b − w²)(b − 2w²) rises along every straight line from 0, yet falls along its curved valley."""
        bends, axes = np.linalg.eigh(np.nan_to_num(self.function.hessian(theta), posinf=0, neginf=0))
        if len(theta) == 1 or not abs(bends[0]) < 1e-6 * bends[1]:
            return False
        along, across = axes.T
        size = max(float(np.abs(theta).max()), 1)
        rounding = 1e-12 * (abs(cost) + bends[1] * size**2)
        for side in (along, -along):
            for distance in np.geomspace(1e-4, 0.3, 12) * size:
                floor = theta + distance * side
                for _ in range(4):
                    floor = floor - across * (self.function.cost_and_gradient(floor)[1] @ across) / bends[1]
                change = self.function.cost_and_gradient(floor)[0] - cost
                if change < -rounding:
                    return True
                if not change <= rounding:
                    break
        return False

    def blown_up(self, steps: Steps) -> Array:
        is_far = np.abs(steps.thetas).max(axis=1) > self._reach
        # A plain step is longer the steeper the slope, so it never returns from a great height. The others can.
        ceiling = self._ceiling if self.stepper.optimiser.follows_gradient else 1e250
        return np.asarray(is_far | (steps.costs < -1e250) | ((steps.costs > ceiling) & (steps.numbers > 2)))

    def failure(self, last: Steps) -> Ending:
        cost, theta = last.costs[0], last.thetas[0]
        if cost > self._ceiling:
            return Ending("diverged")
        if np.abs(theta).max() <= self._reach and not cost < -1e250:
            return Ending("left_domain")
        if cost > self._first_cost or np.isnan(theta).any():
            return Ending("diverged")
        is_falling = cost < -1e250 or self._follow(theta) is None
        return Ending("no_optimum" if is_falling else "diverged")

    def outlook(self, kept: Steps) -> Ending:
        theta, bouncing = kept.thetas[-1], is_bouncing(kept)
        is_stuck = len(kept) > 1 and bool((theta == kept.thetas[-2]).all())
        if is_stuck and kept.costs[-1] > self._ceiling:
            return Ending("diverged", is_certain=False)
        bottom = self._follow(theta)
        if bottom is None and not bouncing:
            return Ending("no_optimum", is_certain=False)
        if bouncing and self.stepper.tuning.decay:  # The hops shrink with the rate.
            late = kept.thetas[len(kept) // 2 :]
            is_calm = len(kept) > 32 and np.ptp(late, axis=0).max() < 1e-3 * max(np.abs(kept.thetas[0]).max(), 1)
            is_near = bottom is not None and np.abs(theta - bottom).max() <= 2 * np.ptp(late, axis=0).max()
            return Ending("settled") if is_calm and is_near else Ending("step_limit", is_certain=False)
        bottom = kept.thetas[len(kept) // 2 :].mean(axis=0) if bottom is None else bottom
        steps = None if bouncing or is_stuck else self._steps_to(bottom, theta)
        if steps is not None:
            return on_its_way(kept.numbers[-1], steps, is_certain=False)
        return trend(kept, np.linalg.norm(kept.thetas - bottom, axis=1))

    def _steps_to(self, bottom: Array, theta: Array) -> float | None:
        """As the curvature at the bottom foretells."""
        hessian = self.function.hessian(bottom)
        if not (np.isfinite(hessian).all() and np.linalg.eigvalsh(hessian)[0] > 0):
            return None
        curvature = curvature_at(hessian)
        decay = self.stepper.convergence(curvature.values)
        if decay is None or not decay.min() > 0:
            return None
        return curvature.steps_to_arrive(decay, theta - bottom, float(_tolerance(bottom)))

    def _follow(self, theta: Array) -> Array | None:
        """Walk downhill with ever longer strides, never over a rise. None if the slope has no end."""
        for _ in range(80):
            cost, gradient = self.function.cost_and_gradient(theta)
            hessian = self.function.hessian(theta)
            if not (gradient.any() and np.isfinite(gradient).all() and np.isfinite(hessian).all()):
                break
            bends, axes = np.linalg.eigh(hessian)
            least = np.linalg.norm(gradient) / (1 + np.abs(theta).max()) / 1000
            ray = theta - _STRIDES[:, None] * (axes @ (gradient @ axes / np.maximum(np.abs(bends), least)))
            costs = np.concatenate([[cost], self.function.costs(ray)])
            rises = ~(costs[1:] <= costs[:-1] + 1e-14 * np.abs(costs[:-1]))
            end = int(rises.argmax()) if rises.any() else len(ray)
            if not costs[end] < cost:
                break
            theta = ray[end - 1]
            if costs[end] < -1e100 or np.abs(theta).max() > self._reach:
                return None
        return theta


def _tolerance(theta: Array) -> Array:
    size = np.abs(theta).max(axis=-1)
    return np.asarray(np.maximum(SIX_DIGITS * np.clip(size, 0.01, 10), 1e-12 * size))
