"""The page and the API of `gather`. Gatherings are read a round at a time, and take turns in their queue."""

import logging
import time
from collections import OrderedDict
from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response
from pydantic import Field

from reticent.archive import Archive
from reticent.generation.gathering.rounds import Gatherer
from reticent.query.limits import QueryError
from reticent.records.documents import Span
from reticent.records.evidence import Filters
from reticent.records.gathering import BUDGET, LEAST_BUDGET, Gathering, Item
from reticent.runtime.errors import ModelError, TooLong
from reticent.server.api import Ask, api
from reticent.server.dossier import Form, extent, saved
from reticent.server.excerpts import Excerpt, excerpt
from reticent.server.problems import Problem
from reticent.server.responses import TheVisit, Visit, download, json_reply
from reticent.server.room import TheRoom, without_the_withdrawn
from reticent.text.bibliography import MEDIA_TYPES

MOST_SERVED = 8 * BUDGET
"""The largest budget that a visitor may ask for."""
_KEPT = 64
_SECONDS_A_PAGE = 2
"""How long a page reads on before it shows its progress."""
log = logging.getLogger(__name__)
router = APIRouter(include_in_schema=False)


class Gatherings:
    """The latest gatherings, so that a page can return to one, and a saved file holds what the page showed.

    Only the one thread of the room's gathering queue may use it. A gathering goes on only while someone asks.
    """

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._kept: OrderedDict[object, tuple[Gatherer, object]] = OrderedDict()
        self._withdrawal = archive.store.last_withdrawal

    def advance(self, request: str, filters: Filters, budget: int, limit: int | None) -> Gatherer | Gathering:
        """Begin a gathering, or read its next round. Return the gatherer, or once it is done, its result."""

        def work() -> Gatherer | Gathering:
            gatherer = self._advance(request, filters, budget)
            return gatherer.result(limit) if gatherer.finished else gatherer

        try:
            return without_the_withdrawn(self._archive, work)
        except QueryError as error:
            raise Problem(422, f"query_{error.fault}") from error
        except TooLong as error:
            raise Problem(422, "many_tokens") from error
        except ModelError as error:
            # The cause may name the operator's servers and folders, so only the log has it.
            log.error("A gathering failed: %s", error)
            raise Problem(500, "failed") from error

    def _advance(self, request: str, filters: Filters, budget: int) -> Gatherer:
        """Start a gathering for the request, or read on in the one that is under way, and keep it."""
        store, key = self._archive.store, (request, filters, budget)
        if self._withdrawal != (withdrawal := store.last_withdrawal):
            self._withdrawal = withdrawal
            self._kept.clear()
        state = store.state
        gatherer, last_seen = self._kept.get(key, (None, None))
        # One that is under way outlives an ingest, or it might never end.
        if gatherer is None or (gatherer.finished and last_seen != state):
            gatherer = self._archive.gatherer(request, filters, budget)
        elif not gatherer.finished:
            gatherer.read_on()
        self._kept[key] = gatherer, state
        self._kept.move_to_end(key)
        if len(self._kept) > _KEPT:
            self._kept.popitem(last=False)
        return gatherer


class Gather(Ask):
    """The body of a request to gather."""

    limit: int | None = Field(None, ge=1, description="Give only so many of the likeliest rows.")
    budget: int = Field(
        BUDGET, ge=LEAST_BUDGET, le=MOST_SERVED, description="The characters to read at most."
    )


@api.post("/gather", response_model=Gathering)
async def gather(body: Gather, room: TheRoom, request: Request) -> Response:
    """A row for each item of a list, or for what each story says of a subject, and how much was read."""
    step = partial(request.app.state.gatherings.advance, *body.checked(), body.budget, body.limit)
    while isinstance(gathering := await room.gathering.do(step, request), Gatherer):
        pass
    return json_reply(replace(gathering, id=body.id, home=Visit(request).home).to_json())


@router.get("/gather")
async def page(
    visit: TheVisit,
    budget: Annotated[int, Query(ge=LEAST_BUDGET, le=MOST_SERVED)] = BUDGET,
    format: Form | None = None,
) -> Response:
    """Show or save a gathering. Until it is done, show its progress on a page that reloads itself."""
    archive, gatherings = visit.room.archive, visit.request.app.state.gatherings

    def reply(question: str, filters: Filters) -> Response:
        until = time.monotonic() + _SECONDS_A_PAGE
        while isinstance(reached := gatherings.advance(question, filters, budget, None), Gatherer):
            if time.monotonic() > until:
                waiting = visit.page("gathering", 202, gatherer=reached)
                waiting.headers["Refresh"] = "1"
                return waiting
        gathering = replace(reached, home=visit.home)
        if format:
            text = saved(gathering, format, visit.title, visit.t)
            return download(f"reticent.{format}", [text], MEDIA_TYPES.get(format, "text/html"))
        return visit.page(
            "gathered",
            gathering=gathering,
            groups=[[(item, _quotes(archive, item)) for item in group] for group in gathering.side_by_side()],
            extent=extent(gathering, visit.t),
            larger_budget=2 * budget if gathering.left and 2 * budget <= MOST_SERVED else None,
        )

    # A file cannot show progress, so it queues again, which gives other gatherings their turn.
    while (response := await visit.queued(visit.room.gathering, reply)).status_code == 202 and format:
        pass
    return response


def _quotes(archive: Archive, item: Item) -> list[Excerpt]:
    first = item.citations[0]
    if not (document := archive.store.document(first.document, first.version, boxes=False)):
        raise Problem(503, "changed", retry_after=1)
    marks = [Span(one.start, one.end) for one in item.marked]
    return [excerpt(archive, document, Span(one.start, one.end), marks) for one in item.citations]
