"""The verdicts of regression and classification."""

import numpy as np

from mlstudio.engine.curvature import RESOLUTION
from mlstudio.engine.judges.base import Ending
from mlstudio.engine.judges.by_cost import CostJudge
from mlstudio.experiments.settings import Fix
from mlstudio.families.linear.guessing import cannot_fit
from mlstudio.families.linear.problem import Supervised
from mlstudio.families.linear.remedies import Remedies
from mlstudio.families.linear.separation import penalise, separation_verdict
from mlstudio.families.predictions import next_row
from mlstudio.families.run import Run
from mlstudio.families.verdict import Verdict, carry_on, is_within_reach, more_steps, set_alpha, with_notes
from mlstudio.learn.decay import decayed
from mlstudio.text import paragraph, tr, tr_later, tr_n, tr_n_later
from mlstudio.text.notation import about, number, quoted

# Each as it is told at the end of the run, and before.
_MATCHES_FORMULA = (
    tr_n_later(
        "After {n:,} step, θ matches the normal equation's answer to six digits.",
        "After {n:,} steps, θ matches the normal equation's answer to six digits.",
    ),
    tr_n_later(
        "After {n:,} step, θ will match the normal equation's answer to six digits.",
        "After {n:,} steps, θ will match the normal equation's answer to six digits.",
    ),
)
_MATCHES_OPTIMUM = (
    tr_n_later(
        "After {n:,} step, θ matches the true optimum to six digits.",
        "After {n:,} steps, θ matches the true optimum to six digits.",
    ),
    tr_n_later(
        "After {n:,} step, θ will match the true optimum to six digits.",
        "After {n:,} steps, θ will match the true optimum to six digits.",
    ),
)
_ALL_BUT_BEST = (
    tr_n_later(
        "After {n:,} step the cost is {cost}, which is all but the best possible.",
        "After {n:,} steps the cost is {cost}, which is all but the best possible.",
    ),
    tr_n_later(
        "After {n:,} step the cost will be {cost}, which is all but the best possible.",
        "After {n:,} steps the cost will be {cost}, which is all but the best possible.",
    ),
)
_AGAINST_BEST = (
    tr_n_later(
        "After {n:,} step the cost is {cost}, against a best possible {best}.",
        "After {n:,} steps the cost is {cost}, against a best possible {best}.",
    ),
    tr_n_later(
        "After {n:,} step the cost will be {cost}, against a best possible {best}.",
        "After {n:,} steps the cost will be {cost}, against a best possible {best}.",
    ),
)
_THROWN_OUT = (
    tr_later(
        "{optimiser} with α = {alpha} has overshot, and does not come back: the cost has grown from {first} to {last}."
    ),
    tr_later(
        "{optimiser} with α = {alpha} will overshoot, and not come back: the cost will grow from {first} to {last}."
    ),
)
_ABOVE_LIMIT = (
    tr_later("α is above the guaranteed limit of {limit}, and still worked."),
    tr_later("α is above the guaranteed limit of {limit}, and will still work."),
)


def linear_verdict(run: Run[Supervised], is_ahead: bool) -> Verdict:
    assert run.descent.ending
    return Fitting(run, run.descent.ending, is_ahead).verdict()


def linear_forecast(run: Run[Supervised]) -> Verdict | None:
    forecast = run.descent.forecast
    if forecast is None or not forecast.more_steps:
        return None
    text = tr("It is on its way, but slowly: it needs {steps}.", steps=more_steps(forecast))
    return Verdict("step_limit", text, Fitting(run, forecast, is_ahead=True).shortcut())


def exact_verdict(problem: Supervised) -> Verdict:
    text = tr(
        "The normal equation gives the least possible cost, {cost}, in one go.", cost=number(problem.solution.cost)
    )
    verdict = _dependence(problem) if problem.dependent else Verdict("solved", text)
    return with_notes(cannot_fit(problem, verdict.status) or verdict, problem)


def _dependence(problem: Supervised) -> Verdict:
    names, settings = problem.dependent, problem.settings
    rows, terms = len(problem.y), int((~problem.design.left_out).sum())
    if rows < terms:
        text = tr_n(
            "{n:,} row cannot pin down {terms} parameters, so {names} can trade off: "
            "many θ fit equally well, and this is one of them.",
            "{n:,} rows cannot pin down {terms} parameters, so {names} can trade off: "
            "many θ fit equally well, and this is one of them.",
            rows,
            terms=terms,
            names=quoted(names),
        )
        return Verdict("not_unique", text, (penalise(),))
    text = tr(
        "{names} are dependent: one can be made from the rest, to within rounding. "
        "Many θ fit equally well, and this is one of them.",
        names=quoted(names),
    )
    drop = Fix(tr("Leave out {name}", name=names[-1]), {"terms_off": (*settings.terms_off, names[-1])})
    return Verdict("not_unique", text, (drop, penalise()))


