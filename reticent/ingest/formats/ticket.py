"""The ticket that lists an issue's ABBYY pages, as the Lausanne library delivers them."""

from collections.abc import Iterator

from reticent.ingest.files.delivered import File, ReadResult
from reticent.ingest.files.markup import parse_xml, text_of
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.pages.articles import Issue, issue_documents, issue_id
from reticent.ingest.pairing.page_files import PageEntry, load_pages
from reticent.records.languages import language_code


def _read(file: File) -> Iterator[ReadResult]:
    root = parse_xml(file)
    entries = [
        PageEntry(position, texts, images)
        for position, image in enumerate(root.iterfind("images/image"), 1)
        for texts, images in [[list(filter(None, [image.get(role)])) for role in ("xml", "src")]]
    ]
    loaded = load_pages(
        file, entries, (name for images in root.iterfind("images") for name in images.values())
    )
    yield from loaded.items
    # `title` is the name on the masthead, and `publication` the paper's name today.
    title, today, date, language = (
        text_of(root.find(f"meta/{name}")) for name in ("title", "publication", "date", "language")
    )
    issue = Issue(issue_id(file, title or today, date, []), title or today, date, language_code(language))
    yield from issue_documents(file, issue, loaded.pages)


FORMAT = FileFormat(roots=("ticket",), read=_read, manifest=True)
