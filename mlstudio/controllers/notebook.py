"""Keeps each lesson's progress on disk, shortly after every change."""

from contextlib import suppress
from functools import partial

from PySide6.QtCore import QObject, QTimer

from mlstudio.controllers.documents import Documents
from mlstudio.controllers.preferences import state_folder
from mlstudio.errors import InputError
from mlstudio.model.lessons.progress import Progress, load_progress, progress_files, progress_in, save_progress

DELAY_MILLISECONDS = 400


def _key(progress: Progress) -> tuple[str, str]:
    return progress.lesson, progress.namesake


class Notebook(QObject):
    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self._worker, self._tell = documents.tasks.worker, documents.studio.intents.tell
        self._folder = state_folder("progress")
        self._unsaved: dict[tuple[str, str], Progress] = {}
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._write)

    def read(self, title: str, outline: tuple[str, ...]) -> Progress:
        # Taken first, as one that is saved meanwhile leaves this list.
        unsaved, saved = dict(self._unsaved), {}
        for path in progress_files(self._folder, title):
            with suppress(InputError):  # Opening the lesson will say what is wrong.
                progress = load_progress(path)
                saved[_key(progress)] = progress
        return progress_in(title, outline, (each for each in (saved | unsaved).values() if each.lesson == title))

    def move_unreadable_aside(self, title: str) -> str:
        """Returns what to tell the student, if anything."""
        message = ""
        for path in progress_files(self._folder, title):
            try:
                load_progress(path)
            except InputError as error:
                kept = path
                with suppress(OSError):
                    kept = path.replace(path.with_suffix(".unread"))
                message = f"Your progress could not be read, and is kept as {kept}. {error}"
        return message

    def keep(self, progress: Progress) -> None:
        self._unsaved[_key(progress)] = progress
        if not self._timer.isActive():
            self._timer.start()

    def stop(self) -> None:
        self._timer.stop()
        self._worker.stop()
        for progress in self._unsaved.values():
            with suppress(InputError):
                save_progress(self._folder, progress)

    def _write(self) -> None:
        for key, progress in self._unsaved.items():
            job = partial(save_progress, self._folder, progress)
            self._worker.submit(f"progress {key}", job, partial(self._saved, progress), self._warn)

    def _saved(self, progress: Progress, _: None) -> None:
        if self._unsaved.get(_key(progress)) is progress:
            del self._unsaved[_key(progress)]

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            self._tell.emit(f"{error} Your answers will last only until you quit, so hand in before then.")
