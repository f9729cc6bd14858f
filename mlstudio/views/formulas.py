"""Typeset formulas as images. Safe to call from a worker."""

from functools import lru_cache
from math import ceil

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from mlstudio.export.typeset import typeset


@lru_cache(maxsize=512)
def formula_image(latex: str, colour: str, size: float, ratio: float, inline: bool = False) -> QImage:
    """`ratio` is the screen's device pixel ratio. The image is shared, so copy it before painting on it."""
    formula = typeset(latex, colour, size, inline)
    image = QImage(ceil(formula.width * ratio), ceil(formula.height * ratio), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(formula.svg.encode())).render(painter, QRectF(0, 0, formula.width, formula.height))
    return image
