"""What all plots share: a card with a heading, pyqtgraph's axes with pan and zoom, and three layers of paint."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QVBoxLayout, QWidget

from mlstudio.families.pictures import Box
from mlstudio.learn import Array
from mlstudio.model.scene import Scene
from mlstudio.text import tr
from mlstudio.views import theme
from mlstudio.views.intents import Intents
from mlstudio.views.plots.axis import Axis
from mlstudio.views.plots.canvas import Canvas, Values, to_pixels
from mlstudio.views.plots.layers import Layers, Surface
from mlstudio.views.plots.legend import Key, Legend
from mlstudio.views.widgets import Caption, Tool, Watch, row, with_role

Drag = Callable[[float, float], None]
_REACH = 9  # How near, in pixels, the pointer must be to take hold of something.
_MARGINS, _SHORTEST_TITLE = 21, 70


class Plot(QFrame):
    name: str
    accessible_name: str  # Marked with tr_later.
    moves_with_cursor = True
    needs_hint = False  # However little room there is.

    def __init__(self, intents: Intents, *controls: QWidget) -> None:
        super().__init__()
        with_role(self, "card")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.intents = intents
        self.scene: Scene | None = None
        self.is_exporting = False
        self.has_been_moved = False
        self._home, self._backdrop, self._top, self._look = Box(0, 1, 0, 1), Watch(), Watch(), Watch()

        self._ground, self._slide = Watch(), Watch()
        self.view = _View(self)
        self.across, self.up = Axis("bottom"), Axis("left")
        self._layers = Layers(self, self.view)
        self.surface = Surface(self._layers)
        self.surface.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.surface.setMinimumSize(60, 40)
        self.surface.setAccessibleName(tr(self.accessible_name))
        grid = pg.GraphicsLayout()
        grid.setContentsMargins(0, 6, 6, 2)
        grid.setSpacing(0)
        for item, place in ((self.up, (0, 0)), (self.view, (0, 1)), (self.across, (1, 1))):
            grid.addItem(item, *place)
        self.across.linkToView(self.view)
        self.up.linkToView(self.view)
        self.surface.setCentralItem(grid)
        self.view.sigStateChanged.connect(self._moved)
        self.view.sigResized.connect(self._resized)
        self.view.sigRangeChangedManually.connect(self._moved_by_hand)

        # A note is part of the picture, and goes with it when it is exported. A hint is about using the plot.
        self.note, self.hint = Caption(11, most_lines=4), Caption(11)
        self.title = Caption(13, "ink", bold=True)
        self.legend, self.controls = Legend(), QWidget()
        self.home = Tool(tr("Fit the view to its contents"), self.go_home, "frame")
        self.save = Tool(tr("Copy or save this plot"), lambda: intents.export_plot.emit(self), "save")
        self.swap = Tool(tr("There is room for only one of these plots. Show the other."), lambda: None)
        self.swap.hide()
        self._needed, self._title_width, self._heading = (*controls, self.swap), 0, Watch()
        self.controls.setLayout(row(*controls, self.home, self.save, self.swap, spacing=2))
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(10, 4, 5, 4)
        self.column.setSpacing(0)
        self.column.addLayout(row(self.title, None, self.controls, spacing=2))
        self.column.addWidget(self.legend)
        self.column.addWidget(self.surface, 1)
        self.column.addWidget(self.note)
        self.column.addWidget(self.hint)
        self.say("")

    # What a plot fills in.

    def update_from(self, scene: Scene) -> None:
        """Set the title, axes and framing, and call `repaint_if`."""
        raise NotImplementedError

    def keys(self, scene: Scene) -> list[Key]:
        """For the legend."""
        return []

    @property
    def picture_title(self) -> str:
        """Above a picture of this plot alone."""
        return self.title.text()

    def frame_for_picture(self) -> None:
        """A still picture needs no room for what playback would show."""

    def paint_ground(self, canvas: Canvas, scene: Scene) -> None:
        """Unless a plot has more to put there."""
        self.paint_grid(canvas)

    def paint_backdrop(self, canvas: Canvas, scene: Scene) -> None:
        raise NotImplementedError

    def paint_top(self, canvas: Canvas, scene: Scene) -> None:
        raise NotImplementedError

    def grab_at(self, scene: Scene, x: float, y: float) -> Drag | None:
        """What a drag from here would move. None pans the view."""
        return None

    def click_at(self, scene: Scene, x: float, y: float, is_right: bool) -> None:
        """Most plots ignore a click."""

    # What it can use.

    @property
    def box(self) -> Box:
        (left, right), (bottom, top) = self.view.viewRange()
        return Box(float(left), float(right), float(bottom), float(top))

    def draw(self, scene: Scene) -> None:
        self.scene = scene
        if self._look.changed(theme.current()):
            self.surface.setBackground(theme.current().paper)
        self.legend.show_keys(self.keys(scene))
        if self._slide.changed(scene.trained.workspace.slide) and self.has_been_moved:
            self.go_home()
        self.update_from(scene)
        self.fit_heading()

    def repaint_if(
        self, backdrop: tuple[object, ...], top: tuple[object, ...], ground: tuple[object, ...] = ()
    ) -> None:
        """Name what each layer is painted from."""
        pictures = self._layers.pictures
        if self._ground.changed(theme.current(), self.across.look, self.up.look, *ground):
            pictures.clear()
        if self._backdrop.changed(*backdrop):
            del pictures[1:]
        if self._top.changed(*top) or len(pictures) < 2:
            self.surface.repaint_layers()

    def frame_on(self, box: Box, equal_axes: bool = False, insist: bool = True) -> None:
        """Unless we insist, a view that the user has panned or zoomed stays as it is."""
        self._home = box
        if insist or not self.has_been_moved:
            self.view.setAspectLocked(equal_axes)
            self.go_home()

    def go_home(self) -> None:
        self.has_been_moved = False
        self._resized()
        self.fit_heading()

    def blank(self) -> None:
        """With nothing to show, the last data's axes would mislead."""
        self.across.describe("")
        self.up.describe("")
        self.describe(tr("Nothing to show."))

    def say(self, note: str, hint: str = "") -> None:
        has_room_for_hint = (
            not (note or self.controls.isHidden()) and theme.current().scale == 1 and self.height() > 290
        )
        has_room_for_hint |= self.needs_hint and not note
        has_room_for_hint &= self.hint.fits(hint, self.width() - 16)
        for caption, text in ((self.note, note), (self.hint, hint if has_room_for_hint else "")):
            if caption.text() != text:
                caption.setText(text)
                caption.recount_lines()
            if caption.isHidden() == bool(text):
                caption.setVisible(bool(text))

    def describe(self, sentence: str) -> None:
        self.surface.setAccessibleDescription(sentence)

    def nearest(self, xs: Values, ys: Values, x: float, y: float) -> int | None:
        area, box = self.view.rect(), self.box
        with np.errstate(all="ignore"):
            gaps: Array = np.nan_to_num(
                np.hypot(*(to_pixels(area, box, xs, ys) - to_pixels(area, box, x, y)).T), nan=1e9
            )
        return int(gaps.argmin()) if len(gaps) and gaps.min() <= _REACH * theme.current().scale else None

    def paint_grid(self, canvas: Canvas) -> None:
        box, colour = canvas.box, theme.mix(canvas.theme.paper, canvas.theme.line, 0.45)
        for _, xs in self.across.tickValues(box.left, box.right, canvas.area.width()):
            canvas.segments(xs, box.bottom, xs, box.top, colour)
        for _, ys in self.up.tickValues(box.bottom, box.top, canvas.area.height()):
            canvas.segments(box.left, ys, box.right, ys, colour)

    def showEvent(self, event: QShowEvent) -> None:
        self._moved()
        self.intents.refresh.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_heading()

    def fit_heading(self) -> None:
        """The plot's own controls have first claim to the room, and then its title.

        File ▸ Export and a middle click do the jobs of the two tools that may be left out.
        """
        if self._heading.changed(self.width(), theme.current(), self.scene and self.scene.trained.workspace):
            self._title_width = 0
        # It only grows, so that a title with a changing number moves nothing.
        self._title_width = max(self._title_width, self.title.whole_width())
        shown = [each for each in self._needed if not (each.isHidden() or self.controls.isHidden())]
        room = self.width() - _MARGINS - sum(map(_least_width, shown))
        is_legible = room >= min(self._title_width, _SHORTEST_TITLE * theme.current().scale)
        self.title.setFixedWidth(min(self._title_width, room) if is_legible else 0)
        room -= self._title_width
        for tool, is_wanted in ((self.home, self.has_been_moved), (self.save, True)):
            room -= _least_width(tool) if is_wanted else 0
            tool.setVisible(is_wanted and room >= 0)

    def hideEvent(self, event: QHideEvent) -> None:
        self.intents.look_at.emit(self.name, None)

    def _moved(self) -> None:
        self._layers.fit_to(self.view.rect(), self.box)
        if self.isVisible():
            self.intents.look_at.emit(self.name, self.box)

    def _resized(self) -> None:
        if not self.has_been_moved:
            self.view.setRange(xRange=self._home[:2], yRange=self._home[2:], padding=0)
        self._moved()

    def _moved_by_hand(self) -> None:
        self.has_been_moved = True
        self.fit_heading()


