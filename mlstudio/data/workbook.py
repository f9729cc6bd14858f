"""A sheet of an .xlsx workbook as rows of cells."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from mlstudio.data.layout import is_value
from mlstudio.data.limits import check_bytes, check_shape
from mlstudio.data.source import HEAD_ROWS, Rows
from mlstudio.errors import InputError
from mlstudio.pace import Cancelled, breathe

MAX_AREA = 20_000_000  # Calamine sets aside 32 bytes for every cell of the rectangle, filled or not.
_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s(?:[^<>]*?\s)??r\s*=\s*["']([A-Za-z]+)(\d+)["'][^<>]*+(?<!/)>""")


class Sheet:
    line_word = "row"
    is_spaced = False

    def __init__(self, path: Path, wanted: str | None, first_row: int = 1) -> None:
        with _opened(path) as book:
            _check_areas(path)
            names = _names(book)
            self._sheet = _fullest(book, [_find(wanted, names)] if wanted else names)
        self.name = self._sheet.name
        check_shape(0, self._sheet.width)
        self._first_row = first_row

    def head(self) -> Rows:
        self._row = self._first_row
        self._last_row = self._sheet.end[0] + 1 if self._sheet.end else 0
        top = self._sheet.start[0] + 1 if self._sheet.start else 1
        self._row = max(self._row, top)
        self._rows = islice(_rows(self._sheet), self._row - 1, None)
        return self._block(HEAD_ROWS)

    def rest(self, width: int) -> Iterator[Rows]:
        while self._row <= self._last_row:
            breathe(0.7 * self._row / self._last_row)
            yield self._block(max(8192 // width, 16))

    def _block(self, size: int) -> Rows:
        left = max(self._last_row - self._row + 1, 0)
        lines = range(self._row, self._row + (left if left < size + 100 else size))
        self._row = lines.stop
        with _plain_errors():
            rows = [[c if type(c) is float else _cell(c) for c in row] for row in islice(self._rows, len(lines))]
        return Rows(rows, lines, self._row > self._last_row)


def sheet_names(path: Path) -> tuple[str, ...]:
    with _opened(path) as book:
        return _names(book)


@contextmanager
def _opened(path: Path) -> Iterator[CalamineWorkbook]:
    with _plain_errors():
        with zipfile.ZipFile(path) as archive:
            check_bytes(sum(member.file_size for member in archive.infolist()), "Unpacked, the workbook")
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError("This is not an .xlsx workbook. Save the table as .xlsx or CSV, and open that.")
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            yield book


def _names(book: CalamineWorkbook) -> tuple[str, ...]:
    """The worksheets that a spreadsheet would show."""
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    return tuple(sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown)


def _rows(sheet: CalamineSheet) -> Iterator[list[object]]:
    """Every row from the top of the sheet."""
    if sheet.start:
        yield from sheet.iter_rows()  # type: ignore[misc]


def _cell(value: object) -> str | float:
    if isinstance(value, bool):
        return str(value).upper()
    return float(value) if isinstance(value, int) else str(value).replace("\0", "")


def _find(wanted: str, names: tuple[str, ...]) -> str:
    """By name, else by position from 1."""
    known = {str(place): name for place, name in enumerate(names, 1)} | {n.strip().casefold(): n for n in names}
    if found := known.get(wanted.strip().casefold()):
        return found
    raise InputError(f"There is no sheet “{wanted}”. Set --sheet to one of: {', '.join(names[:40])}.")


def _fullest(book: CalamineWorkbook, names: Sequence[str]) -> CalamineSheet:
    """The first sheet that starts with plenty of values, or else the one with the most."""
    best, most = None, -1
    for name in names:
        breathe()
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        top = sheet.start[0] if sheet.start else 0
        cells = [cell for row in islice(_rows(sheet), top, top + 60) for cell in row[:40] if cell != ""]
        values = sum(is_value(str(cell)) for cell in cells) + bool(cells)
        if values > most:
            best, most = sheet, values
        if most > 20:
            break
    if best is None:
        raise InputError("The workbook is empty: it has no worksheet.")
    return best


def _check_areas(path: Path) -> None:
    """For one far-away cell calamine asks for gigabytes, and aborts the program if it cannot have them."""
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if member.filename.endswith((".png", ".jpeg", "sharedStrings.xml", "calcChain.xml")):
                continue
            with archive.open(member) as part:
                _check_area(iter(lambda: part.read(1 << 17), b""))


def _check_area(chunks: Iterator[bytes]) -> None:
    letters: set[bytes] = set()
    rows: list[int] = []
    carried = b""
    for chunk in chunks:
        breathe()
        if cells := _FILLED_CELL.findall(carried + chunk):
            letters.update(cell[0] for cell in cells)
            numbers = [int(number) for number in {cell[1] for cell in cells}]
            rows += min(numbers), max(numbers)
        carried = chunk[-512:]
    columns = {sum((c - 64) * 26**power for power, c in enumerate(name.upper()[::-1])): name for name in letters}
    if rows and (max(rows) - min(rows) + 1) * (max(columns) - min(columns) + 1) > MAX_AREA:
        raise InputError(
            f"A sheet is too large: its cells reach column {columns[max(columns)].decode()} and row {max(rows):,}. "
            "Delete any stray cell far from the table, or save the table as CSV."
        )


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in calamine is not an Exception.
        raise InputError("The workbook is damaged and cannot be read. Save it again as .xlsx or CSV.") from error
