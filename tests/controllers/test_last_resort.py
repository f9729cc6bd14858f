import sys
import threading

import pytest
from PySide6.QtCore import QTimer, qWarning

from mlstudio.controllers import last_resort
from mlstudio.controllers.last_resort import LastResort, Log
from mlstudio.model.project import open_project

pytestmark = [pytest.mark.qt_no_exception_capture, pytest.mark.no_qt_log]


@pytest.fixture
def guarded(session, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr("faulthandler.enable", lambda file: None)
    monkeypatch.setattr(last_resort, "QUIET_SECONDS", 0)
    resort = LastResort()
    resort.guard(session.window, session.autosave)
    yield resort
    resort.log.close()


def fail_in_a_slot(session, action=lambda: 1 / 0, times=1):
    for _ in range(times):
        QTimer.singleShot(0, action)
        session.settle()


def test_an_error_keeps_the_work_and_is_logged_and_explained(session, guarded, answers, samples):
    session.documents.open(samples / "six_points.csv")
    session.settle()
    session.intents.change.emit({"alpha": 0.0123})
    fail_in_a_slot(session)
    assert len(answers.asked) == 1
    assert open_project(session.autosave.path).workspace.experiment.settings.alpha == 0.0123
    assert "ZeroDivisionError" in guarded.log.path.read_text("utf-8")


def test_an_error_at_every_frame_gets_one_dialog_and_one_entry(session, guarded, answers):
    fail_in_a_slot(session, times=30)
    assert len(answers.asked) == 1
    assert "again" in session.window.notice.text.text()
    assert guarded.log.path.read_text("utf-8").count("ZeroDivisionError") == 1


def test_many_different_errors_get_few_dialogs(session, guarded, answers):
    for action in (lambda: 1 / 0, lambda: [][0], lambda: {}[0], lambda: int(""), lambda: len(0)):
        fail_in_a_slot(session, action)
    assert len(answers.asked) == last_resort.MOST_DIALOGS
    assert "TypeError" in guarded.log.path.read_text("utf-8")


def test_an_error_in_another_thread_is_explained_in_the_windows(session, guarded, monkeypatch):
    askers = []
    monkeypatch.setattr("mlstudio.views.dialogs.ask", lambda *_: askers.append(threading.current_thread()))
    thread = threading.Thread(target=lambda: 1 / 0)
    thread.start()
    thread.join()
    session.settle()
    assert askers == [threading.main_thread()]


def test_it_survives_a_failing_autosave_and_no_standard_error(session, guarded, answers, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    monkeypatch.setattr(session.autosave, "write_now", lambda: [][0])
    fail_in_a_slot(session)
    assert len(answers.asked) == 1
    assert "IndexError" in guarded.log.path.read_text("utf-8")


def test_qts_messages_are_logged(guarded):
    qWarning("a word from Qt")
    assert "a word from Qt" in guarded.log.path.read_text("utf-8")


def test_the_log_is_bounded_and_rotates(own_folders, monkeypatch):
    monkeypatch.setattr(last_resort, "LOG_BYTES", 200)
    log = Log()
    for count in range(100):
        log.write(f"{count:50}")
    log.close()
    Log().close()
    assert 200 < (own_folders / "log.old.txt").stat().st_size < 1000
    assert log.path.read_bytes() == b""


def test_without_a_folder_errors_still_reach_the_terminal(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MLSTUDIO_HOME", str(tmp_path / "file" / "state"))
    Log().write("trouble")
    assert capsys.readouterr().err == "trouble\n"
