"""An axis that writes numbers as the rest of the studio does, and can show dates or labels."""

from math import ceil, floor, log10
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QFontMetrics

from mlstudio.experiments.dataset import Variable
from mlstudio.families.pictures.scale import EVEN, Scale
from mlstudio.text.notation import number
from mlstudio.views import theme
from mlstudio.views.widgets import as_html, fitted


class Axis(pg.AxisItem):
    left_width = 62

    def __init__(self, side: str) -> None:
        self.title = ""
        super().__init__(side, maxTickLength=0)
        self.look: tuple[object, ...] = ()
        self._variable: Variable | None = None
        self._is_log = self._is_whole = False
        self._scale = EVEN
        self.enableAutoSIPrefix(False)
        self.setStyle(tickAlpha=0)  # Even a tick of no length would leave a dot inside the plot.

    def describe(
        self,
        title: str,
        variable: Variable | None = None,
        is_log: bool = False,
        is_whole: bool = False,
        scale: Scale = EVEN,
    ) -> None:
        """The plot's coordinates are already logarithms, or already laid out by the scale."""
        colours = theme.current()
        look = (title, variable and (variable.kind, variable.levels), is_log, is_whole, scale, colours)
        if look == self.look:
            return
        self.look, self._scale = look, scale
        self.title, self._variable, self._is_log, self._is_whole = title, variable, is_log, is_whole
        self.setPen(colours.line)
        self.setTextPen(colours.faint)
        self.setStyle(tickFont=theme.font(11), tickTextOffset=4)
        self.label.setFont(theme.font(12))
        self.setLabel(as_html(title[:200]), color=colours.ink)
        # A fixed size, so that the plot holds still when the numbers change.
        if self.orientation == "left":
            self.setWidth(self.left_width * colours.scale)
        else:
            self.setHeight(36 * colours.scale)
        self.resizeEvent()  # Which centres the new title.

    def resizeEvent(self, event: object = None) -> None:
        if self.label and self.title:
            length = self.height() + 12 if self.orientation == "left" else self.width() + 10
            self.labelText = as_html(fitted(self.title[:200], QFontMetrics(self.label.font()), length - 10))
            self.label.setHtml(self.labelString())
        super().resizeEvent(event)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        variable = self._variable
        if not (high > low and size > 0 and self.title):
            return []
        room_across = 110 if variable and variable.kind == "date" else 78
        room = 44 if self.orientation == "left" else room_across
        if self._scale.unit:
            return [(1, self._uneven_ticks(low, high, (high - low) * 0.7 * room * theme.current().scale / size))]
        if self._is_log and high - low <= 2 and abs(high) < 300:
            return [(0.1, _round_logs(low, high, size / room))]
        rough = (high - low) / max(size / (room * theme.current().scale), 4)
        spacing = round_spacing(rough)
        if self._is_whole or (variable and variable.levels) or self._is_log:
            spacing = max(spacing, 1)
        return [(spacing, [spacing * n for n in range(ceil(low / spacing), floor(high / spacing) + 1)][:50])]

    def _uneven_ticks(self, low: float, high: float, gap: float) -> list[float]:
        """Zero, then powers of ten, then their doubles and halves: each if there is room."""
        first = 0 if self._is_whole else floor(log10(self._scale.unit))
        powers, ticks = 10.0 ** np.arange(first, min(first + 300, 300)), list[float]()
        for values in (np.zeros(1), powers, -powers, 3 * powers, 2 * powers, 5 * powers):
            places = self._scale.place(values)
            for place in places[(low <= places) & (places <= high)].tolist():
                if all(abs(place - other) >= gap for other in ticks):
                    ticks.append(place)
        return ticks

    def tickStrings(self, values: list[float], scale: Any, spacing: float) -> list[str]:
        variable = self._variable
        if variable and variable.levels:
            return [variable.text(value)[:9] if 0 <= value < len(variable.levels) else "" for value in values]
        if variable and variable.kind == "date":
            return [variable.text(round(value * 1440) / 1440) for value in values]
        if self._scale.unit:
            exact = self._scale.value(np.array(values))
            return [
                short_number(float(f"{value:.0e}"), 1) if abs(value) > 1e-9 * self._scale.unit else "0"
                for value in exact
            ]
        if self._is_log:
            return [short_number(10 ** min(max(value, -300), 300), 7) for value in values]
        texts = [tick_text(value, spacing) for value in values]
        if self.orientation == "left" and max(map(len, texts), default=0) > 6:  # They would run into the title.
            with_exponents = [_with_exponent(value, 12) if value else "0" for value in values]
            return min(texts, with_exponents, key=lambda each: max(map(len, each)))
        return texts


def tick_text(value: float, spacing: float) -> str:
    return short_number(value, floor(log10(abs(value) / spacing + 0.5)) + 2) if value else "0"


def round_spacing(rough: float) -> float:
    power = 10.0 ** floor(log10(rough))
    return next(power * step for step in (1, 2, 5, 10) if power * step >= rough * 0.8)


def _round_logs(low: float, high: float, room: float) -> list[float]:
    """The logarithms of round numbers, for a range too short to have several powers of ten."""
    if high - low > 0.7:
        steps = (1, 2, 5) if room > 2 * (high - low) else (1, 3)
        return [power + log10(step) for power in range(floor(low), ceil(high)) for step in steps]
    spacing = round_spacing(max((10**high - 10**low) / 4, 1e-7 * 10**high))
    return [log10(spacing * n) for n in range(ceil(10**low / spacing), floor(10**high / spacing) + 1)]


def short_number(value: float, digits: int) -> str:
    text = number(value, max(digits, 1))
    if abs(value) >= 1e6 and "e" not in text and len(text.strip("−0")) <= 5:
        return _with_exponent(value, digits)
    return text


def _with_exponent(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.14e}".split("e")
    return f"{number(float(mantissa), digits)}e{int(exponent)}"
