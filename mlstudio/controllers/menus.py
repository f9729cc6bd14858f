"""The menus. Everything in them has a key, or can be reached with Alt."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QInputDialog

from mlstudio import __version__
from mlstudio.controllers.documents import Documents
from mlstudio.controllers.preferences import load_preferences
from mlstudio.views import dialogs
from mlstudio.views.panels.sidebar import fill_with_examples
from mlstudio.views.widgets import as_button_text
from mlstudio.views.window import MODES, PAGES

Key = QKeySequence.StandardKey
_ABOUT = (
    "Free software under the MIT licence. It never uses the network.\n\n"
    "Built with Qt and PySide6 (LGPL 3), pyqtgraph and NumPy. The real examples are the Palmer penguins "
    "(Gorman, Williams and Fraser; CC0) and Anderson's irises."
)


class Menus(QObject):
    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self._documents, self._studio = documents, documents.studio
        window, intents = documents.window, documents.studio.intents
        add, menus = window.add_action, window.menus

        add("File", "&New table", documents.new_table, Key.New)
        add("File", "&Open…", documents.open, Key.Open)
        self._recent = menus["File"].addMenu("Open &recent")
        self._recent.aboutToShow.connect(self._list_recent)
        fill_with_examples(menus["File"].addMenu("Open an e&xample"), intents)
        menus["File"].addSeparator()
        add("File", "&Save", documents.save, Key.Save)
        add("File", "Save &as…", lambda: documents.save(ask_where=True), "Ctrl+Shift+S")
        menus["File"].addSeparator()

        self.undo = add("Edit", "&Undo", intents.undo.emit, Key.Undo)
        self.redo = add("Edit", "&Redo", intents.redo.emit, "Ctrl+Shift+Z", "Ctrl+Y")
        menus["Edit"].addSeparator()
        add("Edit", "&Paste as a new table", lambda: documents.paste_table(QApplication.clipboard().text()), Key.Paste)

        add("Run", "&Play or pause\tSpace", intents.toggle_play.emit)
        add("Run", "Step &forward\t→", lambda: intents.step_by.emit(1))
        add("Run", "Step &back\t←", lambda: intents.step_by.emit(-1))
        add("Run", "&Go to step…", self._go_to_step, "Ctrl+G")
        menus["Run"].addSeparator()
        add("Run", "&Keep this run", intents.keep_run.emit, "Ctrl+K")
        for kind in ("rates", "scalings", "optimisers"):
            add("Run", f"Race &{kind}", partial(intents.race.emit, kind))
        add("Run", "Re&move the kept runs", lambda: intents.forget_runs.emit(self._studio.workspace.rivals))

        for key, (model, title) in enumerate(MODES.items(), 1):
            add("View", title, partial(intents.choose_model.emit, model), f"Ctrl+{key}")
        menus["View"].addSeparator()
        for key, page in enumerate(PAGES, 1):
            add("View", page.title, partial(window.drawer.toggle_by_key, page.name), f"Alt+{key}")
        menus["View"].addSeparator()
        self._residuals = add("View", "&Residual lines", lambda: self._flip("residuals"))
        self._notation = add("View", "Write &w and b for θ", lambda: self._flip("use_w_and_b"))
        for action in (self._residuals, self._notation):
            action.setCheckable(True)
        menus["View"].aboutToShow.connect(self._tick_view)

        add("Help", "&Manual", self._open_manual, "F1")
        add("Help", "&About ML Studio", lambda: dialogs.ask(window, f"ML Studio {__version__}", _ABOUT, "OK"))

        self._studio.changed.connect(self._name_undo)
        self._name_undo()

    def _open_manual(self) -> None:
        from mlstudio.views.manual import Manual

        window = self._studio.window
        manual = window.findChild(Manual) or Manual(window)
        manual.show()
        manual.activateWindow()

    def _flip(self, name: str) -> None:
        self._studio.show({name: not getattr(self._studio.display, name)})

    def _tick_view(self) -> None:
        self._residuals.setChecked(self._studio.display.residuals)
        self._notation.setChecked(self._studio.display.use_w_and_b)

    def _go_to_step(self) -> None:
        playback = self._studio.playback
        step, is_chosen = QInputDialog.getInt(
            self._studio.window, "ML Studio", "Go to step", playback.cursor, 0, playback.last
        )
        if is_chosen:
            playback.seek(step)

    def _name_undo(self) -> None:
        history, window = self._studio.history, self._studio.window
        for action, tool, verb, title in (
            (self.undo, window.undo, "&Undo", history.undo_title),
            (self.redo, window.redo, "&Redo", history.redo_title),
        ):
            action.setText(f"{verb}: {as_button_text(title)}" if title else verb)
            action.setEnabled(bool(title))
            tool.setEnabled(bool(title))

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in map(Path, load_preferences().recent):
            self._recent.addAction(as_button_text(path.name), partial(self._documents.open, path))
        if self._recent.isEmpty():
            self._recent.addAction("Nothing yet").setEnabled(False)
