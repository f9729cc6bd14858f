"""A lesson in progress: all that the lesson panel draws from."""

from dataclasses import dataclass, replace

from mlstudio.experiments.experiment import Experiment
from mlstudio.lessons.judging import (
    GoalState,
    forbidden_changes,
    is_at_stake,
    is_finished,
    is_veiled,
    restrictions,
    standing,
)
from mlstudio.lessons.lesson import Lesson
from mlstudio.lessons.progress import Progress, Record
from mlstudio.lessons.task import Task
from mlstudio.model.scene import Restrictions
from mlstudio.model.workspace import Workspace
from mlstudio.text import paragraph, tr


@dataclass(frozen=True)
class Sitting:
    lesson: Lesson
    progress: Progress
    feedback: str = ""  # On the last wrong number.
    goal: GoalState | None = None

    @property
    def place(self) -> int:
        return min(self.progress.place, len(self.lesson.tasks) - 1)

    @property
    def student(self) -> str:
        name, student_id = self.progress.student, self.progress.student_id
        return tr("{name} ({student_id})", name=name, student_id=student_id) if student_id else name

    @property
    def task(self) -> Task:
        return self.lesson.tasks[self.place]

    @property
    def record(self) -> Record:
        """The one in hand, which is for practice if the task has been reset after it was finished."""
        return self.record_of(self.task)

    @property
    def is_practice(self) -> bool:
        return self.task.title in self.progress.practice

    @property
    def finished(self) -> list[bool]:
        """By the record that is marked, unless the task was skipped."""
        records = [self.progress.record(task.title) for task in self.lesson.tasks]
        return [
            is_finished(task, self.record_of(task) if record.was_passed else record)
            for task, record in zip(self.lesson.tasks, records, strict=True)
        ]

    @property
    def ticked(self) -> list[bool]:
        """By the record in hand."""
        return [is_finished(task, self.record_of(task)) for task in self.lesson.tasks]

    @property
    def mark(self) -> str:
        """A sentence on what the task has earned."""
        earned = standing(self.task, self.progress.record(self.task.title))
        if earned and self.is_practice:
            return paragraph([earned, tr("This go is for practice.")])
        return earned

    @property
    def is_finished(self) -> bool:
        return is_finished(self.task, self.record)

    @property
    def is_at_stake(self) -> bool:
        return is_at_stake(self.task, self.progress.record(self.task.title))

    @property
    def is_veiled(self) -> bool:
        return is_veiled(self.task, self.record)

    @property
    def restrictions(self) -> Restrictions:
        own, for_others = restrictions(self.task, self.record), self._held_for_others.values()
        return replace(
            own, hidden=own.hidden.union(*for_others), holds_answer=own.holds_answer or self.holds_anothers_answer
        )

    @property
    def holds_anothers_answer(self) -> bool:
        """Whether this task's run, written out in full, would tell a number that is still asked for."""
        return any(self.lesson.tasks[place].number for place in self._held_for_others)

    @property
    def waiting(self) -> str:
        """A sentence on why a part that this task would show is not there."""
        hidden = restrictions(self.task, self.record).hidden
        places = [place for place, parts in self._held_for_others.items() if parts - hidden]
        if not places:
            return ""
        return tr("Whatever shows the answer to task {number} is hidden for now.", number=places[0] + 1)

    @property
    def _held_for_others(self) -> dict[int, frozenset[str]]:
        return {
            place: other.held_elsewhere - self.task.revealed
            for place, other in enumerate(self.lesson.tasks)
            if other.held_elsewhere
            and other is not self.task
            and is_at_stake(other, self.progress.record(other.title))
            and other.shares_data_with(self.task)
        }

    def at_stake_before(self, place: int) -> list[int]:
        """The places of the tasks whose marks it would cost to open this one, which may show their answers."""
        earlier = () if self.lesson.is_in_any_order else self.lesson.tasks[:place]
        return [n for n, task in enumerate(earlier) if is_at_stake(task, self.progress.record(task.title))]

    def passing_to(self, place: int) -> "Sitting":
        """Whatever is passed over can still be done, for practice."""
        records, practice = dict(self.progress.records), dict(self.progress.practice)
        for earlier in self.at_stake_before(place):
            title = self.lesson.tasks[earlier].title
            records[title] = self.progress.record(title).but(was_passed=True)
            practice[title] = self.progress.record(title)
        return self.but(records=records, practice=practice).at(place)

    def but(self, **changes: object) -> "Sitting":
        """With changes to the progress."""
        return replace(self, progress=self.progress.but(**changes))

    def recording(self, record: Record) -> "Sitting":
        if self.is_practice:
            sitting = self.but(practice=self.progress.practice | {self.task.title: record})
        else:
            sitting = self.but(records=self.progress.records | {self.task.title: record})
        return sitting.but(finished=sum(sitting.finished))

    def writing(self, text: str) -> "Sitting":
        record = self.record
        if record.is_done and self.task.explain and record.first_written is None:
            record = record.but(first_written=record.written)
        return self.recording(record.but(written=text))

    def reset(self) -> "Sitting":
        """The studio goes back. So does a finished task, for practice; any other keeps what has been tried."""
        if self.task.kind != "written" and (self.is_finished or self.is_practice):
            return self.but(practice=self.progress.practice | {self.task.title: Record()}).at(self.place)
        return self.recording(self.record.but(settings=None)).at(self.place)

    def started_again(self) -> "Sitting":
        sitting = self
        for place in range(len(self.lesson.tasks)):
            sitting = sitting.at(place).reset()
        return sitting.at(0)

    def at(self, place: int) -> "Sitting":
        return Sitting(self.lesson, self.but(place=place).progress)

    def record_of(self, task: Task) -> Record:
        return self.progress.practice.get(task.title, self.progress.record(task.title))


def workspace_for(task: Task, record: Record, as_solved: bool = False) -> Workspace:
    """As the student left it, unless the lesson has since been edited to forbid that."""
    settings = (record.reached if as_solved else None) or record.settings
    experiment = Experiment(task.experiment.table, settings or task.experiment.settings)
    return task.workspace if forbidden_changes(task, experiment) else replace(task.workspace, experiment=experiment)
