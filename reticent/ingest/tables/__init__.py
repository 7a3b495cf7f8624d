"""Rows from tables, as people and programs save them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from reticent.core.errors import InputError
from reticent.core.settings.ingest import Ingest
from reticent.ingest.files import File
from reticent.ingest.kinds import Kind, recognise
from reticent.ingest.outcomes import NotText
from reticent.ingest.tables import delimited, json_rows, parquet, workbooks
from reticent.ingest.tables.header import Row, Wanted, folded

_READERS = {
    Kind.JSON: json_rows.read,
    Kind.DELIMITED: delimited.read,
    Kind.TEXT: delimited.read,
    Kind.XLSX: workbooks.read_xlsx,
    Kind.XLS: workbooks.read_xls,
    Kind.PARQUET: parquet.read,
}


def read_rows(path: str | Path, required: Sequence[str]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each row with its place, under names in lower case. The header has the `required` names."""
    file = File(Path(path), Path(path).parent, Ingest(), named=True)
    try:
        kind = recognise(file)
    except NotText as error:
        raise _no_table(file) from error
    for place, row in rows_of(file, kind, [[name] for name in required]):
        if isinstance(row, InputError):
            raise row
        yield place, {folded(name): value for name, value in row.items()}


def rows_of(file: File, kind: Kind, wanted: Wanted) -> Iterator[Row]:
    if kind not in _READERS:
        raise _no_table(file)
    return _READERS[kind](file, wanted)


def _no_table(file: File) -> InputError:
    return InputError(f"{file} is not a table. Give JSON Lines, JSON, CSV, TSV, Excel or Parquet.")
