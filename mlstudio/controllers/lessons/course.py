"""Taking a lesson: each thing that the student does in the panel becomes a new Sitting."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from mlstudio.controllers.documents import Documents
from mlstudio.controllers.lessons.progress_store import ProgressStore
from mlstudio.controllers.lessons.task_setup import TaskSetup
from mlstudio.errors import InputError
from mlstudio.experiments.experiment import Experiment
from mlstudio.lessons import SUFFIX
from mlstudio.lessons.catalogue import Listed, catalogue
from mlstudio.lessons.judging import Diagnosis, GoalState, diagnose, judge_goal, typed_values
from mlstudio.lessons.lesson import Lesson, bundled, open_lesson
from mlstudio.lessons.progress import MAX_NAME, Progress, plain_id
from mlstudio.lessons.sitting import Sitting
from mlstudio.lessons.task import Task
from mlstudio.text import tr, tr_n
from mlstudio.text.notation import listing
from mlstudio.views import dialogs
from mlstudio.views.lessons import lesson_dialogs
from mlstudio.views.lessons.panel import LessonPanel
from mlstudio.views.lessons.task import LessonIntents
from mlstudio.views.widgets import Watch

HandIn = Callable[[Sitting, Callable[[str], None]], None]  # Calls back with the name that the student gave.


class Course(QObject):
    def __init__(self, documents: Documents, hand_in: HandIn) -> None:
        super().__init__(documents)
        self._documents, self._studio, self._hand_in = documents, documents.studio, hand_in
        self.sitting: Sitting | None = None
        self._path: Path | None = None
        self._unchecked = ""  # Typed before a change of language.
        self.student = ""  # Asked for in each window, because many may share one login.
        self.store, self.intents = ProgressStore(documents), LessonIntents(self)
        self.panel = LessonPanel(self.intents, self._studio.intents)
        self._setup, self._judged = TaskSetup(documents, self.panel), Watch()
        intents = self.intents
        for signal, slot in (
            (intents.open, self.open),
            (intents.go_to, self._go_to),
            (intents.advance, self._advance),
            (intents.answer, self._answer),
            (intents.write, self._write),
            (intents.hint, self._hint),
            (intents.give_up, self._give_up),
            (intents.reset, self._reset),
            (intents.start_again, self._start_again),
            (intents.change_student, self._change_student),
            (self.store.caught_up, self._catch_up),
            (intents.hand_in, self.hand_in),
            (intents.time, self._studio.intents.open_timing),
            (intents.list_lessons, self.list_lessons),
            (intents.close, self.close),
            (self._setup.displaced, self._put_away),
            (self._studio.changed, self._note_settings),
            (self._studio.drawn, self._drawn),
        ):
            signal.connect(slot)

    def toggle_list(self) -> None:
        if self.sitting or not self._setup.is_shown:
            self.list_lessons()
        else:
            self.close()

    def list_lessons(self) -> None:
        def show(lessons: list[Listed]) -> None:
            self._end()
            self._setup.show_panel(True)
            self.panel.show_list(lessons, self.student)

        def listed(lessons: list[Listed]) -> None:
            self._studio.edits.when_empty(lambda: show(lessons))

        if self.student or self._ask_who():
            job = partial(catalogue, partial(self.store.read, self.student))
            self._leaving(lambda: self._documents.tasks.run("lesson", tr("Listing the lessons…"), job, listed))

    def open(self, path: Path | None) -> None:
        documents = self._documents
        path = path or dialogs.choose_to_open(
            documents.window, tr("Open a lesson"), documents.folder, tr("Lessons"), [SUFFIX]
        )
        if path is None:
            return

        def read() -> tuple[Lesson, str]:
            lesson = open_lesson(path)
            return lesson, self.store.move_unreadable_aside(lesson.title)

        def begin(lesson: Lesson, message: str) -> None:
            if not (self.student or self._ask_who()):
                return
            self._path = path
            self._take_up(lesson)
            if path not in bundled():
                documents.note_recent(path)
            if message:
                self._studio.intents.tell.emit(message)

        documents.tasks.run(
            "lesson", tr("Opening {name}…", name=path.name), read, lambda it: self._leaving(lambda: begin(*it))
        )

    def close(self) -> None:
        def close() -> None:
            self._end()
            self._put_away()

        self._leaving(close)

    def put_aside(self, then: Callable[[Callable[["Course"], None]], None]) -> None:
        path, was_shown = self._path if self.sitting else None, self._setup.is_shown

        unchecked = self.panel.view.unchecked if path and self.panel.view else ""

        def resume(other: Course) -> None:
            other.student, other._unchecked = self.student, unchecked
            if path:
                other.open(path)
            elif was_shown:
                other.list_lessons()

        def leave() -> None:
            self._end()
            then(resume)

        self._leaving(leave)

    def hand_in(self) -> None:
        def named(name: str) -> None:
            if self.sitting:
                self._update(self.sitting.but(name=name))

        if self.sitting:
            self._hand_in(replace(self.sitting, progress=self.store.up_to_date(self.sitting.progress)), named)

    def _ask_who(self) -> bool:
        question = tr("Who is working? Your answers are kept under your name.")
        name: str | None = ""
        while name == "":
            name = lesson_dialogs.ask_name(self._documents.window, question, "")
        self.student = name[:MAX_NAME] if name else self.student
        return name is not None

    def _change_student(self) -> None:
        def change() -> None:
            if not self._ask_who():
                return
            if sitting := self.sitting:
                self._take_up(sitting.lesson)
            else:
                self.list_lessons()

        self._leaving(change)

    def _take_up(self, lesson: Lesson) -> None:
        progress = self._progress_in(lesson)

        def begin(own: Lesson) -> None:
            self._begin(Sitting(own.shuffled_for(self.student), progress))
            self._setup.show_panel(True)
            self.panel.take_focus()

        if not lesson.varies:
            begin(lesson)
        elif student_id := self._id_for(progress):
            progress = progress.but(student_id=student_id)
            job = partial(lesson.for_student, student_id)
            self._documents.tasks.run(
                "lesson", tr("Working out your numbers…"), job, lambda own: self._leaving(lambda: begin(own))
            )
        elif self.sitting:
            self.student = self.sitting.progress.student

    def _id_for(self, progress: Progress) -> str | None:
        """It can be corrected until an answer depends on it."""
        if progress.student_id and any(each.has_answer for each in progress.records.values()):
            return progress.student_id
        question = tr("This lesson gives each student their own numbers. What is your student ID?")
        typed: str | None = ""
        while typed is not None and not plain_id(typed):
            typed = lesson_dialogs.ask_name(self._documents.window, question, progress.student_id)
        return typed and typed[:MAX_NAME]

    def _progress_in(self, lesson: Lesson) -> Progress:
        progress, unclaimed = (self.store.read(name, lesson.title, lesson.outline) for name in (self.student, ""))
        if unclaimed.records and not progress.records:
            headline = tr("This login holds answers to this lesson that were saved without a name. Are they yours?")
            if dialogs.confirm(self._documents.window, headline, "", tr("They are mine"), tr("Not mine")):
                progress = unclaimed.but(student=self.student)
        return self.store.begin(progress)

    def _catch_up(self, kept: Progress, whole: Progress) -> None:
        if self.sitting and self.sitting.progress is kept:
            self.sitting = replace(self.sitting, progress=whole)
            self._setup.follow(self.sitting)
            self.panel.draw(self.sitting)

    def _leaving(self, then: Callable[[], object]) -> None:
        """A task's settings are kept with the progress, but an edited table and kept runs are not."""
        if self.sitting:
            self._documents.once_shown_work_is_safe(then)
        else:
            self._documents.once_edited(then)

    def _end(self) -> None:
        self.sitting = None
        self._setup.give_back()

    def _put_away(self) -> None:
        self.sitting = None
        self._setup.show_panel(False)
        self._documents.window.setFocus()

    def _begin(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self._judged.forget()
        self.panel.start_afresh()
        self._setup.begin_task(sitting)
        self._update(sitting)
        if self._unchecked and self.panel.view:
            self.panel.view.put_back(self._unchecked)
        self._unchecked = ""
        self._diagnose(sitting)

    def _update(self, sitting: Sitting) -> None:
        self.sitting = sitting
        self.store.keep(sitting.progress)
        self._setup.follow(sitting)
        self.panel.draw(sitting)

    def _record(self, **changes: object) -> None:
        if sitting := self.sitting:
            self._update(sitting.recording(sitting.record.but(**changes)))

    def _go_to(self, place: int) -> None:
        def go() -> None:
            if sitting := self.sitting:
                self._begin(sitting.passing_to(place))

        if self._may_pass_to(place):
            self._leaving(go)
        self._record()  # The dots, if the student chose to stay.

    def _may_pass_to(self, place: int) -> bool:
        if not (self.sitting and (unfinished := self.sitting.at_stake_before(place))):
            return True
        headline = tr_n(
            "Give up the mark for task {tasks}?",
            "Give up the marks for tasks {tasks}?",
            len(unfinished),
            tasks=listing([str(each + 1) for each in unfinished], len(unfinished)),
        )
        detail = tr("Later tasks can show earlier answers. What you skip can still be done, for practice.")
        return dialogs.confirm(self._documents.window, headline, detail, tr("Skip"))

    def _advance(self) -> None:
        if sitting := self.sitting:
            if sitting.task.kind == "read" or sitting.record.written.strip():
                self._record(is_done=True)
            if sitting.task is sitting.lesson.tasks[-1]:
                self.hand_in()
            else:
                self._go_to(sitting.place + 1)

    def _answer(self, text: str) -> None:
        if not (sitting := self.sitting) or sitting.is_finished:
            return
        if sitting.task.kind == "written":
            self._record(is_done=True)
            return
        if number := sitting.task.number:
            try:
                typed_values(number, text)
            except InputError as error:  # A slip of the finger is not an attempt.
                self._update(replace(sitting, feedback=str(error)))
                return
        if sitting.record.attempts[-1:] == (text,):  # Enter pressed twice must not cost a try.
            return
        self._update(sitting := replace(sitting.recording(sitting.record.trying(text)), feedback=""))
        self._diagnose(sitting)

    def _diagnose(self, sitting: Sitting) -> None:
        task, attempts = sitting.task, sitting.record.attempts

        def show(diagnosis: Diagnosis) -> None:
            if (now := self.sitting) and now.task is task and now.record.attempts == attempts:
                self._update(replace(now, feedback=diagnosis.text))

        if task.number and attempts and not sitting.is_finished:
            self._studio.intents.compute.emit("lesson answer", partial(diagnose, task, attempts[-1]), show)

    def _write(self, text: str) -> None:
        if self.sitting:
            self._update(self.sitting.writing(text))

    def _hint(self) -> None:
        if self.sitting:
            self._record(hints=self.sitting.record.hints + 1)

    def _give_up(self) -> None:
        costs_mark = self.sitting and self.sitting.is_at_stake
        detail = tr("The task will then earn no mark.") if costs_mark else tr("Your mark stays as it is.")
        if not dialogs.confirm(self._documents.window, tr("Show the answer?"), detail, tr("Show it")):
            return
        self._record(was_shown=True)
        self._studio.edits.in_turn(self._show_solution)

    def _show_solution(self) -> None:
        if self.sitting and (solution := self.sitting.task.solution):
            self._studio.commit(replace(self._studio.workspace, experiment=solution), tr("Show the solution"))

    def _reset(self) -> None:
        def reset() -> None:
            if sitting := self.sitting:
                self._begin(sitting.reset())

        self._leaving(reset)

    def _start_again(self) -> None:
        detail = tr("Finished tasks open again, for practice. Your marks and what you wrote stay as they are.")
        is_sure = dialogs.confirm(self._documents.window, tr("Start this lesson again?"), detail, tr("Start again"))
        if is_sure and (sitting := self.sitting):
            self._leaving(lambda: self._begin(sitting.started_again()))

    def _note_settings(self) -> None:
        experiment = self._studio.workspace.experiment
        if not (sitting := self.sitting) or self._setup.is_loading:
            return
        if experiment.table is sitting.task.experiment.table:
            self._record(settings=None if experiment == sitting.task.experiment else experiment.settings)
            own_runs = [k for k in self._studio.workspace.kept if not (k.is_raced or k in sitting.task.workspace.kept)]
            if not (own_runs or self._studio.document.file):
                self._documents.count_as_saved()

    def _drawn(self) -> None:
        """A goal is judged whenever a run has ended, and counts once the student has let go."""
        if self.panel.follow_theme() and self.sitting:
            self.panel.draw(self.sitting)
        studio, trained = self._studio, self._studio.trained
        if not (self.sitting and self.sitting.task.goal and trained.is_finished):
            return
        task, experiment, is_dragging = self.sitting.task, trained.workspace.experiment, studio.gesture is not None
        if experiment == studio.workspace.experiment and self._judged.changed(experiment, is_dragging):
            job = partial(judge_goal, task, experiment, trained.run)
            studio.intents.compute.emit("lesson goal", job, partial(self._show_goal, task, experiment, is_dragging))

    def _show_goal(self, task: Task, experiment: Experiment, is_dragging: bool, goal: GoalState) -> None:
        if not (sitting := self.sitting) or sitting.task is not task:
            return
        sitting = replace(sitting, goal=goal)
        is_current = experiment == self._studio.workspace.experiment and not is_dragging
        if goal.is_met and is_current and not sitting.is_finished:
            self._update(sitting.recording(sitting.record.but(reached=experiment.settings)))
            if self._studio.playback.cursor == 0 < self._studio.playback.last:
                self._setup.play()
        else:
            self.sitting = sitting
            self.panel.draw(sitting)
