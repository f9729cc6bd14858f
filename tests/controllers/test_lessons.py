import base64
import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from mlstudio.lessons.marking.papers import mark_download
from mlstudio.lessons.marking.tasks import mark_task
from mlstudio.lessons.progress import progress_path
from mlstudio.model.project import open_project
from mlstudio.model.scene import Restrictions
from tests.making import read_hand_in


class Student:
    def __init__(self, session, path=None):
        self.session, self.studio, self.course = session, session.studio, session.lessons.course
        self.panel = self.course.panel
        if path:
            session.documents.open(path)
            session.settle()

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.session.settle()

    def choose(self, place):
        self.click(self.panel.view.cards[place])
        self.click(self.panel.view.submit)

    def type(self, text):
        self.panel.view.entry.selectAll()
        QTest.keyClicks(self.panel.view.entry, text + "\r")
        self.session.settle()

    def press(self, *keys):
        for key in keys:
            QTest.keyClick(self.session.window.focusWidget(), getattr(Qt.Key, f"Key_{key}"))
            self.session.settle()

    def change(self, **changes):
        self.session.intents.change.emit(changes)
        self.session.settle()


@pytest.fixture
def path(samples, tmp_path_factory):
    """These tests move freely between the tasks."""
    path = tmp_path_factory.mktemp("lesson") / "lab.lesson"
    path.write_text("any_order = true\n" + (samples / "formats" / "version1.lesson").read_text("utf-8"), "utf-8")
    return path


@pytest.fixture
def student(session, path):
    return Student(session, path)


@pytest.fixture
def saving_to(monkeypatch, tmp_path):
    def choose(name):
        monkeypatch.setattr("mlstudio.views.dialogs.choose_to_save", lambda *_: tmp_path / name)
        monkeypatch.setattr("mlstudio.views.lessons.lesson_dialogs.ask_name", lambda *_: "Student <A>")
        return tmp_path / name

    return choose


def test_the_verdict_waits_for_a_prediction(student):
    verdict, playback = student.session.window.verdict, student.studio.playback
    student.session.intents.seek_end.emit()
    assert playback.cursor == 0 and verdict.headline.text() != "Converged"
    student.choose(0)
    assert playback.is_playing and verdict.headline.text() == "Will converge"
    assert student.panel.view.feedback.prose.source == "That needs an α above 0.26."
    assert not student.course.sitting.is_finished
    student.choose(1)
    assert student.course.sitting.is_finished and "<img" in student.panel.view.text.text()


def test_a_number_with_slips_a_hint_and_a_reset(student):
    student.click(student.panel.next)
    tabs = student.session.window.drawer.tabs
    student.type("0.5")
    assert student.course.sitting.feedback.startswith("Give 2 numbers") and not student.course.sitting.record.attempts
    student.type("1.6 4.7")
    assert "summed cost" in student.panel.view.feedback.prose.source
    assert student.studio.restrictions.is_veiled and tabs["result"].isHidden() and tabs["working"].isHidden()
    student.click(student.panel.hint)
    assert student.panel.view.hints[0].isVisible()
    student.type("8/15 47/30")
    assert student.course.sitting.is_finished and not tabs["result"].isHidden()
    student.click(student.panel.reset)
    assert student.studio.restrictions.is_veiled and student.panel.view.entry.text() == ""


def test_a_goal_is_reached_only_with_the_allowed_controls(student, answers):
    student.click(student.panel.dots[2])
    assert not student.session.window.undo.isEnabled()
    student.change(optimiser="newton")
    student.change(scaling="zscore")
    assert [outcome.is_met for outcome in student.course.sitting.goal.outcomes] == [True, False]
    student.session.intents.drag_started.emit()
    student.change(alpha=0.9)
    assert student.course.sitting.goal.is_met and not student.course.sitting.is_finished
    student.session.intents.drag_ended.emit()
    student.session.settle()
    assert student.course.sitting.record.reached.alpha == 0.9
    student.click(student.panel.next)
    assert not answers.asked and not student.session.documents.has_unsaved_work


