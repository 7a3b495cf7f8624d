"""Brings an index up to date with the store, a batch at a time.

Every step can be repeated, and is done by whoever next needs it, so a killed process leaves nothing to undo.
"""

import hashlib
import logging
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from reticent.core.documents import Document, Passage
from reticent.core.progress import progress
from reticent.core.settings import Settings
from reticent.indexing.analysis import analyse, embed, vocabulary
from reticent.indexing.cluster import spread
from reticent.models.embedder import load_embedder
from reticent.retrieval import lexical
from reticent.retrieval.catalogue import Analysis, Catalogue, Mark
from reticent.retrieval.vectors import Vectors
from reticent.store.folder import Store
from reticent.store.locks import locked
from reticent.text.terms import grams, indexed_text

_log = logging.getLogger(__name__)

_FORMAT = 1
"""Raise it when cutting, terms or the index's files change: archives then build their indexes again."""
BATCH_CHARACTERS = 3_000_000
BATCH_DOCUMENTS = 2000
_DOCUMENTS_A_TASK = 100
_PASSAGES_A_TASK = 256
_SMALL = 2000
"""An index of up to this many passages is rebuilt after every deletion, which takes under a second."""
_DEAD_SHARE = 0.05
LEXICAL = "passages", "documents", "vocabulary"


def index_folder(store: Store, settings: Settings) -> Path:
    recipe = f"{_FORMAT} {settings.fingerprint('passages')} {load_embedder(settings.models).identity}"
    return store.folder / "indexes" / hashlib.sha256(recipe.encode()).hexdigest()[:16]


def index_lock(folder: Path) -> AbstractContextManager[None]:
    folder.parent.mkdir(exist_ok=True)
    return locked(folder.with_suffix(".lock"), "another process's work on the index")


def discard(folder: Path) -> None:
    """Renamed first, so that a kill cannot leave half an index under its own name."""
    aside = folder.with_suffix(".discarded")
    shutil.rmtree(aside, ignore_errors=True)
    if folder.exists():
        shutil.rmtree(folder.rename(aside))


