"""Takes a stream of documents into the store in batches, and accounts for everything it was given."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from reticent.records.deliveries import FileOutcome, Sourced
from reticent.records.documents import Document
from reticent.records.languages import language_codes
from reticent.runtime.errors import InputError
from reticent.store.export import with_exported_disputes
from reticent.store.folder import Arrival, Store
from reticent.store.intake.admission import Admission, Delivered
from reticent.store.intake.identity import Match
from reticent.store.stored_form import Record
from reticent.text.language import detect

BATCH_CHARACTERS, BATCH_DOCUMENTS = 4_000_000, 4000
_FIRST_BATCH = 250_000
"""Characters. Batches start small and double, so that searching and embedding can begin early."""


@dataclass(frozen=True, slots=True)
class IngestReport:
    """Counts of documents, and what became of each file."""

    added: int
    updated: int
    unchanged: int
    files: tuple[FileOutcome, ...]
    """A file with bad rows has an outcome `failed` for each, beside its own."""
    planned: tuple[tuple[str, str], ...] = ()
    """After a dry run: each id that would be `added` or `updated`, with that word."""
    notes: tuple[tuple[str, str], ...] = ()
    """Files, each with something that staff should know of a document that it gave."""

    @property
    def failed(self) -> tuple[FileOutcome, ...]:
        return self.with_status("failed")

    def with_status(self, status: str) -> tuple[FileOutcome, ...]:
        return tuple(file for file in self.files if file.status == status)

    def to_json(self) -> dict[str, Any]:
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
    """`stored` is called once a batch is on disk, with the number of its unchanged documents.

    Without it, this is a dry run, and nothing is stored. `prefix` and `replace` are those of `Identity`,
    and `admit` is that of `Screening`.
    """
    counts: Counter[str] = Counter()
    files: list[FileOutcome] = []
    planned: list[tuple[str, str]] = []
    notes: list[tuple[str, str]] = []
    batch: list[Arrival] = []
    size, budget = 0, _FIRST_BATCH

    def flush() -> None:
        if stored:
            store.put(batch)
            unchanged = sum(not arrival.record for arrival in batch)
            batch.clear()
            stored(unchanged)
        batch.clear()

    def delivered() -> Iterator[tuple[Delivered, Match | None]]:
        for item in delivery:
            if isinstance(item, FileOutcome):
                files.append(item)
                continue
            try:
                yield Delivered(item.place, item.path, item.name, _record(item.document)), None
            except InputError as error:
                files.append(FileOutcome(item.path, "failed", f"{item.place}: {error}"))
        yield from admission.waiting()

    with closing(Admission(store, prefix, replace, admit)) as admission:
        for one, turn in delivered():
            try:
                if not (verdict := admission.judge(one, turn)):
                    continue
            except InputError as error:
                files.append(FileOutcome(one.path, "failed", f"{one.place}: {error}"))
                continue
            counts[verdict.outcome] += 1
            if verdict.outcome == "skipped":
                files += [FileOutcome(one.path, "skipped", note) for note in verdict.notes]
            else:
                notes += [(one.path, note) for note in verdict.notes]
            if not stored and verdict.arrival.record:
                planned.append((verdict.arrival.id, verdict.outcome))
            batch.append(verdict.arrival)
            size += len(one.record.text)
            if size >= budget or len(batch) >= BATCH_DOCUMENTS:
                flush()
                size, budget = 0, min(2 * budget, BATCH_CHARACTERS)
    flush()
    added, updated, unchanged = (counts[outcome] for outcome in ("added", "updated", "unchanged"))
    return IngestReport(added, updated, unchanged, tuple(files), tuple(planned), tuple(notes))


def _record(document: Document) -> Record:
    """Of several languages that are stated, the text's own is taken."""
    if isinstance(document.language, str | None) and isinstance(document.text, str):
        stated = language_codes(document.language)
        found = stated[0] if len(stated) == 1 else detect(document.text)
        document = dataclasses.replace(
            document, language=found if found in stated or not stated else stated[0]
        )
    return Record.of(with_exported_disputes(document))
