"""Painting in a plot's own units, many marks or lines to a call."""

from functools import cached_property, lru_cache
from itertools import pairwise
from math import cos, hypot, pi, sin

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from mlstudio.families.pictures import Box
from mlstudio.learn import Array
from mlstudio.views import theme

Colour = str | QColor
LABEL_SIZE = 10.5
_SHORTEST_ARROW = 14
Values = Array | float | list[float]
SHAPES = ("circle", "triangle", "square", "diamond", "wedge", "pentagon")
# Corners, the angle of the first in turns, and the radius that gives each shape about the same weight.
_POLYGONS = {
    "triangle": (3, 0.0, 1.3),
    "square": (4, 0.125, 1.2),
    "diamond": (4, 0.0, 1.25),
    "wedge": (3, 0.5, 1.3),
    "pentagon": (5, 0.0, 1.15),
    "star": (10, 0.0, 1.3),
}


def shape_of(index: int) -> str:
    return SHAPES[index % len(SHAPES)]


class Canvas:
    def __init__(self, painter: QPainter, area: QRectF, box: Box, as_vectors: bool = False) -> None:
        self.painter, self.area, self.box, self.as_vectors = painter, area, box, as_vectors
        self.theme = theme.current()
        self.is_crowded = False  # Then even lone marks are stamped at whole pixels, which is quicker than drawing them.
        self.outlines_paths = False  # In the paper's colour, so that they stand out from a coloured ground.
        self._labels: list[QRectF] = []
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)

    def pixels(self, x: Values, y: Values) -> Array:
        return to_pixels(self.area, self.box, x, y)

    def values(self, pixels: Array) -> Array:
        """The reverse of `pixels`, for points along the last axis."""
        area, box = self.area, self.box
        units = np.array([box.width / area.width(), -box.height / area.height()])
        return np.asarray((box.left, box.bottom) + (pixels - (area.left(), area.bottom())) * units)

    def line(self, x: Values, y: Values, colour: Colour, width: float = 2, dashed: bool = False) -> None:
        """NaN breaks the line."""
        points = self.pixels(x, y)
        if len(points) > 24:
            points = _without_needless(points)
        if dashed:
            self._stroke(_dashes(self._clipped(points[:-1], points[1:]), 5 * self.theme.scale), colour, width)
        else:
            self._stroke(self._clipped(points[:-1], points[1:]), colour, width)

    def segments(self, x0: Values, y0: Values, x1: Values, y1: Values, colour: Colour, width: float = 1) -> None:
        ends = self._clipped(self.pixels(x0, y0), self.pixels(x1, y1))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(ends) < 300)
        self._stroke(ends, colour, width)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def marks(
        self, x: Values, y: Values, colour: Colour, shape: str = "circle", size: float = 8, hollow: bool = False
    ) -> None:
        points, size = self.pixels(x, y), size * self.theme.scale
        points = points[(np.abs(points - self._middle) <= self._reach).all(axis=1)]
        style = (shape, QColor(colour).rgba(), self.theme.paper, size, hollow)
        if self.as_vectors or (len(points) < 4 and not self.is_crowded):
            for point in points.tolist():
                paint_mark(self.painter, QPointF(*point), *style)
            return
        ratio = self.painter.device().devicePixelRatioF()
        sprite = _sprite(*style, ratio)
        fragments = PrimitiveArray(QPainter.PixmapFragment, 10)
        fragments.resize(len(points))
        fragments.ndarray()[:] = (0, 0, 0, 0, sprite.width(), sprite.height(), 1 / ratio, 1 / ratio, 0, 1)
        fragments.ndarray()[:, :2] = (points * ratio).round() / ratio
        self.painter.drawPixmapFragments(*fragments.drawargs(), sprite)  # type: ignore[call-arg]

    def arrow(self, x: float, y: float, towards: tuple[float, float], colour: Colour, length: float, name: str) -> None:
        """In a direction given in the plot's units. Its length is in pixels, and is cut to stay inside the plot."""
        dx, dy = towards[0] / self.box.width * self.area.width(), -towards[1] / self.box.height * self.area.height()
        if not (0 < (size := hypot(dx, dy)) < np.inf and self.box.holds(x, y)):
            return
        along, tail = QPointF(dx / size, dy / size) * self.theme.scale, QPointF(*self.pixels(x, y)[0])
        while length > _SHORTEST_ARROW and not self.area.contains(tail + along * length):
            length -= 2
        if length <= _SHORTEST_ARROW:
            return
        tip, across = tail + along * length, QPointF(-along.y(), along.x())
        self.painter.setPen(QPen(QColor(colour), 2 * self.theme.scale))
        self.painter.drawLine(tail, tip - along * 8)
        self.polygon(QPolygonF([tip, tip - along * 11 + across * 5, tip - along * 11 - across * 5]), colour)
        if length > 2 * _SHORTEST_ARROW:
            beside = tip - along * 12 + across * 20
            x, y = self.values(np.array([[beside.x(), beside.y()]]))[0]
            self.text(x, y, name, colour, 0, 4)

    def polygon(self, corners: QPolygonF, colour: Colour) -> None:
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawConvexPolygon(corners)

    def region(self, points: Array, starts: Array, fill: Colour, outline: Colour) -> None:
        pixels = self.pixels(points[:, 0], points[:, 1])
        if not np.abs(pixels).max() < 1e6:
            return
        path = QPainterPath()
        for first, end in pairwise(starts.tolist()):
            ring = create_qpolygonf(end - first)
            ndarray_from_qpolygonf(ring)[:] = pixels[first:end]
            path.addPolygon(ring)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.fillPath(path, QColor(fill))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.painter.strokePath(path, QPen(QColor(outline), 0))

    def shade(
        self, amounts: Array, colours: list[str], box: Box, opacity: Array | float, at_nodes: bool = True
    ) -> None:
        """Blend one colour for each layer of `amounts`, whose first row is the bottom of the box."""
        palette = np.array([QColor(colour).getRgb() for colour in colours], np.float32)
        layers, height, width = amounts.shape
        shares = amounts.reshape(layers, -1) / np.maximum(amounts.sum(axis=0).ravel(), 1e-9)
        rgba = (
            (shares.T @ palette * np.reshape(opacity, (-1, 1))).astype(np.uint8).reshape(height, width, 4)[::-1].copy()
        )
        image = QImage(rgba.data, width, height, QImage.Format.Format_RGBA8888_Premultiplied)
        corners = self.pixels([box.left, box.right], [box.top, box.bottom])
        if np.abs(corners).max() < 1e5:
            inset = 0.5 if at_nodes else 0.0
            source = QRectF(inset, inset, width - 2 * inset, height - 2 * inset)
            target = QRectF(QPointF(*corners[0]), QPointF(*corners[1]))
            self.painter.drawImage(target, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied), source)

    def label(self, x: float, y: float, text: str, colour: Colour, ground: Colour, size: float = LABEL_SIZE) -> bool:
        """Centred on a point, on a patch of its own. False if it would leave the plot or touch an earlier label."""
        self.painter.setFont(theme.font(size))
        metrics, place = self.painter.fontMetrics(), self.pixels(x, y)[0]
        if not np.abs(place).max() < 1e5:
            return False
        patch = QRectF(0, 0, metrics.horizontalAdvance(text) + 5, metrics.ascent() + 2)
        patch.moveCenter(QPointF(*place))
        if not self.area.contains(patch) or any(patch.intersects(other) for other in self._labels):
            return False
        self._labels.append(patch.adjusted(-2, -1, 2, 1))
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(ground))
        self.painter.drawRoundedRect(patch, 3, 3)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(patch, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)
        return True

    def text(self, x: float, y: float, text: str, colour: Colour, dx: float = 9, dy: float = -8) -> None:
        """Beside a point, or with dx = 0 centred on it, and kept inside the plot."""
        if not self.box.holds(x, y):
            return
        self.painter.setFont(theme.font(12))
        metrics, (left, base) = self.painter.fontMetrics(), self.pixels(x, y)[0]
        width, scale = metrics.horizontalAdvance(text), self.theme.scale
        if dx == 0:
            left -= width / 2
        left = left + dx * scale if 0 <= dx < self.area.right() - left - width else left - width - abs(dx) * scale
        base = min(max(base + dy * scale, self.area.top() + metrics.ascent()), self.area.bottom() - 4)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(QPointF(max(left, self.area.left() + 2), base), text)

    @cached_property
    def _middle(self) -> Array:
        return np.array([self.area.center().x(), self.area.center().y()])

    @cached_property
    def _reach(self) -> Array:
        return np.array([self.area.width() / 2 + 12, self.area.height() / 2 + 12])

    def _clipped(self, starts: Array, ends: Array) -> Array:
        """The visible part of each segment. A diverging run reaches numbers that Qt cannot draw."""
        segments = np.concatenate([starts, ends], axis=1)
        middle, reach = self._middle, self._reach
        if (np.abs(segments.reshape(-1, 2) - middle) <= reach).all():
            return segments
        with np.errstate(all="ignore"):
            # Measure from the nearer end, so that a far one costs no precision.
            flip = (np.abs(starts - middle).max(axis=1) > np.abs(ends - middle).max(axis=1))[:, None]
            near, step = np.where(flip, ends, starts), np.where(flip, starts - ends, ends - starts)
            low, high = (middle - reach - near) / step, (middle + reach - near) / step
            enter = np.minimum(low, high).max(axis=1, initial=0, keepdims=True)
            leave = np.maximum(low, high).min(axis=1, initial=1, keepdims=True)
            first, second = near + enter * step, near + leave * step
            cut = np.concatenate([np.where(flip, second, first), np.where(flip, first, second)], axis=1)
            return np.asarray(cut[(enter <= leave)[:, 0] & (np.abs(cut) < 1e5).all(axis=1)])

    def _stroke(self, segments: Array, colour: Colour, width: float) -> None:
        """As separate segments, which Qt draws many times faster than one thick path."""
        if not len(segments):
            return
        lines = PrimitiveArray(QLineF, 4)
        lines.resize(len(segments))
        lines.ndarray()[:] = segments
        self.painter.setPen(QPen(QColor(colour), width * self.theme.scale, c=Qt.PenCapStyle.SquareCap))
        self.painter.drawLines(*lines.drawargs())


