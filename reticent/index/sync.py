"""Decides when an index needs work, and hands out the latest one to search."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from reticent.index.catalogue import FILE, REMEDY
from reticent.index.erasing import erase
from reticent.index.index import Index
from reticent.index.indexer import Indexer, discard, index_lock
from reticent.records.deliveries import FileOutcome, Sourced
from reticent.runtime.cluster import connected
from reticent.runtime.errors import ArchiveError
from reticent.runtime.locks import is_locked
from reticent.runtime.progress import progress
from reticent.settings import Settings
from reticent.store.folder import INGEST_LOCK, Store
from reticent.store.intake.batches import IngestReport, take_in

_log = logging.getLogger(__name__)
_AT_ONCE = 256
"""Up to this many waiting passages are embedded by a search, even if an interrupted ingest left them."""


class IndexSync:
    """Keeps the index for some settings in step with the store. Threads may share it."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._lock = threading.RLock()
        self._indexer: Indexer | None = None
        self._catalogue_inode = 0
        self._index: Index | None = None
        self._told = False

    def ingest(
        self,
        delivery: Iterable[Sourced | FileOutcome],
        scheduler: str | None,
        prefix: str = "",
        replacing: bool = False,
        admit: bool = False,
    ) -> IngestReport:
        """Take a delivery into the store, and index it as it comes. `take_in` explains the options."""
        if scheduler is not None:
            with connected(scheduler):
                pass
        with self._store.ingest_lock():
            indexer = self.indexer()
            self._store.note("ingesting", indexer.folder.name)
            with indexer.embedding_meanwhile(scheduler), progress("Reading documents") as advance:

                def stored(unchanged: int) -> None:
                    advance(unchanged)
                    indexer.index_words(scheduler, advance)

                report = take_in(self._store, delivery, stored, prefix, replacing, admit)
            indexer.tidy()
            if indexer.unembedded > _AT_ONCE:
                _log.info("The archive can now be searched by words. Embeddings follow.")
            indexer.embed(scheduler)
            self._store.note("ingesting", "")
        failures = (FileOutcome(id, "failed", why) for id, why in indexer.failures().items())
        return replace(report, files=(*report.files, *failures))

    @contextmanager
    def adding_versions(self, scheduler: str | None) -> Iterator[None]:
        """Let a block store new versions while no ingest or erasure runs, and then index them."""
        with self._store.ingest_lock():
            yield
            erase(self._store)  # A new version may have shown that an older one holds deleted words.
            indexer = self.indexer()
            with progress("Indexing documents") as advance:
                indexer.index_words(scheduler, advance)
            indexer.tidy()
            indexer.embed(scheduler)

    def index(self, *, complete: bool = False) -> Index:
        """Return the latest index. Unless `complete` is set, a running ingest is left to do its own work."""
        with self._lock:
            indexer = self.indexer()
            self._catch_up(indexer, complete)
            mark, index = indexer.catalogue.mark("published"), self._index
            embedded = min(indexer.vectors.shape()[0], mark.passages)
            if index is None or (index.mark, index.embedded) != (mark, embedded):
                self._index = index = self._open(indexer)
            return index

    def indexer(self) -> Indexer:
        """Return the index's writer, which is made anew if another process has rebuilt the index."""
        with self._lock:
            if self._indexer is None or self._catalogue_inode != _inode(self._indexer):
                self._indexer, self._index = Indexer(self._store, self._settings), None
                if self._indexer.is_foreign:
                    _log.warning("The index belongs to another state of the archive, and is built again.")
                    with index_lock(self._indexer.folder):
                        discard(self._indexer.folder)
                    self._indexer = Indexer(self._store, self._settings)
                self._catalogue_inode = _inode(self._indexer)
            return self._indexer

    def forget(self) -> None:
        """Make the next search open the index's files anew."""
        with self._lock:
            self._indexer = self._index = None

    def close(self) -> None:
        with self._lock:
            if self._indexer:
                self._indexer.catalogue.database.close()
            self._indexer = self._index = None

    def _catch_up(self, indexer: Indexer, complete: bool) -> None:
        """Do the indexing and embedding that no running ingest is about to do. Removals never wait."""
        done, goal = indexer.catalogue.mark("published").change, self._store.change
        if done and done >= goal and not indexer.unembedded:
            return
        ingesting = is_locked(self._store.folder / INGEST_LOCK)
        left_to_ingest = self._store.fact("ingesting") == indexer.folder.name
        if not done and indexer.catalogue.mark("written").change and not ingesting:
            _log.info("The indexes of words are built anew. This happens once, and embeds nothing.")
        elif goal and not done and not left_to_ingest:
            _log.info(
                "The archive has no index for this embedder and these passage settings, so one is built. "
                "If it was ingested with other settings, stop and give the same --config."
            )
        if complete or not (ingesting and done) or done < self._store.last_withdrawal:
            with progress("Indexing documents") as advance:
                indexer.index_words(advance=advance)
        if not left_to_ingest or (indexer.unembedded <= _AT_ONCE and not ingesting):
            indexer.embed()
        elif indexer.unembedded and not self._told:
            self._told = True
            lead = f"{indexer.unembedded:,} passages can so far be found by their words alone."
            if ingesting:
                _log.warning("%s An ingest is embedding them.", lead)
            else:
                _log.warning("%s Run the interrupted ingest again to embed them.", lead)

    def _open(self, indexer: Indexer) -> Index:
        """Open the index without waiting for its lock, unless it then seems damaged."""

        def opened() -> Index:
            index = Index(indexer.folder, indexer.catalogue, self._store, self._settings)
            # Between the two marks a writer is at work, and the counts may differ for a moment.
            if not index.is_whole and index.mark == indexer.catalogue.mark("written"):
                raise ArchiveError(f"{indexer.folder} lacks some of its passages. {REMEDY}")
            return index

        with suppress(ArchiveError):
            return opened()
        # No writer is halfway while the lock is held, so what is wrong now is damage.
        with index_lock(indexer.folder):
            return opened()


def _inode(indexer: Indexer) -> int:
    """Return the catalogue's file number, which changes when the index is rebuilt."""
    path = indexer.folder / FILE
    return path.stat().st_ino if path.exists() else 0
