"""Where the table is among the rows of a file: its header, and the titles, units and footnotes around it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from mlstudio.data.columns import split_unit
from mlstudio.data.dates import is_date
from mlstudio.data.numerals import is_missing, is_number

Cells = Sequence[str]

_UNIT = re.compile(
    r"[(\[].*[)\]]|in .+|units?|%|[$€£¥]|°.?|.{1,5}/.{1,5}|[kMcmµμn]?(?:m[23²³]?|g|s|[lL]|N|J|Wh?|V|A|Pa|Hz|Ω|mol)"
    r"|K|h|hPa|min|secs?|deg ?[CF]?|rad|bar|ppm|rpm|mph|mpg|ft|in|lbs?|sq ?ft|kcal|dB|EUR|USD|GBP|yr|years|days|hours"
)
_FAILED_VALUE = re.compile(
    r"(?:[<>~≈≤≥]|about|approx\.?|ca?\.) ?-?\d.*|-?\d[\d.,]*+ ?\D+"
    r"|(?i:none|unknown|no data|not \w+|absent|error|varies|tb[acd]|trace|-?inf)"
)
_RULE = re.compile(r"(?=.*(?:---|===|___))[-=_+:| ]*")


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell) or split_unit(cell) is not None


def filled_width(row: Sequence[str | float]) -> int:
    return next((place for place in range(len(row), 0, -1) if str(row[place - 1]).strip()), 0)


def is_comment(row: Sequence[str | float]) -> bool:
    """Unlike a cell that happens to start with #, such as #N/A, #3 or #ff0000."""
    first = str(row[0]).strip() if row else ""
    if first[:1] not in ("#", "%", "/", "`"):
        return False
    alone = filled_width(row) == 1 and not is_missing(first)
    return first.startswith(("# ", "% ", "// ", "```")) or first in ("#", "//") or (alone and first[0] == "#")


