"""The cost over the parameters, seen from above as contours. With one parameter, a curve and its tangent."""

from functools import partial

import numpy as np

from mlstudio.families.pictures.landscape import Landscape
from mlstudio.learn import Array
from mlstudio.model.scene import Scene
from mlstudio.model.training import Track
from mlstudio.text import paragraph, tr, tr_later
from mlstudio.text.notation import number, numbers
from mlstudio.views import theme
from mlstudio.views.intents import Intents
from mlstudio.views.plots.arcs import Bow
from mlstudio.views.plots.canvas import Canvas
from mlstudio.views.plots.contours import paint_filled, paint_meeting, paint_values
from mlstudio.views.plots.cost_views import ViewSwitch, axis_names, axis_titles, slice_notes
from mlstudio.views.plots.legend import Key
from mlstudio.views.plots.own_path import own_keys, paint_all_of_own, paint_own_path, with_own_parting
from mlstudio.views.plots.plot import Drag, Plot
from mlstudio.views.plots.tracks import as_drawn, paint_ahead, paint_so_far, path_keys, tracks
from mlstudio.views.widgets import ShortChoice, Watch, toggle

_ROUND_THE_STAR = np.array([(0, 0), *((x, y) for x in (-24, 0, 24) for y in (-18, 18))])  # In pixels.


