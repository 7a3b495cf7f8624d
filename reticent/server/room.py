"""What one running server shares between its requests."""

import asyncio
import json
import logging
import secrets
import threading
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from reticent.archive import Archive
from reticent.generation.readers.lookup import load_reader
from reticent.query.limits import QueryError
from reticent.records.answers import Answer
from reticent.records.documents import Document, Span
from reticent.records.evidence import Evidence, Filters
from reticent.records.mentions import Mentions
from reticent.retrieval.finding.find import Finder, Sort
from reticent.runtime.errors import ReticentError, TooLong, UsageError
from reticent.server.metrics import Metrics
from reticent.server.problems import Problem
from reticent.server.workers import Workers

MAX_CITED = 20_000
"""Characters that one link may name."""
_SECONDS_BETWEEN_TRIES = 30
T = TypeVar("T")
log = logging.getLogger(__name__)


class Room:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.settings = archive.settings.server
        self.answering = Workers(self.settings.workers, self.settings.queue)
        # A decoded newspaper page takes hundreds of megabytes, so few are open at once.
        self.imaging = Workers(workers=2, queue=64)
        # Finding needs no model, so it does not wait behind questions.
        self.finding = Workers(self.settings.workers, self.settings.queue)
        self.metrics = Metrics(
            {"answering": self.answering, "finding": self.finding, "imaging": self.imaging}
        )
        self.ready = False
        self.sends_questions = load_reader(archive.settings).remote
        self.question_log = archive.path / self.settings.question_log if self.settings.question_log else None
        self._logging = threading.Lock()
        if self.question_log:
            self.question_log.touch(mode=0o600)

    def title(self, language: str) -> str:
        return self.settings.in_language(self.settings.title, language) or self.archive.path.resolve().name

    def find(
        self, query: str, filters: Filters, exact: bool, without: Sequence[str], sort: Sort, rows: range
    ) -> tuple[Mentions, Finder]:
        def work() -> tuple[Mentions, Finder]:
            finder = Finder(self.archive.index, query, filters, exact=exact, without=without)
            return finder.page(sort, len(rows), rows.start), finder

        try:
            return without_the_withdrawn(self.archive, work)
        except QueryError as error:
            raise Problem(422, f"query_{error.fault}") from error

    def matches(self, query: str, text: str, stretch: Span) -> list[Span]:
        """Where a query matches in a stretch of a text. Words that are no query match nowhere."""
        try:
            finder = Finder(self.archive.index, query, None, exact=False, without=())
        except UsageError:
            return []
        return [Span(stretch.start + a, stretch.start + b) for a, b in finder.matches(text[slice(*stretch)])]

    def search(self, question: str, k: int, filters: Filters) -> Evidence:
        return without_the_withdrawn(self.archive, lambda: self.archive.search(question, k, filters))

    def ask(self, question: str, filters: Filters, id: str | None = None) -> Answer:
        if self.question_log:
            self._record(question, self.question_log)
        try:
            answer = without_the_withdrawn(
                self.archive, lambda: self.archive.ask(question, filters=filters, id=id)
            )
        except TooLong as error:
            raise Problem(422, "many_tokens") from error
        self.metrics.count(answer)
        if answer.status == "error":
            # The cause may name the operator's servers and folders, so only the log has it.
            log.error("A question failed: %s", answer.message)
            raise Problem(500, "failed")
        return answer

    def document(self, id: str, version: int | None = None, span: Span | None = None) -> Document:
        """A withdrawn document is not told apart from one that never was."""
        document = self.archive.document(id, version)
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
                self.ready, failure = answer.status != "error", answer.message
            except (ReticentError, OSError) as error:
                failure = str(error)
            if not self.ready:
                log.error("Not ready, trying again in %d seconds: %s", _SECONDS_BETWEEN_TRIES, failure)
                await asyncio.sleep(_SECONDS_BETWEEN_TRIES)

    def close(self) -> None:
        self.answering.close()
        self.imaging.close()
        self.finding.close()

    def _record(self, question: str, path: Path) -> None:
        """The log is a question file. It holds no time of day, which would tie it to a proxy's log."""
        entry = {"id": secrets.token_hex(8), "question": question, "asked": f"{datetime.now(UTC):%Y-%m-%d}"}
        with self._logging, path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(entry) + "\n")


def without_the_withdrawn(archive: Archive, work: Callable[[], T]) -> T:
    """Work that a withdrawal overtook is done again."""
    while True:
        before = archive.store.last_withdrawal
        result = work()
        if archive.store.last_withdrawal == before:
            return result


async def room_of(request: Request) -> Room:
    return request.app.state.room


TheRoom = Annotated[Room, Depends(room_of)]
