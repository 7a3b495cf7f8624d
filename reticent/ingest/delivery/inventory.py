"""Lists the files of a delivery in a temporary database, so that memory does not grow with their number."""

import os
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from reticent.ingest.files import File
from reticent.ingest.files.delivered import printable
from reticent.ingest.formats.registry import FileFormat, formats, stem

_MOST_ISSUE_FILES = 500
"""A folder with more manifests or article files than this holds more than one issue."""


class Inventory:
    """Records each file's format, which files were claimed by others, and which ids are taken."""

    def __init__(self) -> None:
        self._roots: dict[File, int] = {}
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            """CREATE TABLE files (real PRIMARY KEY, path, origin, format);
            CREATE TABLE claims (real PRIMARY KEY, owner, failure);
            CREATE TABLE issue_files (folder, real, PRIMARY KEY (folder, real));
            CREATE TABLE ids (origin, id, PRIMARY KEY (origin, id));"""
        )

    def add(self, file: File, format: FileFormat) -> None:
        """List a file to be read. One that is given twice is listed once."""
        origin = self._roots.setdefault(replace(file, path=file.root), len(self._roots))
        row = _real_path(file.path), os.fsencode(file.path), origin, formats().index(format)
        self._database.execute("INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)", row)

    def claim(self, path: Path, owner: File, failure: str | None = None) -> None:
        row = _real_path(path), str(owner), failure
        self._database.execute("INSERT OR IGNORE INTO claims VALUES (?, ?, ?)", row)

    def owner(self, path: Path) -> tuple[str, str | None] | None:
        """Return the name of the file that claimed this path and any failure, or None if none did."""
        query = "SELECT owner, failure FROM claims WHERE real = ?"
        return self._database.execute(query, (_real_path(path),)).fetchone()

    def files(self) -> Iterator[tuple[File, FileFormat]]:
        """Yield the files in the order of their formats, and within a format as they were added."""
        return self._listed("ORDER BY format, rowid")

    def add_issue_file(self, file: File) -> None:
        """Note that a file gave an issue, or some of an issue's articles."""
        row = _real_path(file.path.parent), _real_path(file.path)
        self._database.execute("INSERT OR IGNORE INTO issue_files VALUES (?, ?)", row)

    def issue_folder(self, file: File) -> Path | None:
        """Return the file's folder or the one above it, if an issue has been read from there."""
        count = "SELECT COUNT(*) FROM (SELECT 1 FROM issue_files WHERE folder = ? LIMIT ?)"
        for folder in file.path.parents[:2]:
            (files,) = self._database.execute(count, (_real_path(folder), _MOST_ISSUE_FILES + 1)).fetchone()
            if 0 < files <= _MOST_ISSUE_FILES:
                return folder
        return None

    def issue_files(self, folder: Path) -> Iterator[tuple[File, FileFormat]]:
        condition = "WHERE real IN (SELECT real FROM issue_files WHERE folder = ?)"
        return self._listed(condition, _real_path(folder))

    def _listed(self, condition: str, *values: bytes) -> Iterator[tuple[File, FileFormat]]:
        origins = list(self._roots)
        query = f"SELECT path, origin, format FROM files {condition}"
        for path, origin, format in self._database.execute(query, values):
            yield origins[origin].at(Path(os.fsdecode(path))), formats()[format]

    def id_for(self, file: File) -> str:
        """Return a file's path in the delivery. It keeps its suffixes only if the id is taken without."""
        name = printable(file.path.relative_to(file.root).as_posix())
        row = self._roots[replace(file, path=file.root)], stem(name)
        first = self._database.execute("INSERT OR IGNORE INTO ids VALUES (?, ?)", row).rowcount
        return stem(name) if first else name

    def close(self) -> None:
        self._database.close()


def _real_path(path: Path) -> bytes:
    return os.fsencode(path.resolve())
