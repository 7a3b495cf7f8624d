"""The pages on which readers ask and search."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import PlainTextResponse, Response

from reticent.core.answers import Citation
from reticent.core.evidence import Filters
from reticent.server.enquiries import MAX_HITS, Enquiry, enquiry_in_address
from reticent.server.excerpts import image_origins, passages_of, quotes_of
from reticent.server.problems import Problem
from reticent.server.references import Format, saved
from reticent.server.replies import TheVisit, Visit

_HITS_A_STEP = 10
_CONFIDENCE_WORDS = ((0.9, "very_likely"), (0.75, "likely"), (0.5, "uncertain"), (0.0, "doubtful"))

TheEnquiry = Annotated[Enquiry, Depends(enquiry_in_address)]
router = APIRouter(include_in_schema=False)


@router.get("/")
def front(visit: TheVisit, enquiry: TheEnquiry) -> Response:
    return _page(visit, "front", enquiry, holdings=visit.room.archive.searched())


@router.get("/about")
def about(visit: TheVisit) -> Response:
    return visit.page("about")


@router.get("/robots.txt")
async def robots(visit: TheVisit) -> Response:
    """A crawler that followed results would keep the models from readers."""
    closed = (f"Disallow: {visit.prefix}/{path}\n" for path in ("ask", "search", "api/", "staff"))
    return PlainTextResponse("".join(["User-agent: *\n", *closed]))


@router.get("/ask")
async def ask(visit: TheVisit, enquiry: TheEnquiry, format: Format | None = None) -> Response:
    room, archive = visit.room, visit.room.archive

    def reply(question: str, filters: Filters) -> Response:
        answer = room.ask(question, filters)
        if format:
            roles = {"quote": answer.citations, "agreeing": answer.agreeing, "nearest": answer.nearest}
            shared = {name: getattr(answer, name) for name in ("question", "status", "answer", "reason")}
            return saved(visit, format, answer.to_json(), roles, **shared, confidence=answer.confidence)
        if answer.status == "refused":
            nearest = passages_of(archive, answer.nearest, question)
            return _page(visit, "refusal", enquiry, answer=answer, searched=answer.searched, nearest=nearest)
        quotes = quotes_of(archive, answer)
        return _page(
            visit,
            "answer",
            enquiry,
            image_origins=image_origins(quotes),
            answer=answer,
            quotes=quotes,
            agreeing=passages_of(archive, answer.agreeing, answer.answer or ""),
            sureness=next(word for least, word in _CONFIDENCE_WORDS if (answer.confidence or 0) >= least),
            calibration=archive.calibration if answer.calibrated else None,
            calibration_current=archive.calibration_current,
        )

    return await _answered(visit, enquiry, reply)


@router.get("/search")
async def search(
    visit: TheVisit,
    enquiry: TheEnquiry,
    k: Annotated[int, Query(ge=1, le=MAX_HITS)] = _HITS_A_STEP,
    format: Format | None = None,
) -> Response:
    archive = visit.room.archive

    def reply(question: str, filters: Filters) -> Response:
        evidence = visit.room.search(question, k, filters)
        hits = passages_of(archive, map(Citation.of, evidence.passages), question)
        if format:
            record = {"question": question, "hits": [hit.to_json() for hit in evidence.hits]}
            return saved(visit, format, record, {"hit": [hit.citation for hit in hits]}, question=question)
        more = min(k + _HITS_A_STEP, MAX_HITS) if len(hits) == k < MAX_HITS else None
        return _page(visit, "search", enquiry, hits=hits, searched=archive.searched(filters), more=more)

    return await _answered(visit, enquiry, reply)


async def _answered(visit: Visit, enquiry: Enquiry, reply: Callable[[str, Filters], Response]) -> Response:
    """Where the enquiry cannot be met, give the form back as it was filled in."""
    try:
        return await visit.room.answering.do(partial(reply, *enquiry.checked()), visit.request)
    except Problem as problem:
        page = await run_in_threadpool(_page, visit, "unmet", enquiry, status=problem.status, problem=problem)
        page.headers.update(problem.headers)
        return page


def _page(visit: Visit, template: str, enquiry: Enquiry, **values: Any) -> Response:
    return visit.page(template, enquiry=enquiry, statistics=visit.room.archive.statistics(), **values)
