"""JSON Lines, and JSON that holds a list of rows."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import Any

from reticent.ingest.files.delivered import HEAD, File, NoDocuments
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.tables.header import SEARCHED_ROWS, Columns, MissingColumn, TableRow, missing_columns
from reticent.runtime.errors import InputError

OPENING = re.compile(r'\s*(?:\[\s*)?\{\s*"(?:[^"\n]*)"\s*:')
_DEEPEST = 50
_SPACE = re.compile(r"\s*")


class NoRows(MissingColumn, NoDocuments):
    """One object that is no row: some other program's file."""


def _probe(head: FileHead) -> Match | None:
    """Prose may begin with a brace, so a file that is named as text must be JSON as far as its head goes."""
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


def load(file: File) -> list[Any]:
    """The values of a file, one after another."""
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
    values = load(file)
    if len(values) == 1:
        values = _unwrapped(values[0], wanted)
    for number, value in enumerate(values, 1):
        yield _row(f"{file}, item {number}", value)


def _unwrapped(value: Any, wanted: Columns) -> list[Any]:
    """The rows of `[...]`, of `{"documents": [...]}`, or of an object that has them by id."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not missing_columns(value, wanted):
        return [value]
    lists = [inner for inner in value.values() if isinstance(inner, list)]
    tables = [
        rows
        for rows in lists
        if any(isinstance(row, dict) and not missing_columns(row, wanted) for row in rows)
    ]
    if tables:
        return list(chain(*tables))
    if value and all(
        isinstance(row, dict) and not missing_columns(["id", *row], wanted) for row in value.values()
    ):
        return [{"id": id} | row for id, row in value.items()]
    return max(
        (rows for rows in lists if len(rows) > 1 and isinstance(rows[0], dict)), key=len, default=[value]
    )


def _row(place: str, value: Any) -> TableRow:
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
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if (first := fields.setdefault(name, value)) is not value and first != value:
            raise ValueError(f'"{name}" is given twice')
    return fields


def _finite(text: str) -> float | None:
    """pandas writes NaN for an empty cell."""
    return value if math.isfinite(value := float(text)) else None


_DECODER = json.JSONDecoder(
    object_pairs_hook=_distinct, parse_constant=_finite, parse_float=_finite, strict=False
)
FORMAT = FileFormat(
    probe=_probe,
    suffixes=(".json", ".jsonl", ".ndjson"),
    rows=_rows,
    has_null=True,
    sparse=True,
)
