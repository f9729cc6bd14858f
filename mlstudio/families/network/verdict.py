"""The verdicts of a network. Nobody knows its optimum, so none says "converged", and each cause is computed."""

from weakref import WeakKeyDictionary

import numpy as np

from mlstudio.engine.judges.base import STEP_LIMIT
from mlstudio.engine.judges.network import POOR, TINY, obstacle_at
from mlstudio.experiments.settings import Fix
from mlstudio.families.network.problem import Network
from mlstudio.families.network.trials import better_start, larger_network, learns_with
from mlstudio.families.pictures import thinned
from mlstudio.families.run import Run
from mlstudio.families.verdict import Verdict, fresh_run, set_alpha
from mlstudio.text import paragraph, tr, tr_later, tr_n
from mlstudio.text.notation import number, quoted

# Each as it is told at the end of the run, and before.
_LEVELLED = (
    tr_later("By step {step:,} the cost has levelled off, at {cost}."),
    tr_later("By step {step:,} the cost will have levelled off, at {cost}."),
)
_CREEPING = (
    tr_later("By step {step:,} the cost is down to {cost}, and falls only slowly."),
    tr_later("By step {step:,} the cost will be down to {cost}, and will fall only slowly."),
)
_UNFINISHED = (
    tr_later("At step {step:,} the cost is {cost}, and has not settled."),
    tr_later("At step {step:,} the cost will be {cost}, and will not have settled."),
)
_larger = WeakKeyDictionary[Network, tuple[int, ...] | None]()
_blamed = WeakKeyDictionary[Network, str]()
Advice = tuple[str, tuple[Fix, ...]]