class Fitting:
    def __init__(self, run: Run[Supervised], ending: Ending, is_ahead: bool) -> None:
        self.run, self.problem, self.ending, self.settings = run, run.problem, ending, run.settings
        self.optimiser, self.alpha, self.curvature = run.stepper.optimiser, run.stepper.alpha, run.problem.curvature
        self.remedies, self.is_steady = Remedies(run), run.stepper.is_steady
        self.last, self.is_ahead = run.kept_frame(run.last), is_ahead

    def verdict(self) -> Verdict:
        status = self.ending.status
        if status == "no_optimum":
            return separation_verdict(self.problem)
        if status in ("step_limit", "stalled") and self._is_beside_the_data():
            cause = tr("The fit is far to one side of the data, and this loss's slope does not grow with the distance.")
            fixes = (*self.remedies.sure_way(), carry_on(self.run, self.ending))
            return Verdict(status, paragraph([self._cost_so_far(), cause, self._hindrance()]), fixes)
        if isinstance(self.run.descent.judge, CostJudge) and status != "diverged":
            return self._by_cost()
        if self.ending.has_arrived:
            arrival = self._converged() if status == "converged" else _dependence(self.problem)
            return cannot_fit(self.problem, status) or arrival
        if status == "step_limit":
            return self._on_its_way()
        if self.optimiser.samples_rows and status != "diverged":
            return self._jittering()
        return self._stalled() if status == "stalled" else self._too_fast()

    def shortcut(self) -> tuple[Fix, ...]:
        """A quicker way to the same answer, for a run that is on its way."""
        if self.ending.more_steps and self.ending.more_steps < 100_000 and is_within_reach(self.run, self.ending):
            return self.remedies.scale()
        return self.remedies.faster()

    def _converged(self) -> Verdict:
        forms = _MATCHES_FORMULA if self.run.family.has_closed_form(self.settings) else _MATCHES_OPTIMUM
        text = tr_n(*forms[self.is_ahead], self.last.step)
        sentences, limit = [text, self._zeros(), tr(self.optimiser.caveat)], self.curvature.alpha_limit
        if (
            self.optimiser.follows_gradient
            and self.alpha > limit
            and not (self.curvature.is_constant or self.settings.decay)
        ):
            sentences.append(tr(_ABOVE_LIMIT[self.is_ahead], limit=number(limit, 3)))
        row = next_row(self.problem.dataset)
        label = tr("Predict {value}", value=row[0]) if len(row) == 1 else tr("Predict a new row")
        fixes = () if self.settings.predict else (Fix(label, {"predict": (row,)}),)
        return Verdict("converged", paragraph(sentences), fixes)

    def _on_its_way(self) -> Verdict:
        go_on = carry_on(self.run, self.ending)
        if self.ending.more_steps:
            outlook = tr("Six correct digits need {steps}.", steps=more_steps(self.ending))
        else:
            outlook = tr("Whether and when it would reach six correct digits cannot be told yet.")
        fixes = (go_on, *self.shortcut()) if is_within_reach(self.run, self.ending) else (*self.shortcut(), go_on)
        return Verdict("step_limit", paragraph([self._cost_so_far(), outlook]), fixes)

    def _is_beside_the_data(self) -> bool:
        problem = self.problem
        if problem.loss.is_quadratic or problem.dataset.classes or self.optimiser.uses_curvature:
            return False
        errors = problem.fit(self.last.theta).scores(problem.rows.X) - problem.y
        return bool(abs(np.median(errors)) > 3 * problem.y.std() > 0)

    def _zeros(self) -> str:
        theta, names = self.last.theta, self.problem.design.term_names
        if not self.run.stepper.shrinks or len(theta) != len(names):
            return ""
        is_penalised = (self.problem.rows.lambdas > 0) & ~self.problem.design.left_out
        zeros = [name for name, is_zero in zip(names, (theta == 0) & is_penalised, strict=True) if is_zero]
        if not zeros:
            return ""
        return tr_n(
            "The lasso sets the weight of {names} to exactly zero.",
            "The lasso sets the weights of {names} to exactly zero.",
            len(zeros),
            names=quoted(zeros),
        )

    def _by_cost(self) -> Verdict:
        status, remedies, has_corner = self.ending.status, self.remedies, self.problem.loss.rounded is not None
        sentences, fixes = [self._cost_so_far()], remedies.sure_way()
        if status == "settled":
            if guessing := cannot_fit(self.problem, status):
                return guessing
            fixes = ()
            if has_corner and not (self.settings.decay or self.run.stepper.optimiser.memories):
                sentences.append(
                    tr(
                        "With this loss a fixed α usually hops for ever, but here the pulls on θ cancel exactly, "
                        "so the gradient is 0 and θ stays put."
                    )
                )
            elif self.problem.optimum and not self.problem.optimum.is_isolated:
                sentences.append(tr("The valley has a level floor, so other θ fit just as well."))
            elif self.settings.decay:
                sentences.append(tr("The decaying rate has calmed the steps, though it leaves θ short of six digits."))
        elif status == "step_limit":
            sentences.append(self._hindrance())
            fixes = (*fixes, carry_on(self.run, self.ending))
        elif status == "stalled":
            sentences.append(self._faded() if self.settings.decay else tr("At this pace it barely gains."))
            sentences.append(self._hindrance())
        elif has_corner:
            sentences.append(
                tr("This loss has a corner: its slope does not fade near the bottom, so a fixed α hops for ever.")
            )
            if remedies.scale():
                sentences.append(tr("The features are not scaled either, so the valley is long and thin."))
            else:
                fixes = (*remedies.decay(), set_alpha(self.alpha / 4, self.alpha))
        else:
            sentences.append(
                tr("{optimiser} with α = {alpha} keeps overshooting, and does not settle.", **self._fields())
            )
        return Verdict(status, paragraph(sentences), fixes)

    def _hindrance(self) -> str:
        """What is known to slow the run, if anything."""
        if self.alpha < (suggested := self.remedies.suggested) / 30:
            rates = {"alpha": number(self.alpha), "suggested": number(suggested)}
            return tr("α = {alpha} is far below the {suggested} that suits this data.", **rates)
        return tr("The features are not scaled, so the valley is long and thin.") if self._is_unscaled else ""

    @property
    def _is_unscaled(self) -> bool:
        return self.settings.scaling == "none" and bool(self.remedies.scale())

    def _faded(self) -> str:
        rate = decayed(self.alpha, self.settings.decay, self.last.step)
        return tr("By then α has decayed to {rate}, and the steps barely gain.", rate=number(rate, 2))

    def _jittering(self) -> Verdict:
        remedies = self.remedies
        if self.ending.status == "stalled":
            cause = tr(
                "With a condition number of {condition} and α = {alpha}, it would not arrive in millions of steps.",
                **self._fields(),
            )
            fixes = (*remedies.sure_way(), *(remedies.scale() or remedies.raise_alpha()))
        else:
            cause = tr(
                "Each step sees other rows, so at a fixed α it jitters for ever, and never settles at the optimum."
            )
            # In a thin valley, the rate would fade before θ had gone the length of it.
            calmer = remedies.decay() if self.curvature.condition < 100 else ()
            fixes = (*calmer, *remedies.sure_way(), set_alpha(self.alpha / 4, self.alpha))
        return Verdict(self.ending.status, paragraph([self._cost_so_far(), cause]), fixes)

    def _stalled(self) -> Verdict:
        fields, fixes = self._fields() | {"steps": more_steps(self.ending)}, self.remedies.faster()
        if self.settings.decay:
            cause = tr("With this decay, α fades before θ has arrived: six digits would take {steps}.", **fields)
        elif self.optimiser.uses_curvature and not self.problem.objective.hessian(self.last.theta).any():
            cause = tr("The cost does not bend here, so {optimiser} has nothing to go by.", **fields)
        elif self._starts_far_out():
            cause = tr(
                "It is so far out that the cost is a straight slope, and at this pace it would take {steps}.", **fields
            )
            fixes = self.remedies.from_zero()
        elif self.remedies.raise_alpha() and self.optimiser.follows_gradient:
            cause = tr(
                "α = {alpha} is far too small (the condition number is only {condition}): it would take {steps}.",
                **fields,
            )
        elif self.remedies.raise_alpha():
            cause = tr("With α = {alpha}, it would take {steps}.", **fields)
        elif not self.optimiser.follows_gradient:
            cause = tr(
                "With a condition number of {condition} and α = {alpha}, at this pace it would take {steps}.", **fields
            )
        elif self.remedies.scale():
            cause = tr(
                "The cost is a long, thin valley (condition number {condition}), and it would take {steps}; "
                "scaling makes the valley rounder.",
                **fields,
            )
        else:
            cause = tr(
                "The cost is a long, thin valley (condition number {condition}), and it would take {steps}, "
                "even with scaled features.",
                **fields,
            )
        return Verdict("stalled", paragraph([self._cost_so_far(), cause]), fixes)

    def _too_fast(self) -> Verdict:
        status, fields, first = self.ending.status, self._fields(), self.run.kept_frame(0).cost
        lower = self.remedies.lower_alpha()
        if self.settings.decay and status == "diverged":
            text = tr("With α = {alpha}, the steps grow out of all measure before the rate has decayed.", **fields)
            return Verdict(status, text, lower or self.remedies.sure_way())
        if self.optimiser.follows_gradient and self.alpha >= self.curvature.alpha_limit * (1 - 1e-6):
            return Verdict(
                status, paragraph([self._beyond_the_limit(), self._advice()]), (*lower, *self.remedies.scale())
            )
        if status == "oscillating":
            text = tr("{optimiser} with α = {alpha} keeps overshooting, and does not settle.", **fields)
        elif self.last.cost > 2 * first:
            text = tr(
                _THROWN_OUT[self.is_ahead],
                first=number(first, 4),
                last=number(self.last.cost, 4),
                **fields,
            )
        else:
            text = tr("{optimiser} with α = {alpha} overshoots, and would not come back if it ran on.", **fields)
        is_start_to_blame = self.optimiser.uses_curvature and not self.problem.loss.is_quadratic
        fixes = self.remedies.from_zero() if is_start_to_blame and self.problem.dataset.classes else ()
        return Verdict(status, text, fixes or lower or self.remedies.sure_way())

    def _beyond_the_limit(self) -> str:
        alpha, limit = _apart(self.alpha, self.curvature.alpha_limit)
        match self.curvature.is_constant, self.ending.status:
            case True, "diverged":
                return tr(
                    "α = {alpha} is above this data's limit of {limit}, so each step overshoots by more than the last.",
                    alpha=alpha,
                    limit=limit,
                )
            case True, _:
                return tr(
                    "α = {alpha} is right at this data's limit, "
                    "so each step lands as far beyond the bottom as it began.",
                    alpha=alpha,
                )
            case _, "diverged":
                return tr(
                    "With α = {alpha}, the steps grow without end; any α below {limit} is sure to lower the cost.",
                    alpha=alpha,
                    limit=limit,
                )
            case _:
                return tr(
                    "With α = {alpha}, θ jumps across the optimum and never settles; "
                    "any α below {limit} is sure to lower the cost.",
                    alpha=alpha,
                    limit=limit,
                )

    def _advice(self) -> str:
        features = self.problem.dataset.features
        if not self.remedies.scale():
            return tr("Lower α.")
        if len(features) == 1:
            return tr("Scale “{name}”, or lower α.", name=features[0].name)
        return tr("Scale the features, or lower α.")

    def _cost_so_far(self) -> str:
        cost, best = _apart(self.last.cost, self.problem.best_cost or 0.0, 4)
        forms = _ALL_BUT_BEST if cost == best else _AGAINST_BEST
        return tr_n(*forms[self.is_ahead], self.last.step, cost=cost, best=best)

    def _fields(self) -> dict[str, str]:
        condition = self.curvature.condition
        size = tr("over {amount}", amount=about(1 / RESOLUTION)) if condition > 0.5 / RESOLUTION else about(condition)
        return {"condition": size, "alpha": number(self.alpha), "optimiser": self.run.stepper.title}

    def _starts_far_out(self) -> bool:
        """Whether a typed start is where log loss has all but stopped bending."""
        is_far = self.last.cost > 100 * self.problem.rows.weight * len(self.problem.y)
        return is_far and bool(self.remedies.from_zero()) and bool(self.problem.dataset.classes)


def _apart(first: float, second: float, digits: int = 3) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart."""
    while digits < 10 and number(first, digits) == number(second, digits):
        digits += 1
    return number(first, digits), number(second, digits)
