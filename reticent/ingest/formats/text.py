"""Plain text: a file is a document, and form feeds part its pages."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reticent.ingest.files.delivered import Claim, File, NoDocuments, ReadResult
from reticent.ingest.formats import csv
from reticent.ingest.formats.registry import FileFormat, Match
from reticent.ingest.pages.page_text import PageText
from reticent.ingest.pairing.references import image_location, sidecar_images
from reticent.records.documents import Document, Page

_LISTED = re.compile(
    r"(?:[0-9a-fA-F]{32,128} +\*?.+|[\w./\\-]+\.(?:xml|jp2|tiff?|jpe?g|pdf)(?:[\s,;]+[0-9a-fA-F]+)*)\s*"
)


def paged(file: File, document: Document) -> Iterator[ReadResult]:
    """With its pages, if it has several, or an image. A file without text leaves its image to be read."""
    text, images = document.text, sidecar_images(file)
    if not text.strip():
        raise NoDocuments("empty")
    yield from map(Claim, images)
    ends = [found.start() for found in re.finditer("\f", text.rstrip())]
    bounds = zip([0, *(end + 1 for end in ends)], [*ends, len(text)], strict=True)
    image = None if ends else image_location(file, images)
    pages = tuple(Page(number, *span, image=image) for number, span in enumerate(bounds, 1))
    yield file.found(replace(document, pages=pages if ends or images else ()))


def pages_of(text: str) -> list[PageText]:
    pages = []
    for number, part in enumerate(text.rstrip().split("\f"), 1):
        pages.append(PageText(number))
        pages[-1].add(part)
    return pages


def _read(file: File) -> Iterator[ReadResult]:
    text = file.text()
    lines = [line for line in text[:20_000].splitlines() if line.strip()]
    if (
        not file.named
        and lines
        and sum(bool(_LISTED.fullmatch(line[:500])) for line in lines) > 0.7 * len(lines)
    ):
        raise NoDocuments("a list of files, which is read only when named by itself")
    return paged(file, Document(file.id, text))


FORMAT = FileFormat(
    probe=lambda head: Match.FALLBACK,
    suffixes=(".txt", ".text"),
    suffix_match=Match.VAGUE_SUFFIX,
    read=_read,
    pages=lambda file: pages_of(file.text()),
    rows=csv.FORMAT.rows,
)
