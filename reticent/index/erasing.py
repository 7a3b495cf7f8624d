"""Clears erased words from every index, whatever settings built it, from free pages, and from the caches."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from reticent.index.catalogue import FILE, Catalogue
from reticent.index.indexer import discard, index_lock
from reticent.index.publishing import LEXICAL, publish
from reticent.index.purging import purge
from reticent.index.vectors import Vectors
from reticent.models import cache
from reticent.runtime.errors import ArchiveError
from reticent.runtime.locks import locked
from reticent.store.database import Unwritable, disk_trouble
from reticent.store.folder import Store
from reticent.store.removal import hiding as enforcing
from reticent.store.removal.hiding import unfinished

_log = logging.getLogger(__name__)
_MEGABYTE = 1 << 20


@contextmanager
def erased_afterwards(store: Store) -> Iterator[None]:
    """Wait for any ingest, run the block, and clear the words that it erased from the disk."""
    with locked(store.folder / "ingest.lock", "an ingest into this archive"):
        yield
        erase(store)


def erase(store: Store) -> None:
    """Needs the ingest's lock. The words are hidden already, so a run that is cut short shows none."""
    if not (ids := unfinished(store)):
        return
    try:
        with store.removing():
            # An earlier release left the document of an unfinished deletion in the store.
            for id in ids:
                if deletion := next((one for one in store.removals.hiding(id) if one.erases), None):
                    enforcing.hide(store, deletion, id)
        _erase(store, ids)
    except (Unwritable, OSError) as error:
        raise ArchiveError(
            f"The words are hidden, but not yet erased from the disk. {str(error).rstrip('.')}. "
            "`reticent check` also finishes this."
        ) from error


def _erase(store: Store, ids: Sequence[str]) -> None:
    folders = [path for path in store.folder.glob("indexes/*") if path.is_dir()]
    for folder in folders:
        _check_room(
            folder, [folder / FILE] * 2 + [path for name in LEXICAL for path in folder.glob(f"{name}/*")]
        )
    _check_room(store.folder, [store.database.path] * 2)
    for folder in folders:
        try:
            if folder.suffix or not (folder / FILE).exists():
                with index_lock(folder):
                    shutil.rmtree(folder, ignore_errors=True)
            else:
                _erase_from(folder, store, ids)
        except Unwritable:
            raise
        except ArchiveError as error:
            _check_room(folder, [])
            _log.warning("The index in %s is damaged, and will be built again: %s", folder, error)
            with index_lock(folder):
                discard(folder)
    cache.clear()
    store.database.scrub()
    store.database.run("DELETE FROM erasing")


def _check_room(folder: Path, files: Sequence[Path]) -> None:
    """Each of those files is written anew before the old one goes."""
    needed = _MEGABYTE + sum(path.stat().st_size for path in files if path.is_file())
    if (free := shutil.disk_usage(folder).free) < needed:
        raise disk_trouble(
            folder, f"{needed / _MEGABYTE:,.1f} MB are needed, and {free / _MEGABYTE:,.1f} are free"
        )


def _erase_from(folder: Path, store: Store, ids: Sequence[str]) -> None:
    """Holds the index's lock only for moments, so that readers go on."""
    catalogue = Catalogue(folder)
    with closing(catalogue.database):
        with index_lock(folder):
            publish(folder, catalogue)
            change, heads = catalogue.mark("written").change, filter(None, map(store.versions.head, ids))
            followed = [head.id for head in heads if head.change <= change]
            _zero(Vectors(folder, catalogue), catalogue.erase(ids, followed))
        purge(folder, catalogue, ids)
        catalogue.database.scrub()


def _zero(vectors: Vectors, erased: Sequence[range]) -> None:
    rows = np.array([row for own in erased for row in own], np.int64)
    for start, end in vectors.stretches():
        if len(held := rows[(start <= rows) & (rows < end)]):
            content = np.array(vectors.mapped(start, end))
            content[held - start] = 0
            vectors.write(start, content)
    for start, end in vectors.blocks():
        if ((start <= rows) & (rows < end)).any():
            vectors.compress(start, end)
