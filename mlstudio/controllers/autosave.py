"""Each window keeps a locked copy of its unsaved work. A copy with no live lock was left by a crash."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from mlstudio.controllers.documents import Documents
from mlstudio.controllers.preferences import state_folder
from mlstudio.controllers.worker import Worker
from mlstudio.errors import InputError
from mlstudio.model.project import SUFFIX, Project, open_project, save_project
from mlstudio.views import dialogs

DELAY_MILLISECONDS = 1500


class Autosave(QObject):
    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self._documents, self._studio = documents, documents.studio
        self._folder = state_folder("recovery")
        self.path = self._folder / f"{secrets.token_hex(6)}{SUFFIX}"
        self._lock, self._has_warned = _lock_on(self.path), False
        self.worker = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._write)
        self._studio.changed.connect(self._schedule)
        documents.saved.connect(self._schedule)
        documents.replaced.connect(self._schedule)
        if self._lock is None:
            self._warn(InputError(f"“{self._folder.parent}” cannot be written."))

    def offer_recovery(self) -> bool:
        """The newest one. Any others are offered at the next start. True if the user takes it."""
        with suppress(OSError):
            for path in sorted(self._folder.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
                if path != self.path and (lock := _lock_on(path)):
                    return self._offer(path, lock)
        return False

    def write_now(self) -> None:
        """For when the app may be about to fall over."""
        if self._documents.has_unsaved_work:
            with suppress(InputError):
                save_project(self._studio.project, self.path)

    def discard(self) -> None:
        """On a deliberate close, once the worker has stopped."""
        self._timer.stop()
        _remove(self.path)
        if self._lock:
            self._lock.unlock()

    def _offer(self, path: Path, lock: QLockFile) -> bool:
        window = self._studio.window
        headline = "ML Studio closed before your work was saved."
        answer = dialogs.ask(
            window, headline, "A copy from just before then was kept.", "Recover it", "Delete it", "Later"
        )

        def adopt(project: Project) -> None:
            self._documents.replace(project, "Recover", is_safe=False)
            with suppress(OSError):
                path.replace(self.path)
            _remove(path)
            lock.unlock()

        def give_up(error: InputError) -> None:
            lock.unlock()
            dialogs.complain(window, str(error))

        if answer == "Recover it":
            self._documents.tasks.run(
                "recover",
                "Recovering…",
                lambda: open_project(path),
                lambda project: self._documents.once_safe(lambda: adopt(project)),
                give_up,
            )
            return True
        if answer == "Delete it":
            _remove(path)
        lock.unlock()
        return False

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        project, path = self._studio.project, self.path
        job = (lambda: save_project(project, path)) if self._documents.has_unsaved_work else (lambda: _remove(path))
        self.worker.submit("autosave", job, lambda _: None, self._warn, is_patient=True)

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            lost = "Autosave, recent files and lesson progress cannot be kept, so save your work yourself."
            self._studio.intents.tell.emit(f"{error} {lost}")


def _lock_on(path: Path) -> QLockFile | None:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # Stale only when its process has gone, however old it is.
    return lock if lock.tryLock(0) else None


def _remove(path: Path) -> None:
    """With any draft that a crash left half written."""
    with suppress(OSError):
        for each in (path, *path.parent.glob(f".{path.name}.*.part")):
            each.unlink(missing_ok=True)
