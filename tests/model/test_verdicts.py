import os
import re

import numpy as np
import pytest
from scipy.optimize import linprog

from mlstudio.data.examples import EXAMPLES
from mlstudio.errors import InputError
from mlstudio.experiments.experiment import example, for_table
from mlstudio.experiments.settings import FUNCTIONS
from mlstudio.families.registry import begin, train
from mlstudio.families.verdict import verdict_of
from mlstudio.learn.optimisers import OPTIMISERS
from mlstudio.model.summary import fit_experiment
from tests.making import experiment_of, function_of, random_classes, table_of

LONG = 20_000


def random_experiment(random):
    rows, features = random.integers(5, 30), random.integers(1, 4)
    X, y = random_classes(random, rows, features, sharpness=random.choice([0.5, 3]))
    model = random.choice(["linear", "logistic"])
    y = y if model == "logistic" else X.sum(axis=1) + random.normal(3, 1, rows)
    X = X * 10.0 ** random.integers(-1, 2, features) + random.choice([0, 0, 5, 2000])
    settings = {"scaling": random.choice(["zscore", "minmax", "none"]), "cost": random.choice(["mean", "sum"])}
    experiment = experiment_of(X, y, model, l2=random.choice([0, 0, 1.0]), **settings)
    limit = begin(experiment).problem.curvature.alpha_limit
    alpha = limit * random.choice([1e-8, 0.01, 0.3, 0.9, 0.999, 1, 1.001, 1.3, 2, 5, 50])
    return experiment.changed(alpha=float(alpha), steps=int(random.choice([0, 5, 200, 3000])))


def plain_descent(run, theta, steps):
    """The textbook loop. Returns θ at each step, up to where it overflows."""
    rows, path = run.problem.rows, [theta]
    with np.errstate(all="ignore"):
        while len(path) <= steps and np.abs(theta).max() < 1e100:
            z = rows.X @ theta
            h = z if run.settings.model == "linear" else 1 / (1 + np.exp(-z))
            path.append(theta := theta - run.alpha * rows.weight * (rows.X.T @ (h - rows.y) + rows.lambdas * theta))
    return np.array(path)


