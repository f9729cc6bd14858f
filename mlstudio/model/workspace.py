"""All that a user has made: the experiment and the kept runs, which undo covers, and how they are being shown."""

from dataclasses import dataclass
from typing import Literal

import msgspec

from mlstudio.model.experiment import Experiment

MAX_KEPT = 10


@dataclass(frozen=True)
class Kept:
    experiment: Experiment
    colour: int  # Its own for as long as it is kept.
    is_raced: bool = False  # The next race takes its place.


@dataclass(frozen=True)
class Workspace:
    experiment: Experiment
    kept: tuple[Kept, ...] = ()

    @property
    def rivals(self) -> tuple[Kept, ...]:
        """The kept runs of this kind of model. The others wait until their mode is chosen again."""
        return tuple(kept for kept in self.kept if kept.experiment.settings.model == self.experiment.settings.model)


class Display(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Choices that change the pictures and no number."""

    fit_view: Literal["auto", "data", "actual", "residuals"] = "auto"
    across: str = ""  # The features on the data plot's axes; empty for the first ones.
    up: str = ""
    residuals: bool = True
    pair: tuple[int, int] | None = None  # The parameters on the contour plot's axes.
    surface: bool = False
    log_cost: bool = False
    use_w_and_b: bool = False
