"""What one running server shares between its requests."""

import asyncio
import json
import logging
import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Request

from reticent.archive import Archive
from reticent.generation.readers.lookup import load_reader
from reticent.index.positions import Sort
from reticent.query.limits import QueryError
from reticent.records.answers import Answer
from reticent.records.documents import Document, Span
from reticent.records.evidence import Evidence, Filters
from reticent.records.mentions import Mentions
from reticent.retrieval.finding.find import Finder
from reticent.runtime.errors import ReticentError, TooLong, UsageError
from reticent.server.enquiries import SPELLINGS
from reticent.server.metrics import Metrics
from reticent.server.problems import Problem
from reticent.server.search_state import SearchState
from reticent.server.workers import Workers

MAX_CITED = 20_000
"""The most characters that one link may name."""
_SECONDS_BETWEEN_TRIES = 30
_IMAGES_WAITING = 2000
"""Enough for a hundred readers who each open a page of thumbnails."""
T = TypeVar("T")
log = logging.getLogger(__name__)


class Room:
    """An archive with the queues in front of it, and its calls as the pages and the API make them.

    Each kind of work has its own queue, so that none waits behind another or is turned away for it.
    """

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.settings = settings = archive.settings.server
        self.answering = Workers(settings.workers, settings.queue)
        self.gathering = Workers(1, settings.queue)
        self.finding = Workers(settings.workers, settings.search_queue)
        self.ranking = Workers(settings.workers, settings.search_queue)
        # A decoded newspaper page takes hundreds of megabytes, so few are open at once.
        self.imaging = Workers(2, _IMAGES_WAITING)
        self._queues = {name: one for name, one in vars(self).items() if isinstance(one, Workers)}
        self.metrics = Metrics(self._queues)
        self.ready = self.closed = False
        self.background: threading.Thread | None = None
        """The long job that staff started last. It must stop once the room is `closed`."""
        self.sends_questions = load_reader(archive.settings).remote
        self.question_log = archive.path / settings.question_log if settings.question_log else None
        self._logging = threading.Lock()
        if self.question_log:
            self.question_log.touch(mode=0o600)

    def title(self, language: str) -> str:
        return self.settings.in_language(self.settings.title, language) or self.archive.path.resolve().name

    def find(
        self, query: str, filters: Filters, rows: range, sort: Sort, contexts: int | None, **spellings: Any
    ) -> tuple[Mentions, Finder]:
        """Return those `rows` of a query's result, and the finder that can give the rest.

        `spellings` are `exact`, `without` and `also`, as `Archive.find` takes them.
        """

        def work() -> tuple[Mentions, Finder]:
            finder = Finder(self.archive.index, query, filters, **spellings)
            home = self.settings.public_url or ""
            return finder.page(sort, len(rows), rows.start, contexts, home), finder

        try:
            return without_the_withdrawn(self.archive, work)
        except QueryError as error:
            raise Problem(422, f"query_{error.fault}") from error

    def has_matches(self, query: str) -> bool:
        """Say whether any document matches. Words that are no query match nowhere."""
        with suppress(UsageError):
            return self.archive.find(query, limit=0).total > 0
        return False

    def matcher(self, search: SearchState) -> Callable[[str], Sequence[Span]]:
        """Return a function that finds the words of a search in any text, but not those of a question."""
        with suppress(UsageError):
            if search.view == "search":
                spellings = search.model_dump(include=SPELLINGS)
                return Finder(self.archive.index, search.words, None, **spellings).matches
        return lambda text: ()

    def search(self, question: str, k: int, filters: Filters) -> Evidence:
        return without_the_withdrawn(self.archive, lambda: self.archive.search(question, k, filters))

    def ask(self, question: str, filters: Filters, id: str | None = None) -> Answer:
        """Return an answer or a refusal, and count it. A failure is raised as a `Problem`."""
        if self.question_log:
            self._record(question, self.question_log)
        try:
            answer = without_the_withdrawn(
                self.archive, lambda: self.archive.ask(question, filters=filters, id=id)
            )
        except TooLong as error:
            raise Problem(422, "many_tokens") from error
        self.metrics.count_answer(answer)
        if answer.status == "error":
            # The cause may name the operator's servers and folders, so only the log has it.
            log.error("A question failed: %s", answer.message)
            raise Problem(500, "failed")
        return answer

    def document(
        self, id: str, version: int | None = None, span: Span | None = None, *, boxes: bool = True
    ) -> Document:
        """Return a document, which must hold `span`. A withdrawn one looks like one that never existed."""
        document = self.archive.store.document(id, version, boxes=boxes)
        if document is None:
            raise Problem(404, "no_document")
        if span and not span.start < span.end <= len(document.text):
            raise Problem(404, "no_quote")
        if span and span.end - span.start > MAX_CITED:
            raise Problem(422, "long_quote", limit=MAX_CITED)
        return document

    async def warm_up(self) -> None:
        """Load the models and open the index before the first reader needs them."""
        while not self.ready:
            try:
                # A question asked before would be answered from the cache, and load nothing.
                answer = await asyncio.to_thread(self.archive.ask, f"Who wrote {secrets.token_hex(4)}?")
                await asyncio.to_thread(self.has_matches, "Reticent")
                self.ready, failure = answer.status != "error", answer.message
            except (ReticentError, OSError) as error:
                failure = str(error)
            if not self.ready:
                log.error("Not ready, trying again in %d seconds: %s", _SECONDS_BETWEEN_TRIES, failure)
                await asyncio.sleep(_SECONDS_BETWEEN_TRIES)

    def close(self) -> None:
        self.closed = True
        for workers in self._queues.values():
            workers.close()
        if self.background:
            self.background.join()

    def _record(self, question: str, path: Path) -> None:
        """Add a question to the log, without the time of day, which would tie it to a proxy's log."""
        entry = {"id": secrets.token_hex(8), "question": question, "asked": f"{datetime.now(UTC):%Y-%m-%d}"}
        with self._logging, path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")


def without_the_withdrawn(archive: Archive, work: Callable[[], T]) -> T:
    """Return the result of `work`, done again if a document was withdrawn while it ran."""
    while True:
        before = archive.store.last_withdrawal
        result = work()
        if archive.store.last_withdrawal == before:
            return result


async def _room_of(request: Request) -> Room:
    return request.app.state.room


TheRoom = Annotated[Room, Depends(_room_of)]
