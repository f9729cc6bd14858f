"""The verdicts of a typed function. No theory covers every formula, so each button is tried before it is offered."""

from collections.abc import Iterator
from contextlib import suppress
from weakref import WeakKeyDictionary

import numpy as np

from mlstudio.engine.judges.base import Ending, Status
from mlstudio.errors import InputError
from mlstudio.experiments.settings import Fix, Settings
from mlstudio.families.function.problem import AnyFunction
from mlstudio.families.run import Run
from mlstudio.families.verdict import Verdict, carry_on, fresh_run, is_within_reach, more_steps, set_alpha
from mlstudio.learn import Array
from mlstudio.text import paragraph, tr, tr_later, tr_n, tr_n_later
from mlstudio.text.notation import listing, number

_TRIAL_STEPS = 2000
# Each as it is told at the end of the run, and before.
_RESTS = (
    tr_n_later(
        "After {n:,} step it rests at a local minimum, {place}, where f = {f}.",
        "After {n:,} steps it rests at a local minimum, {place}, where f = {f}.",
    ),
    tr_n_later(
        "After {n:,} step it will rest at a local minimum, {place}, where f = {f}.",
        "After {n:,} steps it will rest at a local minimum, {place}, where f = {f}.",
    ),
)
_BOTTOMLESS = (
    tr_n_later(
        "Along this path f has no lowest point. It is {f} after {n:,} step, and never turns up.",
        "Along this path f has no lowest point. It is {f} after {n:,} steps, and never turns up.",
    ),
    tr_n_later(
        "Along this path f has no lowest point. It will be {f} after {n:,} step, and never turn up.",
        "Along this path f has no lowest point. It will be {f} after {n:,} steps, and never turn up.",
    ),
)
_SO_FAR = (
    tr_n_later("After {n:,} step f is {f}.", "After {n:,} steps f is {f}."),
    tr_n_later("After {n:,} step f will be {f}.", "After {n:,} steps f will be {f}."),
)
_UNSETTLED = (tr_later("It has not settled."), tr_later("It will not have settled."))
_tried = WeakKeyDictionary[AnyFunction, dict[Settings, Status | None]]()


def function_verdict(run: Run[AnyFunction], is_ahead: bool) -> Verdict:
    ending, last, problem = run.descent.ending, run.kept_frame(run.last), run.problem
    assert ending
    status, fields = ending.status, {"f": number(last.cost), "place": _place(problem, last.theta)}
    if status == "converged":
        # What the last unchecked digits of θ could still take off f.
        doubt = float(np.abs(last.gradient).sum()) * 4e-6 * max(float(np.abs(last.theta).max()), 0.01)
        text = tr_n(
            *_RESTS[is_ahead],
            last.step,
            **fields | ({} if abs(last.cost) > max(doubt, 1e-28) else {"f": "0"}),
        )
        return Verdict(status, paragraph([text, tr(run.stepper.optimiser.caveat)]))
    if status == "settled":
        place = _place(problem, last.theta, digits=2)
        return Verdict(status, tr("It hops across a minimum near {place}, ever less far as α decays.", place=place))
    if status == "no_optimum":
        text = tr_n(*_BOTTOMLESS[is_ahead], last.step, **fields)
        return Verdict(status, text, (_bowl(run.settings),))
    if status == "step_limit":
        text = tr_n(*_SO_FAR[is_ahead], last.step, **fields)
        if ending.is_certain and is_within_reach(run, ending):
            return Verdict(
                status, paragraph([text, tr("It needs {steps}.", steps=more_steps(ending))]), (carry_on(run, ending),)
            )
        return Verdict(
            status, paragraph([text, tr(_UNSETTLED[is_ahead])]), (_remedy(run, status), carry_on(run, ending))
        )
    sentences, remedy = [_failure(run, ending)], _remedy(run, status)
    if ending.seen_at and status in ("saddle", "left_domain", "stalled"):
        sentences.insert(0, tr("This is what it would meet at step {step:,}.", step=int(ending.seen_at.numbers[0])))
    if "formula" in remedy.changes:
        sentences.append(tr("Batch descent and Newton's method were tried too, and neither settled soon."))
    return Verdict(status, paragraph(sentences), (remedy,))


