from importlib import import_module
from pathlib import Path

import pytest
from PySide6.QtGui import QImageReader


@pytest.fixture
def helper(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "packaging")
    return import_module


@pytest.mark.parametrize(
    ("name", "is_kept"),
    [
        (r"PySide6\plugins\platforms\qwindows.dll", True),
        (r"PySide6\plugins\platforminputcontexts\qtvirtualkeyboardplugin.dll", False),
        (r"PySide6\Qt6Widgets.dll", True),
        (r"PySide6\QtWidgets.pyd", True),
        (r"PySide6\Qt6Quick.dll", False),
        (r"PySide6\opengl32sw.dll", False),
        ("PySide6/Qt/plugins/platforms/libqcocoa.dylib", True),
        ("PySide6/Qt/lib/QtDBus.framework/Versions/A/QtDBus", True),
        ("PySide6/Qt/lib/QtQml.framework/Versions/A/Resources/Info.plist", False),
        ("QtQml", False),
        ("PySide6/Qt/lib/libQt6VirtualKeyboard.so.6", False),
    ],
)
def test_trimming_knows_each_systems_names(helper, name, is_kept):
    assert bool(helper("trimming").needed([(name, "site-packages", "BINARY")])) == is_kept


@pytest.mark.parametrize(("kind", "largest"), [("ico", 256), ("icns", 1024)])
def test_qt_reads_the_icons_back(helper, qapp, tmp_path, kind, largest):
    path = tmp_path / f"app.{kind}"
    path.write_bytes(getattr(helper("icons"), kind)())
    reader = QImageReader(str(path))
    images = [reader.read() for place in range(reader.imageCount()) if reader.jumpToImage(place)]
    assert max(image.width() for image in images) == largest
    assert all(image.pixelColor(image.rect().center()).alpha() == 255 for image in images)


def test_a_bundled_package_brings_its_licence(helper, tmp_path):
    import numpy

    folder = helper("notices").gather([("numpy", numpy.__file__, "PYMODULE")], tmp_path / "licences")
    assert "NumPy Developers" in (folder / "numpy.txt").read_text("utf-8")
    assert not (folder / "scipy.txt").exists()
