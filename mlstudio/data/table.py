"""A table is an immutable value: an edit makes a new table that shares the columns it did not touch."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mlstudio.errors import InputError

Kind = Literal["number", "date", "text"]
NO_TEXT = -1


@dataclass(frozen=True, eq=False)
class Column:
    """Each cell is a number, a piece of text kept as typed, or empty.

    `numbers` is NaN wherever the cell holds no number; dates count days from 1970-01-01.
    `codes` indexes `texts`, with NO_TEXT elsewhere, and is None if no cell holds text.
    In a text column every filled cell has a code. In the others, text is a cell that cannot be used.
    """

    name: str
    kind: Kind
    numbers: NDArray[np.float64]
    codes: NDArray[np.int32] | None = None
    texts: tuple[str, ...] = ()
    doubt: str = ""  # Why the column is ambiguous and what settles it. Such a column is not trained on.
    is_row_label: bool = False  # Row numbers or names: never chosen by default.

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def usable(self) -> NDArray[np.bool_]:
        """Which cells hold a value of the column's kind."""
        if self.kind == "text" and self.codes is not None:
            return np.not_equal(self.codes, NO_TEXT)
        return np.isfinite(self.numbers)


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length, with distinct names."""

    columns: tuple[Column, ...] = ()
    name: str = "Untitled"
    note: str = ""  # One line: what the reader assumed, or where an example comes from.

    @property
    def rows(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def column(self, wanted: str) -> Column:
        """Find a column by name, ignoring letter case and outer spaces, else by its position from 1."""
        if wanted in self._by_name:
            return self._by_name[wanted]
        loose = wanted.strip().casefold()
        if found := [column for column in self.columns if column.name.strip().casefold() == loose]:
            return found[0]
        if loose.isdecimal() and len(loose) < 9 and 1 <= int(loose) <= len(self.columns):
            return self.columns[int(loose) - 1]
        raise InputError(f"There is no column “{wanted}”. The columns are: {', '.join(self.names[:40])}.")
