"""A learner's own history over the true run, with the first step that differs marked."""

import numpy as np

from mlstudio.families.check.own_path import OwnPath
from mlstudio.learn import Array
from mlstudio.text import tr
from mlstudio.views import theme
from mlstudio.views.plots.canvas import Canvas
from mlstudio.views.plots.legend import Key

_STEPS_PAST_PARTING, _MOST_MARKS = 6, 30
_LABEL_PLACES = np.array([(38, 0), (-38, 0), (0, -20), (0, 20)])  # In pixels from the ring.


def own_keys(path: OwnPath | None) -> list[Key]:
    return [Key(tr("yours"), theme.current().ink, "dashes")] if path else []


def paint_all_of_own(canvas: Canvas, points: Array) -> None:
    """Thinly, and under the true run, which a path that swings about would bury."""
    canvas.line(*_drawable(points), theme.mix(canvas.theme.paper, canvas.theme.ink, 0.5), 1)


def paint_own_path(canvas: Canvas, path: OwnPath, points: Array, cursor: int) -> None:
    """Up to a little past the parting, in dashes that let the true run show through. `points` go with its steps."""
    (x, y), colours, place = _drawable(points), canvas.theme, path.parting
    bold = slice(None if place is None else place + _STEPS_PAST_PARTING)
    canvas.line(x[bold], y[bold], colours.ink, 1.6, dashed=True)
    if len(x[bold]) <= _MOST_MARKS:
        canvas.marks(x[bold], y[bold], colours.ink, "diamond", 5)
    # So that a path that keeps close to the true one can be seen on top of it.
    some = np.unique(np.geomspace(1, len(x), _MOST_MARKS // 2).astype(np.intp)) - 1
    canvas.marks(x[some], y[some], colours.ink, "diamond", 5)
    canvas.marks(x[path.steps == cursor], y[path.steps == cursor], colours.ink, "diamond", 9)
    if place is not None and canvas.box.holds(x[place], y[place]):
        canvas.marks(x[place], y[place], colours.error, size=15, hollow=True)
        text = tr("step {step:,}", step=path.steps[place])
        for beside in canvas.values(canvas.pixels(x[place], y[place]) + _LABEL_PLACES * colours.scale):
            if canvas.label(beside[0], beside[1], text, colours.paper, colours.error, 12):
                break


def _drawable(points: Array) -> tuple[Array, Array]:
    x, y = np.where(np.isfinite(points), points, np.nan).T
    return x, y


def with_own_parting(thetas: Array | None, path: OwnPath | None) -> Array | None:
    """These θ, and the one where the paths part, for a view that should hold them all."""
    if path is None or path.thetas is None or path.parting is None:
        return thetas
    parting = path.thetas[path.parting][None]
    if not np.abs(parting).max() < 1e100:
        return thetas
    return parting if thetas is None else np.vstack([thetas, parting])
