"""Documents and their versions, which nothing but an erasure changes.

The methods that write run inside the caller's transaction.
"""

import json
import os
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from reticent.records.documents import Document, Span
from reticent.runtime.errors import ArchiveError
from reticent.runtime.hashing import key
from reticent.store.database import Database
from reticent.store.datings import Datings
from reticent.store.layout import with_text
from reticent.store.patches import LONG, patched, patches
from reticent.store.removal.blanks import blanked, blanked_text
from reticent.store.stored_form import Record, digest, fingerprint, to_document

_PAGE = 500


class Head(NamedTuple):
    """Where a document stands now."""

    id: str
    version: int
    withdrawn: bool
    change: int
    source: int
    """The version that an ingest or a rereading made: `version` itself, unless that is a corrected one."""
    delivered: int
    """The version that an ingest made: `source` itself, unless the scan was read again."""


_HEADS = """SELECT id, documents.version, withdrawn, change, source, IFNULL(delivered, source) FROM documents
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
        """An erased document counts as withdrawn."""
        erased = "SELECT id, version, 1, change, version, version FROM erased WHERE change > ?1"
        sql = f"{_HEADS} WHERE change > ?1 UNION ALL {erased} ORDER BY change LIMIT ?2"
        return [Head(*row) for row in self._database.rows(sql, change, limit)]

    def numbers(self, id: str) -> list[int]:
        """Its versions. Those of a document that came again after a deletion do not start at 1."""
        sql = "SELECT version FROM versions WHERE document = ? ORDER BY version"
        return [row[0] for row in self._database.rows(sql, id)]

    def sources(self, id: str) -> list[int]:
        """The versions that were ingested or read again, as against corrected."""
        sql = "SELECT version FROM versions WHERE document = ? AND version = source ORDER BY version"
        return [row[0] for row in self._database.rows(sql, id)]

    def ingested_texts(self) -> Iterator[tuple[str, int, str]]:
        """Every document's id with each ingested version and its stored text."""
        sql = """SELECT rowid, document, version, text FROM versions WHERE rowid > ? AND version = source
            ORDER BY rowid LIMIT 16"""
        done = 0
        while rows := self._database.rows(sql, done):
            done = rows[-1][0]
            yield from ((row[1], row[2], row[3]) for row in rows)

    def text(self, id: str, version: int) -> str:
        """As readers may see it, with blanks for the words of withdrawn documents."""
        return blanked_text(self.stored_text(id, version), self.masks(id, version))

    def stored_text(self, id: str, version: int) -> str:
        return self._text(id, version, self.digest(id, version))

    def masks(self, id: str, version: int) -> list[Span]:
        """Where removals take words out of that version."""
        sql = "SELECT start, end FROM masks WHERE document = ? AND version = ? ORDER BY start, end"
        return [Span(*row) for row in self._database.rows(sql, id, version)]

    def digest(self, id: str, version: int) -> bytes:
        found: bytes = self._column("digest", id, version)
        return found

    def document(self, id: str, version: int, *, boxes: bool = True) -> Document:
        """As readers may see it."""
        source = self._source(id, version, boxes)
        document = self.datings.applied(blanked(source, self.masks(id, source.version)))
        return document if source.version == version else self._corrected(document, self.text, version)

    def stored(self, id: str, version: int) -> Document:
        """With the words of withdrawn documents, and the date that it came with."""
        source = self._source(id, version, True)
        return source if source.version == version else self._corrected(source, self.stored_text, version)

    def has_disputes(self, id: str, version: int) -> bool:
        """Whether that version had any before corrections. This is much quicker than reading it."""
        return bool(self._column("json_type(details, '$.disputes')", id, self._column("source", id, version)))

    def confirmed(self, id: str, version: int) -> list[Span]:
        """Where staff have confirmed a disputed reading in that version."""
        return [Span(*span) for span in json.loads(self._column("confirmed", id, version) or "[]")]

    def engines(self, head: Head) -> list[str]:
        """The engines that have read a document's scan again since it was last ingested."""
        sql = "SELECT engine FROM versions WHERE document = ? AND version > ? AND engine IS NOT NULL"
        return [row[0] for row in self._database.rows(sql, head.id, head.delivered)]

    def add(self, record: Record, engine: str | None = None) -> Head:
        """Store an ingested version, or one that `engine` made by reading the document's scan again."""
        self._know(record.id, record.text)
        old = self.head(record.id) if engine else None
        columns = {"digest": record.digest, "details": record.details, "text": record.text}
        return self._append(
            record.id, None, old and old.delivered, **columns, boxes=record.boxes, engine=engine
        )

    def add_corrected(self, head: Head, text: str, confirmed: Sequence[Span] = ()) -> Head:
        """Store a corrected text. `confirmed` are the spans of it whose disputes staff have settled."""
        checksum, edits = digest(head.id, text, None, None), None
        if len(text) >= LONG:
            text, edits = "", json.dumps(patches(self.stored_text(head.id, head.source), text))
        else:
            self._know(head.id, text)
        columns = {"digest": checksum, "text": text, "patches": edits, "confirmed": json.dumps(confirmed)}
        return self._append(head.id, head.source, head.delivered, **columns)

    def is_corrected_text(self, head: Head, text: str) -> bool:
        """Whether that is the text of a corrected version of what was last ingested."""
        sql = "SELECT 1 FROM versions WHERE document = ? AND version > ? AND digest = ?"
        return head.version > head.delivered and bool(
            self._database.row(sql, head.id, head.delivered, digest(head.id, text, None, None))
        )

    def has_boxes(self, head: Head) -> bool:
        return bool(self._column("boxes IS NOT NULL", head.id, head.source))

    def details(self, head: Head) -> str:
        return self._column("details", head.id, head.delivered)

    def remove(self, id: str) -> None:
        """Of a withdrawn document, which has no share in the state."""
        sql = "INSERT OR REPLACE INTO erased SELECT id, version, ? FROM documents WHERE id = ?"
        self._database.run(sql, self._next_change(), id)
        for table, column in ("versions", "document"), ("fingerprints", "document"), ("documents", "id"):
            self._database.run(f"DELETE FROM {table} WHERE {column} = ?", id)
        self.datings.put(id, None)
        self._text.cache_clear()

    def rewrite(self, id: str, sources: Mapping[int, Record], texts: Mapping[int, str]) -> None:
        """Put blanked texts in the place of all its versions. This belongs inside `changing`."""
        self._database.run("DELETE FROM fingerprints WHERE document = ?", id)
        sql = """UPDATE versions SET digest = ?, details = ?, text = ?, boxes = ?, patches = ?
            WHERE document = ? AND version = ?"""
        for version, text in texts.items():
            if record := sources.get(version):
                row: tuple[Any, ...] = record.digest, record.details, text, record.boxes, None
            elif len(text) >= LONG:
                edits = json.dumps(patches(texts[self._column("source", id, version)], text))
                row = digest(id, text, None, None), None, "", None, edits
            else:
                row = digest(id, text, None, None), None, text, None, None
            self._database.run(sql, *row, id, version)
            self._know(id, text)
        self._text.cache_clear()

    @contextmanager
    def changing(self, id: str) -> Iterator[None]:
        """Log what the block does to a document's versions as a change, for the indexes to follow."""
        head = self.head(id)
        state = int(self.state, 16) ^ self._share_of_state(head)
        yield
        if head:
            state ^= self._share_of_state(head)
            self._database.run("INSERT OR REPLACE INTO facts VALUES ('state', ?)", f"{state:x}")
            self._move(head, head)

    def set_date(self, head: Head, date: str | None) -> None:
        """Date all versions of a document."""
        with self.changing(head.id):
            self.datings.put(head.id, date)

    def follow_removals(self, id: str) -> None:
        """A document counts as withdrawn while any removal hides it."""
        hidden = bool(self._database.row("SELECT 1 FROM hidden WHERE document = ?", id))
        if (head := self.head(id)) and head.withdrawn != hidden:
            self._move(head, head._replace(withdrawn=hidden))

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
        return patched(self.stored_text(id, row[1]), json.loads(row[2])) if row[2] else row[0]

    def _source(self, id: str, version: int, boxes: bool) -> Document:
        source = self._column("source", id, version)
        text, columns = self.stored_text(id, source), f"details, {'boxes' if boxes else 'NULL'}"
        (row,) = self._database.rows(
            f"SELECT {columns} FROM versions WHERE document = ? AND version = ?", id, source
        )
        return to_document(id, source, text, *row)

    def _corrected(self, source: Document, text: Callable[[str, int], str], version: int) -> Document:
        """A corrected version, with the layout of its source and the disputes that are still open."""
        document = with_text(source, text(source.id, version), version)
        if not document.disputes:
            return document
        settled = set(self.confirmed(source.id, version))
        return replace(document, disputes=tuple(one for one in document.disputes if one[:2] not in settled))

    def _next_change(self) -> int:
        return self._database.run("INSERT INTO changes (token) VALUES (?)", os.urandom(8))

    def _know(self, id: str, text: str) -> None:
        self._database.run("INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", fingerprint(text), id)

    def _column(self, name: str, id: str, version: int) -> Any:
        return self._database.value(
            f"SELECT {name} FROM versions WHERE document = ? AND version = ?", id, version
        )

    def _append(self, id: str, source: int | None, delivered: int | None, **columns: Any) -> Head:
        """Store a document's next version. Without a `source` or `delivered` version, it is its own."""
        old = self.head(id)
        # An old citation must never name another text, so an erased document's numbers are not used again.
        last = old.version if old else self._database.value("SELECT version FROM erased WHERE id = ?", id)
        version = (last or 0) + 1
        head = Head(id, version, bool(old and old.withdrawn), 0, source or version, delivered or version)
        columns |= {"document": id, "version": version, "source": head.source, "delivered": delivered}
        sql = f"INSERT INTO versions ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        self._database.run(sql, *columns.values())
        return self._move(old, head)

    def _move(self, old: Head | None, new: Head) -> Head:
        change = self._next_change()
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
        if masks := self.masks(head.id, head.source):
            share ^= int(key(head.id, json.dumps(masks)), 16)
        return share
