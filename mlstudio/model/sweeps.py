"""Trying a whole range of one setting: cross-validation over the degree or λ, and the elbow plot over k."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from mlstudio.errors import InputError
from mlstudio.learn import Array
from mlstudio.learn.shuffle import shuffled
from mlstudio.model.dataset import Dataset
from mlstudio.model.problems import Clustering, Supervised
from mlstudio.model.problems.supervised import Fit
from mlstudio.model.settings import MAX_SEED, Settings
from mlstudio.pace import breathe

Swept = Literal["degree", "l2", "k"]
FOLDS, _STARTS = 5, 3
_LAMBDAS = (1e-4, 1e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 1000.0)


@dataclass(frozen=True)
class Trial:
    value: float
    training: float
    validation: float | None = None
    seed: int | None = None  # For k-means, the start that did best.


@dataclass(frozen=True)
class Sweep:
    setting: Swept
    values: tuple[float, ...]
    trials: tuple[Trial, ...] = ()
    note: str = ""  # Why some values have no trial.
    is_finished: bool = False

    @property
    def best(self) -> Trial | None:
        judged = [trial for trial in self.trials if trial.validation is not None]
        return min(judged, key=lambda trial: trial.validation or 0.0) if judged else None

    def changes(self, trial: Trial) -> dict[str, object]:
        return {self.setting: trial.value} | ({} if trial.seed is None else {"seed": trial.seed, "start": None})


def sweep(dataset: Dataset, settings: Settings, setting: Swept) -> Iterator[Sweep]:
    """Yields the sweep so far after each value."""
    most = 10 if len(dataset.numeric) == 1 or setting == "k" else 6 if len(dataset.numeric) <= 3 else 3
    values = _LAMBDAS if setting == "l2" else tuple(range(1, max(most, getattr(settings, setting)) + 1))
    result = Sweep(setting, values)
    for done, value in enumerate(values):
        yield result
        breathe(done / len(values))
        tried = settings.but(**{setting: value})
        try:
            trial = _cluster(dataset, tried) if setting == "k" else _cross_validate(dataset, tried, value)
            result = replace(result, trials=(*result.trials, trial))
        except InputError as error:
            result = replace(result, note=result.note or f"No point at {value:g}. {error}")
    yield replace(result, is_finished=True)


def fold_numbers(rows: int, seed: int) -> Array:
    return np.asarray(shuffled(rows, seed, 1 << 21) % FOLDS)


def _cross_validate(dataset: Dataset, settings: Settings, value: float) -> Trial:
    """Mean loss per row at the true optimum. Held-out rows play no part, and each fold fits its own scaling."""
    rows = len(dataset.rows) - len(dataset.held_out)
    if rows < FOLDS:
        raise InputError(f"Cross-validation needs at least {FOLDS} training rows.")
    folds = fold_numbers(rows, settings.seed)
    total = 0.0
    for fold in range(FOLDS):
        problem = Supervised(dataset.fold(folds == fold), settings)
        total += problem.held_out_scores(_best(problem), settings.threshold).mean_loss * int((folds == fold).sum())
    problem = Supervised(dataset, settings)
    return Trial(value, problem.training_scores(_best(problem), settings.threshold).mean_loss, total / rows)


def _best(problem: Supervised) -> Fit:
    if problem.best_fit is None:
        raise InputError("The classes are separable there, so no best θ exists; a penalty would give one.")
    return problem.best_fit


def _cluster(dataset: Dataset, settings: Settings) -> Trial:
    problem, trials = Clustering(dataset, settings), []
    for offset in range(_STARTS):
        seed = (settings.seed + offset) % MAX_SEED
        descent = problem.descent(settings.but(seed=seed, start=None, steps=None))
        descent.advance()
        trials.append(Trial(settings.k, float(descent.history.kept.costs[-1]), seed=seed))
    return min(trials, key=lambda trial: trial.training)
