"""The JSON API, and the routes that a process supervisor watches."""

from dataclasses import asdict, fields
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response
from pydantic import BaseModel, ConfigDict, Field, create_model

from reticent.index.positions import Sort
from reticent.records.answers import Answer
from reticent.records.citations import Citation
from reticent.records.mentions import Mentions
from reticent.server.enquiries import MAX_HITS, MAX_UNTICKED, SPELLINGS, Enquiry, Narrowing, Offset, Place
from reticent.server.excerpts import citation_of
from reticent.server.problems import Problem
from reticent.server.responses import json_reply
from reticent.server.room import TheRoom


class Ask(Enquiry):
    """The body of a question."""

    # A misspelt filter must not pass for no filter.
    model_config = ConfigDict(extra="forbid")

    id: str | None = Field(None, max_length=200, description="Returned as given.")


class Search(Ask):
    """The body of a search for passages."""

    k: int = Field(10, ge=1, le=MAX_HITS, description="How many passages to return.")


class Find(Narrowing):
    """The body of a search for words."""

    model_config = ConfigDict(extra="forbid")

    query: str = Field(description='Words, "phrases", OR, NOT, brackets, prefix* and NEAR/5.')
    id: str | None = Field(None, max_length=200, description="Returned as given.")
    exact: bool = Field(False, description="Take no other spellings.")
    without: list[str] = Field([], max_length=MAX_UNTICKED, description="Spellings to leave out.")
    also: list[str] = Field([], max_length=MAX_UNTICKED, description="Offered spellings to take.")
    sort: Sort = "relevance"
    limit: int = Field(20, ge=0, le=10 * MAX_HITS)
    offset: Offset = 0
    contexts: int | None = Field(None, ge=0, description="The most occurrences to quote of each document.")


class Hit(BaseModel):
    """A passage that search found, with its score and its source."""

    document: str
    version: int
    start: int
    end: int
    score: float
    text: str
    language: str | None
    date: str | None
    publication: str | None
    title: str | None
    quality: float | None


class Hits(BaseModel):
    """The passages that search found for a question, best first."""

    id: str | None
    hits: list[Hit]
    undated: int = Field(description="Documents that a filter by date left out because they have no date.")


class Failure(BaseModel):
    """The body of a reply to a request that failed."""

    error: str = Field(description="A fixed name for the fault.")
    detail: str = Field(description="What to do about it, in English.")


_PUBLIC_FIELDS: dict[str, Any] = {
    field.name: (field.type, ...) for field in fields(Answer) if field.name != "candidate"
}
_FAILURES: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": description}
    for status, description in {
        400: "The body or the host name cannot be read.",
        413: "The body is too large.",
        422: "A field is missing or wrong.",
        429: "Too many requests from this client. See `Retry-After`.",
        500: "A model or the archive failed. This is not a refusal.",
        503: "The queue is full. See `Retry-After`.",
    }.items()
}

api = APIRouter(prefix="/api", responses=_FAILURES)
probes = APIRouter()


@api.post("/ask", response_model=create_model("Answer", **_PUBLIC_FIELDS))
async def ask(body: Ask, room: TheRoom, request: Request) -> Response:
    """Answer with a quote, or refuse with a reason. Both have status 200."""
    question, filters = body.checked()
    answer = await room.answering.do(lambda: room.ask(question, filters, body.id), request)
    return json_reply(answer.to_json())


@api.post("/search", response_model=Hits)
async def search(body: Search, room: TheRoom, request: Request) -> Response:
    """The passages that fit best, best first."""
    question, filters = body.checked()
    evidence = await room.ranking.do(lambda: room.search(question, body.k, filters), request)
    hits = [hit.to_json() for hit in evidence.hits]
    return json_reply({"id": body.id, "hits": hits, "undated": evidence.undated})


@api.post("/find", response_model=Mentions)
async def find(body: Find, room: TheRoom, request: Request) -> Response:
    """Every occurrence of the words, in its context, a page of documents at a time."""
    query, rows = Enquiry(question=body.query).checked()[0], range(body.offset, body.offset + body.limit)
    options = body.model_dump(include={"sort", "contexts", *SPELLINGS})
    found, _ = await room.finding.do(lambda: room.find(query, body.filters(), rows, **options), request)
    return json_reply({"id": body.id} | found.to_json())


@api.get("/quote", response_model=Citation, responses={404: {"model": Failure}})
def quote(place: Annotated[Place, Query()], room: TheRoom) -> Response:
    """Return the text that a citation names, from the version that it names."""
    document = room.document(place.document, place.version, place.span, boxes=False)
    return json_reply(asdict(citation_of(room.archive, document, place.span)))


@probes.get("/healthz")
async def health() -> dict[str, str]:
    """Say that the process is up."""
    return {"status": "ok"}


@probes.get("/readyz", responses={503: {"model": Failure}})
async def readiness(room: TheRoom) -> dict[str, str]:
    """The models are loaded and have read a question."""
    if not room.ready:
        raise Problem(503, "starting", retry_after=5)
    return {"status": "ready"}
