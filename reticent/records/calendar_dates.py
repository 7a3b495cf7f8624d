"""Reads one year, month or day, written in numbers or in words."""

import calendar
import re
from functools import cache, lru_cache
from typing import Any, Literal

from reticent.runtime.errors import InputError

Order = Literal["dmy", "mdy"]

_TIME = re.compile(
    r"(?:T|,? )\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[AP]M)? ?(?:Z|UTC|GMT|[+-]\d\d:?\d*)?$", re.I
)
_APART = r" ?[-./ –年月] ?"
_YEAR_FIRST = re.compile(
    rf"(\d{{4}})(?:{_APART}(\d\d?)(?:{_APART}(\d\d?))?)?[.年月日]?|(\d{{4}})(\d\d)(\d\d)"
)
_YEAR_LAST = re.compile(rf"(?:(\d\d?){_APART})?(\d\d?){_APART}(\d{{4}})\.?")
_ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"]
_ROMAN_MONTH = re.compile(rf"(\d\d?){_APART}({'|'.join(_ROMAN)}){_APART}(\d{{4}})")
_ORDINAL = re.compile(r"^(?:den|le|the) |(?<=\d)(?:s?ten|st|nd|rd|th|er)\b", re.IGNORECASE)
_LONGEST = 80
LAST_YEAR = 2100
_MONTHS_IN = "en de fr es it nl pt sv da nb fi pl cs hu ru uk el tr ar he"


class AmbiguousDate(InputError):
    """Raised for a date such as 03/04/1887, whose day and month could be swapped."""


def calendar_date(text: str, order: Order | None) -> str | None:
    """Return `1887`, `1887-03` or `1887-03-21`, or None if the text is not a single such date."""
    parts = _parts(text, order)
    if not parts or not exists(*parts):
        return None
    return "-".join([f"{parts[0]:04}", *(f"{part:02}" for part in parts[1:] if part)])


def order_shown(text: str) -> Order | None:
    """Return the order of day and month that a date proves, as 21/03/1887 does, or None."""
    for match in _YEAR_LAST.finditer(text[:_LONGEST]):
        alone = not text[: match.start()][-1:].isdigit() and not text[match.end() :][:1].isdigit()
        if alone and match[1] and (int(match[1]) > 12) != (int(match[2]) > 12):
            return "dmy" if int(match[1]) > 12 else "mdy"
    return None


def is_numeric(text: str) -> bool:
    """Say whether a text is one date in numbers, so that its hyphens and slashes mark no range."""
    return bool(_YEAR_FIRST.fullmatch(text) or _YEAR_LAST.fullmatch(text))


def without_time(text: str) -> str:
    """Remove a time of day from the end of a date."""
    return _TIME.sub("", text)


def _parts(text: str, order: Order | None) -> tuple[int, int, int] | None:
    """Return the year, month and day, with 0 for a part that is not given."""
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part or 0) for part in match.groups()[3 * bool(match[4]) :][:3])
        return year, month, day
    if match := _ROMAN_MONTH.fullmatch(text):
        return int(match[3]), _ROMAN.index(match[2]) + 1, int(match[1])
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = (int(part or 0) for part in match.groups())
        order = order or order_shown(text)
        if not order and first != second and 0 < first <= 12 and 0 < second <= 12:
            raise AmbiguousDate(
                f'"{text}" could be {first} {calendar.month_name[second]} or {second} '
                f"{calendar.month_name[first]}. Write the year first, as in 1887-03-21."
            )
        return (year, first, second) if order == "mdy" and match[1] else (year, second, first)
    return _spelled_out(text)


@lru_cache(maxsize=4096)
def _spelled_out(text: str) -> tuple[int, int, int] | None:
    """Read a date with a month's name. Only parts in the text count, as dateparser invents the rest."""
    numbers = sorted(re.findall(r"\d+", text), key=len, reverse=True)
    if not 1 <= len(numbers) <= 2 or len(numbers[0]) != 4 or not re.search(r"[^\W\d]{3}", text):
        return None
    date = _parser().get_date_data(_ORDINAL.sub("", text)).date_obj
    if not date or [date.year, date.day][: len(numbers)] != [int(number) for number in numbers]:
        return None
    return date.year, date.month, date.day if numbers[1:] else 0


@cache
def _parser() -> Any:
    from dateparser.date import DateDataParser

    rules = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": ["month", "year"], "PREFER_DAY_OF_MONTH": "first"}
    return DateDataParser(_MONTHS_IN.split(), try_previous_locales=False, settings=rules)


def exists(year: int, month: int, day: int) -> bool:
    """Say whether the calendar has this date. A month or day of 0 means that it is not given."""
    return year > 0 and month <= 12 and day <= (calendar.monthrange(year, month)[1] if month else 0)
