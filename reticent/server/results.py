"""The front page, and the pages that answer a question or list passages on its subject."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse, Response

from reticent.query.requests import is_for_gathering
from reticent.records.answers import Answer
from reticent.records.citations import Citation
from reticent.records.evidence import Filters
from reticent.server.citation_downloads import saved
from reticent.server.excerpts import passages_of, possible_answers, quotes_of
from reticent.server.finding import with_thumbnails
from reticent.server.responses import TheVisit, Visit
from reticent.server.search_state import VIEWS
from reticent.text.bibliography import Format

_SIMILAR = 20
_CONFIDENCE_WORDS = ((0.9, "very_likely"), (0.7, "likely"), (0.5, "uncertain"), (0.0, "doubtful"))

router = APIRouter(include_in_schema=False)


@router.get("/")
def front(visit: TheVisit) -> Response:
    return visit.page("front", holdings=visit.room.archive.searched())


@router.get("/about")
def about(visit: TheVisit) -> Response:
    return visit.page("about")


@router.get("/robots.txt")
async def robots(visit: TheVisit) -> Response:
    """Keep crawlers off the results, where they would keep the models from readers."""
    closed = (f"Disallow: {visit.prefix}/{path}\n" for path in (*VIEWS, "go", "iiif/", "api/", "staff"))
    return PlainTextResponse("".join(["User-agent: *\n", *closed]))


@router.get("/ask")
async def ask(visit: TheVisit, format: Format | None = None) -> Response:
    """Show or save an answer, a possible answer or a refusal. A mere subject leads to its mentions."""

    def reply(question: str, filters: Filters) -> Response:
        answer = visit.room.ask(question, filters)
        unanswered = answer.status == "refused" and not answer.possible
        if unanswered and answer.subject and answer.mentions and answer.mentions.total and format != "json":
            return visit.redirect("/search", q=answer.subject, format=format)
        if not format:
            return _answer_page(visit, answer)
        roles = {"quote": answer.citations, "agreeing": answer.agreeing, "nearest": answer.nearest}
        roles["further"] = tuple(cited for one in answer.further for cited in one.citations)
        shared = {name: getattr(answer, name) for name in ("question", "status", "answer", "reason")}
        return saved(visit, format, answer.to_json(), roles, **shared, confidence=answer.confidence)

    return await visit.queued(visit.room.answering, reply)


@router.get("/similar")
async def similar(visit: TheVisit) -> Response:
    """Show the best passage of each document on the subject, whether or not it has the words."""
    archive = visit.room.archive

    def reply(question: str, filters: Filters) -> Response:
        best: dict[str, Citation] = {}
        for passage in visit.room.search(question, _SIMILAR, filters).passages:
            best.setdefault(passage.document, Citation.of(passage))
        hits = passages_of(archive, best.values(), question)
        return visit.page("similar", hits=hits, searched=archive.searched(filters))

    return await visit.queued(visit.room.ranking, reply)


def _answer_page(visit: Visit, answer: Answer) -> Response:
    """Render the page for an answer, a possible answer or a refusal."""
    archive = visit.room.archive
    shown: dict[str, Any] = {
        "answer": answer,
        "has_many": is_for_gathering(answer.read_as or answer.question),
        "mentions": with_thumbnails(archive, answer.mentions) if answer.mentions else [],
        "further": [(one, quotes_of(archive, one)) for one in answer.further],
    }
    if answer.status == "refused":
        possible = possible_answers(archive, answer.nearest)
        nearest = passages_of(archive, [one for one in answer.nearest if not one.marked], answer.question)
        return visit.page("possible" if possible else "refusal", **shown, possible=possible, nearest=nearest)
    return visit.page(
        "answer",
        **shown,
        quotes=quotes_of(archive, answer),
        agreeing=passages_of(archive, answer.agreeing, answer.answer or ""),
        sureness=next(word for least, word in _CONFIDENCE_WORDS if (answer.confidence or 0) >= least),
        calibration=archive.calibration if answer.calibrated else None,
        calibration_current=archive.calibration_current,
    )
