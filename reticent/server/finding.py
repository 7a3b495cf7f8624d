"""The page that finds every mention."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import Response

from reticent.records.bibliography import MEDIA_TYPES, Format, saved_mentions
from reticent.records.evidence import Filters
from reticent.retrieval.finding.find import Sort
from reticent.server.enquiries import MAX_HITS, MAX_UNTICKED
from reticent.server.excerpts import mentions_of
from reticent.server.forms import TheEnquiry, form_page, queued
from reticent.server.replies import TheVisit, download

Spellings = Annotated[tuple[str, ...], Query(max_length=MAX_UNTICKED)]
router = APIRouter(include_in_schema=False)


@router.get("/search")
async def search(
    visit: TheVisit,
    enquiry: TheEnquiry,
    k: Annotated[int, Query(ge=1, le=MAX_HITS)] = 20,
    page: Annotated[int, Query(ge=1, le=10**7)] = 1,
    sort: Sort = "relevance",
    exact: bool = False,
    listed: Spellings = (),
    ticked: Spellings = (),
    format: Format | None = None,
) -> Response:
    """A form sends only the boxes that are ticked, so it also says which were `listed`."""
    room, without, rows = visit.room, sorted(set(listed) - set(ticked)), range((page - 1) * k, page * k)

    def reply(query: str, filters: Filters) -> Response:
        found, finder = room.find(query, filters, exact, without, sort, rows)
        if format:
            every = finder.mentions(sort, range(found.total))
            # A long download must not outlast a withdrawal.
            held = (one for one in every if room.archive.store.document(one.document, boxes=False))
            pieces = saved_mentions(format, found, held, visit.title, visit.stable_link)
            return download(f"reticent.{format}", pieces, MEDIA_TYPES[format])
        shown = {
            "found": found,
            "hits": mentions_of(found),
            "rows": rows,
            "page": page,
            "sort": sort,
            "exact": exact,
        }
        return form_page(visit, "search", enquiry, searched=room.archive.searched(filters), **shown)

    return await queued(visit, enquiry, reply, room.finding)
