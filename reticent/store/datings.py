"""The dates that staff gave to documents. They are kept apart from what was ingested, and override it."""

from dataclasses import replace

from reticent.records.documents import Document
from reticent.runtime.hashing import key
from reticent.store.database import Database


class Datings:
    """A date belongs to all versions of its document, so no later ingest undoes it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, document: str) -> str | None:
        date: str | None = self._database.value("SELECT date FROM datings WHERE document = ?", document)
        return date

    def put(self, document: str, date: str | None) -> None:
        """Store a document's date, or with None remove it."""
        self._database.run("DELETE FROM datings WHERE document = ?", document)
        if date:
            self._database.run("INSERT INTO datings VALUES (?, ?)", document, date)

    def applied(self, document: Document) -> Document:
        """The document with the date that staff gave it, if they gave one."""
        if not (date := self.of(document.id)):
            return document
        return replace(document, date=date, extra={**document.extra, "date_source": "staff"})

    def share_of_state(self, document: str) -> int:
        """What its date adds to the hash of the archive's state."""
        return int(key(document, date)[:32], 16) if (date := self.of(document)) else 0
