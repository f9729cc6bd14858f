"""A seeded random walk over two windows that save, reopen, crash and take a lesson. Nothing may be lost unasked.

Everything typed is a new, unique token. After each action, every token must still be somewhere, unless the user
undid it, typed over it, or chose an answer that gives it up. For a long walk: WALK_ACTIONS=5000.
"""

import os
import random
import shutil
from collections import deque
from itertools import count

import pytest

from mlstudio.lessons.judging import has_earned_mark
from mlstudio.lessons.lesson import open_lesson
from mlstudio.lessons.progress import load_progress
from mlstudio.model.project import open_project

ACTIONS, STRETCH = int(os.environ.get("WALK_ACTIONS", 400)), 200
FIRST_TOKEN, STUDENTS = 70_000, ("Ana", "Ben")


def tokens_in(workspace):
    found = set()
    for each in (workspace.experiment, *workspace.other_modes):
        settings = each.settings
        values = [settings.seed, *(value for column in each.table.columns for value in column.numbers.tolist())]
        values += [int(word) for word in settings.formula.split() if word.isdigit()]
        found |= {int(value) for value in values if FIRST_TOKEN <= value < FIRST_TOKEN + 10_000}
    return found


class Seat:
    """One window, and what its user expects of it."""

    def __init__(self, session, student):
        self.session, self.student = session, student
        self.typed, self.taken_back = set(), set()

    @property
    def sitting(self):
        return self.session.lessons.course.sitting

    @property
    def own(self):
        documents = self.session.documents
        return (documents.waiting or documents.work).project.workspace


