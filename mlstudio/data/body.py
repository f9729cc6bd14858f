"""Gathering the rows of data from a source into pieces of columns, and setting the other rows aside."""

from collections.abc import Sequence
from itertools import zip_longest

from mlstudio.data.columns import Piece
from mlstudio.data.layout import end_of_data, filled_width, find_layout, is_comment, second_table
from mlstudio.data.limits import MAX_COLUMNS, check_shape
from mlstudio.data.numerals import format_number, is_number
from mlstudio.data.source import Row, Rows, Source
from mlstudio.errors import InputError


class Body:
    def __init__(self, source: Source, has_header: bool | None) -> None:
        head = source.head()
        self._word = source.line_word
        check_shape(0, max(map(filled_width, head.rows), default=0))
        texts = _as_text([row[:MAX_COLUMNS] for row in head.rows])
        self._layout = layout = find_layout(texts, has_header)
        self.header_line = 0 if layout.header is None else head.lines[layout.header]
        self.set_aside: list[str] = []
        self.rows = 0
        self._too_long: list[int] = []
        self._has_ended = False
        above = range(layout.first if layout.header is None else layout.header)
        self._note("title", [head.lines[index] for index in above if filled_width(texts[index])])
        self._note("units", [] if layout.units is None else [head.lines[layout.units]])
        self.names = self._align_names(texts[layout.first :], source.is_spaced)
        self.width = max(layout.shape.width, len(self.names or ()), 1)
        check_shape(0, self.width)
        self.pieces: list[list[Piece]] = [[] for _ in range(self.width)]
        self._add_rows(Rows(head.rows[layout.first :], head.lines[layout.first :], head.is_last), is_head=True)
        for block in () if self._has_ended else source.rest(self.width):
            if isinstance(block, Rows):
                self._add_rows(block)
            else:
                self._add(block)
        self._note("the values in rows with too many cells", self._too_long)

    def _align_names(self, data: list[list[str]], is_spaced: bool) -> list[str] | None:
        if self._layout.header is None:
            return None
        names, shape = [name.strip() for name in self._layout.names], self._layout.shape
        full = [row for row in data if filled_width(row) == shape.width]
        mismatch = (
            f"The header on {self._word} {self.header_line} has {len(names)} names, but the rows have {shape.width}"
        )
        if is_spaced and len(names) > max((len(row) for row in data if any(map(is_number, row))), default=len(names)):
            raise InputError(f"{mismatch} cells. Put names with spaces in quotation marks, or check --header-row.")
        if len(names) >= shape.width or 2 * len(full) <= sum(len(row) == shape.width for row in data):
            return names + [""] * (shape.width - len(names))
        labels = [row[0].strip() for row in full]
        are_labels = len(set(labels)) == len(labels) and all(s.isdecimal() or not is_number(s) for s in labels)
        if len(names) == shape.width - 1 and are_labels:
            return ["", *names]  # R leaves out the name of its row names.
        raise InputError(
            f"{mismatch} cells. Put numbers with commas in quotation marks, or check --separator and --header-row."
        )

    def _add_rows(self, block: Rows, is_head: bool = False) -> None:
        rows, lines = block.rows, block.lines
        end = second_table(_as_text(rows), self._layout) if is_head else None
        if end is not None:
            self.set_aside.append(f"another table (from {self._word} {lines[end]})")
            rows = rows[:end]
        if end is not None or block.is_last:
            self._has_ended = True
            rows = rows[: next((end for end in range(len(rows), 0, -1) if filled_width(rows[end - 1])), 0)]
            start = max(len(rows) - 100, 0)
            end = start + end_of_data(_as_text(rows[start:]), self._layout.shape)
            below = [index for index in range(end, len(rows)) if filled_width(rows[index])]
            self._note("notes below", [lines[index] for index in below])
            rows = rows[:end]
        kept: list[Row] = []
        width, header = self.width, self._layout.names
        for row, line in zip(rows, lines, strict=False):
            first = str(row[0]).lstrip()[:1] if row else ""
            if (first in "#%/`" and (not filled_width(row) or is_comment(row))) or row == header:
                continue
            if len(row) > width and filled_width(row) > width:
                # Nobody can say which cell belongs to which column, so the row counts as skipped.
                self._too_long.append(line)
                row = []
            kept.append(row if len(row) <= width else row[:width])
        check_shape(self.rows + len(kept), width)
        if kept:
            columns = list(zip_longest(*kept, fillvalue=""))
            self._add([Piece.of_mixed(cells) for cells in columns] + [Piece("\0" * len(kept))] * (width - len(columns)))

    def _add(self, pieces: list[Piece]) -> None:
        self.rows += len(pieces[0])
        check_shape(self.rows, self.width)
        for column, piece in zip(self.pieces, pieces, strict=True):
            column.append(piece)

    def _note(self, what: str, lines: list[int]) -> None:
        if len(lines) == 1:
            self.set_aside.append(f"{what} ({self._word} {lines[0]})")
        elif lines and lines[-1] - lines[0] < 2 * len(lines) + 2:
            self.set_aside.append(f"{what} ({self._word}s {lines[0]}–{lines[-1]})")
        elif lines:
            self.set_aside.append(f"{what} ({self._word} {lines[0]} and {len(lines) - 1:,} more)")


def _as_text(rows: Sequence[Row]) -> list[list[str]]:
    return [[cell if isinstance(cell, str) else format_number(cell) for cell in row] for row in rows]
