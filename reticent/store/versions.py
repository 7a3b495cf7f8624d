"""Documents and their immutable versions. The methods that write run inside the caller's transaction."""

import json
import os
import zlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from reticent.core.documents import Document
from reticent.core.errors import ArchiveError
from reticent.store.database import Database
from reticent.store.datings import Datings
from reticent.store.layout import with_text
from reticent.store.patches import LONG, patched, patches
from reticent.store.records import Record, digest, fingerprint, to_document

_PAGE = 500


class Head(NamedTuple):
    """Where a document stands now."""

    id: str
    version: int
    withdrawn: bool
    change: int
    source: int
    """The ingested version: `version` itself, unless that is a corrected one."""


_HEADS = """SELECT id, documents.version, withdrawn, change, source FROM documents
    JOIN versions ON document = id AND versions.version = documents.version"""


class Versions:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.datings = Datings(database)
        self._text = lru_cache(maxsize=2)(self._read)

    def head(self, id: str) -> Head | None:
        row = self._database.row(f"{_HEADS} WHERE id = ?", id.encode(errors="replace").decode())
        return Head(*row) if row else None

    def heads(self) -> Iterator[Head]:
        """In the order of first ingest."""
        for after in range(0, self._database.value("SELECT MAX(rowid) FROM documents") or 0, _PAGE):
            condition = "documents.rowid > ? AND documents.rowid <= ? ORDER BY documents.rowid"
            yield from (
                Head(*row) for row in self._database.rows(f"{_HEADS} WHERE {condition}", after, after + _PAGE)
            )

    def beside(self, id: str, step: int) -> Head | None:
        """The document that was first ingested just after (`step` 1) or before (-1) that one."""
        place = "documents.rowid = ? + (SELECT rowid FROM documents WHERE id = ?)"
        row = self._database.row(f"{_HEADS} WHERE {place}", step, id)
        return Head(*row) if row else None

    def changed_since(self, change: int, limit: int) -> list[Head]:
        rows = self._database.rows(f"{_HEADS} WHERE change > ? ORDER BY change LIMIT ?", change, limit)
        return [Head(*row) for row in rows]

    def text(self, id: str, version: int) -> str:
        return self._text(id, version, self.digest(id, version))

    def digest(self, id: str, version: int) -> bytes:
        found: bytes = self._column("digest", id, version)
        return found

    def document(self, id: str, version: int, *, boxes: bool = True) -> Document:
        source = self._column("source", id, version)
        columns = f"details, {'boxes' if boxes else 'NULL'}"
        (row,) = self._database.rows(
            f"SELECT {columns} FROM versions WHERE document = ? AND version = ?", id, source
        )
        document = self.datings.applied(to_document(id, source, self.text(id, source), *row))
        return document if source == version else with_text(document, self.text(id, version), version)

    def add(self, record: Record) -> Head:
        self._know(record.id, record.text)
        return self._append(record.id, None, record.digest, record.details, record.text, record.boxes, None)

    def add_corrected(self, head: Head, text: str) -> Head:
        checksum, edits = digest(head.id, text, None, None), None
        if len(text) >= LONG:
            text, edits = "", json.dumps(patches(self.text(head.id, head.source), text))
        else:
            self._know(head.id, text)
        return self._append(head.id, head.source, checksum, None, text, None, edits)

    def is_corrected_text(self, head: Head, text: str) -> bool:
        """Whether that is the text of a corrected version of what was last ingested."""
        sql = "SELECT 1 FROM versions WHERE document = ? AND version > ? AND digest = ?"
        return head.version > head.source and bool(
            self._database.row(sql, head.id, head.source, digest(head.id, text, None, None))
        )

    def has_boxes(self, head: Head) -> bool:
        return bool(self._column("boxes IS NOT NULL", head.id, head.source))

    def details(self, head: Head) -> str:
        return self._column("details", head.id, head.source)

    def remove(self, head: Head) -> None:
        """Of a withdrawn document, which has no share in the state."""
        self._database.run("DELETE FROM versions WHERE document = ?", head.id)
        self._database.run("DELETE FROM documents WHERE id = ?", head.id)
        self.datings.put(head.id, None)
        self._text.cache_clear()

    def set_date(self, head: Head, date: str | None) -> None:
        """Date all versions of a document, and log that as a change for the indexes to follow."""
        state = int(self.state, 16) ^ self._share_of_state(head)
        self.datings.put(head.id, date)
        state ^= self._share_of_state(head)
        self._database.run("INSERT OR REPLACE INTO facts VALUES ('state', ?)", f"{state:x}")
        self._move(head, head)

    def set_withdrawn(self, head: Head, withdrawn: bool) -> None:
        self._move(head, head._replace(withdrawn=withdrawn))

    @property
    def state(self) -> str:
        """A hash of the documents that can be searched, whatever way they came to be so."""
        return self._database.value("SELECT value FROM facts WHERE name = 'state'") or "0"

    def damaged(self) -> list[tuple[str, int]]:
        """The versions that are no longer what was written."""
        found = []
        for rowid in range(1, (self._database.value("SELECT MAX(rowid) FROM versions") or 0) + 1):
            row = self._database.row(
                """SELECT document, version, digest, CAST(text AS BLOB), CAST(details AS BLOB), boxes,
                patches FROM versions WHERE rowid = ?""",
                rowid,
            )
            if row and not self._intact(*row):
                found.append((row[0], row[1]))
        return found

    def _intact(
        self,
        id: str,
        version: int,
        checksum: bytes,
        text: bytes,
        details: bytes | None,
        boxes: bytes | None,
        edits: str | None,
    ) -> bool:
        try:
            whole = self._read(id, version, checksum) if edits else text.decode()
            return checksum == digest(id, whole, (details or b"").decode(), boxes)
        except (ValueError, TypeError, zlib.error):
            return False

    def _read(self, id: str, version: int, checksum: bytes) -> str:
        """The checksum keeps a text that was erased from being remembered as its successor's."""
        sql = "SELECT text, source, patches FROM versions WHERE document = ? AND version = ?"
        if not (row := self._database.row(sql, id, version)):
            raise ArchiveError(f'"{id}" was deleted while it was being read. Try again.')
        return patched(self.text(id, row[1]), json.loads(row[2])) if row[2] else row[0]

    def _know(self, id: str, text: str) -> None:
        self._database.run("INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", fingerprint(text), id)

    def _column(self, name: str, id: str, version: int) -> Any:
        return self._database.value(
            f"SELECT {name} FROM versions WHERE document = ? AND version = ?", id, version
        )

    def _append(
        self,
        id: str,
        source: int | None,
        checksum: bytes,
        details: str | None,
        text: str,
        boxes: bytes | None,
        edits: str | None,
    ) -> Head:
        old = self.head(id)
        version = old.version + 1 if old else 1
        self._database.run(
            "INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            id,
            version,
            source or version,
            checksum,
            details,
            text,
            boxes,
            edits,
        )
        return self._move(old, Head(id, version, bool(old and old.withdrawn), 0, source or version))

    def _move(self, old: Head | None, new: Head) -> Head:
        change = self._database.run("INSERT INTO changes (token) VALUES (?)", os.urandom(8))
        self._database.run(
            """INSERT INTO documents VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT (id) DO UPDATE SET version = ?2, withdrawn = ?3, change = ?4""",
            new.id,
            new.version,
            new.withdrawn,
            change,
        )
        state = int(self.state, 16) ^ self._share_of_state(old) ^ self._share_of_state(new)
        self._database.run("INSERT OR REPLACE INTO facts VALUES ('state', ?)", f"{state:x}")
        return new._replace(change=change)

    def _share_of_state(self, head: Head | None) -> int:
        if head is None or head.withdrawn:
            return 0
        share = int.from_bytes(self.digest(head.id, head.source)) ^ self.datings.share_of_state(head.id)
        if head.version != head.source and self.text(head.id, head.version) != self.text(
            head.id, head.source
        ):
            share ^= int.from_bytes(self.digest(head.id, head.version))
        return share
