"""Each shortcut against the plain way of getting the same numbers."""

import numpy as np
import pytest

from mlstudio import pace
from mlstudio.engine import nearby_optima
from mlstudio.engine.clustering import settling
from mlstudio.engine.clustering.point_groups import PointGroups
from mlstudio.engine.clustering.rounds import PreparedPoints
from mlstudio.engine.objective import DataCost, triangle
from mlstudio.engine.optimum import find_optimum
from mlstudio.experiments.dataset import dataset_for
from mlstudio.experiments.experiment import example
from mlstudio.experiments.settings import ABOUT
from mlstudio.families.linear import problem as linear_problem
from mlstudio.families.registry import train
from mlstudio.learn.descent import gradient_descent
from mlstudio.learn.kmeans import assign, first_centres, move
from mlstudio.learn.losses import choose_loss
from mlstudio.model.summary import fit_experiment, summarise
from mlstudio.model.sweeps import sweep
from tests.making import experiment_of, random_classes

CLOUDS = {
    "normal": lambda random, shape: random.normal(size=shape),
    "whole numbers, full of ties": lambda random, shape: random.integers(12, size=shape).astype(float),
    "far from zero": lambda random, shape: random.normal(1e9, 1, shape),
    "long tails": lambda random, shape: random.standard_cauchy(shape),
    "nearly all alike": lambda random, shape: random.normal(size=shape) * (random.random(shape[0]) < 5e-4)[:, None],
}


def plain_assignment(X, centres):
    distances = ((X[:, None] - centres) ** 2).sum(axis=2)
    return distances.argmin(axis=1), distances.min(axis=1).sum()


@pytest.mark.parametrize("kind", CLOUDS)
@pytest.mark.parametrize(("features", "k"), [(1, 3), (2, 1), (2, 7), (2, 50), (5, 7), (5, 50)])
def test_every_point_goes_to_the_centre_that_measuring_would_give_it(kind, features, k):
    random = np.random.default_rng(k)
    X = CLOUDS[kind](random, (60_013, features))
    centres = X[:k]  # Some may coincide, and then the first gets the points.
    assert PointGroups.pay_off(X.T) == (features < 3)
    labels, cost = plain_assignment(X, centres)
    found = PreparedPoints(np.ascontiguousarray(X.T)).tally(centres)
    assert found.sizes.tolist() == np.bincount(labels, minlength=k).tolist()
    assert found.sums == pytest.approx(np.array([X[labels == j].sum(axis=0) for j in range(k)]), rel=1e-12, abs=1e-9)
    assert found.cost == pytest.approx(cost, rel=1e-12)


@pytest.mark.parametrize("seed", range(4))
def test_groups_of_points_settle_in_the_same_round_as_the_plain_loop(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(60_000, 2)) + 4 * random.integers(2, size=(60_000, 2))
    centres, labels, rounds = X[:4], None, 0
    while not np.array_equal(labels, labels := plain_assignment(X, centres)[0]):
        centres, rounds = np.array([X[labels == j].mean(axis=0) for j in range(4)]), rounds + 1
    run = train(experiment_of(X, None, "kmeans", k=4, scaling="none", start=tuple(X[:4].ravel())))
    assert run.last == 2 * rounds + 1
    assert run.frame(run.last).theta == pytest.approx(centres.ravel(), rel=1e-12, abs=1e-13)


@pytest.mark.parametrize("kind", [kind for kind in CLOUDS if kind != "far from zero"])
@pytest.mark.parametrize(("features", "k"), [(1, 4), (2, 2), (3, 6)])
def test_skipping_points_with_a_clear_lead_ends_where_the_plain_loop_does(kind, features, k, monkeypatch):
    monkeypatch.setattr(settling, "_PLAIN_ROUNDS", 0)
    monkeypatch.setattr(settling, "_CREEPING", np.inf)
    X = CLOUDS[kind](np.random.default_rng(k), (20_011, features))
    start = centres = np.array(list(first_centres(X, k, 0, spread_out=False)))
    while not np.array_equal(centres, centres := move(X, labels := assign(X, centres), centres)):
        pass
    prepared = PreparedPoints(np.ascontiguousarray(X.T))
    rounds, tally = [], prepared.tally
    monkeypatch.setattr(prepared, "tally", lambda centres: rounds.append(centres) or tally(centres))
    found = settling.settled(prepared, start)
    assert len(rounds) <= 3
    assert found.sizes.tolist() == np.bincount(labels, minlength=k).tolist()
    assert found.cost == pytest.approx(plain_assignment(X, centres)[1], rel=1e-13)


