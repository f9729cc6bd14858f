"""What became of each line of the file and each column of the table, and why."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from mlstudio.data.edit import cell_text
from mlstudio.data.ledger import which_lines
from mlstudio.data.origin import REASONS
from mlstudio.data.table import Column, Table
from mlstudio.experiments.defaults import class_like_values, left_out
from mlstudio.experiments.settings import Fix, Settings
from mlstudio.learn import Array
from mlstudio.text import semicolons, tr, tr_later, tr_n
from mlstudio.text.notation import listing, quoted

Fate = Literal["used", "skipped", "set aside"]
FATES: dict[Fate, str] = {"used": tr_later("used"), "skipped": tr_later("skipped"), "set aside": tr_later("set aside")}
_MOST_NAMED = 3


@dataclass(frozen=True)
class Stretch:
    """Lines that follow each other, blank ones apart, and fared alike."""

    first: int
    last: int
    fate: Fate
    reason: str = ""


@dataclass(frozen=True)
class Account:
    """Worked out once for a choice of columns, since it takes a pass over them."""

    skipped: str  # A sentence on the rows that are skipped, and the columns that cost them.
    left_out: dict[str, str]  # The reason for each column that is not used, where there is one. Pass it to `tr`.
    classes: str  # A sentence, if the numbers to be predicted could be classes.
    offers: tuple[Fix, ...]

    @property
    def left_out_note(self) -> str:
        by_reason: dict[str, list[str]] = {}
        for name, reason in self.left_out.items():
            by_reason.setdefault(reason, []).append(name)
        parts = [
            tr("{columns} ({reason})", columns=listing(names, 4), reason=tr(reason))
            for reason, names in by_reason.items()
        ]
        return tr("Left out by default: {columns}.", columns=semicolons(parts)) if parts else ""


def chosen_columns(table: Table, settings: Settings) -> list[Column]:
    names = (*settings.features, settings.target) if settings.mode.has_target else settings.features
    return [table.column(name) for name in names if name in table.names]


def account_of(table: Table, settings: Settings, skipped: Array) -> Account:
    chosen = chosen_columns(table, settings)
    gaps = {column.name: ~column.usable[skipped] for column in chosen if not column.usable.all()}
    offers = list(_drops(gaps, settings))
    values = class_like_values(chosen[-1]) if chosen and settings.mode.predicts_numbers else []
    classes = ""
    if values:
        listed = listing(list(map(str, values)), 10)
        classes = tr("“{name}” takes only the values {values}.", name=settings.target, values=listed)
        label = tr_n("Classify this {n} value", "Classify these {n} values", len(values))
        offers.append(Fix(label, {"model": "logistic"}))
    reasons = left_out(table, settings.target) if table.origin else {}
    unused = {name: reason for name, reason in reasons.items() if name not in settings.features}
    return Account(_about_skipped(table, skipped, gaps), unused, classes, tuple(offers))


def _about_skipped(table: Table, skipped: Array, gaps: dict[str, Array]) -> str:
    if not len(skipped):
        return ""
    origin = table.origin
    if origin and origin.lines[skipped].all():
        which = which_lines(origin.word, origin.lines[skipped])
    else:
        which = which_lines("table row", skipped + 1)
    costs = sorted(((np.count_nonzero(gap), name) for name, gap in gaps.items()), key=lambda cost: -cost[0])
    if len(costs) == 1:
        columns = quoted(list(gaps))
    else:
        causes = [tr("“{name}” ({rows:,})", name=name, rows=rows) for rows, name in costs]
        columns = listing(causes, _MOST_NAMED + 1)
    return tr_n(
        "Skipped {n:,} row with no usable value in {columns}: {lines}.",
        "Skipped {n:,} rows with no usable value in {columns}: {lines}.",
        len(skipped),
        columns=columns,
        lines=which,
    )


def _drops(gaps: dict[str, Array], settings: Settings) -> Iterator[Fix]:
    """For the feature whose going would bring the most rows back."""
    if len(settings.features) < 2 or not (features := [name for name in gaps if name in settings.features]):
        return
    is_alone = sum(gap.astype(np.int16) for gap in gaps.values()) == 1
    gains = {name: np.count_nonzero(gaps[name] & is_alone) for name in features}
    name = max(features, key=lambda name: (gains[name], np.count_nonzero(gaps[name])))
    if gains[name]:
        label = tr_n("Drop “{name}” to gain {n:,} row", "Drop “{name}” to gain {n:,} rows", int(gains[name]), name=name)
    else:
        label = tr("Drop “{name}”", name=name)
    yield Fix(label, {"features": tuple(other for other in settings.features if other != name)})


def why_skipped(chosen: Sequence[Column], row: int, translate: Callable[[str], str] = tr) -> str:
    """Empty if the row is used."""
    column = next((column for column in chosen if not column.usable[row]), None)
    if column is None:
        return ""
    if not column.filled[row]:
        return translate(tr_later("“{name}” has no value")).format(name=column.name)
    if column.kind == "text" or np.isfinite(column.numbers[row]):
        message = tr_later("“{cell}” in “{name}” counts as missing")
    elif column.kind == "date":
        message = tr_later("“{cell}” in “{name}” is not a date")
    else:
        message = tr_later("“{cell}” in “{name}” is not a number")
    return translate(message).format(cell=cell_text(column, row)[:40], name=column.name)


def stretches(table: Table, settings: Settings) -> list[Stretch]:
    """Every line of the file that holds anything, in order."""
    if table.origin is None:
        return []
    chosen, lines = chosen_columns(table, settings), table.origin.lines
    is_used = np.logical_and.reduce([column.usable for column in chosen], initial=True) & np.ones(table.rows, bool)
    translate = cache(tr)  # A million lines may share a few reasons.
    others = [
        Stretch(aside.line, aside.line, "set aside", translate(REASONS[aside.reason]))
        for aside in table.origin.set_aside
    ]
    for row in np.flatnonzero(~is_used & (lines > 0)).tolist():
        others.append(Stretch(int(lines[row]), int(lines[row]), "skipped", why_skipped(chosen, row, translate)))
    others.sort(key=lambda other: other.first)
    used = lines[is_used & (lines > 0)]
    ends = [*np.searchsorted(used, [other.first for other in others]).tolist(), len(used)]
    result: list[Stretch] = []
    for start, end, other in zip([0, *ends], ends, [*others, None], strict=False):
        if start < end:
            result.append(Stretch(int(used[start]), int(used[end - 1]), "used"))
        if other and result and (result[-1].fate, result[-1].reason) == (other.fate, other.reason):
            result[-1] = Stretch(result[-1].first, other.last, other.fate, other.reason)
        elif other:
            result.append(other)
    return result
