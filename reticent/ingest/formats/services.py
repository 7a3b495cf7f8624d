"""What the replies of OCR services have in common."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from reticent.ingest.files.delivered import File
from reticent.ingest.formats.json import OPENING, load
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.pages.page_text import Box, PageText, box_around, scaled_confidence
from reticent.runtime.errors import InputError

Reply = dict[str, Any]
_A_ROW = re.compile(r'\s*\[?\s*\{\s*"_?id"\s*:')


def service_format(
    name: str, sign: str, read: Callable[[File, list[Reply]], Iterable[PageText]]
) -> FileFormat:
    """`sign` matches a key near the start of a reply. A file may hold several replies."""
    signed = re.compile(rf'[{{,]\s*"(?:{sign})"\s*:', re.IGNORECASE)

    def probe(head: FileHead) -> Match | None:
        text = head.text
        return Match.ROOT if OPENING.match(text) and signed.search(text) and not _A_ROW.match(text) else None

    def pages(file: File) -> list[PageText]:
        replies = [one for value in load(file) for one in (value if isinstance(value, list) else [value])]
        faults = AttributeError, KeyError, IndexError, TypeError, ValueError
        with file.reporting(f"is not as {name} writes it ({{!r}}). Save the whole reply again.", *faults):
            return list(read(file, replies))

    return FileFormat(probe=probe, other_suffixes=(".json",), pages=pages)


def field(record: Reply, name: str, default: Any = None) -> Any:
    """The services write `pageNumber`, and their Python libraries `page_number`."""
    value = record.get(name)
    if value is None:
        value = record.get(re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name))
    return default if value is None else value


def outline(points: list[Any], confidence: float | None, x: float = 1, y: float = 1) -> Box | None:
    """Around points with `x` and `y`, or numbers that alternate. A coordinate of 0 may be left out."""
    return box_around(((a * x, b * y) * 2 for a, b in _pairs(points)), scaled_confidence(confidence))


def unfinished(file: File, said: object) -> InputError:
    return InputError(f"{file} holds no result: the service said {str(said)[:200]}. Run its OCR again.")


def _pairs(points: list[Any]) -> Iterator[tuple[float, float]]:
    if points and isinstance(points[0], dict):
        return ((point.get("x", 0), point.get("y", 0)) for point in points)
    return zip(points[::2], points[1::2], strict=True)
