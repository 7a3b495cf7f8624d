"""Reads a table's column of dates, in which one cell may settle how another is read."""

import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from reticent.ingest.metadata.stated_dates import as_written
from reticent.ingest.tables.header import column_key
from reticent.records.calendar_dates import LAST_YEAR, AmbiguousDate, Order, order_shown
from reticent.records.dates import parse_date
from reticent.runtime.errors import InputError

_log = logging.getLogger(__name__)
_UNKNOWN = re.compile(
    r"[-–—?]*|\[?(?:[ns]\.? ?d|o\.? ?[dj])\.?\]?|#?n/?a|na[nt]|null|none|unknown|undated|0000-00-00|9999"
    r"|\[?(?:no date|date unknown|sans date|ohne datum|undatiert)\]?|xxxx|uuuu"
)
_NUMBER = re.compile(r"(\d{4,5})(?:\.0)?")
_NO_YEAR = 9999
"""Catalogues write this year for an unknown or open date."""
_MOST_WARNINGS = 5
"""This many rows of a table get a warning of their own, and the rest are counted."""


class DateColumn:
    """Reads dates cell by cell. `cells` goes through the whole column, for a cell that is ambiguous."""

    def __init__(self, cells: Callable[[], Iterator[Any]], order: Order | None) -> None:
        self._cells, self._order = cells, order
        self._unread, self._last_place = 0, ""

    def read(self, place: str, cell: Any, row: dict[str, Any]) -> tuple[str | None, dict[str, str]]:
        """Return a row's date, and the field that keeps it as written where that says more."""
        written = _text(cell)
        if _UNKNOWN.fullmatch(written.lower()):
            return None, {}
        try:
            if re.fullmatch(r"\d{4}", written):
                self._check_year(written)
                written = _with_month(written, row)
            date = self._parsed(written)
        except InputError as error:
            date, self._unread, self._last_place = None, self._unread + 1, place
            if self._unread <= _MOST_WARNINGS:
                _log.warning("%s is read without a date, which is kept as date_as_written: %s", place, error)
        return date, as_written(written, date)

    def report(self) -> None:
        """Warn of the total number of unreadable dates, if not all of them had their own warning."""
        if self._unread > _MOST_WARNINGS:
            _log.warning(
                "In all, %s rows up to %s are read without a date. `reticent export` shows each one's "
                "date_as_written.",
                f"{self._unread:,}",
                self._last_place,
            )

    def _check_year(self, year: str) -> None:
        if self._holds_day_numbers:
            raise InputError(
                f"{year} could be a year, but its column holds a spreadsheet's day numbers. "
                "Format that column as dates, and save it again."
            )

    def _parsed(self, written: str) -> str:
        try:
            return parse_date(written, self._order)
        except AmbiguousDate:
            if len(self._orders) == 1:
                return parse_date(written, *self._orders)
            rest = "has both orders" if self._orders else "does not settle it"
            raise InputError(
                f'day and month could be swapped in "{written}", and the rest of the column {rest}. '
                "Give --date-order dmy or --date-order mdy."
            ) from None

    @cached_property
    def _orders(self) -> set[Order]:
        """The orders of day and month that the column's unambiguous dates show."""
        return {order for cell in self._cells() if (order := order_shown(_text(cell)))}

    @cached_property
    def _holds_day_numbers(self) -> bool:
        """Whether the column holds a spreadsheet's day numbers, which may look like years."""
        numbers = (int(match[1]) for cell in self._cells() if (match := _NUMBER.fullmatch(_text(cell))))
        late = Counter(number > LAST_YEAR for number in numbers if number != _NO_YEAR)
        return late[True] >= max(2, late.total() / 10)


def _with_month(year: str, row: dict[str, Any]) -> str:
    """Add the row's `month` and `day` columns to a year, if it has them."""
    cells = {column_key(name): value for name, value in row.items()}
    month, day = (_text(cells.get(name)).removesuffix(".0") for name in ("month", "day"))
    if _UNKNOWN.fullmatch(month.lower()):
        return year
    day = day if day.isdecimal() else ""
    return (
        "-".join(filter(None, [year, month, day])) if month.isdecimal() else f"{day} {month} {year}".strip()
    )


def _text(cell: Any) -> str:
    if isinstance(cell, list) and len(cell) <= 1:
        cell = next(iter(cell), None)
    if isinstance(cell, dict | list | bool):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else str(cell).strip()
