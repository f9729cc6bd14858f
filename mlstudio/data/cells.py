"""Typed cells to values and back."""

import math
from collections.abc import Sequence

from mlstudio.data.ambiguity import gather
from mlstudio.data.columns import PIECE_ROWS, Draft, Piece
from mlstudio.data.dates import DateOrder, format_date, parse_date
from mlstudio.data.numerals import Mark, format_number, is_missing, parse_number
from mlstudio.data.table import Column, Kind

__all__ = ["format_cell", "is_missing", "parse_cell", "parse_column"]


def parse_column(
    name: str,
    cells: Sequence[str],
    *,
    kind: Kind | None = None,
    decimal: Mark | None = None,
    date_order: DateOrder | None = None,
) -> Column:
    """Unless given, the kind is whatever at least half of the filled cells are. An empty column holds numbers."""
    pieces = [
        Piece.of([cell.replace("\0", "") for cell in cells[first : first + PIECE_ROWS]])
        for first in range(0, len(cells), PIECE_ROWS)
    ]
    draft = Draft.of(pieces, kind)
    return gather([draft], decimal, date_order).settle(name, draft).column


def parse_cell(text: str, kind: Kind = "number") -> float | None:
    """The value of one cell, or None if it is unusable or ambiguous. 1.234 has a decimal point; 1,234 is ambiguous."""
    if kind == "date":
        return parse_date(text, None)
    return parse_number(text, None if "," in text else "point") if kind == "number" else None


def format_cell(value: float, kind: Kind) -> str:
    """The shortest text that `parse_cell` reads back to the same value (for a date, to the microsecond)."""
    if not math.isfinite(value):
        return ""
    try:
        return format_date(float(value)) if kind == "date" else format_number(value)
    except OverflowError:  # No calendar goes that far.
        return format_number(value)
