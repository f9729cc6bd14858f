"""The pages of the drawer under the plots, other than the working."""

from functools import partial
from itertools import zip_longest
from typing import cast

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QPalette
from PySide6.QtWidgets import QApplication, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from mlstudio.errors import InputError
from mlstudio.families.predictions import Prediction, next_row
from mlstudio.model import listings
from mlstudio.model.compare import races_for
from mlstudio.model.scene import Scene
from mlstudio.text import tr, tr_later
from mlstudio.text.listing import Listing
from mlstudio.views import theme
from mlstudio.views.intents import Intents
from mlstudio.views.panels.drawer import DrawerPage
from mlstudio.views.panels.grid import Grid
from mlstudio.views.plots.valleys import Valleys
from mlstudio.views.sheet.editor import Sheet
from mlstudio.views.widgets import Caption, Watch, button, row, stacked, toggle

_NO_ROWS = np.empty(0, np.intp)
_ENTRIES_AT_ONCE = 30


class TablePage(DrawerPage):
    name, title = "table", tr_later("Table")

    @staticmethod
    def applies(scene: Scene) -> bool:
        return scene.settings.mode.has_table

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.sheet = Sheet()
        self.column.addWidget(self.sheet)
        self._table, self._roles = Watch(), Watch()
        self._selected = _NO_ROWS
        self.sheet.edited.connect(intents.edit)
        self.sheet.rows_selected.connect(self._select)
        self.sheet.rows_selected.connect(intents.select_rows)
        self.sheet.hold_out_toggled.connect(intents.toggle_held_out)
        self.sheet.use_chosen.connect(intents.use_column)
        self.sheet.failed.connect(intents.tell)

    def draw(self, scene: Scene) -> None:
        table, settings, dataset = scene.workspace.experiment.table, scene.settings, scene.dataset
        if self._table.changed(table):
            self.sheet.set_table(table)
        if self._roles.changed(table, settings.features, settings.target, dataset):
            known = dataset if dataset and dataset.table is table else None
            rows = (known.skipped, known.rows[known.held_out]) if known else (_NO_ROWS, _NO_ROWS)
            self.sheet.set_roles(settings.features, settings.target if settings.mode.has_target else "", *rows)
        for each in self.sheet.buttons:
            each.setEnabled("data" not in scene.restrictions.locked)
        if scene.selected is not self._selected:
            self._selected = scene.selected
            self.sheet.select_rows(scene.selected[:200].tolist())

    def take_focus(self) -> None:
        self.sheet.grid.setFocus()

    def _select(self, rows: object) -> None:
        self._selected = cast(np.ndarray, rows)


class ResultPage(DrawerPage):
    name, title = "result", tr_later("Result")

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.parameters, self.quality = Grid(tr("Parameters")), Grid(tr("Quality of fit"))
        self.confusion = Grid(tr("Confusion matrix"))
        self.exact = Caption(12, "optimum")
        self.copy = button(tr("Copy equation"), self._copy, tr("With enough digits to reproduce the predictions"))
        # Where there is no room for all the tables, these choose between them.
        self.halves = [
            toggle(text, "", partial(self._choose_half, half))
            for half, text in enumerate((tr("Parameters"), tr("Scores")))
        ]
        self.column.addLayout(row(self.parameters, self.quality, self.confusion, spacing=14), 1)
        self.column.addLayout(row(*self.halves, self.exact, self.copy))
        self._watch, self._half = Watch(), 0
        self._scene: Scene | None = None

    def draw(self, scene: Scene) -> None:
        if self._watch.changed(scene.frame, scene.reading, scene.trained.solution, scene.display):
            self.parameters.show_listing(listings.parameters(scene))
            self.quality.show_listing(listings.quality(scene))
            self.confusion.show_listing(listings.confusion(scene))
            self._scene = scene
            exact = scene.trained.solution_verdict
            self.exact.setText(exact.message if exact else "")
            self.copy.setVisible(bool(scene.fit))
        grids = {self.parameters: 0, self.quality: 1, self.confusion: 1}
        needed = sum(grid.sizeHint().width() + 14 for grid in grids if grid.listing.rows)
        is_crowded = needed > self.width() + 30 and bool(self.quality.listing.rows)
        for grid, half in grids.items():
            grid.setVisible(bool(grid.listing.rows) and (half == self._half or not is_crowded))
        for half, tab in enumerate(self.halves):
            tab.setVisible(is_crowded)
            tab.setChecked(half == self._half)

    def _choose_half(self, half: int, _: bool) -> None:
        self._half = half
        self.intents.refresh.emit()

    def _copy(self) -> None:
        if self._scene:
            QApplication.clipboard().setText("\n".join(self._scene.equation))


