"""A network as plain values and tables."""

from mlstudio.engine.history import Steps
from mlstudio.families.family import Reading, Summary
from mlstudio.families.network.problem import Network
from mlstudio.families.problem import Frame
from mlstudio.families.run import Run
from mlstudio.families.scoring import scored
from mlstudio.learn import Array
from mlstudio.text import tr
from mlstudio.text.listing import Listing


def summary(run: Run[Network], frame: Frame) -> Summary:
    problem, settings = run.problem, run.settings
    figures = scored(problem, problem.fit(frame.theta), settings) | {
        "optimiser": settings.optimiser,
        "alpha": run.alpha,
        "hidden": list(settings.hidden),
        "activation": settings.activation,
        "terms": list(problem.design.term_names[1:]),
        "theta_scaled": frame.theta.tolist(),
        "gradient": frame.gradient.tolist(),
        "best_cost": None,
    }
    if problem.test:  # In the cost's own scale, which is not the target's.
        figures["test_cost"] = float(problem.test.costs(frame.theta[None])[0])
    return figures


def parameters(run: Run[Network], frame: Frame, reading: Reading | None, use_w_and_b: bool) -> Listing:
    names = [("", run.problem.parameter_names()), (tr("what it is"), run.problem.roles)]
    return Listing.of_columns([*names, (tr("value"), frame.theta), (tr("gradient"), frame.gradient)])


def step_table(run: Run[Network], steps: Steps) -> dict[str, Array]:
    problem, columns = run.problem, {"step": steps.numbers, "cost": steps.costs}
    if problem.test:
        columns["test cost"] = problem.test.costs(steps.thetas)
    names = problem.parameter_names()
    columns |= zip(names, steps.thetas.T, strict=True)
    return columns | {f"gradient for {name}": slopes for name, slopes in zip(names, steps.gradients.T, strict=True)}