def to_pixels(area: QRectF, box: Box, x: Values, y: Values) -> Array:
    """Far points overflow, so callers have numpy's warnings switched off."""
    across, up = np.subtract(x, box.left), np.subtract(y, box.bottom)
    points = np.empty((max(across.size, up.size) if across.size and up.size else 0, 2))
    points[:, 0] = area.left() + across * (area.width() / box.width)
    points[:, 1] = area.bottom() - up * (area.height() / box.height)
    return points


def _without_needless(points: Array) -> Array:
    """Drop points that share a pixel with the one before, then those that lie on a straight stretch."""
    with np.errstate(all="ignore"):
        cells = np.floor(points)
        points = points[np.concatenate([[True], (cells[1:-1] != cells[:-2]).any(axis=1), [True]])]
        steps = points[1:] - points[:-1]
        headings = np.floor(np.arctan2(steps[:, 1], steps[:, 0]) * 60 + 0.37)
        return np.asarray(points[np.concatenate([[True], headings[1:] != headings[:-1], [True]])])


def _dashes(segments: Array, length: float) -> Array:
    if not len(segments):
        return segments
    steps = segments[:, 2:] - segments[:, :2]
    lengths = np.hypot(steps[:, 0], steps[:, 1])
    ends = np.cumsum(lengths)
    at = np.arange(0, min(ends[-1], 20_000), 2.2 * length)
    which = np.searchsorted(ends, at, side="right")
    directions = steps[which] / lengths[which, None]
    starts = segments[which, 2:] - directions * (ends[which] - at)[:, None]
    return np.concatenate([starts, starts + directions * length], axis=1)


