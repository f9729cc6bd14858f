"""Everything else that a user does, small and large: how long it takes, and the longest that the window is blocked."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.common import csv_file, experiment, report, seconds
from benchmarks.window import Timed, window_on
from mlstudio.data.edit import Edit, set_cells
from mlstudio.model.settings import Model

BLINK = 0.1


def actions(timed: Timed, path: Path, model: Model) -> Iterator[tuple[str, Callable[[], object]]]:
    session, intents, studio = timed.session, timed.intents, timed.studio
    board, drawer = session.window.board, session.window.drawer
    yield "open a CSV, to the verdict", lambda: intents.open_file.emit(path)
    yield "set 50 steps", lambda: intents.change.emit({"steps": 50})
    yield "scrub", lambda: intents.seek.emit(37)
    yield "zoom the contours", lambda: board.plot("contour").view.scaleBy((0.5, 0.5))
    yield "zoom the data", lambda: board.plot("fit").view.scaleBy((0.5, 0.5))
    yield "switch to 3D", lambda: intents.show.emit({"surface": True})
    yield "turn the surface", lambda: board.plot("surface").grab_at(studio.scene, 0, 0)(0.3, 0.1)
    yield "switch back", lambda: intents.show.emit({"surface": False})
    for page in ("result", "working", "predict", "runs", "table"):
        yield f"open {drawer.tabs[page].text()}", partial(intents.open_page.emit, page)
    yield (
        "type a cell",
        lambda: intents.edit.emit(Edit(set_cells(studio.workspace.experiment.table, 1, 0, [["21"]]), "Type")),
    )
    yield "delete a row", lambda: intents.delete_rows.emit(np.array([2]))
    yield "undo", intents.undo.emit
    yield "hold out a test set", lambda: intents.change.emit({"holdout": "random"})
    yield "race the rates", lambda: (intents.race.emit("rates"), intents.seek_end.emit())
    yield "remove the runs", lambda: intents.forget_runs.emit(studio.workspace.kept)
    yield "cross-validate 12 values of λ", lambda: intents.sweep.emit("l2")
    yield "close that plot", lambda: intents.sweep.emit("")
    yield "save", lambda: session.documents.save(ask_where=True)
    yield "reopen", lambda: intents.open_file.emit(session.documents.path)
    yield "export the predictions", lambda: (intents.seek_end.emit(), studio.draw(), session.exports.save_predictions())
    yield "export the steps", session.exports.save_steps
    yield "export the script", session.exports.save_script
    yield "export a plot as PNG", lambda: session.exports.save_plot(board.plot("fit"), ".png")
    yield "export a plot as SVG", lambda: session.exports.save_plot(board.plot("fit"), ".svg")
    text = path.read_text("utf-8").replace(",", "\t")
    yield "paste as a new table, to the verdict", lambda: session.documents.paste_table(text)


def run(options: Namespace) -> None:
    report("", "done in", "blocked")
    for rows, features, model in ((300, 3, "linear"), (1_000_000, 3, "linear"), (1_000_000, 2, "logistic")):
        print(f"  {rows:,} × {features}, {model}")
        with (
            patch(
                "mlstudio.views.dialogs.choose_to_save", lambda *asked: options.folder / f"out{next(iter(asked[3]))}"
            ),
            patch("mlstudio.views.dialogs.ask", lambda *asked: "Don't save"),
            window_on(experiment(10, 1, "linear")) as timed,
        ):
            timed.settled()
            for name, action in actions(timed, csv_file(options.folder, rows, features, model), model):
                time = timed.settled(action)
                report(f"  {name}", seconds(time), seconds(max(timed.turns)), is_met=max(timed.turns) <= BLINK)
