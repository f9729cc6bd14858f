"""The same actions at the stated limits, where the window is hardest to keep alive."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.actions import Actions, comparing, editing, looking, saving, time_each
from benchmarks.common import csv_file, experiment, report
from benchmarks.window import Timed
from mlstudio.data.table import Column
from mlstudio.model.experiment import Experiment
from mlstudio.model.project import Project
from mlstudio.model.workspace import Workspace


def _many_classes() -> Experiment:
    made = experiment(20_000, 2, "linear")
    *features, y = made.table.columns
    classes = Column("y", "number", y.numbers.argsort().argsort() // 1000.0)
    return replace(made, table=replace(made.table, columns=(*features, classes))).changed(model="logistic")


def _many_names() -> Experiment:
    made, rows = experiment(1_000_000, 1, "linear"), np.arange(1_000_000, dtype=np.int32)
    names = Column("name", "text", np.full(len(rows), np.nan), rows, tuple(f"pupil {row}" for row in rows.tolist()))
    return replace(made, table=replace(made.table, columns=(names, *made.table.columns)))


_CASES: dict[str, Callable[[], Experiment]] = {
    "1,000 columns": lambda: experiment(3000, 999, "linear"),
    "1,771 terms": lambda: experiment(4000, 20, "linear", degree=3),
    "20 classes": _many_classes,
    "50 centres": lambda: experiment(200_000, 2, "kmeans", k=50),
    "A million different names": _many_names,
}


def _using(timed: Timed) -> Actions:
    is_clustering = timed.studio.workspace.experiment.settings.model == "kmeans"
    for group in (looking, editing, *[comparing] * (not is_clustering), saving):
        yield from group(timed)


def _made_up(timed: Timed, made: Experiment) -> Actions:
    project = Project(Workspace(made.changed(steps=20)))
    yield "train 20 steps", lambda: timed.session.documents.replace(project, "Open")
    yield from _using(timed)


def _from_file(timed: Timed, path: Path) -> Actions:
    yield f"open a CSV of {path.stat().st_size >> 20} MB, to the verdict", lambda: timed.intents.open_file.emit(path)
    yield "set 20 steps", lambda: timed.intents.change.emit({"steps": 20})
    yield from _using(timed)


def run(options: Namespace) -> None:
    report("", "done in", "blocked")
    for title, make in _CASES.items():
        time_each(title, options.folder, partial(_made_up, made=make()))
    path = csv_file(options.folder, 5_000_000, 4, "linear")
    time_each("5,000,000 × 4", options.folder, partial(_from_file, path=path))
