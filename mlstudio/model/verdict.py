"""What happened to a run and why, in a sentence or two, with buttons that put it right."""

from dataclasses import dataclass, replace

import numpy as np

from mlstudio.learn.curvature import RESOLUTION
from mlstudio.learn.judge import STEP_LIMIT, Ending, Status
from mlstudio.learn.optimisers import OPTIMISERS
from mlstudio.learn.optimisers.base import round_down
from mlstudio.model.notation import about, count, listing, number, quoted
from mlstudio.model.predictions import next_row
from mlstudio.model.problems import AnyFunction, Clustering, Problem, Supervised
from mlstudio.model.run import Frame, Run
from mlstudio.model.settings import MAX_SEED, Fix, Settings

HEADLINES: dict[Status, str] = {
    "converged": "Converged",
    "solved": "Solved",
    "not_unique": "Not unique",
    "step_limit": "Not there yet",
    "stalled": "Stalled",
    "oscillating": "Oscillating",
    "diverged": "Diverged",
    "no_optimum": "No optimum",
    "saddle": "Not a minimum",
    "left_domain": "Left the domain",
}
_NEWTON = Fix("Use Newton's method", {"optimiser": "newton", "steps": None})


@dataclass(frozen=True)
class Verdict:
    status: Status
    text: str
    fixes: tuple[Fix, ...] = ()

    @property
    def headline(self) -> str:
        return HEADLINES[self.status]

    @property
    def message(self) -> str:
        return f"{self.headline}. {self.text}"


def verdict_of(run: Run) -> Verdict | None:
    """None while the run is still going."""
    ending, problem = run.descent.ending, run.problem
    if ending is None:
        return None
    last = run.kept_frame(run.last)
    if isinstance(problem, Clustering):
        text, fixes = _clustering(run, ending, last)
    elif isinstance(problem, AnyFunction):
        text, fixes = _function(run, problem, ending, last)
    else:
        assert isinstance(problem, Supervised)
        text, fixes = _Fitting(run, problem, ending, last).explain()
    if ending.by_stop_rule and not ending.has_arrived:
        rule = f"The cost fell by less than ε = {number(run.settings.epsilon or 0, 3)} at step {last.step:,}"
        text = f"{rule}, but a flat curve is not a minimum. {text}"
    return _with_notes(Verdict(ending.status, text, tuple(fixes)), problem)


def forecast_of(run: Run) -> Verdict:
    """What can be said while a long run is still going."""
    forecast, problem = run.descent.forecast, run.problem
    if forecast is None or not forecast.more_steps or not isinstance(problem, Supervised):
        return Verdict("step_limit", "The verdict comes when the run ends.")
    text = f"It is on its way, but slowly: it needs {_more_steps(forecast)}."
    return Verdict("step_limit", text, tuple(_Fitting(run, problem, forecast, run.kept_frame(0)).shortcut()))


def exact_verdict(problem: Supervised) -> Verdict:
    if problem.dependent:
        text, fixes = _dependence(problem)
        return _with_notes(Verdict("not_unique", text, tuple(fixes)), problem)
    text = f"The normal equation gives the least possible cost, {number(problem.solution.cost)}, in one go."
    return _with_notes(Verdict("solved", text), problem)


def _with_notes(verdict: Verdict, problem: Problem) -> Verdict:
    notes = (*problem.notes, *(problem.dataset.notes if problem.dataset else ()))
    return replace(verdict, text=" ".join([verdict.text, *notes]))


def _dependence(problem: Supervised) -> tuple[str, list[Fix]]:
    names, settings = problem.dependent, problem.settings
    rows, terms = len(problem.y), int((~problem.design.left_out).sum())
    penalise = Fix("Add a penalty, λ = 1", {"l2": 1.0})
    if rows < terms:
        cause = f"{count(rows, 'row')} cannot pin down {terms} parameters, so {quoted(names)} can trade off"
        return f"{cause}: many θ fit equally well, and this is one of them.", [penalise]
    cause = f"{quoted(names)} are dependent: one can be made from the rest, to within rounding"
    drop = Fix(f"Leave out {names[-1]}", {"terms_off": (*settings.terms_off, names[-1])})
    return f"{cause}. Many θ fit equally well, and this is one of them.", [drop, penalise]


def _set_alpha(verb: str, alpha: float) -> Fix:
    alpha = round_down(min(max(alpha, 1e-290), 1e290))
    return Fix(f"{verb} α to {number(alpha)}", {"alpha": alpha})


def _carry_on(settings: Settings, ending: Ending, last: Frame) -> Fix:
    if settings.steps is not None or settings.epsilon is not None:
        return Fix("Run to the end", {"steps": None, "epsilon": None})
    return Fix(
        "Run for longer", {"steps": min(round(last.step + 1.2 * (ending.more_steps or 3 * last.step)), STEP_LIMIT)}
    )


