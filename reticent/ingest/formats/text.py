"""Plain text: a file is a document."""

from collections.abc import Iterator

from reticent.core.documents import Document, Page
from reticent.ingest.files import Claim, File, ReadResult
from reticent.ingest.formats import csv
from reticent.ingest.page_text import PageText
from reticent.ingest.references import image_location, sidecar_images
from reticent.ingest.registry import FileFormat, Match


def _read(file: File) -> Iterator[ReadResult]:
    text, images = file.text(), sidecar_images(file)
    yield from map(Claim, images)
    pages = (Page(1, 0, len(text), image=image_location(file, images)),) if images else ()
    yield file.found(Document(file.id, text, pages=pages))


def _pages(file: File) -> list[PageText]:
    page = PageText()
    page.add(file.text())
    return [page]


FORMAT = FileFormat(
    probe=lambda head: Match.FALLBACK,
    suffixes=(".txt", ".text", ".md"),
    suffix_match=Match.VAGUE_SUFFIX,
    read=_read,
    pages=_pages,
    rows=csv.FORMAT.rows,
)
