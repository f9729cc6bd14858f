import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QByteArray
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from mlstudio.experiments.experiment import example, for_table
from mlstudio.model.workspace import Workspace
from mlstudio.views import theme
from mlstudio.views.pictures import pdf_of, picture_size, png_of, svg_of
from tests.making import table_of


def words_in(svg):
    return " ".join(text.text.strip() for text in ElementTree.fromstring(svg).iterfind(".//{*}text"))


def accent_in(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.array(image.constBits()).reshape(image.height(), -1, 4)[..., 2::-1].astype(int)
    return np.abs(pixels - QColor(theme.current().accent).getRgb()[:3]).max(axis=-1) < 40


def test_a_picture_has_the_words_that_matter_and_no_hints(session):
    plot = session.window.board.plot("fit")
    session.intents.seek_end.emit()
    session.settle()
    svg = svg_of(plot)
    assert all(words in words_in(svg) for words in ("price against year", "step 140", "2004", plot.equation.text()))
    assert "Click" in plot.hint.text()
    assert "Click" not in words_in(svg)
    assert "Fit along" not in words_in(svg)
    assert b"<image" not in svg
    assert not plot.is_exporting


def test_a_long_note_is_wrapped_and_not_cut(open_session):
    plot = open_session(Workspace(example("houses"))).window.board.plot("contour")
    plot.say(note := plot.note.text() * 4)
    assert "slice" in note
    assert note.replace(" ", "") in words_in(svg_of(plot)).replace(" ", "")


def test_names_stay_text(open_session):
    table = table_of(**{"<b>age<30 & \x01": [1, 2, 4], "</text>": [1, 2, 3]})
    words = words_in(svg_of(open_session(Workspace(for_table(table))).window.board.plot("fit")))
    assert "<b>age<30 &" in words
    assert "</text>" in words


def test_png_and_svg_show_the_same_curve(session):
    session.intents.seek_end.emit()
    session.settle()
    plot = session.window.board.plot("cost")
    png = QImage.fromData(png_of(plot))
    assert png.size() == picture_size(plot) * 2
    drawn = QImage(png.size(), QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer(QByteArray(svg_of(plot))).render(painter)
    first, second = accent_in(png), accent_in(drawn)
    assert first.sum() > 1000
    assert (first & second).sum() == pytest.approx(first.sum(), 0.1)


def test_any_widget_can_be_pictured(session):
    assert QImage.fromData(png_of(session.window)).size() == session.window.size() * 2


def test_a_picture_stands_alone(open_session):
    session = open_session(Workspace(example("ring").changed(degree=6, l2=10.0, alpha=0.01, steps=500)))
    session.intents.keep_run.emit()
    session.intents.change.emit({"alpha": 0.3, "steps": 20})
    session.intents.seek_end.emit()
    session.settle()
    for plot in session.window.board.shown:
        words = words_in(svg_of(plot))
        assert all(each in words for each in ("step 20", "A ring, α = 0.3, degree 6, λ = 10", "α = 0.01, steps 500"))
        assert picture_size(plot).height() - plot.surface.height() < 200
    assert "scaled θ₁" in words_in(svg_of(session.window.board.plot("contour")))


def test_a_pdf_is_one_page_of_the_pictures_size_with_no_image(session):
    plot = session.window.board.plot("cost")
    pdf = pdf_of(plot)
    (page,) = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", pdf)
    size = picture_size(plot).toSizeF() * 72 / plot.logicalDpiX()
    assert list(map(float, page)) == pytest.approx([size.width(), size.height()], abs=1)
    assert b"/Subtype /Image" not in pdf


def test_a_picture_of_the_result_is_named_for_its_columns_and_leaves_no_room_for_the_start(open_session):
    x = np.arange(20.0)
    session = open_session(Workspace(for_table(table_of(heat=x, sales=15 + x + np.sin(x)))))
    plot = session.window.board.plot("fit")
    session.intents.seek.emit(0)
    session.settle()
    while_playing = plot.box
    assert "sales against heat" in words_in(svg_of(plot)) and plot.box.bottom < 0
    session.intents.seek_end.emit()
    session.settle()
    assert plot.box == while_playing
    png_of(plot)
    assert 10 < plot.box.bottom < 15
    session.intents.seek.emit(0)
    session.settle()
    assert plot.box == while_playing


@pytest.mark.parametrize("view", ["actual", "residuals"])
def test_a_picture_holds_predictions_beyond_the_targets_range(open_session, view):
    a, b = np.random.default_rng(0).normal(size=(2, 200))
    session = open_session(Workspace(for_table(table_of(a=a, b=b, grade=2 + np.clip(np.round(2 * a + b), -1, 1)))))
    session.intents.show.emit({"fit_view": view})
    session.intents.seek_end.emit()
    session.settle()
    plot, scene = session.window.board.plot("fit"), session.studio.scene
    png_of(plot)
    predictions = scene.fit.predict([a, b])
    low, high = plot.box[2:] if view == "actual" else plot.box[:2]
    assert low < predictions.min() < 0.5 and 3.5 < predictions.max() < high
