"""Light or dark, and projector mode."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QApplication

from mlstudio.controllers.preferences import load_preferences, remember
from mlstudio.controllers.studio import Studio
from mlstudio.text import tr
from mlstudio.views import theme


def starts_dark() -> bool:
    chosen = load_preferences().is_dark
    return QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark if chosen is None else chosen


class Appearance(QObject):
    def __init__(self, studio: Studio, is_dark: bool) -> None:
        super().__init__(studio)
        self._studio, window = studio, studio.window
        self.dark = window.add_action("view", tr("&Dark theme"), self._toggle_dark, "Ctrl+D")
        self.projector = window.add_action("view", tr("&Projector mode"), self._toggle_projector, "F5")
        for action in (self.dark, self.projector):
            action.setCheckable(True)
        self.dark.setChecked(is_dark)
        self._has_explained = self._is_explaining = False
        for intent in (studio.intents.toggle_play, studio.intents.seek_end, studio.intents.turn_slide):
            intent.connect(self._stop_explaining)
        studio.intents.start_presenting.connect(self._start_presenting)
        studio.intents.stop_presenting.connect(self._stop_presenting)

    def _start_presenting(self) -> None:
        if not self.projector.isChecked():
            self.projector.trigger()

    def _stop_presenting(self) -> None:
        if self.projector.isChecked():
            self.projector.trigger()

    def _stop_explaining(self) -> None:
        """The hint lies where the verdict will appear."""
        if self._is_explaining:
            self._is_explaining = False
            self._studio.window.notice.hide()

    def _toggle_dark(self) -> None:
        remember(is_dark=self.dark.isChecked())
        self._apply()

    def _toggle_projector(self) -> None:
        self._studio.is_presenting = is_on = self.projector.isChecked()
        if is_on:
            self._studio.window.finish_typing()
        self._apply()
        self._studio.window.present(is_on)
        self._studio.window.setFocus()
        self._studio.window.notice.hide()
        if self.projector.isChecked() and not self._has_explained:
            self._has_explained = self._is_explaining = True
            self._studio.intents.tell.emit(tr("Space plays, ↑ and ↓ change α, and Esc leaves full screen."))

    def _apply(self) -> None:
        theme.apply(self.dark.isChecked(), self.projector.isChecked())
        self._studio.intents.refresh.emit()
