"""Reads the text that a visitor would see on a web page, without the site's navigation."""

import re
from collections.abc import Iterator

from reticent.ingest.files import File, NoDocuments, ReadResult
from reticent.ingest.files.markup import Element, parse_html, text_of
from reticent.ingest.formats import hocr
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.metadata.stated_dates import date_or_none, read_date
from reticent.ingest.pages.page_text import BLOCK, LINE, SPACE, PageText, raised_number
from reticent.records.documents import Document

_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "select", "button", "svg", "iframe"}
_GAPS = {
    **dict.fromkeys("p div h1 h2 h3 h4 h5 h6 article section aside header footer main".split(), BLOCK),  # noqa: SIM905
    **dict.fromkeys("blockquote pre table ul ol dl hr figure figcaption address center".split(), BLOCK),  # noqa: SIM905
    **dict.fromkeys(("br", "li", "tr", "dt", "dd", "caption"), LINE),
    **dict.fromkeys(("td", "th"), SPACE),
}
_DATES = ("citation_publication_date", "citation_date", "dcterms.issued", "dc.date.issued", "dc.date", "date")


def _probe(head: FileHead) -> Match | None:
    declared = head.root.lower() == "html" or re.match(r"\s*<!DOCTYPE html", head.text, re.IGNORECASE)
    return Match.CONTENT if declared else None


def _refine(file: File) -> FileFormat | None:
    """Recognise an hOCR file whose first page begins too late to show in the file's head."""
    paged = b"ocr_page" in file.content() and parse_html(file).xpath("//*[contains(@class, 'ocr_page')]")
    return hocr.FORMAT if paged else None


def _read(file: File) -> Iterator[ReadResult]:
    root, page = parse_html(file, styling=False), PageText()
    _write(root, page, False)
    if not page.words:
        raise NoDocuments("a web page without text")
    meta = {tag.get("name", "").lower(): tag.get("content", "").strip() for tag in root.iter("meta")}
    dates = [meta[name] for name in _DATES if meta.get(name)]
    date, as_written = read_date(file, next(filter(date_or_none, dates), next(iter(dates), None)))
    title = text_of(root.find("head/title")) or text_of(root.find(".//h1"))
    publication, extra = meta.get("citation_journal_title") or None, {"source": file.name} | as_written
    yield file.found(Document(file.id, page.text(), None, date, publication, title, extra))


def _write(element: Element, page: PageText, verbatim: bool) -> None:
    """Add an element's visible text to the page. `verbatim` keeps line breaks, as within `<pre>`."""

    def write(text: str | None) -> None:
        (page.write_lines if verbatim else page.write)(text or "")

    verbatim |= element.tag == "pre"
    page.gap(_GAPS.get(element.tag, ""))
    write(element.text)
    for child in element:
        if child.tag not in _UNSEEN and child.get("hidden") is None:
            if child.tag == "sup" and (raised := raised_number(text_of(child))):
                write(raised)
            else:
                _write(child, page, verbatim)
        write(child.tail)
    page.gap(_GAPS.get(element.tag, ""))


FORMAT = FileFormat(
    probe=_probe, suffixes=(".html", ".htm"), other_suffixes=(".xhtm",), refine=_refine, read=_read
)
