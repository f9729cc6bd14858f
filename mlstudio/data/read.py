"""The one reader: a CSV, TSV, text or .xlsx file to a table."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import charset_normalizer

from mlstudio.data.ambiguity import gather
from mlstudio.data.assemble import assemble
from mlstudio.data.body import Body
from mlstudio.data.columns import Draft
from mlstudio.data.dates import DateOrder
from mlstudio.data.delimited import DelimitedText
from mlstudio.data.limits import check_bytes
from mlstudio.data.numerals import Mark
from mlstudio.data.separators import SEPARATORS
from mlstudio.data.source import Source
from mlstudio.data.table import Table
from mlstudio.errors import InputError

ENCODINGS = {"utf-8": "UTF-8", "utf-16": "UTF-16", "cp1252": "Windows-1252", "gb18030": "GBK"}
PREVIEW_BYTES = 1 << 18


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out."""

    separator: str | None = None  # A character, or its name: tab, space, comma, semicolon.
    decimal: Mark | None = None
    header_row: int | None = None  # The line, from 1; 0 for no header.
    encoding: str | None = None
    sheet: str | None = None  # A name, else a position from 1.
    date_order: DateOrder | None = None


@dataclass(frozen=True)
class Reading:
    table: Table
    used: ReadOptions  # None for what made no difference, or is in doubt.
    questions: tuple[str, ...] = ()  # One for each column in doubt.


def read_table(path: Path, options: ReadOptions = ReadOptions()) -> Table:
    """Raises InputError if the file holds no table. A column that is ambiguous is returned with its `doubt`."""
    return read_file(path, options).table


def read_file(path: Path, options: ReadOptions, *, start_only: bool = False) -> Reading:
    """With `start_only`, a long text file is read only as far as a preview needs."""
    if options.header_row is not None and options.header_row < 0:
        raise InputError("The header row cannot be negative. Set --header-row to a line from 1, or to 0 for no header.")
    with _opening(path):
        reading = _read_workbook(path, options) if is_workbook(path) else _read_text_file(path, options, start_only)
    return replace(reading, table=replace(reading.table, name=path.name))


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"The file “{path}” does not exist.") from None
    except OSError as error:
        raise InputError(f"“{path.name}” cannot be opened: {error.strerror or error}.") from None


def is_workbook(path: Path) -> bool:
    """By content, since a CSV file is often named as a workbook, and the reverse. Refuses what can be neither."""
    with _opening(path):
        check_bytes(path.stat().st_size, f"“{path.name}”")
        if not path.is_file():
            raise InputError(f"“{path.name}” is not a file. Choose a CSV, text or .xlsx file.")
        with path.open("rb") as file:
            start = file.read(4)
    if start == b"\xd0\xcf\x11\xe0":
        raise InputError("This workbook has a password or is an old .xls file. Save it as .xlsx or CSV, and open that.")
    return start == b"PK\x03\x04"


def _read_workbook(path: Path, options: ReadOptions) -> Reading:
    from mlstudio.data.workbook import Sheet

    sheet = Sheet(path, options.sheet, options.header_row or 1)
    return read_rows(
        sheet, replace(options, separator=None, encoding=None, sheet=sheet.name), [f"sheet “{sheet.name}”"]
    )


def _read_text_file(path: Path, options: ReadOptions, start_only: bool) -> Reading:
    text, encoding = decode(_start_of(path) if start_only else path.read_bytes(), options.encoding)
    source = DelimitedText(text.removeprefix("\ufeff"), options.separator, options.header_row or 1)
    del text
    return read_text(source, replace(options, encoding=encoding, sheet=None))


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(PREVIEW_BYTES)
    end = data.rfind(b"\n") + 1 or data.rfind(b"\r") + 1
    if len(data) < PREVIEW_BYTES or not end:
        return data
    return data[: end + (data[end : end + 1] == b"\0" and end % 2)]  # A line end in UTF-16 has two bytes.


def decode(data: bytes, encoding: str | None) -> tuple[str, str]:
    try:
        if encoding:
            return data.decode(encoding), codecs.lookup(encoding).name
    except LookupError:
        raise InputError(f"“{encoding}” is not a known encoding. Set --encoding to a name such as utf-8.") from None
    except ValueError:
        raise InputError(f"The file is not {encoding} text. Check --encoding.") from None
    # A table is not prose, so nothing is ruled out for looking messy, and UTF-8 goes first among the matches.
    matches = charset_normalizer.from_bytes(data, cp_isolation=list(ENCODINGS), threshold=10)
    best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if best is None:
        raise InputError("This is not text in a known encoding. If it is a table, check --encoding.")
    return str(best), codecs.lookup(best.encoding).name


def read_text(source: DelimitedText, options: ReadOptions) -> Reading:
    assumed = [f"separated by {SEPARATORS.get(source.separator, f'“{source.separator}”')}"]
    if options.encoding not in (None, "utf-8"):
        assumed.append(ENCODINGS.get(options.encoding, options.encoding))
    source.trust_points = options.decimal == "point" or (source.separator != ";" and not options.decimal)
    return read_rows(source, replace(options, separator=source.separator), assumed)


def read_rows(source: Source, options: ReadOptions, assumed: list[str]) -> Reading:
    body = Body(source, None if options.header_row is None else options.header_row > 0)
    if not body.rows:
        raise _no_rows(body, options)
    drafts = [Draft.of(pieces) for pieces in body.pieces]
    evidence = gather(drafts, options.decimal, options.date_order, options.separator == ";")
    if isinstance(source, DelimitedText):
        if source.trusted_points and "comma" in evidence.marks and not options.decimal:
            # Decimal commas turned up, so what was read as 1.234 needs another look.
            source.trust_points = source.trusted_points = False
            return read_rows(source, options, assumed)
        source.text = ""
    result = assemble(body.names or [None] * body.width, drafts, evidence)
    header = f"header on {source.line_word} {body.header_line}" if body.header_line else "no header"
    used = replace(
        options,
        header_row=body.header_line,
        decimal=min(result.marks, default=None),
        date_order=min(result.orders, default=None),
    )
    table = Table(tuple(result.columns), note=result.note([*assumed, header], body.set_aside))
    return Reading(table, used, tuple(result.questions))


def _no_rows(body: Body, options: ReadOptions) -> InputError:
    if options.header_row:
        return InputError(f"There are no rows of data below line {options.header_row}. Check --header-row.")
    if body.header_line:
        return InputError("The table has a header but no rows of data.")
    return InputError(f"The sheet “{options.sheet}” is empty." if options.sheet else "The file is empty.")
