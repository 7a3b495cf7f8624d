"""Pages that carry the question box."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import Depends
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response

from reticent.records.evidence import Filters
from reticent.server.enquiries import Enquiry, enquiry_in_address
from reticent.server.problems import Problem
from reticent.server.replies import Visit
from reticent.server.workers import Workers

TheEnquiry = Annotated[Enquiry, Depends(enquiry_in_address)]


def form_page(visit: Visit, template: str, enquiry: Enquiry, **values: Any) -> Response:
    return visit.page(template, enquiry=enquiry, statistics=visit.room.archive.statistics(), **values)


async def queued(
    visit: Visit, enquiry: Enquiry, reply: Callable[[str, Filters], Response], workers: Workers
) -> Response:
    """Where the enquiry cannot be met, give the form back as it was filled in."""
    try:
        return await workers.do(partial(reply, *enquiry.checked(visit.t.language)), visit.request)
    except Problem as problem:
        page = await run_in_threadpool(
            form_page, visit, "unmet", enquiry, status=problem.status, problem=problem
        )
        page.headers.update(problem.headers)
        return page
