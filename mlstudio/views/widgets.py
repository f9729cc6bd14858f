"""Small widgets that every panel uses. None of them ever reads a user's text as HTML."""

import html
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent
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
    QWidget,
)

from mlstudio.views import theme

Widget = TypeVar("Widget", bound=QWidget)


def as_html(text: str) -> str:
    """For the places that always parse HTML: tooltips and axis labels."""
    return f"<span>{html.escape(text)}</span>" if text else ""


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
        layout.addStretch() if part is None else layout.addWidget(part)
    return layout


def side_by_side(*parts: QWidget | None) -> QWidget:
    holder = QWidget()
    holder.setLayout(row(*parts))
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
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 500))
        self.setCurrentIndex(next((place for place, (value, _) in enumerate(options) if value == chosen), -1))


class ShortChoice(Choice):
    """Shows only the first word of what is chosen, for where room is scarce."""

    def __init__(self, name: str, action: Callable[[Any], object]) -> None:
        super().__init__(name, action)
        self.setFixedWidth(50)
        self.setToolTip(name)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        option.currentText = self.currentText().partition(" ")[0]
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            self.style().drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)


class Caption(QWidget):
    """One line that may change at every frame. Unlike a QLabel it never moves its neighbours."""

    def __init__(self, size: float = 12, colour: str = "faint", centred: bool = False, bold: bool = False) -> None:
        super().__init__()
        self._text, self._size, self._colour, self._bold = "", size, colour, bold
        self._align = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.setToolTip(as_html(text[:2000]))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, QFontMetrics(theme.font(self._size)).height() + 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        text, font = self._text[:300], theme.font(self._size, self._bold)
        # Shrink a little before cutting anything off.
        excess = QFontMetrics(font).horizontalAdvance(text) / max(self.width(), 1)
        if excess > 1:
            font.setPixelSize(max(int(font.pixelSize() / excess), min(font.pixelSize(), 11)))
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(QColor(getattr(theme.current(), self._colour)))
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), self._align | Qt.AlignmentFlag.AlignVCenter, shown)


class Watch:
    """Tells a view whether anything that it draws from has changed since it last asked."""

    def __init__(self) -> None:
        self._seen: tuple[object, ...] | None = None

    def changed(self, *things: object) -> bool:
        seen, self._seen = self._seen, things
        return seen != things

    def forget(self) -> None:
        self._seen = None
