"""Undo and redo, as a list of whole workspaces. They share their columns, so only edited ones take room."""

from mlstudio.model.workspace import Workspace

_MOST_CHANGES, _MOST_BYTES = 300, 400 << 20


class UndoHistory:
    def __init__(self, workspace: Workspace) -> None:
        self._states = [(workspace, "")]
        self._place = 0
        self._gesture: object = None

    @property
    def current(self) -> Workspace:
        return self._states[self._place][0]

    @property
    def undo_title(self) -> str:
        return self._states[self._place][1] if self._place else ""

    @property
    def redo_title(self) -> str:
        return self._states[self._place + 1][1] if self._place + 1 < len(self._states) else ""

    def push(self, workspace: Workspace, title: str, gesture: object = None) -> None:
        """Changes made within one gesture, such as a drag, are undone together."""
        if gesture is None or gesture is not self._gesture:
            self._place += 1
        self._gesture = gesture
        self._states[self._place :] = [(workspace, title)]
        self._forget_oldest()

    def move(self, by: int) -> None:
        self._place = min(max(self._place + by, 0), len(self._states) - 1)
        self._gesture = None

    def _forget_oldest(self) -> None:
        seen: set[int] = set()
        size = 0
        for age, (workspace, _) in enumerate(reversed(self._states)):
            table = workspace.experiment.table
            if id(table) not in seen:
                arrays = {id(column.numbers): column.numbers.nbytes for column in table.columns}
                size += sum(amount for key, amount in arrays.items() if key not in seen and age)
                seen |= {id(table), *arrays}
            if age > _MOST_CHANGES or (size > _MOST_BYTES and age > 1):
                del self._states[:-age]
                self._place = age - 1
                return
