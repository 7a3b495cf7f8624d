"""Documents and their versions. A version never changes, unless words are erased from it.

An ingest or a rereading makes a *source* version, which has the text, the details and the word boxes. A
corrected version has only a text, and takes the rest from its source. The methods that write run inside the
caller's transaction.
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
from reticent.runtime.errors import ArchiveError, UsageError
from reticent.runtime.hashing import key
from reticent.store.database import Database, storable
from reticent.store.layout import with_text
from reticent.store.patches import LONG, patched, patches
from reticent.store.removal.blanks import blanked, blanked_text
from reticent.store.stored_form import Record, digest, fingerprint, to_document

_HEADS = """SELECT id, documents.version, withdrawn, change, source, IFNULL(delivered, source) FROM documents
    JOIN versions ON document = id AND versions.version = documents.version"""
_HEADS_A_QUERY = 500


class Head(NamedTuple):
    """A document's latest version, and the versions that it stems from."""

    id: str
    version: int
    withdrawn: bool
    """Whether any removal hides the whole document. An embargo counts too."""
    change: int
    """The number of its latest change in the store's log."""
    source: int
    """The version that an ingest or a rereading made: `version` itself, unless that is a corrected one."""
    delivered: int
    """The version that an ingest made: `source` itself, unless the scan was read again."""