class LandscapePlot(Plot):
    name, accessible_name = "contour", tr_later("contour plot")

    def __init__(self, intents: Intents) -> None:
        self.pickers = [
            ShortChoice(name, partial(self._pick, side))
            for side, name in enumerate((tr("Parameter across"), tr("Parameter up")))
        ]
        self.switch = ViewSwitch(intents)
        tip = tr("Draw the data's contours and the penalty's shape apart. They touch at the optimum.")
        self.shape = toggle("◇", tip, lambda on: intents.show.emit({"penalty_shape": on}))
        self.shape.setAccessibleName(tip)
        super().__init__(intents, *self.pickers, self.shape, self.switch)
        self._subject, self._framing, self._hops, self._names = Watch(), Watch(), Watch(), Watch()

    def _pick(self, side: int, index: int) -> None:
        if self.scene and (landscape := self.scene.trained.landscape):
            pair = list(landscape.pair)
            if pair[1 - side] == index:
                pair.reverse()
            pair[side] = index
            self.intents.show.emit({"pair": tuple(pair)})

    def update_from(self, scene: Scene) -> None:
        landscape, run, frame = scene.trained.landscape, scene.run, scene.frame
        size = landscape.size if landscape else 0
        self.switch.draw(scene, self.name)
        self.shape.setVisible(bool(landscape and landscape.has_penalty))
        self.shape.setChecked(scene.display.penalty_shape)
        if scene.contours and scene.contours.is_rough:
            self.title.setText(tr("Rough contours"))
        else:
            self.title.setText(tr("The curve and its tangent") if size == 1 else tr("Contours"))
        for picker in self.pickers:
            picker.setVisible(size > 2 and self.width() > 370 * theme.current().scale)
        if landscape and run and frame:
            self._label(scene, landscape)
            self._frame(scene, landscape)
            place = numbers(frame.theta[landscape.pair].tolist(), 4)
            self.describe(tr("The cost over the parameters, with descent's path, now at {place}.", place=place))
        else:
            self.blank()
            self._names.forget()
        hint = tr("Click to choose a start.") if landscape and "start" not in scene.restrictions.locked else ""
        self.say(paragraph(self._notes(scene, landscape)) if landscape else "", hint)
        backdrop = (
            scene.shows_steps_ahead,
            scene.trained.milestones,
            run and run.settings.start,
            scene.trained.solution,
            scene.own_path,
        )
        self.repaint_if(
            backdrop, (frame, scene.cursor, scene.glide, scene.restrictions), ground=(landscape, scene.contours)
        )

    def _label(self, scene: Scene, landscape: Landscape) -> None:
        if self._names.changed(landscape, scene.display.use_w_and_b, theme.current()):
            names, titles = axis_names(scene, landscape), axis_titles(scene, landscape)
            self.across.describe(titles[0])
            if landscape.size > 1:
                self.up.describe(titles[1])
            else:
                self.up.describe(scene.family.cost_axis(scene.settings))
            for picker, index in zip(self.pickers, landscape.pair, strict=False):
                picker.offer(list(enumerate(names)), index)

    def _frame(self, scene: Scene, landscape: Landscape) -> None:
        run = scene.run
        assert run
        start = run.kept_frame(0).theta[landscape.pair]
        is_start_hidden = not self.box.holds(start[0], start[-1] if landscape.size > 1 else self.box.top)
        waits_for_end = scene.dataset is not None and landscape.optimum is None
        key = (landscape, waits_for_end and scene.trained.track and scene.trained.track.verdict is None)
        if scene.is_dragging:
            return
        hops = with_own_parting(scene.hops_in_view, scene.own_path)
        is_new, has_other_hops = self._subject.changed(*key), self._hops.changed(hops is not None and hops.tobytes())
        if (self._framing.changed(run.settings.start) and is_start_hidden) or is_new:
            self.frame_on(*landscape.framing(run, hops))
        elif has_other_hops:
            self.frame_on(*landscape.framing(run, hops), insist=False)

    def keys(self, scene: Scene) -> list[Key]:
        keys, colours, own = path_keys(scene), theme.current(), scene.own_path
        if scene.contours and scene.contours.meeting:
            keys += [Key(tr("equal cost of the data alone"), colours.ink), Key(tr("equal penalty"), colours.optimum)]
        return keys + own_keys(own if own and own.thetas is not None else None)

    def _notes(self, scene: Scene, landscape: Landscape) -> list[str]:
        notes = slice_notes(scene, landscape)
        if landscape.size > 1 and not self.view.state["aspectLocked"] and not (scene.hops and scene.hops.is_explosive):
            notes.append(tr("Unequal axes: steps will not look perpendicular to the contours."))
        return notes

    def _points(self, landscape: Landscape, track: Track) -> Array:
        assert track.path is not None
        return track.path[:, landscape.pair] if landscape.size > 1 else np.column_stack([track.path, track.steps.costs])

    def paint_ground(self, canvas: Canvas, scene: Scene) -> None:
        landscape = scene.trained.landscape
        if landscape and landscape.size == 1:
            self.paint_grid(canvas)
            canvas.line(*landscape.curve(*canvas.box[:2]), canvas.theme.points, 2)
        elif scene.contours:
            paint_filled(canvas, scene.contours)
            if scene.contours.meeting:
                paint_meeting(canvas, scene.contours.meeting)

    def paint_backdrop(self, canvas: Canvas, scene: Scene) -> None:
        landscape, colours = scene.trained.landscape, canvas.theme
        if landscape is None:
            return
        paths = {track: self._points(landscape, track) for track, _ in tracks(scene) if track.path is not None}
        if scene.contours and not scene.contours.is_rough and paths:
            busy = [_with_midpoints(as_drawn(canvas, *path, Bow.SIDEWAYS)[:150]) for path in paths.items()]
            if landscape.optimum is not None:  # Its star and its name.
                busy.append(canvas.values(canvas.pixels(*landscape.optimum) + _ROUND_THE_STAR * colours.scale))
            paint_values(canvas, scene.contours, np.vstack(busy))
        if (own := scene.own_path) and own.thetas is not None:
            paint_all_of_own(canvas, own.in_plane(landscape.pair))
        for track, points in paths.items():
            paint_ahead(canvas, scene, track, points, _bow(landscape))
        if landscape.optimum is not None:
            x, y = [*landscape.optimum, landscape.problem.best_cost or 0.0][:2]
            canvas.marks(x, y, colours.optimum, "star", 17)
            is_from_above = scene.run and landscape.size > 1 and scene.run.kept_frame(0).theta[landscape.pair[1]] > y
            name = tr("normal equation") if scene.trained.solution else tr("optimum")
            if not (scene.hops or landscape.parts_penalty or len(paths) > 2):
                canvas.text(x, y, name, colours.optimum, 0, 24 if is_from_above else -14)

    def paint_top(self, canvas: Canvas, scene: Scene) -> None:
        landscape, frame, current = scene.trained.landscape, scene.frame, scene.trained.track
        if not (landscape and frame and current):
            return
        start = self._points(landscape, current)[0]
        canvas.marks(start[0], start[1], canvas.theme.accent, size=17, hollow=True)
        slope, (x, y) = frame.gradient[landscape.pair], [*frame.theta[landscape.pair], frame.cost][:2]
        if landscape.size == 1:
            reach = np.array([-1, 1]) * canvas.box.width / 6
            canvas.line(x + reach, y + slope[0] * reach, canvas.theme.error, 1.6)
            if "slope" not in scene.restrictions.hidden:
                canvas.text(x, y, tr("slope {slope}", slope=number(slope[0], 3)), canvas.theme.error, 14, 16)
        elif not scene.glide and not (
            current.verdict and current.verdict.status == "converged" and frame.step == current.last
        ):
            length = 46.0
            if landscape.optimum is not None:  # An arrow that reached past the optimum would mislead.
                gap = canvas.pixels(x, y) - canvas.pixels(landscape.optimum[0], landscape.optimum[1])
                length = min(length, float(np.hypot(*gap[0])) / canvas.theme.scale)
            canvas.arrow(x, y, (-float(slope[0]), -float(slope[1])), canvas.theme.ink, length, "−∇J")
        canvas.outlines_paths = landscape.size > 1
        for track, _ in tracks(scene):
            if track.path is not None:
                now = np.array([*scene.theta_of(track)[landscape.pair], scene.frame_of(track).cost][:2])
                paint_so_far(canvas, scene, track, self._points(landscape, track), now, _bow(landscape))
        if (own := scene.own_path) and own.thetas is not None:
            paint_own_path(canvas, own, own.in_plane(landscape.pair), scene.cursor)

    def grab_at(self, scene: Scene, x: float, y: float) -> Drag | None:
        landscape, track = scene.trained.landscape, scene.trained.track
        if not (landscape and track):
            return None
        start = self._points(landscape, track)[0]
        is_near = self.nearest(start[0], start[1], x, y) is not None
        return (lambda x, y: self.click_at(scene, x, y, False)) if is_near else None

    def click_at(self, scene: Scene, x: float, y: float, is_right: bool) -> None:
        landscape = scene.trained.landscape
        if landscape and scene.run and not is_right:
            self.intents.start_at.emit(landscape.with_pair_at(scene.run.kept_frame(0).theta, *self.box.rounded(x, y)))


def _with_midpoints(points: Array) -> Array:
    return np.vstack([points, (points[1:] + points[:-1]) / 2])


def _bow(landscape: Landscape) -> Bow:
    return Bow.SIDEWAYS if landscape.size > 1 else Bow.UP
