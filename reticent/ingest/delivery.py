"""Reads a delivery as it came, and accounts for every file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from reticent.core.documents import Document
from reticent.core.errors import InputError
from reticent.core.settings.ingest import Ingest
from reticent.ingest.tables import read_rows


@dataclass(frozen=True, slots=True)
class Sourced:
    document: Document
    place: str
    path: str


@dataclass(frozen=True, slots=True)
class FileOutcome:
    path: str
    status: Literal["read", "part", "skipped", "failed"]
    reason: str = ""


def read_delivery(paths: Iterable[str | Path], settings: Ingest) -> Iterator[Sourced | FileOutcome]:
    for root in map(Path, paths):
        for path in sorted(root.rglob("*.*")) if root.is_dir() else [root]:
            try:
                if path.suffix == ".txt":
                    yield Sourced(Document(path.stem, path.read_text()), str(path), str(path))
                else:
                    for place, row in read_rows(path, ("id", "text")):
                        known = [
                            row.pop(k, None)
                            for k in ("id", "text", "language", "date", "publication", "title")
                        ]
                        yield Sourced(Document(*known, extra=row), place, str(path))
                yield FileOutcome(str(path), "read")
            except InputError as error:
                yield FileOutcome(str(path), "failed", str(error))


def read_documents(path: str | Path, settings: Ingest) -> Iterator[Document]:
    for item in read_delivery([path], settings):
        if isinstance(item, Sourced):
            yield item.document
        elif item.status == "failed":
            raise InputError(item.reason)
