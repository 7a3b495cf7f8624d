"""From publication to calendar, issue and page."""

import calendar
from collections import Counter
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import Response

from reticent.records.citations import Citation
from reticent.records.dates import is_day, listed_year
from reticent.records.documents import Document, Span
from reticent.server.enquiries import Offset
from reticent.server.forms import TheEnquiry, form_page
from reticent.server.iiif import address_of, image_of
from reticent.server.problems import Problem
from reticent.server.remote_scans import RemoteImage
from reticent.server.replies import TheVisit, Visit
from reticent.server.scans import boxes_of, scan_of
from reticent.text.views import readable

_A_PAGE, _AN_ISSUE, _OPENING = 200, 2000, 90
Number = Annotated[int, Query(ge=1, le=10**7)]
router = APIRouter(include_in_schema=False)


@router.get("/browse")
def publications(visit: TheVisit, enquiry: TheEnquiry, page: Number = 1) -> Response:
    statistics = visit.room.archive.statistics()
    counts: list[tuple[str | None, int]] = [
        *sorted(statistics.publications.items(), key=lambda one: one[0].casefold())
    ]
    if others := statistics.documents - sum(statistics.publications.values()):
        counts.append((None, others))
    listed = counts[(page - 1) * _A_PAGE : page * _A_PAGE]
    return form_page(visit, "browse", enquiry, listed=listed, page=page, more=len(counts) > page * _A_PAGE)


@router.get("/calendar")
def issues(visit: TheVisit, enquiry: TheEnquiry, name: str = "", year: str = "") -> Response:
    dates = visit.room.archive.index.browsing.dates(name or None)
    years = Counter(sorted(listed_year(date) for date in dates if date))
    if not dates or (year and year not in years):
        raise Problem(404, "no_page")
    year = year or min(years, default="")
    days = {date for date in dates if date and date.startswith(year) and is_day(date)}
    months = {
        month: calendar.Calendar().monthdayscalendar(int(year), int(month[5:]))
        for month in sorted({day[:7] for day in days})
    }
    vague = [date for date in dates if date not in days and listed_year(date) in (year, "")]
    return form_page(
        visit, "calendar", enquiry, name=name, years=years, year=year, months=months, days=days, vague=vague
    )


@router.get("/issue")
def issue(visit: TheVisit, enquiry: TheEnquiry, name: str = "", date: str = "", page: Number = 1) -> Response:
    documents = _documents(visit, name or None, date or None, range((page - 1) * _A_PAGE, page * _A_PAGE + 1))
    if not documents:
        raise Problem(404, "no_page")
    scanned = {
        one.number: document.id for document in documents[::-1] for one in document.pages if scan_of(one)
    }
    listed = list(map(_opening, documents[:_A_PAGE]))
    shown = {
        "listed": listed,
        "scanned": sorted(scanned.items()),
        "page": page,
        "more": len(documents) > _A_PAGE,
    }
    return form_page(visit, "issue", enquiry, name=name, date=date, **shown)


@router.get("/page")
def scanned_page(
    visit: TheVisit,
    enquiry: TheEnquiry,
    document: str,
    number: int,
    version: Annotated[int | None, Query(ge=1, le=2**31)] = None,
    start: Offset = 0,
    end: Offset = 0,
) -> Response:
    """A page is named by any document that stands on it."""
    own = visit.room.document(document, version)
    stretches = [page for page in own.pages if page.number == number]
    if not stretches or not (scan := scan_of(stretches[0])):
        raise Problem(404, "no_scan")
    spans = [Span(start, end)]
    spans += [
        span
        for one in stretches
        for span in visit.room.matches(enquiry.question, own.text, Span(one.start, one.end))
    ]
    issue = _documents(visit, own.publication, own.date, range(_AN_ISSUE)) if own.publication else [own]
    others = [one for one in issue if any(page.image == scan.image for page in one.pages)]
    scanned = {one.number: other.id for other in issue[::-1] for one in other.pages if scan_of(one)}
    image = image_of(visit, own, scan)
    return form_page(
        *(visit, "page", enquiry),
        image_origins=filter(None, [scan.origin]),
        citation=Citation.within(own, Span(0, 0)),
        scan=scan,
        image=image,
        tiles=(scan.origin and RemoteImage(scan.page).tiles()) or {"type": "image", "url": image},
        marks=[box for one in stretches for box in boxes_of(own, one, spans)] if scan.whole else [],
        text="\n\n".join(own.text[one.start : one.end] for one in stretches),
        listed=list(map(_opening, others)),
        scanned=sorted(scanned.items()),
        manifest=f"{address_of(visit, own)}/manifest",
    )


def _documents(visit: Visit, publication: str | None, date: str | None, rows: range) -> list[Document]:
    archive = visit.room.archive
    items = archive.index.browsing.issue(publication, date, rows)
    return [found for id, version in items if (found := archive.store.document(id, version, boxes=False))]


def _opening(document: Document) -> tuple[Citation, str]:
    """What a list says of a document: its pages, and its title or first words."""
    words = readable(document.text[: 2 * _OPENING]).strip()
    opening = words if len(words) <= _OPENING else words[:_OPENING].rsplit(" ", 1)[0] + " …"
    return Citation.within(document, Span(0, len(document.text))), document.title or opening or document.id
