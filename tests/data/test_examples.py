import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.preprocessing import PolynomialFeatures, scale

from mlstudio.data.examples import EXAMPLES


def inputs_and_target(key):
    example = EXAMPLES[key]
    table = example.load()
    inputs = np.column_stack([table.column(name).numbers for name in example.features])
    return inputs, table.column(example.target) if example.target else None


def is_separable(key, degree):
    """Whether some boundary has no point on its wrong side, by linear programming."""
    inputs, target = inputs_and_target(key)
    signed = PolynomialFeatures(degree).fit_transform(scale(inputs)) * (2 * target.codes - 1)[:, None]
    return -linprog(-signed.sum(0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1)).fun > 1e-6


@pytest.mark.parametrize("key", EXAMPLES)
def test_every_example_is_complete_credited_and_repeatable(key):
    example = EXAMPLES[key]
    inputs, target = inputs_and_target(key)
    assert example.load().name == example.title
    assert example.load().note
    assert np.isfinite(inputs).all()
    assert np.array_equal(inputs, inputs_and_target(key)[0])
    assert (target and target.kind) == {"linear": "number", "logistic": "text", "kmeans": None}[example.model]
    assert target is None or target.usable.all()


def test_years_predicts_the_known_price():
    years, price = inputs_and_target("years")
    assert np.polyval(np.polyfit(years[:, 0], price.numbers, 1), 2014) == pytest.approx(12.321, abs=5e-4)


def test_curve_is_best_at_degree_three_and_overfits_at_ten():
    inputs, target = inputs_and_target("curve")
    x, y = inputs[:, 0], target.numbers

    def left_out_error(degree):
        fits = [np.polynomial.Polynomial.fit(np.delete(x, i), np.delete(y, i), degree) for i in range(len(x))]
        return np.mean([(fit(x[i]) - y[i]) ** 2 for i, fit in enumerate(fits)])

    errors = {degree: left_out_error(degree) for degree in range(1, 13)}
    assert min(errors, key=errors.get) == EXAMPLES["curve"].degree == 3
    assert min(errors[10], errors[11], errors[12]) > 10 * errors[3]


@pytest.mark.parametrize("key", ["exam", "overlap", "ring", "separable"])
def test_only_the_separable_example_lacks_an_optimum(key):
    assert is_separable(key, EXAMPLES[key].degree) == (key == "separable")


@pytest.mark.parametrize("prepare", [np.asarray, scale])
def test_a_bad_start_on_the_blobs_ends_badly(prepare):
    points = prepare(inputs_and_target("blobs")[0])
    order = points[:, 0].argsort()
    stuck = KMeans(3, init=points[order[[0, -2, -1]]], n_init=1).fit(points)
    assert stuck.inertia_ > 3 * KMeans(3, n_init=5, random_state=0).fit(points).inertia_


def test_real_data_is_as_published():
    assert np.array_equal(inputs_and_target("iris")[0], load_iris().data[:, [0, 2]])
    species = inputs_and_target("penguins")[1]
    assert dict(zip(species.texts, np.bincount(species.codes), strict=True)) == {
        "Adelie": 151,
        "Gentoo": 123,
        "Chinstrap": 68,
    }