def network_verdict(run: Run[Network], is_ahead: bool) -> Verdict:
    assert run.descent.ending
    status, last = run.descent.ending.status, run.kept_frame(run.last)
    if status == "stuck":
        return Verdict(status, *_obstacle(run))
    if status in ("diverged", "oscillating"):
        return Verdict(status, *_too_fast(run, has_diverged=status == "diverged"))
    problem, halfway, openings = run.problem, run.kept_frame(last.step // 2).cost, _UNFINISHED
    if status == "settled":
        openings = _CREEPING if last.cost < 0.97 * halfway else _LEVELLED
    opening = tr(openings[is_ahead], step=last.step, cost=number(last.cost, 3))
    is_guessing = problem.mean_loss(last.theta, last.cost) > 0.9 * problem.guess_loss
    is_guessing = is_guessing and not problem.fits_all_but_outliers(last.theta)
    advice = _overfitting(run) or _underfitting(run, is_settled=status == "settled")
    if is_guessing and not advice:
        advice = _held_back(run, is_settled=status == "settled")
    cause, fixes = advice or ("", ())
    if status != "settled":
        fixes = (*fixes, *_faster(run), _carry_on(run))[:3]
    elif openings is _CREEPING and last.cost > TINY * problem.guess_cost and not fixes:
        fixes = (_carry_on(run),)
    is_falling = last.step and last.cost < halfway
    warning = tr("Still falling") if status == "step_limit" and is_falling and not is_ahead else ""
    if status == "settled" and is_guessing:
        warning = tr("Not learning")
        fixes = fixes or _faster(run)
    return Verdict(status, paragraph([opening, _scores(run), cause]), fixes, warning)


def _scores(run: Run[Network]) -> str:
    problem, threshold = run.problem, run.settings.threshold
    fit = problem.fit(run.kept_frame(run.last).theta)
    sets = [problem.training_scores(fit, threshold)]
    if problem.held_out:
        sets.append(problem.held_out_scores(fit, threshold))
    if problem.dataset.classes:
        training, *test = (number(100 * (each.accuracy or 0), 3) for each in sets)
        if test:
            return tr("Accuracy: {training} % in training, {test} % in the test.", training=training, test=test[0])
        return tr("Accuracy on the training rows: {training} %.", training=training)
    training, *test = (number(each.rmse or 0, 3) for each in sets)
    if test:
        return tr("RMSE: {training} in training, {test} in the test.", training=training, test=test[0])
    return tr("RMSE on the training rows: {training}.", training=training)


def _usual_run(run: Run[Network], label: str, **changes: object) -> Fix:
    return fresh_run(label, run.settings, **{"optimiser": "adam", "start": None, "decay": 0.0} | changes)


def _unscaled(run: Run[Network]) -> tuple[Fix, ...]:
    problem = run.problem
    sizes = [np.abs(problem.rows.X).max(), 0 if problem.dataset.classes else np.abs(problem.rows.y).max()]
    if run.settings.scaling != "none" or max(sizes) < 20:
        return ()
    return (_usual_run(run, tr("Scale the data"), scaling="zscore"),)


def _obstacle(run: Run[Network]) -> Advice:
    problem = run.problem
    obstacle = obstacle_at(problem.rows, run.descent.history.kept.thetas[-1])
    assert obstacle
    count, total = obstacle.units, sum(run.settings.hidden)
    if obstacle.cause == "identical" and run.settings.start is not None:
        text = tr("The units of a layer start alike, so each gets the same gradient, and they stay alike for ever.")
        return text, (Fix(tr("Start at random"), {"start": None}),)
    if obstacle.cause == "identical":
        text = tr("The units of a layer have become alike, so each gets the same gradient, and they stay alike.")
        return text, (_usual_run(run, tr("Train without the penalty"), l2=0.0, l1=0.0),)
    if obstacle.cause == "dead":
        text = tr_n(
            "{n} of the {total} ReLUs ends up dead: it gives 0 for every row, so no gradient passes through it.",
            "{n} of the {total} ReLUs end up dead: they give 0 for every row, so no gradient passes through them.",
            count,
            total=total,
        )
        fix = _usual_run(run, tr("Use tanh"), activation="tanh")
    else:
        text = tr_n(
            "{n} of the {total} units ends up saturated: its slope is almost 0 for nearly every row.",
            "{n} of the {total} units end up saturated: their slope is almost 0 for nearly every row.",
            count,
            total=total,
        )
        fix = _usual_run(run, tr("Start afresh, with Adam"), draw=run.settings.draw + 1)
    if scale := _unscaled(run):
        largest = number(float(np.abs(problem.rows.X).max()), 3)
        return paragraph([text, tr("The inputs are not scaled, and reach {largest}.", largest=largest)]), scale
    return text, (*_slower(run), fix)


def _slower(run: Run[Network]) -> tuple[Fix, ...]:
    usual, alpha = run.stepper.usual_alpha(), run.stepper.alpha
    return (set_alpha(usual, alpha),) if usual < alpha / 1.5 else ()


def _faster(run: Run[Network]) -> tuple[Fix, ...]:
    is_usual = run.settings.optimiser == "adam" and run.stepper.alpha > run.stepper.usual_alpha() / 3
    return _unscaled(run) or (
        () if is_usual and not run.settings.decay else (_usual_run(run, tr("Use Adam at its usual rate")),)
    )


def _carry_on(run: Run[Network]) -> Fix:
    steps = min(4 * max(run.last, 250), STEP_LIMIT)
    return Fix(tr("Set Steps to {steps:,}", steps=steps), {"steps": steps, "to_the_end": False, "epsilon": None})


def _too_fast(run: Run[Network], has_diverged: bool) -> Advice:
    fields = {"optimiser": run.stepper.title, "alpha": number(run.stepper.alpha)}
    if has_diverged:
        text = tr("{optimiser} with α = {alpha} overshoots, and the cost grows out of all measure.", **fields)
    else:
        text = tr("With α = {alpha}, the cost of {optimiser} keeps jumping up and down.", **fields)
    fixes = _unscaled(run) or _slower(run) or _faster(run)
    return text, (
        *fixes,
        set_alpha(run.stepper.usual_alpha() / 4 if fixes else run.stepper.alpha / 4, run.stepper.alpha),
    )


def _overfitting(run: Run[Network]) -> Advice | None:
    """The test cost has climbed well above both its own least and the training cost."""
    problem, steps = run.problem, thinned(run.descent.history.kept, 40)
    if problem.test is None:
        return None
    costs = problem.test.costs(steps.thetas)
    if not (costs[-1] > 1.3 * costs.min() + 0.05 * problem.guess_cost and costs[-1] > 1.5 * steps.costs[-1]):
        return None
    cost, stronger = number(costs[-1], 3), 3 * run.settings.l2 or 0.3
    penalise = Fix(tr("Set the penalty λ to {value}", value=number(stronger)), {"l2": stronger})
    if names := _beyond_the_training_rows(problem):
        text = tr(
            "The test cost climbs to {cost}. It may overfit, or just have to guess: "
            "most test rows lie outside the training rows' range in {names}.",
            cost=cost,
            names=names,
        )
        return text, (Fix(tr("Test on random rows"), {"holdout": "random"}), penalise)
    if not costs.argmin():
        return tr("It overfits: the test cost climbs to {cost}.", cost=cost), (penalise,)
    return tr("It overfits: the test cost falls, and then climbs to {cost}.", cost=cost), (penalise,)


def _beyond_the_training_rows(problem: Network) -> str:
    """The features in which most of the test rows are, as a list in words."""
    dataset, names = problem.dataset, []
    for j in dataset.numeric:
        (low, high), values = dataset.training_ranges[j], dataset.features[j].values[dataset.held_out]
        if np.mean((values < low) | (values > high)) > 0.5:
            names.append(dataset.features[j].name)
    return quoted(names) if names and problem.settings.holdout != "random" else ""


def _held_back(run: Run[Network], is_settled: bool) -> Advice | None:
    """What keeps it from doing better than a guess."""
    problem = run.problem
    if problem not in _blamed:
        if _unscaled(run) and learns_with(problem, scaling="zscore"):
            _blamed[problem] = "scaling"
        else:
            is_penalty = run.settings.penalty[1] and learns_with(problem, l2=0.0, l1=0.0)
            _blamed[problem] = "penalty" if is_penalty else ""
    if _blamed[problem] == "scaling":
        return tr("The data are not scaled: in a trial, it learns once they are."), ()
    if _blamed[problem] == "penalty" and is_settled:
        fix = _usual_run(run, tr("Train without the penalty"), l2=0.0, l1=0.0)
        return tr("The penalty holds θ near zero."), (fix,)
    return None


def _underfitting(run: Run[Network], is_settled: bool) -> Advice | None:
    problem, settings, cost = run.problem, run.settings, run.kept_frame(run.last).cost
    has_had_time = is_settled or (run.last >= 2000 and not _faster(run))
    if not has_had_time or cost < POOR * problem.guess_cost or settings.penalty[1]:
        return None
    if (draw := better_start(problem, settings, cost)) is not None:
        return tr("This is a bad start: another gets below half that cost."), (
            Fix(tr("Use that start"), {"draw": draw, "start": None}),
        )
    if problem not in _larger:
        _larger[problem] = larger_network(problem)
    if hidden := _larger[problem]:
        units = ", ".join(map(str, hidden))
        text = tr("It has too few units: in a trial, a larger network does far better.")
        return text, (Fix(tr("Use layers of {units}", units=units), {"hidden": hidden}),)
    return None
