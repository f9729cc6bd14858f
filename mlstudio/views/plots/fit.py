"""The data and the model. Points can be added, moved, deleted and sprayed, and the model can be pulled about."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from mlstudio.families.fit import Fit
from mlstudio.families.pictures import Box, span
from mlstudio.families.pictures.hops import Hops
from mlstudio.families.pictures.sketch import sketch_of
from mlstudio.families.pictures.stage import Stage
from mlstudio.families.predictions import Prediction
from mlstudio.learn import Array
from mlstudio.model.scene import Scene
from mlstudio.text import paragraph, tr, tr_later, tr_n
from mlstudio.views import theme
from mlstudio.views.intents import Intents
from mlstudio.views.plots.canvas import Canvas
from mlstudio.views.plots.fit_painting import FitPainter, fit_keys
from mlstudio.views.plots.legend import Key
from mlstudio.views.plots.plot import Drag, Plot
from mlstudio.views.widgets import Caption, Choice, Watch, toggle

_SPRAY_PIXELS = 16


class Equation(Caption):
    """A click shows all the digits."""

    def __init__(self, refresh: Callable[[], object]) -> None:
        super().__init__(15, "accent", centred=True, most_lines=2)
        self.has_all_digits, self._refresh = False, refresh
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(tr("Click for fewer digits") if self.has_all_digits else tr("Click for all the digits"))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.has_all_digits = not self.has_all_digits
        self._refresh()


class FitPlot(Plot):
    name = "fit"
    accessible_name = tr_later("fit plot")

    def __init__(self, intents: Intents) -> None:
        self.kind = Choice(tr("What the data plot shows"), lambda choice: intents.show.emit(dict(choice)), 13)
        self.pickers = [
            Choice(tr("Feature across"), lambda name: intents.show.emit({"across": name}), 7),
            Choice(tr("Feature up"), lambda name: intents.show.emit({"up": name}), 7),
        ]
        self.pen = Choice(tr("Class of new points"), self._choose_class, 8)
        self.pen.setToolTip(tr("The class of the points that you add"))
        self.brush = toggle("", tr("Brush: drag to spray points"), lambda _: intents.refresh.emit(), "brush")
        tip = tr("Let clicks and drags on this plot change the table")
        self.editing = toggle(tr("Edit points"), tip, lambda _: intents.refresh.emit())
        super().__init__(intents, self.kind, *self.pickers, self.pen, self.brush, self.editing)
        self.equation = Equation(intents.refresh.emit)
        self.column.insertWidget(3, self.equation)
        self._new_class = ""
        self._subject, self._framing, self._options, self._model = Watch(), Watch(), Watch(), Watch()
        self._hops: Hops | None = None  # Those that the view holds. It keeps still during a drag.
        self._drawn_by_hand, self._occasion = False, Watch()
        self._is_held_for_drawing, self._rate = False, Watch()
        self._needs_start = False  # A result that has not been rewound is framed on the data alone.

    def _choose_class(self, label: object) -> None:
        self._new_class = str(label)

    def update_from(self, scene: Scene) -> None:
        stage, trained = scene.trained.stage, scene.trained
        self.title.setText(tr(scene.settings.mode.plot_title))
        self.equation.setVisible(scene.settings.mode.has_target and "equation" not in scene.restrictions.hidden)
        lines = scene.long_equation if self.equation.has_all_digits else scene.short_equation
        if len(lines) > 1:
            self.equation.setText(tr("Each class has its own score: see Result"))
        else:
            self.equation.setText(lines[0] if lines else "")
        if self._model.changed(scene.fit and scene.fit.design.term_names):
            self.equation.recount_lines()
        # On the user's own data, or before a class, a stray click must change nothing.
        is_guarded = scene.document.is_brought or theme.current().scale > 1
        if self._occasion.changed(scene.document, is_guarded, theme.current().scale):
            self.editing.setChecked(not is_guarded)
        if self._options.changed(stage, scene.restrictions, is_guarded, self.editing.isChecked()):
            can_edit = bool(stage and stage.has_still_points and "data" not in scene.restrictions.locked)
            self.editing.setVisible(is_guarded and can_edit)
            self._offer_options(scene, stage)
        if stage:
            labels, is_still = stage.labels, stage.has_still_points
            self.across.describe(labels[0], stage.across if is_still else None)
            self.up.describe(labels[1], stage.up if is_still and labels[1] == stage.up.name else None)
            self._frame(scene, stage)
            contents = tr_n(
                "{up} against {across} for {n:,} row.",
                "{up} against {across} for {n:,} rows.",
                len(stage.dataset.rows),
                up=labels[1],
                across=labels[0],
            )
            self.describe(paragraph([contents, self.equation.text()]))
        else:
            self.blank()
        self.say(self._note(stage) if stage else "", self._hint(scene))
        finished = trained.track.run.descent if trained.track and trained.track.verdict else None
        top = (
            scene.frame,
            scene.cursor,
            scene.glide,
            trained.rivals,
            trained.workspace,
            scene.display,
            scene.lit_rows.tobytes(),
            scene.hovered_unit,
        )
        backdrop = (finished, scene.settings.threshold) if scene.shows_steps_ahead else ()
        self.repaint_if(backdrop, top, ground=(stage, scene.density, bool(scene.run)))

    @property
    def picture_title(self) -> str:
        stage = self.scene and self.scene.trained.stage
        return stage.title if stage else self.title.text()

    def frame_for_picture(self) -> None:
        if self.scene and (stage := self.scene.trained.stage):
            self._needs_start = False
            self._frame(self.scene, stage)

    def keys(self, scene: Scene) -> list[Key]:
        return fit_keys(scene, scene.trained.stage) if scene.trained.stage else []

    def _offer_options(self, scene: Scene, stage: Stage | None) -> None:
        names = [feature.name for feature in stage.dataset.features] if stage else []
        shows_numbers = bool(stage and stage.dataset.settings.mode.predicts_numbers)
        can_draw = bool(stage and stage.can_add_points and "data" not in scene.restrictions.locked)
        can_draw &= self.editing.isChecked()
        self.kind.setVisible(shows_numbers)
        self.brush.setVisible(can_draw)
        self.pen.setVisible(can_draw and bool(stage and stage.is_classifying and stage.up is not stage.dataset.target))
        for picker, axis in zip(self.pickers, (stage.across, stage.up) if stage else (None, None), strict=True):
            picker.setVisible(not shows_numbers and len(names) > 2)
            picker.offer([(name, name) for name in names], axis and axis.name)
        if not stage:
            return
        along = [((("fit_view", "data"), ("across", name)), tr("Fit along {feature}", feature=name)) for name in names]
        others = [
            ((("fit_view", "actual"),), tr("Predicted vs actual")),
            ((("fit_view", "residuals"),), tr("Residuals")),
        ]
        chosen = (
            (("fit_view", "data"), ("across", stage.across.name))
            if stage.has_still_points
            else (("fit_view", stage.kind),)
        )
        self.kind.offer([*along, *others], chosen)
        labels = stage.paintable_classes if stage.is_classifying else ("",)
        if self._new_class not in labels:
            self._new_class = labels[0]
        self.pen.offer([(label, tr("add “{label}”", label=label)) for label in labels], self._new_class)

    def _frame(self, scene: Scene, stage: Stage) -> None:
        """The view stays as it is while the user draws in it, and afterwards until α changes."""
        is_new = self._subject.changed(stage.kind, stage.labels, stage.dataset.table.name, not len(stage.shown))
        settings = scene.trained.workspace.experiment.settings
        if self._rate.changed(settings.alpha):
            self._drawn_by_hand = False
            if self._is_held_for_drawing:
                self._is_held_for_drawing = False
                self.go_home()
        needs_model = not stage.has_still_points or settings.predict
        if not scene.is_dragging:
            self._hops = scene.hops if scene.hops and not scene.hops.is_explosive else None
        hops = self._hops.in_view(0) if self._hops else np.empty(0)
        self._needs_start = (self._needs_start and not is_new) or _shows_a_poor_fit(scene)
        box = stage.box_with_start if self._needs_start else stage.box
        has_changed = self._framing.changed(box, settings.predict, needs_model and scene.problem, hops.tobytes())
        if not (has_changed or is_new):
            return
        best = scene.problem.best_fit if scene.problem and not scene.restrictions.is_veiled else None
        known = [p for p in (scene.predictions_of(best) if best else scene.predictions) if isinstance(p, Prediction)]
        if not stage.has_still_points:
            box = _with_predictions(stage, box, best)
        if len(hops) and scene.fit and not stage.dataset.classes and hops.shape[1] == len(scene.fit.theta):
            box = sketch_of(stage, stage.box, scene.fit).holding(box, hops)
        places = [place for prediction in known if stage.has_still_points and (place := stage.place_of(prediction))]
        for x, y in places:
            dx, dy = box.width / 20, box.height / 12  # Room for the mark and its label.
            box = Box(*span(*box[:2], x - dx, x + dx, margin=0), *span(*box[2:], y - dy, y + dy, margin=0))
        is_drawing, self._drawn_by_hand = self._drawn_by_hand or self.view.is_dragging, False
        self._is_held_for_drawing |= is_drawing and not self.has_been_moved
        self.has_been_moved |= is_drawing
        self.frame_on(box, insist=is_new and not is_drawing)
        self._is_held_for_drawing &= self.has_been_moved

    def _note(self, stage: Stage) -> str:
        notes = []
        rows = len(stage.dataset.rows)
        if stage.is_sampled and stage.has_still_points:
            notes.append(
                tr_n("Density of {n:,} row; marks show a sample.", "Density of {n:,} rows; marks show a sample.", rows)
            )
        elif stage.is_sampled:
            notes.append(tr_n("A sample of {n:,} row.", "A sample of {n:,} rows.", rows))
        if stage.has_still_points and stage.hidden_features:
            is_clustering = stage.dataset.target is None
            notes.append(
                tr("Clusters use all features.") if is_clustering else tr("Other features are held at typical values.")
            )
        return paragraph(notes)

    def _hint(self, scene: Scene) -> str:
        if self.brush.isHidden():
            return ""
        if self._is_spraying:
            return tr("Drag to spray points.")
        if not scene.settings.mode.has_target:
            return tr("Click to add a point, right-click to delete. Drag a point or a centre.")
        if scene.fit and scene.fit.can_be_pulled:
            return tr("Click to add a point, right-click to delete. Drag a point or the line.")
        return tr("Click to add a point, right-click to delete. Drag a point.")

    def paint_ground(self, canvas: Canvas, scene: Scene) -> None:
        if stage := scene.trained.stage:
            self.paint_grid(canvas)
            FitPainter(canvas, scene, stage).ground()

    def paint_backdrop(self, canvas: Canvas, scene: Scene) -> None:
        if (stage := scene.trained.stage) and stage.has_still_points:
            FitPainter(canvas, scene, stage).backdrop()

    def paint_top(self, canvas: Canvas, scene: Scene) -> None:
        if stage := scene.trained.stage:
            FitPainter(canvas, scene, stage).top()

    @property
    def _is_spraying(self) -> bool:
        return self.brush.isChecked() and not self.brush.isHidden()

    def _row_at(self, scene: Scene, stage: Stage, x: float, y: float) -> int | None:
        """The table's row whose point is here. Only while the picture is of the table as it now stands."""
        if stage.dataset.table is not scene.workspace.experiment.table or (stage.is_sampled and stage.has_still_points):
            return None
        points = stage.across.values[stage.shown], stage.up.values[stage.shown]
        if not stage.has_still_points:
            if not scene.fit:
                return None
            points = sketch_of(stage, self.box, scene.fit).moving_points(scene.fit)
        place = self.nearest(*points, x, y)
        return None if place is None else int(stage.dataset.rows[stage.shown[place]])

    def grab_at(self, scene: Scene, x: float, y: float) -> Drag | None:
        stage = scene.trained.stage
        if not (stage and stage.has_still_points):
            return None
        if self._is_spraying:
            return lambda x, y: self._add(stage, *self._spray(x, y))
        if drag := self._grab_centre(scene, stage, x, y):
            return drag
        if self.editing.isChecked() and (row := self._row_at(scene, stage, x, y)) is not None:
            return lambda x, y: self._move(stage, row, x, y)
        return self._grab_model(scene, stage, x, y)

    def _grab_centre(self, scene: Scene, stage: Stage, x: float, y: float) -> Drag | None:
        sketch, frame = scene.problem and scene.problem.cluster_sketch(stage, self.box), scene.frame
        if not (sketch and frame):
            return None
        xs, ys = sketch.places(frame.theta[None])
        centre = self.nearest(xs[0], ys[0], x, y)
        if centre is None:
            return None
        return lambda x, y: self.intents.start_at.emit(sketch.moved(frame.theta, centre, *self.box.rounded(x, y)))

    def _grab_model(self, scene: Scene, stage: Stage, x: float, y: float) -> Drag | None:
        fit, threshold = scene.fit, scene.settings.threshold
        if fit is None or not fit.can_be_pulled:
            return None
        sketch, on_curve = sketch_of(stage, self.box, fit), stage.kind == "curve"
        outline = (sketch.curve_x, sketch.curve(fit)) if on_curve else sketch.boundary(fit, threshold).T
        if self.nearest(outline[0], outline[1], x, y) is None:
            return None
        return lambda to_x, to_y: self.intents.start_at.emit(
            sketch.pulled_to(fit, x if on_curve else to_x, to_y, threshold)
        )

    def click_at(self, scene: Scene, x: float, y: float, is_right: bool) -> None:
        if not (stage := scene.trained.stage):
            return
        row, is_editing = self._row_at(scene, stage, x, y), self.editing.isChecked()
        if is_editing and row is None and stage.can_add_points and not is_right:
            self._add(stage, *(self._spray(x, y) if self._is_spraying else (np.array([x]), np.array([y]))))
        elif is_editing and row is not None and is_right:
            self._drawn_by_hand = True
            self.intents.delete_rows.emit(np.array([row]))
        else:
            self.intents.select_rows.emit(np.array([] if row is None else [row], np.intp))

    @cached_property
    def _random(self) -> "np.random.Generator":
        return np.random.default_rng(0)

    def _spray(self, x: float, y: float) -> tuple[Array, Array]:
        spread = _SPRAY_PIXELS * np.array([self.box.width / self.view.width(), self.box.height / self.view.height()])
        xs, ys = self._random.normal((x, y), spread, (2, 2)).T
        return xs, ys

    def _add(self, stage: Stage, xs: Array, ys: Array) -> None:
        cells = [stage.cells_at(*self.box.rounded(x, y), self._new_class) for x, y in zip(xs, ys, strict=True)]
        self._drawn_by_hand = True
        self.intents.add_points.emit({name: [row[name] for row in cells] for name in cells[0]})

    def _move(self, stage: Stage, row: int, x: float, y: float) -> None:
        self.intents.move_point.emit(row, stage.cells_at(*self.box.rounded(x, y)))


def _with_predictions(stage: Stage, box: Box, best: Fit | None) -> Box:
    """Predictions can stray beyond the target's own range."""
    if best is None:
        return stage.box_with_start
    x, y = sketch_of(stage, box, best).moving_points(best)
    if stage.kind == "residuals":
        return Box(*span(*box[:2], *span(x), margin=0), *span(y, 0.0, margin=0.5))
    return Box(*box[:2], *span(*box[2:], *span(y), margin=0))


def _shows_a_poor_fit(scene: Scene) -> bool:
    """An earlier step, a run that ended badly, or other runs, which may have."""
    verdict = scene.trained.track and scene.trained.track.verdict
    return scene.cursor < scene.last or bool(scene.trained.rivals) or bool(verdict and verdict.tone != "good")
