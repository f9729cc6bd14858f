"""What every model that predicts a target has in common: its scaled rows, and how it is scored."""

from abc import abstractmethod
from dataclasses import replace
from typing import TypeVar

import numpy as np

from mlstudio.caching import cached_property
from mlstudio.engine.design import Design
from mlstudio.engine.metrics import Scores, score
from mlstudio.engine.objective import DataCost
from mlstudio.engine.ranking import Ranking, ranking_of
from mlstudio.experiments.dataset import Dataset
from mlstudio.experiments.settings import Phase, Settings
from mlstudio.families.fit import Fit
from mlstudio.families.matrix import ScaledRows
from mlstudio.families.problem import DescentProblem, Problem
from mlstudio.learn import Array


class PredictingProblem(DescentProblem):
    dataset: Dataset
    design: Design
    objective: DataCost
    rows: DataCost

    def __init__(self, matrix: ScaledRows, settings: Settings) -> None:
        self.matrix, self.settings, self.dataset, self.target = matrix, settings, matrix.dataset, matrix.target
        self.loss, self.inputs, self.y = matrix.loss, matrix.inputs, matrix.y
        self.design, self.is_centred = matrix.design, matrix.is_centred

    @staticmethod
    def matrix_for(dataset: Dataset, settings: Settings, earlier: Problem | None) -> ScaledRows:
        """`earlier` is of the same dataset."""
        if isinstance(earlier, PredictingProblem) and earlier.matrix.settings.agrees(settings, Phase.MATRIX):
            return earlier.matrix
        return ScaledRows(dataset, settings)

    @abstractmethod
    def fit(self, theta: Array) -> Fit: ...

    @cached_property
    def held_out(self) -> tuple[Array, Array] | None:
        """Their X, in the training scale, and their y."""
        if not len(rows := self.dataset.held_out):
            return None
        return self.fit(self.default_start).matrix(self.dataset.values_of(rows)), self.target.values[rows]

    def scores(self, fit: Fit, threshold: float) -> tuple[Scores, Scores | None]:
        """Of the training rows and any held out, each with its AUC."""

        def with_auc(scores: Scores, ranking: Ranking | None) -> Scores:
            return replace(scores, auc=ranking.auc) if ranking else scores

        training = with_auc(self.training_scores(fit, threshold), self._ranking(fit, self.matrix.rows.X, self.y))
        if self.held_out is None:
            return training, None
        return training, with_auc(self.held_out_scores(fit, threshold), self.ranking(fit.theta))

    def training_scores(self, fit: Fit, threshold: float) -> Scores:
        X = self.matrix.rows.X if fit.design is self.design else fit.design.matrix(self.inputs)
        return score(self.loss, X, self.y, fit.scores, threshold)

    def held_out_scores(self, fit: Fit, threshold: float) -> Scores:
        rows = self.dataset.held_out
        return score(
            self.loss, fit.matrix(self.dataset.values_of(rows)), self.target.values[rows], fit.scores, threshold
        )

    def ranking(self, theta: Array) -> Ranking | None:
        return self._ranking(self.fit(theta), *(self.held_out or (self.matrix.rows.X, self.y)))

    def _ranking(self, fit: Fit, X: Array, y: Array) -> Ranking | None:
        return ranking_of(fit.repeatable_scores(X), y) if len(self.dataset.classes) == 2 else None

    def accuracy(self, theta: Array, threshold: float) -> float | None:
        X, y = self.held_out or (self.matrix.rows.X, self.y)
        return score(self.loss, X, y, self.fit(theta).scores, threshold).accuracy if self.dataset.classes else None

    def appearance(self, thetas: Array) -> Array:
        predictions = self.predictions_at(thetas, self.matrix.rows.X[:: max(len(self.y) // 40, 1)])
        low, high = (0, 1) if self.dataset.classes else self.target.range
        return np.asarray(predictions.reshape(len(thetas), -1) / (max(high, 0) - min(low, 0) or 1))

    def predictions_at(self, thetas: Array, X: Array) -> Array:
        return np.array([self.loss.predict(self.fit(theta).scores(X)) for theta in thetas])

    @cached_property
    def guess_loss(self) -> float:
        """The mean loss of a guess that ignores the features: the mean or median, or each class's share."""
        loss, y = self.rows.loss, self.rows.y
        if self.dataset.classes:
            shares = np.bincount(y.astype(np.intp)) / len(y)
            return float(-shares @ np.log(shares))
        guesses = [y.mean()] if loss.is_quadratic else [y.mean(), np.median(y)]
        return min(float(loss.value(0 * y + guess, y).mean()) for guess in guesses) if np.ptp(y) else 0.0

    @property
    def guess_cost(self) -> float:
        return self.guess_loss * len(self.y) * self.rows.weight

    def mean_loss(self, theta: Array, cost: float) -> float:
        """Given the cost at θ, the mean loss there, without the penalty."""
        rows = self.rows
        penalty = float(rows.penalty.value(theta.reshape(rows.shape), rows.lambdas).sum())
        return (cost / rows.weight - penalty) / len(self.y)

    def fits_all_but_outliers(self, theta: Array) -> bool:
        """A robust fit leaves far rows alone, and they can make up nearly all of its loss and of a guess's."""
        if self.dataset.classes or self.loss.is_quadratic:
            return False
        errors = self.fit(theta).scores(self.matrix.rows.X) - self.y
        return bool(np.median(np.abs(errors)) < np.median(np.abs(self.y - np.median(self.y))) / 2)

    def predicts_like(self, other: Problem) -> bool:
        if not isinstance(other, PredictingProblem):
            return False
        mine, theirs = ([(v.name, v.levels) for v in (*p.dataset.features, p.target)] for p in (self, other))
        return mine == theirs


Predicting = TypeVar("Predicting", bound=PredictingProblem)
