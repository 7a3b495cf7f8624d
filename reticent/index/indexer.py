"""Brings an index up to date with the store, a batch at a time.

Every step can be repeated, and is done by whoever next needs it, so a killed process leaves nothing to undo.
"""

import shutil
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, groupby
from pathlib import Path

from reticent.index import lexical
from reticent.index.analysis import analyse, embed
from reticent.index.catalogue import Analysis, Catalogue
from reticent.index.publishing import LEXICAL, compact_vocabulary, publish
from reticent.index.recipes import recipe_for
from reticent.index.sections import Section, sections
from reticent.index.vectors import Vectors
from reticent.records.documents import Document
from reticent.runtime.cluster import spread
from reticent.runtime.files import write_atomically
from reticent.runtime.locks import locked
from reticent.runtime.progress import progress
from reticent.settings import Settings
from reticent.store.folder import Store
from reticent.store.intake.batches import BATCH_CHARACTERS, BATCH_DOCUMENTS

_CHARACTERS_A_TASK = 200_000
_PASSAGES_A_TASK = 256
_DEAD_SHARE = 0.05
_IDLE_SECONDS = 0.1


@contextmanager
def index_lock(folder: Path) -> Iterator[None]:
    """Keep other threads and processes from writing to the index in that folder."""
    folder.parent.mkdir(exist_ok=True)
    with locked(folder.with_suffix(".lock").resolve(), "other work on the index"):
        yield


def discard(folder: Path) -> None:
    """Remove an index's folder. It is renamed first, so that a kill cannot leave half an index."""
    aside = folder.with_suffix(".discarded")
    shutil.rmtree(aside, ignore_errors=True)
    if folder.exists():
        shutil.rmtree(folder.rename(aside))


