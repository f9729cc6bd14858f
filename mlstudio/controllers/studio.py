"""The state of one window. A change goes to the worker, and what comes back is drawn as one scene."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter
from typing import Any

import msgspec
import numpy as np
from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal

from mlstudio.controllers.edit_queue import EditQueue
from mlstudio.controllers.playback import FRAME_MILLISECONDS, Playback
from mlstudio.controllers.slow_parts import SlowParts
from mlstudio.controllers.worker import Worker, workers_held
from mlstudio.errors import InputError
from mlstudio.experiments.settings import Phase
from mlstudio.families.check.own_path import OwnPath
from mlstudio.families.pictures import Box
from mlstudio.families.pictures.display import Display
from mlstudio.learn import Array
from mlstudio.model.document import Document
from mlstudio.model.project import Project
from mlstudio.model.scene import Restrictions, Scene
from mlstudio.model.sweeps import Swept
from mlstudio.model.training import Trained, bring_up_to_date
from mlstudio.model.undo import UndoHistory
from mlstudio.model.workspace import Workspace
from mlstudio.views.intents import Intents
from mlstudio.views.window import Window

_NO_ROWS = np.empty(0, np.intp)
_GRACE_SECONDS, _LOAD_SECONDS = 0.04, 1.0


class Studio(QObject):
    changed = Signal()  # The workspace is a new one.
    drawn = Signal()

    def __init__(self, window: Window, intents: Intents, workspace: Workspace) -> None:
        super().__init__(window)
        self.window, self.intents = window, intents
        self.history, self.display, self.restrictions = UndoHistory(workspace), Display(), Restrictions()
        self.trainer, self.playback, self.slow_parts = Worker(self), Playback(self), SlowParts(self)
        self.assistant, self.edits = Worker(self), EditQueue(window, self)
        self.trained = Trained(workspace, self.display)
        self.scene: Scene | None = None
        self.gesture: object = None
        self.selected: Array = _NO_ROWS
        self.hovered: int | None = None
        self.hovered_unit: tuple[int, int] | None = None
        self.document = Document(workspace)
        self.is_presenting = False
        self.own_path: OwnPath | None = None
        self._drawn_at = self._answer_due = 0.0
        self._is_load_near: Callable[[], bool] = lambda: False
        self._redraw = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._redraw.timeout.connect(self._draw_when_due)

        window.hold_workers = workers_held
        for signal in (self.playback.moved, self.slow_parts.arrived, intents.refresh):
            signal.connect(self.redraw_soon)
        for signal, slot in (
            (intents.toggle_play, self.playback.toggle),
            (intents.step_by, self.playback.step_by),
            (intents.seek, self.playback.seek),
            (intents.seek_end, self.playback.seek_end),
            (intents.set_speed, self.playback.set_speed),
            (intents.undo, self.undo),
            (intents.redo, self.redo),
            (intents.drag_started, lambda: self.edits.in_turn(self._begin_gesture)),
            (intents.drag_ended, lambda: self.edits.in_turn(self._end_gesture)),
            (intents.show, self.show),
            (intents.look_at, self._look_at),
            (intents.show_own_path, self._show_own_path),
            (intents.select_rows, self._select),
            (intents.hover_row, self._hover),
            (intents.hover_unit, self._hover_unit),
            (intents.sweep, self._sweep),
            (intents.compute, self._compute),
        ):
            signal.connect(slot)
        self._train()

    @property
    def workspace(self) -> Workspace:
        return self.history.current

    @property
    def project(self) -> Project:
        return Project(self.workspace, self.display, self.playback.resting_place)

    @property
    def slide_display(self) -> Display:
        return msgspec.structs.replace(self.display, sweep=self.slow_parts.swept or "")

    @property
    def is_settled(self) -> bool:
        """Whether the window shows all that it is going to."""
        workers = (self.trainer, self.assistant, self.slow_parts.worker, self.slow_parts.sweeper)
        return not (self._redraw.isActive() or self.edits.is_busy or any(worker.is_busy for worker in workers))

    def commit(self, workspace: Workspace, title: str) -> None:
        """The one way to change the workspace, so that everything can be undone. Call it through `edits.in_turn`."""
        assert not self.edits.is_busy, "A change has jumped the queue."
        before = self.workspace
        if workspace != before:
            self.history.push(workspace, title, self.gesture)
            self._follow(before)
        self.intents.refresh.emit()

    def load(self, project: Project, document: Document, history: UndoHistory | None = None) -> None:
        """Call it through `edits.when_empty`, or an edit of the old table would land in the new one."""
        assert not self.edits.is_busy, "An edit is still being worked out."
        before = self.workspace
        self.document, self.history = document, history or UndoHistory(project.workspace)
        self.display, self.selected, self.slow_parts.swept = project.display, _NO_ROWS, None
        self.playback.start_over(project.cursor)
        self._follow(before)
        self.intents.refresh.emit()

    def expect_load(self, reader: Worker) -> None:
        """If the file that it is reading comes quickly, the work that it replaces is never drawn."""
        due = perf_counter() + _LOAD_SECONDS
        self._is_load_near = lambda: (
            perf_counter() < due and (reader.is_busy or self.trained.workspace is not self.workspace)
        )

    def turn_to(self, project: Project, title: str) -> None:
        """Another set-up within the same document, as an undoable change."""
        self.display, self.selected = msgspec.structs.replace(project.display, sweep=""), _NO_ROWS
        self.slow_parts.swept = project.display.sweep or None
        self.commit(project.workspace, title)
        self.playback.start_over(project.cursor)
        self._train()

    def undo(self) -> None:
        self.edits.in_turn(lambda: self._travel(-1))

    def redo(self) -> None:
        self.edits.in_turn(lambda: self._travel(1))

    def show(self, changes: dict[str, Any]) -> None:
        self.display = msgspec.structs.replace(self.display, **changes)
        if changes.get("curve"):  # They share a place.
            self.slow_parts.swept = None
        self._train()

    def restrict(self, restrictions: Restrictions) -> None:
        self.restrictions = restrictions
        self.playback.hold(restrictions.is_veiled)
        self.redraw_soon()

    def complain(self, error: Exception) -> None:
        """Say why something was refused. Any other error is a bug, and is raised."""
        if not isinstance(error, InputError):
            raise error
        self.intents.tell.emit(str(error))

    def redraw_soon(self) -> None:
        """However many changes come in, draw once."""
        # After a change, the worker has a moment to answer, so that one frame shows both the cause and the effect.
        wait = max(round((self._answer_due - perf_counter()) * 1000), 0)
        if not self._redraw.isActive() or self._redraw.remainingTime() > wait:
            self._redraw.start(wait)

    def draw(self) -> None:
        self._redraw.stop()
        with self.window.at_work():
            self._draw()

    def settle(self, is_done: Callable[[], bool] = lambda: True) -> None:
        """Run the event loop until all work is done and drawn."""
        loop, poll = QEventLoop(), QTimer(interval=2)

        def check() -> None:
            if self.is_settled and is_done():
                loop.quit()

        poll.timeout.connect(check)
        poll.start()
        loop.exec()
        poll.stop()

    def _draw_when_due(self) -> None:
        if self._is_load_near():
            self._redraw.start(FRAME_MILLISECONDS)
        else:
            self.draw()

    def _draw(self) -> None:
        self._drawn_at, trained, playback = perf_counter(), self.trained, self.playback
        frame = self.slow_parts.frame(trained, playback.cursor, playback.is_playing)
        page = self.window.drawer.current
        is_reached = trained.track and playback.cursor <= trained.track.last
        scene = Scene(
            workspace=self.workspace,
            display=self.display,
            trained=trained,
            frame=frame,
            cursor=frame.step if frame and is_reached else playback.cursor,
            last=playback.last,
            is_playing=playback.is_playing,
            speed=playback.speed,
            is_dragging=self.gesture is not None,
            selected=self.selected,
            hovered=self.hovered,
            restrictions=self.restrictions,
            document=self.document,
            glide=playback.glide,
            is_presenting=self.is_presenting,
            hovered_unit=self.hovered_unit,
            is_working_shown=bool(page and page.name == "working"),
            own_path=self.own_path if self.own_path and self.own_path.is_over(trained.run) else None,
        )
        self.scene = replace(scene, **self.slow_parts.for_scene(scene, bool(page and page.name == "result")))
        self.window.draw(self.scene)
        self.drawn.emit()

    def stop(self) -> None:
        for timer in self.findChildren(QTimer):
            timer.stop()
        for worker in self.findChildren(Worker):
            worker.stop()

    def _travel(self, by: int) -> None:
        before = self.workspace
        self.history.move(by)
        if self.workspace is not before:
            self._follow(before)

    def _follow(self, before: Workspace) -> None:
        old, new = before.experiment, self.workspace.experiment
        if self.is_presenting and self.gesture is None and not new.settings.agrees(old.settings, Phase.DESCENT):
            self.playback.start_over()  # The class has not seen this run yet.
        if new.table.rows < old.table.rows:
            self.selected = _NO_ROWS
        self._train()
        self.changed.emit()

    def _train(self) -> None:
        workspace, display = self.workspace, self.display
        if perf_counter() > self._answer_due:
            self._answer_due = perf_counter() + _GRACE_SECONDS
        self.trainer.stream(
            "train",
            lambda: bring_up_to_date(workspace, display, self.trained),
            self._receive,
            lets_earlier_finish=self.gesture is not None,
        )
        self.redraw_soon()

    def _receive(self, trained: Trained) -> None:
        is_new = trained.run is not self.trained.run or trained.is_finished
        self.trained = trained
        self.playback.set_extent(trained.last, trained.is_finished, trained.timeline)
        if is_new:
            self._answer_due = 0.0
            self.redraw_soon()
        elif not (self._redraw.isActive() or (self.playback.is_playing and self.playback.is_brisk)):
            self._redraw.start(max(2 * FRAME_MILLISECONDS - round((perf_counter() - self._drawn_at) * 1000), 0))

    def _compute(self, key: str, job: Callable[[], object], receive: Callable[[object], object]) -> None:
        self.assistant.submit(key, job, receive, self.complain, lets_earlier_finish=True)

    def _begin_gesture(self) -> None:
        self.gesture = object()

    def _end_gesture(self) -> None:
        self.gesture = None
        self.redraw_soon()

    def _look_at(self, name: str, box: Box | None) -> None:
        if self.slow_parts.boxes.get(name, box) != box:
            self.slow_parts.boxes[name] = box
            self.redraw_soon()

    def _show_own_path(self, path: OwnPath | None) -> None:
        if path is not self.own_path:
            self.own_path = path
            self.redraw_soon()

    def _select(self, rows: Array) -> None:
        self.selected = rows
        self.redraw_soon()

    def _hover(self, row: int | None) -> None:
        self.hovered = row
        self.redraw_soon()

    def _hover_unit(self, unit: tuple[int, int] | None) -> None:
        self.hovered_unit = unit
        self.redraw_soon()

    def _sweep(self, setting: Swept) -> None:
        self.slow_parts.swept = setting or None
        self.redraw_soon()