def _failure(run: Run[AnyFunction], ending: Ending) -> str:
    end = run.frame_of(ending.seen_at) if ending.seen_at else run.kept_frame(run.last)
    place, alpha = _place(run.problem, end.theta), number(run.stepper.alpha)
    match ending.status:
        case "saddle":
            return tr(
                "The slope vanishes at {place}, but f is lower close by: this is a saddle or a hilltop.", place=place
            )
        case "left_domain":
            return tr("From {place}, the next step lands where f or its slope has no value.", place=place)
        case "diverged" if run.settings.decay:
            return tr("With α = {alpha}, the steps grow out of all measure before the rate has decayed.", alpha=alpha)
        case "diverged" if run.stepper.optimiser.follows_gradient:
            return tr("With α = {alpha}, each step overshoots by more than the last.", alpha=alpha)
        case "diverged":
            return tr(
                "{optimiser} with α = {alpha} runs away, and does not come back.",
                optimiser=run.stepper.title,
                alpha=alpha,
            )
        case "oscillating":
            return tr("With α = {alpha}, the steps jump from side to side and never settle.", alpha=alpha)
        case _ if run.settings.decay:
            return tr("Near {place}, α has decayed so far that the steps barely move.", place=place)
        case _ if end.cost > run.kept_frame(0).cost:
            return tr(
                "With α = {alpha} it has gone uphill to {place}, where it barely moves.", alpha=alpha, place=place
            )
        case _:
            return tr(
                "Near {place} it moves so slowly with α = {alpha} that it would take {steps}.",
                place=place,
                alpha=alpha,
                steps=more_steps(ending),
            )


def _place(problem: AnyFunction, theta: Array, digits: int = 5) -> str:
    # Digits beyond the accuracy that was checked would be noise: a minimum at 0 is reached at 3e-9.
    digits -= int(np.floor(np.log10(max(np.abs(theta).max(), 0.01 if digits > 2 else 1))))
    values = [number(round(value, digits) + 0.0, 5) for value in theta.tolist()]
    return listing([f"{name} = {value}" for name, value in zip(problem.parameter_names(), values, strict=True)])


def _bowl(settings: Settings) -> Fix:
    return fresh_run(tr("Try the bowl"), settings, formula="w^2 + b^2", optimiser="batch", start=None, decay=0.0)


def _remedy(run: Run[AnyFunction], status: Status) -> Fix:
    """The first change that leads to a minimum, or at least shows why there is none."""
    enough = ("converged", "no_optimum") if status == "saddle" else ("converged", "no_optimum", "saddle")
    for fix in _changes(run, status):
        if _ending_with(run.problem, run.experiment.changed(**fix.changes).settings) in (*enough, "settled"):
            return fix
    return _bowl(run.settings)


def _changes(run: Run[AnyFunction], status: Status) -> Iterator[Fix]:
    alpha, settings, problem = run.stepper.alpha, run.settings, run.problem
    nudged = tuple((problem.start(settings) + np.array([-0.1, 0.07])[: len(problem.default_start)]).tolist())
    if status == "saddle":
        yield Fix(tr("Nudge the start"), {"start": nudged})
        yield fresh_run(tr("Nudge it, with batch descent"), settings, start=nudged, optimiser="batch")
    else:
        usual = run.stepper.usual_alpha()
        is_slow = status in ("stalled", "step_limit") and alpha <= usual
        for factor in (1, 4) if is_slow else (1, 1 / 4, 1 / 16):
            fix = set_alpha(factor * usual, alpha)
            if fix.changes["alpha"] != alpha and (fix.changes["alpha"] > alpha) == is_slow:
                yield fix
    if settings.decay:
        yield fresh_run(tr("Use a fixed rate"), settings, decay=0.0)
    elif status == "oscillating":
        yield fresh_run(tr("Let α decay"), settings, decay=0.1)
    yield fresh_run(tr("Use batch descent"), settings, optimiser="batch", decay=0.0)
    yield fresh_run(tr("Use Newton's method"), settings, optimiser="newton")
    yield fresh_run(tr("Use the usual start"), settings, start=None, optimiser="batch")


def _ending_with(problem: AnyFunction, settings: Settings) -> Status | None:
    """None if it does not end soon. Remembered, because dragging α asks the same again and again."""
    settings, tried = settings.but(steps=None, epsilon=None, to_the_end=False), _tried.setdefault(problem, {})
    if settings not in tried:
        status = None
        with suppress(InputError):
            descent = problem.descent(settings)
            descent.advance(until=_TRIAL_STEPS)
            status = descent.ending.status if descent.ending else None
        if len(tried) > 100:
            tried.clear()
        tried[settings] = status
    return tried[settings]
