"""Parses and takes apart stored dates, which are in ISO 8601 and no more precise or sure than their source.

A date is `1887`, `1887-03` or `1887-03-21`. As in the standard's second part (EDTF), `1887~` is approximate,
`1887?` is uncertain, `1887/1889` is a range, and `../1889` and `1887/..` are ranges with an open end.
"""

import calendar
import re
from typing import NamedTuple

from reticent.records.calendar_dates import LAST_YEAR, Order, exists
from reticent.records.date_phrases import read_phrase
from reticent.runtime.errors import InputError

FIRST_DAY, LAST_DAY = 10101, LAST_YEAR * 10000 + 1231
"""The days that `date_range` gives for the open end of a range."""
_ISO = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?", re.ASCII)
_OPEN = ".."
_LONGEST = 80


class DateParts(NamedTuple):
    """The two ends of a stored date. They are equal unless it is a range, and an open end is None."""

    first: str | None
    last: str | None
    doubt: str = ""
    """The mark `~` if the date is approximate, or `?` if it is uncertain."""

    def __str__(self) -> str:
        ends = [self.first] if self.first == self.last else [self.first, self.last]
        return "/".join(end + self.doubt if end else _OPEN for end in ends)


def parse_date(text: str, order: Order | None = None) -> str:
    """Return the stored form of a date as people write it, or raise InputError.

    A date such as 03/04/1887 needs the `order` of day and month, and raises AmbiguousDate without it.
    """
    if not (phrase := read_phrase(text, order) if len(text) <= _LONGEST else None):
        raise _unreadable(text)
    first, last, doubt = phrase
    if any(int(end[:4]) > LAST_YEAR for end in (first, last) if end):
        raise InputError(
            f'"{text}" would lie after the year {LAST_YEAR}. If it is a spreadsheet\'s day number, or in '
            "another calendar, write it as 1887-03-21."
        )
    if first and last and first != last:
        days = _days(first)[0], _days(last)[1]
        if days[0] > days[1]:
            raise InputError(f'"{text}" ends before it begins. Write a range as 1887/1889.')
        # From the first day of a month or year to its last is that month or year.
        if whole := next((one for one in (first[:7], first[:4]) if _days(one) == days), None):
            first = last = whole
    return str(DateParts(first, last, doubt))


def date_parts(date: str) -> DateParts:
    """Split a stored date into its ends and its mark of doubt."""
    ends = [None if end == _OPEN else end.rstrip("~?") for end in date.split("/", 1)]
    return DateParts(ends[0], ends[-1], next((mark for mark in "~?" if mark in date), ""))


def date_range(date: str) -> tuple[int, int]:
    """Return a stored date's first and last day as numbers, yyyymmdd. A guess is not widened."""
    first, last, _ = date_parts(date)
    return FIRST_DAY if first is None else _days(first)[0], LAST_DAY if last is None else _days(last)[1]


def listed_year(date: str | None) -> str:
    """Return the year under which a date is counted, which is the first that it names, or else ""."""
    return (date or "").removeprefix(f"{_OPEN}/")[:4]


def is_day(date: str | None) -> bool:
    """Say whether a stored date is a single day, and not a guess."""
    match = _ISO.fullmatch(date or "")
    return bool(match and match[3])


def _days(iso: str) -> tuple[int, int]:
    """Return the first and last day of one year, month or day, each as the number yyyymmdd."""
    match = _ISO.fullmatch(iso)
    year, month, day = (int(part or 0) for part in match.groups()) if match else (0, 0, 0)
    if not exists(year, month, day):
        raise _unreadable(iso)
    last = day or calendar.monthrange(year, month or 12)[1]
    return year * 10000 + (month or 1) * 100 + (day or 1), year * 10000 + (month or 12) * 100 + last


def _unreadable(text: str) -> InputError:
    return InputError(
        f'"{text[:_LONGEST]}" is not a date with a four-digit year. '
        "Write it as 1887, 1887-03 or 1887-03-21, or a range as 1887/1889."
    )
