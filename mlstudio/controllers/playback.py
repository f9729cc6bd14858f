"""The cursor: the one step that every view shows. It moves over the steps that the worker has taken so far."""

from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from mlstudio.engine.judges.base import STEP_LIMIT
from mlstudio.model.scene import AUTO, FLAT_OUT
from mlstudio.model.timeline import EMPTY, Timeline

FRAME_MILLISECONDS = 16


class Playback(QObject):
    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.speed, self.last, self._timeline = AUTO, 0, EMPTY
        self._is_complete = self._is_held = False
        self._wanted = 0.0  # May lie beyond the last step: the cursor then stays at the end as the run changes.
        self._then = 0.0
        self._timer = QTimer(self, interval=FRAME_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def cursor(self) -> int:
        return min(int(self._wanted), self.last)

    @property
    def resting_place(self) -> int:
        """To come back to: the cursor, or if that is at the end, a step that no run goes past."""
        return STEP_LIMIT if self._wanted >= STEP_LIMIT else self.cursor

    @property
    def glide(self) -> float:
        """How far it has come from the cursor towards the next step."""
        return self._wanted % 1 if self.speed == AUTO and self._wanted < self.last else 0

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def is_brisk(self) -> bool:
        """Whether the cursor moves so often that its frames show any other news in time."""
        return self.speed in (AUTO, FLAT_OUT) or self.speed >= 20

    def set_extent(self, last: int, is_complete: bool, timeline: Timeline) -> None:
        self.last, self._is_complete, self._timeline = last, is_complete, timeline

    def hold(self, is_held: bool) -> None:
        """Keep the cursor at the start, while a lesson waits for a prediction."""
        self._is_held = is_held
        if is_held:
            self.seek(0)

    def toggle(self) -> None:
        if self.is_playing or self._is_held:
            self.seek(self.cursor)
            return
        self._wanted = 0 if self._is_complete and self.cursor == self.last else self.cursor
        self._then = perf_counter()
        self._timer.start()
        self.moved.emit()

    def seek(self, step: float) -> None:
        """A fraction is for the frames of an animation."""
        self._timer.stop()
        step = 0 if self._is_held else step
        self._wanted = STEP_LIMIT if self._is_complete and step >= self.last > 0 else max(step, 0)
        self.moved.emit()

    def start_over(self, step: int = 0) -> None:
        """For a run that has yet to be taken."""
        self._is_complete = False
        self.seek(step)

    def seek_end(self) -> None:
        self.seek(STEP_LIMIT)

    def step_by(self, steps: int) -> None:
        self.seek(min(self.cursor + steps, self.last))

    def set_speed(self, speed: int) -> None:
        self.speed = speed
        self.moved.emit()

    def play_for(self, seconds: float) -> None:
        before = self.cursor
        if self.speed == AUTO:
            wanted = self._timeline.place_at(self._timeline.time_at(self._wanted) + seconds)
        else:
            wanted = self._wanted + (STEP_LIMIT if self.speed == FLAT_OUT else self.speed * seconds)
        self._wanted = min(wanted, self.last)
        if self._is_complete and self.cursor == self.last:
            self.seek_end()
        elif self.cursor != before or self.glide:
            self.moved.emit()

    def _tick(self) -> None:
        then, self._then = self._then, perf_counter()
        self.play_for(min(self._then - then, 0.1))
