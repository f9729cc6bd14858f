"""Sliders. A whole drag is one undo, and the learning rate's is marked with the rates that matter."""

from collections.abc import Callable
from math import log10

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider, QStyle, QVBoxLayout, QWidget

from mlstudio.learn.optimisers import OPTIMISERS
from mlstudio.model.scene import Scene
from mlstudio.model.timeline import EMPTY
from mlstudio.text import tr
from mlstudio.text.notation import number
from mlstudio.views import theme
from mlstudio.views.intents import Intents
from mlstudio.views.panels.fields import CAPTION_WIDTH, read_number, setting_entry, written
from mlstudio.views.screen_readers import READING, announce
from mlstudio.views.widgets import Watch, label, row, toggle

_PER_DECADE, _SCRUB_PLACES = 100, 2000


class Slider(QSlider):
    """`action` is called for the user's moves only."""

    def __init__(self, name: str, action: Callable[[int], object], intents: Intents | None = None) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.actionTriggered.connect(lambda _: action(self.sliderPosition()))
        self._intents = intents
        self.setProperty(READING, "")

    def read_as(self, text: str) -> None:
        """For a screen reader."""
        if self.property(READING) != text:
            self.setProperty(READING, text)
            if self.hasFocus():
                announce(self, text)

    def show_value(self, value: int, low: int, high: int) -> None:
        if not self.isSliderDown():
            self.setRange(low, high)
            self.setValue(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._intents:
            self._intents.drag_started.emit()
        # Put the handle under the pointer first, so that a press anywhere starts a drag.
        at = QStyle.sliderValueFromPosition(
            self.minimum(), self.maximum(), round(event.position().x()) - 7, self.width() - 14
        )
        if abs(at - self.value()) > (self.maximum() - self.minimum()) * 6 / self.width():
            self.setSliderPosition(at)
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._intents:
            self._intents.drag_ended.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ScrubBar(Slider):
    """Its length is the time that the run takes to play, so the steps where much happens get much of it."""

    def __init__(self, intents: Intents) -> None:
        super().__init__(tr("Step"), self._scrub)
        self._playback, self._timeline = intents, EMPTY
        self.setPageStep(_SCRUB_PLACES // 10)

    def draw(self, scene: Scene) -> None:
        self._timeline = timeline = scene.trained.timeline
        self.read_as(str(scene.cursor))
        share = timeline.time_at(scene.cursor + scene.glide) / timeline.seconds
        self.show_value(round(share * _SCRUB_PLACES), 0, _SCRUB_PLACES)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()  # The window's keys move by whole steps.

    def _scrub(self, position: int) -> None:
        self._playback.seek.emit(round(self._timeline.place_at(position / _SCRUB_PLACES * self._timeline.seconds)))


class RateControl(QWidget):
    def __init__(self, intents: Intents, has_entry: bool = True) -> None:
        super().__init__()
        self._intents, self._alpha, self._watch = intents, 0.1, Watch()
        self.entry = setting_entry("alpha", tr("Learning rate α"), intents, read_number)
        self.auto = toggle(tr("auto"), tr("Let the studio choose α from the data"), self._choose_auto)
        self.slider = Slider(tr("Learning rate α"), self._slide, intents)
        self.slider.setSingleStep(5)
        self.slider.setPageStep(_PER_DECADE // 2)
        self.marks = _Marks(self.slider)
        caption = label(tr("Rate α"))
        caption.setFixedWidth(CAPTION_WIDTH)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(row(caption, self.entry, self.auto))
        column.addSpacing(4)
        column.addWidget(self.slider)
        column.addWidget(self.marks)
        self._has_entry = has_entry
        for part in () if has_entry else (caption, self.entry, self.auto):
            part.hide()

    def draw(self, scene: Scene) -> None:
        settings, problem = scene.settings, scene.problem
        self._alpha = settings.alpha or (scene.run and scene.run.alpha) or self._alpha
        self.entry.show_text(written(float(self._alpha)) if settings.alpha or scene.run else "")
        self.auto.setChecked(settings.alpha is None)
        self.slider.read_as(self.entry.text())
        has_limit = problem and problem.alpha_limit and OPTIMISERS[settings.optimiser].follows_gradient
        curvature = problem.curvature if problem and has_limit else None
        centre = curvature.alpha_limit if curvature else 1.0
        low, high, here = (round(log10(rate) * _PER_DECADE) for rate in (centre / 3000, centre * 10, self._alpha))
        self.slider.show_value(here, min(low, here - _PER_DECADE // 2), max(high, here + _PER_DECADE // 4))
        marks: list[tuple[float, str, str]] = []
        is_held = scene.hides_future or "alpha_marks" in scene.restrictions.hidden
        if problem and curvature and self._has_entry and not is_held:
            colours, is_exact = theme.current(), curvature.is_constant
            limit, fastest = number(centre, 3), number(curvature.fastest_alpha, 3)
            colour = colours.error if is_exact else colours.caution
            marks = [(centre, _limit_text(limit, is_exact, is_fastest=fastest == limit), colour)]
            # For other losses it is an estimate, which in a thin valley lies on the brink of oscillating.
            is_sound = is_exact or (curvature.condition < 50 and curvature.fastest_alpha < 3 * centre)
            if fastest != limit and problem.optimum and is_sound:
                marks.append((curvature.fastest_alpha, tr("fastest {rate}", rate=fastest), colours.optimum))
        self.marks.setVisible(bool(marks))
        if self._watch.changed(marks, self.slider.minimum(), self.slider.maximum()):
            self.marks.show_marks(sorted(marks, key=lambda mark: (round(log10(mark[0]), 9), mark[1])))

    def _slide(self, position: int) -> None:
        self._intents.change.emit({"alpha": float(f"{10 ** min(max(position / _PER_DECADE, -299), 299):.2g}")})

    def _choose_auto(self, is_on: bool) -> None:
        self._intents.change.emit({"alpha": None if is_on else self._alpha})


def _limit_text(rate: str, is_exact: bool, is_fastest: bool) -> str:
    if is_fastest and is_exact:
        return tr("fastest just under the limit {rate}", rate=rate)
    if is_fastest:
        return tr("fastest just under the safe rate {rate}", rate=rate)
    return tr("limit {rate}", rate=rate) if is_exact else tr("safe to {rate}", rate=rate)


class _Marks(QWidget):
    def __init__(self, slider: QSlider) -> None:
        super().__init__()
        self._slider, self.marks = slider, list[tuple[float, str, str]]()

    def sizeHint(self) -> QSize:
        return QSize(100, 20)

    def show_marks(self, marks: list[tuple[float, str, str]]) -> None:
        self.marks = marks
        self.setAccessibleName("; ".join(text for _, text, _ in marks))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        low, high = self._slider.minimum(), self._slider.maximum()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(11))
            edge = float(self.width())
            # From the right, each text as near to its tick as the next one allows.
            for place, (rate, text, colour) in enumerate(self.marks[::-1]):
                x = 7 + (self.width() - 14) * (log10(rate) * _PER_DECADE - low) / max(high - low, 1)
                width = painter.fontMetrics().horizontalAdvance(text)
                is_leftmost = place == len(self.marks) - 1
                wanted = x - width + 2 if is_leftmost and place else x - 2
                left = max(min(wanted, edge - width), 0 if is_leftmost else 95)
                painter.setPen(QPen(QColor(colour), 2))
                painter.drawLine(QPointF(x, 0), QPointF(x, 4))
                painter.drawText(QRectF(left, 5, width + 2, 15), text)
                edge = left - 8
