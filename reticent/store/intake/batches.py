"""Takes a stream of documents into the store in batches, and accounts for everything it was given."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

from reticent.records.deliveries import FileOutcome, Sourced
from reticent.records.documents import Document
from reticent.records.languages import language_codes
from reticent.runtime.errors import InputError
from reticent.store.export import with_exported_disputes
from reticent.store.folder import Arrival, Store
from reticent.store.intake.admission import Admission, Delivered
from reticent.store.stored_form import Record
from reticent.text.language import detect

BATCH_CHARACTERS, BATCH_DOCUMENTS = 4_000_000, 4000
_FIRST_BATCH_CHARACTERS = 250_000
"""Batches start at this size and double, so that searching and embedding can begin early."""


@dataclass(frozen=True, slots=True)
class IngestReport:
    """How many documents an ingest added, updated and left unchanged, and what became of each file."""

    added: int
    """The number of new documents."""
    updated: int
    """The number of documents that got a new version."""
    unchanged: int
    """The number of documents that the archive had already, just as they were delivered."""
    files: tuple[FileOutcome, ...]
    """An outcome for each file. One with bad rows also has an outcome `failed` for each of those."""
    planned: tuple[tuple[str, str], ...] = ()
    """After a dry run, each id that would be `added` or `updated`, with that word."""
    notes: tuple[tuple[str, str], ...] = ()
    """Pairs of a file's path and something that staff should know of a document that it gave."""

    @property
    def failed(self) -> tuple[FileOutcome, ...]:
        """The files and rows that could not be taken in, each with the reason."""
        return self.with_status("failed")

    def with_status(self, status: str) -> tuple[FileOutcome, ...]:
        """Return the files whose status is `read`, `part`, `skipped` or `failed`."""
        return tuple(file for file in self.files if file.status == status)

    def to_json(self) -> dict[str, Any]:
        """Return the report as `reticent ingest --json` prints it."""
        counts = {"added": self.added, "updated": self.updated, "unchanged": self.unchanged}
        explained = {
            status: [{"path": str(file.path), "reason": file.reason} for file in self.with_status(status)]
            for status in ("failed", "skipped", "part")
        }
        explained["notes"] = [{"path": path, "note": note} for path, note in self.notes]
        if self.planned:
            explained["planned"] = [{"id": id, "change": change} for id, change in self.planned]
        return counts | explained | {"read": [str(file.path) for file in self.with_status("read")]}


def take_in(
    store: Store,
    delivery: Iterable[Sourced | FileOutcome],
    stored: Callable[[int], None] | None,
    prefix: str = "",
    replace: bool = False,
    admit: bool = False,
) -> IngestReport:
    """Store a delivery's documents, and report what became of each.

    `stored` is called once each batch is on disk, with the number of its unchanged documents. If it is None,
    this is a dry run, and nothing is stored. The other options are those of `Admission`.
    """
    counts: Counter[str] = Counter()
    files: list[FileOutcome] = []
    planned: list[tuple[str, str]] = []
    notes: list[tuple[str, str]] = []
    batch: list[Arrival] = []
    size, limit = 0, _FIRST_BATCH_CHARACTERS

    def flush() -> None:
        if stored:
            store.put(batch)
            unchanged = sum(not arrival.record for arrival in batch)
            batch.clear()
            stored(unchanged)
        batch.clear()

    with closing(Admission(store, prefix, replace, admit)) as admission:
        for item, turn in chain(zip(delivery, repeat(None)), admission.waiting()):
            if isinstance(item, FileOutcome):
                files.append(item)
                continue
            try:
                if isinstance(item, Sourced):
                    item = Delivered(item.place, item.path, item.name, _record(item.document))
                if not (verdict := admission.judge(item, turn)):
                    continue
            except InputError as error:
                files.append(FileOutcome(item.path, "failed", f"{item.place}: {error}"))
                continue
            counts[verdict.outcome] += 1
            if verdict.outcome == "skipped":
                files += [FileOutcome(item.path, "skipped", note) for note in verdict.notes]
            else:
                notes += [(item.path, note) for note in verdict.notes]
            if not stored and verdict.arrival.record:
                planned.append((verdict.arrival.id, verdict.outcome))
            batch.append(verdict.arrival)
            size += len(item.record.text)
            if size >= limit or len(batch) >= BATCH_DOCUMENTS:
                flush()
                size, limit = 0, min(2 * limit, BATCH_CHARACTERS)
    flush()
    added, updated, unchanged = (counts[outcome] for outcome in ("added", "updated", "unchanged"))
    return IngestReport(added, updated, unchanged, tuple(files), tuple(planned), tuple(notes))


def _record(document: Document) -> Record:
    """Put a document in its stored form. Its language is that of its text, unless the source states one."""
    if isinstance(document.language, str | None) and isinstance(document.text, str):
        stated = language_codes(document.language)
        found = stated[0] if len(stated) == 1 else detect(document.text)
        document = dataclasses.replace(
            document, language=found if found in stated or not stated else stated[0]
        )
    return Record.of(with_exported_disputes(document))
