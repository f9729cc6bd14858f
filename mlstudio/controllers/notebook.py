"""Keeps each lesson's progress on disk, shortly after every change."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, QTimer

from mlstudio.controllers.documents import Documents
from mlstudio.controllers.preferences import state_folder
from mlstudio.errors import InputError
from mlstudio.model.lessons.progress import FORMAT_VERSION, Progress, load_progress, progress_path, save_progress

DELAY_MILLISECONDS = 400


class Notebook(QObject):
    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self._worker, self._tell = documents.tasks.worker, documents.studio.intents.tell
        self._folder = state_folder("progress")
        self._unsaved: dict[str, Progress] = {}
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._write)

    def read(self, title: str) -> Progress:
        return self._unsaved.get(title) or load_progress(self._folder, title)

    def read_or_begin(self, title: str) -> tuple[Progress, str]:
        """With a message if the file could not be used. It is then moved aside, not overwritten."""
        try:
            return self.read(title), ""
        except InputError as error:
            path = progress_path(self._folder, title)
            with suppress(OSError):
                path = path.replace(path.with_suffix(".unread"))
            return Progress(FORMAT_VERSION, title), f"Your progress could not be read, and is kept as {path}. {error}"

    def keep(self, progress: Progress) -> None:
        self._unsaved[progress.lesson] = progress
        if not self._timer.isActive():
            self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._worker.stop()
        for progress in self._unsaved.values():
            with suppress(InputError):
                save_progress(self._folder, progress)

    def _write(self) -> None:
        for title, progress in self._unsaved.items():
            job = partial(save_progress, self._folder, progress)
            self._worker.submit(f"progress {title}", job, partial(self._saved, progress), self._warn)

    def _saved(self, progress: Progress, _: None) -> None:
        if self._unsaved.get(progress.lesson) is progress:
            del self._unsaved[progress.lesson]

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._tell.emit(f"{error} Your answers will last only until you quit, so hand in before then.")
