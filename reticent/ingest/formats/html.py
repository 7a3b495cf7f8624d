"""Web pages: the text that a reader would see, without the site's navigation."""

import re
from collections.abc import Iterator

from reticent.ingest.files.delivered import File, NoDocuments, ReadResult
from reticent.ingest.files.markup import Element, parse_html, text_of
from reticent.ingest.formats import hocr
from reticent.ingest.formats.registry import FileFormat, FileHead, Match
from reticent.ingest.metadata.stated_dates import (
    as_written,
    catalogued_date,
    reported_date,
)
from reticent.ingest.pages.page_text import BLOCK, LINE, SPACE, PageText, compose, raised_number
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
    paged = b"ocr_page" in file.content() and parse_html(file).xpath("//*[contains(@class, 'ocr_page')]")
    return hocr.FORMAT if paged else None


def _page(root: Element) -> PageText:
    _walk(root, page := PageText(), False)
    return page


def _read(file: File) -> Iterator[ReadResult]:
    root = parse_html(file, styling=False)
    page = _page(root)
    if not page.words:
        raise NoDocuments("a web page without text")
    meta = {tag.get("name", "").lower(): tag.get("content", "").strip() for tag in root.iter("meta")}
    dates = [meta[name] for name in _DATES if meta.get(name)]
    written = next(filter(catalogued_date, dates), next(iter(dates), None))
    date = reported_date(file, written)
    yield file.found(
        Document(
            file.id,
            compose(file.id, page.rest(), {}).text,
            date=date,
            publication=meta.get("citation_journal_title") or None,
            title=text_of(root.find("head/title")) or text_of(root.find(".//h1")),
            extra={"source": file.name} | as_written(written, date),
        )
    )


def _walk(element: Element, page: PageText, verbatim: bool) -> None:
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
                _walk(child, page, verbatim)
        write(child.tail)
    page.gap(_GAPS.get(element.tag, ""))


FORMAT = FileFormat(
    probe=_probe, suffixes=(".html", ".htm"), other_suffixes=(".xhtm",), refine=_refine, read=_read
)
