"""Dates in ISO form, as precise as their source."""

import calendar
import re

from reticent.core.errors import InputError

_ISO = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")


def parse_date(text: str) -> str:
    date_range(text.strip())
    return text.strip()


def date_range(iso: str) -> tuple[int, int]:
    """The first and last day, each as the number yyyymmdd."""
    if not (match := _ISO.fullmatch(iso)) or not 1 <= int(match[2] or 1) <= 12:
        raise InputError(f'"{iso}" is not a date. Write it as 1887, 1887-03 or 1887-03-21.')
    year, month, day = (int(part or 0) for part in match.groups())
    last = day or calendar.monthrange(year, month or 12)[1]
    return year * 10000 + (month or 1) * 100 + (day or 1), year * 10000 + (month or 12) * 100 + last
