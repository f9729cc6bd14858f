"""Times of day and lengths of time, as seconds or minutes."""

import re
from collections.abc import Sequence

from mlstudio.data.numerals import is_number
from mlstudio.text.typed import plainly_spelt

# 12:30 is 750 of the smaller unit, whether it is hours and minutes or minutes and seconds.
SECONDS, MINUTES, EITHER = "s", "min", "min or s"
OVERNIGHT = "min from 12:00"  # So that 1 am comes after 11 pm.
TIME_UNITS = (SECONDS, MINUTES, EITHER, OVERNIGHT)

_CLOCK = re.compile(
    r"(?P<minus>-)?(?:(?P<days>\d{1,5}) days?,? )?(?P<first>\d{1,5}):(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?"
    r"(?P<fraction>[.,]\d{1,9})?(?: ?(?P<half>[ap])\.?m\.?)?",
    re.ASCII,
)
_AMOUNT = r"(\d{1,9}(?:\.\d{1,9})?) ?"
_IN_WORDS = re.compile(
    rf"(?:{_AMOUNT}(?:days?|d),? ?)?(?:{_AMOUNT}(?:hours?|hrs?|h),? ?)?"
    rf"(?:{_AMOUNT}(?:minutes?|mins?|m|(?<=h\d\d)$),? ?)?(?:{_AMOUNT}(?:seconds?|secs?|s))?",
    re.ASCII,
)


def parse_duration(text: str, unit: str) -> float | None:
    text = plainly_spelt(text)
    if clock := _CLOCK.fullmatch(text):
        seconds = _on_the_clock(clock, starts_with_hours=unit != SECONDS)
    elif text and (words := _IN_WORDS.fullmatch(text)):
        seconds = sum(float(part or 0) * size for part, size in zip(words.groups(), (86400, 3600, 60, 1), strict=True))
    else:
        return None
    if unit == OVERNIGHT:
        return (seconds / 60 - 720) % 1440
    return seconds if unit == SECONDS else seconds / 60


def _on_the_clock(clock: re.Match[str], starts_with_hours: bool) -> float:
    first, second = int(clock["first"]), int(clock["second"])
    if clock["half"]:
        first = first % 12 + (12 if clock["half"] == "p" else 0)
    if clock["third"] or clock["half"] or clock["days"] or (starts_with_hours and not clock["fraction"]):
        whole = ((int(clock["days"] or 0) * 24 + first) * 60 + second) * 60 + int(clock["third"] or 0)
    else:
        whole = first * 60 + second
    seconds = float(f"{whole}{(clock['fraction'] or '').replace(',', '.')}")
    return -seconds if clock["minus"] else seconds


def is_time(text: str) -> bool:
    """1:30 or 1h 30m, which can be nothing else, unlike 30m."""
    text = plainly_spelt(text)
    if _CLOCK.fullmatch(text):
        return True
    words = _IN_WORDS.fullmatch(text)
    return bool(words and sum(map(bool, words.groups())) > 1)


def is_minutes_and_seconds(text: str) -> bool:
    clock = _CLOCK.fullmatch(plainly_spelt(text))
    return bool(clock and clock["fraction"] and not clock["third"])


def time_unit(cells: Sequence[str]) -> str:
    """The smallest unit that the cells use. Empty unless at least half of them are times."""
    times = [plainly_spelt(cell) for cell in cells if parse_duration(cell, SECONDS) is not None]
    if any(map(is_minutes_and_seconds, times)) and 2 * (len(times) + sum(map(is_number, cells))) >= len(cells):
        return SECONDS
    clocks = [clock for text in times if (clock := _CLOCK.fullmatch(text))]
    in_words = [words for text in times if (words := _IN_WORDS.fullmatch(text))]
    has_several_units = len({words.lastindex for words in in_words}) > 1  # As 59 s has beside 2 min.
    if 2 * len(times) < len(cells) or not (has_several_units or any(map(is_time, times))):
        return ""
    if not in_words and _run_past_midnight(clocks):
        return OVERNIGHT
    if any(clock["third"] or clock["fraction"] for clock in clocks) or any(words[4] for words in in_words):
        return SECONDS
    return MINUTES if in_words or any(clock["half"] for clock in clocks) else EITHER


def _run_past_midnight(clocks: list[re.Match[str]]) -> bool:
    """Whether they are all times of night, such as 11:30 pm and 1:00 am, or 23:30 and 01:00."""
    if not all(map(_is_time_of_day, clocks)):
        return False
    hours = [_on_the_clock(clock, starts_with_hours=True) / 3600 for clock in clocks]
    evening, morning = [hour for hour in hours if 18 <= hour <= 24], [hour for hour in hours if 0 <= hour < 7]
    if not morning or len(evening) + len(morning) < len(hours):
        return False
    # A few late ones could be long lengths of time, and a wide gap at midnight means dawn and dusk.
    return 4 * len(evening) >= len(hours) and min(morning) + 24 - max(evening) < 4


def _is_time_of_day(clock: re.Match[str]) -> bool:
    """A bare 1:30 is more likely a length of time."""
    return bool(clock["half"]) or (len(clock["first"]) == 2 and not (clock["fraction"] or clock["days"]))
