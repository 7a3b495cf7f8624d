"""Finds a table's header among the titles and notes that people put above it, and names the cells below."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from unicodedata import normalize

from reticent.ingest.formats.registry import Columns, TableRow
from reticent.runtime.errors import InputError

NumberedRow = tuple[int, Sequence[Any] | str]
"""A row's number as a spreadsheet shows it, and either its cells or what is wrong with it."""
SEARCHED_ROWS = 50


class MissingColumn(InputError):
    """Raised for a table that lacks a wanted column. It quotes the likeliest header among `candidates`."""

    def __init__(self, place: object, wanted: Columns, candidates: Iterable[Sequence[Any]]) -> None:
        rows = [[str(cell).strip() for cell in cells if str(cell).strip()] for cells in candidates]
        self.columns = min(rows, key=lambda row: (len(missing_columns(row, wanted)), -len(row)), default=[])
        self.missing = missing_columns(self.columns, wanted)
        has = ", ".join(f'"{name[:30]}"' for name in self.columns[:12]) or "no rows"
        names = " and no column ".join(f'"{name}"' for name in self.missing)
        self.fault = f"{place} has no column {names} (it has {has})."
        super().__init__(f"{self.fault} Name the columns in a header row.")


def column_key(name: Any) -> str:
    """Normalise a column's name for comparison, so that `Full Text` and `full_text` are the same."""
    return "_".join(normalize("NFKC", str(name)).replace("\ufeff", "").casefold().split())


def missing_columns(cells: Iterable[Any], wanted: Columns) -> list[str]:
    """Return the usual name of each wanted column that is not among these cells."""
    names = set(map(column_key, cells))
    return [choices[0] for choices in wanted if names.isdisjoint(map(column_key, choices))]


def named_rows(place: str, header: Sequence[Any], rows: Iterable[NumberedRow]) -> Iterator[TableRow]:
    """Yield each row's cells by column name, and pass over blank rows and repeats of the header."""
    names = [str(name).strip() for name in header]
    keys = list(map(column_key, names))
    if twice := next((name for name in names if name and keys.count(column_key(name)) > 1), None):
        raise InputError(f'{place} has two columns named "{twice}". Rename one.')
    width = max(index for index, name in enumerate(names, 1) if name)
    for number, cells in rows:
        here = f"{place}, row {number}"
        if isinstance(cells, str):
            yield here, InputError(f"{here}: {cells}")
        elif any(map(_filled, cells[width:])):
            remedy = "Name every column, and put quotes around a text that holds the separator."
            yield here, InputError(f"{here} has more cells than the header's {width}. {remedy}")
        elif any(map(_filled, cells)) and not _repeats(cells, keys):
            padded = [*cells, *[""] * (width - len(cells))]
            yield here, {name: cell for name, cell in zip(names, padded, strict=False) if name}


def _filled(cell: Any) -> bool:
    return bool(str(cell).strip())


def _repeats(cells: Sequence[Any], keys: Sequence[str]) -> bool:
    """Say whether a row is the header again, as in tables that were joined end to end."""
    return all(column_key(cell) == key for cell, key in zip(cells, keys, strict=False))
