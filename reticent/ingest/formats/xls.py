"""Excel workbooks, up to 2003."""

from collections.abc import Iterator
from io import StringIO
from typing import Any

from reticent.ingest.files.delivered import File
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.formats.workbooks import DAMAGED, as_shown, sheet_rows
from reticent.ingest.tables.header import Columns, TableRow


def _rows(file: File, wanted: Columns) -> Iterator[TableRow]:
    import xlrd

    def shown(cell: Any) -> Any:
        dated = cell.ctype == xlrd.XL_CELL_DATE
        value = xlrd.xldate_as_datetime(cell.value, book.datemode) if dated else cell.value
        return as_shown(value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str)

    with file.reporting(DAMAGED, Exception):
        book = xlrd.open_workbook(file_contents=file.content(), formatting_info=True, logfile=StringIO())
        sheets = (
            (sheet.name, (list(map(shown, row)) for row in sheet.get_rows())) for sheet in book.sheets()
        )
        yield from sheet_rows(file, wanted, sheets)


FORMAT = FileFormat(signature=rb"\xd0\xcf\x11\xe0", suffixes=(".xls",), suffix_match=None, rows=_rows)
