"""A document's scans for other viewers, such as Mirador: IIIF Presentation 3 and Content Search 1."""

import base64
from typing import Any

from fastapi import APIRouter
from fastapi.responses import Response

from reticent.records.boxes import Box
from reticent.records.documents import Document, Span
from reticent.records.evidence import Filters
from reticent.server.cited_pages import picture
from reticent.server.enquiries import Enquiry
from reticent.server.problems import Problem
from reticent.server.responses import TheVisit, Visit, json_reply
from reticent.server.scans import Scan, boxes_of, scan_of
from reticent.text.views import readable

_SEARCH = "http://iiif.io/api/search/1"
_AROUND = 60
_UNMEASURED = Box(0, 0, 1000, 1400)
router = APIRouter(prefix="/iiif", include_in_schema=False)


@router.get("/{name}/manifest")
def manifest(visit: TheVisit, name: str) -> Response:
    document, scans = _scanned(visit, name)
    address = visit.iiif_address(document.id)
    label = ", ".join(filter(None, [document.title, document.publication, document.date])) or document.id
    search = {"@id": f"{address}/search", "@type": "SearchService1", "profile": f"{_SEARCH}/search"}
    return json_reply(
        {
            "@context": "http://iiif.io/api/presentation/3/context.json",
            "id": f"{address}/manifest",
            "type": "Manifest",
            "label": {"none": [label]},
            "service": [search],
            "items": [_canvas(address, scan) for scan in scans.values()],
        }
    )


@router.get("/{name}/search")
async def search(visit: TheVisit, name: str, q: str = "") -> Response:
    """List the places at which a query matches in the document."""

    def reply() -> Response:
        (document, scans), query = _scanned(visit, name), Enquiry(question=q).checked()[0]
        address, text = visit.iiif_address(document.id), document.text
        notes, hits = [], []
        _, finder = visit.room.find(query, Filters(), range(0), "date", 0)
        for span in finder.matches(text):
            said = readable(text[slice(*span)])
            own = [
                {
                    "@id": f"{address}/match/{span.start}-{at}",
                    "@type": "oa:Annotation",
                    "motivation": "sc:painting",
                    "resource": {"@type": "cnt:ContentAsText", "chars": said},
                    "on": target,
                }
                for at, target in enumerate(_targets(address, document, scans, span))
            ]
            before, after = (
                text[max(span.start - _AROUND, 0) : span.start],
                text[span.end : span.end + _AROUND],
            )
            hit = {"@type": "search:Hit", "match": said, "before": readable(before), "after": readable(after)}
            notes += own
            hits += [hit | {"annotations": [note["@id"] for note in own]}] if own else []
        return json_reply(
            {
                "@context": ["http://iiif.io/api/presentation/2/context.json", f"{_SEARCH}/context.json"],
                "@id": f"{address}/search?{visit.request.url.query}",
                "@type": "sc:AnnotationList",
                "within": {"@type": "sc:Layer", "total": len(hits)},
                "resources": notes,
                "hits": hits,
            }
        )

    return await visit.room.finding.do(reply, visit.request)


@router.get("/{name}/{number}.jpg")
async def image(visit: TheVisit, name: str, number: int) -> Response:
    return await picture(visit, lambda: _scanned(visit, name)[1].get(number), "whole")


def _scanned(visit: Visit, name: str) -> tuple[Document, dict[int, Scan]]:
    """Return the document that an address names, and its scans by page number."""
    try:
        document = visit.room.document(base64.urlsafe_b64decode(name + "==").decode())
    except ValueError as error:
        raise Problem(404, "no_document") from error
    if not (scans := {page.number: scan for page in document.pages if (scan := scan_of(document, page))}):
        raise Problem(404, "no_scan")
    return document, scans


def _size(scan: Scan) -> tuple[int, int]:
    """Return a canvas's width and height: the image's pixels if it is tiled, since viewers expect that."""
    service, whole = scan.page.service, scan.whole or _UNMEASURED
    if service and service.width and service.height:
        return service.width, service.height
    return max(round(whole.width), 1), max(round(whole.height), 1)


def _canvas(address: str, scan: Scan) -> dict[str, Any]:
    """Describe a page's scan as a canvas of the IIIF Presentation API."""
    canvas, (width, height) = f"{address}/canvas/{scan.page.number}", _size(scan)
    body: dict[str, Any] = {
        "id": scan.remote_address("whole") if scan.remote else f"{address}/{scan.page.number}.jpg",
        "type": "Image",
        "format": "image/jpeg",
        "width": width,
        "height": height,
    }
    if (remote := scan.remote) and remote.can_cut:
        version, level, *_ = remote.service
        body["service"] = [
            {"id": remote.base, "type": "ImageService3", "profile": f"level{level}"}
            if version == 3
            else {
                "@id": remote.base,
                "@type": "ImageService2",
                "profile": f"http://iiif.io/api/image/2/level{level}.json",
            }
        ]
    painting = {
        "id": f"{canvas}/image",
        "type": "Annotation",
        "motivation": "painting",
        "body": body,
        "target": canvas,
    }
    return {
        "id": canvas,
        "type": "Canvas",
        "label": {"none": [str(scan.page.number)]},
        "width": width,
        "height": height,
        "items": [{"id": f"{canvas}/images", "type": "AnnotationPage", "items": [painting]}],
    }


def _targets(address: str, document: Document, scans: dict[int, Scan], span: Span) -> list[str]:
    """Return where a span stands on the canvases. If its words have no boxes, that is a whole canvas."""
    targets = []
    for page in document.pages:
        if page.number in scans and page.start < span.end and span.start < page.end:
            scan, canvas = scans[page.number], f"{address}/canvas/{page.number}"
            scale = _size(scan)[0] / scan.whole.width if scan.whole else 0
            boxes = boxes_of(document, page, [span]) if scale else ()
            targets += [f"{canvas}#xywh={','.join(str(round(x * scale)) for x in box)}" for box in boxes] or [
                canvas
            ]
    return targets
