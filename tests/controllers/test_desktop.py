from PySide6.QtCore import QUrl
from PySide6.QtGui import QFileOpenEvent

from mlstudio.controllers.desktop import Desktop


def test_a_file_from_the_finder_opens(session, samples, qapp, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("sys.platform", "darwin")
        desktop = Desktop(qapp, session.intents)
    qapp.sendEvent(qapp, QFileOpenEvent(QUrl.fromLocalFile(samples / "six_points.csv")))
    qapp.removeEventFilter(desktop)
    session.settle()
    assert "six_points.csv" in session.window.windowTitle()
    assert not session.window.windowIcon().pixmap(32).isNull()
