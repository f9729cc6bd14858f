"""Text to rows of cells."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, repeat

from mlstudio.data.columns import Piece
from mlstudio.data.limits import check_shape
from mlstudio.data.plain_numbers import plain_numbers
from mlstudio.data.separators import GAPS, SPACES, find_separator, named_separator, split_lines
from mlstudio.data.source import HEAD_ROWS, Rows
from mlstudio.errors import InputError
from mlstudio.pace import breathe

BLOCK_CHARACTERS = 1 << 17
LONGEST_LINE = 1 << 17
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_PREAMBLE = re.compile(r"(?:[ \t,;\r]*+\n|# .*+\n|##.*+\n|#\r?\n){0,100000}+")


class DelimitedText:
    line_word = "line"

    def __init__(self, text: str, separator: str | None = None, first_line: int = 1) -> None:
        if "\0" in text:
            raise InputError("This is not a text file. If it is one, check --encoding.")
        # Other line ends are converted block by block, which never holds up the window.
        self.text = text if "\n" in text[:LONGEST_LINE] else text.replace("\r", "\n")
        self.trust_points = False  # Whether 1.234 may be read at once, with a decimal point.
        self.trusted_points = False
        self._position, self._line = 0, 1
        if declared := _SEP_LINE.match(self.text):
            separator, first_line = separator or declared[1], max(first_line, 2)
        self._check_length()
        if first_line == 1 and (preamble := _PREAMBLE.match(self.text)) and preamble[0].count("\n") > HEAD_ROWS / 2:
            first_line = preamble[0].count("\n") - 2
        self._skip_to(first_line)
        self._start = self._position, self._line
        self.separator = named_separator(separator or find_separator(self._take(0, HEAD_ROWS).split("\n")))
        self.is_spaced = self.separator in (SPACES, GAPS)

    def _check_length(self) -> None:
        """Refuse at once what is far too long. The exact count comes with the reading."""
        lines = 0
        for first in range(0, len(self.text), 1 << 22):
            lines += self.text.count("\n", first, first + (1 << 22))
            breathe()
        sample = self.text[20_000:100_000].splitlines()[1:-1]
        if sample and all(line.strip() and line.count('"') % 2 == 0 for line in sample):  # Each line is a row.
            check_shape(lines - 2 * HEAD_ROWS, 1)

    def _skip_to(self, line: int) -> None:
        for _ in range(self._line, line):
            end = _LINE_END.search(self.text, self._position)
            if not end:
                self._position = len(self.text)
                return
            self._position, self._line = end.end(), self._line + 1
            if self._line % 4096 == 0:
                breathe()

    def head(self) -> Rows:
        self._position, self._line = self._start
        return self._rows(self._line, self._block(0, HEAD_ROWS))

    def rest(self, width: int) -> Iterator[Rows | list[Piece]]:
        while self._position < len(self.text):
            breathe(0.7 * self._position / len(self.text))
            line = self._line
            block = self._block(BLOCK_CHARACTERS, 32)
            is_last = self._position == len(self.text)
            yield (None if is_last else self._columns(block, width)) or self._rows(line, block)

    def _block(self, characters: int, lines: int) -> str:
        """The next lines, with all the remaining ones if they are few, so that footnotes stay together."""
        block = self._take(characters, lines)
        return block + self._take(8192) if len(self.text) - self._position < 8192 else block

    def _take(self, characters: int, lines: int = 0) -> str:
        """Whole lines: at least so many characters, then so many lines unless they are very long."""
        start = self._position
        end = start + max(characters - 1, 0)
        for _ in range(lines + bool(characters)):
            stop = self.text.find("\n", end, end + LONGEST_LINE) + 1
            if not stop and len(self.text) - end > LONGEST_LINE:
                raise InputError(f"A line is longer than {LONGEST_LINE:,} characters: too many columns, or no table.")
            end = stop or len(self.text)
            if end - start > 8 * LONGEST_LINE:
                break
        self._position = end
        block = self.text[start:end]
        if "\r" in block:
            block = block.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        self._line += block.count("\n")
        return block

    def _columns(self, block: str, width: int) -> list[Piece] | None:
        """The quick ways, for a block in which every line is a full row."""
        numbers = plain_numbers(block, None if self.is_spaced else self.separator) if self.trust_points else None
        if numbers is not None and numbers.shape[1] == width:
            self.trusted_points = True
            return [Piece(known=column.copy()) for column in numbers.T]
        lines = block.split("\n")[:-1]
        if re.search(rf'\n[ \t"{re.escape(self.separator)}]*+(?:\n|[#%/`](?!N))', "\n" + block):
            return None  # A blank row, or perhaps a comment.
        if '"' not in block and not self.is_spaced:
            if set(map(str.count, lines, repeat(self.separator))) != {width - 1}:
                return None
            cells = self.separator.join(lines).split(self.separator)
            return [Piece.of(cells[column::width]) for column in range(width)]
        if self.separator == SPACES and not any(sign in block for sign in '":\u00a0\u202f\u2009'):
            rows = list(map(str.split, lines))
        elif self.is_spaced:
            return None
        else:
            try:
                rows = list(csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=True))
            except csv.Error:
                return None
        is_regular = len(rows) == len(lines) and set(map(len, rows)) == {width}
        return [Piece.of(cells) for cells in zip(*rows, strict=True)] if is_regular else None

    def _rows(self, first_line: int, block: str) -> Rows:
        lines = block.removesuffix("\n").split("\n")
        rows: list[list[str]] = []
        starts = [first_line]
        try:
            if self.is_spaced or '"' not in block:
                rows += split_lines(lines, self.separator)
                return Rows(rows, range(first_line, first_line + len(rows)), self._position == len(self.text))
            # A quote in a comment opens no field.
            ended = [(line.replace('"', "") if line[:2] == "# " else line) + "\n" for line in lines]
            reader = csv.reader(chain(ended, self._rest_of_field()), delimiter=self.separator, skipinitialspace=True)
            for row in reader:
                rows.append(row)
                starts.append(first_line + reader.line_num)
                if reader.line_num >= len(lines):
                    break
        except csv.Error:
            raise InputError(
                f"Line {first_line + len(rows) if len(starts) == 1 else starts[-1]} has a quotation mark that is "
                "never closed, or a cell that is far too long. Mend that line, or check --separator."
            ) from None
        return Rows(rows, starts[:-1], self._position == len(self.text))

    def _rest_of_field(self) -> Iterator[str]:
        """A quoted field with line breaks may run on past the end of its block."""
        while line := self._take(1):
            yield line
        raise csv.Error