def _least_width(control: QWidget) -> int:
    """With the gap beside it."""
    return min(control.minimumSizeHint().width(), control.maximumWidth()) + 2


class _View(pg.ViewBox):
    """Offers each drag and click to the plot before panning."""

    def __init__(self, plot: Plot) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self._plot = plot
        self._drag: Drag | None = None
        self.disableAutoRange()
        self.setLimits(xMin=-1e145, xMax=1e145, yMin=-1e145, yMax=1e145, minXRange=1e-145, minYRange=1e-145)

    @property
    def is_dragging(self) -> bool:
        """Something in this plot, and not a slider elsewhere."""
        return self._drag is not None

    def _at(self, point: QPointF) -> tuple[float, float]:
        box, area = self._plot.box, self.rect()
        return box.left + point.x() / area.width() * box.width, box.top - point.y() / area.height() * box.height

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        plot = self._plot
        if event.isStart() and plot.scene and axis is None and event.button() == Qt.MouseButton.LeftButton:
            self._drag = plot.grab_at(plot.scene, *self._at(event.buttonDownPos()))
            if self._drag:
                plot.intents.drag_started.emit()
        if self._drag is None:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        if event.isFinish():
            self._drag = None
            plot.intents.drag_ended.emit()
        else:
            self._drag(*self._at(event.pos()))

    def mouseClickEvent(self, event: Any) -> None:
        event.accept()
        if event.button() == Qt.MouseButton.MiddleButton:
            self._plot.go_home()
        elif self._plot.scene and not event.double():
            self._plot.click_at(self._plot.scene, *self._at(event.pos()), event.button() == Qt.MouseButton.RightButton)

    def hoverEvent(self, event: Any) -> None:
        if self._plot.scene and not event.isExit() and not event.buttons():
            can_grab = self._plot.grab_at(self._plot.scene, *self._at(event.pos()))
            self._plot.surface.setCursor(Qt.CursorShape.OpenHandCursor if can_grab else Qt.CursorShape.ArrowCursor)
