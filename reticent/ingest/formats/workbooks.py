"""What both Excel formats share. Every sheet that has the wanted columns is read."""

import datetime
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from reticent.ingest.files.delivered import File
from reticent.ingest.tables.header import (
    SEARCHED_ROWS,
    Columns,
    MissingColumn,
    TableRow,
    missing_columns,
    named_rows,
)

_log = logging.getLogger(__name__)
_FULL_CELL = 32_767
DAMAGED = "cannot be read as a workbook: {}. Save it again as .xlsx or CSV."
"""For any exception: both libraries let through whatever a damaged file makes them raise."""


def sheet_rows(
    file: File, wanted: Columns, sheets: Iterable[tuple[str, Iterator[list[Any]]]]
) -> Iterator[TableRow]:
    tried, passed_over, found = [], [], False
    for name, cells in sheets:
        rows = enumerate(cells, 1)
        top = []
        for _, header in islice(rows, SEARCHED_ROWS):
            if not missing_columns(header, wanted):
                found = True
                below = ((number, _whole(row)) for number, row in rows)
                yield from named_rows(f'{file}, sheet "{name}"', header, below)
                break
            top.append(header)
        else:
            tried += top
            passed_over += [name] if any(map(any, top)) else []
    if not found:
        raise MissingColumn(file, wanted, tried)
    for name in passed_over:
        _log.warning('%s: the sheet "%s" lacks the columns and was not read.', file, name)


def _whole(cells: list[Any]) -> list[Any] | str:
    if any(isinstance(cell, str) and len(cell) == _FULL_CELL for cell in cells):
        return f"a cell was cut off at Excel's limit of {_FULL_CELL:,} characters. Use CSV or JSON Lines."
    return cells


def as_shown(value: Any, pattern: str | None) -> Any:
    """A cell's format holds what its value has lost: the zeros of 007, and that a date is only a month."""
    pattern = re.sub(r'\[.*?\]|".*?"', "", pattern or "").lower()
    if isinstance(value, datetime.date):
        return value.isoformat()[: 10 if "d" in pattern or "y" not in pattern else 7 if "m" in pattern else 4]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("00+", pattern):
        return str(value).zfill(len(pattern))
    return "" if value is None else value if isinstance(value, int | float) else str(value)
