"""Takes a stream of documents into the store in batches, and accounts for everything it was given."""

import hashlib
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

from reticent.core.errors import InputError
from reticent.core.languages import language_code
from reticent.index.indexer import BATCH_CHARACTERS, BATCH_DOCUMENTS
from reticent.ingest.delivery import FileOutcome, Sourced
from reticent.store.database import Database
from reticent.store.folder import Store
from reticent.store.records import Record
from reticent.text.language import detect

_log = logging.getLogger(__name__)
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
        return counts | explained | {"read": [str(file.path) for file in self.with_status("read")]}


def take_in(
    store: Store, delivery: Iterable[Sourced | FileOutcome], stored: Callable[[int], None]
) -> IngestReport:
    """`stored` is called once a batch is on disk, with the number of its unchanged documents."""
    counts: Counter[str] = Counter()
    files: list[FileOutcome] = []
    batch: list[Record] = []
    size, budget = 0, _FIRST_BATCH

    def flush() -> None:
        outcome = store.put(batch)
        counts.update(outcome)
        batch.clear()
        stored(outcome["unchanged"])

    with closing(_Seen()) as seen:
        for item in delivery:
            if isinstance(item, FileOutcome):
                files.append(item)
                continue
            try:
                record = _record(item)
                if not seen.is_new(record, item.place):
                    continue
            except InputError as error:
                files.append(FileOutcome(item.path, "failed", f"{item.place}: {error}"))
                continue
            batch.append(record)
            size += len(record.text)
            if size >= budget or len(batch) >= BATCH_DOCUMENTS:
                flush()
                size, budget = 0, min(2 * budget, BATCH_CHARACTERS)
    flush()
    return IngestReport(counts["added"], counts["updated"], counts["unchanged"], tuple(files))


def _record(item: Sourced) -> Record:
    document = item.document
    if isinstance(document.language, str | None) and isinstance(document.text, str):
        document = replace(document, language=language_code(document.language) or detect(document.text))
    return Record.of(document)


class _Seen:
    """The ids of this ingest, in a temporary database so that memory does not grow with them."""

    def __init__(self) -> None:
        self._database = Database(None, "")
        self._database.run("CREATE TABLE seen (id TEXT PRIMARY KEY, text, digest, place)")

    def is_new(self, record: Record, place: str) -> bool:
        text = hashlib.sha256(record.text.encode()).digest()[:16]
        first = self._database.row("SELECT text, digest, place FROM seen WHERE id = ?", record.id)
        if first is None:
            self._database.run(
                "INSERT INTO seen VALUES (?, ?, ?, ?)", record.id, text, record.digest, os.fsencode(place)
            )
            return True
        earlier = os.fsdecode(first["place"])
        if first["text"] != text:
            raise InputError(
                f'the id "{record.id}" already names another text, in {earlier}. That one was kept. '
                "Give each text its own id."
            )
        if first["digest"] != record.digest:
            _log.warning(
                '%s repeats "%s" with other details. Those in %s were kept.', place, record.id, earlier
            )
        return False

    def close(self) -> None:
        self._database.close()
