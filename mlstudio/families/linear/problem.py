"""Regression and classification: the scaled matrix, its cost, and the optimum that descent should reach."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlstudio.caching import cached_property
from mlstudio.engine.closed_form_steps import ClosedFormSteps
from mlstudio.engine.curvature import Curvature, measure_curvature
from mlstudio.engine.descent import Descent
from mlstudio.engine.design import Design
from mlstudio.engine.exact import is_affordable, solve_exactly
from mlstudio.engine.judges.base import STEP_LIMIT, Judge
from mlstudio.engine.judges.by_cost import CostJudge
from mlstudio.engine.judges.convex import ConvexJudge
from mlstudio.engine.lasso import lasso_optimum
from mlstudio.engine.methods import Goal, Stepper
from mlstudio.engine.objective import DataCost
from mlstudio.engine.optimum import Optimum, find_optimum
from mlstudio.engine.separation import Separation
from mlstudio.experiments.dataset import Dataset
from mlstudio.experiments.settings import Fixable, Settings
from mlstudio.families.fit import Fit, Solution
from mlstudio.families.linear.equation import EquationWriter
from mlstudio.families.matrix import ScaledRows
from mlstudio.families.predicting import PredictingProblem
from mlstudio.families.predictions import Prediction
from mlstudio.families.problem import Problem
from mlstudio.learn import Array
from mlstudio.learn.losses import choose_loss
from mlstudio.learn.optimisers import OPTIMISERS
from mlstudio.text import tr, tr_n
from mlstudio.text.notation import quoted, symbol, tidied

_SLOW_BUDGET = 64_000  # A run that creeps in at a capped slope or a fading rate is not waited for.


def why_no_closed_form(settings: Settings) -> str:
    if settings.mode.has_classes:
        return tr(
            "Logistic regression has no normal equation: θ sits inside the sigmoid, so setting the gradient to zero "
            "gives equations that algebra cannot solve. It has to be found in steps; Newton's method needs the fewest."
        )
    if not choose_loss(0, settings.loss).is_quadratic:
        return tr("The normal equation is for squared error. With this loss, the best θ has to be found in steps.")
    if settings.penalty[0].shrink:
        return tr("The lasso has no normal equation, as its penalty has a corner. Its θ has to be found in steps.")
    return ""


class Supervised(PredictingProblem):
    _conversion: tuple[Design, Array] | None = None  # The last that was asked for.

    @classmethod
    def made(cls, dataset: Dataset | None, settings: Settings, earlier: Problem | None = None) -> "Supervised":
        """`earlier` is of the same dataset."""
        assert dataset
        return cls(cls.matrix_for(dataset, settings, earlier), settings)

    def __init__(self, matrix: ScaledRows, settings: Settings) -> None:
        super().__init__(matrix, settings)
        self.steady = matrix.steady
        self.rows, self.objective = matrix.penalised(matrix.rows, settings), matrix.penalised(matrix.quick, settings)
        self.default_start = np.zeros(len(matrix.terms) * self.loss.scores)
        if constant := [name for j, name in enumerate(self.design.term_names) if matrix.is_constant(j)]:
            note = tr_n(
                "{names} is constant, so it is left out, with θ = 0.",
                "{names} are constant, so they are left out, with θ = 0.",
                len(constant),
                names=quoted(constant),
            )
            self.notes = (note,)

        found: Optimum | Separation
        if self.objective.shrinks:
            found = lasso_optimum(self.objective, self.design.conversion(self.steady))
        else:
            steady_cost = matrix.penalised(matrix.steady_cost, settings)
            found = find_optimum(steady_cost, self.steady.conversion(self.design), self.design.noise)
        self.optimum = found if isinstance(found, Optimum) else None
        self.separation = None if isinstance(found, Optimum) else found
        if self.optimum:
            self.optimum.theta[self._unused] = 0
            if (size := np.abs(self.optimum.theta).max()) > 1e120 or 0 < size < 1e-120:
                message = tr("The features and the target differ so much in size that θ could not be squared safely.")
                raise Fixable(message, tr("Scale the features"), scaling="zscore")

    @property
    def _unused(self) -> Array:
        return np.tile(self.design.left_out, self.loss.scores)

    @cached_property
    def curvature(self) -> Curvature:
        """A corner has none, so this is then of the valley as seen from afar."""
        return measure_curvature(self.objective.rounded(), self.optimum)

    @property
    def alpha_limit(self) -> float | None:
        return None if self.loss.rounded else self.curvature.alpha_limit

    @cached_property
    def dependent(self) -> tuple[str, ...]:
        """The terms that can stand in for each other; a constant one is simply left out."""
        if not self.optimum:
            return ()
        terms = self.design.terms
        involved = {terms[j] for j in self.optimum.dependent if terms[j] and not self.matrix.is_constant(j)}
        if self.steady.centres.any():  # A centred product stands for its lower terms too.
            involved |= {(index,) for term in involved if self.steady.left_out[terms.index(term)] for index in term}
        return tuple(name for term, name in zip(terms, self.design.term_names, strict=True) if term in involved)

    @cached_property
    def test(self) -> DataCost | None:
        """The held-out rows, in the training scale, with no penalty."""
        if self.held_out is None:
            return None
        X, y = self.held_out
        # Weighted as if there were as many as the training rows, so that the two costs can be compared.
        cost = DataCost(self.loss, X, y, self.rows.weight * len(self.y) / len(y), 0 * self.rows.lambdas)
        return cost.quickest() if np.abs(X).max() < 1e100 else cost

    @property
    def best_fit(self) -> Fit | None:
        return Fit(self.dataset, self.steady, self.loss, self.optimum.steady_theta) if self.optimum else None

    @cached_property
    def solution(self) -> Solution:
        """The normal equation's answer, where `why_no_closed_form` has nothing against it."""
        best = self.best_fit
        assert self.optimum and best
        if self.dependent or not is_affordable(*self.rows.X.shape):
            theta = self.tidied_theta(self.optimum.theta)
            best = replace(best, theta=theta) if best.design is self.design else best
            fit = replace(best, known_in_data_units=np.where(self.design.left_out, 0, best.in_data_units))
            return Solution(fit, theta, self.optimum.cost)
        exact = solve_exactly(self.design, self.steady, self.inputs, self.y, self.rows.lambdas)
        fit = Fit(self.dataset, self.steady, self.loss, exact.steady_theta, exact.theta_in_data_units)
        return Solution(fit, exact.theta, exact.summed_cost * self.rows.weight)

    def tidied_theta(self, theta: Array) -> Array:
        """An entry is rounding only if it is that small beside both the scores and the steps."""
        lengths = self.matrix.lengths
        with np.errstate(all="ignore"):
            return tidied(theta, self._score_length(theta) * np.minimum(1 / lengths, lengths / lengths.max() ** 2))

    @np.errstate(over="ignore")
    def tidied_gradient(self, gradient: Array, theta: Array) -> Array:
        size = self._score_length(theta) if not self.dataset.classes else self.matrix.y_length
        return tidied(gradient, self.rows.weight * self.matrix.lengths * size / 10)

    def tidied_cost(self, cost: float) -> float:
        return 0.0 if self.loss.is_quadratic and cost < self.rows.weight * (3e-15 * self.matrix.y_length) ** 2 else cost

    def _score_length(self, theta: Array) -> float:
        with np.errstate(all="ignore"):
            return max(float(np.abs(theta * self.matrix.lengths).max()), self.matrix.y_length)

    def fit(self, theta: Array) -> Fit:
        return Fit(self.dataset, self.design, self.loss, theta)

    def parameter_names(self, use_w_and_b: bool = False) -> tuple[str, ...]:
        first, terms = int(not self.design.has_intercept), len(self.design.terms)
        symbols = tuple(symbol(j + first, terms + first, use_w_and_b) for j in range(terms))
        if self.loss.scores == 1:
            return symbols
        return tuple(
            tr("{symbol} of {label}", symbol=name, label=label) for label in self.dataset.classes for name in symbols
        )

    def start(self, settings: Settings) -> Array:
        return np.where(self._unused, 0.0, super().start(settings))

    def descent(self, settings: Settings) -> Descent:
        way = OPTIMISERS[settings.optimiser]
        if self.loss.rounded and way.uses_curvature:
            message = tr("{optimiser} needs a curvature, and this loss has a corner instead.", optimiser=tr(way.title))
            raise Fixable(message, tr("Use batch descent"), optimiser="batch")
        if self.objective.shrinks and not way.reach:
            message = tr("{optimiser} has no proximal step, which the lasso's corner needs.", optimiser=tr(way.title))
            raise Fixable(message, tr("Use batch descent"), optimiser="batch")
        descent = super().descent(settings)
        stepper, optimum = descent.method, self.optimum
        assert isinstance(stepper, Stepper)
        has_formula = stepper.optimiser.follows_gradient and stepper.is_steady and self.loss.is_quadratic
        if has_formula and optimum and ClosedFormSteps.is_accurate(stepper.alpha, self.curvature):
            descent.closed_form = ClosedFormSteps(self.start(settings), stepper, optimum, self.curvature)
            descent.step_budget = STEP_LIMIT
        if not (self.loss.is_quadratic or self.dataset.classes) or isinstance(descent.judge, CostJudge):
            descent.step_budget = min(descent.step_budget, _SLOW_BUDGET)
        return descent

    def goal(self, start: Array) -> Goal:
        # About 140 steps on a round bowl; on a long valley, as fast as is safely possible.
        curvature = self.curvature
        with np.errstate(over="ignore"):  # A valley may be all but flat.
            alpha = min(1.5 / curvature.bound, 0.1 / curvature.values[0]) if self.optimum else 1 / curvature.bound
        distance = float(np.abs(self.optimum.theta - start).max()) if self.optimum else 0.0
        return Goal(self.objective, self.rows, float(alpha), distance or 1.0)

    def judge(self, start: Array, stepper: Stepper) -> Judge:
        is_calmed = stepper.batch_size and stepper.tuning.decay
        if self.optimum and (self.loss.rounded or is_calmed or not self.optimum.is_isolated):
            return CostJudge(stepper, self.optimum.cost, self.guess_cost, has_corner=self.loss.rounded is not None)
        return ConvexJudge(
            stepper,
            self.optimum,
            self.curvature,
            self.design.to_data_units,
            is_unique=not self.dependent,
            y_spread=self._y_spread,
        )

    @cached_property
    def _y_spread(self) -> float:
        return float(self.y.std()) or abs(float(self.y[0]))

    @cached_property
    def _writer(self) -> EquationWriter:
        return EquationWriter(self.fit(self.default_start), self.steady)

    def equation(
        self, fit: Fit, predictions: Sequence[Prediction] = (), most_terms: int | None = None, is_short: bool = False
    ) -> list[str]:
        return self._writer.lines(fit, predictions, most_terms, is_short)

    def predictions_at(self, thetas: Array, X: Array) -> Array:
        return self.loss.predict(thetas.reshape(len(thetas), self.loss.scores, -1) @ X.T)

    def axis_names(self, use_w_and_b: bool) -> tuple[str, ...]:
        terms = self.design.term_titles * self.loss.scores
        return tuple(f"{name} ({term})" for name, term in zip(self.parameter_names(use_w_and_b), terms, strict=True))

    def converted(self, other: Problem, thetas: Array) -> Array | None:
        if not (isinstance(other, Supervised) and self.predicts_like(other)):
            return None
        return other.in_units_of(self.design, thetas) if self.design.term_names == other.design.term_names else None

    def start_for(self, settings: Settings, theta: Array) -> tuple[float, ...]:
        return tuple(self.in_units_of(self.matrix.design_for(settings), theta).tolist())

    def in_units_of(self, design: Design, theta: Array) -> Array:
        """This problem's θ, one to a row, in another scaling of the same terms."""
        known = self._conversion
        if known is None or known[0] is not design:
            self._conversion = known = (design, self.design.conversion(design))
        return np.asarray((theta.reshape(-1, len(design.terms)) @ known[1].T).reshape(theta.shape))
