"""From the cells of a column to a Column: its kind, its decimal mark or date order, and its values.

Cells arrive in pieces of a few thousand, each joined into one string. That takes a tenth of the memory
of separate strings, and lets one search or replacement treat a whole piece.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mlstudio.data.dates import DateOrder, date_readings, is_date, parse_date
from mlstudio.data.numerals import Mark, format_number, is_missing, is_number, parse_number, readings
from mlstudio.data.table import NO_TEXT, Column, Kind
from mlstudio.pace import breathe

Floats = NDArray[np.float64]
Way = TypeVar("Way", Mark, DateOrder)
PIECE_ROWS = 4096

_TWO_WAY = r"[1-9]\d{0,2}[.,]\d{3}(?![\d.,]|[eE][-+\d])"
_TWO_WAY_NUMBER = re.compile(rf"\0([^\0\d.,]{{0,6}}{_TWO_WAY}[^\0]*)")
_ONE_WAY_NUMBER = re.compile(rf"\0([^\0\d.,]{{0,6}}+(?!{_TWO_WAY})[\d '’\u00a0\u202f\u2009]*+[.,][^\0]*)")
_DAY_AND_MONTH = re.compile(r"\0\s*(\d\d?[-/]\d\d?[-/][^\0]*)")
_TWO_WAY_DATE = re.compile(r"\0\s*(0?(\d\d?)[-/](?!0?\2[-/])\d\d?[-/][^\0]*)")
_ONE_WAY_DATE = re.compile(r"\0\s*((?:(?:1[3-9]|[23]\d)[-/]\d\d?|\d\d?[-/](?:1[3-9]|[23]\d))[-/][^\0]*)")
_ISO_DATES = re.compile(r"(?:\0(?:(?!0000)\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?)?)*+", re.ASCII)
_SIGNS = re.compile(r"(?:\0[$€£]?-?(?:[1-9]\d{0,2}(?:,\d{3})++|\d*+)(?:\.\d++)?(?<=[\d\0])%?)*+", re.ASCII)
_WITH_UNIT = re.compile(
    r"(.*\d)(?:\s([^\W\d][^\s\d]{0,9}[23]?|°[CF]?)|([kmcµn]?[mg]|m[sl2²]|km/h|s|h|min|°[CF]?|lbs?|ft))"
)


@dataclass(frozen=True)
class Piece:
    """Consecutive cells of one column: as text, as numbers that are already known, or some of each."""

    text: str = ""  # Each cell follows a NUL.
    known: Floats | None = None

    @classmethod
    def of(cls, cells: Sequence[str], known: Floats | None = None) -> "Piece":
        return cls("\0" + "\0".join(cells) if len(cells) else "", known)

    @classmethod
    def of_mixed(cls, cells: Sequence[str | float]) -> "Piece":
        try:
            return cls.of(cells)  # type: ignore[arg-type]  # Quicker than looking at the type of every cell.
        except TypeError:
            texts = [cell if isinstance(cell, str) else "" for cell in cells]
            known = np.array([np.nan if isinstance(cell, str) else cell for cell in cells])
            return cls.of(texts if any(texts) else [], known)

    def __len__(self) -> int:
        return self.text.count("\0") if self.known is None else len(self.known)

    def cells(self) -> list[str]:
        """Every cell as text."""
        cells = self.text.split("\0")[1:] or [""] * len(self)
        if self.known is not None:
            for row in np.flatnonzero(np.isfinite(self.known)).tolist():
                cells[row] = format_number(self.known[row])
        return cells


@dataclass
class Draft:
    """A column whose kind is known and whose values are still to be read."""

    pieces: list[Piece]
    kind: Kind = "number"
    unit: str = ""  # Typed after every number.
    is_empty: bool = False
    marks: set[Mark] = field(default_factory=set)  # What its own cells prove.
    orders: set[DateOrder] = field(default_factory=set)

    @classmethod
    def of(cls, pieces: list[Piece], kind: Kind | None = None) -> "Draft":
        sample = _sample(pieces)
        draft = cls(pieces, kind or _kind(sample), is_empty=not sample and not any(map(_has_content, pieces)))
        if draft.kind == "text" and not kind and (unit := _shared_unit(sample)):
            draft.kind, draft.unit = "number", unit
            ending = re.compile(rf"(?<=\d)\s?{re.escape(unit)} *(?=\0|$)")
            draft.pieces = [Piece(ending.sub("", piece.text), piece.known) for piece in _paced(pieces)]
        if draft.kind == "number":
            draft.marks = _proven(map(readings, draft.search(_ONE_WAY_NUMBER, ".,")), ("point", "comma"))
        elif draft.kind == "date" and draft.has_day_and_month:
            draft.orders = _proven(map(date_readings, draft.search(_ONE_WAY_DATE)), ("dmy", "mdy"))
        return draft

    @cached_property
    def has_day_and_month(self) -> bool:
        return self.kind == "date" and any(_DAY_AND_MONTH.search(piece.text) for piece in _paced(self.pieces))

    def search(self, pattern: re.Pattern[str], needs_one_of: str = "\0") -> Iterator[str]:
        """The first few hundred cells that match."""
        pieces = (piece for piece in _paced(self.pieces) if any(sign in piece.text for sign in needs_one_of))
        return islice((found[1].strip() for piece in pieces for found in pattern.finditer(piece.text)), 300)

    def two_way_cell(self, needs_one_of: str = ".,") -> str:
        """A cell whose value depends on the decimal mark or the date order, if there is one."""
        if self.kind == "number":
            cells, read = self.search(_TWO_WAY_NUMBER, needs_one_of), readings
        elif self.has_day_and_month:
            cells, read = self.search(_TWO_WAY_DATE), date_readings
        else:
            return ""
        return next((cell for cell in cells if len(set(read(cell)) - {None}) == 2), "")

    def column(self, name: str, mark: Mark | None, order: DateOrder | None) -> Column:
        """Read the values. Cells that the mark or the order would settle, were it given, stay as typed."""
        rows = sum(map(len, self.pieces))
        numbers, codes = np.full(rows, np.nan), np.full(rows, NO_TEXT, np.int32)
        texts: dict[str, int] = {}
        first = 0
        for piece in _paced(self.pieces):
            span = slice(first, first := first + len(piece))
            if self.kind == "text":
                codes[span] = _encode(piece.cells(), texts)
                continue
            if piece.text:
                numbers[span] = _plain_numbers(piece, mark) if self.kind == "number" else _iso_dates(piece)
                parse = (lambda c: parse_number(c, mark)) if self.kind == "number" else lambda c: parse_date(c, order)
                _read_the_rest(piece, parse, numbers[span], codes[span], texts)
            if piece.known is not None:
                np.copyto(numbers[span], piece.known, where=np.isfinite(piece.known))
        return Column(name, self.kind, numbers, codes if texts else None, tuple(texts))


def _paced(pieces: list[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        if piece.text:
            breathe()
        yield piece


def _has_content(piece: Piece) -> bool:
    return bool(piece.text.strip("\0 \t")) or (piece.known is not None and bool(np.isfinite(piece.known).any()))


def _sample(pieces: list[Piece], size: int = 240) -> list[str]:
    """Filled cells from all along the column."""
    pieces = [piece for piece in pieces if _has_content(piece)]
    spread = pieces[:: len(pieces) // 6 + 1]
    sample: list[str] = []
    for piece in _paced(spread):
        few = piece if piece.text or piece.known is None else Piece(known=piece.known[np.isfinite(piece.known)][:40])
        cells = few.cells()
        share = size // len(spread)
        filled = [cell for cell in cells[:: len(cells) // share + 1] if not is_missing(cell)]
        sample += filled if len(filled) > 9 else islice((cell for cell in cells if not is_missing(cell)), share)
    return sample or list(islice((c for p in _paced(pieces) for c in dict.fromkeys(p.cells()) if not is_missing(c)), 9))


def _kind(sample: list[str]) -> Kind:
    """Whatever at least half of the filled cells are."""
    kinds = Counter(
        "number" if is_number(cell) else "date" if is_date(cell) else "text" for cell in sample if cell != "None"
    )
    if 2 * kinds["number"] >= kinds.total():
        return "number"
    return "date" if 2 * kinds["date"] >= kinds.total() else "text"


def split_unit(cell: str) -> tuple[str, str] | None:
    """12 kg as 12 and kg."""
    found = _WITH_UNIT.fullmatch(cell.strip()) if len(cell) < 40 else None
    return (found[1], found[2] or found[3]) if found and is_number(found[1]) else None


def _shared_unit(sample: list[str]) -> str:
    units = {parts[1] if (parts := split_unit(cell)) else "" for cell in sample}
    return units.pop() if len(units) == 1 else ""


def _proven(pairs: Iterator[tuple[float | None, float | None]], ways: tuple[Way, Way]) -> set[Way]:
    """The ways of reading that some cells need. A rare slip of the hand does not count."""
    votes = Counter(ways[first is None] for first, second in pairs if (first is None) != (second is None))
    return {way for way, count in votes.items() if count * 20 > votes.total()}


def _plain_numbers(piece: Piece, mark: Mark | None) -> Floats:
    """Python's own correctly rounded parser, at full speed. NaN for each cell that needs a closer look."""
    text = piece.text.replace("_", "!")
    if mark == "comma":
        text = text.replace(".", "\1").replace(",", ".").replace("\1", ",")
    elif mark is None:
        text = text.replace(".", "!")
    if mark and any(sign in text for sign in ",$€£%") and _SIGNS.fullmatch(text):
        for sign in ",$€£%":
            text = text.replace(sign, "")
    cells, values = iter(text.split("\0")[1:]), list[float]()
    while True:
        try:
            values.extend(map(float, cells))
            return np.array(values)
        except ValueError:
            values.append(np.nan)


