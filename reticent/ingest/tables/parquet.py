"""Parquet."""

import math
from collections.abc import Iterator
from typing import Any

from reticent.core.errors import InputError
from reticent.ingest.files import File
from reticent.ingest.tables.header import MissingColumn, Row, Wanted, lacking

_BATCH = 256


def read(file: File, wanted: Wanted) -> Iterator[Row]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    with file.open() as stream:
        try:
            table = ParquetFile(stream)
            if lacking(table.schema_arrow.names, wanted):
                raise MissingColumn(file, wanted, [table.schema_arrow.names])
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            file.allowance().spend(sum(group.total_byte_size for group in groups), str(file))
            rows = (row for batch in table.iter_batches(_BATCH) for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                row.pop("__index_level_0__", None)
                yield f"{file}, row {number}", _plain(row)
        except (ArrowException, ValueError, OverflowError) as error:
            raise InputError(f"{file} cannot be read as Parquet: {error}. Export it again.") from error


def _plain(value: Any) -> Any:
    """As JSON would hold it. Bytes that are no text, such as a page's image, are left out."""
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
