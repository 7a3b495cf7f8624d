"""Reads Excel workbooks, both .xlsx and the older .xls. Every sheet that has the wanted columns is read.

Each kind has its own library, because the readers that take both do not report a cell's number format.
"""

import datetime
import logging
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from io import StringIO
from itertools import islice
from typing import Any

from reticent.ingest.files import File
from reticent.ingest.formats.packages import ZIP_SIGNATURE
from reticent.ingest.formats.registry import Columns, FileFormat, FileHead, Match, TableRow
from reticent.ingest.tables.header import SEARCHED_ROWS, MissingColumn, missing_columns, named_rows

_log = logging.getLogger(__name__)
_OFFICE_MEMBERS = re.compile(rb"\0(?:xl/|docProps/|_rels/|\[Content_Types\])")
_FULL_CELL = 32_767
_CUT_OFF = f"a cell was cut off at Excel's limit of {_FULL_CELL:,} characters. Use CSV or JSON Lines."
_DAMAGED = "cannot be read as a workbook: {}. Save it again as .xlsx or CSV."
"""Said of any exception, because both libraries let through whatever a damaged file makes them raise."""


def _probe_xlsx(head: FileHead) -> Match | None:
    """Tell a workbook from a zip that contains one, whose first bytes may show the same member names."""
    named = "xls" in head.file.suffix
    if not (re.match(ZIP_SIGNATURE, head.content) and (named or _OFFICE_MEMBERS.search(head.content))):
        return None
    with head.file.open() as stream:
        try:
            with zipfile.ZipFile(stream) as package:
                return Match.SIGNATURE if "[Content_Types].xml" in package.namelist() else None
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            return Match.SIGNATURE if named else None


def _xlsx_rows(file: File, wanted: Columns) -> Iterator[TableRow]:
    """Yield the rows of a workbook's sheets, after checking its unpacked size against the limits."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def shown(cell: Any) -> Any:
        value = cell.value
        return unescape(value) if isinstance(value, str) else _as_shown(value, cell.number_format)

    with file.open() as stream, file.reporting(_DAMAGED, Exception):
        with zipfile.ZipFile(stream) as package:
            size = sum(member.file_size for member in package.infolist())
        file.budget().spend(size, str(file))
        file.check_size(size)
        with warnings.catch_warnings(action="ignore"):  # It warns of every style that it does not know.
            book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # Some programs state too small a size, which would hide rows.
            yield from _rows(file, wanted, ((one.title, one.iter_rows()) for one in book.worksheets), shown)


def _xls_rows(file: File, wanted: Columns) -> Iterator[TableRow]:
    import xlrd

    def shown(cell: Any) -> Any:
        is_date = cell.ctype == xlrd.XL_CELL_DATE
        value = xlrd.xldate_as_datetime(cell.value, book.datemode) if is_date else cell.value
        return _as_shown(value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)

    with file.reporting(_DAMAGED, Exception):
        book = xlrd.open_workbook(file_contents=file.content(), formatting_info=True, logfile=StringIO())
        yield from _rows(file, wanted, ((sheet.name, sheet.get_rows()) for sheet in book.sheets()), shown)


def _rows(
    file: File, wanted: Columns, sheets: Iterable[tuple[str, Any]], shown: Callable[[Any], Any]
) -> Iterator[TableRow]:
    """Yield the rows below each sheet's header. A sheet is a name and rows, and `shown` reads one cell."""
    headers_tried, unread_sheets, any_read = [], [], False
    for name, sheet in sheets:
        rows = enumerate((list(map(shown, row)) for row in sheet), 1)
        top = []
        for _, header in islice(rows, SEARCHED_ROWS):
            if not missing_columns(header, wanted):
                any_read = True
                below = ((number, _CUT_OFF if any(map(_is_full, row)) else row) for number, row in rows)
                yield from named_rows(f'{file}, sheet "{name}"', header, below)
                break
            top.append(header)
        else:
            headers_tried += top
            unread_sheets += [name] if any(map(any, top)) else []
    if not any_read:
        raise MissingColumn(file, wanted, headers_tried)
    for name in unread_sheets:
        _log.warning('%s: the sheet "%s" lacks the columns and was not read.', file, name)


def _is_full(cell: Any) -> bool:
    return isinstance(cell, str) and len(cell) == _FULL_CELL


def _as_shown(value: Any, number_format: str | None) -> Any:
    """Restore what only a cell's format holds: the zeros of 007, and that a date is only a month or year."""
    pattern = re.sub(r'\[.*?\]|".*?"', "", number_format or "").lower()
    if isinstance(value, datetime.date):
        return value.isoformat()[: 10 if "d" in pattern or "y" not in pattern else 7 if "m" in pattern else 4]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("00+", pattern):
        return str(value).zfill(len(pattern))
    return "" if value is None else value if isinstance(value, int | float) else str(value)


XLSX = FileFormat(probe=_probe_xlsx, suffixes=(".xlsx",), suffix_match=None, rows=_xlsx_rows)
XLS = FileFormat(signature=rb"\xd0\xcf\x11\xe0", suffixes=(".xls",), suffix_match=None, rows=_xls_rows)
