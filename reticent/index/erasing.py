"""Erases documents from the store and from every index, whatever settings built it."""

import json
import shutil
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from reticent.core.errors import ArchiveError
from reticent.index.catalogue import FILE, Catalogue
from reticent.index.indexer import discard, index_lock
from reticent.index.publishing import LEXICAL, publish
from reticent.index.vectors import Vectors
from reticent.store.folder import Store


def erase(store: Store, ids: Sequence[str]) -> None:
    """Needs the ingest's lock. They are withdrawn first, so a run that is cut short shows nothing of them."""
    ids = list(dict.fromkeys([*unfinished(store), *ids]))
    store.note("erasing", json.dumps(ids))
    for id in filter(store.versions.head, ids):
        store.set_withdrawn(id, True)
    for folder in filter(Path.is_dir, list(store.folder.glob("indexes/*"))):
        with index_lock(folder):
            if folder.suffix:
                shutil.rmtree(folder, ignore_errors=True)
                continue
            try:
                _erase_from(folder, ids)
            except ArchiveError:
                discard(folder)
    for id in ids:
        store.erase(id)
    store.scrub()
    store.note("erasing", "")


def unfinished(store: Store) -> list[str]:
    return json.loads(store.fact("erasing") or "[]")


def _erase_from(folder: Path, ids: Sequence[str]) -> None:
    if not (folder / FILE).exists():
        return discard(folder)
    catalogue = Catalogue(folder)
    with closing(catalogue.database):
        erased, vectors = catalogue.erase(ids), Vectors(folder, catalogue)
        # tantivy keeps a deleted row's terms until it merges, so the indexes of words are made anew.
        for name in LEXICAL:
            discard(folder / name)
        publish(folder, catalogue, afresh=True)
        for start, end in vectors.stretches():
            if held := [row for rows in erased for row in range(max(rows.start, start), min(rows.stop, end))]:
                content = np.array(vectors.mapped(start, end))
                content[np.array(held) - start] = 0
                vectors.write(start, content)
        for start, end in vectors.blocks():
            if any(rows.start < end and start < rows.stop for rows in erased):
                vectors.compress(start, end)
        catalogue.database.scrub()
