"""The Slides menu, and moving through the slides."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from mlstudio.controllers.documents import Documents
from mlstudio.errors import InputError
from mlstudio.model import slides
from mlstudio.model.project import Project
from mlstudio.model.workspace import Workspace
from mlstudio.text import tr
from mlstudio.views import dialogs
from mlstudio.views.widgets import as_button_text


class SlideShow(QObject):
    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self._documents, self._studio, window = documents, documents.studio, documents.window
        self.menu, add = window.menus["slides"], partial(window.add_action, "slides")
        self.add = add(tr("&Add this set-up as a slide…"), self._add, "Ctrl+Shift+N")
        self.update = add(tr("&Update the slide to this set-up"), self._update)
        self.rename = add(tr("&Rename the slide…"), self._rename)
        self.earlier = add(tr("Move it &earlier"), partial(self._move, -1))
        self.later = add(tr("Move it &later"), partial(self._move, 1))
        self.remove = add(tr("&Delete it"), partial(self._change, slides.removed, tr("Delete a slide")))
        self.menu.addSeparator()
        self.present = add(tr("Present from the &first slide"), self._present, "Shift+F5")
        self.next = add(tr("&Next slide\tPgDown"), partial(self.turn, 1))
        self.previous = add(tr("&Previous slide\tPgUp"), partial(self.turn, -1))
        self.menu.addSeparator()
        self._listed: list[QAction] = []
        self.menu.aboutToShow.connect(self._list)
        self._studio.intents.turn_slide.connect(self.turn)
        self._studio.changed.connect(self._offer_to_present)
        self._offer_to_present()

    def _offer_to_present(self) -> None:
        self.present.setEnabled(bool(self._studio.workspace.slides))

    def _present(self) -> None:
        def begin() -> None:
            if self._studio.workspace.slides:
                self.show(0, then=self._studio.intents.start_presenting.emit)

        self._documents.once_edited(begin)

    def turn(self, by: int) -> None:
        self._studio.window.setFocus()  # Or Space would go to a box of the slide before.

        def go() -> None:
            workspace = self._studio.workspace
            place = 0 if workspace.slide is None else workspace.slide + by
            if workspace.slide is not None and not workspace.is_on_its_slides_table and by < 0:
                place = workspace.slide  # Back from a detour.
            if 0 <= place < len(workspace.slides):
                self.show(place)

        self._studio.edits.when_empty(go)

    def show(self, place: int, *, then: Callable[[], object] = lambda: None) -> None:
        wanted = self._studio.workspace.slides[place]

        def go() -> None:
            workspace = self._studio.workspace
            # The question before this may have added a slide ahead of it.
            now = next(at for at, slide in enumerate(workspace.slides) if slide is wanted)
            self._studio.document.source = None
            self._studio.turn_to(Project(slides.showing(workspace, now), wanted.display), tr("Go to a slide"))
            then()

        self._documents.once_set_up_is_safe(go)

    def _add(self) -> None:
        def add() -> None:
            studio = self._studio
            if self._documents.waiting:
                studio.intents.tell.emit(tr("Close the lesson first: its set-ups are not saved in a project."))
            elif title := dialogs.ask_for_text(
                studio.window, tr("The slide's title"), studio.workspace.experiment.name
            ):
                try:
                    studio.commit(slides.added(studio.workspace, title, studio.slide_display), tr("Add a slide"))
                except InputError as error:
                    studio.complain(error)

        self._documents.once_edited(add)

    def _update(self) -> None:
        self._change(partial(slides.updated, display=self._studio.slide_display), tr("Update a slide"))

    def _rename(self) -> None:
        workspace = self._studio.workspace
        assert workspace.slide is not None
        old = workspace.slides[workspace.slide].title
        if title := dialogs.ask_for_text(self._studio.window, tr("The slide's title"), old):
            self._change(partial(slides.renamed, title=title), tr("Rename a slide"))

    def _move(self, by: int) -> None:
        self._change(lambda workspace, place: slides.moved(workspace, place, place + by), tr("Move a slide"))

    def _change(self, change: Callable[[Workspace, int], Workspace], title: str) -> None:
        def commit() -> None:
            workspace = self._studio.workspace
            if workspace.slide is not None:
                self._studio.commit(change(workspace, workspace.slide), title)

        self._documents.once_edited(commit)

    def _list(self) -> None:
        shown, titles = self._studio.workspace.slide, [slide.title for slide in self._studio.workspace.slides]
        for action in (self.update, self.rename, self.remove):
            action.setEnabled(shown is not None)
        self.earlier.setEnabled(bool(shown))
        self.previous.setEnabled(bool(shown))
        self.later.setEnabled(shown is not None and shown + 1 < len(titles))
        self.next.setEnabled(self.later.isEnabled() if shown is not None else bool(titles))
        for action in self._listed:
            self.menu.removeAction(action)
            action.deleteLater()
        self._listed = []
        for place, title in enumerate(titles):
            action = self.menu.addAction(as_button_text(f"{place + 1}.  {title}"), partial(self.show, place))
            action.setCheckable(True)
            action.setChecked(place == shown)
            self._listed.append(action)
