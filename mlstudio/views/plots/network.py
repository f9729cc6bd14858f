"""The network's diagram. Each unit shows what it computes, and each edge its weight."""

from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPen

from mlstudio.experiments.settings import MAX_LAYERS, MAX_UNITS
from mlstudio.families.pictures import Box
from mlstudio.families.pictures.units import Units, grid_values
from mlstudio.learn import Array
from mlstudio.model.scene import Scene
from mlstudio.text import paragraph, tr, tr_later
from mlstudio.text.notation import shortened
from mlstudio.views import theme
from mlstudio.views.intents import Intents
from mlstudio.views.plots.canvas import Canvas
from mlstudio.views.plots.cost_views import ViewSwitch
from mlstudio.views.plots.legend import Key
from mlstudio.views.plots.plot import Drag, Plot
from mlstudio.views.plots.unit_pictures import hovered, images, levels, sign_colours
from mlstudio.views.widgets import Tool, Watch, row

_SIDE, _MOST_INPUTS = 24, 16
_LARGEST, _HEADER, _LABELS = 58, 26, 58  # In pixels.
_EDGES = ((0, 0.25, 0.25, 1), (0.25, 0.55, 0.6, 1), (0.55, 2, 0.9, 2))  # From and to which size; opacity; width.


class NetworkPlot(Plot):
    name, accessible_name = "network", tr_later("network diagram")

    def __init__(self, intents: Intents) -> None:
        self.switch = ViewSwitch(intents)
        self.fewer = Tool(tr("Remove the last hidden layer"), lambda: self._change_layers(-1), text=tr("− layer"))
        self.more = Tool(tr("Add a hidden layer"), lambda: self._change_layers(1), text=tr("+ layer"))
        super().__init__(intents, self.switch)
        self.column.removeWidget(self.hint)
        self.column.addLayout(foot := row(self.hint, None, self.fewer, self.more, spacing=2))
        foot.setStretchFactor(self.hint, 1)
        for axis in (self.across, self.up):
            axis.hide()
        self.view.setMouseEnabled(False, False)
        self.title.setText(tr("Network"))
        self.frame_on(Box(0, 1, 0, 1))
        self.units: Units | None = None
        self._grid, self._X = Watch(), np.empty(0)

    def keys(self, scene: Scene) -> list[Key]:
        low, high = sign_colours()
        if scene.is_working_shown:
            return [Key(tr("this row's ∂L/∂w is positive"), high), Key(tr("negative"), low)]
        return [Key(tr("positive weight"), high), Key(tr("negative weight"), low)]

    def update_from(self, scene: Scene) -> None:
        self.switch.draw(scene, self.name)
        can_change = not ("hidden" in scene.restrictions.locked or self.controls.isHidden())
        self.fewer.setVisible(can_change)
        self.more.setVisible(can_change)
        self.more.setEnabled(len(scene.settings.hidden) < MAX_LAYERS)
        stage, fit, self.units = scene.trained.stage, scene.drawn_fit, None
        if stage and fit and scene.problem:
            if self._grid.changed(stage, fit.design):
                self._X = fit.matrix(grid_values(stage, _SIDE))
            is_followed = scene.is_working_shown and not scene.restrictions.is_veiled
            self.units = scene.problem.units(fit.theta, self._X, scene.chosen_row if is_followed else None)
            self.describe(" ".join(scene.short_equation))
        notes = []
        if self.units and len(self.units.input_names) > _MOST_INPUTS:
            notes.append(tr("The first {count} inputs are shown.", count=_MOST_INPUTS))
        if stage and stage.hidden_features and len(stage.dataset.features) > 2:
            notes.append(tr("Other features are held at typical values."))
        self.say(paragraph(notes), tr("Point at a unit to see it over the data."))
        top = (scene.frame, scene.glide, scene.hovered_unit, scene.is_working_shown, scene.chosen_row, can_change)
        self.repaint_if((), top)

    def places(self) -> list[list[QRectF]]:
        """Each unit's square, layer by layer, in pixels."""
        assert self.units
        area, scale = self.view.rect(), theme.current().scale
        counts = [len(each) for each in self.units.outputs]
        counts[0] = min(counts[0], _MOST_INPUTS)
        top, left = area.top() + _HEADER * scale, area.left() + _LABELS * scale
        height, width = area.bottom() - top - 2, area.right() - left - 4
        largest = min(_LARGEST * scale, width / len(counts) * 0.55)
        columns = []
        for column, count in enumerate(counts):
            pitch = min(height / count, 1.5 * largest)
            side = min(0.9 * pitch, largest)
            x = left + largest / 2 + (width - largest) * column / (len(counts) - 1)
            ys = top + height / 2 + pitch * (np.arange(count) - (count - 1) / 2)
            columns.append([QRectF(x - side / 2, y - side / 2, side, side) for y in ys.tolist()])
        return columns

    def buttons(self) -> dict[tuple[int, int], QRectF]:
        """Above each hidden layer, by the layer and the change to its units."""
        side, top = 20 * theme.current().scale, self.view.rect().top()
        return {
            (layer, by): QRectF(column[0].center().x() + by * side - side / 2, top + 1, side, side)
            for layer, column in enumerate(self.places()[1:-1])
            for by in (-1, 1)
        }

    def paint_ground(self, canvas: Canvas, scene: Scene) -> None:
        """It has no grid."""

    def paint_backdrop(self, canvas: Canvas, scene: Scene) -> None:
        """All of it moves with the cursor."""

    def paint_top(self, canvas: Canvas, scene: Scene) -> None:
        if not (units := self.units):
            return
        columns, painter, colours, lit = self.places(), canvas.painter, canvas.theme, hovered(scene, units)
        weights = units.pulls or [layer[:, 1:] for layer in units.layers]
        for layer, (sources, targets) in enumerate(pairwise(columns)):
            self._paint_edges(canvas, sources, targets, weights[layer][:, : len(sources)])
        for layer, column in enumerate(columns):
            values = levels(units.outputs[layer][: len(column)])
            sheet = images(values, _SIDE) if values.shape[1] > _SIDE else None
            for place, square in enumerate(column):
                if sheet:
                    painter.drawImage(square, sheet, QRectF(0.5, place * _SIDE + 0.5, _SIDE - 1, _SIDE - 1))
                else:
                    _paint_curve(canvas, square, values[place])
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.setPen(
                    QPen(QColor(colours.accent), 2.5) if lit == (layer, place) else QPen(QColor(colours.faint), 0)
                )
                painter.drawRect(square)
        painter.setFont(theme.font(11))
        painter.setPen(QColor(colours.ink))
        for name, square in zip(units.input_names, columns[0], strict=False):
            room = QRectF(canvas.area.left(), square.center().y() - 20, square.left() - canvas.area.left() - 4, 40)
            painter.drawText(
                room,
                Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap,
                shortened(name, 18 if square.height() > 26 else 9),
            )
        painter.setFont(theme.font(13))
        for (layer, by), square in self.buttons().items():
            painter.setPen(QColor(colours.ink))
            if by > 0:
                painter.drawText(
                    square.translated(-square.width(), 0), Qt.AlignmentFlag.AlignCenter, str(len(columns[layer + 1]))
                )
            if not (self.is_exporting or self.more.isHidden()):
                painter.setPen(QColor(colours.accent))
                painter.drawRoundedRect(square.adjusted(2, 2, -2, -2), 4, 4)
                painter.drawText(square, Qt.AlignmentFlag.AlignCenter, "+" if by > 0 else "−")

    def _paint_edges(self, canvas: Canvas, sources: list[QRectF], targets: list[QRectF], weights: Array) -> None:
        """In a few strengths, each drawn in one go."""
        starts = canvas.values(np.array([(each.right(), each.center().y()) for each in sources]))
        ends = canvas.values(np.array([(each.left(), each.center().y()) for each in targets]))
        shares = np.nan_to_num(weights / max(float(np.abs(weights).max()), 1e-300))
        is_sparse = weights.size <= 64
        for least, most, opacity, width in _EDGES:
            for sign, colour in zip((-1, 1), sign_colours(), strict=True):
                to, of = np.nonzero((sign * shares >= least) & (sign * shares < most))
                pen = theme.mix(canvas.theme.paper, colour, opacity)
                (x0, y0), (x1, y1) = starts[of].T, ends[to].T
                canvas.segments(x0, y0, x1, y1, pen, 4 * opacity if is_sparse else width)

    def grab_at(self, scene: Scene, x: float, y: float) -> Drag | None:
        """Nothing can be dragged, but this is asked wherever the pointer goes."""
        at, unit = self._pixel(x, y), None
        for layer, column in enumerate(self.places() if self.units else ()):
            unit = next(((layer, place) for place, square in enumerate(column) if square.contains(at)), unit)
        if unit != scene.hovered_unit:
            self.intents.hover_unit.emit(unit)
        return None

    def leaveEvent(self, event: QEvent) -> None:
        self.intents.hover_unit.emit(None)

    def click_at(self, scene: Scene, x: float, y: float, is_right: bool) -> None:
        hidden = list(scene.settings.hidden)
        for (layer, by), square in self.buttons().items() if self.units and not self.more.isHidden() else ():
            if square.contains(self._pixel(x, y)) and layer < len(hidden) and 1 <= hidden[layer] + by <= MAX_UNITS:
                hidden[layer] += by
                self.intents.change.emit({"hidden": tuple(hidden)})

    def _pixel(self, x: float, y: float) -> QPointF:
        area: Any = self.view.rect()
        return QPointF(area.left() + x * area.width(), area.bottom() - y * area.height())

    def _change_layers(self, by: int) -> None:
        if self.scene:
            hidden = self.scene.settings.hidden
            self.intents.change.emit({"hidden": (*hidden, hidden[-1]) if by > 0 else hidden[:-1]})


def _paint_curve(canvas: Canvas, square: QRectF, values: Array) -> None:
    canvas.painter.fillRect(square, QColor(canvas.theme.paper))
    xs = np.linspace(square.left() + 1, square.right() - 1, len(values))
    x, y = canvas.values(np.column_stack([xs, square.center().y() - 0.42 * square.height() * values])).T
    canvas.line(x, y, sign_colours()[1], 1.5)
