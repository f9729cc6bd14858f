"""Nothing is cut or covered, in a small window or with long names."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from mlstudio.experiments.experiment import for_table
from mlstudio.model.workspace import Workspace
from mlstudio.views.plots.canvas import Canvas
from tests.driving import LEFT, Driver
from tests.making import table_of

Key = Qt.Key


@pytest.fixture
def weather(open_session):
    """Three long names, of columns that are nearly the same."""
    chance = np.random.default_rng(0)
    mean = chance.normal(20, 3, 80)
    low, high = mean - 4 + chance.normal(0, 1, 80), mean + 5 + chance.normal(0, 1, 80)
    columns = {"Temperature mean (C)": mean, "Temperature low (C)": low, "Temperature high (C)": high}
    table = table_of(**columns, sales=6000 + 650 * high + chance.normal(0, 50, 80))
    return Driver(open_session(Workspace(for_table(table))))


def place_of(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def test_the_list_of_features_is_measured_again_for_each_table(user):
    features = user.control("features")
    menu = features.menu()
    for key in ("years", "houses", "years"):
        user.example(key)
        menu.popup(QPoint())
        assert features.list.geometry().bottom() < menu.actionGeometry(menu.actions()[2]).top()
        last = features.list.visualItemRect(features.list.item(features.list.count() - 1))
        assert 0 <= features.list.viewport().height() - last.bottom() < last.height()
        menu.hide()


def test_long_names_are_counted_and_told_apart(weather):
    assert weather.control("features").text().strip() == "3 of 3"
    note = [field for field in weather.window.sidebar.sections[3].fields if field.name == "scaling"][1].control.text()
    assert "Temperature low (C)" in note and "Temperature high (C)" in note


@pytest.mark.parametrize("alpha", ["", "0.1"])
def test_a_slice_holds_the_shadow_of_the_path(weather, alpha):
    if alpha:
        weather.type("alpha", alpha)
    pair, box = weather.scene.trained.landscape.pair, weather.plot("contour").box
    assert all(box.holds(*theta[pair]) for theta in weather.scene.trained.track.path)


def test_choosing_a_column_rings_no_point(user):
    user.click("Table")
    grid = user.window.drawer.current.sheet.grid
    QTest.mouseClick(grid.viewport(), LEFT, pos=grid.visualRect(grid.cells.index(2, 0)).center())
    user.session.settle()
    assert user.scene.lit_rows.tolist() == [2]
    QTest.mouseClick(grid.headings.viewport(), LEFT, pos=QPoint(20, 8))
    user.session.settle()
    assert (user.scene.lit_rows.tolist(), len(grid.chosen_rows())) == ([], 14)


@pytest.mark.parametrize(("width", "page"), [(1024, None), (1366, "Result")])
def test_narrow_plots_keep_their_titles_and_save_buttons(user, width, page):
    user.window.resize(width, 740)
    if page:
        user.click(page)
    user.session.settle()
    for plot in user.window.board.shown:
        assert plot.save.isVisible() and plot.title.width() >= plot.title.whole_width()
        assert plot.title.geometry().right() < plot.controls.x() < plot.controls.geometry().right() < plot.width()


def test_a_networks_diagram_keeps_its_title_in_a_narrow_window(user):
    user.window.resize(1024, 740)
    user.example("spirals")
    diagram = user.plot("network")
    assert diagram.title.width() >= diagram.title.whole_width() and diagram.save.isVisible()
    assert diagram.more.isVisible() and diagram.more.geometry().right() < diagram.width()


def test_a_networks_slice_keeps_its_note_while_its_contours_are_awaited(user):
    user.example("xor")
    user.click("Flat")
    plot = user.plot("contour")
    note = plot.note.text()
    plot.draw(replace(user.scene, contours=None))
    assert plot.note.text() == note != ""


def test_the_way_back_appears_once_a_view_has_been_moved(user):
    plot = user.plot("cost")
    before = plot.box
    assert not plot.home.isVisible()
    user.drag(plot.surface.viewport(), QPoint(200, 60), QPoint(260, 80))
    assert plot.box != before and plot.home.isVisible()
    user.click(plot.home)
    assert plot.box == before and not plot.home.isVisible()


def test_after_a_point_is_added_a_new_rate_still_gets_room_for_its_hops(user):
    before = user.plot("fit").box
    user.click_plot("fit", 2003, 9)
    assert user.plot("fit").box == before
    user.type("alpha", "2.1")
    assert user.plot("fit").box.bottom < -5


@pytest.mark.parametrize("key", ["ring", "houses"])
def test_the_star_covers_no_contours_value(user, key, monkeypatch):
    label, patches = Canvas.label, []

    def record(canvas, *given):
        if is_drawn := label(canvas, *given):
            star = canvas.pixels(*user.scene.trained.landscape.optimum)[0]
            patches.append(canvas._labels[-1].translated(-star[0], -star[1]))
        return is_drawn

    user.example(key)
    monkeypatch.setattr(Canvas, "label", record)
    for width in (1024, 1200, 1366):
        user.window.resize(width, 700)
        user.session.settle()
        user.picture("contour")
    assert patches and not any(patch.intersects(QRect(-5, -5, 10, 10)) for patch in patches)


def test_small_numbers_up_an_axis_stay_clear_of_its_title(user):
    axis = user.plot("contour").up
    assert axis.tickStrings([0, -0.0001, -0.0002], 1, 0.0001) == ["0", "−1e-4", "−2e-4"]
    assert axis.tickStrings([1.00001, 1.00002], 1, 0.00001) == ["1.00001", "1.00002"]


def test_the_hint_in_full_screen_covers_no_control_and_leaves_before_the_verdict(user):
    user.choose("scaling", "none")
    user.key(Key.Key_F5)
    notice, presenter = user.window.notice, user.window.presenter
    assert notice.isVisible()
    parts = [each for each in presenter.findChildren(QWidget) if each.isVisible()]
    assert not any(place_of(notice).intersects(place_of(each)) for each in parts)
    assert [field.caption.text() for field in presenter.fields if field.line.isVisible()] == ["Scaling"]
    user.key(Key.Key_End)
    assert not notice.isVisible()
