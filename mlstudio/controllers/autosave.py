"""Each window keeps a locked copy of its unsaved work. A copy with no live lock was left by a crash."""

import json
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer

from mlstudio.controllers.documents import Documents
from mlstudio.controllers.preferences import state_folder
from mlstudio.controllers.worker import Worker
from mlstudio.errors import InputError
from mlstudio.files import replacing
from mlstudio.model.project import SUFFIX, Project, open_project, save_project
from mlstudio.views import dialogs

DELAY_MILLISECONDS = 1500


class _Origin(msgspec.Struct):
    name: str = "an untitled table"
    path: str = ""  # Of the project that Save would write.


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
            for stray in self._folder.glob("*.lock"):
                if stray.with_suffix("") != self.path and (lock := _lock_on(stray.with_suffix(""))):
                    lock.unlock()  # Which removes a dead window's lock.
            for path in sorted(self._folder.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime):
                if path != self.path and (lock := _lock_on(path)):
                    return self._offer(path, lock)
        return False

    def write_now(self) -> None:
        """For when the app may be about to fall over."""
        with suppress(InputError):
            self._job()()

    def discard(self) -> None:
        """On a deliberate close, once the worker has stopped."""
        self._timer.stop()
        _remove(self.path)
        if self._lock:
            self._lock.unlock()

    def _offer(self, path: Path, lock: QLockFile) -> bool:
        window = self._studio.window
        origin, when = _origin_of(path), time.strftime("%H:%M on %d %B", time.localtime(path.stat().st_mtime))
        headline = f"ML Studio closed before your work on “{origin.name}” was saved."
        answer = dialogs.ask(window, headline, f"A copy from {when} was kept.", "Recover it", "Delete it", "Later")

        def adopt(project: Project) -> None:
            self._documents.replace(project, "Recover", Path(origin.path) if origin.path else None, is_safe=False)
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
        self.worker.submit("autosave", self._job(), lambda _: None, self._warn, is_patient=True)

    def _job(self) -> Callable[[], None]:
        project, path, documents = self._studio.project, self.path, self._documents
        origin = _Origin(documents.name, str(documents.path.resolve()) if documents.path else "")

        def write() -> None:
            # For a moment the copy has no origin, so that it can never be paired with another project's file.
            if _origin_of(path) != origin:
                _remove(path.with_suffix(".json"))
            save_project(project, path)
            with replacing(path.with_suffix(".json")) as file:
                file.write(json.dumps(msgspec.structs.asdict(origin)).encode())

        return write if documents.has_unsaved_work else lambda: _remove(path)

    def _warn(self, error: Exception) -> None:
        if not self._has_warned:
            self._has_warned = True
            lost = "Autosave, recent files and lesson progress cannot be kept, so save your work yourself."
            self._studio.intents.tell.emit(f"{error} {lost}")


def _origin_of(path: Path) -> _Origin:
    try:
        return msgspec.convert(json.loads(path.with_suffix(".json").read_bytes()), _Origin)
    except (OSError, ValueError):
        return _Origin()


def _lock_on(path: Path) -> QLockFile | None:
    lock = QLockFile(f"{path}.lock")
    lock.setStaleLockTime(0)  # Stale only when its process has gone, however old it is.
    return lock if lock.tryLock(0) else None


def _remove(path: Path) -> None:
    """With any draft that a crash left half written."""
    with suppress(OSError):
        for each in (path, path.with_suffix(".json"), *path.parent.glob(f".{path.name}.*.part")):
            each.unlink(missing_ok=True)
