"""Reads plain text. A file is one document, and form feeds separate its pages."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reticent.ingest.files import Claim, File, NoDocuments, ReadResult
from reticent.ingest.formats import csv
from reticent.ingest.formats.registry import FileFormat, Match
from reticent.ingest.pages.page_text import PageText
from reticent.ingest.pairing.linked_files import image_location, sidecar_images
from reticent.records.documents import Document, Page

_LISTED_FILE = re.compile(
    r"(?:[0-9a-fA-F]{32,128} +\*?.+|[\w./\\-]+\.(?:xml|jp2|tiff?|jpe?g|pdf)(?:[\s,;]+[0-9a-fA-F]+)*)\s*"
)
"""A line in a list of checksums or file names."""


def with_pages(file: File, document: Document) -> Iterator[ReadResult]:
    """Yield a text's document, with pages if it has several or has an image of the same name.

    The image is claimed, unless the text is empty. Then the file is skipped, and OCR reads the image.
    """
    text, images = document.text, sidecar_images(file)
    if not text.strip():
        raise NoDocuments("empty")
    yield from map(Claim, images)
    ends = [match.start() for match in re.finditer("\f", text.rstrip())]
    bounds = zip([0, *(end + 1 for end in ends)], [*ends, len(text)], strict=True)
    image = None if ends else image_location(file, images)
    pages = tuple(Page(number, *span, image=image) for number, span in enumerate(bounds, 1))
    yield file.found(replace(document, pages=pages if ends or images else ()))


def pages_of(text: str) -> list[PageText]:
    """Split a text at its form feeds into pages without word boxes."""
    pages = []
    for number, part in enumerate(text.rstrip().split("\f"), 1):
        pages.append(PageText(number))
        pages[-1].add(part)
    return pages


def _read(file: File) -> Iterator[ReadResult]:
    text = file.text()
    lines = [line for line in text[:20_000].splitlines() if line.strip()]
    if not file.named and sum(bool(_LISTED_FILE.fullmatch(line[:500])) for line in lines) > 0.7 * len(lines):
        raise NoDocuments("a list of files, which is read only when named by itself")
    return with_pages(file, Document(file.id, text))


FORMAT = FileFormat(
    probe=lambda head: Match.FALLBACK,
    suffixes=(".txt", ".text"),
    suffix_match=Match.VAGUE_SUFFIX,
    read=_read,
    pages=lambda file: pages_of(file.text()),
    rows=csv.FORMAT.rows,
)
