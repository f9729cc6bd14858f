"""Choosing what the columns are, in the real window."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mlstudio.model.project import open_project, save_project
from tests.driving import LEFT


@pytest.fixture
def load(user, tmp_path):
    def load(text):
        (path := tmp_path / "data.csv").write_text(text, encoding="utf-8")
        user.session.intents.open_file.emit(path)
        user.session.settle()

    return load


def passengers(rows=300):
    chance = np.random.default_rng(0)
    lines = ["PassengerId,Survived,Pclass,Name,Sex,Age,Ticket,Fare,Cabin,Embarked"]
    for row in range(1, rows + 1):
        rank, age = chance.integers(1, 4), "" if row % 5 == 0 else chance.integers(1, 70)
        ticket = f"PC {17000 + row}" if row % 4 == 0 else 110000 + 37 * row
        survived, sex = int(chance.random() < 0.9 - 0.22 * rank), chance.choice(["male", "female"])
        fare, cabin = round(chance.gamma(2, 30 / rank), 2), f"C{row}" if row % 6 == 0 else ""
        cells = [row, survived, rank, f'"Doe, Mx. {row}"', sex, age, ticket, fare, cabin, chance.choice(list("SCQ"))]
        lines.append(",".join(map(str, cells)))
    return "\n".join(lines)


def pick(user, name, *path):
    """Click the arrow in a column's heading, then an entry of its menu."""
    if user.window.drawer.current is None:
        user.click("Table")
    sheet = user.window.drawer.current.sheet
    headings, menu = sheet.grid.headings, sheet.column_menu
    arrow = headings.arrow_of(user.studio.workspace.experiment.table.names.index(name))
    QTest.mouseClick(headings.viewport(), LEFT, pos=arrow.center())
    for text in path:
        action = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        menu = menu.missing if menu is sheet.column_menu else None
    user.session.settle()


def test_a_passenger_list_trains_with_one_change_of_target(user, load):
    load(passengers())
    user.choose("target", "Survived")
    assert (user.scene.settings.model, user.scene.settings.features) == ("logistic", ("Pclass", "Age", "Fare"))
    note = user.control("note").text()
    assert "Ticket (codes, only partly numbers)" in note and "Skipped 60 rows with no usable value in “Age”" in note
    user.click("Drop “Age” to gain 60 rows")
    assert len(user.scene.dataset.rows) == 300 and user.window.verdict.headline.text() == "Converged"
    user.choose("target", "Fare")
    assert user.scene.settings.model == "linear"


def test_a_few_whole_values_become_classes_in_one_click(user, load):
    load("x,y\n1,0\n2,0\n3,1\n4,0\n5,1\n6,2\n7,1\n8,2\n")
    user.click("Classify these 3 values")
    assert user.scene.dataset.classes == ("0", "1", "2")


def test_one_answer_settles_a_code_in_every_column(user, load, samples):
    load((samples / "code_200.csv").read_text())
    assert user.window.verdict.headline.text() == "A question" and len(user.scene.dataset.rows) == 7
    user.click("Treat -200 as missing")
    assert len(user.scene.dataset.rows) == 5 and user.window.verdict.headline.text() == "Converged"
    user.click(user.window.undo)
    user.click("Keep it as a number")
    assert len(user.scene.dataset.rows) == 7 and user.scene.run


def test_the_heading_menu_is_saved_and_undone(user, load, tmp_path):
    load("rank,x,y\n1,1,9\n1,2,11\n2,3,3\n2,5,5\n3,8,7\n3,9,9\n3,50,8\n")
    opened = user.studio.workspace
    pick(user, "rank", "Category")
    pick(user, "x", "Treat as missing", "50")
    assert user.scene.dataset.input_names == ("x", "rank=2", "rank=3") and len(user.scene.dataset.rows) == 6
    save_project(user.studio.project, tmp_path / "a.mlstudio")
    table = open_project(tmp_path / "a.mlstudio").workspace.experiment.table
    assert (table.column("rank").kind, table.column("x").missing) == ("text", ("50",))
    assert table.origin.lines.tolist() == list(range(2, 9))
    pick(user, "x", "Treat as missing", "50")
    pick(user, "rank", "Number")
    pick(user, "x", "Target")
    pick(user, "rank", "Unused")
    assert (user.scene.settings.target, user.scene.settings.features, len(user.scene.dataset.rows)) == ("x", ("y",), 7)
    for _ in range(6):
        user.click(user.window.undo)
    assert user.studio.workspace is opened


def test_typed_cells_are_read_in_the_columns_unit(user, load):
    load("share,time,label\n0.1,0:01:00,+\n0.2,0:02:30,-\n0.3,0:04:00,+\n")
    user.click("Table")
    grid = user.window.drawer.current.sheet.grid
    grid.setFocus()
    for text in ("5%", "1:30", "-"):
        QTest.keyClick(grid, text[0])
        QTest.keyClicks(user.window.focusWidget(), text[1:])
        user.key(Qt.Key.Key_Tab)
    share, time, label = user.studio.workspace.experiment.table.columns
    assert (share.usable[0], time.numbers[0], label.texts[label.codes[0]]) == (False, 90, "-")
    assert "time (s)" in user.scene.trained.stage.labels
