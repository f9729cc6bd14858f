"""The cost at each step, with the best possible cost as a floor."""

from math import floor, log10

import numpy as np

from mlstudio.experiments.settings import Fix
from mlstudio.families.pictures import Box, span
from mlstudio.families.pictures.hops import FIRST_HOPS
from mlstudio.families.pictures.scale import EVEN, Scale
from mlstudio.learn import Array
from mlstudio.model.scene import Scene
from mlstudio.text import tr, tr_later
from mlstudio.text.notation import number
from mlstudio.views import theme
from mlstudio.views.intents import Intents
from mlstudio.views.plots.canvas import Canvas, Values
from mlstudio.views.plots.legend import Key
from mlstudio.views.plots.own_path import own_keys, paint_all_of_own, paint_own_path
from mlstudio.views.plots.plot import Drag, Plot
from mlstudio.views.plots.tracks import paint_ahead, paint_so_far, run_keys, tracks
from mlstudio.views.widgets import Watch, button, toggle


class CostPlot(Plot):
    name, accessible_name = "cost", tr_later("cost plot")

    def __init__(self, intents: Intents) -> None:
        self.log = toggle(
            tr("log"), tr("Show the cost on a logarithmic scale"), lambda on: intents.show.emit({"log_cost": on})
        )
        self.stop = button(
            tr("Stop there"), self._stop_early, tr("Stop at the step where the test rows cost least"), "fix"
        )
        super().__init__(intents, self.stop, self.log)
        self._is_log, self.steps_scale = False, EVEN
        self._framing, self._subject, self._spacing = Watch(), Watch(), Watch()

    def update_from(self, scene: Scene) -> None:
        track, frame, family = scene.trained.track, scene.frame, scene.family
        can_be_log = not track or float(track.steps.costs.min()) >= 0
        needs_log = bool(scene.hops and scene.hops.is_explosive)
        self._is_log = (scene.display.log_cost or needs_log) and can_be_log
        self.stop.setVisible(bool(_least_test(scene)) and "steps" not in scene.restrictions.locked)
        self.log.setChecked(self._is_log)
        self.log.setEnabled(can_be_log and not needs_log)
        has_numbers = "cost_numbers" not in scene.restrictions.hidden
        self.title.setText(f"{tr(family.cost_name)} = {number(frame.cost)}" if frame and has_numbers else tr("Cost"))
        if track and frame:
            if not scene.is_dragging and self._spacing.changed(
                scene.trained.milestones, scene.restrictions, self._is_log
            ):
                self.steps_scale = self._scale_for(scene)
            name = (
                tr("{axis} (log scale)", axis=tr(family.step_name)) if self.steps_scale.unit else tr(family.step_name)
            )
            self.across.describe(name, is_whole=True, scale=self.steps_scale)
            self.up.describe(family.cost_axis(scene.settings), is_log=self._is_log)
            box = self._contents(scene)
            # Axes that twitch with every move of a drag would hide what the drag does.
            if not (scene.is_dragging and box.is_near(self.box)) and self._framing.changed(box):
                self.frame_on(box, insist=self._subject.changed(track.run.descent, self._is_log, self.steps_scale))
            first, now = number(track.steps.costs[0]), number(frame.cost)
            self.describe(
                tr("The cost starts at {first} and is {now} now.", first=first, now=now) if has_numbers else ""
            )
        else:
            self.blank()
        has_one_loss = len({(each.run.settings.loss, each.run.settings.cost) for each in scene.trained.tracks}) < 2
        self.say(
            ""
            if has_one_loss
            else tr("These runs measure cost in different ways, so their heights cannot be compared.")
        )
        backdrop = (
            scene.trained.milestones,
            scene.shows_steps_ahead,
            self._is_log,
            scene.restrictions,
            scene.test_costs,
            _least_test(scene),
            scene.hides_future,
            scene.own_path,
        )
        self.repaint_if(backdrop, (frame, scene.cursor, scene.glide))

    def _stop_early(self) -> None:
        if self.scene and (least := _least_test(self.scene)):
            changes = {"steps": least[0], "to_the_end": False, "has_stopped_early": True}
            self.intents.apply_fix.emit(Fix(tr("Stop early"), changes))

    def _height(self, costs: Values) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(np.log10(np.maximum(costs, 1e-300)) if self._is_log else costs)

    def _points(self, steps: Values, costs: Values) -> Array:
        return np.column_stack([self.steps_scale.place(np.asarray(steps)), self._height(costs)])

    def _scale_for(self, scene: Scene) -> Scale:
        """Logarithmic, if evenly spaced steps would press half of some run's change against the left edge."""
        if scene.restrictions.is_veiled:
            return EVEN
        box, halfways = self._contents(scene), []
        for track in scene.trained.tracks:
            moves = np.abs(np.diff(self._height(track.steps.costs).clip(box.bottom, box.top))).cumsum()
            if len(moves) and moves[-1] > 0.05 * box.height:
                halfways.append(track.steps.numbers[1 + moves.searchsorted(moves[-1] / 2)])
        soonest = min([*halfways, FIRST_HOPS if scene.hops else np.inf])
        if scene.last < max(6 * soonest, 20):
            return EVEN
        return Scale(10 ** (floor(2 * log10(max(soonest / 3, 1))) / 2) if soonest > 1 else 0.3)

    def _contents(self, scene: Scene) -> Box:
        """Room for every run. It grows by doubling, so the axes mostly hold still."""
        track, shown = scene.trained.track, [each for each, _ in tracks(scene)]
        assert track
        width = max(scene.last, 1)
        costs = [track.steps.costs, *(each.steps.costs[:1] for each in shown)]
        if not self._is_log and track.verdict and track.verdict.status == "diverged":
            # The last steps are so large that they would flatten all the others.
            costs[0] = costs[0].clip(max=(3 if len(shown) > 1 else 30) * abs(costs[0][0]) or np.inf)
        if scene.restrictions.is_veiled:
            width, costs = 10, [track.steps.costs[: track.steps.place(scene.cursor) + 1], np.zeros(1)]
        elif not scene.trained.is_finished:
            width = 1 << width.bit_length()
        while width < scene.cursor:
            width *= 2
        if (best := track.run.problem.best_cost) is not None:
            costs.append(np.array([best]))
        elif scene.dataset and not scene.restrictions.is_veiled:  # Another start may get far lower than this one.
            costs.append(np.array([np.nanmin(each.steps.costs) for each in shown]))
        if scene.test_costs:
            costs.append(scene.test_costs.costs.clip(max=3 * costs[0].max()))
        if own := scene.own_path:
            width = max(width, int(own.steps[-1]))
            costs.append(own.costs[np.isfinite(own.costs)].clip(max=3 * abs(costs[0]).max()))
        known = np.concatenate(costs)
        right = float(self.steps_scale.place(width))
        heights = self._height(known[known > 0] if self._is_log else known)
        return Box(-0.02 * right, 1.02 * right, *span(heights, margin=0.1))

    def paint_backdrop(self, canvas: Canvas, scene: Scene) -> None:
        best = scene.run.problem.best_cost if scene.run else None
        if best is not None and (best or not self._is_log):
            canvas.line(list(canvas.box[:2]), float(self._height(best)), canvas.theme.optimum, 1.5, dashed=True)
        if own := scene.own_path:
            paint_all_of_own(canvas, self._points(own.steps, own.costs))
        for track, _ in tracks(scene):
            paint_ahead(canvas, scene, track, self._points(track.steps.numbers, track.steps.costs))
        if scene.test_costs and not scene.hides_future:
            x, y = self._points(scene.test_costs.steps, scene.test_costs.costs).T
            canvas.line(x, y, canvas.theme.error, 1.6)
        if least := _least_test(scene):
            x, y = self._points([least[0]], [least[1]]).T
            canvas.line(x, list(canvas.box[2:]), canvas.theme.error, 1, dashed=True)
            canvas.marks(x, y, canvas.theme.error, "diamond", 11)

    def keys(self, scene: Scene) -> list[Key]:
        keys, colours = run_keys(list(scene.trained.tracks)), theme.current()
        if scene.dataset and len(scene.dataset.held_out):
            keys = [*(keys or [Key(tr("training rows"), colours.accent)]), Key(tr("test rows"), colours.error)]
        if least := _least_test(scene):
            keys.append(Key(tr("least at step {step:,}", step=least[0]), colours.error, "diamond"))
        if scene.run and (best := scene.run.problem.best_cost) is not None:
            is_held = "cost_numbers" in scene.restrictions.hidden
            name = tr("best possible") if is_held else tr("best possible {cost}", cost=number(best))
            keys.append(Key(name, colours.optimum, "dashes"))
        return keys + own_keys(scene.own_path)

    def paint_top(self, canvas: Canvas, scene: Scene) -> None:
        if scene.test_costs and scene.hides_future and not scene.restrictions.is_veiled:
            x, y = self._points(scene.test_costs.steps, scene.test_costs.costs)[
                scene.test_costs.steps <= scene.cursor
            ].T
            canvas.line(x, y, canvas.theme.error, 1.6)
        for track, _ in tracks(scene):
            frame, points = scene.frame_of(track), self._points(track.steps.numbers, track.steps.costs)
            paint_so_far(canvas, scene, track, points, self._points([frame.step], [frame.cost])[0])
        if own := scene.own_path:
            paint_own_path(canvas, own, self._points(own.steps, own.costs), scene.cursor)

    def grab_at(self, scene: Scene, x: float, y: float) -> Drag | None:
        if scene.frame is None:
            return None
        ball_x, ball_y = self._points([scene.frame.step], [scene.frame.cost]).T
        return None if self.nearest(ball_x, ball_y, x, y) is None else lambda x, y: self.click_at(scene, x, y, False)

    def click_at(self, scene: Scene, x: float, y: float, is_right: bool) -> None:
        self.intents.seek.emit(round(min(max(float(self.steps_scale.value(x)), 0), scene.last)))


def _least_test(scene: Scene) -> tuple[int, float] | None:
    """Of this very run: while a new one is worked out, the old one's curve may still be on show."""
    curve, is_current = scene.test_costs, scene.trained.workspace == scene.workspace
    is_known = curve and is_current and scene.trained.track and curve.steps[-1] == scene.trained.track.last
    return curve.least if curve and is_known and not scene.hides_future else None
