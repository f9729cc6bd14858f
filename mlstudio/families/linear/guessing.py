"""A fit whose very best is no better than guessing, and the change to the model that would do better."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from mlstudio.engine.judges.base import Status
from mlstudio.errors import InputError
from mlstudio.experiments.settings import MAX_DEGREE, Fix
from mlstudio.families.linear.problem import Supervised
from mlstudio.families.matrix import chosen_terms
from mlstudio.families.verdict import Verdict
from mlstudio.learn.penalties import PENALTIES
from mlstudio.text import paragraph, tr
from mlstudio.text.notation import number

_SAMPLE_ROWS, _MOST_PARAMETERS = 3000, 150
_known = WeakKeyDictionary[Supervised, tuple[str, tuple[Fix, ...]]]()


def cannot_fit(problem: Supervised, status: Status) -> Verdict | None:
    """None if the best θ does better than a guess that ignores the features."""
    if not _is_guessing(problem):
        return None
    if problem not in _known:
        _known[problem] = _explanation(problem)
    text, fixes = _known[problem]
    if problem.dataset.numeric and len(problem.dataset.input_names) <= _MOST_PARAMETERS:
        fixes = (*fixes, Fix(tr("Add a hidden layer"), {"hidden": (8,), "degree": 1, "l2": 0.0, "l1": 0.0}))
    return Verdict(status, text, fixes, warning=tr("Cannot fit"))


def _losses(problem: Supervised) -> tuple[float, float]:
    """The mean loss at the optimum, without the penalty, and that of the best guess."""
    assert problem.optimum
    return problem.mean_loss(problem.optimum.theta, problem.optimum.cost), problem.guess_loss


def _is_guessing(problem: Supervised) -> bool:
    """It removes under 1 % of a guess's loss, or under 10 % and no more than its parameters could by luck."""
    assert problem.optimum
    best, guess = _losses(problem)
    if not guess > 0 or best < 0.9 * guess or problem.fits_all_but_outliers(problem.optimum.theta):
        return False
    free = (len(problem.design.terms) - problem.design.has_intercept) * max(problem.loss.scores - 1, 1)
    # On pure noise this statistic follows a χ² distribution, whose mean is the number of free parameters.
    statistic = len(problem.y) * (2 * (guess - best) if problem.dataset.classes else 1 - best / guess)
    return bool(best > 0.99 * guess or statistic < free + 2 * np.sqrt(2 * free))


def _explanation(problem: Supervised) -> tuple[str, tuple[Fix, ...]]:
    best, guess = _losses(problem)
    if best > 1.1 * guess:
        text = tr("Even the best θ is worse than guessing.")
    else:
        text = tr("Even the best θ is about as good as guessing.")
    if problem.loss.is_quadratic:
        text = paragraph([text, tr("Its R² is {score}.", score=number(round(1 - best / guess, 3) + 0.0))])
    else:
        figures = {"loss": number(best, 3), "guess": number(guess, 3)}
        text = paragraph([text, tr("Its mean loss is {loss}, and ignoring the features gives {guess}.", **figures)])
    sample, highest = problem.dataset.sample(_SAMPLE_ROWS), 0
    for advice, fix in _changes(problem):
        settings = problem.settings.but(**fix.changes)
        with suppress(InputError):
            dataset = replace(sample, settings=settings)
            if len(chosen_terms(dataset, settings)) * problem.loss.scores > _MOST_PARAMETERS:
                continue
            other = Supervised.made(dataset, settings)
            separates = other.separation is not None and other.separation.classes is not None
            if other.optimum is None:
                fix = Fix(tr("{change}, λ = 1", change=fix.label), {**fix.changes, "l2": 1.0})
                other = Supervised(other.matrix, settings.but(l2=1.0))
            if _is_clearly_better(other) or (separates and not _is_guessing(other)):
                return paragraph([text, advice]), (fix,)
            highest = max(highest, settings.degree)
    if highest > problem.settings.degree:
        advice = tr("No degree up to {degree} is clearly better, so try other features.", degree=highest)
        return paragraph([text, advice]), ()
    return paragraph([text, tr("Try other features.")]), ()


def _is_clearly_better(other: Supervised) -> bool:
    """Enough terms fit any noise, so each has to earn its place, as in Akaike's criterion, or all gain much."""
    best, guess = _losses(other)
    rows, free = len(other.y), len(other.default_start) - other.loss.scores - len(other.dependent)
    gain = 2 * rows * (guess - best) if other.dataset.classes else rows * np.log(guess / max(best, 1e-300))
    return not _is_guessing(other) and bool(gain > 2 * free or best < 0.6 * guess)


def _changes(problem: Supervised) -> Iterator[tuple[str, Fix]]:
    settings = problem.settings
    if not settings.intercept:
        yield tr("The model needs its intercept."), Fix(tr("Add the intercept"), {"intercept": True, "alpha": None})
    if settings.terms_off:
        yield tr("It needs terms that are switched off."), Fix(tr("Switch them on"), {"terms_off": (), "alpha": None})
    for name in PENALTIES:
        if strength := getattr(settings, name):
            weaker = min(strength / 100, 1.0)
            fix = Fix(tr("Lower λ to {value}", value=number(weaker)), {name: weaker, "alpha": None})
            yield tr("The penalty holds θ near zero."), fix
            # Unscaled, a feature with tiny values needs a θ so large that even a weak penalty forbids it.
            yield tr("The penalty holds θ near zero."), Fix(tr("Remove the penalty"), {name: 0.0, "alpha": None})
    for degree in (
        range(settings.degree + 1, min(settings.degree + 4, MAX_DEGREE + 1)) if problem.dataset.numeric else ()
    ):
        advice = tr("This model cannot bend to fit these data, but one of degree {degree} can.", degree=degree)
        yield advice, Fix(tr("Use degree {degree}", degree=degree), {"degree": degree, "alpha": None})
