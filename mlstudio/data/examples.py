"""The examples in the menu. The made-up ones use RandomState, whose numbers are the same in every NumPy version."""

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlstudio.data.cells import parse_column
from mlstudio.data.table import Column, Table
from mlstudio.shipped import RESOURCES
from mlstudio.text import tr, tr_later

Model = Literal["linear", "logistic", "kmeans"]
Columns = tuple[Column, ...]

MADE_UP = tr_later("Made-up data")
PENGUINS = tr_later("Palmer penguins: Gorman, Williams and Fraser (2014), Palmer Station LTER; CC0")
IRIS = tr_later("Anderson’s irises, from Fisher (1936)")


@dataclass(frozen=True)
class Sample:
    """One drawing of a made-up example's rows."""

    key: str
    number: int = 0
    noise: float = 1  # As a multiple of the usual.

    def random(self, seed: int) -> "np.random.RandomState":  # In quotes, so that start-up need not import it.
        return np.random.RandomState(seed + 1000 * self.number)


@dataclass(frozen=True)
class Example:
    """The names of its columns and its labels are data, which lessons and options refer to, and are not translated."""

    title: str  # Pass it to `tr` to show it.
    model: Model
    make: Callable[[Sample], Columns]
    features: tuple[str, ...]
    target: str = ""  # Empty for clustering.
    degree: int = 1
    note: str = MADE_UP
    is_random: bool = True
    changes: Mapping[str, Any] = field(default_factory=dict)  # To the usual settings.

    def load(self, sample: Sample | None = None) -> Table:
        sample, note = sample or Sample(""), self.note
        if sample.number or sample.noise != 1:
            note = tr("Made-up data: sample {number}, noise × {noise:g}", number=sample.number + 1, noise=sample.noise)
        return Table(self.make(sample), self.title, note)

    @property
    def can_be_drawn_again(self) -> bool:
        return self.is_random and self.note == MADE_UP


def _shipped(file_name: str) -> Callable[[Sample], Columns]:
    """These files are known to be clean, so the app can open without importing the general reader."""

    def read(sample: Sample) -> Columns:
        with (RESOURCES / "examples" / file_name).open(encoding="utf-8", newline="") as file:
            return tuple(parse_column(name, cells) for name, *cells in zip(*csv.reader(file), strict=True))

    return read


def _numbers(name: str, values: ArrayLike, digits: int = 0) -> Column:
    # Adding zero turns −0 into 0.
    return Column(name, "number", (np.round(np.asarray(values), digits) + 0.0).astype(np.float64))


def _labels(name: str, is_first: NDArray[np.bool_], first: str, second: str) -> Column:
    return parse_column(name, [first if choice else second for choice in is_first])


def _clumps(
    sample: Sample, seed: int, centres: Sequence[tuple[float, float]], spread: tuple[float, float], size: int
) -> NDArray[np.float64]:
    """Rows of (x, y, which clump), shuffled so that the last rows are a fair sample."""
    random = sample.random(seed)
    clump = random.permutation(size * len(centres)) % len(centres)
    return np.column_stack([random.normal(np.array(centres)[clump], sample.noise * np.array(spread)), clump])


def _three_points(sample: Sample) -> Columns:
    return _numbers("x", [1, 2, 4]), _numbers("y", [3, 4, 9])


def _houses(sample: Sample) -> Columns:
    random = sample.random(1)
    area = random.uniform(600, 3400, 60)
    bedrooms = np.clip(np.round(area / 900 + random.normal(0.9, 0.8, 60)), 1, 6)
    age = random.uniform(0, 60, 60)
    price = 70_000 + 120 * area + 14_000 * bedrooms - 1_100 * age + random.normal(0, 22_000 * sample.noise, 60)
    return (
        _numbers("area (sq ft)", area, -1),
        _numbers("bedrooms", bedrooms),
        _numbers("age (years)", age),
        _numbers("price", price, -3),
    )


def _curve(sample: Sample) -> Columns:
    random = sample.random(5)
    hour = np.linspace(1, 23, 20) + random.uniform(-0.5, 0.5, 20)
    temperature = 14 - 0.011 * (hour - 0.5) * (hour - 11) * (hour - 23.5) + random.normal(0, 1.2 * sample.noise, 20)
    return _numbers("hour", hour, 1), _numbers("temperature (°C)", temperature, 1)


def _exam(sample: Sample) -> Columns:
    random = sample.random(3)
    hours = random.uniform(0.5, 10, 40)
    passed = hours + random.logistic(0, 1.1 * sample.noise, 40) > 5
    return _numbers("hours studied", hours, 1), _labels("result", passed, "pass", "fail")


def _overlap(sample: Sample) -> Columns:
    maths, essay, clump = _clumps(sample, 4, [(48, 50), (66, 65)], (10, 10), 50).T
    return _numbers("maths mark", maths), _numbers("essay mark", essay), _labels("admitted", clump == 1, "yes", "no")


def _ring(sample: Sample) -> Columns:
    random = sample.random(5)
    is_hit = random.permutation(140) < 60
    radius = np.where(is_hit, 2.6 * np.sqrt(random.uniform(0, 1, 140)), random.normal(3.5, 0.6 * sample.noise, 140))
    angle = random.uniform(0, 2 * np.pi, 140)
    return (
        _numbers("across (cm)", radius * np.cos(angle), 2),
        _numbers("up (cm)", radius * np.sin(angle), 2),
        _labels("scored", is_hit, "yes", "no"),
    )


def _separable(sample: Sample) -> Columns:
    width, height, clump = _clumps(sample, 6, [(5.8, 8.2), (7.7, 7.0)], (0.4, 0.45), 20).T
    return (
        _numbers("width (cm)", width, 1),
        _numbers("height (cm)", height, 1),
        _labels("fruit", clump == 1, "orange", "lemon"),
    )


