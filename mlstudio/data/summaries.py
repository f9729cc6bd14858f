"""Rows that summarise the others. A label such as Total only raises the question: the numbers must answer it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from numpy.typing import NDArray

from mlstudio.data.pieces import Floats
from mlstudio.data.table import NO_TEXT, Column
from mlstudio.pace import checkpoint

Basis = slice | NDArray[np.intp]
_FOOT = 20  # Rows at the end, which may summarise the whole table rather than a section of it.
_SUM = r"(?:grand |sub-?)?totals?|totale|totaal|totaux|sums?|summe|somme|suma|soma|gesamt|insgesamt|итого|всего"
_MEAN = r"means?|averages?|avg|mittelwert|durchschnitt|moyenne|m[eé]dia|promedio|среднее"


@dataclass(frozen=True)
class _Statistic:
    words: str  # A pattern, compiled only when it is needed: a table of numbers alone never waits for that.
    values: Callable[[Floats], Sequence[float]]  # One for each usual convention.
    is_telling: bool = True  # False where a row of data could well have this value, as it could the maximum.

    def is_named_in(self, label: str) -> bool:
        return _has_word(self.words, label)


def _has_word(words: str, label: str) -> bool:
    return re.search(rf"(?<![a-zа-я])(?:{words})(?![a-zа-я])", label, re.IGNORECASE) is not None


def _deviations(x: Floats) -> list[float]:
    return [float(x.std()), float(x.std(ddof=1))]


_TOTAL = _Statistic(rf"{_SUM}|all|overall|[合总總小][计計]|합계", lambda x: [x.sum()])
_STATISTICS = (
    _TOTAL,
    _Statistic(rf"{_MEAN}|^all$|^overall$|平均|평균", lambda x: [x.mean()]),
    _Statistic(r"sd|std|st[d.]? ?dev|standard dev\w*|σ|标准差", _deviations),
    _Statistic(r"var|variance|方差", lambda x: [x.var(), x.var(ddof=1)]),
    _Statistic(r"sem?|(?:std\.?|standard) error", lambda x: [sd / len(x) ** 0.5 for sd in _deviations(x)]),
    _Statistic(r"cv|rsd", lambda x: [unit * sd / x.mean() for sd in _deviations(x) for unit in (1, 100)]),
    _Statistic(r"iqr", lambda x: np.diff(np.quantile(x, [0.25, 0.75])).tolist(), False),
    _Statistic(r"median|50%|中位数", lambda x: [float(np.median(x))], False),
    _Statistic(r"q[13]|[27]5%|quartile", lambda x: np.quantile(x, [0.25, 0.75]).tolist(), False),
    _Statistic(r"min|minimum|lowest|最小值", lambda x: [x.min()], False),
    _Statistic(r"max|maximum|highest|最大值", lambda x: [x.max()], False),
    _Statistic(r"range", lambda x: [np.ptp(x)], False),
    _Statistic(r"count|^n$", lambda x: [len(x)], False),
)
_ANY_WORDS = "|".join(statistic.words for statistic in _STATISTICS)


def summary_rows(columns: Sequence[Column]) -> tuple[list[int], list[int]]:
    """The rows that are summaries; and those at the foot that are labelled as a sum or mean, but are not one."""
    numeric = [column.numbers for column in columns if column.kind == "number" and column.usable.any()][:40]
    rows, labels = len(columns[0]), _labels(columns)
    if not numeric or rows < 3:
        return [], []
    unlabelled = {rows - 1} if not columns[0].filled[-1] or _stands_out(numeric) else set()
    texts = [column.codes for column in columns if column.kind == "text" and column.codes is not None]
    found: list[int] = []
    section, repeats = 0, Counter[str | None](labels.values())
    for row in sorted(labels.keys() | unlabelled):
        checkpoint()
        claimed = [each for each in _STATISTICS if each.is_named_in(labels[row])] if row in labels else [_TOTAL]
        if sum(codes[row] != NO_TEXT for codes in texts) > 1:  # More than a label: a student called Max, in class B.
            claimed = [statistic for statistic in claimed if statistic.is_telling]
        with np.errstate(all="ignore"):
            bases = _bases(row, rows, section, found)
            if any(_summarises(numeric, row, basis, statistic) for basis in bases for statistic in claimed):
                found.append(row)
        if row in found or repeats[labels.get(row)] > 1:
            section = row + 1
    found = _without_classes(found, labels)
    last_label = labels.get(rows - 1, "")
    is_mislabelled = rows - 1 not in found and re.fullmatch(f"{_SUM}|{_MEAN}", last_label.strip(": "), re.IGNORECASE)
    if not is_mislabelled or repeats[last_label] > 1:
        return found, []
    if _TOTAL.is_named_in(last_label) and _is_a_stale_sum(numeric, found):
        return [*found, rows - 1], []
    return found, [rows - 1]


@np.errstate(all="ignore")
def _is_a_stale_sum(numeric: list[Floats], found: list[int]) -> bool:
    """A total that was typed before a row changed is still near each column's sum, or for a rate, its mean."""
    has_sum = False
    for numbers in numeric:
        value, others = numbers[-1], np.delete(numbers[:-1], found)
        terms = others[np.isfinite(others)]
        if np.isnan(value) or len(terms) < 4:
            continue
        if abs(value) > 2 * np.abs(terms).max() and abs(value / terms.sum() - 1) < 0.25:
            has_sum = True
        elif not abs(value / terms.mean() - 1) < 0.25:
            return False
    return has_sum