def _more_steps(ending: Ending) -> str:
    steps = ending.more_steps
    if steps is None or steps > 1e15:
        return f"more than {about(STEP_LIMIT)} steps" if ending.status == "stalled" else "more steps"
    return "1 more step" if round(steps) <= 1 else f"about {about(steps)} more steps"


def _apart(first: float, second: float, digits: int = 3) -> tuple[str, str]:
    """Two numbers, with enough digits to tell them apart."""
    while digits < 10 and number(first, digits) == number(second, digits):
        digits += 1
    return number(first, digits), number(second, digits)


class _Fitting:
    """The sentences for regression and classification."""

    def __init__(self, run: Run, problem: Supervised, ending: Ending, last: Frame) -> None:
        self.problem, self.ending, self.last, self.settings = problem, ending, last, run.settings
        self.alpha, self.curvature = run.alpha or 0.0, problem.curvature
        self.optimiser = OPTIMISERS[self.settings.optimiser]
        self.is_batch = self.settings.optimiser == "batch"

    def explain(self) -> tuple[str, list[Fix]]:
        match self.ending.status:
            case "converged":
                return self._converged()
            case "not_unique":
                return _dependence(self.problem)
            case "step_limit":
                return f"{self._cost_so_far()}. Six correct digits need {_more_steps(self.ending)}.", [
                    _carry_on(self.settings, self.ending, self.last),
                    *self.shortcut(),
                ]
            case "stalled":
                return self._stalled()
            case "no_optimum":
                first, second = self.problem.separable
                text = (
                    f"“{first}” and “{second}” are separable: a boundary runs between them with no point on its wrong "
                    "side. A larger θ then always costs less, so θ grows for ever and there is no best one."
                )
                return text, [Fix("Add a penalty, λ = 1", {"l2": 1.0})]
            case _:
                return self._too_fast()

    def _converged(self) -> tuple[str, list[Fix]]:
        goal = "the normal equation's answer" if self.problem.loss.is_quadratic else "the true optimum"
        text = f"After {count(self.last.step, 'step')}, θ matches {goal} to six digits."
        if self.is_batch and self.alpha > self.curvature.alpha_limit and not self.problem.loss.is_quadratic:
            text += f" α is above the guaranteed limit of {number(self.curvature.alpha_limit, 3)}, and still worked."
        if self.settings.optimiser == "adam":
            text += " If it ran on at this α, Adam could shake itself loose again."
        row = next_row(self.problem.dataset)
        label = f"Predict {row[0]}" if len(row) == 1 else "Predict a new row"
        return text, [] if self.settings.predict else [Fix(label, {"predict": (row,)})]

    def _cost_so_far(self) -> str:
        cost, best = _apart(self.last.cost, self.problem.best_cost or 0.0, 4)
        against = "which is all but the best possible" if cost == best else f"against a best possible {best}"
        return f"After {count(self.last.step, 'step')} the cost is {cost}, {against}"

    def _stalled(self) -> tuple[str, list[Fix]]:
        condition, fastest = self.curvature.condition, self.curvature.fastest_alpha
        size = f"over {about(1 / RESOLUTION)}" if condition > 0.5 / RESOLUTION else about(condition)
        wait = f"it would take {_more_steps(self.ending)}"
        if not self.is_batch:
            text = f"With a condition number of {size} and α = {number(self.alpha)}, {wait}."
            return f"{self._cost_so_far()}. {text}", [*self.scale(), _set_alpha("Raise", 10 * self.alpha)]
        if condition < 1e5 and self.alpha < min(fastest, self.curvature.alpha_limit) / 3:
            text = f"α = {number(self.alpha)} is far too small (the condition number is only {size}): {wait}."
            return f"{self._cost_so_far()}. {text}", [self._suggested("Raise")]
        text = f"The cost is a long, thin valley (condition number {size}), and {wait}"
        if scale := self.scale():
            return f"{self._cost_so_far()}. {text}; scaling makes the valley rounder.", scale
        return f"{self._cost_so_far()}. {text}, even with scaled features.", [_NEWTON]

    def _too_fast(self) -> tuple[str, list[Fix]]:
        alpha, diverged = number(self.alpha), self.ending.status == "diverged"
        if self.optimiser.samples_rows and not diverged:
            text = (
                f"{self._cost_so_far()}. Each step sees other rows, so a fixed α jitters around the optimum for ever."
            )
            return text, [_set_alpha("Lower", self.alpha / 4), Fix("Use batch descent", {"optimiser": "batch"})]
        if not self.is_batch:
            effect = "overshoots further and further" if diverged else "keeps overshooting, and does not settle"
            return f"With α = {alpha}, {_lower(self.optimiser.title)} {effect}.", [_set_alpha("Lower", self.alpha / 4)]
        fixes = [self._suggested("Lower"), *self.scale()]
        advice = f"Scale {self._features()}, or lower α." if len(fixes) > 1 else "Lower α."
        alpha, limit = _apart(self.alpha, self.curvature.alpha_limit)
        if not self.problem.loss.is_quadratic:
            effect = "the steps grow without end" if diverged else "θ jumps across the optimum and never settles"
            return f"With α = {alpha}, {effect}; any α below {limit} is sure to work. {advice}", fixes
        if diverged:
            text = f"α = {alpha} is above this data's limit of {limit}, so each step overshoots by more than the last."
        else:
            text = (
                f"α = {alpha} is right at this data's limit, so each step lands as far beyond the bottom as it began."
            )
        return f"{text} {advice}", fixes

    def _suggested(self, verb: str) -> Fix:
        return _set_alpha(verb, self.problem.terrain(self.problem.default_start).batch_alpha)

    def _features(self) -> str:
        features = self.problem.dataset.features
        return f"“{features[0].name}”" if len(features) == 1 else "the features"

    def shortcut(self) -> list[Fix]:
        is_slow = (self.ending.more_steps or STEP_LIMIT) > 100_000 and self.settings.optimiser != "newton"
        return self.scale() or [_NEWTON] * is_slow

    def scale(self) -> list[Fix]:
        """Offered only where it would help."""
        if self.problem.steady is self.problem.design or self.curvature.condition < 30:
            return []
        label = f"Scale {self._features()}" if self.settings.scaling != "zscore" else "Centre before taking powers"
        return [Fix(label, {"scaling": "zscore", "raw_powers": False, "alpha": None, "steps": None, "epsilon": None})]