class Indexer:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self.folder = index_folder(store, settings)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.catalogue = Catalogue(self.folder)
        self.vectors = Vectors(self.folder, self.catalogue)

    @property
    def is_foreign(self) -> bool:
        """Whether it follows another history than the store's, as after the store alone was restored."""
        mark = self.catalogue.mark("written")
        return mark.token != self._store.token(mark.change)

    @property
    def unembedded(self) -> int:
        """Ids without a vector, where these settings need vectors."""
        wanted = self.catalogue.mark("published").passages if self._settings.retrieval.dense else 0
        return max(wanted - self.vectors.shape()[0], 0)

    def index_words(self, scheduler: str | None = None, advance: Callable[[int], None] | None = None) -> None:
        """Make what the store holds now searchable by words."""
        goal = self._store.change
        while (start := self.catalogue.mark("written").change) < goal:
            change, ids, documents = self._batch(start)
            tasks = [
                documents[at : at + _DOCUMENTS_A_TASK] for at in range(0, len(documents), _DOCUMENTS_A_TASK)
            ]
            analyses: list[Analysis] = []
            words: Counter[str] = Counter()
            for analysed, counts in spread(partial(analyse, self._settings), tasks, scheduler):
                analyses += analysed
                words.update(counts)
                if advance:
                    advance(len(analysed))
            with index_lock(self.folder):
                self._publish()
                if self.catalogue.mark("written").change == start:
                    words.subtract(
                        vocabulary(self._store.versions.text(*old) for old in self.catalogue.living(ids))
                    )
                    new = zip(documents, analyses, strict=True)
                    self.catalogue.write(change, self._store.token(change), ids, new, words)
                    self._publish()
        if self.catalogue.mark("published").change < goal or not (self.folder / LEXICAL[-1]).is_dir():
            with index_lock(self.folder):
                self._publish()

    def embed(self, scheduler: str | None = None) -> None:
        """Embed every passage that waits, and compress each block as it fills."""
        self._compress()
        while waiting := self.unembedded:
            first = self.vectors.shape()[0]
            starts = range(first, first + waiting, _PASSAGES_A_TASK)
            texts = (self._texts(start, min(start + _PASSAGES_A_TASK, starts.stop)) for start in starts)
            with progress("Embedding passages", waiting) as advance:
                for start, vectors in zip(
                    starts, spread(partial(embed, self._settings), texts, scheduler), strict=True
                ):
                    with index_lock(self.folder):
                        # Another process may have done some of these meanwhile.
                        done = self.vectors.shape()[0] - start
                        if done < len(vectors):
                            self.vectors.write(start + done, vectors[done:])
                    self._compress()
                    advance(len(vectors))

    def embed_again(self, start: int, end: int) -> None:
        vectors = embed(self._settings, self._texts(start, end))
        with index_lock(self.folder):
            self.vectors.write(start, vectors)

    def forget_the_deleted(self) -> None:
        """tantivy counts deleted rows in its statistics. Waiting until they are many keeps costs linear."""
        mark = self.catalogue.mark("published")
        if mark.dead > _DEAD_SHARE * mark.passages:
            self.rebuild_lexical()

    def rebuild_lexical(self) -> None:
        with index_lock(self.folder):
            for name in LEXICAL:
                if not lexical.is_sound(self.folder / name):
                    discard(self.folder / name)
            self._publish(afresh=True)

    def _batch(self, start: int) -> tuple[int, list[str], list[Document]]:
        """The change that the next batch reaches, the ids that it touches, and the documents to index."""
        change, ids, documents, size = start, [], [], 0
        for head in self._store.versions.changed_since(start, BATCH_DOCUMENTS):
            change = head.change
            ids.append(head.id)
            if not head.withdrawn:
                documents.append(self._store.versions.document(head.id, head.version, boxes=False))
                if (size := size + len(documents[-1].text)) >= BATCH_CHARACTERS:
                    break
        return change, ids, documents

    def _publish(self, *, afresh: bool = False) -> None:
        """Give the lexical indexes what the catalogue has and they lack."""
        old, new = self.catalogue.mark("published"), self.catalogue.mark("written")
        afresh = afresh or (new.dead > 0 and new.passages - new.dead <= _SMALL)
        words = range(0 if afresh else old.words, new.words)
        if afresh:
            old, new = Mark(), new._replace(dead=0)
        deaths = [] if afresh else self.catalogue.deaths(old.change, new.change)
        passages = (
            lexical.Row(id, grams(indexed_text(passage)), passage)
            for id, _, passage in self.catalogue.walk(new, old.passages)
        )
        dead_passages = [id for _, first, count in deaths for id in range(first, first + count)]
        lexical.write(self.folder / "passages", passages, dead_passages, afresh=afresh)
        lexical.write(
            self.folder / "documents", self._whole(new, old.entries), [id for id, *_ in deaths], afresh=afresh
        )
        spellings = (
            lexical.Row(id, [word]) for id, word in self.catalogue.spellings(words.start, words.stop)
        )
        lexical.write(self.folder / "vocabulary", spellings, [], afresh=afresh)
        if new != self.catalogue.mark("published"):
            with self.catalogue.database.transaction():
                self.catalogue.set_mark("written", new)
                self.catalogue.set_mark("published", new)

    def _whole(self, mark: Mark, start: int) -> Iterator[lexical.Row]:
        for id, name, version in self.catalogue.entries(mark, start):
            document = self._store.versions.document(name, version, boxes=False)
            about = document.language, document.date, document.publication, document.title
            whole = Passage(name, version, 0, len(document.text), document.text, *about)
            yield lexical.Row(id, grams(indexed_text(whole)), whole)

    def _texts(self, start: int, end: int) -> list[str | None]:
        texts = {
            row.id: row.passage.text
            for row in self.catalogue.walk(self.catalogue.mark("published"), start, end)
        }
        return [texts.get(id) for id in range(start, end)]

    def _compress(self) -> None:
        while self.vectors.next_block(self._settings.index.block):
            with index_lock(self.folder):
                if block := self.vectors.next_block(self._settings.index.block):
                    self.vectors.compress(*block)
