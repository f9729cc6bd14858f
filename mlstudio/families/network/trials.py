"""Other starts, a larger network and other settings, tried in private, so that no blame lacks evidence."""

from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from mlstudio.errors import InputError
from mlstudio.experiments.settings import MAX_SEED, MAX_UNITS, Settings
from mlstudio.families.network.problem import Network
from mlstudio.learn import Array

_ROWS, _STEPS, _STARTS = 300, 1000, 3
_FEW_ROWS = 40  # Too few to spare any for validation.
_known = WeakKeyDictionary[Network, dict[Settings, Array]]()


def better_start(problem: Network, settings: Settings, cost: float) -> int | None:
    """The number of a random start that does far better. Only on a small table, where it is tried as it would run."""
    if len(problem.y) > 3 * _ROWS:
        return None
    for offset in range(1, _STARTS + 1):
        draw = (settings.draw + offset) % MAX_SEED
        theta = _trained(problem, settings.but(start=None, draw=draw))
        if problem.rows.cost_and_gradient(theta)[0] < cost / 2:
            return draw
    return None


def larger_network(problem: Network) -> tuple[int, ...] | None:
    """Hidden layers that do far better on rows that they have not seen, or on a tiny table, fit it all but exactly."""
    settings, sample = problem.settings, problem.dataset.sample(_ROWS)
    larger = tuple(min(max(2 * units, 8), MAX_UNITS) for units in settings.hidden)
    larger = (*larger, *larger) if len(larger) == 1 and larger[0] > 8 else larger
    is_tiny = len(sample.rows) < _FEW_ROWS
    dataset = sample if is_tiny else replace(sample, is_test=np.arange(len(sample.rows)) % 4 == 3)
    with suppress(InputError):
        losses = []
        for hidden in (settings.hidden, larger):
            other = Network.made(
                dataset, settings.but(hidden=hidden, optimiser="adam", alpha=None, start=None, decay=0.0)
            )
            theta = _trained(other, other.settings)
            losses.append((other.test or other.rows).costs(theta[None])[0])
        if losses[1] < losses[0] * (0.05 if is_tiny else 0.6):
            return larger
    return None


def learns_with(problem: Network, **changes: object) -> bool:
    """Whether, with these changes, it gets below half of a guess's cost."""
    settings = problem.settings.but(**changes, optimiser="adam", alpha=None, start=None, decay=0.0)
    with suppress(InputError):
        other = Network.made(problem.dataset.sample(_ROWS), settings)
        return bool(other.rows.costs(_trained(other, settings)[None])[0] < other.guess_cost / 2)
    return False


def _trained(problem: Network, settings: Settings) -> Array:
    settings, known = settings.but(steps=_STEPS, epsilon=None, to_the_end=False), _known.setdefault(problem, {})
    if settings not in known:
        descent = problem.descent(settings)
        descent.advance()
        known[settings] = descent.history.kept.thetas[-1].copy()
    return known[settings]
