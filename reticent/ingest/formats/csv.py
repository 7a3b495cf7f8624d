"""CSV and TSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from reticent.ingest.files import File
from reticent.ingest.header import (
    SEARCHED_ROWS,
    Columns,
    MissingColumn,
    TableRow,
    missing_columns,
    named_rows,
)
from reticent.ingest.registry import FileFormat, FileHead, Match

_AS_TEXT = re.compile(r'="([^"]*)"')
"""How a spreadsheet is told to keep the zeros of 007."""
_LONGEST_CELL = 2**31 - 1


def _probe(head: FileHead) -> Match | None:
    settings = head.file.settings
    wanted = {(settings.id_column or "id").casefold(), (settings.text_column or "text").casefold()}
    rows = (re.split(r"[,;\t|]", line) for line in head.text.casefold().splitlines()[:10])
    return Match.GUESS if any(wanted <= {cell.strip(' "') for cell in row} for row in rows) else None


def _rows(file: File, wanted: Columns) -> Iterator[TableRow]:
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
                if dialect["delimiter"] == "\t" and _quotes_are_text(file, index + 1, dialect):
                    dialect["quoting"] = csv.QUOTE_NONE
                yield from named_rows(str(file), header, _records(file.lines(), index + 1, dialect))
                return
    raise MissingColumn(file, wanted, tried[:40])


def _records(
    lines: Iterable[str], above: int, dialect: dict[str, Any]
) -> Iterator[tuple[int, list[str] | str]]:
    reader = csv.reader(islice(lines, above, None), strict=True, **dialect)
    number = above
    while True:
        number, first = number + 1, above + reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            last = above + reader.line_num
            lost = f"line {first}" if first == last else f"lines {first} to {last}"
            yield (
                number,
                f'a quote is left open or stands alone in {lost}. Within quotes, write a quote as "".',
            )
        else:
            yield number, [found[1] if (found := _AS_TEXT.fullmatch(cell)) else cell for cell in cells]


def _quotes_are_text(file: File, above: int, dialect: dict[str, Any]) -> bool:
    """Spreadsheets quote the cells of a TSV. Most programs do not, and their texts may begin with a quote."""
    if not any(isinstance(cells, str) for _, cells in _records(file.lines(), above, dialect)):
        return False
    lines = islice(file.lines(), above - 1, None)
    return len({line.count("\t") for line in lines if line.strip()}) == 1


FORMAT = FileFormat(probe=_probe, suffixes=(".csv", ".tsv", ".tab"), rows=_rows)
