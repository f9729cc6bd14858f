"""A seeded random walk over the real window. For a long one: WALK_ACTIONS=50000 python run.py test -k walk"""

import os
import random
import re
from collections import deque
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QPushButton

from mlstudio.data.edit import Edit, delete_columns, delete_rows, insert_column, rename_column, set_cells
from mlstudio.data.examples import EXAMPLES
from mlstudio.errors import InputError
from mlstudio.experiments.settings import FUNCTIONS
from mlstudio.families.registry import begin
from mlstudio.families.verdict import verdict_of
from mlstudio.learn.activations import ACTIVATIONS
from mlstudio.learn.optimisers import OPTIMISERS
from mlstudio.learn.scaling import SCALINGS
from mlstudio.model.summary import summarise
from mlstudio.text.notation import number
from mlstudio.views.intents import EditRequest
from mlstudio.views.panels.judging_menu import JudgingMenu
from mlstudio.views.widgets import Caption, Choice
from tests.driving import LEFT, Driver

ACTIONS, SEED = int(os.environ.get("WALK_ACTIONS", 250)), int(os.environ.get("WALK_SEED", 0))
STRETCH = 250  # Each stretch has a window of its own, closed in mid-run.
LONGEST_RUN = 3000

CELLS = [
    "",
    "0",
    "1",
    "2",
    "-3.5",
    "7,5",
    "1e300",
    "1e-300",
    "1e90",
    "-1e-90",
    "yes",
    "no",
    "<b>",
    "=1+1",
    "2020-01-02",
]
TABLES = [
    "x\ty\n1\t2",
    "x\ty\n3\t1\n3\t2\n3\t7",
    "x\ty\n1\tcat\n2\tcat\n3\tcat",
    "a\tb\tc\td\ty\n1\t5\t2\t8\t1\n2\t3\t9\t1\t4\n0\t0\t1\t2\t9",
    "a\tb\ty\n1\t1\t0\n2\t2\t1\n3\t3\t0\n4\t4\t1",
    "x\ty\n1e300\t1\n2e300\t2\n4e300\t4",
    "x\ty\n1\t1e-300\n2\t3e-300\n3\t4e-300",
    "x\ty\n1e99\t1e-99\n2e99\t3e-99\n3e99\t4e-99",
    "x\ty\n1e-99\t1e99\n2e-99\t3e99\n5e-99\t4e99",
    "x\ty\n0\t0\n0\t0\n0\t0",
    "day\tshop\tsales\n2020-01-01\tA\t3\n2020-02-01\tB\t5\n2020-03-01\tC\t4\n2020-04-01\tA\t9\n2020-05-01\tB\t8",
    "X = [2000, 2001, 2002]\ny = [1, 2, 4]",
    "only\n1\n2\n5",
    "nothing of use",
]
CHANGES = {
    "alpha": [None, 1e-300, 1e-7, 0.01, 0.5, 2.0, 30.0, 1e300],
    "scaling": list(SCALINGS),
    "degree": [1, 1, 2, 3, 7],
    "cost": ["mean", "sum"],
    "l2": [0.0, 0.0, 1e-9, 1.0, 1e40],
    "intercept": [True, True, False],
    "raw_powers": [True, False],
    "optimiser": [*OPTIMISERS, "batch", "batch"],
    "steps": [None, 0, 1, 40, 200],
    "epsilon": [None, None, 1e-3],
    "holdout": ["none", "random", "last", "picked"],
    "loss": ["", "", "absolute", "huber"],
    "delta": [None, 1e-9, 1.0],
    "l1": [0.0, 0.0, 0.0, 1.0, 1e40],
    "decay": [0.0, 0.0, 0.01, 1e9],
    "hidden": [(), (), (), (1,), (3, 2), (32, 32, 32)],
    "activation": list(ACTIVATIONS),
    "draw": [0, 1],
    "threshold": [0.01, 0.5, 0.9],
    "k": [1, 2, 3, 12],
    "seed": [0, 1, 2],
    "start": [None, (1.0,), (1e200, -1.0), (-1e100, 1e100), (0.5, 0.5), (1.0, 2.0, 3.0)],
    "derived": [(), (), ("log(x)",), ("x·x", "1")],
    "predict": [(), (("1",),), (("1e300",), ("x",)), (("2", "3"),)],
    "formula": [*(text for text, _, _ in FUNCTIONS.values()), "log(w)", "1/(w b)", "exp(w^2)", "5", "tan(w)", "√(-1)"],
}


