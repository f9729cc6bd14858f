"""The buttons of a linear model's verdicts.

A first button never undoes an earlier one, because each goes one way down this list: a penalty, the suggested α,
scaling, and a way that is sure to arrive.
"""

import numpy as np

from mlstudio.experiments.settings import Fix
from mlstudio.families.linear.problem import Supervised
from mlstudio.families.linear.separation import penalise
from mlstudio.families.run import Run
from mlstudio.families.verdict import fresh_run, set_alpha
from mlstudio.learn.decay import USUAL_DECAY
from mlstudio.text import tr

_ROUND_ENOUGH, _TOO_THIN_FOR_NEWTON = 1e3, 1e13  # Condition numbers.
Fixes = tuple[Fix, ...]  # Empty where the remedy would not help.


class Remedies:
    def __init__(self, run: Run[Supervised]) -> None:
        self.problem, self.settings, self.stepper = run.problem, run.settings, run.stepper
        self.optimiser, self.alpha, self.curvature = run.stepper.optimiser, run.stepper.alpha, run.problem.curvature
        self.suggested = run.stepper.usual_alpha()

    def faster(self) -> Fixes:
        # Without a theory of the optimiser, nothing says that a better α or scaling would be enough.
        is_foretold = self.optimiser.progress is not None and self.stepper.is_steady and self._can_use_newton
        tuning = self.raise_alpha() or self.scale()
        return (tuning or self.sure_way()) if is_foretold else (*self.sure_way(), *tuning)

    def raise_alpha(self) -> Fixes:
        is_enough = self.curvature.condition < 1e5 or self.optimiser.uses_curvature
        return (set_alpha(self.suggested, self.alpha),) if is_enough and self.alpha < self.suggested / 3 else ()

    def lower_alpha(self) -> Fixes:
        return (set_alpha(self.suggested, self.alpha),) if self.suggested < self.alpha else ()

    def decay(self) -> Fixes:
        if self.settings.decay:
            return ()
        alpha = self.settings.alpha if self.suggested / 3 < self.alpha < 5 * self.suggested else None
        return (fresh_run(tr("Let α decay"), self.settings, decay=self._usual_decay, alpha=alpha),)

    def scale(self) -> Fixes:
        if self.problem.steady is self.problem.design or self.curvature.condition < 30 or self._is_scaled_already:
            return ()
        features = self.problem.dataset.features
        label = tr("Scale “{name}”", name=features[0].name) if len(features) == 1 else tr("Scale the features")
        if self.settings.scaling == "zscore":
            label = tr("Centre before taking powers")
        return (fresh_run(label, self.settings, scaling="zscore", raw_powers=False, start=None),)

    def from_zero(self) -> Fixes:
        return (fresh_run(tr("Start from zero"), self.settings, start=None),) if any(self.settings.start or ()) else ()

    def sure_way(self) -> Fixes:
        settings, condition = self.settings, self.curvature.condition
        if not self._can_use_newton:
            return (self._afresh(),)
        # From far out on log loss, Newton's method leaps away, and batch descent has a long walk.
        start = settings.start if self.problem.loss.is_quadratic else None
        if condition > _TOO_THIN_FOR_NEWTON and (scale := self.scale()):
            return scale
        if self.optimiser.samples_rows and condition < _ROUND_ENOUGH:
            return (fresh_run(tr("Use batch descent"), settings, optimiser="batch", start=start, decay=0.0),)
        if settings.decay and self.optimiser.progress and condition < _ROUND_ENOUGH:
            return (fresh_run(tr("Use a fixed rate"), settings, decay=0.0, start=start),)
        if settings.decay or not self.optimiser.uses_curvature:
            return (fresh_run(tr("Use Newton's method"), settings, optimiser="newton", start=start, decay=0.0),)
        return self.from_zero() or self.scale() or ((penalise(),) if settings.l2 < 1 else ())

    @property
    def _is_scaled_already(self) -> bool:
        """As the data come. A thin valley is then due to features that go together, which scaling cannot mend."""
        steady = self.problem.steady
        is_standard = (np.abs(steady.subtracted) < 0.5) & (steady.spreads > 0.5) & (steady.spreads < 2)
        return self.settings.scaling == "none" and bool(is_standard.all())

    @property
    def _can_use_newton(self) -> bool:
        """It is sure to arrive only where the cost bends everywhere."""
        return bool(self.problem.loss.is_quadratic or self.problem.dataset.classes) and not self.stepper.shrinks

    @property
    def _usual_decay(self) -> float:
        """Slow enough for θ to cross the valley's length before the rate has faded."""
        if not self.stepper.batch_size:
            return USUAL_DECAY
        gentlest = self.curvature.values[0] * self.stepper.of_batch(0).weight * self.stepper.batch_size
        gentlest /= self.problem.rows.weight * len(self.problem.y)
        return float(f"{min(USUAL_DECAY, self.suggested * gentlest / 2):.1g}")

    def _afresh(self) -> Fix:
        """The plainest run of this cost; and after that, the nearest cost that Newton's method can take."""
        problem, settings = self.problem, self.settings
        start = None
        if problem.design.has_intercept and not (problem.dataset.classes or problem.loss.is_quadratic):
            start = (float(f"{np.median(problem.y):.6g}"), *[0.0] * (len(problem.default_start) - 1))
        plain = {"scaling": "zscore", "raw_powers": False, "start": start, "alpha": None}
        changes = {"optimiser": "batch", "decay": USUAL_DECAY if problem.loss.rounded else 0.0} | plain
        if settings.but(**changes) != settings:
            return fresh_run(tr("Start afresh, by batch descent"), settings, **changes)
        smooth = plain | {"optimiser": "newton", "decay": 0.0, "start": None, "l1": 0.0, "l2": settings.penalty[1]}
        label = (
            tr("Use an L2 penalty") if problem.loss.is_quadratic or problem.dataset.classes else tr("Use squared error")
        )
        return fresh_run(label, settings, loss="", **smooth)