def _labels(columns: Sequence[Column]) -> dict[int, str]:
    """By row, the labels that name a statistic. In the last column such a word is a class."""
    labels: dict[int, str] = {}
    for column in columns[:-1][:4]:
        count = len(column.texts)
        for code in sorted({*range(min(count, 5)), *range(max(count - 2000, 0), count)}):
            text = column.texts[code]
            if len(text) < 60 and _has_word(_ANY_WORDS, text) and len(labels) < 2000:
                checkpoint()
                labels |= dict.fromkeys(np.flatnonzero(column.codes == code)[-500:].tolist(), text)
    return labels


def _without_classes(found: list[int], labels: dict[int, str]) -> list[int]:
    """Of many rows in a class called Average, one may match by chance. A sum does not."""
    unproven = {label for row, label in labels.items() if row not in found and not _TOTAL.is_named_in(label)}
    return [row for row in found if labels.get(row) not in unproven]


def _bases(row: int, rows: int, section: int, found: list[int]) -> Iterator[Basis]:
    """The rows that a summary in this place could be of."""
    if row == 0:
        yield slice(1, rows)
    elif row - section < 10_000 or row >= rows - _FOOT:
        yield slice(section, row)
    if section and row >= rows - _FOOT:
        yield slice(0, row)
    if found and row >= rows - _FOOT:
        yield np.delete(np.arange(row), found)
        yield slice(0, found[0])


def _summarises(numeric: list[Floats], row: int, basis: Basis, statistic: _Statistic) -> bool:
    """Every number in the row is explained, or one matches too closely for chance."""
    filled = [numbers for numbers in numeric if np.isfinite(numbers[row])]
    matches, explained, is_beyond_chance = 0, 0, False
    for numbers in filled:
        value, terms = float(numbers[row]), numbers[basis]
        known = terms[np.isfinite(terms)]
        if len(known) < 2:
            continue
        if _agrees(value, statistic.values(known), known, statistic is _TOTAL):
            explained += 1
            if np.count_nonzero(known) > 1:
                matches += 1
                is_beyond_chance |= statistic.is_telling and _is_remarkable(value, known)
        elif statistic is _TOTAL:  # A total's rates and prices are means, perhaps weighted by another column.
            weights = [np.ones(len(terms)), *(other[basis] for other in filled[:8] if other is not numbers)]
            means = [float(np.nansum(terms * w) / np.nansum(w[np.isfinite(terms)])) for w in weights]
            explained += _agrees(value, means, known, False)
    if is_beyond_chance and (statistic is _TOTAL or 2 * explained >= len(filled)):
        return True
    return matches > 0 and explained == len(filled)


def _agrees(value: float, results: Sequence[float], terms: Floats, is_sum: bool) -> bool:
    """To the digits that it was written with."""
    finest = min(map(_last_place, terms[:50].tolist()))
    slack = min(_last_place(value), max(finest, abs(value) / 20)) / 2
    if is_sum and _digits(value) > 3:  # Terms that were rounded do not quite add up.
        slack += finest * min(len(terms) ** 0.5, 5)
    return any(abs(result - value) <= slack * 1.001 + 1e-9 * abs(value) for result in results)


def _is_remarkable(value: float, terms: Floats) -> bool:
    largest = np.abs(terms).max()
    return bool(abs(value) > 4 * largest or (_digits(value) >= 3 and value not in terms))


def _last_place(value: float) -> float:
    """0.01 for 402.25, and 1 for any whole number."""
    return 1.0 if value.is_integer() else 10.0 ** int(Decimal(repr(value)).as_tuple().exponent)


def _digits(value: float) -> int:
    return len(Decimal(repr(value)).normalize().as_tuple().digits)


def _stands_out(numeric: list[Floats]) -> bool:
    """Under a label that we do not know, only a last row far above all the others may be their sum."""
    filled = [numbers for numbers in numeric if np.isfinite(numbers[-1])]
    if len(numeric[0]) <= 4 or sum(_digits(float(numbers[-1])) for numbers in filled) < 3:
        return False
    return all(abs(numbers[-1]) / 2 > np.nanmax(abs(numbers[:-1]), initial=0) for numbers in filled)
