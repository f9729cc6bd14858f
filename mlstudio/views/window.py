"""The main window: it lays the views out and hands each the scene."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractButton, QLineEdit, QMainWindow, QMenu, QSplitter, QVBoxLayout, QWidget

from mlstudio.experiments.modes import MODES, Model
from mlstudio.model.captions import slide_caption
from mlstudio.model.scene import Scene
from mlstudio.text import tr, tr_later
from mlstudio.views import screen_readers
from mlstudio.views.intents import Intents
from mlstudio.views.panels.check import CheckPage
from mlstudio.views.panels.drawer import Drawer, DrawerPage
from mlstudio.views.panels.notice import Notice
from mlstudio.views.panels.presenter_bar import PresenterBar
from mlstudio.views.panels.sidebar import Sidebar
from mlstudio.views.panels.tabs import PredictPage, ResultPage, RunsPage, TablePage
from mlstudio.views.panels.transport import Transport
from mlstudio.views.panels.verdict_bar import VerdictBar
from mlstudio.views.panels.working import WorkingPage
from mlstudio.views.plots.board import Board
from mlstudio.views.widgets import Caption, Tool, row, toggle

PAGES: list[type[DrawerPage]] = [TablePage, ResultPage, WorkingPage, CheckPage, RunsPage, PredictPage]
_MENUS = {
    "file": tr_later("&File"),
    "edit": tr_later("&Edit"),
    "run": tr_later("&Run"),
    "view": tr_later("&View"),
    "slides": tr_later("&Slides"),
    "learn": tr_later("&Learn"),
    "help": tr_later("&Help"),
}
Keys = str | QKeySequence.StandardKey


class Window(QMainWindow):
    closing = Signal(object)  # The QCloseEvent, which a listener may ignore.
    working = Signal(bool)  # True as drawing or painting begins, and False as it ends.

    def __init__(self, intents: Intents, has_settings: bool = True) -> None:
        super().__init__()
        screen_readers.install()
        self.intents = intents
        self.hold_workers: Callable[[], AbstractContextManager[None]] = nullcontext
        self.menus: dict[str, QMenu] = {key: self.menuBar().addMenu(tr(title)) for key, title in _MENUS.items()}
        self.modes = {model: self._mode(model) for model in MODES}
        self.undo = Tool(tr("Undo"), intents.undo.emit, "undo")
        self.redo = Tool(tr("Redo"), intents.redo.emit, "redo")
        self.top_bar = QWidget()
        self.slide = Caption(12, centred=True)
        self.presenter: PresenterBar | None = None  # Built when it is first needed.
        self._usual_state = self.windowState()
        self.top_row = row(*self.modes.values(), self.slide, self.undo, self.redo, spacing=2)
        self.top_bar.setLayout(self.top_row)
        self.sidebar, self.board, self.transport = (
            Sidebar(intents, not has_settings),
            Board(intents),
            Transport(intents),
        )
        self.verdict, self.drawer = VerdictBar(intents), Drawer(intents, PAGES)

        # From the outside in, because Qt restyles all that a widget holds each time it gets a new parent.
        self.setCentralWidget(centre := QWidget())
        self._column = column = _column(centre, self.top_bar)
        self._splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=5)
        self.body = row(self.sidebar, self._splitter)  # A lesson's panel joins this row.
        self.body.setStretchFactor(self._splitter, 1)
        column.addLayout(self.body, 1)
        column.setContentsMargins(8, 2, 8, 6)
        self._splitter.addWidget(upper := QWidget())
        _column(upper, self.board, self.transport, self.verdict).setStretchFactor(self.board, 1)
        self._splitter.addWidget(self.drawer)
        self._splitter.setStretchFactor(0, 1)
        self.notice = Notice(centre, intents)

        self.drawer.opened.connect(self._fit_drawer)
        intents.open_page.connect(self.drawer.open)
        intents.tell.connect(self.notice.tell)
        self._fit_drawer(None)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setFocus()

    def draw(self, scene: Scene) -> None:
        for model, tab in self.modes.items():
            tab.setChecked(model == scene.settings.model)
            tab.setEnabled(model == scene.settings.model or "model" not in scene.restrictions.locked)
        self.slide.setText(slide_caption(scene.workspace))
        for view in (self.presenter, self.sidebar, self.board, self.transport, self.verdict, self.drawer):
            if view and not view.isHidden():
                view.draw(scene)

    def add_action(self, menu: str, text: str, action: Callable[[], object], *keys: Keys) -> QAction:
        made = QAction(text, self)
        made.setShortcuts([QKeySequence(key) for key in keys])
        made.triggered.connect(lambda: action())
        self.menus[menu].addAction(made)
        self.addAction(made)  # So that its keys work while the menu bar is hidden.
        return made

    def take_over(self, old: "Window") -> None:
        """Appear in its place, with the same things open and typed."""
        self.restoreGeometry(old.saveGeometry())
        self.show()
        for section, before in zip(self.sidebar.sections, old.sidebar.sections, strict=True):
            if before.more.isChecked():
                section.more.click()
        self.drawer.take_over(old.drawer)

    def finish_typing(self) -> None:
        """Every editor hands over its text when it loses the focus."""
        if isinstance(page := self.drawer.current, TablePage):
            page.sheet.grid.finish_typing()
        elif isinstance(self.focusWidget(), QLineEdit):
            self.setFocus()

    def show_plots_only(self, is_on: bool) -> None:
        for part in (self.top_bar, self.sidebar, self.drawer):
            part.setVisible(not is_on)

    def present(self, is_on: bool) -> None:
        if is_on:
            self._usual_state = self.windowState()
        if self.presenter is None:
            self.presenter = PresenterBar(self.intents)
            self._column.insertWidget(0, self.presenter)
        self.presenter.setVisible(is_on)
        self.menuBar().setVisible(not is_on)
        self.show_plots_only(is_on)
        # Qt forgets the state whenever the layout resizes the window, and would then see no full screen to leave.
        self.setWindowState(self._usual_state | Qt.WindowState.WindowFullScreen)
        if not is_on:
            self.setWindowState(self._usual_state)

    @contextmanager
    def at_work(self) -> Iterator[None]:
        """While drawing or painting."""
        self.working.emit(True)
        try:
            with self.hold_workers():
                yield
        finally:
            self.working.emit(False)

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return super().event(event)
        with self.at_work():
            return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """These reach us only when the control with the focus has no use for them."""
        stride = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        match event.key():
            case Qt.Key.Key_Space:
                self.intents.toggle_play.emit()
            case Qt.Key.Key_Right:
                self.intents.step_by.emit(stride)
            case Qt.Key.Key_Left:
                self.intents.step_by.emit(-stride)
            case Qt.Key.Key_Up | Qt.Key.Key_Down:
                self.intents.nudge_alpha.emit(1 if event.key() == Qt.Key.Key_Up else -1)
            case Qt.Key.Key_Home:
                self.intents.seek.emit(0)
            case Qt.Key.Key_End:
                self.intents.seek_end.emit()
            case Qt.Key.Key_Return | Qt.Key.Key_Enter if isinstance(focused := self.focusWidget(), QAbstractButton):
                focused.click()
            case Qt.Key.Key_PageDown | Qt.Key.Key_PageUp:
                self.intents.turn_slide.emit(1 if event.key() == Qt.Key.Key_PageDown else -1)
            case Qt.Key.Key_Escape if self.hasFocus():
                self.intents.stop_presenting.emit()
            case Qt.Key.Key_Escape:
                self.setFocus()
            case _:
                super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.notice.place()
        self.intents.refresh.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.intents.open_file.emit(
            next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit(event)

    def _mode(self, model: Model) -> Tool:
        return toggle(tr(MODES[model].title), "", lambda _: self.intents.choose_model.emit(model), role="tab")

    def _fit_drawer(self, page: DrawerPage | None) -> None:
        folded = self.drawer.tabs["result"].sizeHint().height()
        self.drawer.setMaximumHeight(10_000 if page else folded)
        wanted = round(page.wanted_height * max(self.height() / 740, 0.9)) if page else folded
        self._splitter.setSizes([max(self._splitter.height() - wanted, 1), wanted])


def _column(holder: QWidget, *parts: QWidget) -> QVBoxLayout:
    column = QVBoxLayout(holder)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(6)
    for part in parts:
        column.addWidget(part)
    return column
