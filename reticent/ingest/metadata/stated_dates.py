"""Reads the dates that a delivery states. An unreadable one costs a document its date, never its text."""

import logging
import re
from collections.abc import Iterable

from reticent.ingest.files import File
from reticent.records.dates import Order, date_parts, date_range, is_day, parse_date
from reticent.runtime.errors import InputError

_log = logging.getLogger(__name__)
_DOTTED = re.compile(r"\d\. ?\d")
AS_WRITTEN = "date_as_written"
"""The field that keeps the source's own words for a range, a guess or an unreadable date."""


def date_or_none(written: str | None, order: Order | None = None) -> str | None:
    """Return a date's stored form, or None if it cannot be read. With dots, the day comes first."""
    try:
        return parse_date(written, order or ("dmy" if _DOTTED.search(written) else None)) if written else None
    except InputError:
        return None


def read_date(file: File, written: str | None) -> tuple[str | None, dict[str, str]]:
    """Return a date's stored form and the field from `as_written`, and warn if it cannot be read."""
    date = date_or_none(written, file.settings.date_order)
    if written and not date:
        _log.warning(
            '%s: the date "%s" cannot be read, or its day and month could be swapped. It is kept only as '
            "date_as_written. Write it as 1887-03-21, or give --date-order.",
            file,
            written[:80],
        )
    return date, as_written(written, date)


def as_written(written: str | None, date: str | None) -> dict[str, str]:
    """Return the field that keeps what was `written`, or nothing if `date` says all of it."""
    plain = date is not None and date in (written, date_parts(date).first)
    return {AS_WRITTEN: written} if written and not plain else {}


def names_one_day(written: str | None) -> bool:
    return is_day(date_or_none(written))


def most_precise(written: Iterable[str | None]) -> str | None:
    """Return the first of the dates that cover the least time. An unreadable date ranks last."""

    def vagueness(text: str) -> tuple[int, int]:
        if not (date := date_or_none(text)):
            return 2, 0
        first, last, _ = date_parts(date)
        start, end = date_range(date)
        return (0, -len(first or "")) if first == last else (1, end - start)

    return min(filter(None, written), key=vagueness, default=None)
