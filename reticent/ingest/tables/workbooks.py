"""Excel workbooks. Every sheet that has the wanted columns is read."""

import datetime
import logging
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from io import StringIO
from itertools import islice
from typing import Any

from reticent.core.errors import InputError
from reticent.ingest.files import File
from reticent.ingest.tables.header import SEARCHED_ROWS, MissingColumn, Row, Wanted, lacking, named_rows

_log = logging.getLogger(__name__)
_FULL_CELL = 32_767


def read_xlsx(file: File, wanted: Wanted) -> Iterator[Row]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def rows(sheet: Any) -> Iterator[list[Any]]:
        sheet.reset_dimensions()  # Some writers state them wrongly, and the rest would be left out.
        for row in sheet.iter_rows():
            yield [
                unescape(cell.value)
                if isinstance(cell.value, str)
                else _shown(cell.value, cell.number_format)
                for cell in row
            ]

    with file.open() as stream, _damage_named(file):
        with zipfile.ZipFile(stream) as packed:
            size = sum(member.file_size for member in packed.infolist())
        file.allowance().spend(size, str(file))
        file.check_size(size)
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions that it does not know.
            book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield from _tables(file, wanted, ((sheet.title, rows(sheet)) for sheet in book.worksheets))


def read_xls(file: File, wanted: Wanted) -> Iterator[Row]:
    import xlrd

    def shown(cell: Any) -> Any:
        dated = cell.ctype == xlrd.XL_CELL_DATE
        value = xlrd.xldate_as_datetime(cell.value, book.datemode) if dated else cell.value
        return _shown(value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)

    with _damage_named(file):
        book = xlrd.open_workbook(file_contents=file.content(), formatting_info=True, logfile=StringIO())
        sheets = (
            (sheet.name, (list(map(shown, row)) for row in sheet.get_rows())) for sheet in book.sheets()
        )
        yield from _tables(file, wanted, sheets)


def _tables(file: File, wanted: Wanted, sheets: Iterable[tuple[str, Iterator[list[Any]]]]) -> Iterator[Row]:
    tried, passed_over, found = [], [], False
    for name, cells in sheets:
        rows = enumerate(cells, 1)
        top = []
        for _, header in islice(rows, SEARCHED_ROWS):
            if not lacking(header, wanted):
                found = True
                yield from named_rows(f'{file}, sheet "{name}"', header, map(_whole, rows))
                break
            top.append(header)
        else:
            tried += top
            passed_over += [name] if any(map(any, top)) else []
    if not found:
        raise MissingColumn(file, wanted, tried)
    for name in passed_over:
        _log.warning('%s: the sheet "%s" lacks the columns and was not read.', file, name)


def _whole(row: tuple[int, list[Any]]) -> tuple[int, Any]:
    if any(isinstance(cell, str) and len(cell) == _FULL_CELL for cell in row[1]):
        return row[
            0
        ], f"a cell was cut off at Excel's limit of {_FULL_CELL:,} characters. Use CSV or JSON Lines."
    return row


def _shown(value: Any, pattern: str | None) -> Any:
    """A cell's format holds what its value has lost: the zeros of 007, and that a date is only a month."""
    pattern = re.sub(r'\[.*?\]|".*?"', "", pattern or "").lower()
    if isinstance(value, datetime.date):
        return value.isoformat()[: 10 if "d" in pattern or "y" not in pattern else 7 if "m" in pattern else 4]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("00+", pattern):
        return str(value).zfill(len(pattern))
    return "" if value is None else value if isinstance(value, int | float) else str(value)


@contextmanager
def _damage_named(file: File) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # Both libraries let through whatever a damaged file makes them raise.
        raise InputError(
            f"{file} cannot be read as a workbook: {error}. Save it again as .xlsx or CSV."
        ) from error
