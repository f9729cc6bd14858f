import runpy
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton

from mlstudio.model.scene import Restrictions
from mlstudio.views.pictures import picture_size


@pytest.fixture
def exports(session, tmp_path, monkeypatch):
    monkeypatch.setattr("mlstudio.views.dialogs.choose_to_save", lambda _, title, path, kinds: tmp_path / path.name)
    return session.exports


def item(exports, words):
    exports.menu.aboutToShow.emit()
    return next(action for action in exports.menu.actions() if words in action.text().replace("&", ""))


def choose_on_plot(session, name, key):
    buttons = session.window.board.plot(name).findChildren(QToolButton)
    QTest.mouseClick(next(b for b in buttons if "save" in b.toolTip()), Qt.MouseButton.LeftButton)
    QTest.keyClick(QApplication.activePopupWidget(), key)
    session.settle()


def test_a_plots_button_copies_and_saves(session, exports, tmp_path):
    choose_on_plot(session, "cost", "c")
    assert QApplication.clipboard().image().size() == picture_size(session.window.board.plot("cost")) * 2
    choose_on_plot(session, "cost", "p")
    assert QImage(str(next(tmp_path.glob("*-cost.png")))) == QApplication.clipboard().image()
    choose_on_plot(session, "fit", "s")
    assert ElementTree.parse(next(tmp_path.glob("*-fit.svg"))).find("{*}title").text == "price against year"
    QApplication.clipboard().clear()


def test_the_menu_offers_what_applies(session, exports):
    session.intents.choose_model.emit("function")
    session.settle()
    assert not item(exports, "predictions").isEnabled()
    assert len([action for action in exports.menu.actions() if action.menu()]) == 2
    assert item(exports, "script").isEnabled()
    session.studio.restrict(Restrictions(is_veiled=True, holds_answer=True))
    assert not item(exports, "script").isEnabled()


def test_a_change_that_is_still_training_is_what_gets_saved(session, exports, tmp_path):
    session.intents.change.emit({"steps": 7})
    item(exports, "script").trigger()
    item(exports, "Every step").trigger()
    session.settle()
    assert runpy.run_path(next(tmp_path.glob("*.py")))["steps"] == 7
    assert len(next(tmp_path.glob("*-steps.csv")).read_bytes().splitlines()) == 9
    assert session.window.notice.text.text().startswith("Saved")


@pytest.mark.parametrize(
    ("cursor", "answer", "share"), [(0, "", 1), (1, "The finished model", 1), (1, "The model at step 1", 0.1)]
)
def test_partway_through_a_run_it_asks_which_model(cursor, answer, share, session, exports, answers, tmp_path):
    session.intents.seek.emit(cursor)
    answers.append(answer)
    item(exports, "predictions").trigger()
    session.settle()
    _, actual, predicted, _ = np.loadtxt(next(tmp_path.glob("*.csv")), delimiter=",", skiprows=1, encoding="utf-8").T
    assert predicted.mean() == pytest.approx(share * actual.mean(), 1e-5)
    assert len(answers.asked) == cursor


def test_a_folder_that_is_gone_gets_a_message(session, exports, answers, tmp_path):
    tmp_path.rmdir()
    item(exports, "Every step").trigger()
    session.settle()
    assert "could not be written" in answers.asked[0]