@pytest.mark.parametrize(
    ("rows", "init", "offset"), [(90, "random", 0), (25_000, "kmeans++", 0), (20_000, "random", 1e10)]
)
def test_each_point_of_the_elbow_plot_is_the_run_that_a_click_on_it_gives(rows, init, offset):
    X = np.random.default_rng(0).gamma(2, size=(rows, 2)) + offset
    experiment = experiment_of(X, None, "kmeans", init=init, scaling="none")
    *_, result = sweep(dataset_for(experiment), experiment.settings, "k")
    assert [trial.value for trial in result.trials] == list(range(1, 11))
    for trial in result.trials[::3]:
        run = train(experiment.changed(**result.changes(trial)))
        assert run.descent.history.kept.costs[-1] == trial.training


@pytest.mark.parametrize("apart", [0, 3, 6, 1e6])
def test_the_cost_from_the_sums_keeps_its_digits(apart):
    random = np.random.default_rng(0)
    centres = apart * random.normal(size=(5, 4)) + random.normal(size=(5, 4))
    X = centres[random.integers(5, size=200_000)] + random.normal(size=(200_000, 4))
    found = PreparedPoints(np.ascontiguousarray(X.T)).tally(centres)
    assert found.cost == pytest.approx(plain_assignment(X, centres)[1], rel=3e-14)


@pytest.mark.parametrize(("classes", "pair"), [(0, [2]), (0, [2, 0]), (2, [1, 2]), (4, [1, 10])])
def test_a_plane_of_costs_is_the_cost_at_each_of_its_points(classes, pair):
    random = np.random.default_rng(classes)
    X, y = random_classes(random, 30_000, 3, max(classes, 2))
    cost = DataCost(choose_loss(classes), X, y.astype(float), 0.1, np.array([0, 3.0, 3]))
    origin, places = random.normal(size=3 * cost.loss.scores), random.normal(size=(9, len(pair)))
    thetas = np.tile(origin, (9, 1))
    thetas[:, pair] = places
    expected = [cost.cost_and_gradient(theta)[0] for theta in thetas]
    assert cost.costs_in_plane(origin, pair, places) == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize("shape", [(3, 5), (200_001, 4), (20_000, 70)])
def test_triangles_of_blocks_make_the_triangle_of_the_whole(shape):
    X = np.random.default_rng(0).normal(size=shape)
    assert np.abs(triangle(X[:, :-1], X[:, -1])) == pytest.approx(np.abs(np.linalg.qr(X, mode="r")), abs=1e-11)


@pytest.mark.parametrize("model", ["linear", "logistic"])
@pytest.mark.parametrize("scaling", ["zscore", "none"])
@pytest.mark.parametrize(("before", "after"), [(0.0, 2.0), (2.0, 0.0), (2.0, 30.0)])
def test_changing_only_the_penalty_gives_what_starting_afresh_does(model, scaling, before, after):
    X, y = random_classes(np.random.default_rng(0), 200, 2)
    first = experiment_of(np.column_stack([X, 2 * X[:, 0]]), y, model, scaling=scaling, l2=before, steps=30)
    earlier = train(first)
    assert bool(earlier.problem.dependent) == (not before)
    reused, fresh = train(first.changed(l2=after), earlier), train(first.changed(l2=after))
    assert reused.problem.design is earlier.problem.design
    assert np.array_equal(reused.descent.history.kept.rows, fresh.descent.history.kept.rows)
    assert np.array_equal(reused.problem.optimum.theta, fresh.problem.optimum.theta)
    assert (reused.descent.ending, reused.problem.dependent) == (fresh.descent.ending, fresh.problem.dependent)


