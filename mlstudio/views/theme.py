"""Colours and sizes. One colour means one thing in every view, and the palettes suit colour-blind eyes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from mlstudio.shipped import RESOURCES
from mlstudio.text import languages
from mlstudio.views.restyle import restyle_all


@dataclass(frozen=True)
class Theme:
    window: str
    paper: str
    line: str
    ink: str
    faint: str
    accent: str  # The current step, and whatever can be pressed.
    optimum: str
    error: str
    caution: str
    points: str
    costs: tuple[str, ...]  # From the lowest to the highest, in even steps of lightness, and never blue or green.
    classes: tuple[str, ...]
    runs: tuple[str, ...]
    scale: float = 1.0

    def of_class(self, index: int) -> str:
        return self.classes[index % len(self.classes)]

    def of_cost(self, share: float) -> QColor:
        """From 0 for the lowest to 1 for the highest."""
        place = min(max(share, 0), 0.999) * (len(self.costs) - 1)
        return mix(self.costs[int(place)], self.costs[int(place) + 1], round(place % 1, 2))

    def of_run(self, index: int) -> str:
        return self.runs[index % len(self.runs)]


# fmt: off
LIGHT = Theme(
    window="#f2f4f7", paper="#ffffff", line="#d9dee5", ink="#1c2430", faint="#5f6b7a",
    accent="#1565d8", optimum="#00875f", error="#d1410c", caution="#9a6700", points="#4a5666",
    costs=("#fffde9", "#fce3b8", "#f3c5ae", "#d6aebf"),
    classes=("#e69f00", "#8856c8", "#17a5b5", "#cc5f93", "#7d8f1f", "#8c5a3c", "#5d6fa8", "#777777"),
    runs=("#882255", "#b58900", "#33a3c9", "#aa4499", "#6f7d1c", "#e0707c", "#332288", "#8c5a3c", "#3d9c8f", "#777777"),
)
DARK = Theme(
    window="#171b21", paper="#20262e", line="#38414d", ink="#e7ebf0", faint="#9ba7b6",
    accent="#5ea5ff", optimum="#3ccf9c", error="#ff8452", caution="#e8b93f", points="#b9c3cf",
    costs=("#131120", "#33203f", "#582c4c", "#77413f"),
    classes=("#f2b233", "#b590f0", "#45cad8", "#ec8cba", "#b2c451", "#cf9a78", "#94a5dd", "#aaaaaa"),
    runs=("#e06b9f", "#e0c04d", "#88dbf2", "#d98ad0", "#b2c451", "#ffa8ae", "#a394f5", "#cf9a78", "#79cfc2", "#aaaaaa"),
)
# fmt: on

_Role = QPalette.ColorRole
# Where each colour sits in Qt's palette. The style sheet reads the first place; the last four borrow unused ones.
_ROLES = {
    "window": (_Role.Window,),
    "paper": (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.HighlightedText),
    "ink": (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText),
    "accent": (_Role.Highlight, _Role.Link, _Role.Accent),
    "line": (_Role.Mid,),
    "faint": (_Role.PlaceholderText,),
    "wash": (_Role.AlternateBase,),
    "optimum": (_Role.LinkVisited,),
    "caution": (_Role.Shadow,),
    "error": (_Role.BrightText,),
}
_current = LIGHT


def current() -> Theme:
    return _current


@contextmanager
def using(chosen: Theme) -> Iterator[None]:
    """For painting a picture in other colours than the window's."""
    global _current
    before, _current = _current, chosen
    try:
        yield
    finally:
        _current = before


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


@lru_cache(1024)
def mix(first: str, second: str, share: float) -> QColor:
    """`share` of the second colour. The result is shared, so it must not be changed."""
    a, b = QColor(first), QColor(second)
    parts = zip((a.red(), a.green(), a.blue()), (b.red(), b.green(), b.blue()), strict=True)
    return QColor(*(round(x + (y - x) * share) for x, y in parts))


def font(size: float = 13, bold: bool = False) -> QFont:
    chosen = QApplication.font()
    chosen.setPixelSize(round(size * _current.scale))
    chosen.setBold(bold)
    return chosen


@cache
def icon(name: str, colour: str) -> QIcon:
    svg = (RESOURCES / "icons" / f"{name}.svg").read_text("utf-8").replace("currentColor", colour)
    pixmap = QPixmap(72, 72)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    return QIcon(pixmap)


def apply(is_dark: bool, is_large: bool = False) -> None:
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    is_first, before = not app.styleSheet(), _current
    if is_first:
        app.setStyle("Fusion")
    _current = theme = replace(DARK if is_dark else LIGHT, scale=1.5 if is_large else 1.0)
    colours = vars(theme) | {"wash": mix(theme.paper, theme.accent, 0.12)}
    palette = QPalette(QColor(theme.window), QColor(theme.window))
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(role, QColor(colours[name]))
    for role in _ROLES["ink"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, mix(theme.faint, theme.window, 0.35))
    palette.setColor(QPalette.ColorGroup.Disabled, _Role.PlaceholderText, mix(theme.faint, theme.window, 0.55))
    app.setPalette(palette)
    app.setFont(_with_the_languages_fonts(font()))
    if is_first:
        # A new sheet would restyle every widget in one go, so the sheet names places in the palette and never changes.
        places = {name: f"palette({_spelt(roles[0])})" for name, roles in _ROLES.items()}
        sheet = Template((RESOURCES / "style.qss").read_text("utf-8"))
        app.setStyleSheet(sheet.substitute(places, icons=(RESOURCES / "icons").as_posix()))
    elif theme != before:
        restyle_all()


def _with_the_languages_fonts(usual: QFont) -> QFont:
    """Left to itself, an English system may draw Chinese with a Japanese font, whose characters differ."""
    installed = [family for family in languages.fonts(languages.current()) if QFontDatabase.hasFamily(family)]
    usual.setFamilies([usual.family(), *installed[:1]])
    return usual


def _spelt(role: QPalette.ColorRole) -> str:
    return re.sub(r"\B([A-Z])", r"-\1", role.name).lower()
