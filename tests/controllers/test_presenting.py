"""Full screen, slides, and the animation."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt

from mlstudio.cli import main
from mlstudio.model.project import open_project
from mlstudio.views.theme import LIGHT

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def lecturer(user, monkeypatch, tmp_path):
    """With three slides, on two tables."""
    titles = iter(["Gentle", "<b>Too far</b>", "A ring"])
    monkeypatch.setattr("mlstudio.views.dialogs.ask_for_text", lambda *_: next(titles))
    monkeypatch.setattr("mlstudio.views.dialogs.choose_to_save", lambda *given: tmp_path / given[2].name)
    user.key(Key.Key_N, CTRL | Qt.KeyboardModifier.ShiftModifier)
    user.type("alpha", "2.1")
    user.click("Side")
    user.key(Key.Key_N, CTRL | Qt.KeyboardModifier.ShiftModifier)
    user.example("ring")
    user.key(Key.Key_N, CTRL | Qt.KeyboardModifier.ShiftModifier)
    return user


def test_full_screen_hides_the_future_until_the_run_is_played(user):
    verdict, best = user.window.verdict, (2010, 9.125)
    user.key(Key.Key_F5)
    assert user.window.isFullScreen() and user.window.presenter.alpha.text() == "α = 0.1"
    assert (verdict.headline.text(), user.window.transport.position.text()) == ("", "step 0")
    assert not any(button.isVisible() for button in verdict.buttons)
    hidden = user.picture("fit")
    user.key(Key.Key_End)
    assert verdict.headline.text() == "Converged" and user.shows("fit", LIGHT.accent, *best)
    user.key(Key.Key_Up)
    assert (user.scene.cursor, verdict.headline.text(), user.window.presenter.alpha.text()) == (0, "", "α = 0.15")
    at = user.point("fit", *best)
    assert hidden[at.y() - 2 : at.y() + 3, at.x() + 8].min() > 220
    user.key(Key.Key_Escape)
    assert not user.window.isFullScreen() and user.window.sidebar.isVisible()


def test_the_controls_that_a_set_up_is_about_are_within_reach(user):
    def shown():
        return [field.name for field in user.window.presenter.fields if field.line.isVisible()]

    user.type("l2", "10")
    user.key(Key.Key_F5)
    assert shown() == ["l2"]
    next(each for each in user.window.presenter.more.menu().actions() if each.text() == "degree").trigger()
    user.session.settle()
    assert "degree" in shown()
    user.example("blobs")
    assert "k" in shown() and not user.window.presenter.alpha.isVisible()


def test_a_clicker_moves_through_the_slides_and_fiddling_changes_none(lecturer):
    user, slides = lecturer, lecturer.scene.workspace.slides
    user.key(Key.Key_F5)
    user.key(Key.Key_PageUp)
    assert user.window.presenter.title.text() == "<b>Too far</b>"
    assert (user.scene.settings.alpha, user.scene.display.profile, user.scene.cursor) == (2.1, True, 0)
    user.key(Key.Key_Down)
    user.session.intents.move_point.emit(0, {"price": 50.0})
    for key in (Key.Key_PageUp, Key.Key_PageUp, Key.Key_PageDown):
        user.key(key)
    assert user.scene.workspace.experiment == slides[1].experiment
    assert user.scene.workspace.slides == slides


def test_slides_are_saved_and_showing_them_is_not_work(lecturer, tmp_path, answers):
    user = lecturer
    assert user.session.documents.has_unsaved_work
    user.key(Key.Key_S, CTRL)
    (path,) = tmp_path.glob("*.mlstudio")
    described = [(s.title, s.experiment.settings, s.display) for s in user.scene.workspace.slides]
    saved = open_project(path).workspace.slides
    assert [(s.title, s.experiment.settings, s.display) for s in saved] == described
    assert saved[0].experiment.table is saved[1].experiment.table
    user.session.intents.open_file.emit(path)
    user.session.settle()
    user.key(Key.Key_PageUp)
    assert user.scene.settings.alpha == 2.1 and not user.session.documents.has_unsaved_work
    assert not answers.asked


def test_slides_can_be_changed_on_purpose_and_that_can_be_undone(lecturer):
    user, show = lecturer, lecturer.session.slide_show
    user.type("l2", "3")
    for action in (show.update, show.earlier):
        action.trigger()
    assert [slide.experiment.settings.l2 for slide in user.studio.workspace.slides] == [0, 3, 0]
    show.remove.trigger()
    assert [slide.title for slide in user.studio.workspace.slides] == ["Gentle", "<b>Too far</b>"]
    user.key(Key.Key_Z, CTRL)
    assert len(user.studio.workspace.slides) == 3


def test_a_table_that_is_in_no_slide_is_not_left_unasked(lecturer, answers):
    user = lecturer
    user.session.documents.paste_table("a,b\n1,2\n2,5\n3,5\n")
    user.session.settle()
    answers += ["Cancel", "Add it as a slide"]
    user.key(Key.Key_PageUp)
    assert user.scene.settings.target == "b"
    user.key(Key.Key_PageUp)
    assert user.scene.workspace.slide == 2 and user.scene.workspace.slides[3].experiment.table.names == ("a", "b")


def test_edits_to_a_slides_table_are_not_left_unasked(lecturer, answers):
    user = lecturer
    user.session.intents.move_point.emit(0, {"up (cm)": 9.0})
    answers += ["Cancel"]
    user.example("years")
    assert user.scene.workspace.experiment.table.is_edited and not answers


def test_a_slide_keeps_its_sweep_and_the_clicker_is_not_for_number_boxes(lecturer):
    user = lecturer
    user.session.intents.sweep.emit("rows")
    user.session.slide_show.update.trigger()
    user.control("degree").setFocus()
    for key in (Key.Key_PageUp, Key.Key_PageDown):
        user.key(key)
    assert (user.scene.sweep.name, user.scene.settings.degree) == ("rows", 2)


def frames_of(path):
    with Image.open(path) as gif:
        for number in range(gif.n_frames):
            gif.seek(number)
            yield gif.info["duration"], np.array(gif.convert("RGB"))


def test_the_window_and_the_command_line_make_the_same_animation(user, samples, tmp_path, monkeypatch, qtbot):
    assert (
        main(["plot", str(samples / "years.csv"), "--steps", "2", "--view", "fit", "--out", str(tmp_path / "a.gif")])
        == 0
    )
    monkeypatch.setattr("mlstudio.views.dialogs.choose_to_save", lambda *_: tmp_path / "b.gif")
    user.session.intents.open_file.emit(samples / "years.csv")
    user.session.settle()
    user.type("steps", "2")
    user.session.exports.save_animation(user.plot("fit"))
    qtbot.waitUntil(lambda: not user.session.exports.animating.is_busy, timeout=60_000)
    user.session.settle()
    durations, frames = zip(*frames_of(tmp_path / "a.gif"), strict=True)
    assert sum(durations[1:-1]) == pytest.approx(1000 * user.scene.trained.timeline.seconds, abs=200)
    assert frames[0].shape == (560, 720, 3) and len(frames) > 50
    assert (tmp_path / "a.gif").read_bytes() == (tmp_path / "b.gif").read_bytes()


def test_a_view_that_was_moved_on_one_slide_does_not_hide_the_next(lecturer):
    user = lecturer
    user.key(Key.Key_PageUp)
    whole = user.plot("fit").box
    user.key(Key.Key_PageUp)
    user.drag_plot("fit", (2002, 11), (2006, 9))
    user.key(Key.Key_PageDown)
    assert user.plot("fit").box == pytest.approx(whole)


def test_a_lecture_can_be_presented_from_its_first_slide(lecturer):
    lecturer.key(Key.Key_F5, Qt.KeyboardModifier.ShiftModifier)
    assert lecturer.window.isFullScreen() and lecturer.window.presenter.title.text() == "Gentle"


def test_space_plays_the_next_slide_although_a_box_had_the_keys(lecturer):
    lecturer.key(Key.Key_F5)
    next(field.control for field in lecturer.window.presenter.fields if field.name == "degree").setFocus()
    lecturer.key(Key.Key_PageUp)
    lecturer.key(Key.Key_PageDown)
    lecturer.key(Key.Key_Space)
    assert lecturer.studio.playback.is_playing


def test_leaving_full_screen_brings_back_a_maximised_window_whose_state_a_resize_had_cleared(user):
    user.window.showMaximized()
    user.key(Key.Key_F5)
    user.window.resize(user.window.width() + 1, user.window.height())
    user.key(Key.Key_Escape)
    assert user.window.isMaximized() and not user.window.isFullScreen()
