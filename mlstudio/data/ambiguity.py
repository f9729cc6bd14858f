"""Settling 1,234 and 03/04/2020: by the user's word, else by the column, else by the rest of the table, else not."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from mlstudio.data.columns import Draft, Way
from mlstudio.data.dates import DAY, EPOCH, DateOrder, date_readings
from mlstudio.data.numerals import Mark, format_number, readings
from mlstudio.data.table import NO_TEXT, Column


@dataclass(frozen=True)
class Settled:
    column: Column
    mark: Mark | None = None  # Only if it made a difference.
    order: DateOrder | None = None
    question: str = ""  # The column's doubt, for someone who can answer on the spot.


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
                first, second = (_in_words(days or 0) for days in date_readings(cell))
                return _doubted(column, cell, f"{first} (day first)", f"{second} (month first)", "dmy", "mdy")
            return Settled(column, order=order if draft.has_day_and_month else None)
        mark = self.given_mark or _only(draft.marks or self.marks)
        points_are_safe = not self.semicolons and "comma" not in (draft.marks or self.marks)
        if not mark and (cell := draft.two_way_cell("," if points_are_safe else ".,")):
            first, second = (format_number(value or 0) for value in readings(cell))
            column = draft.column(name, None, None)
            return _doubted(column, cell, f"{first} (decimal point)", f"{second} (decimal comma)", "point", "comma")
        mattered = draft.marks or any("." in piece.text or "," in piece.text for piece in draft.pieces)
        return Settled(draft.column(name, mark or "point", None), (mark or "point") if mattered else None)


def gather(
    drafts: Iterable[Draft], mark: Mark | None = None, order: DateOrder | None = None, semicolons: bool = False
) -> Evidence:
    evidence = Evidence(set(), set(), mark, order, semicolons)
    for draft in drafts:
        evidence.marks.update(draft.marks)
        evidence.orders.update(draft.orders)
    return evidence


def answers_to(column: Column) -> dict[str, Column]:
    """For a column in doubt, each way to read it, by what that way means."""
    codes, ways = (
        column.codes,
        ("Day first", "Month first") if column.kind == "date" else ("Decimal point", "Decimal comma"),
    )
    assert codes is not None
    pairs = [(date_readings if column.kind == "date" else readings)(text) for text in column.texts]
    answers = {}
    for way, values in zip(ways, np.array([*pairs, (None, None)], float).T, strict=True):
        is_read = np.isfinite(values[codes])  # An empty cell's code, −1, picks the last row: no value.
        numbers, rest = np.where(is_read, values[codes], column.numbers), np.where(is_read, NO_TEXT, codes)
        answers[way] = replace(column, numbers=numbers, codes=rest.astype(np.int32), doubt="")
    return answers


def _only(ways: set[Way]) -> Way | None:
    return next(iter(ways)) if len(ways) == 1 else None


def _in_words(days: float) -> str:
    day = EPOCH + days * DAY
    return f"{day.day} {day:%B} {day.year}"


def _doubted(column: Column, cell: str, first: str, second: str, one: str, other: str) -> Settled:
    option = "--date-order" if column.kind == "date" else "--decimal"
    doubt = (
        f"In column “{column.name}”, “{cell}” is ambiguous: it could be {first} or {second}. "
        f"Say which it is (on the command line, with {option} {one} or {option} {other})."
    )
    return Settled(
        replace(column, doubt=doubt), question=f"In column “{column.name}”, does “{cell}” mean {first} or {second}?"
    )