class Walker(Driver):
    def __init__(self, session, chance, samples):
        super().__init__(session)
        self.chance, self.samples, self.intents, self.fresh = chance, samples, session.intents, None

    def act(self):
        actions = [self.change] * 5 + [self.press] * 4 + [self.mouse] * 3 + [self.edit, self.keys] * 2
        action = self.chance.choice(
            [*actions, self.pick, self.load, self.save, self.seek, self.look, self.menu, self.menu]
        )
        return action.__name__, action()

    def change(self):
        name = self.chance.choice(list(CHANGES))
        self.intents.change.emit(changes := {name: self.chance.choice(CHANGES[name])})
        return changes

    def press(self):
        buttons = [
            each
            for each in self.window.centralWidget().findChildren(QAbstractButton)
            if each.isVisible() and not (isinstance(each, QPushButton) and each.menu())
            if not re.match("Lessons|Open|See or change|Copy or save", each.text() or each.accessibleName())
        ]
        name = (chosen := self.chance.choice(buttons)).text() or chosen.accessibleName()
        QTest.mouseClick(chosen, LEFT)
        return name

    def menu(self):
        """Races, views, slides, presenting and the plots that judge a model."""
        menus = [self.window.menus[name] for name in ("run", "view", "slides")]
        menus += [each.menu() for each in self.window.findChildren(JudgingMenu) if each.isVisible()]
        (menu := self.chance.choice(menus)).aboutToShow.emit()
        actions = [each for each in menu.actions() if each.text() and each.isEnabled() and each.isVisible()]
        (action := self.chance.choice([each for each in actions if not each.menu()])).trigger()
        return action.text()

    def pick(self):
        box = self.chance.choice([each for each in self.window.findChildren(Choice) if each.isVisible()])
        if box.count():
            box.activated.emit(self.chance.randrange(box.count()))
        return box.accessibleName()

    def mouse(self):
        plot = self.chance.choice(self.window.board.shown)
        port = plot.surface.viewport()
        start, end = (QPoint(self.chance.randrange(port.width()), self.chance.randrange(port.height())) for _ in "ab")
        stage = self.scene.trained.stage
        if plot.name == "fit" and stage and len(stage.shown) and self.chance.random() < 0.4:
            x, y = stage.across.values[0], stage.up.values[0]
            start = self.point("fit", x, y) if plot.box.holds(x, y) else start
        if self.chance.random() < 0.6:
            QTest.mouseClick(port, self.chance.choice([LEFT, LEFT, Qt.MouseButton.RightButton]), pos=start)
        else:
            QTest.mousePress(port, LEFT, pos=start)
            for place in ((start + end) / 2, end):
                QTest.qWait(11)
                QTest.mouseMove(port, place)
            QTest.mouseRelease(port, LEFT, pos=end)
        return plot.name, start, end

    def look(self):
        factor = self.chance.choice([1e-6, 0.5, 3, 1e6])
        self.chance.choice(self.window.board.shown).view.scaleBy((factor, factor))
        return factor

    def edit(self):
        table, chance = self.studio.workspace.experiment.table, self.chance
        row, column = chance.randint(0, table.rows), chance.randrange(len(table.columns) or 1)
        gone = np.arange(min(row, table.rows), table.rows)[: chance.choice([1, 1, 1000])]
        make = chance.choice(
            [lambda: Edit(set_cells(table, row, column, [chance.choices(CELLS, k=chance.choice([1, 1, 2]))]), "Type")]
            * 5
            + [
                lambda: Edit(delete_rows(table, gone), "Delete", rows_removed=gone),
                lambda: Edit(insert_column(table, column), "Insert"),
                lambda: Edit(delete_columns(table, [column]), "Remove"),
                lambda: Edit(rename_column(table, column, "a<b"), "Rename", renamed=(table.names[column], "a<b")),
            ]
        )
        try:
            edit = make() if table.columns else Edit(table, "Nothing")
        except InputError:
            return None
        self.intents.edit.emit(EditRequest(lambda _: edit, is_quick=True))
        return edit.title

    def keys(self):
        key = self.chance.choice([Qt.Key.Key_Space, Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_End, Qt.Key.Key_Up])
        self.chance.choice([lambda: QTest.keyClick(self.window, key), self.intents.undo.emit, self.intents.redo.emit])()
        return key

    def seek(self):
        self.intents.seek.emit(self.chance.randint(0, self.scene.last))

    def load(self):
        what = self.chance.choice([*EXAMPLES, *TABLES, *TABLES, *self.samples])
        if what in EXAMPLES:
            self.intents.open_example.emit(what)
        else:
            self.session.documents.paste_table(what) if what in TABLES else self.intents.open_file.emit(what)
        return what

    def save(self):
        self.session.documents.save(ask_where=True)

    def catch_up(self):
        """Wait for the window. A run of millions of steps is given a set length, as an impatient user would."""
        studio, loop = self.studio, QEventLoop()
        for _ in range(20_000):
            QTimer.singleShot(1, loop.quit)
            loop.exec()
            track = studio.trained.track
            if (
                studio.trained.workspace is studio.workspace
                and track
                and not track.verdict
                and track.last > LONGEST_RUN
            ):
                self.intents.change.emit({"steps": 200, "to_the_end": False})
            elif any(not rival.verdict and rival.last > LONGEST_RUN for rival in studio.trained.rivals):
                studio.commit(replace(studio.workspace, kept=()), "Remove runs")
            if studio.playback.is_playing and studio.playback.cursor:
                self.intents.toggle_play.emit()
            if studio.is_settled and not self.session.tasks.worker.is_busy:
                return
        pytest.fail("The window hangs.")

    def check(self):
        scene, experiment = self.scene, self.studio.workspace.experiment
        assert scene.trained.workspace == scene.workspace == self.studio.workspace
        assert all(plot.scene is scene for plot in self.window.board.shown)
        for text in (
            each.text() for kind in (QLabel, Caption) for each in self.window.findChildren(kind) if each.isVisible()
        ):
            assert not re.search(r"\b(nan|inf|None)\b", text), text
        try:
            if self.fresh is None or self.fresh.experiment != experiment:
                self.fresh = begin(experiment)
                self.fresh.descent.advance()
        except InputError as error:
            assert self.window.verdict.text.text() == str(error)
            return
        # The window lists a row that cannot be predicted with its reason, where `fit` refuses it.
        rows = zip(experiment.settings.predict, scene.predictions, strict=False)
        usable = experiment.changed(predict=tuple(row for row, answer in rows if not isinstance(answer, InputError)))
        fresh = summarise(replace(self.fresh, experiment=usable), frame := self.fresh.frame(scene.cursor))
        assert scene.frame.theta.tobytes() == frame.theta.tobytes()
        told = verdict_of(self.fresh, is_ahead=scene.cursor < self.fresh.last).message
        if not scene.is_presenting or scene.cursor >= self.fresh.last:
            assert told == f"{self.window.verdict.headline.text()}. {self.window.verdict.text.text()}"
        if self.plot("cost") in self.window.board.shown:
            assert self.plot("cost").title.text().endswith(f"= {number(fresh['cost'])}")
        assert scene.equation == fresh.get("equation", [])

    def check_pictures(self):
        """What is on screen must equal what painting from nothing gives."""
        for plot in self.window.board.shown:
            shown = self.picture(plot.name)
            plot.repaint_if((), (), ground=(object(),))
            assert np.array_equal(shown, self.picture(plot.name)), f"The {plot.name} plot is stale."


