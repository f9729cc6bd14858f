"""From the cells of a column to a Column: its kind and unit, its decimal mark or date order, and its values."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from mlstudio.caching import cached_property
from mlstudio.data.dates import (
    SHORT_YEAR,
    DateOrder,
    date_readings,
    first_year,
    first_year_around,
    full_year,
    is_date,
    parse_date,
    with_full_years,
)
from mlstudio.data.durations import TIME_UNITS, is_minutes_and_seconds, parse_duration, time_unit
from mlstudio.data.numerals import Mark, is_missing, is_number, parse_number, readings
from mlstudio.data.pieces import Floats, Piece, paced, sample_of
from mlstudio.data.suffixes import MULTIPLIERS, split_suffix, split_unit
from mlstudio.data.table import NO_TEXT, Column, Kind

Way = TypeVar("Way", Mark, DateOrder)
MINUS_SIGNS = ("-", "−", "–")

_TWO_WAY = r"[1-9]\d{0,2}[.,]\d{3}(?![\d.,]|[eE][-+\d])"
_TWO_WAY_NUMBER = re.compile(rf"\0([^\0\d.,]{{0,6}}{_TWO_WAY}[^\0]*)")
_ONE_WAY_NUMBER = re.compile(rf"\0([^\0\d.,]{{0,6}}+(?!{_TWO_WAY})[\d '’\u00a0\u202f\u2009]*+[.,][^\0]*)")
_WHOLE_NUMBER = re.compile(r"\0([^\0\d.,]{0,6}\d++[^\0\d.,]{0,6})(?![^\0])")
_DAY_AND_MONTH = re.compile(r"\0\s*(\d\d?[-/]\d\d?[-/][^\0]*)")
_TWO_WAY_DATE = re.compile(r"\0\s*(0?(\d\d?)[-/](?!0?\2[-/])\d\d?[-/][^\0]*)")
_ONE_WAY_DATE = re.compile(r"\0\s*((?:(?:1[3-9]|[23]\d)[-/]\d\d?|\d\d?[-/](?:1[3-9]|[23]\d))[-/][^\0]*)")
_ISO_DATES = re.compile(r"(?:\0(?:(?!0000)\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d)?)?)?)*+", re.ASCII)
_SIGNS = re.compile(r"(?:\0[$€£]?-?(?:[1-9]\d{0,2}(?:,\d{3})++|\d*+)(?:\.\d++)?(?<=[\d\0])%?)*+", re.ASCII)
_BARE_NUMBER = re.compile(r"\0[-+−\s$€£.,0]*+[1-9][\d\s.,']*+(?![^\0])")  # Zero is the same in any unit.
_REGIONS = {"AF", "AS", "EU", "OC", "SA", "APAC", "EMEA", "LATAM"}
_TELLING_LABEL = re.compile(rf"\0 *(\++|{'|'.join(_REGIONS)}) *(?![^\0])")
_PERCENTAGE = re.compile(r"\0([^\0%％]{1,30}[%％])")


@dataclass
class Draft:
    """A column whose kind is known and whose values are still to be read."""

    pieces: list[Piece]
    kind: Kind = "number"
    unit: str = ""
    only_times: bool = False  # Among 1:30 and 2:15, a bare 45 is in no known unit.
    odd_cell: str = ""  # One with a suffix that the others do not share. Such cells stay as typed.
    odd_currencies: tuple[str, ...] = ()  # Any but the commonest. Their cells stay as typed too.
    labels: tuple[str, ...] = ()  # Cells that would otherwise mean that the value is missing.
    guessed_years: tuple[int, int] | None = None  # The first and last of those written with two digits.
    is_empty: bool = False
    marks: set[Mark] = field(default_factory=set)  # What its own cells prove.
    orders: set[DateOrder] = field(default_factory=set)

    @classmethod
    def of(cls, pieces: list[Piece], kind: Kind | None = None) -> "Draft":
        sample = sample_of(pieces)
        is_empty = not sample and not any(piece.has_content for piece in pieces)
        draft = cls(pieces, kind or _kind(sample), is_empty=is_empty)
        if draft.kind == "number":
            draft._find_unit(sample)
            draft._find_odd_currencies()
        elif draft.kind == "date" and any(SHORT_YEAR.match(cell) for cell in sample):
            draft._find_centuries()
        return draft._with_evidence()

    @classmethod
    def joining(cls, column: Column, pieces: list[Piece]) -> "Draft":
        """Cells that are typed or pasted into a column, and so must be in its unit."""
        draft = cls(pieces, column.kind, column.unit)
        if column.unit not in ("", "%", *TIME_UNITS):
            draft._remove_unit()
        if column.kind == "number" and column.unit != "%":
            draft.odd_cell = draft._percentage()
        if column.kind == "date" and len(days := column.numbers[column.usable]):
            draft._write_years_in_full(first_year_around(days.min(), days.max()))
        draft._with_evidence()
        draft.labels += _labels_beside(set(column.texts[:100]))
        if sum(map(len, pieces)) == 1 and not column.usable.any():
            draft.labels += MINUS_SIGNS
        return draft

    def _find_unit(self, sample: list[str]) -> None:
        words = [cell for cell in sample if not is_number(cell)]
        if unit := time_unit(sample):
            # Beside 1:00.4, a bare 55.4 can only be seconds.
            self.unit, self.only_times = unit, not any(map(is_minutes_and_seconds, words))
            self.pieces = [Piece.of(piece.cells()) for piece in paced(self.pieces)]
        elif 2 * len(words) > len(sample):
            suffixed = {parts[1]: cell for cell in words if (parts := split_suffix(cell))}
            are_units = all(split_unit(cell) or suffix in MULTIPLIERS for suffix, cell in suffixed.items())
            if len(suffixed) == 1 and are_units and not self._has_bare_number():
                (self.unit,) = suffixed
                self._remove_unit()
            else:
                self.odd_cell = next(iter(suffixed.values()), "").strip()
        elif percentage := self._percentage():
            if self._has_bare_number():
                self.odd_cell = percentage
            else:
                self.unit = "%"
        else:
            multiplied = (cell for cell in words if (parts := split_suffix(cell)) and parts[1] in MULTIPLIERS)
            self.odd_cell = next(multiplied, "").strip()

    def _find_odd_currencies(self) -> None:
        counts = Counter[str]()
        for piece in paced(self.pieces):
            if "$" in piece.text or not piece.text.isascii():
                counts += Counter({sign: piece.text.count(sign) for sign in "$€£¥₹₩₽₺"})
        self.odd_currencies = tuple(sign for sign, _ in counts.most_common()[1:])

    def _find_centuries(self) -> None:
        years = {int(year) for piece in paced(self.pieces) for _, year in SHORT_YEAR.findall(piece.text)}
        first = first_year(years)
        in_full = [full_year(year, first) for year in years]
        self.guessed_years = min(in_full), max(in_full)
        if in_full != list(map(full_year, years)):
            self._write_years_in_full(first)

    def _write_years_in_full(self, first: int) -> None:
        self.pieces = [Piece(with_full_years(piece.text, first), piece.known) for piece in paced(self.pieces)]

    def _with_evidence(self) -> "Draft":
        if self.kind == "number":
            self.marks = _proven(map(readings, self.search(_ONE_WAY_NUMBER, ".,")), ("point", "comma"))
        elif self.kind == "date" and self.has_day_and_month:
            self.orders = _proven(map(date_readings, self.search(_ONE_WAY_DATE)), ("dmy", "mdy"))
        elif self.kind == "text":
            self.labels = _labels_beside(set(self.search(_TELLING_LABEL)))
        return self

    def _remove_unit(self) -> None:
        ending = re.compile(rf"(?<=\d)\s?{re.escape(self.unit)} *(?=\0|$)")
        self.pieces = [Piece(ending.sub("", piece.text), piece.known) for piece in paced(self.pieces)]

    def _percentage(self) -> str:
        return next(filter(is_number, self.search(_PERCENTAGE, "%％")), "")

    def _has_bare_number(self) -> bool:
        return any(
            _BARE_NUMBER.search(piece.text) or (piece.known is not None and np.nan_to_num(piece.known).any())
            for piece in paced(self.pieces)
        )

    @cached_property
    def has_day_and_month(self) -> bool:
        return self.kind == "date" and any(_DAY_AND_MONTH.search(piece.text) for piece in paced(self.pieces))

    @cached_property
    def may_group_with_points(self) -> bool:
        """As in 620, 940, 1.050: read as decimals, the numbers with a point would lie far below those without."""
        if self.kind != "number" or self.marks:
            return False
        pointed = [abs(value) for cell in self.search(_TWO_WAY_NUMBER, ".") if (value := readings(cell)[0])]
        if not pointed:
            return False
        whole = [abs(value) for cell in self.search(_WHOLE_NUMBER) if (value := readings(cell)[0])]
        hundreds = [value for value in whole if value >= 100]
        if 10 * len(hundreds) < max(len(pointed), len(whole)):
            return False
        return 5 * min(pointed) < max(hundreds) < 1000

    def search(self, pattern: re.Pattern[str], needs_one_of: str = "\0") -> Iterator[str]:
        """The first few hundred cells that match."""
        pieces = (piece for piece in paced(self.pieces) if any(sign in piece.text for sign in needs_one_of))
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
        encode = partial(_encode, texts=texts, labels=self.labels)
        first = 0
        for piece in paced(self.pieces):
            span = slice(first, first + len(piece))
            first = span.stop
            if self.kind == "text":
                codes[span] = encode(piece.cells())
                continue
            if piece.text:
                numbers[span] = self._plain_values(piece, mark)
                _read_the_rest(piece, lambda cell: self._value(cell, mark, order), encode, numbers[span], codes[span])
            if piece.known is not None:
                np.copyto(numbers[span], piece.known, where=np.isfinite(piece.known))
        return Column(name, self.kind, numbers, codes if texts else None, tuple(texts), self.unit)

    def _plain_values(self, piece: Piece, mark: Mark | None) -> Floats | float:
        """All at once, with NaN for each cell that needs a closer look."""
        if self.kind == "date":
            return _iso_dates(piece)
        if self.only_times or self.odd_currencies:
            return np.nan
        return _plain_numbers(piece, mark, "$€£" if self.odd_cell else "$€£%")

    def _value(self, cell: str, mark: Mark | None, order: DateOrder | None) -> float | None:
        if self.kind == "date":
            return parse_date(cell, order)
        if any(sign in cell for sign in self.odd_currencies):
            return None
        if self.only_times or (self.unit in TIME_UNITS and not is_number(cell)):
            return parse_duration(cell, self.unit)
        return None if self.odd_cell and cell.rstrip().endswith(("%", "％")) else parse_number(cell, mark)


def _kind(sample: list[str]) -> Kind:
    """Whatever at least half of the filled cells are. Times, and numbers with a suffix, count as numbers."""
    words = [cell for cell in sample if not is_number(cell)]
    filled = len(sample) - words.count("None")
    if 2 * (len(sample) - len(words)) >= filled or time_unit(sample):
        return "number"
    if 2 * sum(map(is_date, words)) >= filled:
        return "date"
    others = sum(cell != "None" and not split_suffix(cell) for cell in words)
    return "number" if 4 * others <= filled else "text"


def _labels_beside(cells: set[str]) -> tuple[str, ...]:
    """A dash beside + is a sign, and NA beside two other regions is North America."""
    signs = MINUS_SIGNS if any(set(cell) == {"+"} for cell in cells) else ()
    return (*signs, "NA") if len(cells & _REGIONS) > 1 else signs


def _proven(pairs: Iterator[tuple[float | None, float | None]], ways: tuple[Way, Way]) -> set[Way]:
    """The ways of reading that some cells need. A rare slip of the hand does not count."""
    votes = Counter(ways[first is None] for first, second in pairs if (first is None) != (second is None))
    return {way for way, count in votes.items() if count * 20 > votes.total()}


def _plain_numbers(piece: Piece, mark: Mark | None, signs: str) -> Floats:
    """Python's own correctly rounded parser, at full speed. The signs count for nothing."""
    text = piece.text.replace("_", "!")
    if mark == "comma":
        text = text.replace(".", "\1").replace(",", ".").replace("\1", ",")
    elif mark is None:
        text = text.replace(".", "!")
    if mark and any(sign in text for sign in f",{signs}") and _SIGNS.fullmatch(text):
        for sign in f",{signs}":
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
    piece: Piece,
    parse: Callable[[str], float | None],
    encode: Callable[[list[str]], list[int]],
    numbers: Floats,
    codes: NDArray[np.int32],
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
    codes[rows[unread]] = encode([cells[place] for place in unread.tolist()])


def _encode(cells: list[str], texts: dict[str, int], labels: tuple[str, ...]) -> list[int]:
    """`labels` would otherwise mean missing."""
    codes = {
        cell: NO_TEXT if is_missing(cell) and cell.strip() not in labels else texts.setdefault(cell.strip(), len(texts))
        for cell in dict.fromkeys(cells)
    }
    return list(map(codes.__getitem__, cells))
