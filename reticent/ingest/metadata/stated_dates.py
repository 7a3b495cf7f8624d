"""The date that a delivery states. One that cannot be read costs a document its date, never its text."""

import logging
import re
from collections.abc import Iterable

from reticent.ingest.files.delivered import File
from reticent.records import dates
from reticent.records.dates import Order, date_parts, date_range, parse_date
from reticent.runtime.errors import InputError

_log = logging.getLogger(__name__)
_DOTTED = re.compile(r"\d\. ?\d")
AS_WRITTEN = "date_as_written"
"""The field that keeps the source's own words for a date that cannot be read, a range or a guess."""


def catalogued_date(written: str | None, order: Order | None = None) -> str | None:
    """In catalogues, dots put the day first."""
    try:
        return parse_date(written, order or ("dmy" if _DOTTED.search(written) else None)) if written else None
    except InputError:
        return None


def reported_date(file: File, written: str | None) -> str | None:
    """Warns of one that cannot be read."""
    date = catalogued_date(written, file.settings.date_order)
    if written and not date:
        _log.warning(
            '%s: the date "%s" cannot be read, or its day and month could be swapped. It is kept only as '
            "date_as_written. Write it as 1887-03-21, or give --date-order.",
            file,
            written[:80],
        )
    return date


def as_written(written: str | None, date: str | None) -> dict[str, str]:
    """The field to add to a document, if `date` may not say all that was `written`."""
    plain = date is not None and date in (written, date_parts(date).first)
    return {AS_WRITTEN: written} if written and not plain else {}


def is_day(written: str | None) -> bool:
    return dates.is_day(catalogued_date(written))


def most_precise(written: Iterable[str | None]) -> str | None:
    """The first of those that cover the least time. One that cannot be read comes last."""

    def vagueness(text: str) -> tuple[int, int]:
        if not (date := catalogued_date(text)):
            return 2, 0
        first, last, _ = date_parts(date)
        start, end = date_range(date)
        return (0, -len(first or "")) if first == last else (1, end - start)

    return min(filter(None, written), key=vagueness, default=None)