class Indexer:
    """Writes the index for these settings. Making one creates the index's folder if it is missing."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self.folder, self._settings, text, _ = recipe_for(store.folder, settings)
        if not (recipe := self.folder / "recipe.json").exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            write_atomically(recipe, text)
        self.catalogue = Catalogue(self.folder)
        self.vectors = Vectors(self.folder, self.catalogue)

    @property
    def is_foreign(self) -> bool:
        """Whether the index follows another history than the store's, as after a backup was restored."""
        mark = self.catalogue.mark("written")
        return mark.token != self._store.token(mark.change)

    @property
    def unembedded(self) -> int:
        """The number of passages that lack a vector, or 0 if these settings use no vectors."""
        wanted = self.catalogue.mark("published").passages if self._settings.retrieval.dense else 0
        return max(wanted - self.vectors.shape()[0], 0)

    def failures(self) -> dict[str, str]:
        """Return, for each document that could not be indexed, a message that says why."""
        remedy = "Split or mend its text, and ingest it again."
        failures = self.catalogue.failures().items()
        return {id: f'"{id}" is stored, but could not be indexed ({why}). {remedy}' for id, why in failures}

    def index_words(self, scheduler: str | None = None, advance: Callable[[int], None] | None = None) -> None:
        """Make all that the store holds now searchable by words. `advance` is told of finished documents."""
        goal = self._store.change
        while (start := self.catalogue.mark("written").change) < goal:
            removed = self._store.last_withdrawal
            change, ids, fresh, kept = self._batch(start, goal)
            analyses: list[list[Analysis] | str] = []
            for analysed in spread(partial(analyse, self._settings), _tasks(fresh), scheduler, threads=2):
                done = fresh[len(analyses) : len(analyses) + len(analysed)]
                if advance:
                    advance(sum(not section.start for section in done))
                analyses += analysed
            with index_lock(self.folder):
                publish(self.folder, self.catalogue)
                # Words that were erased meanwhile must not be written.
                if (self.catalogue.mark("written").change, self._store.last_withdrawal) == (start, removed):
                    new = zip(fresh, analyses, strict=True)
                    self.catalogue.write(change, self._store.token(change), ids, new, kept)
                    publish(self.folder, self.catalogue)
        all_exist = all(lexical.exists(self.folder / name) for name in LEXICAL)
        if self.catalogue.mark("published").change < goal or not all_exist:
            with index_lock(self.folder):
                publish(self.folder, self.catalogue)

    def embed(self, scheduler: str | None = None) -> None:
        """Embed every passage that waits, and compress each block as it fills."""
        self.compress()
        while waiting := self.unembedded:
            with progress("Embedding passages", waiting) as advance:
                for done in self._embedding(scheduler):
                    advance(done)

    @contextmanager
    def embedding_meanwhile(self, scheduler: str | None) -> Iterator[None]:
        """Embed in the background, on the cores that reading and cutting leave idle."""
        stop = threading.Event()

        def follow() -> None:
            while not stop.wait(_IDLE_SECONDS):
                for _ in self._embedding(scheduler, stop):
                    pass

        with ThreadPoolExecutor(1) as background:
            following = background.submit(follow)
            try:
                yield
            finally:
                stop.set()
            following.result()

    def embed_again(self, stretches: Iterable[tuple[int, int]]) -> None:
        """Embed those stretches of passage ids anew, in the place of damaged vectors."""
        for start, end in stretches:
            vectors = embed(self._settings, self._texts(start, end))
            with index_lock(self.folder):
                self.vectors.write(start, vectors)

    def compress(self) -> None:
        """Compress each block of vectors that is full."""
        while self.vectors.next_block(self._settings.index.block):
            with index_lock(self.folder):
                if block := self.vectors.next_block(self._settings.index.block):
                    self.vectors.compress(*block)

    def tidy(self) -> None:
        """Rebuild or compact the lexical indexes if they have become wasteful.

        tantivy counts deleted rows in its statistics. Waiting until they are many keeps the cost linear.
        """
        mark = self.catalogue.mark("published")
        if mark.dead > _DEAD_SHARE * mark.passages:
            self.rebuild_lexical()
        with index_lock(self.folder):
            compact_vocabulary(self.folder, self.catalogue)

    def rebuild_lexical(self) -> None:
        with index_lock(self.folder):
            for name in LEXICAL:
                if not lexical.is_sound(self.folder / name):
                    discard(self.folder / name)
            publish(self.folder, self.catalogue, afresh=True)

    def _batch(self, start: int, goal: int) -> tuple[int, list[str], list[Section], dict[int, Section]]:
        """Return the next batch: its last change, documents, sections to index, and sections that stay."""
        change, ids, fresh, kept, size = goal, [], [], {}, 0
        for head in self._store.versions.changed_since(start, BATCH_DOCUMENTS):
            change = head.change
            ids.append(head.id)
            if not head.withdrawn:
                document = self._store.versions.document(head.id, head.version)
                known = self.catalogue.sections_of(head.id) if head.version > 1 else {}
                for section in sections(document):
                    if entries := known.get(section.digest or b""):
                        kept[entries.pop()] = section
                    else:
                        fresh.append(section)
                if (size := size + len(document.text)) >= BATCH_CHARACTERS:
                    break
        return change, ids, fresh, kept

    def _embedding(self, scheduler: str | None, stop: threading.Event | None = None) -> Iterator[int]:
        """Embed the passages that wait now. Yields the number in each step, once it is on disk."""
        start = self.vectors.shape()[0]
        end = min(start + self.unembedded, self.catalogue.mark("published").passages)

        def tasks(starts: range) -> Iterator[list[str | None]]:
            for first in starts:
                if stop and stop.is_set():
                    return
                yield self._texts(first, min(first + _PASSAGES_A_TASK, end))

        if start >= end:
            return
        # With two tasks under way, one is tokenised or written while the other keeps the cores busy.
        texts = tasks(range(start, end, _PASSAGES_A_TASK))
        for vectors in spread(partial(embed, self._settings), texts, scheduler, threads=2):
            with index_lock(self.folder):
                # Another process may have done some of these meanwhile.
                done = self.vectors.shape()[0] - start
                if done < len(vectors):
                    self.vectors.write(start + done, vectors[done:])
            self.compress()
            start += len(vectors)
            yield len(vectors)

    def _texts(self, start: int, end: int) -> list[str | None]:
        """List the text to embed for each passage id in that range, or None if it is no longer searched."""
        if (size := self._settings.passages.per_vector) > 1:
            return self.catalogue.grouped_texts(start, end, size)
        rows = self.catalogue.walk(self.catalogue.mark("published"), start, end)
        texts = {id: passage.text for id, passage in rows}
        return [texts.get(id) for id in range(start, end)]


def _tasks(fresh: list[Section]) -> Iterator[list[Document]]:
    """Divide sections into tasks of about equal work."""
    sizes = accumulate(len(section.document.text) + 500 for section in fresh)
    for _, task in groupby(zip(fresh, sizes, strict=True), lambda pair: pair[1] // _CHARACTERS_A_TASK):
        yield [section.document for section, _ in task]
