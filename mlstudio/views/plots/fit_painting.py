"""The paint of the data plot: points, then each kind of model."""

from dataclasses import replace

import numpy as np

from mlstudio.families.fit import Fit
from mlstudio.families.pictures.hops import Hops
from mlstudio.families.pictures.sketch import ClusterSketch, sketch_of
from mlstudio.families.pictures.stage import Stage
from mlstudio.families.predictions import DIGITS, Prediction
from mlstudio.learn import Array
from mlstudio.model.scene import Scene
from mlstudio.text import tr, tr_later
from mlstudio.text.notation import number
from mlstudio.views import theme
from mlstudio.views.plots.canvas import Canvas, Colour, shape_of
from mlstudio.views.plots.legend import Key
from mlstudio.views.plots.tracks import run_keys, tracks
from mlstudio.views.plots.unit_pictures import paint_parts_of_curve, paint_unit_over_plane

_ROUND_A_CENTRE = np.array([(17, -14), (-17, -14), (17, 14), (-17, 14)])  # In pixels.
_ABOVE = tr_later("↑ Step {step} is up at {value}")
_BELOW = tr_later("↓ Step {step} is down at {value}")


def _mark_size(points: int) -> float:
    if points <= 60:
        return 9
    return 7.5 if points <= 400 else 5


def _ring_size(points: int) -> float:
    """Among many points, wide rings would merge and hide them."""
    if points <= 200:
        return 15
    return 10.5 if points <= 400 else 8


