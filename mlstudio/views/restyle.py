"""Bringing existing widgets up to date with a new palette or font, without holding up the window."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

_HIDDEN_AT_ONCE = 60


def restyle_all() -> None:
    """Those on show at once, and the many hidden ones a few at a time. Parents go before their children."""
    widgets = sorted(QApplication.allWidgets(), key=_depth)
    hidden = [widget for widget in widgets if not widget.isVisible()]
    _restyle([widget for widget in widgets if widget.isVisible()], hidden)


def _restyle(now: list[QWidget], later: list[QWidget]) -> None:
    for widget in filter(isValid, now):
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))
    if later:
        QTimer.singleShot(1, lambda: _restyle(later[:_HIDDEN_AT_ONCE], later[_HIDDEN_AT_ONCE:]))


def _depth(widget: QWidget | None) -> int:
    return 1 + _depth(widget.parentWidget()) if widget else 0
