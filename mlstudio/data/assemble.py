"""From pieces of columns to a table, with a record of what was assumed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mlstudio.data.ambiguity import Evidence
from mlstudio.data.columns import Draft
from mlstudio.data.dates import DateOrder
from mlstudio.data.numerals import Mark
from mlstudio.data.table import Column
from mlstudio.data.tidy import distinct_names, is_row_label, total_rows, without_rows
from mlstudio.errors import InputError
from mlstudio.pace import breathe


@dataclass
class Assembly:
    columns: list[Column] = field(default_factory=list)
    marks: set[Mark] = field(default_factory=set)
    orders: set[DateOrder] = field(default_factory=set)
    questions: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    totals: int = 0

    def note(self, assumed: list[str], set_aside: list[str]) -> str:
        assumed = [*assumed, *self.units]
        assumed += [f"decimal {' and '.join(sorted(self.marks))}"] if self.marks else []
        assumed += [f"dates {'day' if order == 'dmy' else 'month'} first" for order in sorted(self.orders)]
        if self.totals:
            set_aside = [*set_aside, "a row of totals" if self.totals == 1 else f"{self.totals} rows of totals"]
        line = ", ".join(assumed)
        return f"{line[:1].upper()}{line[1:]}." + (f" Set aside: {', '.join(set_aside)}." if set_aside else "")


def assemble(given: Sequence[str | None], drafts: list[Draft], evidence: Evidence) -> Assembly:
    """`given` holds the names in the header, or None for each column where there is no header."""
    kept = [(name, draft) for name, draft in zip(given, drafts, strict=True) if name or not draft.is_empty]
    if not kept:
        raise InputError("The table is empty: none of its cells holds anything.")
    names = [name or "" for name, _ in kept]
    result = Assembly()
    for name, (_, draft) in zip(distinct_names(names), kept, strict=True):
        breathe(0.7 + 0.3 * len(result.columns) / len(kept))
        settled = evidence.settle(name, draft)
        draft.pieces.clear()  # A large file's text and its values need not both be in memory.
        result.columns.append(settled.column)
        result.marks.update([settled.mark] if settled.mark else [])
        result.orders.update([settled.order] if settled.order else [])
        result.questions += [settled.question] if settled.question else []
        result.units += [f"“{name}” in {draft.unit}"] if draft.unit and len(result.units) < 3 else []
    totals = total_rows(result.columns)
    result.totals = len(totals)
    for place, (given_name, _) in enumerate(kept):
        column = without_rows(result.columns[place], totals) if totals else result.columns[place]
        if len(kept) > 1 and is_row_label(column, given_name, place == 0):
            free = given_name == "" and "row" not in map(str.casefold, names)
            column = replace(column, is_row_label=True, name="row" if free else column.name)
        result.columns[place] = column
    return result
