"""Dates as people write them, as days from 1970-01-01."""

import re
from datetime import date, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from mlstudio.text.typed import plainly_spelt

DateOrder = Literal["dmy", "mdy"]
EPOCH = datetime(1970, 1, 1)
DAY = timedelta(days=1)

# At the start of a cell: what comes before a two-digit year, and that year.
SHORT_YEAR = re.compile(
    r"((?<![^\0])\s*\d\d?(?:[-/.]\d\d?[-/.]|(?:st|nd|rd|th|\.)?[- ][a-z]{3,9}[.,]?[- ]))(\d\d)(?![\d:])",
    re.ASCII | re.I,
)
_USUAL_FIRST = 1969
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, len(name))}
_TIME = re.compile(
    r"[t ](\d\d?):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)? ?(?:z|utc|gmt|([-+])(\d\d):?(\d\d)?)?$", re.ASCII
)
_FORMS = [
    re.compile(form, re.ASCII)
    for form in (
        r"(?P<y>\d{4})(?P<s>[-/.])(?P<m>\d\d?)(?P=s)(?P<d>\d\d?)",
        r"(?P<y>\d{4})[-/](?P<m>\d\d)",
        r"(?P<y>\d{4})年(?P<m>\d\d?)月(?:(?P<d>\d\d?)日)?",
        r"(?P<d>\d\d?)\. ?(?P<m>\d\d?)\. ?(?P<y>\d{4})",
        r"(?P<d>\d\d)\.(?P<m>\d\d)\.(?P<y>\d\d)",
        r"(?P<first>\d\d?)(?P<s>[-/])(?P<second>\d\d?)(?P=s)(?P<y>\d{4}|\d\d)",
        r"(?P<d>\d\d?)(?:st|nd|rd|th|\.)?[- ](?P<m>[a-z]{3,9})[.,]?[- ](?P<y>\d{4}|\d\d)",
        r"(?P<m>[a-z]{3,9})\.?[- ](?:(?P<d>\d\d?)(?:st|nd|rd|th)?,? )?(?P<y>\d{4})",
    )
]


def date_readings(text: str) -> tuple[float | None, float | None]:
    """What the text is worth day first, and month first. They differ only for the likes of 03/04/2020."""
    text = plainly_spelt(text)
    if not 6 <= len(text) <= 50:
        return None, None
    seconds = 0.0
    if ":" in text and (time := _TIME.search(text)):
        hours, minutes, rest, half, sign, zone_hours, zone_minutes = time.groups()
        if int(hours) > (12 if half else 24):
            return None, None
        hour = int(hours) % 12 + 12 * (half == "pm") if half else int(hours)
        zone = int(sign + "1") * (int(zone_hours) * 60 + int(zone_minutes or 0)) if sign else 0
        seconds = (hour * 60 + int(minutes) - zone) * 60 + float(rest or 0)
        text = text[: time.start()].rstrip(", ")
    day_first, month_first = _days(text)
    return (
        None if day_first is None else (day_first * 86400 + seconds) / 86400,
        None if month_first is None else (month_first * 86400 + seconds) / 86400,
    )


@lru_cache(maxsize=4096)
def _days(text: str) -> tuple[int | None, int | None]:
    for form in _FORMS:
        if found := form.fullmatch(text):
            parts = found.groupdict()
            if "first" in parts:
                first, second = parts["first"], parts["second"]
                return _day(parts["y"], second, first), _day(parts["y"], first, second)
            day = _day(parts["y"], parts["m"], parts.get("d") or "1")
            return day, day
    return None, None


def _day(year: str, month: str, day: str) -> int | None:
    number = full_year(int(year)) if len(year) == 2 else int(year)
    try:
        return (date(number, _MONTHS.get(month) or int(month), int(day)) - EPOCH.date()).days
    except ValueError:
        return None


def full_year(year: int, first: int = _USUAL_FIRST) -> int:
    """Of two digits, in the hundred years from `first`."""
    return first + (year - first) % 100


def first_year(years: set[int]) -> int:
    """Of the century for a column's two-digit years: the usual one, unless that would cut their run in two."""
    usual = sorted(map(full_year, years))
    gaps = {later: later - earlier for earlier, later in pairwise(usual)}
    round_the_ends = usual[0] + 100 - usual[-1]
    after_gap = max(gaps, key=gaps.__getitem__, default=0)
    is_cut = usual[0] < 2000 <= after_gap and gaps[after_gap] > 2 * round_the_ends
    return after_gap - 100 if is_cut else _USUAL_FIRST


def first_year_around(earliest: float, latest: float) -> int:
    """Of the century that has these days in its middle."""
    return round(EPOCH.year + (earliest + latest) / 2 / 365.25) - 50


def with_full_years(text: str, first: int) -> str:
    """Of one cell, or a piece of a column."""
    return SHORT_YEAR.sub(lambda found: f"{found[1]}{full_year(int(found[2]), first):04}", text)


def parse_date(text: str, order: DateOrder | None) -> float | None:
    """With no order, a date that could be read both ways has no value."""
    day_first, month_first = date_readings(text)
    if order:
        return day_first if order == "dmy" else month_first
    if day_first is None or month_first is None:
        return month_first if day_first is None else day_first
    return day_first if day_first == month_first else None


def is_date(text: str) -> bool:
    return date_readings(text) != (None, None)


def format_date(days: float) -> str:
    """ISO, with the time only if there is one. Raises OverflowError outside the years 1 to 9999."""
    moment = EPOCH + timedelta(days=days)
    whole = EPOCH + timedelta(seconds=round(days * 86400))
    if (whole - EPOCH) / DAY == days:  # Far from 1970 a float cannot hold microseconds.
        moment = whole
    text = moment.isoformat(" ")
    return text.rstrip("0") if moment.microsecond else text.removesuffix(":00").removesuffix(" 00:00")
