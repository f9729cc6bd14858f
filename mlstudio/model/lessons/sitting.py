"""A lesson in progress: all that the lesson panel draws from."""

from dataclasses import dataclass, replace

import msgspec

from mlstudio.model.experiment import Experiment
from mlstudio.model.lessons.judging import GoalState, forbidden_changes, is_finished, is_veiled
from mlstudio.model.lessons.lesson import Lesson, Task
from mlstudio.model.lessons.progress import Progress, Record
from mlstudio.model.workspace import Workspace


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
    def task(self) -> Task:
        return self.lesson.tasks[self.place]

    @property
    def record(self) -> Record:
        return self.progress.record(self.task.title)

    @property
    def finished(self) -> list[bool]:
        return [is_finished(task, self.progress.record(task.title)) for task in self.lesson.tasks]

    @property
    def is_finished(self) -> bool:
        return is_finished(self.task, self.record)

    @property
    def is_veiled(self) -> bool:
        return is_veiled(self.task, self.record)

    def but(self, **changes: object) -> "Sitting":
        """With changes to the progress."""
        return replace(self, progress=msgspec.structs.replace(self.progress, **changes))

    def recording(self, record: Record) -> "Sitting":
        sitting = self.but(records=self.progress.records | {self.task.title: record})
        return sitting.but(finished=sum(sitting.finished))

    def at(self, place: int) -> "Sitting":
        return Sitting(self.lesson, self.but(place=place).progress)


def workspace_for(task: Task, record: Record, as_solved: bool = False) -> Workspace:
    """As the student left it, unless the lesson has since been edited to forbid that."""
    settings = (record.reached if as_solved else None) or record.settings
    experiment = Experiment(task.experiment.table, settings or task.experiment.settings)
    return task.workspace if forbidden_changes(task, experiment) else replace(task.workspace, experiment=experiment)
