"""Reads CSV and TSV, and reports rows that are cut off or have stray quotes."""

import csv
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from reticent.ingest.files import File
from reticent.ingest.formats.registry import Columns, FileFormat, FileHead, Match, TableRow
from reticent.ingest.tables.header import (
    SEARCHED_ROWS,
    MissingColumn,
    NumberedRow,
    missing_columns,
    named_rows,
)

_AS_TEXT = re.compile(r'="([^"]*)"')
"""A cell such as `="007"`, which tells a spreadsheet to keep the zeros."""
_LONGEST_CELL = 2**31 - 1


def _probe(head: FileHead) -> Match | None:
    """Guess that a file is a table if one of its first lines names the id and text columns."""
    settings = head.file.settings
    wanted = {(settings.id_column or "id").casefold(), (settings.text_column or "text").casefold()}
    rows = (re.split(r"[,;\t|]", line) for line in head.text.casefold().splitlines()[:10])
    return Match.GUESS if any(wanted <= {cell.strip(' "') for cell in row} for row in rows) else None


def _rows(file: File, wanted: Columns) -> Iterator[TableRow]:
    """Find the line and the separator that give the wanted columns, and yield the rows below that line."""
    csv.field_size_limit(_LONGEST_CELL)
    with closing(file.lines()) as lines:
        top = list(islice(lines, SEARCHED_ROWS))
    tried = []
    for index, line in enumerate(top):
        for separator in ",;\t|":
            header = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            tried.append(header)
            if not missing_columns(header, wanted):
                # A lone column has no separator, and the commas in it are text.
                dialect: dict[str, Any] = {"delimiter": separator if len(header) > 1 else "\t"}
                dialect["skipinitialspace"] = f"{separator} " in line
                if dialect["delimiter"] == "\t" and _quotes_are_text(file, index + 1, dialect, len(header)):
                    dialect["quoting"] = csv.QUOTE_NONE
                yield from named_rows(str(file), header, _records(file, index + 1, dialect, len(header)))
                return
    raise MissingColumn(file, wanted, tried[:40])


def _records(file: File, above: int, dialect: dict[str, Any], width: int) -> Iterator[NumberedRow]:
    """Yield the rows after the first `above` lines, with a complaint in place of each damaged one."""
    raw_lines: list[str] = []
    lines_read = (raw_lines.append(line) or line for line in islice(file.lines(), above, None))  # type: ignore[func-returns-value]
    reader, number = csv.reader(lines_read, strict=True, **dialect), above
    while True:
        number, first = number + 1, above + reader.line_num + 1
        raw_lines.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if cells is None or _swallows_rows(raw_lines, dialect["delimiter"], width):
            last = above + reader.line_num
            lost = f"line {first}" if first == last else f"lines {first} to {last}"
            remedy = 'Within quotes, write a quote as "".'
            yield number, f"a quote is left open or stands alone in {lost}. {remedy}"
        elif any(map(str.strip, cells)) and len(cells) < width and not raw_lines[-1].endswith("\n"):
            remedy = "Copy it again, whole."
            yield number, f"the file ends after {len(cells)} of this row's {width} cells. {remedy}"
        else:
            yield number, [match[1] if (match := _AS_TEXT.fullmatch(cell)) else cell for cell in cells]


def _swallows_rows(lines: list[str], separator: str, width: int) -> bool:
    """Say whether the lines of one record are really separate rows between two stray quotes."""
    if len(lines) < 2 or width < 2:
        return False
    if separator == "\t":
        return all(line.count("\t") == width - 1 for line in lines)
    shapes = {re.sub(r"\d+", "0", line.partition(separator)[0]) for line in lines}
    numbered_alike = len(shapes) == 1 and "0" in shapes.pop()
    return numbered_alike and all(line.count(separator) >= width - 1 for line in lines)


def _quotes_are_text(file: File, above: int, dialect: dict[str, Any], width: int) -> bool:
    """Say whether the quotes in a TSV belong to its texts. Only spreadsheets quote the cells."""
    if not any(isinstance(cells, str) for _, cells in _records(file, above, dialect, width)):
        return False
    lines = islice(file.lines(), above - 1, None)
    return len({line.count("\t") for line in lines if line.strip()}) == 1


FORMAT = FileFormat(probe=_probe, suffixes=(".csv", ".tsv", ".tab"), rows=_rows)