class FitPainter:
    def __init__(self, canvas: Canvas, scene: Scene, stage: Stage) -> None:
        self.canvas, self.scene, self.stage, self.colours = canvas, scene, stage, canvas.theme
        self.threshold = scene.settings.threshold
        self.x, self.y = stage.across.values[stage.shown], stage.up.values[stage.shown]
        self.fit = scene.drawn_fit
        self.is_clustering = not stage.dataset.settings.mode.has_target
        self._said_at_edge = [0, 0]  # Lines at the bottom, and at the top.

    def ground(self) -> None:
        stage, scene, canvas, box = self.stage, self.scene, self.canvas, self.canvas.box
        if not stage.has_still_points:
            perfect = list(box[:2]) if stage.kind == "actual" else [0.0, 0.0]
            canvas.line(list(box[:2]), perfect, self.colours.faint, 1.2)
            return
        if stage.is_sampled and scene.density:
            amounts, classes = scene.density.amounts, stage.dataset.classes
            colours = [self.colours.of_class(index) for index in range(len(classes))] or [self.colours.points]
            total = amounts.sum(axis=0)
            opacity = np.where(total > 0, 0.2 + 0.7 * total.clip(max=1), 0)
            canvas.shade(amounts**2, colours, scene.density.box, opacity, at_nodes=False)
        if not stage.is_sampled and not (self.is_clustering and scene.run):
            self._points(self.x, self.y)

    def backdrop(self) -> None:
        scene, track = self.scene, self.scene.trained.track
        if not (track and track.verdict and scene.shows_steps_ahead):
            return
        if destination := track.run.problem.fit(track.steps.thetas[-1]):
            self._model(destination, theme.mix(self.colours.paper, self.colours.accent, 0.4), 1.3)

    def top(self) -> None:
        scene, stage = self.scene, self.stage
        if self.fit:
            self._supervised(self.fit)
        elif scene.problem and (sketch := scene.problem.cluster_sketch(stage, self.canvas.box)):
            self._clusters(sketch)
        if len(lit := scene.lit_rows) and (stage.has_still_points or scene.fit):
            x, y = stage.across.values[lit], stage.up.values[lit]
            if scene.fit and not stage.has_still_points:
                x, y = stage.placed(y, scene.fit.predict(stage.dataset.values_of(lit)))
            self.canvas.marks(x, y, self.colours.ink, size=17, hollow=True)

    def _points(
        self, x: Array, y: Array, groups: Array | None = None, colour: Colour = "", only: Array | bool = True
    ) -> None:
        stage = self.stage
        is_grouped = groups is not None or bool(stage.dataset.classes)
        groups = stage.classes_of(stage.shown) if groups is None else groups
        is_test = stage.is_test(stage.shown)
        size = _mark_size(len(x))
        for group in np.unique(groups).tolist():
            ink = self.colours.of_class(group) if is_grouped else colour or self.colours.points
            for hollow in (False, True) if is_test.any() else (False,):
                rows = (groups == group) & (is_test == hollow) & only
                self.canvas.marks(x[rows], y[rows], ink, shape_of(group), size, hollow)

    def _supervised(self, fit: Fit) -> None:
        scene, stage, canvas, colours = self.scene, self.stage, self.canvas, self.colours
        sketch = sketch_of(stage, canvas.box, fit)
        if stage.kind == "curve":
            paint_parts_of_curve(canvas, scene, sketch)
        if stage.kind == "plane" and paint_unit_over_plane(canvas, scene, sketch):
            return
        if stage.dataset.classes:
            chances = sketch.chances(fit)
            certainty = (chances.max(axis=0) * len(chances) - 1) / (len(chances) - 1)
            palette = [colours.of_class(index) for index in range(len(chances))]
            canvas.shade(chances**3, palette, canvas.box, 0.22 * certainty.clip(0, 1))
            wrong = sketch.misclassified(fit, self.threshold)
            size = _ring_size(len(stage.dataset.rows))
            canvas.marks(self.x[wrong], self.y[wrong], colours.error, size=size, hollow=True)
        elif scene.display.residuals and not (stage.kind == "curve" and stage.hidden_features):
            if stage.kind == "curve":
                x, y, goal = self.x, self.y, sketch.predictions(fit)
            else:
                x, y = sketch.moving_points(fit)
                goal = x if stage.kind == "actual" else 0 * x
            some = slice(None, None, 1 if len(x) <= 400 else len(x) // 200)
            canvas.segments(
                x[some], y[some], x[some], goal[some], theme.tint(colours.error, 0.6 if len(x) < 99 else 0.3)
            )

        for track, colour in tracks(scene):
            problem = track.run.problem
            if track.kept and problem.predicts_like(scene.problem):
                theta = scene.gliding(track, track.steps.thetas, scene.frame_of(track).theta)
                self._model(problem.fit(theta), colour, 1.6)
        if scene.hops:
            self._hops(fit, scene.hops)
        self._model(fit, colours.accent, 2.6)
        if scene.hops and stage.kind == "curve":
            self._number_hops(fit, scene.hops)
        if stage.kind == "curve" and not (scene.hops and scene.hops.is_explosive):
            self._say_if_out_of_view(sketch.curve(fit))
        if scene.trained.solution:
            self._model(scene.trained.solution.fit, colours.optimum, 2, dashed=True)
        for prediction in scene.predictions:
            if isinstance(prediction, Prediction):
                self._prediction(prediction)

    def _model(self, fit: Fit, colour: Colour, width: float, dashed: bool = False) -> None:
        stage, canvas = self.stage, self.canvas
        sketch = sketch_of(stage, canvas.box, fit)
        if not stage.has_still_points:
            x, y = sketch.moving_points(fit)
            if fit is self.fit:
                self._points(x, y, colour=colour)
            else:
                canvas.marks(x, y, colour, "diamond", 10 if dashed and len(x) < 99 else 5, hollow=dashed)
            return
        if stage.kind == "curve":
            canvas.line(sketch.curve_x, sketch.curve(fit), colour, width, dashed)
        if stage.dataset.classes and (stage.kind == "plane" or fit is self.fit):
            boundary, is_aside = sketch.boundary(fit, self.threshold), stage.kind == "curve"
            canvas.line(boundary[:, 0], boundary[:, 1], colour, 1.3 if is_aside else width, dashed or is_aside)

    def _hops(self, fit: Fit, hops: Hops) -> None:
        """Where each earlier step put the model."""
        faint = theme.mix(self.colours.paper, self.colours.accent, 0.55)
        for theta in hops.thetas[: self.scene.cursor + bool(self.scene.glide)]:
            self._model(replace(fit, theta=theta), faint, 1.3)

    def _number_hops(self, fit: Fit, hops: Hops) -> None:
        """One that is out of view is told at the edge."""
        canvas, box, colours = self.canvas, self.canvas.box, self.colours
        sketch = sketch_of(self.stage, box, fit)
        for step, theta in enumerate(hops.thetas[: self.scene.cursor + 1]):
            curve = sketch.curve(replace(fit, theta=theta))
            is_above = bool((curve > box.top).all())
            if is_above or (curve < box.bottom).all():
                text = _ABOVE if is_above else _BELOW
                self._say_at_edge(tr(text, step=step, value=number(float(curve[len(curve) // 2]), 3)), is_above)
            else:
                at = len(curve) * (19 - step // 2) // 20
                canvas.label(sketch.curve_x[at], curve[at], str(step), colours.paper, colours.accent)

    def _say_if_out_of_view(self, curve: Array) -> None:
        box = self.canvas.box
        if (curve > box.top).all():
            self._say_at_edge(tr("↑ The fit is above this view"), is_above=True)
        if (curve < box.bottom).all():
            self._say_at_edge(tr("↓ The fit is below this view"), is_above=False)

    def _say_at_edge(self, text: str, is_above: bool) -> None:
        """Under or over whatever has been said there already."""
        canvas, box, colours = self.canvas, self.canvas.box, self.colours
        inset = (12 + 17 * self._said_at_edge[is_above]) * colours.scale * box.height / canvas.area.height()
        y = box.top - inset if is_above else box.bottom + inset
        canvas.label(box.left + box.width / 2, y, text, colours.paper, colours.accent, 12)
        self._said_at_edge[is_above] += 1

    def _prediction(self, prediction: Prediction) -> None:
        stage = self.stage
        if stage.has_still_points and (place := stage.place_of(prediction)):
            colour = self.colours.caution if prediction.outside else self.colours.ink
            self.canvas.marks(*place, colour, "diamond", 12, hollow=bool(prediction.outside))
            text = number(float(prediction.output.max()), DIGITS)
            if prediction.outside:
                text = tr("{prediction} (beyond the data)", prediction=text)
            self.canvas.text(*place, text, colour, -10 if stage.kind == "curve" else 10)

    def _clusters(self, sketch: ClusterSketch) -> None:
        scene, stage, canvas, frame = self.scene, self.stage, self.canvas, self.scene.frame
        assert frame
        owners = sketch.owners(frame.state)
        palette = [self.colours.of_class(index) for index in range(len(owners))]
        canvas.is_crowded = len(owners) > 10
        if frame.step and not stage.hidden_features:
            regions, borders = sketch.regions(owners)
            canvas.shade(regions, palette, canvas.box, 0.3 if stage.is_sampled else 0.11)
            canvas.line(borders[:, 0], borders[:, 1], self.colours.faint, 1)
        if not stage.is_sampled or stage.hidden_features:
            groups = sketch.clusters(owners) if frame.step else None
            is_new, current = np.zeros(len(self.x), bool), scene.trained.track
            if current and (glide := scene.glide_of(current)):  # New colours sweep across, rather than all at once.
                is_new = self.x < canvas.box.left + glide * canvas.box.width
                following = sketch.owners(current.steps.states[current.steps.place(scene.cursor) + 1])
                self._points(self.x, self.y, sketch.clusters(following), only=is_new)
            self._points(self.x, self.y, groups, only=~is_new)
        for track, colour in tracks(scene):
            if track.path is None:
                continue
            now = scene.gliding(track, track.path, scene.theta_of(track))
            xs, ys = sketch.places(np.vstack([track.path[: track.steps.place(scene.cursor) + 1], now]))
            gaps = np.full((1, xs.shape[1]), np.nan)
            canvas.line(np.vstack([xs, gaps]).T.ravel(), np.vstack([ys, gaps]).T.ravel(), colour, 1.5)
            if track.kept:
                canvas.marks(xs[-1], ys[-1], colour, "star", 14)
                continue
            canvas.marks(xs[0], ys[0], colour, size=6)
            for index, (x, y) in enumerate(zip(xs[-1].tolist(), ys[-1].tolist(), strict=True)):
                canvas.marks(x, y, self.colours.ink, shape_of(index), 21)
                canvas.marks(x, y, palette[index], shape_of(index), 15)
            for index, place in enumerate(canvas.pixels(xs[-1], ys[-1])):
                for x, y in canvas.values(place + _ROUND_A_CENTRE * self.colours.scale):
                    if canvas.label(x, y, str(index + 1), self.colours.ink, self.colours.paper, 12):
                        break


def fit_keys(scene: Scene, stage: Stage) -> list[Key]:
    dataset, colours = stage.dataset, theme.current()
    labels = list(dataset.classes)
    if len(labels) == 2:
        labels[1] = tr("{label} (positive)", label=labels[1])
    keys = [Key(label, colours.of_class(index), shape_of(index)) for index, label in enumerate(labels)]
    if dataset.classes and scene.fit:
        keys.append(Key(tr("misclassified"), colours.error, "ring"))
    if len(dataset.held_out) and not (stage.is_sampled and stage.has_still_points):
        keys.append(Key(tr("hollow: test row"), colours.points, "ring"))
    if scene.trained.solution:
        keys.append(Key(tr("normal equation"), colours.optimum, "dashes" if stage.has_still_points else "diamond"))
    if "network" in scene.family.plots and stage.kind == "curve" and not dataset.classes:
        keys.append(Key(tr("each unit's part, about the mean"), colours.of_class(1)))
    shown = scene.trained.tracks
    runs = run_keys([each for each in shown if each.path is not None or each.run.problem.predicts_like(scene.problem)])
    return [*runs, *keys]
