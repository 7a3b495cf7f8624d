"""Writes CSV in which no cell can become a formula in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from reticent.runtime.files import write_atomically

if TYPE_CHECKING:
    from pandas import DataFrame

    Table: TypeAlias = DataFrame | Iterable[Mapping[str, Any]]

_FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(path: Path, table: "Table", columns: Sequence[str] | None = None) -> None:
    """Write a DataFrame, or rows of mappings, as a CSV file."""
    write_atomically(path, csv_text(table, columns).encode(errors="replace"))


def csv_text(table: "Table", columns: Sequence[str] | None = None) -> str:
    """Format a table as CSV. Without `columns` it has them all, in order of appearance, but no index."""
    if hasattr(table, "to_dict"):
        columns = columns or list(table.columns)  # type: ignore[union-attr]
        table = plain_rows(table)
    rows = list(table)
    columns = columns or list(dict.fromkeys(name for row in rows for name in row))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(row.get(name)) for name in columns] for row in rows)
    return text.getvalue()


def plain_rows(table: "DataFrame") -> list[dict[str, Any]]:
    """Return the rows of a DataFrame as dictionaries, with None for each missing value."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def _inert(value: Any) -> Any:
    """Put an apostrophe before text that would be a formula. Numbers stay numbers, so -0.2 can be summed."""
    if isinstance(value, str) and (
        value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))
    ):
        return f"'{value}"
    return value
