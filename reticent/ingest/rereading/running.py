"""Reads documents' scans again, on all cores or a cluster, and stores each result as a new version."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, NamedTuple

from reticent.ingest.rereading.combining import Protected, choose
from reticent.ingest.rereading.lexicon import Vocabulary
from reticent.ingest.rereading.regions import PageImages, Region, batches_of, on_page, regions_of
from reticent.ingest.rereading.rewriting import rewritten
from reticent.models.ocr_engines import Cutting, Engine, Reading, VisionModel
from reticent.records.boxes import Box
from reticent.records.documents import Document
from reticent.runtime.cluster import spread
from reticent.runtime.cores import core_count
from reticent.runtime.errors import InputError, ModelError
from reticent.runtime.progress import progress
from reticent.settings import Settings
from reticent.store.folder import Store
from reticent.store.intake.rereadings import Rereadings
from reticent.store.versions import Head


class Failure(NamedTuple):
    """A document that could not be read again, and why."""

    document: str
    reason: str


@dataclass(slots=True)
class RereadReport:
    """What `Archive.reread` did. After a dry run, what it would read."""

    documents: list[str] = field(default_factory=list)
    """Those that were read again, in that order."""
    pages: int = 0
    """The page images that they stand on."""
    changed_words: int = 0
    disputed_words: int = 0
    """Words on which the engines differ. The changed ones are among them."""
    failed: list[Failure] = field(default_factory=list)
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
    head: Head
    document: Document
    batches: list[list[Region]]

    @property
    def images(self) -> set[str | None]:
        return {batch[0].page.image for batch in self.batches}


class _Task(NamedTuple):
    cuttings: list[Cutting]
    shown: list[Box]
    """The part of the page that each cutting shows."""
    language: str | None
    failure: str | None = None


class Rereader:
    """One run of `reread`. Each document is stored as soon as it is done, so a killed run loses little."""

    def __init__(self, store: Store, settings: Settings, engine: Engine) -> None:
        self._store, self._engine, self._rereadings = store, engine, Rereadings(store)
        self._images = PageImages(settings.ingest)
        self._threads = settings.chat.concurrency if isinstance(engine, VisionModel) else core_count()
        self._done: set[str | None] = set()
        self.report = RereadReport()

    def plan(self, ids: Sequence[str], pages: int | None) -> RereadReport:
        """Report what would be read, without opening an image."""
        for job in self._jobs(ids, pages, None):
            self._count(job)
        return self.report

    def run(
        self,
        ids: Sequence[str],
        archive: Vocabulary,
        pages: int | None,
        minutes: float | None,
        scheduler: str | None,
    ) -> RereadReport:
        """Read those documents in order, until the budget of pages or minutes is spent."""
        started: deque[_Job] = deque()

        def tasks() -> Iterator[_Task]:
            for job in self._jobs(ids, pages, None if minutes is None else time.monotonic() + 60 * minutes):
                started.append(job)
                yield from self._tasks(job)

        results: list[list[Reading] | str] = []
        places, reached = {id: place for place, id in enumerate(ids, 1)}, 0
        with progress("Reading scans again", len(ids)) as advance:
            for result in spread(partial(_read, self._engine), tasks(), scheduler, threads=self._threads):
                results.append(result)
                if len(results) == len(started[0].batches):
                    self._finish(job := started.popleft(), results, archive)
                    advance(places[job.head.id] - reached)
                    results, reached = [], places[job.head.id]
        return self.report

    def _jobs(self, ids: Sequence[str], pages: int | None, deadline: float | None) -> Iterator[_Job]:
        """Give the documents that are to be read, and count the others."""
        store, report = self._store, self.report
        images: set[str | None] = set()
        for id in ids:
            if not (head := store.versions.head(id)) or head.withdrawn:
                continue
            if self._engine.name in store.versions.engines(head):
                report.unchanged += 1
                continue
            document = store.covers.laid_on(store.versions.stored(id, head.source))
            job = _Job(head, document, batches_of(regions_of(document)))
            if not job.batches:
                report.without_image += 1
            elif (pages is not None and len(images | job.images) > pages) or (
                deadline and time.monotonic() > deadline
            ):
                report.left += 1
            else:
                images |= job.images
                yield job

    def _tasks(self, job: _Job) -> Iterator[_Task]:
        """Images are cut here, since a cluster's workers need not see the archive's disk."""
        hosts, failure = self._rereadings.hosts(job.head.id), None
        for batch in job.batches:
            try:
                cut = [] if failure else [self._images.cut(region, hosts) for region in batch]
            except InputError as error:
                cut, failure = [], str(error)
            yield _Task([one[0] for one in cut], [one[1] for one in cut], job.document.language, failure)

    def _finish(self, job: _Job, results: Sequence[list[Reading] | str], archive: Vocabulary) -> None:
        """Choose between the readings of a document whose batches are all back, and store the result."""
        read: list[tuple[Region, Reading]] = []
        try:
            for batch, result in zip(job.batches, results, strict=True):
                if isinstance(result, str):
                    raise InputError(result)
                read += zip(batch, result, strict=True)
            choices = choose(job.document, read, archive, self._protected(job.head))
            self._rereadings.add(job.head, rewritten(job.document, choices), self._engine.name)
        except InputError as error:
            self.report.failed.append(Failure(job.head.id, str(error)))
            return
        self._count(job)
        self.report.changed_words += sum(len(one.difference.second) for one in choices if one.takes_second)
        self.report.disputed_words += sum(len(one.difference[one.takes_second]) for one in choices)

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
        self.report.documents.append(job.head.id)
        self.report.pages = len(self._done)


def _read(engine: Engine, task: _Task) -> list[Reading] | str:
    """Read one batch, on any worker. Returns readings with boxes on the page, or why there are none."""
    try:
        return task.failure or list(
            map(on_page, engine.read(task.cuttings, task.language), task.cuttings, task.shown)
        )
    except ModelError as error:
        return str(error)
