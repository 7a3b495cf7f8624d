"""Recognises and opens the JSON replies of OCR services, so that each reader only has to make pages."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from reticent.ingest.files import File
from reticent.ingest.formats.json import OPENING, load_values
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.pages.page_text import Box, PageText, box_around, scaled_confidence
from reticent.runtime.errors import InputError

Reply = dict[str, Any]
ReadReplies = Callable[[File, list[Reply]], Iterable[PageText]]
_A_ROW = re.compile(r'\s*\[?\s*\{\s*"_?id"\s*:')


def service_format(name: str, key: str, read: ReadReplies) -> FileFormat:
    """Return the format of a service's replies, of which a file may hold several.

    `key` is a pattern for a key near the start of a reply. If `read` trips over a reply of the wrong shape,
    the file fails with a message that gives the service's `name`.
    """
    marker = re.compile(rf'[{{,]\s*"(?:{key})"\s*:', re.IGNORECASE)

    def probe(head: FileHead) -> Match | None:
        text = head.text
        return Match.ROOT if OPENING.match(text) and marker.search(text) and not _A_ROW.match(text) else None

    def pages(file: File) -> list[PageText]:
        replies = [
            one for value in load_values(file) for one in (value if isinstance(value, list) else [value])
        ]
        faults = AttributeError, KeyError, IndexError, TypeError, ValueError
        with file.reporting(f"is not as {name} writes it ({{!r}}). Save the whole reply again.", *faults):
            return list(read(file, replies))

    return FileFormat(probe=probe, other_suffixes=(".json",), pages=pages)


def field(record: Reply, name: str, default: Any = None) -> Any:
    """Look up a name as the services write it, `pageNumber`, or as their libraries do, `page_number`."""
    value = record.get(name)
    if value is None:
        value = record.get(re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name))
    return default if value is None else value


def outline(points: list[Any], confidence: float | None, x: float = 1, y: float = 1) -> Box | None:
    """Return the box around a polygon, scaled by `x` and `y`.

    The points are either numbers that alternate between the axes, or objects with `x` and `y`, which may
    leave out a coordinate of 0.
    """
    if points and isinstance(points[0], dict):
        points = [point.get(axis, 0) for point in points for axis in "xy"]
    pairs = zip(points[::2], points[1::2], strict=True)
    return box_around(((a * x, b * y) * 2 for a, b in pairs), scaled_confidence(confidence))


def unfinished(file: File, status: object) -> InputError:
    """Return the error for a reply that reports a failure in place of a result."""
    return InputError(f"{file} holds no result: the service said {str(status)[:200]}. Run its OCR again.")
