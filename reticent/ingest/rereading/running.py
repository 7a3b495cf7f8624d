"""Reads documents' scans again, on all cores or a cluster, and stores each result as a new version."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, NamedTuple

from reticent.ingest.rereading.choosing import Vocabulary
from reticent.ingest.rereading.combining import Protected, choose
from reticent.ingest.rereading.regions import PageImages, Region, batches_of, on_page, regions_of
from reticent.ingest.rereading.rewriting import rewritten
from reticent.models.ocr_engines import Cutting, Engine, Reading, VisionModel
from reticent.records.boxes import Box
from reticent.records.documents import Document
from reticent.runtime.cluster import spread
from reticent.runtime.cores import core_count
from reticent.runtime.errors import InputError, ModelError, UsageError
from reticent.runtime.progress import progress
from reticent.settings import Settings
from reticent.store.folder import Store
from reticent.store.intake.rereadings import Rereadings
from reticent.store.versions import Head

_TURN_SECONDS = 120
"""How often the new versions are indexed, so that readers find them and no removal waits for a backlog."""


class Failure(NamedTuple):
    """A document that could not be read again, and why."""

    document: str
    reason: str


@dataclass(slots=True)
class RereadReport:
    """What `Archive.reread` did. After a dry run, what it would read."""

    documents: list[str] = field(default_factory=list)
    """The ids of the documents that were read again, in that order."""
    pages: int = 0
    """The number of page images that they stand on."""
    changed_words: int = 0
    """Words that the second reading has put in the place of others."""
    disputed_words: int = 0
    """Words on which the engines differ. The changed ones are among them."""
    failed: list[Failure] = field(default_factory=list)
    """The documents that stay as they were because of an error, each with its `document` and `reason`."""
    without_image: int = 0
    """Documents that have no page image, or none that removals leave to be seen."""
    unchanged: int = 0
    """Documents that the same engine has read before."""
    left: int = 0
    """Documents that the budget did not reach."""

    @property
    def reread(self) -> int:
        """The number of documents that were read again."""
        return len(self.documents)

    def to_json(self) -> dict[str, Any]:
        """Return the report as `reticent reread --json` prints it."""
        failed = [failure._asdict() for failure in self.failed]
        return {"reread": self.reread} | asdict(self) | {"failed": failed}


class _Job(NamedTuple):
    """A document that is being read, with a result for each of its batches that has come back."""

    head: Head
    document: Document
    batches: list[list[Region]]
    results: list[list[Reading] | str]

    @property
    def images(self) -> set[str | None]:
        return {batch[0].page.image for batch in self.batches}


class _Task(NamedTuple):
    """One batch as a worker gets it, or the reason why its image could not be cut."""

    cuttings: list[Cutting]
    shown: list[Box]
    """The part of the page that each cutting shows."""
    language: str | None
    failure: str | None = None


class Rereader:
    """One run of `reread`, which goes on until its budget of `pages` or `minutes` is spent.

    Each document is stored as soon as it is done, so a killed run loses little. The run holds the archive's
    lock in turns. A turn ends early if anyone waits for the lock, but only once the workers are idle, so
    that none of them caches a word after a removal has erased it.
    """

    def __init__(
        self, store: Store, settings: Settings, engine: Engine, pages: int | None, minutes: float | None
    ) -> None:
        if any(budget is not None and not budget > 0 for budget in (pages, minutes)):
            raise UsageError("A budget of pages or minutes must be more than 0.")
        self._store, self._engine, self._rereadings = store, engine, Rereadings(store)
        self._images = PageImages(settings.ingest)
        self._threads = settings.chat.concurrency if isinstance(engine, VisionModel) else core_count()
        self._pages, self._deadline = pages or math.inf, time.monotonic() + 60 * (minutes or math.inf)
        self._waiting: deque[str] = deque()
        self._paused: _Job | None = None
        self._begun: set[str | None] = set()
        self._done: set[str | None] = set()
        self._report = RereadReport()

    def plan(self, ids: Sequence[str]) -> RereadReport:
        """Report what would be read, without opening an image."""
        for job in filter(None, map(self._job, ids)):
            self._count(job)
        return self._report

    def run(
        self,
        ids: Sequence[str],
        turn: Callable[[], AbstractContextManager[None]],
        archive: Vocabulary,
        scheduler: str | None,
    ) -> RereadReport:
        """Read the documents in order. `turn` holds the lock for a block, and then indexes what it stored."""
        self._waiting.extend(ids)
        read, unfinished = partial(_read, self._engine), len(ids)
        with progress("Reading scans again", len(ids)) as advance:
            while self._waiting:
                started: deque[_Job] = deque()
                with turn():
                    for result in spread(read, self._tasks(started), scheduler, threads=self._threads):
                        started[0].results.append(result)
                        if len(started[0].results) == len(started[0].batches):
                            self._finish(started.popleft(), archive)
                            advance(unfinished - (unfinished := len(self._waiting) + len(started)))
                self._paused = started[0] if started else None
                self._waiting.extendleft(job.head.id for job in started)
        return self._report

    def _tasks(self, started: deque[_Job]) -> Iterator[_Task]:
        """Give the tasks of one turn, and add their jobs to `started`."""
        store = self._store
        removal, end = store.last_withdrawal, time.monotonic() + _TURN_SECONDS

        def must_pause() -> bool:
            return store.is_awaited or store.last_withdrawal != removal

        while self._waiting:
            if job := self._job(self._waiting.popleft()):
                started.append(job)
                for task in self._cut(job):
                    yield task
                    if must_pause():
                        return
            if must_pause() or time.monotonic() > end:
                return

    def _cut(self, job: _Job) -> Iterator[_Task]:
        """Give a job's remaining tasks. Images are cut here, as a cluster's workers need not see the disk."""
        hosts, failure = self._rereadings.hosts(job.head.id), None
        for batch in job.batches[len(job.results) :]:
            try:
                cut = [] if failure else [self._images.cut(region, hosts) for region in batch]
            except InputError as error:
                # Otherwise the same broken images would use up the budget of every run.
                self._begun -= job.images - self._done
                cut, failure = [], str(error)
            yield _Task([one[0] for one in cut], [one[1] for one in cut], job.document.language, failure)

    def _job(self, id: str) -> _Job | None:
        """Return the work to be done on a document, or count it among those that are passed over."""
        store, report = self._store, self._report
        if not (head := store.versions.head(id)) or head.withdrawn:
            return None
        if self._engine.name in store.versions.engines(head):
            report.unchanged += 1
            return None
        # Word boxes are slow to load, and a budget leaves most of a large archive unread.
        images = {page.image for page in store.versions.document(id, head.source, boxes=False).pages} - {None}
        if images and (
            len(self._begun) + len(images - self._begun) > self._pages or time.monotonic() > self._deadline
        ):
            report.left += 1
            return None
        document = store.covers.laid_on(store.versions.stored(id, head.source)) if images else None
        if not (document and (batches := batches_of(regions_of(document)))):
            report.without_image += 1
            return None
        job = _Job(head, document, batches, [])
        self._begun |= job.images
        return self._paused if self._paused and self._paused[:3] == job[:3] else job

    def _finish(self, job: _Job, archive: Vocabulary) -> None:
        """Choose between the readings of a document whose batches are all back, and store the result."""
        read: list[tuple[Region, Reading]] = []
        try:
            for batch, result in zip(job.batches, job.results, strict=True):
                if isinstance(result, str):
                    raise InputError(result)
                read += zip(batch, result, strict=True)
            choices = choose(job.document, read, archive, self._protected(job.head))
            is_stored = self._rereadings.add(job.head, rewritten(job.document, choices), self._engine.name)
        except InputError as error:
            self._report.failed.append(Failure(job.head.id, str(error)))
            return
        if not is_stored:
            self._waiting.appendleft(job.head.id)
            return
        self._count(job)
        self._report.changed_words += sum(len(one.difference.second) for one in choices if one.takes_second)
        self._report.disputed_words += sum(len(one.difference[one.takes_second]) for one in choices)

    def _protected(self, head: Head) -> Protected:
        removals = self._store.removals
        masks = removals.masks(head.id, head.source)
        # A copy has words blanked under the redaction of another document.
        every = [*removals.of(head.id, "redaction"), *filter(None, map(removals.get, masks))]
        removed = [span for spans in masks.values() for span in spans]
        return Protected(
            self._rereadings.corrected(head), removed, any(one.kind == "redaction" for one in every)
        )

    def _count(self, job: _Job) -> None:
        self._done |= job.images
        self._report.documents.append(job.head.id)
        self._report.pages = len(self._done)


def _read(engine: Engine, task: _Task) -> list[Reading] | str:
    """Read one batch, on any worker. Returns readings with boxes on the page, or why there are none."""
    try:
        return task.failure or list(
            map(on_page, engine.read(task.cuttings, task.language), task.cuttings, task.shown)
        )
    except ModelError as error:
        return str(error)
