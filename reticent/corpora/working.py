"""Builds the archives that experiments search. They are kept in the cache, so that reruns reuse them."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from reticent.archive import Archive
from reticent.index.recipes import INDEX_FORMAT
from reticent.records.documents import Document
from reticent.runtime.errors import InputError
from reticent.runtime.folders import cache_folder
from reticent.settings import Settings


def digest(documents: Iterable[Document]) -> str:
    """Hash all that can affect an answer in these documents, whatever their order."""
    hashed = hashlib.sha256()
    for d in sorted(documents, key=lambda document: document.id):
        fields = [d.id, d.text, d.language, d.date, d.publication, d.title, d.cuts]
        hashed.update(json.dumps([*fields, *(d.stories or ()), *d.disputes]).encode())
    return hashed.hexdigest()[:32]


def working_archive(
    documents: Iterable[Document], settings: Settings, scheduler: str | None = None
) -> Archive:
    """Open an archive of exactly these documents, indexed for these settings. The caller closes it."""
    documents = list(documents)
    folder = cache_folder() / "corpora" / f"{digest(documents)}-{INDEX_FORMAT}"
    return filled_archive(folder, documents, settings, scheduler)


def filled_archive(
    folder: Path, documents: Iterable[Document], settings: Settings | None, scheduler: str | None = None
) -> Archive:
    """Open an archive in `folder`, and add all the documents or fail. The caller closes it."""
    archive = Archive(folder, settings, create=True)
    try:
        if failed := archive.add(documents, scheduler=scheduler).failed:
            raise InputError(f"{len(failed)} documents cannot be indexed. The first: {failed[0].reason}")
    except BaseException:
        archive.close()
        raise
    return archive
