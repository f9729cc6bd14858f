"""Reports and hand-ins. Their plots are drawn in a window that is never shown, so all come out light and one size."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage

from mlstudio.controllers.documents import Documents
from mlstudio.controllers.hidden_studio import HiddenWork
from mlstudio.engine.judges.base import STEP_LIMIT
from mlstudio.export.report import Picture, Snapshot, write_hand_in, write_report
from mlstudio.lessons.progress import MAX_NAME
from mlstudio.lessons.sitting import Sitting, workspace_for
from mlstudio.model.project import Project
from mlstudio.model.scene import Scene
from mlstudio.model.sweeps import Swept
from mlstudio.text import tr, tr_n
from mlstudio.text.notation import listing
from mlstudio.views import dialogs, theme
from mlstudio.views.lessons import lesson_dialogs
from mlstudio.views.pictures import as_png, image_of

_PLOT_SIZE = (380, 330)
_Shot = tuple[Scene, list[tuple[QImage, str]]]
_Write = Callable[[dict[int, Snapshot]], None]


class Reports(QObject):
    def __init__(self, documents: Documents) -> None:
        super().__init__(documents)
        self._documents, self._window, self._name = documents, documents.window, ""
        self._work = HiddenWork(documents.studio)

    @property
    def is_busy(self) -> bool:
        return self._work.is_busy

    def report(self) -> None:
        self._documents.once_edited(self._report)

    def _report(self) -> None:
        studio = self._documents.studio
        if studio.restrictions.holds_answer:
            studio.intents.tell.emit(tr("A report would give an answer away, so finish the lesson's tasks first."))
            return
        if (step := self._documents.ask_which_step(tr("Which model should the report show?"))) is None:
            return
        project = replace(studio.project, cursor=step)
        name = lesson_dialogs.ask_name(self._window, tr("Your name, for the report (it may be left empty)"), self._name)
        if name is None:
            return
        self._name = name = name[:MAX_NAME]
        if path := self._choose_page(tr("Save a report"), self._documents.suggest(".html")):
            self._make(path, {0: project}, lambda shots: write_report(path, name, shots[0]), studio.slow_parts.swept)

    def hand_in(self, sitting: Sitting, named: Callable[[str], None]) -> None:
        lesson = sitting.lesson
        left = [str(number) for number, is_finished in enumerate(sitting.finished, 1) if not is_finished]
        question = tr("Your name, as your lecturer knows it:")
        if left:
            warning = tr_n(
                "Task {tasks} is not finished.", "Tasks {tasks} are not finished.", len(left), tasks=listing(left)
            )
            question = f"{warning}\n\n{question}"
        name: str | None = ""
        while name == "":
            name = lesson_dialogs.ask_name(self._window, question, sitting.progress.name or sitting.progress.student)
        if name is None:
            return
        named(name := name[:MAX_NAME])
        suggestion = self._documents.folder / (re.sub(r"\W+", " ", f"{name} {lesson.heading}").strip()[:100] + ".html")
        if not (path := self._choose_page(tr("Save the hand-in"), suggestion)):
            return
        projects: dict[int, Project] = {}
        for place, (task, is_finished) in enumerate(zip(lesson.tasks, sitting.finished, strict=True)):
            workspace = workspace_for(task, sitting.progress.record(task.title), as_solved=True)
            may_be_shown = is_finished and not sitting.at(place).holds_anothers_answer
            if may_be_shown and all(project.workspace != workspace for project in projects.values()):
                projects[place] = Project(workspace, task.display, STEP_LIMIT)
        progress = sitting.but(name=name).progress
        self._make(path, projects, lambda shots: write_hand_in(path, lesson, progress, shots))

    def stop(self) -> None:
        self._work.stop()

    def _choose_page(self, title: str, suggestion: Path) -> Path | None:
        return dialogs.choose_to_save(self._window, title, suggestion, {".html": tr("Web page")})

    def _make(self, path: Path, projects: Mapping[int, Project], write: _Write, swept: Swept | None = None) -> None:
        self._work.start(self._photograph(path, projects, write, swept))

    def _photograph(
        self, path: Path, projects: Mapping[int, Project], write: _Write, swept: Swept | None
    ) -> Iterator[None]:
        """Yields whenever the hidden studio needs time, or the window a turn."""
        shots: dict[int, _Shot] = {}
        for done, (place, project) in enumerate(projects.items()):
            self._window.notice.show_progress(tr("Drawing the plots…"), done / len(projects))
            studio = self._work.studio(project.workspace)
            if not done:
                studio.window.setFixedSize(1000, 900)
                yield
                studio.window.show()
            studio.load(project, studio.document)
            studio.slow_parts.swept = swept
            yield
            for plot in studio.window.board.shown:
                plot.setFixedSize(*_PLOT_SIZE)
            yield
            for plot in studio.window.board.shown:
                plot.go_home()
            images = []
            for plot in studio.window.board.shown:
                yield
                with theme.using(theme.LIGHT):
                    studio.draw()
                    images.append((image_of(plot), plot.surface.accessibleDescription()))
            assert studio.scene
            shots[place] = (studio.scene, images)

        def finish() -> None:
            write({place: _snapshot(*shot) for place, shot in shots.items()})

        told = tr("Saved {name}. It opens in any browser.", name=path.name)
        tell = self._documents.studio.intents.tell
        self._documents.tasks.run(
            f"save {path}", tr("Saving {name}…", name=path.name), finish, lambda _: tell.emit(told)
        )


def _snapshot(scene: Scene, images: list[tuple[QImage, str]]) -> Snapshot:
    return Snapshot(scene, [Picture(as_png(image), description) for image, description in images])
