"""Excel workbooks, from 2007 on."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from reticent.ingest.files.delivered import File
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.formats.workbooks import DAMAGED, as_shown, sheet_rows
from reticent.ingest.formats.zip import SIGNATURE
from reticent.ingest.tables.header import Columns, TableRow

_PARTS = re.compile(rb"\0(?:xl/|docProps/|_rels/|\[Content_Types\])")


def _probe(head: FileHead) -> Match | None:
    """A zip that holds a workbook may show the same names in its first bytes, so its own list decides."""
    named = "xls" in head.file.suffix
    if not (re.match(SIGNATURE, head.content) and (named or _PARTS.search(head.content))):
        return None
    with head.file.open() as stream:
        try:
            with zipfile.ZipFile(stream) as packed:
                return Match.SIGNATURE if "[Content_Types].xml" in packed.namelist() else None
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            return Match.SIGNATURE if named else None


def _rows(file: File, wanted: Columns) -> Iterator[TableRow]:
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def rows(sheet: Any) -> Iterator[list[Any]]:
        sheet.reset_dimensions()  # Some writers state them wrongly, and the rest would be left out.
        for row in sheet.iter_rows():
            yield [
                unescape(cell.value)
                if isinstance(cell.value, str)
                else as_shown(cell.value, cell.number_format)
                for cell in row
            ]

    with file.open() as stream, file.reporting(DAMAGED, Exception):
        with zipfile.ZipFile(stream) as packed:
            size = sum(member.file_size for member in packed.infolist())
        file.budget().spend(size, str(file))
        file.check_size(size)
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions that it does not know.
            book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield from sheet_rows(file, wanted, ((sheet.title, rows(sheet)) for sheet in book.worksheets))


FORMAT = FileFormat(probe=_probe, suffixes=(".xlsx",), suffix_match=None, rows=_rows)
