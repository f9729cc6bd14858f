"""Edits of the table happen in the window's own thread, in order. This keeps the window alive through a long one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from time import monotonic

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from mlstudio import pace

_STILL_FOR = 0.02  # Seconds of work before the window is kept drawing,
_PATIENCE = 0.5  # and before a progress dialog appears.


@contextmanager
def kept_alive(dialog_over: QWidget | None) -> Iterator[None]:
    """If the user cancels, the rest of the block is skipped. With no widget to show it over, there is no dialog."""
    began = monotonic()
    dialog: QProgressDialog | None = None

    def keep_alive(_done: float | None) -> None:
        nonlocal dialog
        waited = monotonic() - began
        if dialog is None and dialog_over and waited >= _PATIENCE:
            dialog = QProgressDialog("Working on the table…", "Cancel", 0, 0, dialog_over)
            dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
            dialog.show()
        # Slots run in a fresh context, as they are no part of this work. Until there is a dialog, keys wait.
        if dialog is not None:
            Context().run(lambda: QApplication.processEvents())
            if dialog.wasCanceled():
                raise pace.Cancelled
        elif waited >= _STILL_FOR:
            Context().run(lambda: QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents))

    token = pace.listener.set(keep_alive)
    try:
        with suppress(pace.Cancelled):
            yield
    finally:
        pace.listener.reset(token)
        if dialog is not None:
            dialog.close()
            dialog.deleteLater()