def _function(run: Run, problem: AnyFunction, ending: Ending, last: Frame) -> tuple[str, list[Fix]]:
    # Digits beyond the accuracy that was checked would be noise: a minimum at 0 is reached at 3e-9.
    digits = 5 - int(np.floor(np.log10(max(np.abs(last.theta).max(), 0.01))))
    values = [number(round(value, digits) + 0.0, 5) for value in last.theta.tolist()]
    place = listing([f"{name} = {value}" for name, value in zip(problem.parameter_names(), values, strict=True)])
    alpha, steps = run.alpha or 0.0, count(last.step, "step")
    lower, bowl = _set_alpha("Lower", alpha / 4), Fix("Try the bowl", {"formula": "w^2 + b^2"})
    match ending.status:
        case "converged":
            height = last.cost * (abs(last.cost) > 1e-10 * abs(run.kept_frame(0).cost)) + 0.0
            text = f"After {steps} it rests at a local minimum, {place}, where f = {number(height)}."
            return f"{text} Another start may find another.", []
        case "saddle":
            nudged = tuple((run.kept_frame(0).theta + np.array([-0.1, 0.07])[: len(last.theta)]).tolist())
            text = f"The slope vanishes at {place}, but f is lower close by: this is a saddle or a hilltop."
            return text, [Fix("Nudge the start", {"start": nudged})]
        case "no_optimum":
            text = (
                f"Along this path f has no lowest point. It is {number(last.cost)} after {steps}, and never turns up."
            )
            return text, [bowl]
        case "left_domain":
            return f"From {place}, the next step lands where f or its slope has no value.", [lower]
        case "diverged":
            return f"With α = {number(alpha)}, each step overshoots by more than the last. Lower α.", [lower]
        case "oscillating":
            return f"With α = {number(alpha)}, the steps jump to and fro and never settle. Lower α.", [lower]
        case "stalled":
            text = f"Near {place} the slope is too gentle for α = {number(alpha)}"
            return f"{text}: it would take {_more_steps(ending)}.", [_set_alpha("Raise", 4 * alpha)]
        case _:
            return f"After {steps} f is {number(last.cost)}, and it needs {_more_steps(ending)}.", [
                _carry_on(run.settings, ending, last)
            ]


def _clustering(run: Run, ending: Ending, last: Frame) -> tuple[str, list[Fix]]:
    empty = [str(index + 1) for index, size in enumerate(run.cluster_sizes(last)) if not size]
    rounds, cost = count(last.step // 2, "round"), number(last.cost)
    if ending.has_arrived:
        text = f"After {rounds}, assigning again changes nothing, and the cost is {cost}. Another start may do better."
        fix = Fix("Try another start", {"seed": (run.settings.seed + 1) % MAX_SEED, "start": None})
    else:
        text, fix = (
            f"After {rounds} the cost is {cost}, and points are still changing cluster.",
            _carry_on(run.settings, ending, last),
        )
    if len(empty) == 1:
        text += f" Cluster {empty[0]} is empty, so it keeps its centre."
    elif empty:
        text += f" Clusters {listing(empty)} are empty, so they keep their centres."
    return text, [fix]


def _lower(title: str) -> str:
    return title if title.startswith(("Adam", "Newton")) else title.lower()
