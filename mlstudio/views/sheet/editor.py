"""The data as a spreadsheet. It never changes the table: it emits `edited`, and is handed the result.

On a large table that takes a while. The cursor moves on at once, so what is typed ahead lands where it would have.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QHBoxLayout,
    QMenu,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from mlstudio.data import edit
from mlstudio.data.clipboard import Copied, copy_cells, paste_text
from mlstudio.data.edit import Edit
from mlstudio.data.table import Table
from mlstudio.errors import InputError
from mlstudio.text import tr, tr_n
from mlstudio.views.intents import EditRequest
from mlstudio.views.sheet.column_menu import ColumnMenu
from mlstudio.views.sheet.grid import PLAYBACK_KEYS, SheetGrid

Standard = QKeySequence.StandardKey
_SIGNS_A_CELL = 4


class Sheet(QWidget):
    edited = Signal(object)  # An EditRequest. Call `set_table` before its `end`.
    rows_selected = Signal(object)
    hold_out_toggled = Signal(object)
    use_chosen = Signal(str, str)
    failed = Signal(str)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(tr("Data sheet"))
        self.grid = grid = SheetGrid()
        self._is_quiet = False
        self._unanswered = 0  # Requests that have yet to end.
        self._copied: Copied | None = None
        self._copying: list[Copied] = []  # Where a copy that is under way will put its cells.

        self.menu = QMenu(self)
        self.menu.setAccessibleName(tr("Table commands"))
        self._command(tr("Cut"), self.cut, Standard.Cut)
        self._command(tr("Copy"), self.copy, Standard.Copy)
        self._command(tr("Paste"), self.paste, Standard.Paste)
        self._command(tr("Clear"), self._clear, "Del", "Backspace")
        self.menu.addSeparator()
        self._command(tr("Insert row above"), lambda: self._insert_row(0))
        add_row = self._command(tr("Insert row below"), lambda: self._insert_row(1), "Ctrl++", "Ctrl+=")
        delete_rows = self._command(tr("Delete rows"), self._delete_rows, "Ctrl+-")
        self._command(tr("Hold out for testing / use for training"), self._toggle_hold_out)
        self.menu.addSeparator()
        add_left = self._command(tr("Insert column to the left"), lambda: self._insert_column(0))
        add_column = self._command(tr("Insert column to the right"), lambda: self._insert_column(1), "Alt++", "Alt+=")
        delete_columns = self._command(tr("Delete columns"), self._delete_columns, "Alt+-")
        rename = self._command(tr("Rename column"), lambda: grid.start_renaming(self._cell[1]), "Shift+F2")
        self._command(tr("Use and kind of this column…"), lambda: self._open_column_menu(self._cell[1]), "Alt+Down")
        self.column_menu = ColumnMenu(self, [rename, add_left, add_column, delete_columns])
        self.column_menu.use_chosen.connect(self.use_chosen)
        self.column_menu.edit_chosen.connect(self._apply)
        grid.headings.menu_wanted.connect(self._open_column_menu)

        strip = QVBoxLayout()
        strip.setSpacing(2)
        labels = (tr("+ Row"), tr("− Row"), tr("+ Column"), tr("− Column"), tr("Rename"))
        self.buttons = list(map(self._button, labels, (add_row, delete_rows, add_column, delete_columns, rename)))
        for each in self.buttons:
            strip.addWidget(each)
        strip.addStretch()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(4, 4, 4, 4)
        layout.setSpacing(6)
        layout.addLayout(strip)
        layout.addWidget(grid, 1)
        self.setFocusProxy(grid)

        grid.cells.typed.connect(self._type)
        grid.name_typed.connect(self._rename)
        grid.selectionModel().selectionChanged.connect(self._report_selection)
        for part, slot in (
            (grid, self._show_menu),
            (grid.horizontalHeader(), self._show_column_menu),
            (grid.verticalHeader(), self._show_row_menu),
        ):
            part.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            part.customContextMenuRequested.connect(slot)

    def set_table(self, table: Table) -> None:
        if table is self._table:
            return
        if table.names != self._table.names and not self._unanswered:
            # What is half typed was meant for a column that may have gone.
            self.grid.finish_typing(keep=False)
        with self._quietly():
            self.grid.cells.set_table(_with_columns(table), keep_rows=self._unanswered > 0)
        self.grid.fit_headers()

    def set_roles(
        self, features: Sequence[str], target: str, skipped: NDArray[np.intp], held_out: NDArray[np.intp]
    ) -> None:
        """`skipped` and `held_out` are sorted row indices."""
        self.grid.cells.set_roles(features, target, skipped, held_out)
        self.grid.fit_headers()

    def select_rows(self, rows: Sequence[int]) -> None:
        # A selection that comes back from the plot must not widen the one cell that caused it.
        if not np.array_equal(rows, self.grid.singled_out_rows()):
            with self._quietly():
                self.grid.choose_rows(rows)

    def copy(self, and_clear: bool = False) -> None:
        """Whole columns are copied with their names."""
        rows, columns, areas = self.grid.chosen_rows(), self.grid.chosen_columns(), self.grid.areas()
        if not len(rows):
            return
        with_names = all(len(span) > self._table.rows for span, _ in areas)
        self._copying = made = list[Copied]()

        def make(table: Table) -> Edit | None:
            positions = [position for position in columns if position < len(table.columns)]
            copied = copy_cells(table, rows[rows < table.rows], positions, with_names)
            change = Edit(_cleared(table, areas), tr("Cut")) if and_clear else None
            made.append(copied)
            return change

        def end() -> None:
            if self._copying is made:
                self._copying = []
            if made:
                self._copied = made[0]
                QApplication.clipboard().setText(self._copied.text)

        self._apply(make, end)

    def cut(self) -> None:
        self.copy(and_clear=True)

    def paste(self) -> None:
        text, areas = QApplication.clipboard().text(), self.grid.areas()
        row, column = min(((rows.start, columns.start) for rows, columns in areas), default=self._cell)
        copied, copying = self._copied, self._copying

        def make(table: Table) -> Edit:
            if copying:  # It had not reached the clipboard yet.
                return paste_text(table, row, column, copying[0].text, copying[0])
            return paste_text(table, row, column, text, copied)

        self._apply(make, new_cells=len(text) // _SIGNS_A_CELL)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in PLAYBACK_KEYS:
            super().keyPressEvent(event)

    @property
    def _table(self) -> Table:
        return self.grid.cells.table

    @property
    def _cell(self) -> tuple[int, int]:
        current = self.grid.currentIndex()
        return max(current.row(), 0), max(current.column(), 0)

    def _command(self, text: str, slot: Callable[[], object], *keys: str | Standard) -> QAction:
        command = self.menu.addAction(text)
        bindings = [[QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key) for key in keys]
        command.setShortcuts([sequence for binding in bindings for sequence in binding])
        command.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        command.setShortcutVisibleInContextMenu(True)
        command.triggered.connect(self._take_focus)
        command.triggered.connect(lambda: slot())
        self.grid.commands.append(command)
        return command

    def _take_focus(self) -> None:
        self.grid.finish_typing()
        self.grid.setFocus()

    def _button(self, label: str, command: QAction) -> QToolButton:
        button = QToolButton()
        button.setText(label)
        button.setAccessibleName(command.text())
        button.setToolTip(f"{command.text()} ({command.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
        button.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        button.clicked.connect(command.trigger)
        return button

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        was_quiet, self._is_quiet = self._is_quiet, True
        try:
            yield
        finally:
            self._is_quiet = was_quiet

    def _apply(
        self,
        make: Callable[[Table], Edit | None],
        then: Callable[[], object] = lambda: None,
        new_cells: int = 0,
        is_quick: bool = False,
    ) -> None:
        """`make` must not touch a widget, and may be given a smaller table than the one on show."""

        def make_change(table: Table) -> Edit | None:
            table = _with_columns(table)
            change = make(table)
            return change if change and change.table is not table else None

        def end() -> None:
            self._unanswered -= 1
            if not self._unanswered:
                with self._quietly():
                    self.grid.cells.set_table(self._table)
            then()

        self._unanswered += 1
        self.edited.emit(EditRequest(make_change, end, new_cells, is_quick))

    def _type(self, row: int, column: int, text: str) -> None:
        self._apply(lambda table: Edit(edit.set_cells(table, row, column, [[text]]), tr("Edit cell")))
        self._make_room(row + 1)

    def _make_room(self, row: int) -> None:
        """For the cursor to go to a row that is still on its way."""
        if self._unanswered:
            self.grid.cells.grow_to(row + 1)

    def _rename(self, position: int, name: str) -> None:
        def renamed(table: Table) -> Edit:
            if position >= len(table.columns):
                raise InputError(tr("That column has been deleted."))
            result = edit.rename_column(table, position, name)
            return Edit(result, tr("Rename column"), renamed=(table.names[position], result.names[position]))

        self._apply(renamed, is_quick=True)

    def _clear(self) -> None:
        areas = self.grid.areas()
        if len(self.grid.chosen_rows()) or self._unanswered:
            self._apply(lambda table: Edit(_cleared(table, areas), tr("Clear cells")))

    def _insert_row(self, below: int) -> None:
        row, column = self._cell
        wanted = min(row + below, self.grid.cells.rowCount() - 1)

        def inserted(table: Table) -> Edit:
            at = min(wanted, table.rows)
            return Edit(edit.insert_rows(table, at, 1), tr("Insert row"), rows_inserted=(at, 1))

        self._apply(inserted)
        self._make_room(self.grid.cells.rowCount())
        self.grid.go_to(wanted, column)

    def _delete_rows(self) -> None:
        chosen, column = self.grid.chosen_rows(), self._cell[1]

        def deleted(table: Table) -> Edit:
            rows = chosen[chosen < table.rows]
            title = tr_n("Delete row", "Delete rows", len(rows))
            return Edit(edit.delete_rows(table, rows), title, rows_removed=rows)

        if len(chosen):
            self._apply(deleted)
            self.grid.go_to(int(chosen[0]), column)

    def _insert_column(self, right: int) -> None:
        row, at = self._cell[0], self._cell[1] + right
        self._apply(lambda table: Edit(edit.insert_column(table, at), tr("Insert column")), is_quick=True)
        self.grid.go_to(row, at)

    def _delete_columns(self) -> None:
        columns, row = self.grid.chosen_columns(), self._cell[0]
        title = tr_n("Delete column", "Delete columns", len(columns))
        if len(columns) == len(self._table.columns):
            self.failed.emit(tr("A table needs at least one column. Select only the columns to delete."))
        elif columns:
            self._apply(lambda table: Edit(edit.delete_columns(table, columns), title), is_quick=True)
            self.grid.go_to(row, columns[0])

    def _toggle_hold_out(self) -> None:
        if len(rows := self.grid.chosen_rows()):
            self.hold_out_toggled.emit(rows)

    def _report_selection(self) -> None:
        if not self._is_quiet:
            self.rows_selected.emit(self.grid.singled_out_rows())

    def _show_menu(self, point: QPoint) -> None:
        self.menu.popup(self.grid.viewport().mapToGlobal(point))

    def _show_column_menu(self, point: QPoint) -> None:
        if (position := self.grid.columnAt(point.x())) >= 0:
            self._open_column_menu(position)

    def _open_column_menu(self, position: int) -> None:
        self.grid.finish_typing()
        cells, headings, (row, _) = self.grid.cells, self.grid.headings, self._cell
        if not any(position in span and len(rows) > self._table.rows for rows, span in self.grid.areas()):
            with self._quietly():
                self.grid.go_to(row, position)
        column = self._table.columns[position]
        self.column_menu.fill(column, row, cells.use_of(column), cells.has_target)
        corner = QPoint(max(headings.sectionViewportPosition(position), 0), headings.height())
        self.column_menu.popup(headings.mapToGlobal(corner))

    def _show_row_menu(self, point: QPoint) -> None:
        row = self.grid.rowAt(point.y())
        if row >= 0 and not any(row in rows for rows, _ in self.grid.areas()):
            self.grid.selectRow(row)
        self.menu.popup(self.grid.verticalHeader().mapToGlobal(point))


def _with_columns(table: Table) -> Table:
    return table if table.columns else edit.blank_table()


def _cleared(table: Table, areas: list[tuple[range, range]]) -> Table:
    width = len(table.columns)
    return edit.clear_cells(table, [(rows, range(span.start, min(span.stop, width))) for rows, span in areas])
