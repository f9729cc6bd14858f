"""Settling 1,234 and 03/04/2020: by the user's word, else by the column, else by the rest of the table, else not."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from mlstudio.data.columns import Draft, Way
from mlstudio.data.dates import DateOrder
from mlstudio.data.numerals import Mark, is_number
from mlstudio.data.table import Column, Doubt


@dataclass(frozen=True)
class Settled:
    column: Column
    mark: Mark | None = None  # Only if it made a difference.
    order: DateOrder | None = None


@dataclass(frozen=True)
class Evidence:
    """What is known about a whole table."""

    marks: set[Mark]
    orders: set[DateOrder]
    given_mark: Mark | None = None
    given_order: DateOrder | None = None
    semicolons: bool = False  # They come from countries where 1.234 may well be a thousand and more.

    def settle(self, name: str, draft: Draft) -> Settled:
        if draft.kind == "text":
            return Settled(draft.column(name, None, None))
        if draft.kind == "date":
            order = self.given_order or _only(draft.orders or self.orders)
            column = draft.column(name, None, order)
            if not order and (cell := draft.two_way_cell()):
                return Settled(replace(column, doubt=Doubt("date_order", cell)))
            return Settled(column, order=order if draft.has_day_and_month else None)
        mark = self.given_mark or _only(draft.marks or self.marks)
        points_are_safe = not (self.semicolons or "comma" in (draft.marks or self.marks) or draft.may_group_with_points)
        if not mark and (cell := draft.two_way_cell("," if points_are_safe else ".,")):
            return Settled(replace(draft.column(name, None, None), doubt=Doubt("decimal", cell)))
        column = draft.column(name, mark or "point", None)
        if draft.odd_cell:
            column = replace(column, doubt=Doubt("suffix", draft.odd_cell, mark))
        elif cell := next((text for text in column.texts if draft.odd_currencies and is_number(text)), ""):
            column = replace(column, doubt=Doubt("currency", cell, mark))
        mattered = draft.marks or any("." in piece.text or "," in piece.text for piece in draft.pieces)
        return Settled(column, mark or "point") if mattered else Settled(column)


def gather(
    drafts: Iterable[Draft], mark: Mark | None = None, order: DateOrder | None = None, semicolons: bool = False
) -> Evidence:
    evidence = Evidence(set(), set(), mark, order, semicolons)
    for draft in drafts:
        evidence.marks.update(draft.marks)
        evidence.orders.update(draft.orders)
    return evidence


def _only(ways: set[Way]) -> Way | None:
    return next(iter(ways)) if len(ways) == 1 else None