@pytest.mark.parametrize("seed", range(int(os.environ.get("VERDICT_CASES", 50))))
def test_a_much_longer_run_never_contradicts_the_verdict(seed):
    run = train(random_experiment(np.random.default_rng(seed)))
    ending, optimum = run.descent.ending, run.problem.optimum
    path = plain_descent(run, run.frame(run.last).theta, LONG)
    if optimum is None:
        assert ending.status == "no_optimum"
        return
    gaps = np.linalg.norm(path - optimum.theta, axis=1) / np.linalg.norm(optimum.theta)
    early, late = gaps[: LONG // 2].max(), gaps[-100:].max()
    match ending.status:
        case "converged":
            assert gaps[0] < 1e-6 and late < 2e-6
        case "diverged":
            assert late > 100 * gaps[0]
        case "oscillating":
            assert 1e-6 < late < 1e3 * early
            assert (np.einsum("ij,ij->i", np.diff(path, axis=0)[-500:], np.diff(path, axis=0)[-501:-1]) < 0).any()
        case "stalled":
            assert gaps[-1] > gaps[0] * 0.5 * 1e-6 ** (LONG / 1e7) or gaps[-1] > 0.1 * gaps[LONG // 2] > 1e-6
            assert late <= early * (1 + 1e-9)
        case status:
            assert status == "step_limit"
            assert late < early
            if ending.more_steps:
                assert late < 1e-6 or ending.more_steps > LONG / 3
                assert gaps[-1] > 1e-11 or ending.more_steps < 5 * LONG


def press(experiment, start_of_label):
    verdict = verdict_of(train(experiment))
    return verdict, experiment.changed(
        **next(fix for fix in verdict.fixes if fix.label.startswith(start_of_label)).changes
    )


def test_the_raw_years_story_by_the_buttons_alone():
    diverged, experiment = press(example("years").changed(scaling="none", alpha=0.01), "Lower")
    stalled, experiment = press(experiment, "Scale")
    converged, experiment = press(experiment, "Predict 2014")
    assert [diverged.status, stalled.status, converged.status] == ["diverged", "stalled", "converged"]
    assert "α = 0.01 is above this data's limit of 4.97e-7" in diverged.text
    assert all(part in stalled.text for part in ("5.354", "0.2075", "condition number", "more steps"))
    assert fit_experiment(experiment)["predictions"] == pytest.approx([12.321033])


def test_the_steps_promised_are_the_steps_needed():
    experiment = example("houses").changed(alpha=0.003)
    promised = train(experiment.changed(steps=10)).descent.ending.more_steps
    assert promised == pytest.approx(train(experiment).last - 10, rel=0.1)


def test_the_stop_rule_is_called_out_when_it_fires_far_from_the_optimum():
    verdict = verdict_of(train(example("years").changed(scaling="none", alpha=4e-7, epsilon=1e-3)))
    assert verdict.status == "stalled"
    assert "ε = 0.001" in verdict.text


@pytest.mark.parametrize("key", EXAMPLES)
def test_every_example_converges_untuned_unless_it_is_separable(key):
    good_end = "settled" if example(key).settings.hidden else "converged"
    assert fit_experiment(example(key))["status"] == ("no_optimum" if key in ("separable", "iris") else good_end)


@pytest.mark.parametrize("name", [name for name in OPTIMISERS if name != "batch"])
@pytest.mark.parametrize("alpha", [None, 2.5, 50.0])
def test_the_batch_limit_is_never_quoted_for_another_optimiser(name, alpha):
    result = fit_experiment(example("years").changed(optimiser=name, alpha=alpha))
    assert "limit" not in result["message"] and result["alpha_limit"] is None
    if name == "momentum":  # Its own limit is 2(1 + β) = 3.8.
        assert result["status"] == ("diverged" if alpha == 50 else "converged")
    elif alpha is None:
        assert result["status"] == ("oscillating" if OPTIMISERS[name].samples_rows else "converged")


def test_a_rate_above_the_logistic_guarantee_is_judged_by_what_happened():
    experiment = example("overlap")
    limit = begin(experiment).problem.curvature.alpha_limit
    statuses = [fit_experiment(experiment.changed(alpha=limit * times))["status"] for times in (2, 100, 1e6)]
    assert statuses == ["converged", "oscillating", "oscillating"]


@pytest.mark.parametrize(
    ("formula", "settings", "status"),
    [
        *((text, {}, "saddle" if name == "Saddle" else "converged") for name, (text, _, _) in FUNCTIONS.items()),
        ("w^2 - b^2", {"start": (2.0, 1e-12)}, "no_optimum"),
        ("w^2 + b^4 - b^2", {"start": (2.0, 1e-30), "alpha": 0.1}, "converged"),
        ("w^2 - b^2", {"start": (2.0, 1.0), "optimiser": "newton"}, "saddle"),
        ("w^3", {"start": (0.0,)}, "saddle"),
        ("-w^2", {}, "no_optimum"),
        ("3w + b", {}, "no_optimum"),
        ("exp(w)", {}, "no_optimum"),
        ("-exp(w)", {}, "no_optimum"),
        ("-log(w)", {}, "no_optimum"),
        ("1/w", {}, "no_optimum"),
        ("w + 2sin(w)", {"alpha": 0.001}, "converged"),
        ("sqrt(w)", {}, "left_domain"),
        ("log(w)", {}, "left_domain"),
        ("w - log(w)", {"alpha": 10.0}, "left_domain"),
        ("w^2", {"alpha": 1.0}, "oscillating"),
        ("w^2 - 100", {"alpha": 1.01}, "diverged"),
        ("exp(w^2)", {"alpha": 1.0}, "diverged"),
        ("|w|", {"alpha": 0.3}, "oscillating"),
        ("w^4", {}, "stalled"),
        ("w^2", {"alpha": 1e-9}, "stalled"),
        ("(w + b)^2", {}, "converged"),
        ("w^2 + b^2", {"steps": 3}, "step_limit"),
        ("-w^2", {"steps": 2}, "no_optimum"),
        ("5", {}, "converged"),
        ("1 - w^4", {"start": (0.0,)}, "saddle"),
        ("w^2 + b^3", {"start": (1.0, 0.0)}, "saddle"),
        ("w^2 - b^4", {"start": (1.0, 0.0)}, "saddle"),
        ("1000 + w^3", {"start": (0.0,)}, "saddle"),
        ("w^4", {"optimiser": "newton"}, "converged"),
        ("(b - w^2)(b - 2w^2)", {"start": (0.0, 1.0), "alpha": 0.1}, "saddle"),
        ("(b - w^2)^2 + w^4", {"start": (0.0, 1.0), "alpha": 0.1}, "converged"),
        ("(w^2 + b^2 - 1)^2", {"start": (0.3, 0.4), "alpha": 0.05}, "converged"),
        ("sin(1000w)", {"start": (0.001,), "alpha": 1e-7}, "converged"),
        ("exp(w)", {"optimiser": "newton"}, "no_optimum"),
        ("exp(w)", {"alpha": 200.0}, "no_optimum"),
        ("(w + |w|)^2", {"alpha": 0.2}, "converged"),
        ("sqrt(1 + w^2)", {"optimiser": "newton"}, "diverged"),
        ("(w - 1e10)^2", {}, "converged"),
    ],
)
def test_typed_functions_get_true_verdicts(formula, settings, status):
    result = fit_experiment(function_of(formula, **settings))
    assert result["status"] == status, result["message"]
    assert np.isfinite([result["cost"], *result["theta"]]).all()
    assert not re.search(r"\b(nan|inf)\b", result["message"])


def test_the_start_decides_which_minimum_is_reached():
    himmelblau = FUNCTIONS["Himmelblau"][0]
    ends = [fit_experiment(function_of(himmelblau, start=start))["theta"] for start in ((1.0, 1.0), (-4.0, -1.0))]
    assert np.array(ends) == pytest.approx(np.array([(3, 2), (-3.779310, -3.283186)]), rel=1e-6)


def test_a_target_far_from_zero_is_fitted_to_six_digits_of_its_spread():
    y = 1.7e9 + np.array([61, 119, 182, 240, 300])
    result = fit_experiment(experiment_of(range(5), y))
    assert result["status"] == "converged"
    assert result["cost"] == pytest.approx(result["best_cost"], rel=1e-6)


@pytest.mark.parametrize("optimiser", ["batch", "newton"])
def test_partly_separable_classes_name_a_pair_that_is(optimiser):
    result = fit_experiment(example("iris").changed(optimiser=optimiser))
    assert (result["status"], result["accuracy"] > 0.9) == ("no_optimum", True)
    assert "“setosa” and" in result["message"]


def test_jitter_far_from_the_optimum_is_a_stall():
    assert fit_experiment(example("years").changed(scaling="none", optimiser="sgd"))["status"] == "stalled"


@pytest.mark.parametrize("stamps", [1.7e12 + np.arange(8) * 0.37, 1.7e15 + np.arange(8) * 7])
def test_a_timestamp_does_not_make_other_columns_dependent(stamps):
    a, wobble = np.random.default_rng(0).normal(size=(2, 8))
    result = fit_experiment(experiment_of(np.column_stack([stamps, a, a + 1e-3 * wobble]), wobble, solver="exact"))
    assert (result["status"], result["cost"] < 1e-20) == ("solved", True)


@pytest.mark.parametrize("raw_powers", [False, True])
@pytest.mark.parametrize("x", [[0, 0, 1, 1], [0, 1, 1, 1]])
def test_a_yes_or_no_column_is_its_own_square(x, raw_powers):
    result = fit_experiment(experiment_of(x, [1, 2, 4, 6], degree=2, raw_powers=raw_powers, solver="exact"))
    assert result["status"] == "not_unique"
    assert "“x1” and “x1²” are dependent" in result["message"] and "constant" not in result["message"]


def test_scaling_does_not_break_a_tie_between_centres():
    result = fit_experiment(experiment_of([1, 2, 4, 6, 9], None, "kmeans", k=2, start=(4.0, 8.0), steps=1))
    assert result["sizes"] == [4, 1]


@pytest.mark.parametrize(("x_size", "y_size"), [(1e300, 1), (1, 1e-300), (1e-99, 1e99)])
def test_values_too_extreme_to_square_are_refused(x_size, y_size):
    with pytest.raises(InputError, match="square"):
        train(experiment_of(np.array([1, 2, 5]) * x_size, np.array([1, 3, 4]) * y_size, scaling="none"))


def test_one_rare_value_is_named_and_the_classes_are_not_called_separable():
    table = table_of(hours=[*range(1, 9), 4], tutor=[0] * 8 + [1], passed=["yes", "no"] * 4 + ["yes"])
    verdict = verdict_of(train(for_table(table)))
    assert verdict.status == "no_optimum" and "separable" not in verdict.text
    assert verdict.text.startswith("Every row with tutor = 1 is “yes”.")
    for fix in verdict.fixes:
        assert train(for_table(table).changed(**fix.changes)).descent.ending.has_arrived


@pytest.mark.parametrize(
    ("columns", "sentence"),
    [
        ({"town": list("aaaabbbbcc"), "y": list("pqpqpqqppp")}, "Every row with town = c is “p”."),
        ({"town": list("aabbbbcccc"), "y": list("qqpqqppqpq")}, "Every row with town = a is “q”."),
        ({"town": list("aaabbbbb"), "y": list("pqrpqpqq")}, "No row with town = b is “r”."),
        ({"x": [1, 2, 3, 3, 4, 5], "y": list("pppqqq")}, "Every row with x > 3 is “q”."),
        (
            {"a": [0, 1, 2, 3, 0, 3], "b": [0, 1, 2, 3, 2, 1], "y": list("pqqppq")},
            "A boundary leaves 2 of the 6 rows on their right side, and passes through all the others.",
        ),
    ],
)
def test_partial_separation_names_its_cause(columns, sentence):
    experiment = for_table(table_of(**columns), "logistic", "y", tuple(columns)[:-1])
    assert verdict_of(train(experiment)).text.startswith(sentence)


@pytest.mark.parametrize("seed", range(30))
def test_classes_are_called_separable_exactly_when_a_linear_programme_separates_them(seed):
    random = np.random.default_rng(seed)
    X = random.integers(0, 4, (9, 2)).astype(float)
    y = (X @ random.integers(1, 3, 2) + random.choice([0, 0, 0.5, -0.5], 9) > 4).astype(int)
    y[[X.sum(axis=1).argmin(), X.sum(axis=1).argmax()]] = 0, 1
    signed = np.column_stack([np.ones(9), X]) * (2 * y - 1)[:, None]
    is_separable = linprog(np.zeros(3), -signed, -np.ones(9), bounds=(None, None)).success
    assert ("are separable" in verdict_of(train(experiment_of(X, y, "logistic", steps=0))).text) == is_separable


def test_a_newton_run_that_is_thrown_far_above_its_start_has_diverged():
    verdict, experiment = press(example("overlap").changed(optimiser="newton", alpha=10.0), "Lower α to 1")
    assert verdict.status == "diverged" and "the cost has grown from 0.6931 to" in verdict.text
    assert verdict_of(train(experiment)).status == "converged"


def test_a_tiny_newton_rate_is_put_right_in_one_press():
    verdict, experiment = press(example("years").changed(optimiser="newton", alpha=1e-6), "Raise α to 1")
    assert (verdict.status, verdict_of(train(experiment)).status) == ("stalled", "converged")


@pytest.mark.parametrize("steps", [None, 0, 50])
@pytest.mark.parametrize("name", ["sgd", "minibatch"])
def test_descent_on_samples_is_never_promised_six_digits(name, steps):
    X, y = random_classes(np.random.default_rng(1), 150, 5, classes=3)
    verdict = verdict_of(train(experiment_of(X, y, "logistic", optimiser=name, steps=steps)))
    assert verdict.status in ("oscillating", "stalled") and "digits" not in verdict.text


def test_descent_on_samples_does_arrive_where_every_row_agrees():
    assert fit_experiment(experiment_of([1, 2, 4], [3, 5, 9], optimiser="sgd"))["status"] == "converged"


def test_a_flat_bottom_is_reached_by_the_first_button():
    verdict, experiment = press(function_of("w^4"), "")
    assert (verdict.status, verdict_of(train(experiment)).status) == ("stalled", "converged")


def test_what_a_short_run_has_not_met_yet_is_told_as_such():
    text = verdict_of(train(function_of("w^2 - b^2", steps=2))).text
    assert text.startswith("This is what it would meet at step") and "vanishes at w = 0 and b = 0" in text


def noisy_xor():
    X = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    return experiment_of(X, X[:, 0] * X[:, 1] > 0, "logistic")


@pytest.mark.parametrize(
    ("experiment", "label"),
    [
        (experiment_of([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], "logistic"), "Use degree 2, λ = 1"),
        (experiment_of([[0, 0], [0, 1], [1, 0], [1, 1]] * 2, [0, 1, 1, 0] * 2, "logistic", l2=1.0), "Use degree 2"),
        (noisy_xor(), "Use degree 2, λ = 1"),
        (example("ring").changed(degree=1), "Use degree 2"),
        (experiment_of(range(-5, 6), np.arange(-5, 6) ** 2), "Use degree 2"),
        (experiment_of(range(-5, 6), np.arange(-5, 6) ** 2, solver="exact"), "Use degree 2"),
        (example("years").changed(l2=1e6), "Lower λ to 1"),
        (experiment_of(np.arange(9) / 1e4, np.arange(9), scaling="none", l2=1.0, solver="exact"), "Remove the penalty"),
        (experiment_of(range(9), 100 - np.arange(9), intercept=False), "Add the intercept"),
    ],
)
def test_a_best_fit_that_is_no_better_than_guessing_says_so_and_offers_one_that_is(experiment, label):
    verdict = verdict_of(train(experiment))
    assert (verdict.headline, verdict.tone, verdict.fixes[0].label) == ("Cannot fit", "caution", label)
    assert fit_experiment(experiment)["message"].startswith("Cannot fit.")
    better = fit_experiment(experiment.changed(**verdict.fixes[0].changes))
    assert better.get("accuracy", better.get("r_squared")) > 0.85 and "Cannot fit" not in better["message"]


def test_noise_is_not_promised_a_degree_that_fits():
    x, y = np.random.default_rng(3).normal(size=(2, 200))
    verdict = verdict_of(train(experiment_of(x, y)))
    assert verdict.headline == "Cannot fit" and "other features" in verdict.text
    assert [fix.label for fix in verdict.fixes] == ["Add a hidden layer"]


def test_no_button_erases_a_typed_number_of_steps():
    experiment = example("years").changed(scaling="none", steps=7, epsilon=1e-9)
    for label in ("Scale", "Predict"):
        experiment = press(experiment, label)[1]
    assert (experiment.settings.steps, experiment.settings.epsilon) == (7, 1e-9)
    assert train(experiment.changed(steps=8)).last == 8


@pytest.mark.parametrize(("formula", "start", "height"), [("w^2 + 3", 1e6, "3"), ("(w - 1)^2", 5.0, "0")])
def test_the_height_of_a_minimum_does_not_depend_on_the_start(formula, start, height):
    assert f"where f = {height}." in fit_experiment(function_of(formula, start=(start,)))["message"]


def test_a_run_that_climbs_for_ever_has_diverged():
    assert fit_experiment(function_of("log(w)", optimiser="newton"))["status"] == "diverged"


def test_absolute_loss_that_lands_on_a_level_floor_stays_there():
    y = np.array([4.46, 6.02, 5.55, 7.77, 10.2, 10.17, 11.95, 13.22, 14.68, 16.32, -8, 20.76])
    x = np.arange(1.0, 13)
    X, theta = np.column_stack([np.ones(12), (x - x.mean()) / x.std()]), np.zeros(2)
    for _ in range(5000):
        theta -= 0.5 * X.T @ np.sign(X @ theta - y) / 12
    result = fit_experiment(experiment_of(x, y, loss="absolute", alpha=0.5))
    assert (result["status"], result["steps"]) == ("settled", 46) and "θ stays put" in result["message"]
    assert result["theta_scaled"] == pytest.approx(theta)


def with_a_typing_slip(**settings):
    x = np.arange(20.0)
    y = 3 + 2 * x + np.sin(x)
    y[8] *= 1000
    return experiment_of(x, y, **settings)


@pytest.mark.parametrize(
    "settings", [{"loss": "huber"}, {"loss": "absolute", "decay": 0.02}, {"loss": "huber", "hidden": (4,)}]
)
def test_a_robust_fit_that_shrugs_off_an_outlier_is_not_called_a_guess(settings):
    run = train(with_a_typing_slip(**settings).changed(predict=(("15",),)))
    assert not verdict_of(run).warning or verdict_of(run).warning == "Still falling"
    if "hidden" not in settings:
        assert fit_experiment(run.experiment)["theta"] == pytest.approx([3, 2], rel=0.2)


def test_absolute_loss_at_rest_against_a_penalty_is_not_said_to_hop():
    run = train(example("houses").changed(loss="absolute", l2=1.0))
    thetas = run.descent.replay(run.frame(run.last).state, run.last, 1000)[0].thetas
    assert np.ptp(thetas, axis=0).max() < 1e-9 * np.abs(thetas).max()
    assert verdict_of(run).status == "settled"


def test_a_rate_that_fades_too_soon_is_named_at_once():
    run = train(example("years").changed(alpha=0.1, decay=1.0))
    assert np.prod(1 - 0.1 / (1 + np.arange(1e7))) > 0.1  # What is left of the error at the step limit.
    assert (verdict_of(run).status, run.last) == ("stalled", 1000) and "α fades" in verdict_of(run).text


def test_a_far_too_small_rate_is_named_with_absolute_loss():
    assert "α = 1e-6 is far below" in verdict_of(train(example("years").changed(loss="absolute", alpha=1e-6))).text


def test_a_network_is_not_blamed_for_its_penalty():
    weak, strong = (verdict_of(train(example("wave").changed(l2=strength))) for strength in (0.01, 1e4))
    assert weak.headline != "Not learning" == strong.headline and "The penalty holds" in strong.text
    assert verdict_of(train(example("wave").changed(l2=1e4).changed(**strong.fixes[0].changes))).tone == "good"


def test_a_network_that_is_tested_beyond_its_training_rows_is_not_said_to_overfit():
    x = np.linspace(0, 12, 60)
    verdict = verdict_of(train(experiment_of(x, np.sin(x), hidden=(8,), optimiser="adam", holdout="last")))
    assert "outside the training rows' range" in verdict.text and "It overfits" not in verdict.text


def test_a_power_of_a_huge_constant_is_refused_although_it_would_be_left_out():
    with pytest.raises(InputError, match="too large"):
        train(experiment_of([1e99] * 3, [1, 2, 4], degree=7))


def test_a_constant_feature_trips_neither_a_stochastic_network_nor_a_robust_fit_from_far_out():
    flat = experiment_of([3, 3, 3], [1, 2, 7])
    assert verdict_of(train(flat.changed(hidden=(3,)).changed(optimiser="sgd", steps=40))).status == "step_limit"
    far = verdict_of(train(flat.changed(loss="huber", start=(-1e100, 1e100))))
    assert far.status == "stalled" and far.fixes


def test_scaling_is_blamed_only_where_it_would_help():
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(2, 200))
    twins = experiment_of(np.c_[x, x + noise / 50], x + noise, scaling="none", loss="absolute", steps=5)
    assert "not scaled" not in verdict_of(train(twins)).text
    network = experiment_of(x, 1e5 * x, scaling="none").changed(hidden=(4,))
    assert "not scaled" in verdict_of(train(network)).text
    assert "not scaled" not in verdict_of(train(experiment_of(x, 1e5 * noise, scaling="none", hidden=(1,)))).text


def test_a_two_digit_year_is_predicted_in_its_columns_century():
    table = table_of(born=["15/03/52", "15/03/70", "15/03/85"], pension=[1443, 900, 451])
    short, full = fit_experiment(for_table(table).changed(predict=(("15/03/52",), ("15/03/1952",))))["predictions"]
    assert short == full == pytest.approx(1443, abs=5)
