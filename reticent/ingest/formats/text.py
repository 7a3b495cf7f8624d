"""Plain text: a file is a document."""

from collections.abc import Iterator

from reticent.core.documents import Document, Page
from reticent.ingest.files import File
from reticent.ingest.outcomes import Claim, Finding
from reticent.ingest.references import address, is_image, namesakes


def read(file: File) -> Iterator[Finding]:
    text = file.text()
    images = [path for path in namesakes(file) if is_image(path.name)]
    yield from map(Claim, images)
    pages = [Page(1, 0, len(text), image=address(file, image)) for image in images[:1]]
    yield file.found(Document(file.id, text, pages=tuple(pages)))
