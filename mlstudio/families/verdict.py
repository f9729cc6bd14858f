"""What happened to a run and why, in a sentence or two, with buttons that put it right.

Two laws hold for every family: a much longer run contradicts no verdict, and the first button reaches a good end
within three presses.
"""

from dataclasses import dataclass, replace
from typing import Any, Literal

from mlstudio.engine.judges.base import STEP_LIMIT, Ending, Status
from mlstudio.engine.methods import round_down
from mlstudio.experiments.settings import Fix, Settings
from mlstudio.families.problem import Problem
from mlstudio.families.run import AnyRun
from mlstudio.text import paragraph, tr, tr_later, tr_n
from mlstudio.text.notation import about, number

HEADLINES: dict[Status, str] = {
    "converged": tr_later("Converged"),
    "solved": tr_later("Solved"),
    "not_unique": tr_later("Not unique"),
    "step_limit": tr_later("Not there yet"),
    "stalled": tr_later("Stalled"),
    "oscillating": tr_later("Oscillating"),
    "diverged": tr_later("Diverged"),
    "no_optimum": tr_later("No optimum"),
    "saddle": tr_later("Not a minimum"),
    "left_domain": tr_later("Left the domain"),
    "settled": tr_later("Settled"),
    "stuck": tr_later("Stuck"),
}
_STOP_RULE = tr_later("The cost fell by less than ε = {epsilon} at step {step:,}, but a flat curve is not a minimum.")
_STOP_RULE_AHEAD = tr_later(
    "The cost will fall by less than ε = {epsilon} at step {step:,}, but a flat curve is not a minimum."
)
_HEADLINES_AHEAD: dict[Status, str] = {
    "converged": tr_later("Will converge"),
    "not_unique": tr_later("Will find one of many"),
    "step_limit": tr_later("Will stop short"),
    "stalled": tr_later("Will stall"),
    "oscillating": tr_later("Will oscillate"),
    "diverged": tr_later("Will diverge"),
    "no_optimum": tr_later("Will find no optimum"),
    "saddle": tr_later("Will miss the minimum"),
    "left_domain": tr_later("Will leave the domain"),
    "settled": tr_later("Will settle"),
    "stuck": tr_later("Will get stuck"),
}


@dataclass(frozen=True)
class Verdict:
    status: Status
    text: str
    fixes: tuple[Fix, ...] = ()
    warning: str = ""  # The headline of a run that did all it could, and still gives a useless model.
    is_ahead: bool = False  # It is told before the run has been played to its end.

    @property
    def headline(self) -> str:
        return self.warning or tr((_HEADLINES_AHEAD if self.is_ahead else HEADLINES)[self.status])

    @property
    def message(self) -> str:
        return tr("{headline}. {text}", headline=self.headline, text=self.text)

    @property
    def tone(self) -> Literal["good", "caution", "bad"]:
        if self.status in ("diverged", "left_domain", "stuck"):
            return "bad"
        return "good" if self.status in ("converged", "solved", "settled") and not self.warning else "caution"


def verdict_of(run: AnyRun, is_ahead: bool = False) -> Verdict | None:
    """None while the run is still going."""
    ending = run.descent.ending
    if ending is None:
        return None
    verdict = replace(run.family.verdict(run, is_ahead), is_ahead=is_ahead)
    if ending.by_stop_rule and not ending.has_arrived:
        rule = tr(
            _STOP_RULE_AHEAD if is_ahead else _STOP_RULE, epsilon=number(run.settings.epsilon or 0, 3), step=run.last
        )
        verdict = replace(verdict, text=paragraph([rule, verdict.text]))
    if run.settings.has_stopped_early and run.problem.test and run.last == run.settings.stops[0]:
        text = tr(
            "The test rows chose step {step:,} as the place to stop, so they are no longer a fair test.", step=run.last
        )
        verdict = Verdict(verdict.status, text, (carry_on(run, ending),), tr("Stopped early"))
    return with_notes(verdict, run.problem)


def forecast_of(run: AnyRun) -> Verdict:
    """What can be said while a long run is still going."""
    forecast = run.family.forecast(run) if run.family.forecast else None
    return forecast or Verdict("step_limit", tr("The verdict comes when the run ends."))


def with_notes(verdict: Verdict, problem: Problem) -> Verdict:
    notes = (*problem.notes, *(problem.dataset.notes if problem.dataset else ()))
    return replace(verdict, text=paragraph([verdict.text, *notes]))


def set_alpha(alpha: float, old: float) -> Fix:
    alpha = round_down(min(max(alpha, 1e-290), 1e290))
    if alpha < old:
        return Fix(tr("Lower α to {alpha}", alpha=number(alpha)), {"alpha": alpha})
    return Fix(tr("Raise α to {alpha}", alpha=number(alpha)), {"alpha": alpha})


def fresh_run(label: str, settings: Settings, **changes: Any) -> Fix:
    """A button that leaves α to the studio and runs to the end. A typed number of steps stays in its box."""
    has_stop = settings.steps is not None or settings.epsilon is not None
    return Fix(label, changes | {"alpha": changes.get("alpha"), "to_the_end": has_stop})


def carry_on(run: AnyRun, ending: Ending) -> Fix:
    if run.settings.stops != (None, None):
        return Fix(tr("Run to the end"), {"to_the_end": True})
    more = min(ending.more_steps or 3 * run.last, STEP_LIMIT)
    steps = min(int(round_down(run.last + 1.5 * more) * 1.1), STEP_LIMIT)
    return Fix(tr("Set Steps to {steps:,}", steps=steps), {"steps": steps, "to_the_end": False})


def is_within_reach(run: AnyRun, ending: Ending) -> bool:
    """Whether “Run to the end” would get there, before a run with no set length is cut short."""
    return ending.more_steps is not None and run.last + 2 * ending.more_steps < run.descent.step_budget


def more_steps(ending: Ending) -> str:
    """An amount, to stand in a sentence."""
    steps = ending.more_steps
    if steps is None or steps > 1e15 or (ending.status == "stalled" and not ending.is_certain):
        return tr("more than {amount} steps", amount=about(STEP_LIMIT))
    return tr_n("{n} more step", "about {amount} more steps", max(round(steps), 1), amount=about(steps))
