"""An optimiser at work on one cost: its state, its batches and its rate."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from mlstudio.engine.objective import DataCost, Objective
from mlstudio.errors import InputError
from mlstudio.learn import Array
from mlstudio.learn.decay import decayed
from mlstudio.learn.optimisers import Optimiser
from mlstudio.learn.shuffle import shuffled
from mlstudio.text import tr

Step = tuple[float, Array, Array]  # The cost and the gradient where we stand, and the next state.
_HESSIAN_WORK, _SAMPLING_WORK = 100_000, 25_000


class Method(ABC):
    """Anything that moves in steps. Its state is one array that starts with θ.

    A step depends on the state and the step's number alone, so any step can be replayed exactly.
    """

    work: int
    alpha: float | None = None
    defers_costs = False  # On few rows, the costs of many steps at once take far less time than one by one.

    @abstractmethod
    def begin(self, theta: Array) -> Array: ...

    @abstractmethod
    def step(self, state: Array, number: int) -> Step: ...

    def step_without_cost(self, state: Array, number: int) -> Step:
        return self.step(state, number)

    def costs(self, thetas: Array) -> Array:
        """Needed only where `defers_costs`."""
        raise NotImplementedError


@dataclass(frozen=True)
class Goal:
    """The cost to be brought down, and what is known of it that helps to choose a rate."""

    objective: Objective
    rows: DataCost | None  # The same cost row by row, where it comes from data.
    batch_alpha: float
    distance: float  # About how far the farthest parameter has to travel.


@dataclass(frozen=True)
class Tuning:
    alpha: float | None = None
    beta: float = 0.9
    batch_size: int = 8
    seed: int = 0
    decay: float = 0


class Stepper(Method):
    """The state is θ, followed by each of the optimiser's memories."""

    alpha: float

    def __init__(self, optimiser: Optimiser, goal: Goal, tuning: Tuning) -> None:
        self.optimiser, self.goal, self.tuning, self.objective = optimiser, goal, tuning, goal.objective
        self.work, self.batch_size = goal.objective.work, 0
        if optimiser.uses_curvature:
            self.work += _HESSIAN_WORK
        if optimiser.samples_rows:
            if goal.rows is None:
                message = tr("{optimiser} samples rows of data, and a typed function has none.", optimiser=self.title)
                raise InputError(message)
            self.work += _SAMPLING_WORK
            self.batch_size = 1 if optimiser.rows == "one" else min(tuning.batch_size, len(goal.rows.y))
        self.shrinks = goal.objective.shrinks
        self.alpha = tuning.alpha or self.usual_alpha()
        constants = {"alpha": self.alpha, "beta": tuning.beta}
        self._constants = {name: value for name, value in constants.items() if name in optimiser.needs}
        self._needs_hessian, self._needs_t = optimiser.uses_curvature, "t" in optimiser.needs
        self.defers_costs = goal.objective.is_small
        self._pass: tuple[int, Array] = (-1, np.empty(0))

    @property
    def title(self) -> str:
        return tr(self.optimiser.title)

    @property
    def is_steady(self) -> bool:
        """Whether every step follows the optimiser's rule alone, at one rate, so that its theory holds."""
        return not (self.tuning.decay or self.shrinks)

    def usual_alpha(self) -> float:
        safe = self._alpha_for_batches() if self.batch_size else self.goal.batch_alpha
        return round_down(self.optimiser.usual_alpha(safe, self.goal.distance))

    def begin(self, theta: Array) -> Array:
        return np.concatenate([theta, np.zeros(len(self.optimiser.memories) * len(theta))])

    def step(self, state: Array, number: int) -> Step:
        cost, gradient, given = self.given(state, number)
        return cost, gradient, self._moved(given, number)

    def step_without_cost(self, state: Array, number: int) -> Step:
        cost, gradient, given = self.given(state, number, needs_cost=False)
        return cost, gradient, self._moved(given, number)

    def costs(self, thetas: Array) -> Array:
        return self.objective.costs(thetas)

    def _moved(self, given: dict[str, Any], number: int) -> Array:
        memories = self.optimiser.memories
        if not (memories or self.shrinks):
            result = self.optimiser.step(**given)
            moved: Array = result[0] if isinstance(result, tuple) else result
            return moved
        made = self._made(given, number)
        return np.concatenate([made["theta"], *(made[name] for name in memories)])

    def _made(self, given: dict[str, Any], number: int) -> dict[str, Array]:
        result, optimiser = self.optimiser.step(**given), self.optimiser
        made = dict(zip(optimiser.gives, result if isinstance(result, tuple) else [result], strict=True))
        if self.shrinks:
            rows, known = self.rows_at(number), given | made
            assert optimiser.reach and rows.penalty.shrink
            reach = optimiser.reach(*(known[name] for name in optimiser.reach_needs))
            made["unshrunk"], made["shrinkage"] = made["theta"], abs(given["alpha"]) * reach * rows.strengths
            made["theta"] = rows.penalty.shrink(made["unshrunk"], made["shrinkage"])
        return made

    def trace(self, state: Array, number: int) -> tuple[dict[str, Any], dict[str, Array]]:
        """What the optimiser is given at that step, and what comes of it, by name."""
        given = self.given(state, number)[2]
        return given, self._made(given, number)

    def given(self, state: Array, number: int, needs_cost: bool = True) -> tuple[float, Array, dict[str, Any]]:
        """The whole cost and its gradient, for the plots; and the arguments of the optimiser's step."""
        theta, given = state, dict[str, Any](self._constants)
        if memories := self.optimiser.memories:
            theta, *values = state.reshape(1 + len(memories), -1)
            given.update(zip(memories, values, strict=True))
        cost, gradient = (
            self.objective.cost_and_gradient(theta) if needs_cost else (0.0, self.objective.gradient(theta))
        )
        given["theta"] = theta
        given["gradient"] = self.of_batch(number).cost_and_gradient(theta)[1] if self.batch_size else gradient
        if self.shrinks:
            rows = self.rows_at(number)
            given["gradient"] = given["gradient"] - rows.penalty.slope(theta, rows.strengths)
        if self.tuning.decay:
            given["alpha"] = decayed(self.alpha, self.tuning.decay, number)
        if self._needs_hessian:
            given["hessian"] = self.objective.hessian(theta)
        if self._needs_t:
            given["t"] = number + 1
        return cost, gradient, given

    def batch(self, number: int) -> Array:
        """The rows that this step looks at."""
        m, size = len(self._rows.y), self.batch_size
        epoch, place = divmod(number, -(-m // size))
        known = self._pass
        if known[0] != epoch:
            self._pass = known = (epoch, shuffled(m, self.tuning.seed, epoch))
        return known[1][place * size : (place + 1) * size]

    def of_batch(self, number: int) -> DataCost:
        return self._rows.of_rows(self.batch(number))

    def rows_at(self, number: int) -> DataCost:
        return self.of_batch(number) if self.batch_size else self._rows

    def convergence(self, curvatures: Array, alpha: float | None = None) -> Array | None:
        """Near a minimum, each step divides the distance along each direction by e to this power. None if unknown."""
        if self.optimiser.progress is None or not self.is_steady:
            return None
        with np.errstate(all="ignore"):
            return np.asarray(-np.log1p(-self.optimiser.progress(alpha or self.alpha, self.tuning.beta, curvatures)))

    def jitter(self, theta: Array) -> Array:
        """Where chance would take it from this θ, at which the true gradient is zero. One place to a row."""
        if not self.batch_size:
            return theta[None]
        batches = min(-(-len(self._rows.y) // self.batch_size), 64)
        steps = [self.step(self.begin(theta), number)[2][: len(theta)] - theta for number in range(batches)]
        return np.asarray(theta + np.cumsum(steps, axis=0))

    @property
    def _rows(self) -> DataCost:
        assert self.goal.rows
        return self.goal.rows

    def _alpha_for_batches(self) -> float:
        """Safe even for a batch made up of the longest row."""
        rows, batch = self._rows.rounded(), self._rows.of_rows(slice(self.batch_size))
        longest = float(np.einsum("ij,ij->i", rows.X, rows.X).max()) or 1.0  # A network's X may be all zeros.
        steepest = batch.weight * (
            rows.loss.steepest * longest * self.batch_size
            + float(batch.penalty.curvature(batch.lambdas, batch.lambdas).max())
        )
        return float(min(1.0, 0.15 * self.batch_size**0.5) / steepest)


def round_down(value: float) -> float:
    """To two digits, so that a suggested rate can be copied by hand."""
    mantissa, exponent = f"{value:.6e}".split("e")
    return float(f"{mantissa[:3]}e{exponent}")