@dataclass
class Shape:
    """What the rows of data look like."""

    width: int
    filled: int  # How many cells are not blank, typically.
    value_columns: list[int]

    @classmethod
    def of(cls, rows: Sequence[Cells]) -> "Shape":
        rows = [row for row in rows if filled_width(row) and not is_comment(row)]
        rows = [row for row in rows if any(map(is_value, row))] or rows
        rows = rows[-max(min(60, 6000 // max(map(len, rows), default=1)), 8) :]
        width = commonest([len(row) for row in rows])
        rows = [row for row in rows if len(row) == width]
        columns = [[cell for cell in cells if not is_missing(cell)] for cells in zip(*rows, strict=True)]
        return cls(
            width,
            commonest([sum(bool(cell.strip()) for cell in row) for row in rows]),
            [place for place, cells in enumerate(columns) if cells and 2 * sum(map(is_value, cells)) >= len(cells)],
        )

    def count(self, row: Cells) -> tuple[int, int]:
        """How many values, and how many words, stand where values belong."""
        cells = [row[place] for place in self.value_columns[:60] if place < len(row) and not is_missing(row[place])]
        values = sum(map(is_value, cells))
        return values, len(cells) - values

    def is_wide(self, row: Cells) -> bool:
        filled = sum(bool(cell.strip()) for cell in row)
        return 2 * filled > self.filled or (filled == 1 and self.filled == 2 and not row[0].strip())

    def role(self, row: Cells) -> str:
        if not filled_width(row) or all(_RULE.fullmatch(cell) for cell in row[:9]):
            return "blank"
        if is_comment(row):
            return "other"
        values, words = self.count(row)
        if values:
            return "mixed" if words else "data" if self.is_wide(row) or len(row) == self.width else "other"
        return "names" if words and self.is_wide(row) else "other"

    def is_footnote(self, row: Cells) -> bool:
        values, words = self.count(row)
        if not self.value_columns:
            return False
        if values:
            return words >= values and len(row) != self.width
        alone = filled_width(row) == 1 and not is_missing(row[0])
        return (alone and (self.width > 1 or bool(words))) or (words > 0 and not self._has_label(row))

    def _has_label(self, row: Cells) -> bool:
        """A full row with a short first cell is data with an unusable value, such as: Mocha, varies."""
        return filled_width(row) == self.width and 0 not in self.value_columns and not re.search(r"[:*]", row[0])


@dataclass
class Layout:
    """Rows are counted from 0 within the head of the file."""

    shape: Shape
    names: list[str] = field(default_factory=list)
    header: int | None = None
    units: int | None = None
    first: int = 0


def find_layout(rows: Sequence[Cells], has_header: bool | None) -> Layout:
    """With `has_header` true, the header is the first row."""
    shape = Shape.of(rows[1:] if has_header else rows)
    filled = [index for index, row in enumerate(rows) if filled_width(row) and not is_comment(row)]
    if has_header is False or not (filled or has_header):
        return Layout(shape, first=filled[0] if filled else len(rows))
    roles = [shape.role(row) for row in rows]
    header = 0 if has_header else _find_header(rows, roles, shape)
    if header is None:
        first = next((index for index, role in enumerate(roles) if role in ("data", "mixed")), filled[0])
        first = _include_gaps(rows, first, shape)
        if names := first and _commented_names(rows[first - 1], shape):
            return Layout(shape, names, first - 1, None, first)
        return Layout(shape, first=first)
    layout = Layout(shape, list(rows[header]), header, None, header + 1)
    if header + 2 < len(rows) and _is_units(rows[header + 1], shape):
        layout.units, layout.first = header + 1, header + 2
    elif header and not has_header:
        _add_group_names(layout.names, rows[header - 1])
    while layout.first < len(rows) and roles[layout.first] == "blank":
        layout.first += 1
    if has_header and is_comment(rows[0]):
        layout.names = _commented_names(rows[0], shape) or layout.names
    return layout


def _find_header(rows: Sequence[Cells], roles: list[str], shape: Shape) -> int | None:
    if not shape.value_columns:
        return next((index for index, row in enumerate(rows) if shape.is_wide(row) and not is_comment(row)), None)
    start = _start_of_data(rows, roles)
    named = [index for index in range(start) if roles[index] == "names"]
    while len(named) > 1 and named[-2] + 1 == named[-1] and _is_below_header(rows, named[-1], shape):
        named.pop()
    if named:
        # Fewer names than columns is a title with a comma in it, or a row of group names.
        return max(named, key=lambda index: (min(len({c.strip() for c in rows[index]} - {""}), shape.filled), index))
    if start + 1 < len(rows) and _numbers_are_names(rows[start], rows[start + 1 : start + 20], shape):
        return start
    mixed = [index for index in range(start) if roles[index] == "mixed" and shape.is_wide(rows[index])]
    if mixed:
        return mixed[-1]
    above = rows[start - 1] if start else []
    has_too_few_names = len(above) > 1 and all(cell.strip() for cell in above) and not is_comment(above)
    return start - 1 if has_too_few_names and roles[start - 1] == "other" and shape.count(above)[1] > 1 else None


def _start_of_data(rows: Sequence[Cells], roles: list[str]) -> int:
    """The first row of data, passing over details such as “Samples, 12” that stand above a longer table."""
    runs: list[list[int]] = [[]]
    for index, role in enumerate(roles):
        if role == "data":
            runs[-1].append(index)
        elif role == "names" and runs[-1]:
            runs.append([])
    best = runs[0]
    for above, run in pairwise(runs):
        if run and best:
            is_apart = "blank" in roles[above[-1] : run[0]]
            headers = [rows[index] for index in range(best[0]) if roles[index] == "names"]
            is_repeat = any(rows[index] in headers for index in range(above[-1], run[0]))
            are_details = all(filled_width(rows[i]) == 2 and not is_value(rows[i][0]) for i in best)
            if are_details and not is_repeat and (len(run) > len(best) if is_apart else len(best) < 3 and not headers):
                best = run
    return (
        best[0] if best else next((index for index, role in enumerate(roles) if index and role == "mixed"), len(rows))
    )


def _is_below_header(rows: Sequence[Cells], index: int, shape: Shape) -> bool:
    """Whether a row with no values is units, or data that cannot be used, under a full row of names."""
    row, above = rows[index], [cell.strip() for cell in rows[index - 1]]
    if len(set(above) - {""}) < shape.filled - (not above[0]):
        return False
    if shape.filled > 2 and filled_width(above) == filled_width(row) and all(above[1 : filled_width(above)]):
        return True  # Details such as “Author, Ann” come in pairs, so the upper row can only be the header.
    labels = [(place, cell) for place, cell in enumerate(row) if cell.strip()]
    below = [other for other in rows[index + 1 :] if other != row]
    recurs = any(other[place : place + 1] == [cell] for place, cell in labels[:9] for other in below)
    return recurs or _is_units(row, shape) or any(_FAILED_VALUE.fullmatch(cell.strip()) for cell in row)


def _is_units(row: Cells, shape: Shape) -> bool:
    if {cell.strip() for cell in row} - {""} == {"-"}:
        return True
    values, words = shape.count(row)
    cells = [row[place].strip() for place in shape.value_columns if place < len(row) and not is_missing(row[place])]
    return not values and words > 0 and 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in cells) >= len(cells)


def _numbers_are_names(row: Cells, below: Sequence[Cells], shape: Shape) -> bool:
    """Years across the top, or the 0, 1, 2 that pandas writes for columns without names."""
    cells = [row[place].strip() for place in shape.value_columns if place < len(row) and row[place].strip()]
    if len(cells) < 2 or not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    numbers = [int(cell) for cell in cells]
    under = [[other[place] for other in below if place < len(other)] for place in shape.value_columns]
    if all(1800 <= a < b <= 2200 for a, b in pairwise(numbers)):
        return not any(re.fullmatch(r"(?:18|19|20)\d\d", cell.strip()) for cells in under for cell in cells[:1])
    are_fractions = len(numbers) > 2 and all(all("." in cell for cell in cells) for cells in under)
    return numbers == list(range(len(numbers))) and (not row[0].strip() or are_fractions)


def _include_gaps(rows: Sequence[Cells], first: int, shape: Shape) -> int:
    """With no header, the first rows may lack all their values and still be rows."""
    while first and len(row := rows[first - 1]) == shape.width and any(c.strip() and is_missing(c) for c in row):
        if is_comment(row):
            break
        first -= 1
    return first


def _commented_names(row: Cells, shape: Shape) -> list[str]:
    """The header as numpy.savetxt writes it, behind a #; or a first column that is called #."""
    if not is_comment(row) or row[0].startswith("`"):
        return []
    names = [row[0].strip().lstrip("#%/").strip() or "#", *row[1:]]
    names = names[1:] if names[0] == "#" and len(names) > shape.width else names
    return names if len(names) == shape.width else []


def _add_group_names(names: list[str], above: Cells) -> None:
    """A name merged over two header rows is stored in the upper one."""
    if sum(bool(cell.strip()) for cell in above) > 1 and len(above) == len(names):
        names[:] = [name if name.strip() else upper for name, upper in zip(names, above, strict=True)]


def end_of_data(rows: Sequence[Cells], shape: Shape) -> int:
    """How many of the last rows of a file come before its footnotes."""
    end = len(rows)
    while end and (not filled_width(row := rows[end - 1]) or is_comment(row) or shape.is_footnote(row)):
        end -= 1
    return end


def second_table(rows: Sequence[Cells], layout: Layout) -> int | None:
    """Where, after a blank row, other names start another table."""
    after_blank = False
    for is_blank, run in groupby(range(len(rows)), lambda index: not filled_width(rows[index])):
        start = list(run)[:4]
        if after_blank and start[0] > 1:
            roles = [layout.shape.role(rows[index]) for index in start]
            if "names" in roles[:-1] and roles[0] != "data" and list(rows[start[roles.index("names")]]) != layout.names:
                names = rows[start[roles.index("names")]]
                if not any(map(is_value, names)) and layout.shape.count(names)[1] == len(
                    layout.shape.value_columns[:60]
                ):
                    return start[0]
        after_blank = is_blank
    return None


def commonest(counts: list[int]) -> int:
    """The larger one in a tie."""
    return max(Counter(counts).items(), key=lambda item: (item[1], item[0]), default=(0, 0))[0]
