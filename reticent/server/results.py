"""The pages on which readers ask and search."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse, Response

from reticent.records.bibliography import Format
from reticent.records.citations import Citation
from reticent.records.evidence import Filters
from reticent.server.excerpts import image_origins, mentions_of, passages_of, possible_answers, quotes_of
from reticent.server.forms import TheEnquiry, form_page, queued
from reticent.server.references import saved
from reticent.server.replies import TheVisit

_SIMILAR = 20
_CONFIDENCE_WORDS = ((0.9, "very_likely"), (0.7, "likely"), (0.5, "uncertain"), (0.0, "doubtful"))

router = APIRouter(include_in_schema=False)


@router.get("/")
def front(visit: TheVisit, enquiry: TheEnquiry) -> Response:
    return form_page(visit, "front", enquiry, holdings=visit.room.archive.searched())


@router.get("/about")
def about(visit: TheVisit) -> Response:
    return visit.page("about")


@router.get("/robots.txt")
async def robots(visit: TheVisit) -> Response:
    """A crawler that followed results would keep the models from readers."""
    closed = (
        f"Disallow: {visit.prefix}/{path}\n"
        for path in ("ask", "search", "similar", "iiif/", "api/", "staff")
    )
    return PlainTextResponse("".join(["User-agent: *\n", *closed]))


@router.get("/ask")
async def ask(visit: TheVisit, enquiry: TheEnquiry, format: Format | None = None) -> Response:
    room, archive = visit.room, visit.room.archive

    def reply(question: str, filters: Filters) -> Response:
        answer = room.ask(question, filters)
        if format:
            roles = {"quote": answer.citations, "agreeing": answer.agreeing, "nearest": answer.nearest}
            roles["further"] = tuple(cited for one in answer.further for cited in one.citations)
            roles["mention"] = tuple(
                one.citation for one in (answer.mentions.documents if answer.mentions else ())
            )
            shared = {name: getattr(answer, name) for name in ("question", "status", "answer", "reason")}
            return saved(visit, format, answer.to_json(), roles, **shared, confidence=answer.confidence)
        mentions = mentions_of(answer.mentions) if answer.mentions else []
        further = [(one, quotes_of(archive, one)) for one in answer.further]
        added: dict[str, Any] = {"answer": answer, "mentions": mentions, "further": further}
        if possible := possible_answers(archive, answer.nearest):
            nearest = passages_of(archive, [one for one in answer.nearest if not one.marked], question)
            shown: dict[str, Any] = {"possible": possible, "nearest": nearest}
            return form_page(
                visit, "possible", enquiry, image_origins=image_origins(possible), **added, **shown
            )
        if answer.status == "refused" and answer.subject and mentions:
            return form_page(visit, "subject", enquiry, **added)
        if answer.status == "refused":
            nearest = passages_of(archive, answer.nearest, question)
            return form_page(visit, "refusal", enquiry, **added, searched=answer.searched, nearest=nearest)
        quotes = quotes_of(archive, answer)
        return form_page(
            visit,
            "answer",
            enquiry,
            image_origins=image_origins([*quotes, *(one for _, some in further for one in some)]),
            **added,
            quotes=quotes,
            agreeing=passages_of(archive, answer.agreeing, answer.answer or ""),
            sureness=next(word for least, word in _CONFIDENCE_WORDS if (answer.confidence or 0) >= least),
            calibration=archive.calibration if answer.calibrated else None,
            calibration_current=archive.calibration_current,
        )

    return await queued(visit, enquiry, reply, room.answering)


@router.get("/similar")
async def similar(visit: TheVisit, enquiry: TheEnquiry) -> Response:
    """Passages on the subject, whether or not they have its words: the best of each document."""
    archive = visit.room.archive

    def reply(question: str, filters: Filters) -> Response:
        best: dict[str, Citation] = {}
        for passage in visit.room.search(question, _SIMILAR, filters).passages:
            best.setdefault(passage.document, Citation.of(passage))
        hits = passages_of(archive, best.values(), question)
        return form_page(visit, "similar", enquiry, hits=hits, searched=archive.searched(filters))

    return await queued(visit, enquiry, reply, visit.room.answering)