@pytest.mark.parametrize("stretch", range(SEED, SEED + -(-ACTIONS // STRETCH)))
def test_walk(stretch, open_session, samples, tmp_path, monkeypatch, qtbot):
    chance = random.Random(stretch)
    saved = tmp_path / "walk.mlstudio"
    places = [saved, saved, tmp_path / "missing" / "walk.mlstudio"]
    monkeypatch.setattr("mlstudio.views.dialogs.choose_to_save", lambda *_: chance.choice(places))
    monkeypatch.setattr(
        "mlstudio.views.dialogs.ask", lambda *asked: "Don't save" if "Don't save" in asked else asked[-1]
    )
    monkeypatch.setattr("mlstudio.views.dialogs.ask_for_text", lambda *_: chance.choice(["", "3", "<b>"]))
    monkeypatch.setattr("mlstudio.views.open_dialog.OpenPreview.exec", lambda _: 0)
    walker = Walker(open_session(), chance, [*sorted(samples.glob("*.csv"))[::2], saved, saved, saved])
    done = deque(maxlen=6)
    with qtbot.captureExceptions() as errors:
        for count in range(min(STRETCH, ACTIONS)):
            try:
                done.append(walker.act())
                walker.catch_up()
                if errors:
                    raise errors[0][1]
                walker.check()
                if count % 3 == 0:
                    walker.check_pictures()
            except Exception as error:
                error.add_note(
                    f"At action {count}, after {list(done)}, with {walker.studio.workspace.experiment.settings}"
                )
                raise
        walker.intents.change.emit({"steps": 10**7})
        QApplication.processEvents()
        walker.session.close()
    assert not errors
