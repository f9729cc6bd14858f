"""The program's icon in the forms that Windows and macOS want, drawn from resources/icons/app.svg."""

import struct
import sys
from pathlib import Path

from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from mlstudio.shipped import RESOURCES


def draw(folder: Path) -> str | None:
    """Linux programs hold no icon."""
    if sys.platform == "linux":
        return None
    path = folder / ("app.ico" if sys.platform == "win32" else "app.icns")
    path.write_bytes(ico() if sys.platform == "win32" else icns())
    return str(path)


def ico() -> bytes:
    """Qt writes only one size to a file, and Windows picks among several."""
    pictures = {size: _png(size) for size in (16, 24, 32, 48, 64, 256)}
    index, offset = struct.pack("<3H", 0, 1, len(pictures)), 6 + 16 * len(pictures)
    for size, picture in pictures.items():
        index += struct.pack("<4B2H2I", size % 256, size % 256, 0, 0, 1, 32, len(picture), offset)
        offset += len(picture)
    return index + b"".join(pictures.values())


def icns() -> bytes:
    def chunk(tag: bytes, body: bytes) -> bytes:
        return tag + struct.pack(">I", 8 + len(body)) + body

    sizes = {b"ic11": 32, b"ic12": 64, b"ic07": 128, b"ic08": 256, b"ic09": 512, b"ic10": 1024}
    return chunk(b"icns", b"".join(chunk(tag, _png(size)) for tag, size in sizes.items()))


def _png(size: int) -> bytes:
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(RESOURCES / "icons" / "app.svg")).render(painter)
    buffer = QBuffer()
    image.save(buffer, "PNG")
    return bytes(buffer.data().data())
