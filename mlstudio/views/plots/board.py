"""The plots together: one large, and beside it one or two small."""

from PySide6.QtWidgets import QGridLayout, QWidget

from mlstudio.model.scene import Scene
from mlstudio.views.intents import Intents
from mlstudio.views.plots.cost import CostPlot
from mlstudio.views.plots.fit import FitPlot
from mlstudio.views.plots.landscape import LandscapePlot
from mlstudio.views.plots.plot import Plot
from mlstudio.views.plots.surface import SurfacePlot
from mlstudio.views.plots.sweep import SweepPlot


class Board(QWidget):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self._kinds = {kind.name: kind for kind in (FitPlot, LandscapePlot, SurfacePlot, SweepPlot, CostPlot)}
        self._built: dict[str, Plot] = {}
        self.shown: list[Plot] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(6)

    def plot(self, name: str) -> Plot:
        if name not in self._built:
            self._built[name] = self._kinds[name](self._intents)
            self._built[name].setParent(self)
        return self._built[name]

    def draw(self, scene: Scene) -> None:
        model, landscape = scene.settings.model, scene.trained.landscape
        names = ["fit"] * (model != "function")
        if scene.sweep:
            names.append("sweep")
        elif model != "kmeans":
            # The contours decide which part of the cost is in view, even while the surface stands in for them.
            self.plot("contour").draw(scene)
            names.append("surface" if scene.display.surface and landscape and landscape.size > 1 else "contour")
        wanted = [self.plot(name) for name in (*names, "cost") if name not in scene.restrictions.hidden]
        if wanted != self.shown:
            self._arrange(wanted)
        for plot in self.shown:
            if plot.scene is not scene:
                plot.draw(scene)

    def _arrange(self, plots: list[Plot]) -> None:
        for plot in self.shown:
            self._grid.removeWidget(plot)
            if plot not in plots:
                plot.hide()
        places = [(0, 0, 2, 1), (0, 1, 1, 1), (1, 1, 1, 1)] if len(plots) == 3 else [(0, 0, 2, 1), (0, 1, 2, 1)]
        for plot, place in zip(plots, places, strict=False):
            self._grid.addWidget(plot, *place)
            plot.show()
        for index, (across, down) in enumerate(((11, 11), (9 if len(plots) > 1 else 0, 8))):
            self._grid.setColumnStretch(index, across)
            self._grid.setRowStretch(index, down)
        self.shown = plots