class Versions:
    """Reads and writes documents. `text` and `document` are safe to show; what is called `stored` is not."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._text = lru_cache(maxsize=2)(self._read)

    def head(self, id: str) -> Head | None:
        row = self._database.row(f"{_HEADS} WHERE id = ?", storable(id))
        return Head(*row) if row else None

    def require(self, id: str, version: int | None = None) -> Head:
        """Return the head of a document that staff named.

        Raise UsageError if it, or that version, is not there.
        """
        if not (head := self.head(id)):
            raise UsageError(f'The archive has no document "{id}". Check the id. Nothing was changed.')
        if version is not None and version not in self.numbers(id):
            raise UsageError(f'"{id}" has no version {version}. Its latest is {head.version}.')
        return head

    def heads(self) -> Iterator[Head]:
        """Yield every document's head, in the order of first ingest."""
        sql = f"{_HEADS} WHERE documents.rowid > ? AND documents.rowid <= ? ORDER BY documents.rowid"
        for after in range(0, self._database.value("SELECT MAX(rowid) FROM documents") or 0, _HEADS_A_QUERY):
            yield from (Head(*row) for row in self._database.rows(sql, after, after + _HEADS_A_QUERY))

    def beside(self, id: str, step: int) -> Head | None:
        """Return the document that was first ingested just after (`step` 1) or before (-1) that one."""
        place = "documents.rowid = ? + (SELECT rowid FROM documents WHERE id = ?)"
        row = self._database.row(f"{_HEADS} WHERE {place}", step, id)
        return Head(*row) if row else None

    def changed_since(self, change: int, limit: int) -> list[Head]:
        """Return the first `limit` documents that changed after that change.

        A deleted one is given as withdrawn.
        """
        erased = "SELECT id, version, 1, change, version, version FROM erased WHERE change > ?1"
        sql = f"{_HEADS} WHERE change > ?1 UNION ALL {erased} ORDER BY change LIMIT ?2"
        return [Head(*row) for row in self._database.rows(sql, change, limit)]

    def numbers(self, id: str) -> list[int]:
        """Return a document's version numbers. If it came again after a deletion, they do not start at 1."""
        return self._database.column("SELECT version FROM versions WHERE document = ? ORDER BY version", id)

    def sources(self, id: str) -> list[int]:
        """Return the numbers of the versions that were ingested or read again, as against corrected."""
        sql = "SELECT version FROM versions WHERE document = ? AND version = source ORDER BY version"
        return self._database.column(sql, id)

    def all_sources(self) -> Iterator[Document]:
        """Yield every source version of every document, as it is stored but without its word boxes."""
        sql = """SELECT rowid, document, version, text, details FROM versions
            WHERE rowid > ? AND version = source ORDER BY rowid LIMIT 16"""
        done = 0
        while rows := self._database.rows(sql, done):
            done = rows[-1][0]
            yield from (to_document(*row[1:]) for row in rows)

    def text(self, id: str, version: int) -> str:
        """Return a version's text as readers may see it, with blanks in the place of removed words."""
        return blanked_text(self.stored_text(id, version), self.masks(id, version))

    def document(self, id: str, version: int, *, boxes: bool = True) -> Document:
        """Return a version as readers may see it: without removed words, and dated as staff dated it."""
        source = self._source(id, version, boxes)
        source = blanked(source, self.masks(id, source.version))
        if date := self.staff_date(id):
            source = replace(source, date=date, extra={**source.extra, "date_source": "staff"})
        return source if source.version == version else self._corrected(source, self.text, version)

    def stored(self, id: str, version: int) -> Document:
        """Return a version with the words that a withdrawal hides, and with the delivery's own date."""
        source = self._source(id, version, True)
        return source if source.version == version else self._corrected(source, self.stored_text, version)

    def stored_text(self, id: str, version: int) -> str:
        """Return a version's text, with the words that a withdrawal hides."""
        return self._text(id, version, self.digest(id, version))

    def stored_texts(self, id: str) -> dict[int, str]:
        """Return the stored text of each version of a document, oldest first."""
        return {number: self.stored_text(id, number) for number in self.numbers(id)}

    def delivered_text(self, head: Head) -> str:
        """Return the stored text that a document was last ingested with."""
        return self.stored_text(head.id, head.delivered)

    def details(self, id: str, source: int) -> dict[str, Any]:
        """Return a source version's date, publication, title, pages and other fields, as they are stored."""
        return json.loads(self._column("details", id, source))

    def digest(self, id: str, version: int) -> bytes:
        return self._column("digest", id, version)

    def has_boxes(self, head: Head) -> bool:
        return bool(self._column("boxes IS NOT NULL", head.id, head.source))

    def has_disputes(self, id: str, version: int) -> bool:
        """Say whether a version had any before corrections. This is much quicker than reading it."""
        return bool(self._column("json_type(details, '$.disputes')", id, self._column("source", id, version)))

    def masks(self, id: str, version: int) -> list[Span]:
        """Return the spans that removals take out of a version."""
        sql = "SELECT start, end FROM masks WHERE document = ? AND version = ? ORDER BY start, end"
        return [Span(*row) for row in self._database.rows(sql, id, version)]

    def confirmed(self, id: str, version: int) -> list[Span]:
        """Return the spans of a version in which staff have confirmed a disputed reading."""
        return [Span(*span) for span in json.loads(self._column("confirmed", id, version) or "[]")]

    def engines(self, head: Head) -> list[str]:
        """Return the engines that have read a document's scan again since it was last ingested."""
        sql = "SELECT engine FROM versions WHERE document = ? AND version > ? AND engine IS NOT NULL"
        return self._database.column(sql, head.id, head.delivered)

    def staff_date(self, id: str) -> str | None:
        """Return the date that staff gave a document. It holds for all versions, so no ingest undoes it."""
        return self._database.value("SELECT date FROM datings WHERE document = ?", id)

    def is_corrected_text(self, head: Head, text: str) -> bool:
        """Say whether a corrected version has had that text since the document was last ingested."""
        sql = "SELECT 1 FROM versions WHERE document = ? AND version > ? AND digest = ?"
        return head.version > head.delivered and bool(
            self._database.row(sql, head.id, head.delivered, digest(head.id, text))
        )

    @property
    def state(self) -> str:
        """A hash of all that can be searched. Two archives with the same documents have the same state."""
        return self._database.value("SELECT value FROM facts WHERE name = 'state'") or "0"

    def add(self, record: Record, engine: str | None = None) -> Head:
        """Store an ingested version, or one that `engine` made by reading the document's scan again."""
        old = self.head(record.id) if engine else None
        columns = self._source_columns(record) | {"engine": engine, "delivered": old and old.delivered}
        return self._append(record.id, columns)

    def add_corrected(self, head: Head, text: str, confirmed: Sequence[Span] = ()) -> Head:
        """Store a corrected text. `confirmed` are the spans of it whose disputes staff have settled."""
        columns = self._corrected_columns(head.id, text, self.stored_text(head.id, head.source))
        columns |= {"source": head.source, "delivered": head.delivered, "confirmed": json.dumps(confirmed)}
        return self._append(head.id, columns)

    def set_date(self, id: str, date: str | None) -> None:
        """Give all versions of a document that date. None gives them back their own."""
        with self.changing(id):
            self._database.run("DELETE FROM datings WHERE document = ?", id)
            if date:
                self._database.run("INSERT INTO datings VALUES (?, ?)", id, date)

    def set_withdrawn(self, id: str, withdrawn: bool) -> None:
        if (head := self.head(id)) and head.withdrawn != withdrawn:
            with self.changing(id):
                self._database.run("UPDATE documents SET withdrawn = ? WHERE id = ?", withdrawn, id)

    def erase(self, id: str) -> None:
        """Delete every version of a document that is withdrawn already. Its id and last number are kept."""
        sql = "INSERT OR REPLACE INTO erased SELECT id, version, ? FROM documents WHERE id = ?"
        self._database.run(sql, self._next_change(), id)
        self._database.run("DELETE FROM documents WHERE id = ?", id)
        for table in "versions", "fingerprints", "datings":
            self._database.run(f"DELETE FROM {table} WHERE document = ?", id)
        self._text.cache_clear()

    def erase_words(self, id: str, places: Mapping[int, Sequence[Span]], words: Sequence[str]) -> None:
        """Overwrite those spans of each version with blanks, and those words in its details."""
        texts = {n: blanked_text(text, places.get(n, ())) for n, text in self.stored_texts(id).items()}
        with self.changing(id):
            self._database.run("DELETE FROM fingerprints WHERE document = ?", id)
            for version, text in texts.items():
                if (source := self._column("source", id, version)) == version:
                    document = blanked(self.stored(id, version), places.get(version, ()), words)
                    columns = self._source_columns(Record.of(document))
                else:
                    columns = self._corrected_columns(id, text, texts[source])
                assignments = ", ".join(f"{name} = ?" for name in columns)
                sql = f"UPDATE versions SET {assignments} WHERE document = ? AND version = ?"
                self._database.run(sql, *columns.values(), id, version)
            self._text.cache_clear()

    @contextmanager
    def changing(self, id: str) -> Iterator[None]:
        """Log what the block does to a document, for the indexes to follow, and update `state`."""
        state_of_others = int(self.state, 16) ^ self._hash(id)
        yield
        self._database.run("UPDATE documents SET change = ? WHERE id = ?", self._next_change(), id)
        state = state_of_others ^ self._hash(id)
        self._database.run("INSERT OR REPLACE INTO facts VALUES ('state', ?)", f"{state:x}")

    def damaged(self) -> Iterator[tuple[str, int]]:
        """Yield the id and number of each version that no longer matches its digest."""
        sql = """SELECT document, version, digest, CAST(text AS BLOB), CAST(details AS BLOB), boxes, patches
            FROM versions WHERE rowid = ?"""
        rowids = range(1, (self._database.value("SELECT MAX(rowid) FROM versions") or 0) + 1)
        for row in filter(None, (self._database.row(sql, rowid) for rowid in rowids)):
            id, version, checksum, text, details, boxes, edits = row
            try:
                whole = self._read(id, version, checksum) if edits else text.decode()
                if checksum != digest(id, whole, (details or b"").decode(), boxes):
                    yield id, version
            except (ValueError, TypeError, zlib.error):
                yield id, version

    def _column(self, name: str, id: str, version: int) -> Any:
        sql = f"SELECT {name} FROM versions WHERE document = ? AND version = ?"
        return self._database.value(sql, id, version)

    def _read(self, id: str, version: int, checksum: bytes) -> str:
        """Read a stored text. The checksum is only a part of the cache's key, which an erasure so changes."""
        sql = "SELECT text, source, patches FROM versions WHERE document = ? AND version = ?"
        if not (row := self._database.row(sql, id, version)):
            raise ArchiveError(f'"{id}" was deleted while it was being read. Try again.')
        text, source, edits = row
        return patched(self.stored_text(id, source), json.loads(edits)) if edits else text

    def _source(self, id: str, version: int, boxes: bool) -> Document:
        source = self._column("source", id, version)
        text, columns = self.stored_text(id, source), "details, boxes" if boxes else "details"
        sql = f"SELECT {columns} FROM versions WHERE document = ? AND version = ?"
        (row,) = self._database.rows(sql, id, source)
        return to_document(id, source, text, *row)

    def _corrected(self, source: Document, text: Callable[[str, int], str], version: int) -> Document:
        """Return a corrected version, with the layout of its source and the disputes that are still open."""
        document = with_text(source, text(source.id, version), version)
        settled = set(self.confirmed(source.id, version))
        return replace(document, disputes=tuple(one for one in document.disputes if one[:2] not in settled))

    def _source_columns(self, record: Record) -> dict[str, Any]:
        self._add_fingerprint(record.id, record.text)
        return {name: getattr(record, name) for name in ("digest", "details", "text", "boxes")}

    def _corrected_columns(self, id: str, text: str, source: str) -> dict[str, Any]:
        """Make the columns that store a corrected text. Of a long one, only the changes are stored."""
        if len(text) >= LONG:
            return {"digest": digest(id, text), "text": "", "patches": json.dumps(patches(source, text))}
        self._add_fingerprint(id, text)
        return {"digest": digest(id, text), "text": text, "patches": None}

    def _add_fingerprint(self, id: str, text: str) -> None:
        self._database.run("INSERT OR IGNORE INTO fingerprints VALUES (?, ?)", fingerprint(text), id)

    def _append(self, id: str, columns: dict[str, Any]) -> Head:
        """Store a document's next version, which is its own source unless the columns name another."""
        old = self.head(id)
        # An old citation must never name another text, so an erased document's numbers are not used again.
        last = old.version if old else self._database.value("SELECT version FROM erased WHERE id = ?", id)
        version = (last or 0) + 1
        columns = {"document": id, "version": version, "source": version} | columns
        with self.changing(id):
            sql = f"INSERT INTO versions ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
            self._database.run(sql, *columns.values())
            sql = "INSERT INTO documents VALUES (?1, ?2, 0, 0) ON CONFLICT (id) DO UPDATE SET version = ?2"
            self._database.run(sql, id, version)
        return self.require(id)

    def _next_change(self) -> int:
        return self._database.run("INSERT INTO changes (token) VALUES (?)", os.urandom(8))

    def _hash(self, id: str) -> int:
        """Return a hash of what can be searched of a document. `state` is the exclusive or of these."""
        if not (head := self.head(id)) or head.withdrawn:
            return 0
        hashed = int.from_bytes(self.digest(id, head.source))
        if date := self.staff_date(id):
            hashed ^= int(key(id, date)[:32], 16)
        if head.version != head.source and self.text(id, head.version) != self.text(id, head.source):
            hashed ^= int.from_bytes(self.digest(id, head.version))
        if masks := self.masks(id, head.source):
            hashed ^= int(key(id, json.dumps(masks)), 16)
        return hashed
