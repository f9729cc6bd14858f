"""Bringing existing widgets up to date with a new palette or font, without holding up the window."""

from collections import deque
from time import perf_counter

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

_SLICE_SECONDS = 0.01


def restyle_all() -> None:
    """Those on show at once, and the many hidden ones a few at a time. Parents go before their children."""
    widgets = sorted(QApplication.allWidgets(), key=_depth)
    hidden = deque(widget for widget in widgets if not widget.isVisible())
    for widget in filter(QWidget.isVisible, filter(isValid, widgets)):
        _restyle(widget)
    QTimer.singleShot(1, lambda: _restyle_some(hidden))


def _restyle_some(waiting: deque[QWidget]) -> None:
    end = perf_counter() + _SLICE_SECONDS
    while waiting and perf_counter() < end:
        if isValid(widget := waiting.popleft()):
            _restyle(widget)
    if waiting:
        QTimer.singleShot(1, lambda: _restyle_some(waiting))


def _restyle(widget: QWidget) -> None:
    if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))


def _depth(widget: QWidget | None) -> int:
    return 1 + _depth(widget.parentWidget()) if widget else 0