def test_show_me_asks_first_then_sets_the_solution(student, answers):
    student.click(student.panel.dots[2])
    answers += ["Cancel", "Show it"]
    student.click(student.panel.give_up)
    assert not student.course.sitting.is_finished
    student.click(student.panel.give_up)
    assert student.studio.workspace.experiment.settings.alpha == 1 and student.course.sitting.record.reached is None


def test_closing_gives_back_unsaved_work_and_its_undo(session, path, answers):
    session.intents.add_points.emit({"year": [2014], "price": [14]})
    own = session.studio.workspace
    student = Student(session, path)
    student.click(student.panel.next)
    student.click(student.panel.closer)
    assert session.studio.workspace is own and session.documents.has_unsaved_work and not answers.asked
    assert session.studio.restrictions == Restrictions() and not student.panel.isVisible()
    student.click(session.window.undo)
    assert session.studio.workspace.experiment.table.rows == 14


def test_work_that_waits_behind_a_lesson_keeps_its_recovery_copy_and_its_question(session, path, answers):
    session.intents.add_points.emit({"year": [2014], "price": [14]})
    Student(session, path).choose(0)
    session.autosave.write_now()
    assert open_project(session.autosave.path).workspace.experiment.table.rows == 15
    answers.append("Cancel")
    session.window.close()
    assert "Prices by year" in answers.asked[0] and session.window.isVisible()


@pytest.mark.parametrize("button", ["reset", "start_again"])
def test_starting_again_cannot_launder_a_mark(student, answers, button):
    answers += ["Start again"] * (button == "start_again")
    student.choose(0)
    assert student.panel.mark.text() == "Mark: 0 of 1, as only the first answer counts."
    student.choose(1)
    getattr(student.course.intents, button).emit()
    student.session.settle()
    assert student.studio.restrictions.is_veiled
    student.choose(1)
    assert student.panel.mark.text().startswith("Mark: 0 of 1") and "practice" in student.panel.mark.text()

    answers += ["Show it"] + ["Start again"] * (button == "start_again")
    student.click(student.panel.dots[1])
    student.click(student.panel.hint)
    student.click(student.panel.give_up)
    getattr(student.course.intents, button).emit()
    student.click(student.panel.dots[1])
    student.type("8/15 47/30")
    sitting = student.course.sitting
    assert sitting.is_finished and "you asked for the answer" in student.panel.mark.text()
    assert [mark_task(task, sitting.progress.record(task.title)).mark for task in sitting.lesson.tasks[:2]] == [0, 0]


def test_an_answer_changed_after_the_model_answer_keeps_both_versions(session, path, tmp_path):
    (lesson := tmp_path / "a.lesson").write_text(path.read_text("utf-8") + "explain = 'It is round.'\n", "utf-8")
    student = Student(session, lesson)
    student.click(student.panel.dots[3])
    QTest.keyClicks(student.panel.view.editor, "Luck")
    student.click(student.panel.view.submit)
    student.panel.view.editor.selectAll()
    QTest.keyClicks(student.panel.view.editor, "It is round")
    marked = mark_task(student.course.sitting.task, student.course.sitting.record)
    assert marked.answer == "Luck" and marked.remarks[0].endswith("changed to: It is round")


def test_each_name_on_a_shared_login_has_its_own_record(student, open_session, path, answers):
    student.choose(0)
    student.session.close()
    answers.name = "Student B"
    second = Student(open_session(), path)
    assert second.course.sitting.record.attempts == () and second.panel.student.text() == "Working as Student B"
    second.choose(1)
    answers.name = "student  a"
    second.click(second.panel.other_student)
    assert second.course.sitting.record.attempts == ("It diverges",)
    answers.name = None
    assert Student(open_session(), path).course.sitting is None