def paint_mark(painter: QPainter, at: QPointF, shape: str, rgba: int, paper: str, size: float, hollow: bool) -> None:
    path, colour = QPainterPath(), QColor.fromRgba(rgba)
    if shape in _POLYGONS:
        corners, first, radius = _POLYGONS[shape]
        for corner in range(corners):
            angle = 2 * pi * (first + corner / corners)
            reach = size / 2 * radius * (0.45 if shape == "star" and corner % 2 else 1)
            point = at + QPointF(sin(angle), -cos(angle)) * reach
            if corner:
                path.lineTo(point)
            else:
                path.moveTo(point)
        path.closeSubpath()
    else:
        path.addEllipse(at, size / 2, size / 2)
    painter.setPen(QPen(colour, 1.6) if hollow else QPen(QColor(paper), 0.8 if size > 5 else 0.01))
    painter.setBrush(Qt.BrushStyle.NoBrush if hollow else colour)
    painter.drawPath(path)


@lru_cache(256)
def _sprite(shape: str, rgba: int, paper: str, size: float, hollow: bool, ratio: float) -> QPixmap:
    side = 2 * int((0.7 * size + 2) * ratio)
    sprite = QPixmap(side, side)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        paint_mark(painter, QPointF(), shape, rgba, paper, size, hollow)
    return sprite
