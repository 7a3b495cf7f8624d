"""Reads tables from Parquet files."""

import math
from collections.abc import Iterator
from typing import Any

from reticent.ingest.files import File
from reticent.ingest.formats.registry import Columns, FileFormat, TableRow
from reticent.ingest.tables.header import MissingColumn, missing_columns

_BATCH = 256


def _rows(file: File, wanted: Columns) -> Iterator[TableRow]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    message = "cannot be read as Parquet: {}. Export it again."
    with file.open() as stream, file.reporting(message, ArrowException, ValueError, OverflowError):
        table = ParquetFile(stream)
        if missing_columns(table.schema_arrow.names, wanted):
            raise MissingColumn(file, wanted, [table.schema_arrow.names])
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        file.budget().spend(sum(group.total_byte_size for group in groups), str(file))
        rows = (row for batch in table.iter_batches(_BATCH) for row in batch.to_pylist())
        for number, row in enumerate(rows, 1):
            row.pop("__index_level_0__", None)
            yield f"{file}, row {number}", _plain(row)


def _plain(value: Any) -> Any:
    """Convert a value to what JSON can hold. Bytes that are not text, such as an image, become None."""
    if isinstance(value, dict):
        return {name: _plain(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return None
    return value if value is None or isinstance(value, str | int) else str(value)


FORMAT = FileFormat(
    signature=rb"PAR1\x15", suffixes=(".parquet",), suffix_match=None, rows=_rows, has_null=True
)
