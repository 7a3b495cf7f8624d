"""Remembers the file that each document last came from, and looks documents up by file, name or text."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reticent.runtime.hashing import key
from reticent.store.database import Database

_MOST_NAMESAKES = 20
"""Thousands of folders may each have a `0001.txt`. A new one is compared with the latest of them."""


class Origin(NamedTuple):
    """The file that a text was read from."""

    name: str
    """The id that the file's path gave the text. If that was taken, its document has another."""
    path: Path | None = None
    """The file's path. It is None for a row of a table, or if an earlier release ingested the document."""
    stamp: str = ""
    """The file's size and time of change when it was read."""

    @classmethod
    def of(cls, name: str, file: str) -> "Origin":
        path = Path(file) if "://" in file else Path(file).resolve()
        return cls(name, path, _stamp(path))

    @property
    def part(self) -> str:
        """The file's name without its suffix, and the page or article within it."""
        return self.name.rpartition("/")[2]

    @property
    def key(self) -> str | None:
        """A hash of the path and the part, by which a removal knows its document's file again."""
        return key(str(self.path), self.part)[:16] if self.path else None

    @property
    def is_still_there(self) -> bool:
        """Whether the file lies unchanged where it was read."""
        return bool(self.path and self.stamp and _stamp(self.path) == self.stamp)


def _stamp(path: Path) -> str:
    with suppress(OSError, ValueError):
        status = path.stat()
        return f"{status.st_size} {status.st_mtime_ns}"
    return ""


class Origins:
    """The store's tables of origins and fingerprints."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, document: str) -> Origin | None:
        row = self._database.row("SELECT name, path, stamp FROM origins WHERE document = ?", document)
        return Origin(row[0], row[1] and Path(os.fsdecode(row[1])), row[2]) if row else None

    def put(self, document: str, origin: Origin) -> None:
        if self.of(document) != origin:
            row = document, origin.name, origin.part, origin.path and os.fsencode(origin.path), origin.stamp
            self._database.run("INSERT OR REPLACE INTO origins VALUES (?, ?, ?, ?, ?)", *row)

    def from_file(self, origin: Origin) -> list[str]:
        """Return the documents that last came from that very part of that very file, latest first."""
        sql = "SELECT document FROM origins WHERE path = ? AND part = ? ORDER BY rowid DESC LIMIT ?"
        return self._database.column(sql, os.fsencode(origin.path or ""), origin.part, _MOST_NAMESAKES)

    def named(self, name: str) -> list[str]:
        """Return the documents that have that id, or whose file would have given them that id."""
        sql = "SELECT document FROM origins WHERE name = ? ORDER BY rowid DESC LIMIT ?"
        own = self._database.column("SELECT id FROM documents WHERE id = ?", name)
        return list(dict.fromkeys(own + self._database.column(sql, name, _MOST_NAMESAKES)))

    def holders(self, content: bytes | None, change: int) -> list[str]:
        """List the documents that have that fingerprint in some version, and are unchanged since `change`."""
        sql = """SELECT document FROM fingerprints JOIN documents ON id = document
            WHERE content = ? AND change <= ? ORDER BY documents.rowid"""
        return self._database.column(sql, content, change)
