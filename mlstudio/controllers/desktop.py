"""What the desktop expects of a program: an icon, and opening the files that it is handed."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from mlstudio.shipped import RESOURCES
from mlstudio.views.intents import Intents


class Desktop(QObject):
    def __init__(self, app: QApplication, intents: Intents) -> None:
        super().__init__(intents)
        self._intents = intents
        app.setWindowIcon(QIcon(str(RESOURCES / "icons" / "app.svg")))
        # Only macOS sends a double-clicked file as an event, and this filter is called for every event there is.
        if sys.platform == "darwin":
            app.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._intents.open_file.emit(Path(event.file()))
            return True
        return False
