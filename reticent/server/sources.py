"""The pages behind a citation: the quote in its document, and the scan."""

import logging
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import Response
from PIL import Image

from reticent.core.documents import Span
from reticent.server.enquiries import Place
from reticent.server.excerpts import excerpt, image_origins
from reticent.server.problems import Problem
from reticent.server.references import Format, saved
from reticent.server.replies import TheVisit
from reticent.server.scans import scans_of
from reticent.text.alignment import align

STRETCH = 4000
"""Characters that a page shows on either side of a quote, and at each step through a document."""

log = logging.getLogger(__name__)
router = APIRouter(include_in_schema=False)


class QuoteQuery(Place):
    format: Format | None = None


class ScanQuery(Place):
    whole: bool = False


@router.get("/quote")
def quote(visit: TheVisit, place: Annotated[QuoteQuery, Query()]) -> Response:
    document = visit.room.document(place.document, place.version, place.span)
    shown = excerpt(document, place.span, context=STRETCH, scans=scans_of(document, place.span))
    if place.format:
        return saved(visit, place.format, asdict(shown.citation), {"quote": [shown.citation]})
    start, end, length = place.start - STRETCH, place.end + STRETCH, len(document.text)
    return visit.page(
        "quote",
        image_origins=image_origins([shown]),
        shown=shown,
        superseded=visit.room.document(document.id).version != document.version,
        earlier=Span(max(0, start - STRETCH), start) if start > 0 else None,
        later=Span(end, min(end + STRETCH, length)) if end < length else None,
    )


@router.get("/quote/current")
async def current(visit: TheVisit, place: Annotated[Place, Query()]) -> Response:
    """Lead to the same words in the document as it now stands."""

    def reply() -> Response:
        cited = visit.room.document(place.document, place.version, place.span)
        now = visit.room.document(place.document)
        start, end = align(cited.text, now.text).forward(place.span) or (0, min(len(now.text), STRETCH))
        return visit.redirect("/quote", document=now.id, version=now.version, start=start, end=end)

    return await visit.room.answering.do(reply, visit.request)


@router.get("/scan")
async def scan(visit: TheVisit, place: Annotated[ScanQuery, Query()]) -> Response:
    """An image is named by the text that stands on it, never by its path."""

    def reply() -> Response:
        document = visit.room.document(place.document, place.version, place.span)
        found = next((scan for scan in scans_of(document, place.span) if not scan.origin), None)
        if found is None:
            raise Problem(404, "no_scan")
        try:
            return Response(found.jpeg(cut=not place.whole), media_type="image/jpeg")
        except (OSError, Image.DecompressionBombError) as error:
            log.error("The page image %s cannot be read: %s", found.image, error)
            raise Problem(404, "no_scan") from error

    return await visit.room.imaging.do(reply, visit.request)
