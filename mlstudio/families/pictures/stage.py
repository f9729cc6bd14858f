"""The data plot's axes and points, which stay put while the model moves."""

from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Literal

import numpy as np

from mlstudio.experiments.dataset import Dataset, Variable
from mlstudio.families.pictures import Box, span
from mlstudio.families.pictures.display import Display
from mlstudio.families.predictions import Prediction
from mlstudio.learn import Array
from mlstudio.learn.shuffle import uniform
from mlstudio.pace import blocks
from mlstudio.text import tr

MOST_POINTS, SAMPLE = 2000, 400
_BINS = (150, 220)

Kind = Literal["curve", "plane", "actual", "residuals"]


@dataclass(frozen=True, eq=False)
class Density:
    box: Box
    amounts: Array  # From 0 to 1, for each class, row of the picture and column.


@dataclass(frozen=True, eq=False)
class Stage:
    """A curve has a feature across and the target up. A plane has features both ways, and classes as colours.

    The other two kinds plot predictions, so their points move.
    """

    dataset: Dataset
    kind: Kind
    across: Variable
    up: Variable
    shown: Array  # The rows that are drawn one by one.
    box: Box
    sketches: dict[object, object] = field(default_factory=dict)

    @property
    def is_sampled(self) -> bool:
        return len(self.shown) < len(self.dataset.rows)

    @property
    def has_still_points(self) -> bool:
        return self.kind in ("curve", "plane")

    @property
    def hidden_features(self) -> list[Variable]:
        return [feature for feature in self.dataset.features if feature is not self.across and feature is not self.up]

    @property
    def can_add_points(self) -> bool:
        return self.has_still_points and not self.hidden_features

    @property
    def box_with_start(self) -> Box:
        """Descent starts by predicting 0, so this holds that too, if it costs little room."""
        low, high = self.up.range
        is_near = low - (high - low) < 0 < high + (high - low)
        if not (is_near and self.dataset.settings.mode.predicts_numbers):
            return self.box
        predictions = span(low, high, 0.0, margin=0.08)
        return Box(*predictions, *self.box[2:]) if self.kind == "residuals" else Box(*self.box[:2], *predictions)

    @property
    def title(self) -> str:
        """For a picture that stands alone."""
        if self.kind == "curve":
            return tr("{up} against {across}", up=self.labels[1], across=self.labels[0])
        titles = {"actual": tr("Predicted vs actual"), "residuals": tr("Residuals")}
        return titles.get(self.kind) or tr(self.dataset.settings.mode.plot_title)

    @property
    def labels(self) -> tuple[str, str]:
        target = self.up.title
        if not self.has_still_points:
            actual, predicted = tr("actual {name}", name=target), tr("predicted {name}", name=target)
            return (actual, predicted) if self.kind == "actual" else (predicted, tr("actual − predicted"))
        is_chance = self.kind == "curve" and len(self.dataset.classes) == 2
        return self.across.title, f"P({target} = {self.dataset.classes[1]})" if is_chance else target

    def classes_of(self, rows: Array | slice) -> Array:
        target = self.dataset.target
        values = target.values[rows] if target and target.levels else 0 * self.across.values[rows]
        return np.asarray(values.astype(np.intp))

    def is_test(self, rows: Array) -> Array:
        return np.zeros(len(rows), bool) if self.dataset.is_test is None else self.dataset.is_test[rows]

    def values_at(self, x: Array, y: Array | None = None) -> list[Array]:
        """Made-up rows at these places in the picture, with the other features at their typical values."""
        values = []
        for feature in self.dataset.features:
            given = {self.up: y, self.across: x}.get(feature)
            column = np.full(len(x), feature.typical) if given is None else given
            values.append(column.round().clip(0, len(feature.levels) - 1) if feature.levels else column)
        return values

    def placed(self, actual: Array, predicted: Array) -> tuple[Array, Array]:
        return (actual, predicted) if self.kind == "actual" else (predicted, actual - predicted)

    def place_of(self, prediction: Prediction) -> tuple[float, float] | None:
        known = dict(zip(self.dataset.features, prediction.values, strict=True))
        y = known.get(self.up, prediction.output)
        return (float(known[self.across][0]), float(y.item())) if y.size == 1 else None

    @property
    def paintable_classes(self) -> tuple[str, ...]:
        """The classes there are, and one or two new ones."""
        classes, target = self.dataset.classes, self.dataset.target
        spare = map(str, range(30)) if classes and target and target.kind != "text" else ascii_uppercase
        new = [label for label in spare if label.casefold() not in map(str.casefold, classes)]
        return (*classes, *new[: max(2 - len(classes), 1)])

    def cells_at(self, x: float, y: float, label: str = "") -> dict[str, float | str]:
        """What a point at this place holds, by column name."""
        target = self.dataset.target
        cells: dict[str, float | str] = {target.name: label} if target and label and self.is_classifying else {}
        for variable, value in ((self.across, x), (self.up, y)):
            levels = variable.levels
            if variable is target and self.is_classifying and len(levels) < 2:
                levels = self.paintable_classes
            if levels:
                cells[variable.name] = levels[min(max(round(value), 0), len(levels) - 1)]
            elif variable.name:
                cells[variable.name] = value
        return cells

    @property
    def is_classifying(self) -> bool:
        return self.dataset.settings.mode.has_classes

    def density(self, box: Box) -> Density:
        (height, width), classes = _BINS, max(len(self.dataset.classes), 1)
        counts = np.zeros(classes * (height + 2) * (width + 2))
        with np.errstate(all="ignore"):
            for rows in blocks(len(self.across.values)):
                # Points outside the box land in a border of bins that is cut off afterwards.
                column = ((self.across.values[rows] - box.left) / box.width * width + 1).clip(0, width + 1)
                row = ((self.up.values[rows] - box.bottom) / box.height * height + 1).clip(0, height + 1)
                cell = (self.classes_of(rows) * (height + 2) + row.astype(np.intp)) * (width + 2) + column.astype(
                    np.intp
                )
                counts += np.bincount(cell, minlength=len(counts))
        counts = counts.reshape(classes, height + 2, width + 2)[:, 1:-1, 1:-1]
        return Density(box, np.sqrt(counts / max(counts.sum(axis=0).max(), 1)))


def stage_for(dataset: Dataset, display: Display) -> Stage:
    features, target, mode = dataset.features, dataset.target, dataset.settings.mode
    across = next((feature for feature in features if feature.name == display.across), features[0])
    others = [feature for feature in features if feature is not across]
    kind: Kind = "plane"
    if target and mode.predicts_numbers:
        usual: Literal["actual", "data"] = "actual" if others else "data"
        wanted = usual if display.fit_view == "auto" else display.fit_view
        kind, up = "curve" if wanted == "data" else wanted, target
    elif others:
        up = next((feature for feature in others if feature.name == display.up), others[0])
    elif target:
        kind, up = "curve" if len(target.levels) <= 2 else "plane", target
    else:
        up = Variable("", "number", np.zeros(len(across.values)))

    m = len(dataset.rows)
    shown = np.arange(m) if m <= MOST_POINTS else np.unique((uniform(SAMPLE, 0) * m).astype(np.intp))
    low, high = up.range
    if kind == "curve" and mode.has_classes:
        low, high = -0.05, 1.05
    if kind in ("actual", "residuals"):
        reach = high - low
        box = Box(*span(low, high), *(span(low, high) if kind == "actual" else span(-reach / 2, reach / 2)))
        return Stage(dataset, kind, up, up, shown, box)
    return Stage(dataset, kind, across, up, shown, Box(*span(*across.range, margin=0.1), *span(low, high, margin=0.08)))