class RunsPage(DrawerPage):
    name, title = "runs", tr_later("Runs")
    wanted_height = 244

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.grid, self._watch = Grid(tr("Runs")), Watch()
        self._scene: Scene | None = None
        self.grid.setToolTip(tr("Double-click a run to go back to its settings"))
        self.grid.activated.connect(self._restore)
        self.keep = button(tr("Keep this run"), intents.keep_run.emit, tr("It stays in every view, in its own colour"))
        self.races = {
            kind: button(text, partial(intents.race.emit, kind), tip)
            for kind, text, tip in (
                ("rates", tr("Race rates"), tr("0.001, 0.003, 0.01, 0.03, 0.1, 0.3 and 1, from the same start")),
                ("scalings", tr("Race scalings"), tr("All five, each at its own suggested rate")),
                ("optimisers", tr("Race optimisers"), tr("Each at its own suggested rate")),
                ("losses", tr("Race losses"), tr("Squared, absolute and Huber. Then drag a point far away.")),
                ("starts", tr("Race starts"), tr("The same network, from five other random starts")),
            )
        }
        self.remove = button(tr("Remove"), self._remove, tr("The selected runs, or else all of them"))
        self.valleys = Valleys(intents)
        line = row(stacked(self.keep, *self.races.values(), self.remove), self.grid, self.valleys, spacing=10)
        line.setStretchFactor(self.grid, 1)
        self.grid.setMinimumWidth(380)
        self.column.addLayout(line)

    def draw(self, scene: Scene) -> None:
        self._scene, colours = scene, theme.current()
        self.valleys.draw(scene)
        if self._watch.changed(
            scene.trained.milestones, scene.trained.workspace, scene.trained.is_finished, scene.restrictions, colours
        ):
            kept = scene.trained.workspace.rivals
            self.grid.show_listing(listings.runs(scene), [colours.accent, *(colours.of_run(k.colour) for k in kept)])
            for kind, race in self.races.items():
                race.setVisible(kind in races_for(scene.run))
            self.remove.setEnabled(bool(kept))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Delete:
            self._remove()
        else:
            super().keyPressEvent(event)

    def _restore(self, index: QModelIndex) -> None:
        if self._scene and index.row():
            self.intents.restore_run.emit(self._scene.trained.workspace.rivals[index.row() - 1])

    def _remove(self) -> None:
        if self._scene:
            kept = self._scene.trained.workspace.rivals
            chosen = [kept[index.row() - 1] for index in self.grid.selectionModel().selectedRows() if index.row()]
            self.intents.forget_runs.emit(chosen or kept)


