"""Who speaks which language, and what a change of language keeps."""

import json
import re

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QDialogButtonBox
from shiboken6 import isValid

import mlstudio
from mlstudio.app import Program
from mlstudio.cli import COMMANDS, main
from mlstudio.controllers.language import nearest_language, translate_qt, usual_language
from mlstudio.export.report import Snapshot, write_report
from mlstudio.lessons.lesson import bundled
from mlstudio.text import languages
from mlstudio.views.manual import Manual


def is_chinese(text):
    return any("\u4e00" <= sign <= "\u9fff" for sign in text)


@pytest.fixture
def program(session, qapp):
    program = Program(session)
    yield program
    program.session.close()
    program.session.window.deleteLater()
    languages.set_language("en")
    translate_qt()


def choose(program, code, qtbot):
    with qtbot.waitSignal(program.changed):
        next(each for each in program.session.language.menu.actions() if each.data() == code).trigger()
    program.session.settle()
    return program.session


@pytest.mark.parametrize(
    ("system", "code"),
    [
        (["zh-Hans-CN"], "zh_CN"),
        (["zh-SG"], "zh_CN"),
        (["en-GB", "zh-CN"], "en"),
        (["sw", "zh"], "zh_CN"),
        (["C"], "en"),
    ],
)
def test_the_window_follows_the_system(system, code):
    assert nearest_language(system) == code


def test_the_menu_keeps_the_work(program, qtbot, answers):
    old = program.session
    old.intents.new_table.emit()
    old.documents.paste_table("a,b\n1,2\n2,5\n3,7\n")
    old.settle()
    old.intents.change.emit({"alpha": 0.25})
    old.window.drawer.open("check")
    old.window.drawer.current.numbers.setPlainText("0.5")
    old.settle()
    work = old.studio.workspace

    new = choose(program, "zh_CN", qtbot)
    assert is_chinese(new.window.menus["file"].title()) and new.window.isVisible() and usual_language() == "zh_CN"
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert box.buttons()[0].text() == "取消"
    assert new.studio.workspace is work and new.documents.has_unsaved_work and not answers.asked
    assert new.autosave.path.exists() and not old.autosave.path.exists()
    assert new.window.drawer.current.numbers.toPlainText() == "0.5"
    assert is_chinese(new.studio.scene.trained.track.verdict.text)

    again = choose(program, "en", qtbot)
    again.intents.undo.emit()
    assert again.window.menus["file"].title() == "&File" and again.studio.workspace.experiment.settings.alpha is None


def test_a_window_that_is_going_can_still_take_an_event(program, qtbot):
    window = choose(program, "zh_CN", qtbot).window
    program.session.language.chosen.emit("en")
    QCoreApplication.sendPostedEvents(None, QEvent.Type.MetaCall)
    assert program.session.window is not window and isValid(window) and isValid(window.intents)


def test_the_menu_keeps_a_lesson_and_the_work_behind_it(program, qtbot):
    old = program.session
    old.intents.change.emit({"alpha": 0.25})
    old.documents.open(bundled()[0])
    old.settle()
    old.lessons.course.intents.advance.emit()
    old.settle()
    before = old.lessons.course.sitting

    new = choose(program, "zh_CN", qtbot)
    after = new.lessons.course.sitting
    assert (after.place, after.progress) == (1, before.progress) and is_chinese(after.task.text)
    new.lessons.course.close()
    new.settle()
    assert new.studio.workspace.experiment.settings.alpha == 0.25 and is_chinese(new.window.windowTitle())


def test_the_menu_keeps_a_number_that_is_typed_and_not_yet_checked(program, qtbot):
    course = program.session.lessons.course
    program.session.documents.open(bundled()[0])
    program.session.settle()
    place = next(place for place, task in enumerate(course.sitting.lesson.tasks) if task.kind == "number")
    course._begin(course.sitting.passing_to(place))
    program.session.settle()
    qtbot.keyClicks(course.panel.view.entry, "1/3")
    assert choose(program, "zh_CN", qtbot).lessons.course.panel.view.entry.text() == "1/3"


def test_a_cursor_at_the_end_stays_there_after_a_lesson(session):
    session.intents.seek_end.emit()
    session.documents.open(bundled()[0])
    session.settle()
    session.lessons.course.close()
    session.settle()
    session.intents.change.emit({"alpha": 0.01})
    session.settle()
    assert session.studio.scene.cursor == session.studio.scene.last > 1000


def test_reports_and_the_manual_follow(chinese, session, tmp_path):
    write_report(tmp_path / "report.html", "", Snapshot(session.studio.scene, []))
    page = (tmp_path / "report.html").read_text("utf-8")
    assert '<html lang="zh-CN">' in page
    words = set(re.findall("[A-Za-z]{3,}", re.sub(r"(?s)<style>.*?</style>|<[^>]*>|&\w+;", " ", page)))
    assert words <= {"year", "price", "Studio", "RMSE"}
    assert is_chinese(Manual(session.window).page.toPlainText())


def test_the_command_line_is_english_unless_asked(samples, capsys, monkeypatch):
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    fit = ["fit", str(samples / "years.csv"), "--json", "--alpha=０。５"]
    results = []
    for words in ([*fit, "--language", "zh_CN"], ["--language=zh_CN", *fit], fit):
        assert main(words) == 0
        results.append(json.loads(capsys.readouterr().out))
    assert [is_chinese(each["message"]) for each in results] == [True, True, False]
    chinese, _, english = results
    assert chinese.keys() == english.keys()
    assert {key for key in english if english[key] != chinese[key]} <= {"message", "headline", "reading"}


@pytest.mark.parametrize("command", [[], *([each] for each in COMMANDS)])
def test_every_command_takes_a_language(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command, "--language", "zh_CN", "--help"])
    shown = capsys.readouterr().out
    assert is_chinese(shown.split()[0]) and "--language" in shown and "show this" not in shown


def test_the_checks_are_english_unless_asked():
    def check():
        return mlstudio.check_cost(lambda X, y, t: np.mean(X @ t - y), np.vander([1.0, 2, 4], 2), [3, 4, 9], np.ones(2))

    english = check()
    mlstudio.set_language("zh_CN")
    assert is_chinese(check().text) and not is_chinese(english.text) and check().kind == english.kind
    with pytest.raises(ValueError, match="zh_CN"):
        mlstudio.set_language("../zh")
