"""The files of a delivery and what became of them, on disk so that memory does not grow with them."""

import os
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from reticent.ingest.files import File, printable
from reticent.ingest.registry import FileFormat, formats, stem


class Inventory:
    def __init__(self) -> None:
        self._roots: dict[File, int] = {}
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            """CREATE TABLE files (real PRIMARY KEY, path, origin, format);
            CREATE TABLE claims (real PRIMARY KEY, owner, failure);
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
        origins = list(self._roots)
        for path, origin, format in self._database.execute(
            "SELECT path, origin, format FROM files ORDER BY format, rowid"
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
