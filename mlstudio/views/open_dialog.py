"""A preview of a file as it would be read, with the choices that change the reading."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread
from time import sleep

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLabel,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from mlstudio import pace
from mlstudio.data.cells import format_cell
from mlstudio.data.preview import Preview, preview
from mlstudio.data.read import ENCODINGS, ReadOptions
from mlstudio.data.separators import SEPARATORS
from mlstudio.data.table import NO_TEXT, Column, Table

SHOWN_ROWS, SHOWN_COLUMNS = 30, 40
_OTHER_ENCODINGS = {
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "big5": "Big5",
    "mac-roman": "Mac Roman",
}
_CHOICES: dict[str, tuple[str, dict[object, str]]] = {
    "sheet": ("S&heet", {}),
    "separator": ("&Separator", {sign: name.capitalize() for sign, name in SEPARATORS.items()}),
    "header_row": ("Header &row", {0: "No header"} | {line: f"Row {line}" for line in range(1, 51)}),
    "encoding": ("&Encoding", {**ENCODINGS, **_OTHER_ENCODINGS}),  # type: ignore[dict-item]
    "decimal": ("&Decimal mark", {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}),
    "date_order": ("D&ate order", {"dmy": "Day first", "mdy": "Month first"}),
}


class _Job(Thread):
    """Reads in the background, since even the first rows of a large workbook take seconds."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(daemon=True)
        self._path, self._options = path, options
        self.unwanted = Event()
        self.result = Preview(error="The file could not be read.")

    def run(self) -> None:
        pace.listener.set(self._give_way)
        try:
            self.result = preview(self._path, self._options)
        except pace.Cancelled:
            return

    def _give_way(self, _done: float | None) -> None:
        if self.unwanted.is_set():
            raise pace.Cancelled
        sleep(0)


class OpenPreview(QDialog):
    """Accepted when the user wants the file read with `options()`."""

    def __init__(self, path: Path, options: ReadOptions, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Open {path.name}")
        self.resize(760, 520)
        self._path, self._options = path, options
        self._job: _Job | None = None
        self._timer = QTimer(self, interval=15)
        self._timer.timeout.connect(self._poll)

        self._boxes = {field: self._box(field) for field in _CHOICES}
        self._labels = {field: QLabel(text, self) for field, (text, _) in _CHOICES.items()}
        self._message, self._note = _sentence("Question or problem"), _sentence("What was assumed")
        font = self._message.font()
        font.setBold(True)
        self._message.setFont(font)
        self._grid = QTableWidget()
        self._grid.setAccessibleName("First rows")
        self._grid.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self._grid.setTabKeyNavigation(False)
        self._grid.setWordWrap(False)
        self._grid.horizontalHeader().setMaximumSectionSize(240)
        self._grid.horizontalHeader().setMinimumSectionSize(80)
        self._grid.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._open = buttons.button(QDialogButtonBox.StandardButton.Open)

        choices = QGridLayout()
        choices.setVerticalSpacing(2)
        for place, field in enumerate(_CHOICES):
            self._labels[field].setBuddy(self._boxes[field])
            choices.addWidget(self._labels[field], 0, place)
            choices.addWidget(self._boxes[field], 1, place)
        choices.setColumnStretch(len(_CHOICES), 1)
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addLayout(choices)
        layout.addWidget(self._message)
        layout.addWidget(self._grid, 1)
        layout.addWidget(self._note)
        layout.addWidget(buttons)
        self._show(Preview())
        self._refresh()

    def options(self) -> ReadOptions:
        """What the user chose. Whatever they left alone is still worked out, from the whole file."""
        return self._options

    def done(self, result: int) -> None:
        self._timer.stop()
        if self._job:
            self._job.unwanted.set()
        super().done(result)

    def _box(self, field: str) -> QComboBox:
        box = QComboBox(self)
        box.setObjectName(field)
        box.setAccessibleName(_CHOICES[field][0].replace("&", ""))
        box.setPlaceholderText("Choose…")
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        box.setMaximumWidth(220)
        box.activated.connect(self._choose)
        return box

    def _choose(self) -> None:
        box = self.sender()
        assert isinstance(box, QComboBox)
        if box.objectName() == "sheet":
            self._options = replace(self._options, header_row=None)
        self._options = replace(self._options, **{box.objectName(): box.currentData()})
        self._refresh()

    def _refresh(self) -> None:
        self._note.setText("Reading…")
        if self._job:
            self._job.unwanted.set()  # The next one starts when it has stopped.
            return
        self._job = _Job(self._path, self._options)
        self._job.start()
        self._timer.start()

    def _poll(self) -> None:
        if not self._job or self._job.is_alive():
            return
        job, self._job = self._job, None
        self._timer.stop()
        if job.unwanted.is_set():
            self._refresh()
        else:
            self._show(job.result)

    def _show(self, result: Preview) -> None:
        for field, box in self._boxes.items():
            choices = [(name, name) for name in result.sheets] if field == "sheet" else _CHOICES[field][1].items()
            chosen = getattr(result.used, field)
            _offer(box, choices, getattr(self._options, field) if chosen is None else chosen)
            box.setVisible(field in result.applicable)
            self._labels[field].setVisible(field in result.applicable)
        self._message.setText(result.error or "\n".join(result.questions))
        self._message.setVisible(bool(self._message.text()))
        self._note.setText(result.table.note)
        self._open.setEnabled(bool(result.table.columns))
        self._fill(result.table)

    def _fill(self, table: Table) -> None:
        columns, rows = table.columns[:SHOWN_COLUMNS], min(table.rows, SHOWN_ROWS)
        self._grid.setColumnCount(len(columns))
        self._grid.setRowCount(rows)
        self._grid.setHorizontalHeaderLabels([f"{column.name}\n({_role(column)})" for column in columns])
        for place, column in enumerate(columns):
            for row in range(rows):
                self._grid.setItem(row, place, _item(column, row))
        self._grid.resizeColumnsToContents()


def _sentence(name: str) -> QLabel:
    label = QLabel()
    label.setObjectName(name)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    return label


def _offer(box: QComboBox, choices: Iterable[tuple[object, str]], chosen: object) -> None:
    box.clear()
    for value, text in choices:
        box.addItem(text, value)
    if chosen is not None and box.findData(chosen) < 0:
        box.addItem(str(chosen), chosen)
    box.setCurrentIndex(-1 if chosen is None else box.findData(chosen))


def _role(column: Column) -> str:
    if column.doubt:
        return "unclear"
    return "row labels" if column.is_row_label else {"number": "numbers", "date": "dates", "text": "text"}[column.kind]


def _item(column: Column, row: int) -> QTableWidgetItem:
    code = NO_TEXT if column.codes is None else column.codes[row]
    item = QTableWidgetItem(
        format_cell(column.numbers[row], column.kind) if code == NO_TEXT else column.texts[code][:200]
    )
    if column.kind != "text":
        item.setTextAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        if code != NO_TEXT:
            font = item.font()
            font.setItalic(True)
            item.setFont(font)
            item.setToolTip("This could be read in two ways." if column.doubt else "This cell cannot be used.")
    return item
