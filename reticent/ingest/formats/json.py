"""Reads tables from JSON Lines and from JSON, and parses JSON for the formats that are written in it."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any

from reticent.ingest.files import File, NoDocuments
from reticent.ingest.files.delivered import HEAD
from reticent.ingest.formats.registry import Columns, FileFormat, FileHead, Match, TableRow
from reticent.ingest.tables.header import SEARCHED_ROWS, MissingColumn, missing_columns
from reticent.runtime.errors import InputError

OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*"(?:[^"\n]*)"\s*:')
"""Matches the start of a JSON object, or of a list of objects."""
_DEEPEST = 50
_SPACE = re.compile(r"\s*")


class NoRows(MissingColumn, NoDocuments):
    """Raised for a file with a single object that is not a row. It belongs to some other program."""


def _probe(head: FileHead) -> Match | None:
    """Recognise JSON. Prose may begin with a brace, so a text file must parse as far as its head goes."""
    if not OPENING.match(head.text):
        return None
    if head.file.suffix in (".txt", ".text", ".md"):
        try:
            json.JSONDecoder(strict=False).raw_decode(head.text.lstrip())
        except json.JSONDecodeError as error:
            cut_short = "Unterminated" in error.msg or error.pos >= len(head.text.strip()) - len("false")
            return Match.CONTENT if cut_short and len(head.content) >= HEAD else None
        except (RecursionError, ValueError):
            pass
    return Match.CONTENT


def _rows(file: File, wanted: Columns) -> Iterator[TableRow]:
    by_line = _is_by_line(file)
    rows = _lines(file) if by_line else _listed(file, wanted)
    top = list(islice(rows, SEARCHED_ROWS))
    names = [list(row) for _, row in top if isinstance(row, dict)]
    if names and all(missing_columns(row, wanted) for row in names) and len(names) == len(top):
        raise (NoRows if len(top) == 1 and file.suffix == ".json" else MissingColumn)(file, wanted, names)
    yield from chain(top, rows)


def load_values(file: File) -> list[Any]:
    """Return the JSON values in a file, which may hold several one after another."""
    text, values, done = file.text(), [], 0
    try:
        while (done := _SPACE.match(text, done).end()) < len(text):  # type: ignore[union-attr]
            value, done = _DECODER.raw_decode(text, done)
            values.append(value)
    except (ValueError, RecursionError) as error:
        line = f", line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise _broken(f"{file}{line}", error) from error
    return values


def _is_by_line(file: File) -> bool:
    """Say whether a file is JSON Lines, judging by its suffix and its first two lines."""
    with closing(file.lines()) as lines:
        top = list(islice(filter(None, map(str.strip, lines)), 2))
    if not top or top[0] == "{" or top[0].startswith("["):
        return False
    return file.suffix in (".jsonl", ".ndjson") or (
        len(top) == 2 and top[0].endswith("}") and top[1][0] == "{"
    )


def _lines(file: File) -> Iterator[TableRow]:
    for number, line in enumerate(file.lines(), 1):
        # Files that were joined end to end have a byte-order mark at each seam.
        if line := line.strip().lstrip("\ufeff"):
            place = f"{file}, line {number}"
            try:
                yield _row(place, _DECODER.decode(line))
            except (ValueError, RecursionError) as error:
                yield place, _broken(place, error)


def _listed(file: File, wanted: Columns) -> Iterator[TableRow]:
    values = load_values(file)
    for number, value in enumerate(_unwrapped(values[0], wanted) if len(values) == 1 else values, 1):
        yield _row(f"{file}, item {number}", value)


def _unwrapped(value: Any, wanted: Columns) -> list[Any]:
    """Return the rows of `[...]`, of `{"documents": [...]}`, or of an object that has them by id."""

    def is_row(row: Any, *implied: str) -> bool:
        return isinstance(row, dict) and not missing_columns([*implied, *row], wanted)

    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or is_row(value):
        return [value]
    lists = [inner for inner in value.values() if isinstance(inner, list)]
    if tables := [rows for rows in lists if any(map(is_row, rows))]:
        return list(chain(*tables))
    if value and all(is_row(row, "id") for row in value.values()):
        return [{"id": id} | row for id, row in value.items()]
    # The longest list of objects is returned so that the error names its columns.
    lists = [rows for rows in lists if len(rows) > 1 and isinstance(rows[0], dict)]
    return max(lists, key=len, default=[value])


def _row(place: str, value: Any) -> TableRow:
    """Check that a value is an object and is not nested too deeply."""
    if not isinstance(value, dict):
        return place, InputError(f'{place} is not an object. Write a row as {{"id": ..., ...}}.')
    level = [value]
    for _ in range(_DEEPEST):
        inner = (item for outer in level for item in (outer.values() if isinstance(outer, dict) else outer))
        if not (level := [item for item in inner if isinstance(item, dict | list)]):  # type: ignore[misc]
            return place, value
    return place, _broken(place, RecursionError())


def _broken(place: str, error: Exception) -> InputError:
    if isinstance(error, RecursionError):
        return InputError(f"{place} is nested more than {_DEEPEST} deep. Flatten it.")
    cause = str(error)
    if isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    return InputError(f"{place} is not valid JSON: {cause}. Correct it, or export the file again.")


def _distinct(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Build an object, refusing a name that is given twice with different values."""
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if (first := fields.setdefault(name, value)) is not value and first != value:
            raise ValueError(f'"{name}" is given twice')
    return fields


def _finite(text: str) -> float | None:
    """Read a number, with None for infinity and for the NaN that pandas writes in an empty cell."""
    return value if math.isfinite(value := float(text)) else None


_DECODER = json.JSONDecoder(
    object_pairs_hook=_distinct, parse_constant=_finite, parse_float=_finite, strict=False
)
_SUFFIXES = ".json", ".jsonl", ".ndjson"
FORMAT = FileFormat(probe=_probe, suffixes=_SUFFIXES, rows=_rows, has_null=True, sparse=True)
