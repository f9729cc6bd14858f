"""A NumPy script that repeats a run, with only the lines that this run needs."""

import re
from pathlib import Path

from mlstudio.errors import InputError
from mlstudio.export.script_parts.data import data_columns, data_lines, fits_inline, inputs_lines
from mlstudio.export.script_parts.others import clustering_lines, function_lines
from mlstudio.export.script_parts.supervised import SupervisedScript
from mlstudio.export.tables import write_columns
from mlstudio.files import replacing
from mlstudio.model.problems import AnyFunction, Clustering, Supervised
from mlstudio.model.run import Run


def script_of(run: Run, data_file: str | None = None) -> str:
    """The data is written into the script, unless a file beside it is named."""
    problem, imports = run.problem, ["from pathlib import Path"] * bool(data_file)
    if isinstance(problem, Supervised):
        script = SupervisedScript(run, problem)
        title, body = script.title, script.lines()
        imports = ["from math import comb, prod"] * script.terms.is_centred + imports
    elif isinstance(problem, Clustering):
        title, body = "k-means clustering", clustering_lines(run, problem)
    else:
        assert isinstance(problem, AnyFunction)
        title, body = "Descent on a function", function_lines(run, problem)
    data = [*data_lines(problem.dataset, data_file), *inputs_lines(problem.dataset)] if problem.dataset else []
    heading = [f'"""{title}. This repeats a run from ML Studio, and needs only NumPy."""', ""]
    lines = [*heading, *imports, *[""] * bool(imports), "import numpy as np", "", *data, *body]
    return re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines)) + "\n"


def write_script(run: Run, path: Path) -> Path | None:
    """Returns the CSV file that was written beside it, if the data was too large to go inside."""
    dataset = run.problem.dataset
    data_path = None if dataset is None or fits_inline(dataset) else _claim_data_file(path)
    try:
        with replacing(path) as file:
            file.write(script_of(run, data_path.name if data_path else None).encode())
            if dataset and data_path:
                columns = data_columns(dataset)
                write_columns(data_path, [column.name for column in columns], columns)
    except BaseException:
        if data_path:
            data_path.unlink(missing_ok=True)
        raise
    return data_path


def _claim_data_file(script: Path) -> Path:
    """Creates an empty file under a name that nothing else has."""
    attempt = 0
    while True:
        attempt += 1
        path = script.parent / f"{script.stem}-data{f'-{attempt}' * (attempt > 1)}.csv"
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"“{path.name}” could not be written: {error.strerror}.") from error
        return path