@pytest.mark.parametrize(
    ("name", "answer", "place"),
    [("Student A", None, 3), ("", "They are mine", 3), ("", "Not mine", 0), ("Other", None, 0)],
)
def test_progress_of_format_1_goes_to_its_owner(session, samples, own_folders, answers, name, answer, place):
    path = samples / "formats" / "version1.lesson"
    saved = (path.parent / "version1-progress.json").read_text("utf-8").replace("Student A", name)
    (own_folders / "progress").mkdir()
    progress_path(own_folders / "progress", "Sample lab").write_text(saved, "utf-8")
    answers += filter(None, [answer])
    assert Student(session, path).course.sitting.place == place and not answers


def test_a_second_window_adds_to_the_first_ones_answers(student, open_session, path, qtbot):
    second = Student(open_session(), path)
    student.choose(0)
    student.click(student.panel.dots[3])
    QTest.keyClicks(student.panel.view.editor, "From the first")
    qtbot.waitUntil(lambda: student.course.store.is_settled)
    second.click(second.panel.dots[3])
    qtbot.waitUntil(lambda: second.panel.view.editor.toPlainText() == "From the first")
    second.session.close()
    student.session.close()
    progress = Student(open_session(), path).course.sitting.progress
    assert (progress.record("Predict").attempts, progress.record("Why").written) == (("It diverges",), "From the first")


def test_opening_something_else_ends_the_lesson(student):
    student.session.documents.open_example("houses")
    student.session.settle()
    assert student.studio.restrictions == Restrictions() and not student.panel.isVisible()
    assert student.studio.workspace.experiment.table.name == "House prices"


def test_progress_survives_a_restart(student, open_session, path):
    student.choose(1)
    student.click(student.panel.dots[2])
    student.change(alpha=0.2)
    student.click(student.panel.dots[3])
    QTest.keyClicks(student.panel.view.editor, "Half a thought")
    student.session.close()
    again = Student(open_session(), path)
    assert again.panel.view.editor.toPlainText() == "Half a thought"
    assert again.course.sitting.finished == [True, False, False, False]
    again.click(again.panel.dots[2])
    assert again.studio.workspace.experiment.settings.alpha == 0.2


def test_two_lessons_of_one_title_keep_their_own_progress(student, open_session, path, tmp_path):
    text = path.read_text("utf-8")
    (other := tmp_path / "other.lesson").write_text(text.replace("ask = '", "ask = 'Now: "), "utf-8")
    (corrected := tmp_path / "corrected.lesson").write_text(text.replace("Why did", "How did"), "utf-8")
    student.choose(1)
    assert Student(student.session, other).course.sitting.record.attempts == ()
    student.choose(0)
    student.session.close()
    again = open_session()
    assert Student(again, corrected).course.sitting.record.attempts == ("It converges",)
    assert Student(again, other).course.sitting.record.attempts == ("It diverges",)


def test_the_list_takes_the_keyboard(session):
    student, own = Student(session), session.studio.workspace
    student.click(session.lessons.button)
    student.press("Down")
    assert session.studio.workspace is own
    student.press("Return")
    assert student.course.sitting.lesson.title.startswith("2.")


def test_the_keyboard_follows_the_answers(student):
    student.press("Return")
    assert not student.course.sitting.record.attempts
    student.press("Return")
    assert student.course.sitting.record.attempts == ("It diverges",)
    student.press("Space", "Return")
    assert student.course.sitting.finished[0] and student.course.sitting.place == 0
    student.press("Return")
    student.click(student.panel.hint)
    student.press("1", "Space", "2", "Return")
    assert student.course.sitting.record.attempts == ("1 2",)


def test_unreadable_progress_is_moved_aside(session, path, own_folders):
    (own_folders / "progress").mkdir()
    (file := progress_path(own_folders / "progress", "Sample lab")).write_text("{")
    assert Student(session, path).course.sitting.place == 0
    assert file.with_suffix(".unread").read_text() == "{" and "could not be read" in session.window.notice.text.text()


