"""Small widgets that every panel uses. None of them ever reads a user's text as HTML."""

import html
from collections.abc import Callable, Sequence
from math import ceil
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from mlstudio.text.notation import shortened
from mlstudio.views import theme

_SMALLEST = 11
Widget = TypeVar("Widget", bound=QWidget)


def as_html(text: str) -> str:
    """For the places that always parse HTML: tooltips and axis labels."""
    return f"<span>{html.escape(text)}</span>" if text else ""


def fitted(text: str, metrics: QFontMetrics, room: float) -> str:
    """As much of the text as fits, cut between words."""
    elided = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(min(room, 1e6)))
    return text if elided == text else shortened(text, len(elided))


def as_button_text(text: str) -> str:
    return text.replace("&", "&&")


def with_role(widget: Widget, role: str) -> Widget:
    """Roles are styled in resources/style.qss."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().polish(widget)
    return widget


def card() -> QFrame:
    return with_role(QFrame(), "card")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = with_role(QLabel(text), role)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)
    return made


def button(text: str, action: Callable[[], object], tip: str = "", role: str = "") -> QPushButton:
    made = with_role(QPushButton(as_button_text(text)), role)
    made.setToolTip(as_html(tip))
    # A click leaves the focus where it was, so that Space still means play.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: action())
    return made


def row(*parts: QWidget | None, spacing: int = 6) -> QHBoxLayout:
    """None is a gap that stretches."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part)
    return layout


def side_by_side(*parts: QWidget | None) -> QWidget:
    holder = QWidget()
    holder.setLayout(row(*parts))
    return holder


def stacked(*parts: QWidget) -> QWidget:
    holder = QWidget()
    column = QVBoxLayout(holder)
    column.setContentsMargins(0, 0, 0, 0)
    column.setSpacing(4)
    for part in parts:
        column.addWidget(part)
    column.addStretch()
    return holder


class Tool(QToolButton):
    """A flat button with an icon or a word. The tip is also its accessible name."""

    def __init__(self, tip: str, action: Callable[[], object], icon: str = "", text: str = "", role: str = "") -> None:
        super().__init__()
        self._icon = icon
        with_role(self, role)
        self.setText(text)
        self.setToolTip(tip)
        self.setAccessibleName(text or tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: action())
        self._colour_icon()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self._colour_icon()
        super().changeEvent(event)

    def _colour_icon(self) -> None:
        if self._icon:
            self.setIcon(theme.icon(self._icon, theme.current().ink))
            self.setIconSize(QSize(18, 18) * theme.current().scale)


def toggle(text: str, tip: str, action: Callable[[bool], object], icon: str = "", role: str = "") -> Tool:
    made: Tool = Tool(tip, lambda: action(made.isChecked()), icon, text, role)
    made.setCheckable(True)
    return made


class Choice(QComboBox):
    """Pairs of a value and its text. `action` is called for the user's choices only."""

    def __init__(self, name: str, action: Callable[[Any], object], characters: int = 6) -> None:
        super().__init__()
        self._options: list[tuple[object, str]] = []
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setMinimumWidth(50)
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.activated.connect(lambda index: action(self._options[index][0]))

    def offer(self, options: Sequence[tuple[object, str]], chosen: object) -> None:
        if list(options) != self._options:
            self._options = list(options)
            self.clear()
            self.addItems([text for _, text in options])
        self.setCurrentIndex(next((place for place, (value, _) in enumerate(options) if value == chosen), -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls whatever holds it.

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        super().showPopup()

    def minimumSizeHint(self) -> QSize:
        """Enough for what is chosen, unless that is long."""
        usual = super().minimumSizeHint()
        return usual.boundedTo(QSize(self.fontMetrics().horizontalAdvance(self.currentText()) + 34, usual.height()))

    def paintEvent(self, event: QPaintEvent) -> None:
        option, style = QStyleOptionComboBox(), self.style()
        self.initStyleOption(option)
        box = QStyle.ComplexControl.CC_ComboBox
        room = style.subControlRect(box, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        option.currentText = self._text_within(room)
        with QPainter(self) as painter:
            style.drawComplexControl(box, option, painter, self)
            style.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)

    def _text_within(self, room: int) -> str:
        text = self.currentText() or self.placeholderText()
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)


class ShortChoice(Choice):
    """Shows only the first word of what is chosen, for where room is scarce."""

    def __init__(self, name: str, action: Callable[[Any], object]) -> None:
        super().__init__(name, action)
        self.setFixedWidth(50)
        self.setToolTip(name)

    def _text_within(self, room: int) -> str:
        return self.currentText().partition(" ")[0]


class Caption(QWidget):
    """Text that may change at every frame. Unlike a QLabel it does not keep moving its neighbours.

    Long text shrinks a little. It may then take more lines, and keeps them until the width changes.
    """

    def __init__(
        self, size: float = 12, colour: str = "faint", centred: bool = False, bold: bool = False, most_lines: int = 1
    ) -> None:
        super().__init__()
        self._text, self._size, self._colour, self._bold = "", size, colour, bold
        self._most_lines, self._lines = most_lines, 1
        self._align = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.setToolTip(as_html(shortened(text, 2000)))
            self._count_lines(self._lines)
            self.update()

    def whole_width(self) -> int:
        return self._width_at(self._usual_size) + 1

    def fits(self, text: str, width: int) -> bool:
        return QFontMetrics(theme.font(self._size, self._bold)).horizontalAdvance(text) <= width

    def recount_lines(self) -> None:
        self._count_lines(1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.recount_lines()

    def sizeHint(self) -> QSize:
        return QSize(40, QFontMetrics(theme.font(self._usual_size)).height() * self._lines + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        text, room = shortened(self._text, 300), self.width() * (1 if self._lines == 1 else 0.88 * self._lines)
        size = self._usual_size * min(room / max(self._width_at(self._usual_size), 1), 1)
        flags = self._align | Qt.AlignmentFlag.AlignVCenter | (Qt.TextFlag.TextWordWrap if self._lines > 1 else 0)
        with QPainter(self) as painter:
            painter.setFont(theme.font(max(int(size), _SMALLEST), self._bold))
            painter.setPen(QColor(getattr(theme.current(), self._colour)))
            painter.drawText(self.rect(), flags, fitted(text, painter.fontMetrics(), room))

    @property
    def _usual_size(self) -> float:
        return self._size if self._lines == 1 else min(self._size, 12.5)

    def _width_at(self, size: float) -> int:
        return QFontMetrics(theme.font(size, self._bold)).horizontalAdvance(self._text[:300])

    def _count_lines(self, at_least: int) -> None:
        widths = self._width_at(_SMALLEST) / max(self.width(), 1)
        needed = 1 if widths <= 1 else ceil(widths / 0.88)  # Wrapping leaves ragged ends.
        lines = max(at_least, min(needed, self._most_lines))
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()


class Watch:
    """Tells a view whether anything that it draws from has changed since it last asked."""

    def __init__(self) -> None:
        self._seen: tuple[object, ...] | None = None

    def changed(self, *things: object) -> bool:
        seen, self._seen = self._seen, things
        return seen != things

    def forget(self) -> None:
        self._seen = None
