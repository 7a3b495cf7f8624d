"""The pages behind a citation: a quote, an article or a page in the viewer, and the images of scans."""

import logging
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Annotated, Any, NamedTuple

from fastapi import APIRouter, Depends, Query
from fastapi.responses import Response
from PIL import Image

from reticent.index.browsing import StoryPart
from reticent.records.answers import MAX_QUOTED
from reticent.records.boxes import Box, blocks_of, words_in
from reticent.records.documents import Document, Page, Span
from reticent.server.citation_downloads import saved
from reticent.server.enquiries import Offset, Place, Version
from reticent.server.excerpts import Piece, citation_of, pieces_of
from reticent.server.problems import Problem
from reticent.server.responses import TheVisit, Visit
from reticent.server.scans import Scan, Size, boxes_of, scan_of, scans_of
from reticent.text.alignment import align
from reticent.text.bibliography import Format

_PART = 30_000
"""The characters of a long document that the viewer shows at once."""

ThePlace = Annotated[Place, Depends()]
Part = Annotated[int | None, Query(ge=1)]
log = logging.getLogger(__name__)
router = APIRouter(include_in_schema=False)


class Transcript(NamedTuple):
    """A story's text on one page: the pieces before the cited words, in them, and after them."""

    part: StoryPart
    before: list[Piece]
    cited: list[Piece]
    after: list[Piece]


@router.get("/quote")
def quote(visit: TheVisit, place: ThePlace, part: Part = None, format: Format | None = None) -> Response:
    """Show a quote within its document and on its scan, or save it."""
    document = visit.room.document(place.document, place.version, place.span)
    return _document_page(visit, document, place.span, part, format)


@router.get("/article")
def article(
    visit: TheVisit,
    document: str,
    version: Version | None = None,
    part: Part = None,
    format: Format | None = None,
) -> Response:
    """Show a whole document beside its scan, or save it."""
    return _document_page(visit, visit.room.document(document, version), None, part, format)


@router.get("/page")
def whole_page(
    visit: TheVisit,
    document: str,
    number: int,
    version: Version | None = None,
    start: Offset = 0,
    end: Offset = 0,
) -> Response:
    """Show a page with all its stories. It is named by any document that stands on it."""
    own = visit.room.document(document, version)
    page = next((page for page in own.pages if page.number == number), None)
    if not page or (page.covered and not scan_of(own, page)):
        raise Problem(404, "no_scan")
    cited = Span(start, end) if start < end <= len(own.text) else None
    citation = cited and citation_of(visit.room.archive, own, cited)
    return _viewer(visit, own, page, cited, None, citation=citation)


@router.get("/quote/current")
async def current(visit: TheVisit, place: ThePlace, done: str = "") -> Response:
    """Lead to the same words in the document as it now stands, passing on what staff have just `done`."""

    def reply() -> Response:
        cited = visit.room.document(place.document, place.version, place.span)
        now = visit.room.document(place.document)
        start, end = align(cited.text, now.text).forward(place.span) or (0, min(len(now.text), MAX_QUOTED))
        return visit.redirect("/quote", document=now.id, version=now.version, start=start, end=end, done=done)

    return await visit.room.finding.do(reply, visit.request)


@router.get("/scan")
async def scan(
    visit: TheVisit,
    document: str,
    version: Version,
    start: Offset = 0,
    end: Offset = 0,
    number: int | None = None,
    whole: bool = False,
    thumbnail: bool = False,
) -> Response:
    """Send an image, which is named by a page `number` or by the text on it, and never by its path."""

    def find() -> Scan | None:
        if number is None:
            span = Span(start, end)
            return next(iter(scans_of(visit.room.document(document, version, span), span)), None)
        own = visit.room.document(document, version, boxes=False)
        return next((scan_of(own, page) for page in own.pages if page.number == number), None)

    return await picture(visit, find, "thumbnail" if thumbnail else "whole" if whole else "cutting")


async def picture(visit: Visit, find: Callable[[], Scan | None], size: Size) -> Response:
    """Send the local image of the scan that `find` gives, when its turn comes."""

    def reply() -> Response:
        if not (found := find()) or found.remote:
            raise Problem(404, "no_scan")
        try:
            return Response(found.jpeg(size), media_type="image/jpeg")
        except (OSError, Image.DecompressionBombError) as error:
            log.error("The page image %s cannot be read: %s", found.page.image, error)
            raise Problem(404, "no_scan") from error

    return await visit.room.imaging.do(reply, visit.request)


def _document_page(
    visit: Visit, document: Document, cited: Span | None, part: int | None, format: Format | None
) -> Response:
    """Show one part of a document, by default the one with the cited words, and the page that it is on."""
    citation = citation_of(visit.room.archive, document, cited or Span(0, len(document.text)))
    citation = citation if cited else replace(citation, title=document.title)
    if format:
        return saved(visit, format, asdict(citation), {"quote": [citation]})
    part, parts = part or citation.start // _PART + 1, max(math.ceil(len(document.text) / _PART), 1)
    if part > parts:
        raise Problem(404, "no_quote")
    first, last = (part - 1) * _PART, part * _PART
    if cited and first <= cited.start < last:
        shown, at = Span(first, max(last, cited.end)), cited.start
    else:
        shown, at = Span(first, last), first
    page = next((page for page in document.pages if at < page.end), next(iter(document.pages), None))
    return _viewer(visit, document, page, cited, shown, citation=citation, part=part, parts_in_all=parts)


def _viewer(
    visit: Visit, own: Document, page: Page | None, cited: Span | None, shown: Span | None, **values: Any
) -> Response:
    """Render a page's scan with its stories, beside the `shown` text of `own`, or else the page's text."""
    room, browsing = visit.room, visit.room.archive.index.browsing
    issue = browsing.issue_of(own) if page or own.publication else None
    sheet = issue and page and issue.sheet_of(own, page)
    scan = page and scan_of(own, page)
    ids = [one.id for one in sheet.documents] if sheet and (scan or not shown) else [own.id]
    documents = filter(None, (own if id == own.id else room.archive.document(id) for id in ids))
    on_page = [part for one in documents for part in browsing.story_parts(one) if page and part.is_on(page)]
    listed = browsing.story_parts(own, shown) if shown else on_page
    find, marks, transcripts = room.matcher(visit.search), list[Box](), []
    for part in listed:
        start, end = part.span
        matches = [Span(start + a, start + b) for a, b in find(part.document.text[start:end])]
        transcripts.append(_transcript(part, cited if part.document is own else None, matches))
        if scan and part.page and part.is_on(scan.page):
            marks += boxes_of(part.document, part.page, matches)
    regions = [
        (part, blocks_of(words_in(part.document, part.span))) for part in on_page if scan and scan.whole
    ]
    cuttings = scans_of(own, cited) if cited and scan else []
    return visit.page(
        "viewer",
        document=own,
        issue=issue,
        sheet=sheet,
        page=page,
        scan=scan,
        cited=cited,
        whole_page=not shown,
        transcripts=transcripts,
        regions=regions,
        marks=marks,
        cuttings=[one for one in cuttings if page and one.page.number == page.number and one.cutting],
        superseded=room.document(own.id, boxes=False).version != own.version,
        **values,
    )


def _transcript(part: StoryPart, cited: Span | None, marks: Sequence[Span]) -> Transcript:
    start, end = part.span
    first, last = (min(max(edge, start), end) for edge in cited or (0, 0))
    spans = Span(start, first), Span(first, last), Span(last, end)
    return Transcript(
        part, *([one for one in pieces_of(part.document, span, marks) if one.text] for span in spans)
    )
