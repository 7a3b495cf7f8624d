"""Reads the XML ticket with which the Lausanne library (BCUL) lists an issue's ABBYY pages."""

from collections.abc import Iterator

from reticent.ingest.files import File, ReadResult
from reticent.ingest.files.markup import parse_xml, text_of
from reticent.ingest.formats.registry import FileFormat
from reticent.ingest.metadata.issue_labels import issue_id
from reticent.ingest.pages.articles import Issue, issue_documents
from reticent.ingest.pairing.page_files import PageEntry, load_pages
from reticent.records.languages import language_code


def _read(file: File) -> Iterator[ReadResult]:
    root = parse_xml(file)
    entries = []
    for number, image in enumerate(root.iterfind("images/image"), 1):
        texts, images = ([image.get(role)] if image.get(role) else [] for role in ("xml", "src"))
        entries.append(PageEntry(number, texts, images))
    whole_issue = (name for images in root.iterfind("images") for name in images.values())
    loaded = load_pages(file, entries, whole_issue)
    yield from loaded.results
    # `title` is the name on the masthead, and `publication` the paper's name today.
    title, today, date, language = (
        text_of(root.find(f"meta/{name}")) for name in ("title", "publication", "date", "language")
    )
    issue = Issue(issue_id(file, title or today, date, []), title or today, date, language_code(language))
    yield from issue_documents(file, issue, loaded.pages)


FORMAT = FileFormat(roots=("ticket",), read=_read, manifest=True)