def _blobs(sample: Sample) -> Columns:
    # Two clumps lie close and one far off: two centres that start in the far one stay there.
    east, north, _ = _clumps(sample, 7, [(2.5, 2.5), (3, 6.5), (11, 5)], (0.7, 0.7), 40).T
    return _numbers("east (km)", east, 2), _numbers("north (km)", north, 2)


def _two_classes(sample: Sample, points: NDArray[np.float64], is_first: NDArray[np.bool_], noise: float) -> Columns:
    random = sample.random(11)
    order = random.permutation(len(points))
    a, b = (points + random.normal(0, noise * sample.noise, points.shape))[order].T
    return _numbers("a", a, 2), _numbers("b", b, 2), _labels("class", is_first[order], "one", "two")


def _xor(sample: Sample) -> Columns:
    corners = np.tile([(-2.0, -2), (2, 2), (-2, 2), (2, -2)], (40, 1))
    return _two_classes(sample, corners, corners.prod(axis=1) > 0, 0.65)


def _moons(sample: Sample) -> Columns:
    angle = np.linspace(0, np.pi, 100)
    upper = np.column_stack([2 * np.cos(angle) - 1, 2 * np.sin(angle) - 0.5])
    return _two_classes(sample, np.vstack([upper, -upper]), np.arange(200) < 100, 0.2)


def _circles(sample: Sample) -> Columns:
    angle, is_inner = np.linspace(0, 2 * np.pi, 200, endpoint=False), np.arange(200) % 2 == 0
    points = np.where(is_inner, 1.5, 3.5)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    return _two_classes(sample, points, is_inner, 0.3)


def _spirals(sample: Sample) -> Columns:
    along = np.linspace(0.06, 1, 200)
    arm = 5 * along[:, None] * np.column_stack([np.sin(3.5 * np.pi * along), np.cos(3.5 * np.pi * along)])
    return _two_classes(sample, np.vstack([arm, -arm]), np.arange(400) < 200, 0.08)


def _wave(sample: Sample) -> Columns:
    random = sample.random(12)
    x = random.uniform(0, 12, 100)
    return _numbers("x", x, 2), _numbers("y", 2 * np.sin(x) + 0.3 * x + random.normal(0, 0.3 * sample.noise, 100), 2)


def _network(*hidden: int) -> dict[str, Any]:
    return {"hidden": hidden, "holdout": "random"}


_penguins = _shipped("penguins.csv")
_BILL = ("bill length (mm)", "bill depth (mm)")
_FLIPPER = "flipper length (mm)"

EXAMPLES: dict[str, Example] = {
    "years": Example(
        tr_later("Prices by year"),
        "linear",
        _shipped("years.csv"),
        ("year",),
        "price",
        note=tr_later("A classroom exercise"),
    ),
    "three-points": Example(tr_later("Three points"), "linear", _three_points, ("x",), "y", is_random=False),
    "houses": Example(
        tr_later("House prices"), "linear", _houses, ("area (sq ft)", "bedrooms", "age (years)"), "price"
    ),
    "curve": Example(tr_later("A day’s temperature"), "linear", _curve, ("hour",), "temperature (°C)", degree=3),
    "penguin-mass": Example(tr_later("Penguin mass"), "linear", _penguins, (_FLIPPER,), "body mass (g)", note=PENGUINS),
    "wave": Example(tr_later("A wave, by a network"), "linear", _wave, ("x",), "y", changes=_network(8)),
    "exam": Example(tr_later("Pass or fail"), "logistic", _exam, ("hours studied",), "result"),
    "overlap": Example(tr_later("Overlapping classes"), "logistic", _overlap, ("maths mark", "essay mark"), "admitted"),
    "ring": Example(tr_later("A ring"), "logistic", _ring, ("across (cm)", "up (cm)"), "scored", degree=2),
    "separable": Example(tr_later("Separable classes"), "logistic", _separable, ("width (cm)", "height (cm)"), "fruit"),
    "penguins": Example(tr_later("Penguin species"), "logistic", _penguins, _BILL, "species", note=PENGUINS),
    "iris": Example(
        tr_later("Iris species"),
        "logistic",
        _shipped("iris.csv"),
        ("sepal length (cm)", "petal length (cm)"),
        "species",
        note=IRIS,
    ),
    "xor": Example(tr_later("XOR, by a network"), "logistic", _xor, ("a", "b"), "class", changes=_network(4)),
    "moons": Example(tr_later("Moons, by a network"), "logistic", _moons, ("a", "b"), "class", changes=_network(6)),
    "circles": Example(
        tr_later("Circles, by a network"), "logistic", _circles, ("a", "b"), "class", changes=_network(5)
    ),
    "spirals": Example(
        tr_later("Two spirals, by a network"), "logistic", _spirals, ("a", "b"), "class", changes=_network(16, 16)
    ),
    "blobs": Example(tr_later("Three clumps"), "kmeans", _blobs, ("east (km)", "north (km)")),
    "penguin-clusters": Example(tr_later("Penguin clusters"), "kmeans", _penguins, (_BILL[0], _FLIPPER), note=PENGUINS),
}
_OWN_WORDS = {words for each in EXAMPLES.values() for words in (each.title, each.note)}


def title_of(table: Table) -> str:
    """An example's table keeps its name and note in English, so that a project can be read in any language."""
    return tr(table.name) if table.name in _OWN_WORDS else table.name


def note_of(table: Table) -> str:
    return tr(table.note) if table.note in _OWN_WORDS else table.note
