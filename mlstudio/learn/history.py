"""The steps of a run, in bounded memory.

Early steps are all kept and later ones ever more thinly; the rest are replayed from the nearest kept one.
One thread appends while another reads, so a reader takes `kept` once and works on that.
"""

from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from mlstudio.learn import Array

_BYTES = 64 << 20


@dataclass(frozen=True, eq=False)
class Steps:
    """Consecutive or thinned steps, one to a row: its number, cost, gradient and state."""

    rows: Array
    size: int

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: slice | Array) -> "Steps":
        return Steps(self.rows[which], self.size)

    @property
    def numbers(self) -> Array:
        return self.rows[:, 0]

    @property
    def costs(self) -> Array:
        return self.rows[:, 1]

    @property
    def gradients(self) -> Array:
        return self.rows[:, 2 : 2 + self.size]

    @property
    def states(self) -> Array:
        return self.rows[:, 2 + self.size :]

    @property
    def thetas(self) -> Array:
        return self.states[:, : self.size]

    def copy_of(self, place: int) -> "Steps":
        return Steps(self.rows[place : place + 1].copy(), self.size)

    def place(self, number: int) -> int:
        """The row of the last step at or before `number`."""
        return bisect_right(self.numbers, number) - 1


class History:
    def __init__(self, size: int, state_size: int) -> None:
        width = 2 + size + state_size
        self._dense = max(_BYTES // (8 * width) // 7, 16)  # Thinning keeps under 7 times this in 10 million steps.
        self._store = np.empty((256, width))
        self._count = 0
        self.kept = Steps(self._store[:0], size)

    @property
    def last(self) -> int:
        kept = self.kept
        return int(kept.numbers[-1]) if len(kept) else -1

    def append(self, steps: Steps) -> None:
        """The newest step is always readable, as the last row, until the next call."""
        numbers = steps.numbers.astype(np.int64)
        # An odd stride, because an even one would show only one side of a zigzag.
        lasting = numbers % (2 * (numbers // self._dense) + 1) == 0
        rows = steps.rows[lasting] if lasting[-1] else np.vstack([steps.rows[lasting], steps.rows[-1:]])
        end = self._count + len(rows)
        if end > len(self._store):
            grown = np.empty((end + end // 2, self._store.shape[1]))
            grown[: self._count] = self._store[: self._count]
            self._store = grown
        self._store[self._count : end] = rows
        self._count += int(lasting.sum())
        self.kept = Steps(self._store[:end], steps.size)

    def copy(self) -> "History":
        twin = History(self.kept.size, self.kept.states.shape[1])
        twin._store, twin._count = self.kept.rows.copy(), self._count
        twin.kept = Steps(twin._store, self.kept.size)
        return twin
