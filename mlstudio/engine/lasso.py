"""The lasso's best θ, found without descent: Newton's method, with each parabola solved together with the corners."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from mlstudio.engine.objective import DataCost
from mlstudio.engine.optimum import Optimum, softmax_flat
from mlstudio.learn import Array
from mlstudio.pace import checkpoint

_NEWTON_STEPS, _ROUNDS = 100, 200
_RIDGE = 1e-14  # Keeps dependent terms solvable.


def lasso_optimum(cost: DataCost, to_steady: Array) -> Optimum:
    theta = _minimum(cost, np.zeros(len(cost.strengths)))
    terms = len(cost.lambdas)
    flat = np.empty((len(theta), 0))
    if cost.loss.scores > 1:
        flat = softmax_flat(np.empty((terms, 0)), cost.lambdas == 0, cost.loss.scores)
    steady_theta = (theta.reshape(-1, terms) @ to_steady.T).ravel()
    is_isolated = cost.loss.curvature is None or _is_isolated(cost, theta, flat.shape[1])
    return Optimum(theta, steady_theta, cost.cost_and_gradient(theta)[0], flat, (), is_isolated)


def lasso_path(cost: DataCost, is_penalised: Array, lambdas: Sequence[float]) -> Iterator[Array]:
    """The best θ for each λ in turn. Each starts from the last, which is near."""
    theta = np.zeros(len(cost.strengths))
    if not cost.loss.is_quadratic:
        for strength in lambdas:
            yield (theta := _minimum(cost.with_lambdas(strength * is_penalised), theta))
        return
    hessian, pull = cost.X.T @ cost.X, cost.y @ cost.X
    for strength in lambdas:
        yield (theta := _parabola_with_corners(hessian, pull, strength * is_penalised, theta))


def _minimum(cost: DataCost, theta: Array) -> Array:
    known = np.zeros(len(theta))
    if not (cost.loss.is_quadratic or cost.loss.decide or cost.lambdas[0]):
        known[0] = np.median(cost.y)  # The intercept's size would drown the other digits.
        cost, theta = replace(cost, y=cost.y - known[0]), theta - known if theta[0] else theta
    for share in 0.1 ** np.arange(11) if cost.loss.rounded else [1.0]:
        theta = _newton(cost.rounded(share), theta)
    return np.asarray(theta + known)


def _newton(cost: DataCost, theta: Array) -> Array:
    value, gradient = cost.cost_and_gradient(theta)
    # Where the loss is straight there is no parabola, so each term is lent a little curvature.
    lent = np.tile(np.einsum("ij,ij->j", cost.X, cost.X), cost.loss.scores) * cost.weight * cost.loss.steepest
    share = 0.0 if cost.loss.is_quadratic else 1e-4
    for _ in range(_NEWTON_STEPS):
        hessian = cost.hessian(theta) + np.diag(share * lent)
        pull = hessian @ theta - (gradient - cost.strengths * np.sign(theta))
        goal = _parabola_with_corners(hessian, pull, cost.strengths, theta)
        step, share = goal - theta, share / 10
        is_settled = np.abs(step).max() <= 1e-11 * np.abs(goal).max()
        while (trial := cost.cost_and_gradient(goal))[0] > value * (1 + 1e-13) and not is_settled:
            step, share = step / 2, share * 3
            goal, is_settled = theta + step, np.abs(step).max() <= 1e-13 * np.abs(theta).max()
        theta, (value, gradient) = goal, trial
        if is_settled:
            break
    return theta


def _parabola_with_corners(hessian: Array, pull: Array, strengths: Array, theta: Array) -> Array:
    """The least of θᵀHθ/2 − pull·θ + Σ strength·|θ|.

    With the signs fixed, that is a linear system. So solve it; drop an entry that would change its sign, and add the
    zeros that are pulled harder than the penalty holds them; and repeat.
    """
    sizes = np.sqrt(hessian.diagonal())
    is_used, sizes = sizes > 0, np.where(sizes > 0, sizes, 1)
    H, pull, strengths = hessian / sizes / sizes[:, None], pull / sizes, strengths / sizes
    theta, is_free = theta * sizes, (strengths == 0) & is_used
    for round_number in range(_ROUNDS):
        checkpoint()
        slack = pull - H @ theta
        wants_in = np.flatnonzero((theta == 0) & is_used & (np.abs(slack) > strengths * (1 + 1e-11)) & ~is_free)
        if round_number and not len(wants_in):
            break
        for j in wants_in[np.argsort(strengths[wants_in] - np.abs(slack[wants_in]))]:
            remaining = pull[j] - H[j] @ theta
            theta[j] = np.sign(remaining) * max(abs(remaining) - strengths[j], 0)
        theta = _best_with_these_signs(H, pull, strengths, theta, is_free)
    return np.asarray(theta / sizes + 0.0)


def _best_with_these_signs(H: Array, pull: Array, strengths: Array, theta: Array, is_free: Array) -> Array:
    while len(active := np.flatnonzero((theta != 0) | is_free)):
        now, block = theta[active], H[active][:, active]
        slope = block @ now - pull[active] + strengths[active] * np.sign(now)
        try:
            step = -np.linalg.solve(block + _RIDGE * np.eye(len(active)), slope)
        except np.linalg.LinAlgError:  # Rounding can cancel the ridge exactly.
            step = -np.linalg.lstsq(block, slope)[0]
        crosses = (np.sign(now + step) * np.sign(now) <= 0) & ~is_free[active]
        if not crosses.any():
            theta[active] = now + step
            break
        shares = -now[crosses] / step[crosses]
        theta[active] = now + shares.min() * step
        theta[active[crosses][shares.argmin()]] = 0
    return theta


def _is_isolated(cost: DataCost, theta: Array, flat: int) -> bool:
    """Whether the cost bends in every direction that the penalty does not hold at zero."""
    pulls = np.abs(cost.cost_and_gradient(theta)[1])
    is_used = np.tile(cost.X.any(axis=0), cost.loss.scores)
    loose = np.flatnonzero(((theta != 0) | (pulls >= cost.strengths * (1 - 1e-7))) & is_used)
    hessian = cost.hessian(theta)[np.ix_(loose, loose)]
    sizes = np.sqrt(hessian.diagonal().clip(min=1e-300))
    return bool((np.linalg.eigvalsh(hessian / sizes / sizes[:, None])[flat:] > 1e-13).all())
