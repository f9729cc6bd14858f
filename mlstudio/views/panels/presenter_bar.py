"""What stands above the plots in full screen: the slide's title, α, and the few controls that this set-up is about."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QMenu, QToolButton, QVBoxLayout, QWidget

from mlstudio.experiments.settings import Settings, label_of
from mlstudio.model.scene import Scene
from mlstudio.text import tr
from mlstudio.text.notation import number
from mlstudio.views.intents import Intents
from mlstudio.views.panels.fields import Field
from mlstudio.views.panels.sidebar import all_sections
from mlstudio.views.panels.sliders import RateControl
from mlstudio.views.widgets import Caption, Tool, Watch, label, row

# In order of their claim to the room.
_OFFERED = (
    "formula",
    "k",
    "activation",
    "scaling",
    "degree",
    "l2",
    "l1",
    "optimiser",
    "loss",
    "decay",
    "beta",
    "batch_size",
    "threshold",
    "seed",
)
_ALWAYS = ("formula", "k")
_RATE_WIDTH, _CONTROL_WIDTH = 420, 270


class PresenterBar(QWidget):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents, self._watch, self._subject = intents, Watch(), Watch()
        self._wanted: list[str] = []  # A control stays once it has appeared, until the next set-up.
        self.title, self.place = Caption(17, "ink", bold=True), label()
        self.previous = Tool(tr("Previous slide (Page Up)"), partial(intents.turn_slide.emit, -1), "back")
        self.next = Tool(tr("Next slide (Page Down)"), partial(intents.turn_slide.emit, 1), "forward")
        self.more = Tool(tr("Bring up another control"), lambda: None, text=tr("Controls"))
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.more.setMenu(QMenu(self.more))
        leave = Tool(tr("Leave full screen (Esc)"), intents.stop_presenting.emit, "close")

        # The sidebar's own controls, laid out in a row.
        self._sections = all_sections(intents)
        for section in self._sections:
            section.setParent(self)
            section.hide()
        self.fields = [field for section in self._sections for field in section.fields if field.name in _OFFERED]
        self.alpha, self.rate = Caption(24, "accent", bold=True), RateControl(intents, has_entry=False)
        self.alpha.setFixedWidth(230)
        self.rate.setFixedWidth(_RATE_WIDTH - 230)
        for field in self.fields:
            field.line.setMaximumWidth(_CONTROL_WIDTH + 60)
            for choice in field.line.findChildren(QComboBox):
                choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            if field.name == "scaling":  # “Method” says little without its section's heading.
                field.caption.setText(label_of(field.name).capitalize())
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 4, 0, 0)
        column.setSpacing(0)
        column.addLayout(row(self.title, self.previous, self.place, self.next, self.more, leave))
        column.addLayout(row(self.alpha, self.rate, *(field.line for field in self.fields), None, spacing=22))
        column.setAlignment(Qt.AlignmentFlag.AlignTop)
        intents.refresh.connect(self._watch.forget)

    def draw(self, scene: Scene) -> None:
        if not self._watch.changed(scene.workspace, scene.run, scene.restrictions):
            return
        workspace = scene.workspace
        shown = workspace.slide if workspace.is_on_its_slides_table else None
        self.title.setText(workspace.experiment.name if shown is None else workspace.slides[shown].title)
        self.place.setText("" if shown is None else f"{shown + 1} / {len(workspace.slides)}")
        for widget in (self.previous, self.place, self.next):
            widget.setVisible(bool(workspace.slides))

        has_rate = "alpha" in scene.family.settings - scene.restrictions.hidden
        alpha = scene.settings.alpha or (scene.run and scene.run.alpha)
        self.alpha.setText(f"α = {number(alpha, 4)}" if alpha else "")
        self.alpha.setVisible(has_rate)
        self.rate.setVisible(has_rate and "alpha" not in scene.restrictions.locked)
        self.rate.draw(scene)
        self._show_controls(scene, room=(self.width() - _RATE_WIDTH * has_rate) // _CONTROL_WIDTH)

    def _show_controls(self, scene: Scene, room: int) -> None:
        absent, usable = scene.restrictions.hidden | scene.restrictions.locked, dict[str, Field]()
        for field in self.fields:
            if field.name in scene.family.settings - absent and field.applies(scene):
                usable.setdefault(field.name, field)
        if self._subject.changed(scene.workspace.slide, scene.workspace.experiment.name, scene.restrictions):
            self._wanted = []
        needed = {*_ALWAYS, *scene.settings.differences(Settings())}
        if scene.restrictions.locked:  # A lesson has left only what its task is about.
            needed |= usable.keys()
        self._wanted += [name for name in _OFFERED if name in needed and name not in self._wanted]
        shown = [usable[name] for name in self._wanted if name in usable][:room]
        for field in self.fields:
            field.line.setVisible(field in shown)
        for field in shown:
            field.show(scene)
        menu = self.more.menu()
        menu.clear()
        for name, field in usable.items():
            if field not in shown:
                menu.addAction(label_of(name), partial(self._bring_up, name))
        self.more.setVisible(not menu.isEmpty())

    def _bring_up(self, name: str) -> None:
        self._wanted = [name, *(other for other in self._wanted if other != name)]
        self._intents.refresh.emit()