class Lab:
    def __init__(self, open_session, chance, folder, state, samples):
        self.open_session, self.chance, self.state, self.samples = open_session, chance, state, samples
        self.files = [folder / "a.mlstudio", folder / "b.mlstudio"]
        self.lesson_file = samples / "formats" / "version1.lesson"
        self.lesson, self.tokens = open_lesson(self.lesson_file), count(FIRST_TOKEN)
        self.seats = [Seat(open_session(), STUDENTS[0]) for _ in range(2)]
        self.seat, self.agreed, self.ever_saved = self.seats[0], set(), set()
        self.entered, self.lost_marks = {name: set() for name in STUDENTS}, set()

    def ask(self, parent, headline, detail, *choices):
        assert len(choices) > 1, headline
        answer = "Recover it" if "Recover it" in choices else self.chance.choice(choices)
        self.agreed.add(answer)
        return answer

    def choose_to_save(self, *_):
        self.agreed.add(path := self.chance.choice(self.files))  # The system's dialog asks before it replaces.
        return path

    def act(self):
        self.seat, self.agreed = self.chance.choice(self.seats), set()
        in_lesson = [self.answer] * 6 + [self.go_on] * 3 + [self.go_to, self.reset, self.show_me, self.leave]
        on_own = [self.type] * 5 + [self.mode, self.undo, self.save] * 2 + [self.take_lesson] * 2
        action = self.chance.choice([*(in_lesson if self.seat.sitting else on_own), self.open, self.restart])
        before = self.in_files()
        action()
        self.seat.session.settle()
        self.check_own_work(before)
        return self.seats.index(self.seat), action.__name__, self.agreed

    def type(self):
        intents, experiment, token = self.seat.session.intents, self.seat.own.experiment, next(self.tokens)
        before = tokens_in(self.seat.own)
        if experiment.settings.model == "function":
            intents.change.emit({"formula": f"w^2 + {token}", "steps": 3})
        elif not self.seat.own.is_only_play and self.chance.random() < 0.4 and experiment.table.is_edited:
            intents.change.emit({"seed": token, "steps": 3})
        else:
            intents.add_points.emit({experiment.settings.features[0]: [float(token)]})
        self.take_back(before)
        self.seat.typed.add(token)

    def take_back(self, before):
        gone = before - tokens_in(self.seat.own)
        self.seat.typed -= gone
        self.seat.taken_back |= gone

    def mode(self):
        self.seat.session.intents.choose_model.emit(self.chance.choice(["linear", "kmeans", "function"]))

    def undo(self):
        session, before = self.seat.session, tokens_in(self.seat.own)
        document, typed = session.studio.document, set(self.seat.typed)
        for _ in range(self.chance.randint(1, 3)):
            session.intents.undo.emit()
        assert before - tokens_in(self.seat.own) <= typed | self.seat.taken_back, "Undo has left the document."
        assert session.studio.document is document
        self.take_back(before)

    def save(self):
        self.seat.session.documents.save(ask_where=self.chance.random() < 0.2)

    def open(self):
        session, document = self.seat.session, self.seat.session.studio.document
        what = self.chance.choice([*filter(os.path.exists, self.files * 2), self.samples / "areas.csv", "years"])
        session.documents.open_example(what) if what == "years" else session.documents.open(what)
        session.settle()
        if session.studio.document is not document:
            self.let_go()

    def let_go(self):
        """The document has been closed, so what was typed is in a file, or has been given up."""
        assert "Don't save" in self.agreed or self.seat.typed <= self.ever_saved | set().union(
            *self.in_files().values()
        )
        self.seat.typed = set()

    def restart(self):
        session, is_crash = self.seat.session, self.chance.random() < 0.5
        if is_crash:
            session.autosave.write_now()
            left = [
                shutil.copy(path, self.state) for path in self.state.glob(f"recovery/{session.autosave.path.stem}*[no]")
            ]
            session.close()
            for path in left:
                shutil.move(path, self.state / "recovery")
        else:
            session.documents.once_safe(session.close)
            while session.tasks.worker.is_busy and session.window.isVisible():
                session.studio.settle(lambda: not session.tasks.worker.is_busy)
            if session.window.isVisible():
                return
        if not (is_crash and left):
            self.let_go()
        self.seat.session, self.seat.student = self.open_session(), self.chance.choice(STUDENTS)
        self.seat.session.begin(None)
        self.seat.session.settle()
        assert self.seat.typed <= tokens_in(self.seat.own), "The crash has lost work."

    def take_lesson(self):
        self.seat.session.documents.open(self.lesson_file)

    def leave(self):
        self.seat.session.lessons.course.close()

    def go_to(self):
        self.seat.session.lessons.course.intents.go_to.emit(self.chance.randrange(4))

    def go_on(self):
        """To the next task, which random jumps alone seldom reach with its mark still at stake."""
        if self.seat.sitting.is_finished:
            self.seat.session.lessons.course.intents.go_to.emit(min(self.seat.sitting.place + 1, 3))

    def reset(self):
        intents = self.seat.session.lessons.course.intents
        self.chance.choice([intents.reset, intents.start_again]).emit()

    def show_me(self):
        if self.seat.sitting.task.kind in ("number", "goal") and not self.seat.sitting.is_finished:
            self.seat.session.lessons.course.intents.give_up.emit()

    def answer(self):
        sitting, intents, token = self.seat.sitting, self.seat.session.lessons.course.intents, str(next(self.tokens))
        task, is_right = sitting.task, self.chance.random() < 0.3
        if task.kind == "written":
            intents.write.emit(f"{sitting.record.written} {token}")
            self.entered[self.seat.student].add(token)
        elif task.kind == "goal":
            self.seat.session.intents.change.emit({"scaling": "zscore", "alpha": 1.0 if is_right else 0.01})
        elif task.kind == "choice":
            intents.answer.emit(task.options[is_right].key)
        else:
            intents.answer.emit("8/15 47/30" if is_right else f"{token} 1")
            counts = not (is_right or sitting.is_finished or sitting.is_practice)
            if counts and (self.seat.student, task.title) not in self.lost_marks:
                self.entered[self.seat.student].add(token)

    def in_files(self):
        return {path: tokens_in(open_project(path).workspace) if path.exists() else set() for path in self.files}

    def check_own_work(self, before):
        for path, tokens in self.in_files().items():
            if not {"Replace it", path} & self.agreed:
                assert before[path] - tokens <= self.seat.taken_back, f"{path.name} has lost work."
            self.ever_saved |= tokens
        for seat in self.seats:
            assert seat.typed <= tokens_in(seat.own), "A window has lost work."
            if seat.typed - self.ever_saved:
                seat.session.autosave.write_now()
                assert seat.typed <= tokens_in(open_project(seat.session.autosave.path).workspace)

    def check_lessons(self):
        store = self.seat.session.lessons.course.store
        self.seat.session.studio.settle(lambda: store.is_settled)
        saved = {each.student: each for each in map(load_progress, self.state.glob("progress/*.json"))}
        assert len(saved) == len(list(self.state.glob("progress/*.json")))
        for student, progress in saved.items():
            words = {word for r in progress.records.values() for word in " ".join([*r.attempts, r.written]).split()}
            assert self.entered[student] <= words, "A lesson has lost an answer."
            assert all(not self.entered[other] & words for other in STUDENTS if other != student)
            for task in self.lesson.tasks[:3]:
                record = progress.record(task.title)
                is_earned = has_earned_mark(task, record)
                assert not (is_earned and (student, task.title) in self.lost_marks), "A mark has been laundered."
                if not is_earned and (record.was_shown or record.was_passed or (task.options and record.attempts)):
                    self.lost_marks.add((student, task.title))


@pytest.mark.parametrize("stretch", range(-(-ACTIONS // STRETCH)))
def test_nothing_is_lost_unasked(stretch, open_session, samples, tmp_path, own_folders, monkeypatch, qtbot):
    monkeypatch.setattr("mlstudio.controllers.autosave.Autosave._schedule", lambda _: None)  # The walk says when.
    lab, done = Lab(open_session, random.Random(stretch), tmp_path, own_folders, samples), deque(maxlen=12)
    monkeypatch.setattr("mlstudio.views.dialogs.ask", lab.ask)
    monkeypatch.setattr("mlstudio.views.dialogs.choose_to_save", lab.choose_to_save)
    monkeypatch.setattr("mlstudio.views.lessons.lesson_dialogs.ask_name", lambda *_: lab.seat.student)
    monkeypatch.setattr("mlstudio.controllers.lessons.progress_store.DELAY_MILLISECONDS", 0)
    with qtbot.captureExceptions() as errors:
        for taken in range(5 * STRETCH):
            if taken >= STRETCH and lab.ever_saved and any(lab.entered.values()):
                break
            try:
                done.append(lab.act())
                lab.check_lessons()
                if errors:
                    raise errors[0][1]
            except Exception as error:
                error.add_note(f"After {list(done)}")
                raise
    assert lab.ever_saved and any(lab.entered.values())
