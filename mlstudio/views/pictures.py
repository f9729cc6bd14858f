"""Pictures of the plots, to save or copy. A plot keeps its title, equation and notes, and loses its buttons."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetrics, QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QWidget

from mlstudio.model.compare import set_up_of
from mlstudio.text import languages, tr
from mlstudio.text.notation import shortened
from mlstudio.views import theme
from mlstudio.views.plots.fit import FitPlot
from mlstudio.views.plots.plot import Plot
from mlstudio.views.widgets import fitted

MARGIN = 10
_INSIDE_A_TERM = re.compile(r" (?![+−=] )")  # No line may end at such a space.
_NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


class Words(NamedTuple):
    """Unlike a caption on screen, these wrap: a picture has no tooltip to hold the rest."""

    text: str
    font: QFont
    colour: str
    align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft

    @property
    def flags(self) -> int:
        return self.align.value | Qt.TextFlag.TextWordWrap.value

    def height(self, width: int) -> int:
        return QFontMetrics(self.font).boundingRect(QRect(0, 0, width, 0), self.flags, self.text).height() + 4

    def paint(self, painter: QPainter, top: int, width: int) -> int:
        """Returns where the next thing may start."""
        painter.setFont(self.font)
        painter.setPen(QColor(self.colour))
        painter.drawText(QRect(MARGIN, top, width, self.height(width)), self.flags, self.text)
        return top + self.height(width)


def png_of(widget: QWidget) -> bytes:
    """At twice the size that it has on screen."""
    return as_png(image_of(widget))


def svg_of(widget: QWidget, shown_at: QSize | None = None) -> bytes:
    """Lines, marks and text stay vectors. Only smooth shading, and a window's controls, are embedded as images."""
    buffer, size = QBuffer(), picture_size(widget)
    # Version 1.1, because the default cannot clip.
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(widget.logicalDpiX())
    generator.setSize(shown_at or size)
    generator.setViewBox(QRect(QPoint(), size))
    generator.setTitle(widget.picture_title if isinstance(widget, Plot) else "ML Studio")
    generator.setDescription(widget.surface.accessibleDescription() if isinstance(widget, Plot) else tr("The window"))
    with QPainter(generator) as painter:
        _paint_as_vectors(widget, painter)
    # Qt writes its own alias for the font, which other programs would replace with a serif one.
    font = theme.font()
    names = ", ".join(
        f"'{name}'" for name in dict.fromkeys([QFontInfo(font).family(), *languages.fonts(languages.current())])
    )
    alias, family = 'font-family="{}"'.format(",".join(font.families())), f'font-family="{names}, sans-serif"'
    return _NOT_XML.sub(b"", bytes(buffer.data().data()).replace(alias.encode(), family.encode()))


def pdf_of(widget: QWidget) -> bytes:
    """One page, of the picture's own size."""
    buffer, dpi = QBuffer(), widget.logicalDpiX()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setCreator("ML Studio")
    writer.setResolution(dpi)
    inches = picture_size(widget).toSizeF() / dpi
    writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        _paint_as_vectors(widget, painter)
    return bytes(buffer.data().data())


def copy_picture(plot: Plot) -> None:
    QApplication.clipboard().setImage(image_of(plot))


def image_of(widget: QWidget, scale: float = 2) -> QImage:
    size = picture_size(widget)
    image = QImage(ceil(size.width() * scale), ceil(size.height() * scale), QImage.Format.Format_RGB32)
    image.fill(QColor(theme.current().paper))
    image.setDevicePixelRatio(scale)
    with QPainter(image) as painter:
        if isinstance(widget, Plot):
            _paint_plot(widget, painter)
        else:
            with _exporting(widget.findChildren(Plot)):
                widget.render(painter, QPoint())
    image.setDevicePixelRatio(1)
    return image


def as_png(image: QImage) -> bytes:
    """Safe in any thread."""
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