class PredictPage(DrawerPage):
    name, title = "predict", tr_later("Predict")
    wanted_height = 150

    @staticmethod
    def applies(scene: Scene) -> bool:
        return "predict" in scene.family.settings

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self._form, self._watch, self._suggested = Watch(), Watch(), Watch()
        self._scene: Scene | None = None
        self.entries: list[QLineEdit] = []
        self._names: list[str] = []
        self._usual: tuple[str, ...] = ()  # What an empty entry stands for.
        self._inputs = QScrollArea(widgetResizable=True)
        self._inputs.verticalScrollBar().valueChanged.connect(self._scrolled)
        self._inputs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._inputs.setFixedWidth(270)
        self._inputs.setBackgroundRole(QPalette.ColorRole.Base)
        self._inputs.viewport().setBackgroundRole(QPalette.ColorRole.Base)
        self.grid = Grid(tr("Predictions"))
        self.predict = button(tr("Predict"), self._add, role="main")
        self.clear = button(tr("Clear"), lambda: intents.change.emit({"predict": ()}))
        line = row(self._inputs, stacked(self.predict, self.clear), spacing=10)
        line.addWidget(self.grid, 1)
        line.addStretch()
        self.column.addLayout(line)

    def draw(self, scene: Scene) -> None:
        self._scene, dataset = scene, scene.dataset
        names = [feature.name for feature in dataset.features] if dataset else []
        if self._form.changed(names):
            self._build_form(names)
        if not self._watch.changed(scene.frame, scene.trained.workspace, scene.trained.solution, names):
            return
        if self._suggested.changed(dataset, bool(scene.fit)):
            self._usual = next_row(dataset) if dataset and scene.fit else ()
            self._suggest()
        titles = [tr("descent at step {step:,}", step=scene.frame.step) if scene.frame else ""]
        columns = [scene.predictions]
        if scene.trained.solution:
            titles.append(tr("normal equation"))
            columns.append(scene.predictions_of(scene.trained.solution.fit))
        rows = []
        for texts, *answers in zip(scene.trained.workspace.experiment.settings.predict, *columns, strict=False):
            caution = answers[0].caution if isinstance(answers[0], Prediction) else ""
            rows.append(["; ".join(texts), *map(_answer, answers), caution])
        self.grid.show_listing(Listing.of_rows(["; ".join(names), *titles, ""], rows))
        self.grid.setVisible(bool(rows))
        self.clear.setEnabled(bool(rows))

    def take_focus(self) -> None:
        if self.entries:
            self.entries[0].setFocus()

    def _build_form(self, names: list[str]) -> None:
        form, self._names, self.entries = QWidget(), names, []
        self._lines = QVBoxLayout(form)
        self._lines.setContentsMargins(0, 0, 4, 0)
        self._lines.setSpacing(3)
        self._lines.addStretch()
        self._extend_form()
        self._inputs.setWidget(form)
        form.setBackgroundRole(QPalette.ColorRole.Base)

    def _extend_form(self) -> None:
        """Hundreds of entries would take a moment to make, so they come as they are scrolled to."""
        for name in self._names[len(self.entries) :][:_ENTRIES_AT_ONCE]:
            entry, caption = QLineEdit(), Caption(13, "ink")
            entry.setAccessibleName(name)
            entry.setFixedWidth(110)
            entry.returnPressed.connect(self._add)
            caption.setText(name)
            self._lines.insertLayout(len(self.entries), row(caption, entry))
            if self.entries:
                self.setTabOrder(self.entries[-1], entry)
            self.entries.append(entry)
        self._suggest()

    def _scrolled(self, position: int) -> None:
        if position > self._inputs.verticalScrollBar().maximum() - self._inputs.height():
            self._extend_form()

    def _suggest(self) -> None:
        for entry, text in zip(self.entries, self._usual, strict=False):
            entry.setPlaceholderText(text)

    def _add(self) -> None:
        if not (self._scene and self._scene.fit):
            return
        texts = tuple(
            typed or usual for typed, usual in zip_longest((e.text().strip() for e in self.entries), self._usual)
        )
        try:
            self._scene.fit.dataset.read_row(texts)
        except InputError as error:
            self.intents.tell.emit(str(error))
            return
        earlier = [row for row in self._scene.settings.predict if row != texts]
        self.intents.change.emit({"predict": (texts, *earlier[:9])})


def _answer(prediction: Prediction | InputError) -> str:
    return prediction.text if isinstance(prediction, Prediction) else str(prediction)
