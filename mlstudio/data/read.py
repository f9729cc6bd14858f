"""The one reader: a file of any kind that holds a table."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from mlstudio.data.ambiguity import gather
from mlstudio.data.assemble import Assembly
from mlstudio.data.body import Body
from mlstudio.data.choices import SuffixWay, has_suffixes, with_suffixes_read
from mlstudio.data.columns import Draft
from mlstudio.data.dates import DateOrder
from mlstudio.data.delimited import DelimitedText
from mlstudio.data.formats.arff import Arff, is_arff
from mlstudio.data.formats.code_pages import ENCODINGS, decode
from mlstudio.data.formats.kinds import FileKind, kind_of
from mlstudio.data.formats.records import Records, is_json
from mlstudio.data.numerals import Mark
from mlstudio.data.separators import separated_by
from mlstudio.data.source import Source
from mlstudio.data.table import Table
from mlstudio.errors import InputError, ReadOptionError
from mlstudio.files import not_opened
from mlstudio.text import paragraph, tr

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
    suffixes: SuffixWay | None = None
    keep_lines: frozenset[int] = frozenset()  # These are rows of data, whatever they look like.
    skip_lines: frozenset[int] = frozenset()


@dataclass
class Findings:
    """What a reading has found out so far, which a preview needs even if the reading then fails."""

    used: ReadOptions = ReadOptions()  # None for what made no difference, or is in doubt.
    applicable: frozenset[str] = frozenset()  # The options that could change the result.
    sheets: tuple[str, ...] = ()
    is_whole: bool = True

    def offer(self, *options: str) -> None:
        self.applicable |= set(options)


def read_table(
    path: Path, options: ReadOptions = ReadOptions(), findings: Findings | None = None, *, start_only: bool = False
) -> Table:
    """Raises InputError if the file holds no table. A column that is ambiguous is returned with its `doubt`.

    With `start_only`, long delimited text is read only as far as a first look needs.
    """
    if options.header_row is not None and options.header_row < 0:
        raise ReadOptionError(
            tr("The header row cannot be negative."),
            tr("Set --header-row to a line from 1, or to 0 for no header."),
            tr("Set the header row to a line from 1, or to 0 for no header."),
        )
    findings = findings or Findings()
    with _opening(path):
        kind = kind_of(path)
        if kind == "text":
            table = _read_text_file(path, options, findings, start_only)
        else:
            table = _read_workbook(path, kind, options, findings)
    return replace(table, name=path.name)


@contextmanager
def _opening(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(tr("The file “{path}” does not exist.", path=path)) from None
    except OSError as error:
        raise not_opened(path, error) from None


def _read_workbook(path: Path, kind: FileKind, options: ReadOptions, findings: Findings) -> Table:
    from mlstudio.data.formats.workbook import WorkbookSheet

    sheet = WorkbookSheet(path, kind, options.sheet, options.header_row or 1)
    findings.sheets = sheet.choices
    findings.offer("header_row")
    if len(sheet.choices) > 1:
        findings.offer("sheet")
    options = replace(options, separator=None, encoding=None, sheet=sheet.name)
    return _read_rows(sheet, options, [tr("Sheet “{name}”", name=sheet.name)], findings)


def _read_text_file(path: Path, options: ReadOptions, findings: Findings, start_only: bool) -> Table:
    findings.offer("encoding")
    findings.is_whole = not start_only or path.stat().st_size < PREVIEW_BYTES
    text, encoding = decode(path.read_bytes() if findings.is_whole else _start_of(path), options.encoding)
    text = text.removeprefix("\ufeff")
    findings.used = options = replace(options, encoding=encoding, sheet=None)
    code_page = []
    if encoding != "utf-8":
        name = tr(ENCODINGS[encoding]) if encoding in ENCODINGS else encoding
        code_page.append(tr("{name} encoding", name=name))
    if is_json(text):
        if not findings.is_whole:
            return _read_text_file(path, options, findings, start_only=False)
        return _read_rows(Records(text), replace(options, separator=None), ["JSON", *code_page], findings)
    if is_arff(text):
        return _read_rows(Arff(text), replace(options, separator=None, decimal="point"), ["ARFF", *code_page], findings)
    findings.offer("separator", "header_row")
    source = DelimitedText(text, options.separator, options.header_row or 1, options.keep_lines)
    del text
    return read_text(source, options, code_page, findings)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(PREVIEW_BYTES)
    end = data.rfind(b"\n") + 1 or data.rfind(b"\r") + 1
    if not end:
        return data
    if end % 2 and data[end : end + 1] == b"\0":  # A line end in UTF-16 has two bytes.
        end += 1
    return data[:end]


def read_text(
    source: DelimitedText, options: ReadOptions, assumed: list[str] | None = None, findings: Findings | None = None
) -> Table:
    separated = separated_by(source.separator)
    source.trust_points = options.decimal == "point" or (source.separator != ";" and not options.decimal)
    options = replace(options, separator=source.separator)
    return _read_rows(source, options, [separated, *(assumed or [])], findings or Findings())


def _read_rows(source: Source, options: ReadOptions, assumed: list[str], findings: Findings) -> Table:
    findings.used = options
    has_header = None if options.header_row is None else options.header_row > 0
    body = Body(source, has_header, options.keep_lines, options.skip_lines)
    if not body.rows:
        raise _no_rows(body, options)
    drafts = [Draft.of(pieces, body.declared.kinds.get(place)) for place, pieces in enumerate(body.pieces)]
    evidence = gather(drafts, options.decimal, options.date_order, options.separator == ";")
    if isinstance(source, DelimitedText):
        may_be_thousands = "comma" in evidence.marks or any(draft.may_group_with_points for draft in drafts)
        if source.trusted_points and may_be_thousands and not options.decimal:
            # What was read as 1.234 needs another look.
            source.trust_points = source.trusted_points = False
            return _read_rows(source, options, assumed, findings)
        source.text = ""
    assembly = Assembly(body.names or [None] * body.width, body.lines, body.ledger, body.declared)
    assembly.read_values(drafts, evidence)
    if options.suffixes or any(map(has_suffixes, assembly.columns.values())):
        findings.offer("suffixes")
    if way := options.suffixes:
        mark = options.decimal or min(evidence.marks, default=None)
        assembly.columns = {at: with_suffixes_read(column, way, mark) for at, column in assembly.columns.items()}
    assembly.set_summaries_aside(options.keep_lines)

    decimal, order = min(assembly.marks, default=None), min(assembly.orders, default=None)
    findings.used = replace(options, header_row=body.header_line, decimal=decimal, date_order=order)
    causes = {column.doubt.cause for column in assembly.columns.values() if column.doubt}
    if decimal or "decimal" in causes:
        findings.offer("decimal")
    if order or "date_order" in causes:
        findings.offer("date_order")
    if body.header_line and source.line_word == "row":
        assumed = [*assumed, tr("header on row {line}", line=body.header_line)]
    elif body.header_line:
        assumed = [*assumed, tr("header on line {line}", line=body.header_line)]
    elif not body.names:
        assumed = [*assumed, tr("no header")]
    return assembly.table(assumed)


def _no_rows(body: Body, options: ReadOptions) -> InputError:
    if options.header_row:
        problem = tr("There are no rows of data below line {line}.", line=options.header_row)
        return ReadOptionError(problem, tr("Check --header-row."), tr("Check the header row."))
    if body.names:
        return InputError(tr("The table has a header but no rows of data."))
    if set_aside := body.ledger.sentences():
        return InputError(paragraph([tr("No line is a row of data."), set_aside[0]]))
    if options.sheet:
        return InputError(tr("The sheet “{name}” is empty.", name=options.sheet))
    return InputError(tr("The file is empty."))