def _iso_dates(piece: Piece) -> Floats | float:
    if not _ISO_DATES.fullmatch(piece.text):
        return np.nan
    try:
        moments = np.array(piece.text.split("\0")[1:], "datetime64[s]")
    except ValueError:  # Such as 31 February.
        return np.nan
    return np.where(np.isnat(moments), np.nan, moments.astype(np.int64) / 86400)


def _read_the_rest(
    piece: Piece, parse: Callable[[str], float | None], numbers: Floats, codes: NDArray[np.int32], texts: dict[str, int]
) -> None:
    """Fill in the cells that have no number yet, looking at each distinct one once."""
    rows = np.flatnonzero(~np.isfinite(numbers))
    if not len(rows):
        return
    everything = piece.text.split("\0")[1:]
    cells = [everything[row] for row in rows.tolist()]
    values = {cell: parse(cell) for cell in dict.fromkeys(cells)}
    numbers[rows] = np.array([values[cell] for cell in cells], np.float64)
    unread = np.flatnonzero(np.isnan(numbers[rows]))
    codes[rows[unread]] = _encode([cells[place] for place in unread.tolist()], texts)


def _encode(cells: list[str], texts: dict[str, int]) -> list[int]:
    codes = {
        cell: NO_TEXT if is_missing(cell) else texts.setdefault(cell.strip(), len(texts))
        for cell in dict.fromkeys(cells)
    }
    return list(map(codes.__getitem__, cells))