def picture_size(widget: QWidget) -> QSize:
    if not isinstance(widget, Plot):
        return widget.size()
    inner: QSize = widget.surface.size()
    words = sum(each.height(inner.width()) for each in (*_heading(widget), *_footing(widget)))
    return inner + QSize(2 * MARGIN, 2 * MARGIN + words + widget.legend.height())


def _heading(plot: Plot) -> list[Words]:
    scene, title, colours = plot.scene, plot.picture_title, theme.current()
    if not (scene and scene.run and scene.frame):
        return [Words(title, theme.font(13, bold=True), colours.ink)]
    if plot.moves_with_cursor:  # A kept run may go on for longer, so the cursor's step need not be this run's.
        title = tr("{title}  ·  {unit} {step:,}", title=title, unit=tr(scene.family.step_name), step=scene.frame.step)
    set_up = Words(shortened(set_up_of(scene.run), 400), theme.font(11.5), colours.faint)
    return [Words(title, theme.font(13, bold=True), colours.ink), set_up]


def _footing(plot: Plot) -> list[Words]:
    colours, words = theme.current(), []
    if (
        plot.scene
        and isinstance(plot, FitPlot)
        and not plot.equation.isHidden()
        and len(plot.scene.short_equation) == 1
    ):
        text, room = plot.equation.text(), plot.surface.width()
        font = theme.font(15 if QFontMetrics(theme.font(15)).horizontalAdvance(text) < room else 12)
        text = fitted(text, QFontMetrics(font), 5 * room)  # At most six lines.
        if QFontMetrics(font).horizontalAdvance(text) > room:
            text = _INSIDE_A_TERM.sub("\u00a0", text)
        words.append(Words(text, font, colours.accent, Qt.AlignmentFlag.AlignHCenter))
    if plot.note.text():
        words.append(Words(plot.note.text(), theme.font(11.5), colours.faint))
    return words


@contextmanager
def _exporting(plots: list[Plot]) -> Iterator[None]:
    """Painted afresh, and not from the screen's pixels."""
    for plot in plots:
        plot.is_exporting = True
    try:
        yield
    finally:
        for plot in plots:
            plot.is_exporting = False


def _paint_plot(plot: Plot, painter: QPainter) -> None:
    """Piece by piece, so that nothing on screen has to be hidden or moved."""
    plot.frame_for_picture()
    width = plot.surface.width()
    painter.fillRect(QRect(QPoint(), picture_size(plot)), QColor(theme.current().paper))
    top = MARGIN
    for words in _heading(plot):
        top = words.paint(painter, top, width)
    plot.legend.paint(painter, QPointF(MARGIN, top))
    top += plot.legend.height()
    _paint_surface(plot, painter, QPoint(MARGIN, top))
    top += plot.surface.height()
    for words in _footing(plot):
        top = words.paint(painter, top, width)


def _paint_as_vectors(widget: QWidget, painter: QPainter) -> None:
    """Qt's controls do not survive as SVG, so only the plots among them are vectors."""
    if isinstance(widget, Plot):
        _paint_plot(widget, painter)
        return
    painter.drawImage(widget.rect(), image_of(widget))
    for plot in widget.findChildren(Plot):
        if plot.isVisibleTo(widget):
            legend = QRect(plot.legend.mapTo(widget, QPoint()), plot.legend.size())
            painter.fillRect(legend, QColor(theme.current().paper))
            plot.legend.paint(painter, legend.topLeft().toPointF())
            _paint_surface(plot, painter, plot.surface.mapTo(widget, QPoint()))


def _paint_surface(plot: Plot, painter: QPainter, corner: QPoint) -> None:
    surface = plot.surface
    target = QRectF(QRect(corner, surface.size()))
    painter.fillRect(target, QColor(theme.current().paper))
    surface.scene().prepareForPaint()
    with _exporting([plot]):
        surface.scene().render(painter, target, surface.mapToScene(surface.rect()).boundingRect())
