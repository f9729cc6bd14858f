"""Classes are separable if some direction of θ helps one row and harms none. Then no best θ exists."""

from dataclasses import dataclass

import numpy as np

from mlstudio.learn import Array
from mlstudio.learn.losses import ClassLoss
from mlstudio.learn.objective import DataCost, triangle
from mlstudio.pace import blocks

_UNMOVED = 0.01


@dataclass(frozen=True)
class Separation:
    classes: tuple[int, int]  # Two classes with a boundary between them that has no point on its wrong side.

    @classmethod
    def along(cls, direction: Array, scores: int) -> "Separation":
        weights = direction.reshape(scores, -1)
        first, second = divmod(int(np.abs(weights[:, None] - weights).sum(axis=2).argmax()), scores)
        return cls((first, second) if scores > 1 else (0, 1))


def find_separation(objective: DataCost, theta: Array, direction: Array, tolerance: float) -> Separation | None:
    """Try to turn a Newton step into a proof of separation.

    On separable classes each Newton step raises the narrowest margins by about 1 and leaves rows on the
    boundary almost unmoved. We adjust the step until those do not move at all. If the classes overlap,
    however slightly, those rows pin θ down and nothing is left of the step.
    """
    X, y, loss = objective.X, objective.y, objective.loss
    if not isinstance(loss, ClassLoss):
        return None
    gains = loss.margins(direction.reshape(objective.shape) @ X.T, y)
    if gains.min() < -_UNMOVED or gains.max() < 0.5:
        return None
    margins = loss.margins(theta.reshape(objective.shape) @ X.T, y)
    if margins.min() >= 0 and margins.max() > 0.5:
        return Separation.along(theta, loss.scores)  # θ is a proof already.
    tied = gains < _UNMOVED
    touching = np.flatnonzero(tied.reshape(-1, len(y)).sum(axis=0) > (loss.scores > 1))
    if not len(touching):
        return Separation.along(direction, loss.scores)
    unit_steps = np.eye(len(direction)).reshape(-1, *objective.shape)
    pinned = np.empty((0, len(direction)))
    for some in blocks(len(touching), len(direction) * loss.scores):
        rows = touching[some]
        effects = loss.margins(unit_steps @ X[rows].T, y[rows])[:, tied[..., rows]]
        pinned = triangle(np.vstack([pinned, effects.T]))
    _, strengths, axes = np.linalg.svd(pinned, full_matrices=False)
    fixed = axes[strengths > tolerance * strengths[0]]
    free = direction - fixed.T @ (fixed @ direction)
    gains = loss.margins(free.reshape(objective.shape) @ X.T, y)
    return Separation.along(free, loss.scores) if gains[~tied].min() > _UNMOVED / 2 else None
