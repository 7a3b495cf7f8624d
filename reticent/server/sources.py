"""The pages behind a citation: the quote in its document, and the scan."""

import logging
import math
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from fastapi.responses import Response
from PIL import Image

from reticent.records.answers import MAX_QUOTED
from reticent.records.bibliography import Format
from reticent.records.citations import Citation
from reticent.records.documents import Document, Span
from reticent.server.enquiries import Enquiry, Place
from reticent.server.excerpts import Excerpt, excerpt, image_origins, transcript
from reticent.server.forms import TheEnquiry, form_page
from reticent.server.problems import Problem
from reticent.server.references import saved
from reticent.server.replies import TheVisit, Visit
from reticent.server.scans import Scan, pages_of, scan_of, scans_of
from reticent.text.alignment import align

STRETCH = 30_000
"""Characters of a document that one page shows."""

ThePlace = Annotated[Place, Depends()]
Part = Annotated[int | None, Query(ge=1)]
log = logging.getLogger(__name__)
router = APIRouter(include_in_schema=False)


class ScanQuery(Place):
    whole: bool = False


@router.get("/quote")
def quote(
    visit: TheVisit, place: ThePlace, enquiry: TheEnquiry, part: Part = None, format: Format | None = None
) -> Response:
    document = visit.room.document(place.document, place.version, place.span)
    shown = excerpt(visit.room.archive, document, place.span, scans=scans_of(document, place.span))
    if format:
        return saved(visit, format, asdict(shown.citation), {"quote": [shown.citation]})
    return _reading(visit, enquiry, document, shown, part or place.start // STRETCH + 1)


@router.get("/article")
def article(visit: TheVisit, document: str, enquiry: TheEnquiry, part: Part = None) -> Response:
    return _reading(visit, enquiry, visit.room.document(document), None, part or 1)


def _reading(
    visit: Visit, enquiry: Enquiry, document: Document, shown: Excerpt | None, part: int
) -> Response:
    """A document from its start, and in parts if it is long. The citation stays beside each."""
    text, parts = document.text, max(math.ceil(len(document.text) / STRETCH), 1)
    if part > parts:
        raise Problem(404, "no_quote")
    stretch = Span((part - 1) * STRETCH, min(part * STRETCH, len(text)))
    cited = Span(shown.citation.start, shown.citation.end) if shown else None
    source = Citation.within(document, Span(0, 0))
    pages = {page.number: scan_of(page) for page in pages_of(document, stretch)}
    return form_page(
        *(visit, "quote", enquiry),
        image_origins=image_origins([shown] if shown else []),
        shown=shown,
        citation=shown.citation if shown else source,
        pieces=list(transcript(text, stretch, cited, visit.room.matches(enquiry.question, text, stretch))),
        scanned=[number for number, scan in pages.items() if scan],
        superseded=visit.room.document(document.id).version != document.version,
        date_source=document.extra.get("date_source"),
        part=part,
        parts_in_all=parts,
    )


@router.get("/quote/current")
async def current(visit: TheVisit, place: Annotated[Place, Query()]) -> Response:
    """Lead to the same words in the document as it now stands."""

    def reply() -> Response:
        cited = visit.room.document(place.document, place.version, place.span)
        now = visit.room.document(place.document)
        start, end = align(cited.text, now.text).forward(place.span) or (0, min(len(now.text), MAX_QUOTED))
        return visit.redirect("/quote", document=now.id, version=now.version, start=start, end=end)

    return await visit.room.answering.do(reply, visit.request)


@router.get("/scan")
async def scan(visit: TheVisit, place: Annotated[ScanQuery, Query()]) -> Response:
    """An image is named by the text that stands on it, never by its path."""

    def reply() -> Response:
        document = visit.room.document(place.document, place.version, place.span)
        found = next((scan for scan in scans_of(document, place.span) if not scan.origin), None)
        return picture(found, cut=not place.whole)

    return await visit.room.imaging.do(reply, visit.request)


def picture(scan: Scan | None, *, cut: bool) -> Response:
    if scan is None or scan.origin:
        raise Problem(404, "no_scan")
    try:
        return Response(scan.jpeg(cut=cut), media_type="image/jpeg")
    except (OSError, Image.DecompressionBombError) as error:
        log.error("The page image %s cannot be read: %s", scan.image, error)
        raise Problem(404, "no_scan") from error
