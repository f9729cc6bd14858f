"""What a text file and a sheet have in common: rows of cells, handed over a block at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from mlstudio.data.columns import Piece

Row = Sequence[str | float]  # Only a workbook knows a cell to be a number.
HEAD_ROWS = 200


@dataclass(frozen=True)
class Rows:
    rows: Sequence[Row]
    lines: Sequence[int]  # Where each row starts, from 1.
    is_last: bool


class Source(Protocol):
    """The first and the last block come as rows, and are long enough to hold any titles and footnotes."""

    line_word: str
    is_spaced: bool  # Then a name with a space in it looks like two names.

    def head(self) -> Rows: ...

    def rest(self, width: int) -> Iterator[Rows | list[Piece]]:
        """The blocks after the head. Those that are regular, `width` cells to a row, may come as columns."""
        ...