@pytest.mark.parametrize("model", ["linear", "logistic", "kmeans"])
def test_the_number_of_cores_changes_no_digit(model, monkeypatch):
    X, y = random_classes(np.random.default_rng(0), 150_000, 2)
    experiment, results = experiment_of(X, None if model == "kmeans" else y, model, steps=5), []
    for cores in (1, 4):
        monkeypatch.setattr(pace, "_CORES", cores)
        results.append(fit_experiment(experiment))
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("classes", "kind", "settings", "most_searches"),
    [
        (2, "overlapping", {}, 1),
        (2, "overlapping", {"scaling": "none", "cost": "sum", "holdout": "random"}, 1),
        (2, "overlapping", {"scaling": "minmax", "degree": 2}, 1),
        (2, "overlapping", {"intercept": False}, 1),
        (3, "overlapping", {}, 1),
        (2, "constant", {}, 1),
        (2, "dependent", {}, 72),
        (2, "separable", {}, 72),
    ],
)
def test_following_the_optimum_along_lambda_gives_what_seeking_each_does(
    classes, kind, settings, most_searches, monkeypatch
):
    monkeypatch.setattr(nearby_optima, "_MANY_ROWS", 1000)
    X, y = random_classes(np.random.default_rng(classes), 6000, 2, classes)
    X = np.column_stack([X, *{"constant": [0 * X[:, 0] + 3], "dependent": [2 * X[:, 0]]}.get(kind, [])])
    y = (X[:, 0] > np.median(X[:, 0])).astype(int) if kind == "separable" else y
    experiment, searches = experiment_of(X * 7 + 40, y, "logistic", **settings), []
    monkeypatch.setattr(linear_problem, "find_optimum", lambda *given: searches.append(1) or find_optimum(*given))

    def losses():
        *_, result = sweep(dataset_for(experiment), experiment.settings, "l2")
        return np.array([(trial.training, trial.validation) for trial in result.trials])

    followed = losses()
    assert len(followed) == 12 and len(searches) <= most_searches
    monkeypatch.setattr(nearby_optima, "_MANY_ROWS", np.inf)
    assert followed == pytest.approx(losses(), rel=1e-11)


def test_a_failure_on_any_core_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        pace.on_all_cores(lambda part: 1 / (part - 40), range(50))
    assert pace.on_all_cores(lambda part: sum(pace.on_all_cores(abs, [part] * 9)), range(50)) == list(range(0, 450, 9))


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_the_engine_takes_the_plain_loops_steps(classes):
    X, y = random_classes(np.random.default_rng(0), 60_000, 3, max(classes, 2))
    run = train(
        experiment_of(X, y + 0.5 * X[:, 0] if classes == 0 else y, "logistic" if classes else "linear", steps=20)
    )
    rows = run.problem.rows
    theta, costs = gradient_descent(rows.X, rows.y, np.zeros(rows.shape), rows.loss, run.alpha, 20)
    assert run.frame(20).theta == pytest.approx(theta.ravel(), rel=1e-10)
    assert run.descent.history.kept.costs[:20] == pytest.approx(costs, rel=1e-12)


@pytest.mark.parametrize("name", ABOUT)
def test_reusing_an_earlier_run_changes_no_result(name):
    others = {"model": "kmeans", "target": "bedrooms", "features": ("bedrooms",), "derived": ("2bedrooms^2",)}
    others |= {
        "holdout": "last",
        "picked": (1,),
        "terms_off": ("bedrooms",),
        "scaling": "max",
        "cost": "sum",
        "ddof": 1,
    }
    others |= {
        "optimiser": "sgd",
        "start": (1.0,) * 4,
        "solver": "exact",
        "predict": (("1", "2", "3"),),
        "init": "random",
    }
    others |= {"test_share": 0.5, "threshold": 0.3, "beta": 0.5, "alpha": 0.01, "epsilon": 1e9, "loss": "squared"}
    first = example("houses").changed(holdout="random", optimiser="momentum", steps=9)
    others |= {"raw_powers": True, "intercept": False, "to_the_end": True, "positive": "a", "formula": "w"}
    others |= {"hidden": (2,), "activation": "relu"}
    second = first.changed(**{name: others.get(name, 2)})
    reused, fresh = train(second, train(first)), train(second)
    assert summarise(reused, reused.frame(reused.last)) == summarise(fresh, fresh.frame(fresh.last))


@pytest.mark.parametrize("name", ["overlap", "penguins"])
@pytest.mark.parametrize("l2", [0.0, 2.0])
def test_costs_taken_together_are_those_taken_one_by_one(name, l2):
    run = train(example(name).changed(l2=l2, steps=300))
    kept, objective = run.descent.history.kept, run.problem.objective
    assert run.stepper.defers_costs
    assert kept.costs == pytest.approx([objective.cost_and_gradient(theta)[0] for theta in kept.thetas], rel=1e-13)
    assert kept.costs.tolist() == [objective.costs(theta[None])[0] for theta in kept.thetas]
