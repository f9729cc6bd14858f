"""The working: each rule, and then the same rule with this run's numbers in it."""

from typing import Literal

import numpy as np

from mlstudio.errors import InputError
from mlstudio.model.predictions import next_row
from mlstudio.model.problems import Clustering, Supervised
from mlstudio.model.problems.function import AnyFunction
from mlstudio.model.run import Frame, Run
from mlstudio.model.working.document import Document, Section, Sentence, Style
from mlstudio.model.working.writing import as_latex, as_text

__all__ = ["Document", "Style", "Topic", "as_latex", "as_text", "working"]

Topic = Literal["step", "normal", "units", "prediction"]


def working(run: Run, frame: Frame, topic: Topic, style: Style) -> Document:
    """Clustering and typed functions have only their step, whatever the topic."""
    # Imported here, in the worker, so that opening the page does not hold the window up.
    from mlstudio.model.working.clusters import half_step
    from mlstudio.model.working.function import function_step
    from mlstudio.model.working.normal import normal_equation
    from mlstudio.model.working.step import descent_step
    from mlstudio.model.working.units import conversion, prediction

    problem, settings = run.problem, run.settings
    with np.errstate(all="ignore"):  # The last steps of a run that diverges may overflow.
        if isinstance(problem, Clustering):
            return half_step(run, problem, frame, style)
        if isinstance(problem, AnyFunction):
            return function_step(run, problem, frame, style)
        assert isinstance(problem, Supervised)
        try:
            match topic:
                case "step":
                    return descent_step(run, problem, frame, style)
                case "normal":
                    return normal_equation(problem, style)
                case "units":
                    return conversion(problem, frame, style)
                case "prediction":
                    row = settings.predict[0] if settings.predict else next_row(problem.dataset)
                    return prediction(problem, frame, row, settings.threshold, style)
        except InputError as error:
            return Document("", [Section("Nothing to work out", [Sentence(str(error))])])