def test_answers_last_the_sitting_when_they_cannot_be_written(session, path, own_folders, qtbot):
    (own_folders / "progress").write_text("a file in the way")
    student = Student(session, path)
    student.choose(1)
    qtbot.waitUntil(lambda: "only until you quit" in session.window.notice.text.text())
    student.click(student.panel.closer)
    assert Student(session, path).course.sitting.is_finished


def test_a_small_window_does_not_grow_and_keeps_the_controls_needed(session, answers):
    answers.append("Skip")
    session.window.resize(1024, 740)
    student = Student(session)
    student.click(session.lessons.button)
    student.click(student.panel.listed[3])
    student.click(student.panel.dots[1])
    sidebar = session.window.sidebar
    assert session.window.width() == 1024 and session.window.board.width() > 600
    assert sidebar.field("alpha").control.isVisible() and not sidebar.field("degree").control.isVisible()
    student.click(student.panel.closer)
    assert session.window.width() == 1024 and sidebar.field("degree").control.isVisible()


def test_a_hand_in_from_the_window_can_be_marked(student, saving_to, qtbot):
    student.choose(1)
    student.click(student.panel.dots[1])
    student.type("8/15 47/30")
    student.click(student.panel.dots[3])
    QTest.keyClicks(student.panel.view.editor, "Rounder")
    out = saving_to("a.html")
    student.click(student.panel.next)
    qtbot.waitUntil(out.exists, timeout=20_000)
    assert read_hand_in(out).record("Why").written == "Rounder"
    assert out.read_text("utf-8").count("data:image/png") == 3
    (paper,) = mark_download(out.parent, student.course.sitting.lesson)
    assert paper.hand_in.name == "Student <A>" and [each.mark for each in paper.tasks.values()] == [1, 1, 0, None]


def test_a_report_is_self_contained_and_light_in_the_dark_theme(session, saving_to, qtbot):
    session.appearance.dark.trigger()
    session.intents.change.emit({"predict": (("2014",),)})
    session.settle()
    out = saving_to("report.html")
    session.lessons.reports.report()
    qtbot.waitUntil(out.exists, timeout=20_000)
    page = out.read_text("utf-8")
    assert "Student &lt;A&gt;" in page and "price = 12.321" in page and "Converged" in page
    assert not re.search(r"""(src|href)="(?!data:)|<script""", page)
    for picture in re.findall(r"image/png;base64,([^\"]+)", page):
        image = QImage.fromData(base64.b64decode(picture))
        assert image.pixelColor(24, image.height() // 5).lightness() > 200


def test_save_as_lesson_can_be_tried_at_once(session, saving_to, answers):
    saving_to("mine.lesson")
    answers.append("Try it")
    session.lessons.teaching.save_as_lesson()
    session.settle()
    assert session.lessons.course.sitting.lesson.title == "mine"


def test_a_hand_in_holds_what_another_window_answered(student, open_session, path, saving_to, qtbot):
    second = Student(open_session(), path)
    qtbot.waitUntil(lambda: second.course.store.is_settled)
    student.choose(1)
    qtbot.waitUntil(lambda: student.course.store.is_settled)
    out = saving_to("a.html")
    second.course.hand_in()
    qtbot.waitUntil(out.exists, timeout=20_000)
    assert read_hand_in(out).record("Predict").attempts == ("It converges",)
    (paper,) = mark_download(out.parent, second.course.sitting.lesson)
    assert paper.notes == ["The answers were given under another name, “Student A”."]


def test_a_run_kept_in_a_task_is_not_dropped_unasked(student, answers):
    student.click(student.panel.dots[2])
    student.session.intents.keep_run.emit()
    answers.append("Cancel")
    student.click(student.panel.dots[0])
    assert student.course.sitting.place == 2 and student.studio.workspace.kept
