"""The last touches to columns that have been read: their names, row labels, and rows of totals."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mlstudio.data.table import NO_TEXT, Column
from mlstudio.pace import breathe

_SUM = r"(?:grand |sub-?)?totals?|totale|totaal|totaux|sum|summe|somme|suma|soma|gesamt|insgesamt|итого|合计|总计|合計"
_SUMMARY = re.compile(
    rf"(?:{_SUM}|mean|average|avg|median|std|st\.? ?dev|sd|min|max|count|mittelwert|moyenne|平均)\.?(?: ?\(.*\))? ?:?",
    re.IGNORECASE,
)
_MENTIONS_SUM = re.compile(rf"\b(?:{_SUM}|all|overall)\b", re.IGNORECASE)
_IDENTIFIER = re.compile(r"(?i:(?:.*[ _.])?id|obs|row[ _.]?names?|unnamed: 0(?:\.\d)?)|.*[a-z]I[dD]")
_COUNTER = re.compile(r"(?i)#|№|index|idx|row|(?:row|serial|s|sl|sr)?[ _.]*(?:no|nr|number)\.?|序号|编号")


def distinct_names(names: Sequence[str]) -> list[str]:
    """Blank names become x1, x2, ..., and the last of them y. A repeated name gets a number."""
    names = [" ".join(name.split()) for name in names]
    reserved = {name.casefold() for name in names}
    taken: set[str] = set()
    result = []
    for place, given in enumerate(names, 1):
        base = name = given or ("y" if 1 < place == len(names) else f"x{place}")
        copy = 1
        while name.casefold() in taken or (name != given and name.casefold() in reserved):
            copy += 1
            name = f"{base} ({copy})"
        taken.add(name.casefold())
        result.append(name)
    return result


def is_row_label(column: Column, given_name: str | None, is_first: bool) -> bool:
    """Whether a column only tells the rows apart. `given_name` is None in a file that has no header."""
    if column.kind == "date" or len(column) < 2 or not column.usable[:10_000].all():
        return False
    named_so = given_name is not None and bool(_IDENTIFIER.fullmatch(given_name))
    if column.kind == "text":
        return len(column.texts) == len(column) and (is_first or named_so)
    values = column.numbers[:10_000]
    if given_name is None or (values % 1).any() or len(set(values.tolist())) < len(values):
        return False
    if is_first and not given_name:
        return not (values.min() >= 1800 and values.max() <= 2200)
    counts = values[0] in (0, 1) and bool((values[1:] > values[:-1]).all())
    return named_so or (counts and bool(_COUNTER.fullmatch(given_name)))


def total_rows(columns: Sequence[Column]) -> list[int]:
    """Rows that summarise the others: labelled so at the foot of the table, or shown to be sums."""
    rows = len(columns[0])
    numeric = [column.numbers for column in columns if column.kind == "number"][:40]
    labelled: set[int] = set()
    suspects = set() if columns[0].usable[-1] else {rows - 1}
    for column in columns[:4]:
        if column.codes is None:
            continue
        for code in range(max(len(column.texts) - 2000, 0), len(column.texts)):
            is_summary = _SUMMARY.fullmatch(column.texts[code])
            if is_summary or _MENTIONS_SUM.search(column.texts[code]):
                breathe()
                found = np.flatnonzero(column.codes == code)[-500:].tolist()
                suspects.update(found)
                # “Average” may be a class, but then it is there more than once, or it is the last column.
                is_rare = len(found) == 1 or (found[0] > 1 and _MENTIONS_SUM.search(column.texts[code]))
                if is_summary and is_rare and column is not columns[-1]:
                    labelled.update(found)
    end = rows
    while end > 1 and end - 1 in labelled:
        end -= 1
    totals: list[int] = []
    section = 0
    for row in sorted(suspect for suspect in suspects if suspect < end):
        if _is_sum(numeric, section, row) or (row == end - 1 and _is_sum(numeric, 0, row, totals)):
            totals.append(row)
            section = row + 1
    if not totals and end == rows > 5 and len(numeric) > 1 and _is_bare_sum(numeric):
        end -= 1
    return totals + list(range(end, rows))


def _is_sum(numeric: list[np.ndarray], first: int, row: int, without: Sequence[int] = ()) -> bool:
    filled = [numbers for numbers in numeric if np.isfinite(numbers[row]) and numbers[row]]
    with np.errstate(all="ignore"):
        sums = [np.nansum(numbers[first:row]) - np.nansum(numbers[list(without)]) for numbers in filled]
        agree = np.isclose(sums, [numbers[row] for numbers in filled], rtol=1e-9, atol=0)
    several = all(np.count_nonzero(np.nan_to_num(numbers[first:row][:999])) > 1 for numbers in filled)
    return bool(filled) and bool(agree.all()) and several and row - first > (1 if len(filled) > 1 else 2)


def _is_bare_sum(numeric: list[np.ndarray]) -> bool:
    """With no label and no blank, only a sum in every column, far above each of its terms, is no coincidence."""
    stands_out = all(abs(numbers[-1]) / 2 > np.nanmax(abs(numbers[:-1]), initial=0) for numbers in numeric)
    return stands_out and _is_sum(numeric, 0, len(numeric[0]) - 1)


def without_rows(column: Column, rows: list[int]) -> Column:
    numbers = np.delete(column.numbers, rows)
    if column.codes is None:
        return replace(column, numbers=numbers)
    codes = np.delete(column.codes, rows)
    used = np.zeros(len(column.texts) + 1, bool)
    used[codes] = True
    renumbered = np.append(np.cumsum(used[:-1]) - 1, NO_TEXT).astype(np.int32)
    texts = tuple(text for text, is_used in zip(column.texts, used.tolist(), strict=False) if is_used)
    return replace(column, numbers=numbers, codes=renumbered[codes] if texts else None, texts=texts)
