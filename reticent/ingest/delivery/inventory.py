"""The files of a delivery and what became of them, on disk so that memory does not grow with them."""

import os
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from reticent.ingest.files.delivered import File, printable
from reticent.ingest.formats.registry import FileFormat, formats, stem

_MOST_COVERS = 500
"""A folder with more is no issue's own."""


class Inventory:
    def __init__(self) -> None:
        self._roots: dict[File, int] = {}
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            """CREATE TABLE files (real PRIMARY KEY, path, origin, format);
            CREATE TABLE claims (real PRIMARY KEY, owner, failure);
            CREATE TABLE covers (folder, real, PRIMARY KEY (folder, real));
            CREATE TABLE ids (origin, id, PRIMARY KEY (origin, id));"""
        )

    def add(self, file: File, format: FileFormat) -> None:
        """A file that is given twice counts once."""
        origin = self._roots.setdefault(replace(file, path=file.root), len(self._roots))
        row = _key(file.path), os.fsencode(file.path), origin, formats().index(format)
        self._database.execute("INSERT OR IGNORE INTO files VALUES (?, ?, ?, ?)", row)

    def claim(self, path: Path, owner: File, failure: str | None = None) -> None:
        self._database.execute(
            "INSERT OR IGNORE INTO claims VALUES (?, ?, ?)", (_key(path), str(owner), failure)
        )

    def owner(self, path: Path) -> tuple[str, str | None] | None:
        query = "SELECT owner, failure FROM claims WHERE real = ?"
        return self._database.execute(query, (_key(path),)).fetchone()

    def files(self) -> Iterator[tuple[File, FileFormat]]:
        return self._listed("ORDER BY format, rowid")

    def cover(self, file: File) -> None:
        """Notes a file that gave an issue, or some of its articles."""
        self._database.execute(
            "INSERT OR IGNORE INTO covers VALUES (?, ?)", (_key(file.path.parent), _key(file.path))
        )

    def covered(self, file: File) -> Path | None:
        """The folder of the issue that a file lies in, if it lies in one."""
        count = "SELECT COUNT(*) FROM (SELECT 1 FROM covers WHERE folder = ? LIMIT ?)"
        for folder in file.path.parents[:2]:
            if (
                0
                < self._database.execute(count, (_key(folder), _MOST_COVERS + 1)).fetchone()[0]
                <= _MOST_COVERS
            ):
                return folder
        return None

    def covering(self, folder: Path) -> Iterator[tuple[File, FileFormat]]:
        return self._listed("WHERE real IN (SELECT real FROM covers WHERE folder = ?)", _key(folder))

    def _listed(self, condition: str, *values: bytes) -> Iterator[tuple[File, FileFormat]]:
        origins = list(self._roots)
        for path, origin, format in self._database.execute(
            f"SELECT path, origin, format FROM files {condition}", values
        ):
            yield origins[origin].at(Path(os.fsdecode(path))), formats()[format]

    def id_for(self, file: File) -> str:
        """The path within the delivery. Suffixes stay only where they tell two files apart."""
        name = printable(file.path.relative_to(file.root).as_posix())
        row = self._roots[replace(file, path=file.root)], stem(name)
        first = self._database.execute("INSERT OR IGNORE INTO ids VALUES (?, ?)", row).rowcount
        return stem(name) if first else name

    def close(self) -> None:
        self._database.close()


def _key(path: Path) -> bytes:
    return os.fsencode(path.resolve())
