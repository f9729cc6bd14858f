"""The start of a file as it would be read, and which options could change that."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from mlstudio.data.read import ReadOptions, is_workbook, read_file
from mlstudio.data.table import Table
from mlstudio.errors import InputError

_OPTION = re.compile(r"--(separator|header-row|encoding|sheet)\b")


@dataclass(frozen=True)
class Preview:
    table: Table = field(default_factory=Table)
    used: ReadOptions = field(default_factory=ReadOptions)
    applicable: frozenset[str] = frozenset()  # Names of fields of ReadOptions.
    sheets: tuple[str, ...] = ()
    questions: tuple[str, ...] = ()  # At most one about numbers and one about dates: one answer settles the rest.
    error: str = ""


def preview(path: Path, options: ReadOptions) -> Preview:
    """A file that cannot be read gives an `error`, along with the options that might help."""
    applicable: set[str] = set()
    sheets: tuple[str, ...] = ()
    try:
        if is_workbook(path):
            from mlstudio.data.workbook import sheet_names

            sheets = sheet_names(path)
            applicable = {"header_row", "sheet"} if len(sheets) > 1 or options.sheet else {"header_row"}
        else:
            applicable = {"header_row", "separator", "encoding"}
        reading = read_file(path, options, start_only=True)
    except InputError as error:
        message = _OPTION.sub(lambda option: "the " + option[1].replace("-", " "), str(error))
        return Preview(applicable=frozenset(applicable), sheets=sheets, error=message)
    doubts = [column.kind for column in reading.table.columns if column.doubt]
    if reading.used.decimal or "number" in doubts:
        applicable.add("decimal")
    if reading.used.date_order or "date" in doubts:
        applicable.add("date_order")
    questions = tuple(reading.questions[doubts.index(kind)] for kind in dict.fromkeys(doubts))
    return Preview(reading.table, reading.used, frozenset(applicable), sheets, questions)
