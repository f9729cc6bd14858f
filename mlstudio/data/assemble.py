"""From pieces of columns to a table, with a record of what was assumed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from mlstudio.data.ambiguity import Evidence
from mlstudio.data.columns import Draft
from mlstudio.data.dates import DateOrder
from mlstudio.data.durations import EITHER, OVERNIGHT
from mlstudio.data.ledger import Ledger
from mlstudio.data.missing_codes import with_codes_in_doubt
from mlstudio.data.names import distinct_names, is_identifier
from mlstudio.data.numerals import Mark
from mlstudio.data.source import Declared
from mlstudio.data.spelling import column_texts
from mlstudio.data.summaries import summary_rows
from mlstudio.data.table import Column, Doubt, Table
from mlstudio.errors import InputError
from mlstudio.pace import checkpoint
from mlstudio.text import commas, paragraph, tr


@dataclass
class Assembly:
    given: Sequence[str | None]  # The names in the header, or None for each column where there is no header.
    lines: NDArray[np.int32]
    ledger: Ledger
    declared: Declared = field(default_factory=Declared)
    columns: dict[int, Column] = field(default_factory=dict)  # By their places in the file.
    marks: set[Mark] = field(default_factory=set)
    orders: set[DateOrder] = field(default_factory=set)
    guessed_years: dict[str, tuple[int, int]] = field(default_factory=dict)  # By column.

    def read_values(self, drafts: list[Draft], evidence: Evidence) -> None:
        places = [
            place
            for place, draft in enumerate(drafts)
            if self.given[place] or not draft.is_empty or self.declared.uncalculated.get(place)
        ]
        if not places:
            raise InputError(tr("The table is empty: none of its cells holds anything."))
        for name, place in zip(distinct_names([self.given[place] or "" for place in places]), places, strict=True):
            checkpoint(0.7 + 0.3 * len(self.columns) / len(places))
            settled = evidence.settle(name, drafts[place])
            drafts[place].pieces.clear()  # A large file's text and its values need not both be in memory.
            self.columns[place] = replace(settled.column, is_kind_chosen=place in self.declared.kinds)
            if years := drafts[place].guessed_years:
                self.guessed_years[name] = years
            if settled.mark:
                self.marks.add(settled.mark)
            if settled.order:
                self.orders.add(settled.order)

    def set_summaries_aside(self, kept_lines: Collection[int] = ()) -> None:
        columns = list(self.columns.values())
        found, mislabelled = summary_rows(columns)
        self.ledger.remark("not_summary", self.lines[mislabelled].tolist())
        rows = np.array([row for row in found if self.lines[row] not in kept_lines], np.intp)
        if not len(rows):
            return
        cells = zip(*(column_texts(column, rows) for column in columns), strict=True)
        for line, row in zip(self.lines[rows].tolist(), cells, strict=True):
            self.ledger.set_aside(line, "summary", row)
        self.columns = {place: column.without_rows(rows) for place, column in self.columns.items()}
        self.lines = np.delete(self.lines, rows)

    def table(self, assumed: list[str]) -> Table:
        """`assumed` has a label for each assumption so far. The first names the format, and opens the note."""
        columns = [self._with_role(place, self._with_formulas(place)) for place in self.columns]
        assumed = list(assumed)
        if len(self.marks) > 1:
            assumed.append(tr("decimal comma and point"))
        elif self.marks:
            assumed.append(tr("decimal comma") if "comma" in self.marks else tr("decimal point"))
        if "dmy" in self.orders:
            assumed.append(tr("dates day first"))
        if "mdy" in self.orders:
            assumed.append(tr("dates month first"))
        first = tr("{assumptions}.", assumptions=commas(assumed))
        units = [_about_unit(column) for column in columns if column.unit not in ("", "%")]
        years = [_about_years(name, *span) for name, span in self.guessed_years.items()]
        note = paragraph([first, *units[:3], *years[:3], *self.ledger.sentences()])
        return Table(tuple(with_codes_in_doubt(columns)), note=note, origin=self.ledger.origin(self.lines))

    def _with_formulas(self, place: int) -> Column:
        column, lines = self.columns[place], self.declared.uncalculated.get(place, ())
        self.ledger.remark("formula", lines)
        if len(lines) and len(lines) >= np.count_nonzero(column.filled):
            return replace(column, doubt=Doubt("formulas", ""))
        return column

    def _with_role(self, place: int, column: Column) -> Column:
        first = next(iter(self.columns))
        if role := self.declared.roles.get(place):
            return replace(column, role=role)
        if len(self.columns) > 1 and is_identifier(column, self.given[place], place == first):
            is_unnamed = self.given[place] == "" and "row" not in (str(name).casefold() for name in self.given)
            return replace(column, role="identifier", name="row" if is_unnamed else column.name)
        return replace(column, role="beside") if self._is_beside_the_table(place, first) else column

    def _is_beside_the_table(self, place: int, first: int) -> bool:
        """It has gaps, and either no name of its own or an empty column between it and the table."""
        before = [other for other in self.columns if other < place]
        if len(before) < 2 or self.columns[place].filled.all():
            return False
        is_apart = len(before) < place - first
        return self.given[place] == "" or (is_apart and not self.columns[place].filled[-2:].any())


def _about_years(name: str, first: int, last: int) -> str:
    if first == last:
        return tr("The two-digit year in “{name}” is read as {year}.", name=name, year=first)
    return tr("The two-digit years in “{name}” are read as {first} to {last}.", name=name, first=first, last=last)


def _about_unit(column: Column) -> str:
    if column.unit == OVERNIGHT:
        return tr("The times in “{name}” run past midnight, so they count in minutes from noon.", name=column.name)
    if column.unit == EITHER:
        return tr("In “{name}”, 1:30 counts as 90, whether of minutes or of seconds.", name=column.name)
    return tr("“{name}” is in {unit}.", name=column.name, unit=column.unit)
