"""What the three pictures of the cost share: the switch between them, their axes' names and their notes."""

from functools import partial

from PySide6.QtWidgets import QWidget

from mlstudio.families.pictures.landscape import Landscape
from mlstudio.model.scene import Scene
from mlstudio.text import tr
from mlstudio.views.intents import Intents
from mlstudio.views.widgets import row, toggle


class ViewSwitch(QWidget):
    def __init__(self, intents: Intents) -> None:
        super().__init__()

        def choose(name: str, _: bool) -> None:
            intents.show.emit({"surface": name == "surface", "profile": name == "profile", "slice": name == "contour"})

        self.buttons = {
            name: toggle(text, tip, partial(choose, name))
            for name, text, tip in (
                ("network", tr("Units"), tr("The network's diagram")),
                ("contour", tr("Flat"), tr("The cost from above, as contours")),
                ("surface", tr("3D"), tr("The cost as a surface")),
                ("profile", tr("Side"), tr("The cost along the line of the step")),
            )
        }
        self.setLayout(row(*self.buttons.values(), spacing=0))

    def draw(self, scene: Scene, shown: str) -> None:
        landscape = scene.trained.landscape
        self.setVisible(bool(landscape and landscape.size > 1))
        self.buttons["network"].setVisible("network" in scene.family.plots)
        for name, button in self.buttons.items():
            button.setChecked(name == shown)


def is_scaled(scene: Scene) -> bool:
    return bool(scene.dataset and scene.run and scene.run.settings.scaling != "none")


def axis_names(scene: Scene, landscape: Landscape) -> list[str]:
    return list(landscape.problem.axis_names(scene.display.use_w_and_b))


def axis_titles(scene: Scene, landscape: Landscape) -> list[str]:
    names = axis_names(scene, landscape)
    return [tr("scaled {theta}", theta=names[j]) if is_scaled(scene) else names[j] for j in landscape.pair]


def slice_notes(scene: Scene, landscape: Landscape) -> list[str]:
    notes = []
    contours = scene.relief.contours if scene.relief else scene.contours
    if landscape.problem.has_many_valleys:
        # Also while they are awaited: a note that came and went would resize the plot, and ask for them again.
        if shown := contours or scene.frame:
            notes.append(tr("A slice through θ at step {step:,}; the path is its shadow.", step=shown.step))
    elif landscape.size > 2 and landscape.optimum is not None:
        notes.append(tr("A slice through the optimum; the path is its shadow."))
    elif landscape.size > 2:
        notes.append(tr("A slice with the other θ at 0; the path is its shadow."))
    if scene.hops and scene.hops.is_explosive:
        notes.append(tr("The view widens at each hop."))
    return notes + sample_notes(landscape)


def sample_notes(landscape: Landscape) -> list[str]:
    return [tr("Drawn from {rows:,} of the rows.", rows=landscape.sampled_rows)] if landscape.sampled_rows else []
