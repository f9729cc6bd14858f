"""Small ways to build what the tests need."""

import numpy as np

from mlstudio.data.cells import parse_column
from mlstudio.data.table import Column, Table
from mlstudio.experiments.experiment import Experiment, for_table
from mlstudio.experiments.settings import Settings
from mlstudio.lessons.progress import MAX_PAGE, hand_in_from
from mlstudio.lessons.source import read_at_most


def table_of(**columns):
    return Table(
        tuple(
            parse_column(name, cells)
            if len(cells) and isinstance(cells[0], str)
            else Column(name, "number", np.array(cells, float))
            for name, cells in columns.items()
        )
    )


def experiment_of(X, y=None, model="linear", **settings):
    X = np.array(X, float).reshape(len(X), -1)
    columns = {f"x{j + 1}": X[:, j] for j in range(X.shape[1])} | ({} if y is None else {"y": y})
    return for_table(table_of(**columns), model).changed(**settings)


def function_of(formula, **settings):
    return Experiment(Table(), Settings(model="function", formula=formula, **settings))


def random_classes(random, rows, features, classes=2, sharpness=1.0):
    X = random.normal(size=(rows, features))
    scores = sharpness * X @ random.normal(size=(features, classes)) + random.gumbel(size=(rows, classes))
    y = scores.argmax(axis=1)
    y[:classes] = range(classes)
    return X, y


def read_hand_in(path):
    return hand_in_from(read_at_most(path, MAX_PAGE))
