"""An archive's passages, lexical indexes and vectors, as they stood at one moment."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from rank_bm25 import BM25Okapi

from reticent.index import filtering
from reticent.index.browsing import Browsing
from reticent.index.catalogue import LONGEST_WORD, STORY_OF_PASSAGE, Catalogue
from reticent.index.dense import Dense
from reticent.index.lexical import Lexical
from reticent.index.positions import Positions
from reticent.index.vectors import Vectors
from reticent.models.embedder import load_embedder
from reticent.records.citations import Citation
from reticent.records.documents import Document, Passage
from reticent.records.evidence import Filters, Searched
from reticent.settings import Settings
from reticent.store.database import IN_LIST, listed
from reticent.store.folder import Store
from reticent.text.disputed_words import disputed_words
from reticent.text.running_text import goes_on
from reticent.text.terms import plain_words

Ranking = list[tuple[int, float]]
"""Passage ids with their scores, best first. Equal scores are in order of document id and offset."""
_MOST_EDITS = 2


class Index:
    """All that retrieval asks of an index. It never changes once made, and threads may share it."""

    def __init__(self, folder: Path, catalogue: Catalogue, store: Store, settings: Settings) -> None:
        self.mark = catalogue.mark("published")
        self._catalogue = catalogue
        self._store = store
        self._settings = settings
        self._passages, self._stories, self._vocabulary = (
            Lexical(folder / name) for name in ("passages", "stories", "vocabulary")
        )
        self.positions = Positions(folder / "positions", catalogue, self.mark)
        self.browsing = Browsing(catalogue, self.mark, store)
        self._dense = Dense(Vectors(folder, catalogue), self.mark.passages, settings.index.spare)
        self._selection = filtering.Entries(catalogue, self.mark)
        self._allowed = lru_cache(16)(self._selection.allowed)
        self._searched = lru_cache(16)(self._selection.searched)
        self.size = int(np.count_nonzero(self._allowed(None)))
        self.embedded = self._dense.rows

    @property
    def is_whole(self) -> bool:
        """Whether the lexical indexes hold as many rows as the catalogue."""
        documents = self.mark.entries - len(self._catalogue.deaths(0, self.mark.change))
        stories = self._catalogue.database.value(
            f"SELECT COUNT(*) FROM stories JOIN entries ON entries.id = entry WHERE {self.mark.alive}"
        )
        sizes = self._passages.size, self._stories.size, self.positions.size, self._vocabulary.size
        return sizes == (self.size, stories, documents, self.mark.words)

    def checked(self, filters: Filters | None) -> Filters | None:
        """Return the filters validated, with each publication named as the index has it.

        The result is None if they are empty.
        """
        if not (filters := filtering.checked(filters)):
            return None
        return replace(filters, publications=tuple(map(self._catalogue.publication, filters.publications)))

    def lexical(self, terms: Mapping[str, float], n: int, filters: Filters | None = None) -> Ranking:
        """Return the `n` best passages by BM25 over their character grams.

        Every term counts by its weight.
        """
        found = self._passages.best(_positive(terms), n, self.checked(filters), self._settings.index.postings)
        # An ingest may have committed more since this index's moment.
        return self._ranked([row for row in found if row[0] < self.mark.passages], n)

    def lexical_scores(self, terms: Mapping[str, float], ids: Iterable[int]) -> np.ndarray:
        """Return the scores that `lexical` would give those passages."""
        return self._passages.scores(_positive(terms), list(map(int, ids)))

    def stories(
        self, terms: Mapping[str, float], n: int, filters: Filters | None = None
    ) -> list[tuple[range, float]]:
        """Return the `n` best stories by BM25 over their grams.

        A story is given as the ids of its passages.
        """
        found = self._stories.best(_positive(terms), n, self.checked(filters), self._settings.index.postings)
        best = self._ranked([row for row in found if row[0] < self.mark.passages], n)
        sql = f"SELECT id, size FROM stories WHERE id {IN_LIST}"
        sizes = dict(self._catalogue.database.rows(sql, listed(dict(best))))
        return [(range(id, id + sizes[id]), score) for id, score in best]

    def story_scores(self, terms: Mapping[str, float], passages: Sequence[int]) -> np.ndarray:
        """Return, for each passage, the score of its story."""
        sql = f"SELECT id, {STORY_OF_PASSAGE} FROM passages WHERE id {IN_LIST}"
        stories = dict(self._catalogue.database.rows(sql, listed(passages)))
        distinct = list(set(stories.values()))
        scores = dict(zip(distinct, self._stories.scores(_positive(terms), distinct), strict=True))
        return np.array([scores[stories[id]] for id in passages])

    def headlined(self, citation: Citation) -> Citation:
        """Give a citation the headline of the story in which it starts, if its version is current."""
        sql = f"""SELECT headline FROM entries JOIN stories ON entry = entries.id WHERE document = ?1
            AND version = ?2 AND shift + opens <= ?3 AND ?3 < shift + closes AND {self.mark.alive}"""
        headline = self._catalogue.database.value(sql, citation.document, citation.version, citation.start)
        return citation if headline is None else replace(citation, title=headline or None)

    def continued(self, passage: Passage, step: int) -> Passage | None:
        """Return the passage in which a story goes on in the next document (`step` 1), or began in the last
        (-1).

        It is None unless both documents are of one issue, and the sentence runs on from the one into the
        other.
        """
        other = self._store.versions.beside(passage.document, step)
        if not (other and passage.date and (ids := self.passages_of([other.id])[other.id])):
            return None
        [edge] = self.passages([ids[0 if step > 0 else -1]])
        if (edge.date, edge.publication) != (passage.date, passage.publication):
            return None
        pair = [self.text(one.document, one.version) for one in (passage, edge)]
        return edge if goes_on(*pair[::step]) else None

    def words(self, words: Sequence[str], n: int, filters: Filters | None = None) -> Ranking:
        """Return the `n` best passages by the baseline, rank-bm25, which is built in memory on first use."""
        ids, score = self._word_scorer
        scores = score(words)
        matching = np.flatnonzero(self._allowed(self.checked(filters))[ids] & (scores != 0))
        best = matching[np.argsort(-scores[matching], kind="stable")[:n]]
        return list(zip(ids[best].tolist(), scores[best].tolist(), strict=True))

    def dense(
        self, vector: np.ndarray, n: int, filters: Filters | None = None, rough: bool = False
    ) -> Ranking:
        """Return the `n` passages nearest to a vector.

        A `rough` search is quicker, and misses more of them.
        """
        return self._ranked(self._dense.best(vector, n, self._allowed(self.checked(filters)), rough), n)

    def vectors(self, ids: Iterable[int]) -> np.ndarray:
        """Return the vectors of those passages. One that is not embedded yet gets zeros."""
        wanted = list(map(int, ids))
        if not self.embedded:
            return np.zeros((len(wanted), load_embedder(self._settings.models).dimensions), np.float32)
        return self._dense.read(wanted)

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        return self._catalogue.passages(ids)

    def passage_ids(self) -> np.ndarray:
        """Return the ids of all passages that are searched."""
        return np.flatnonzero(self._allowed(None))

    def folded(self, ids: Sequence[int]) -> list[str]:
        return self._catalogue.folded(ids)

    def passages_of(self, documents: Iterable[str]) -> dict[str, list[int]]:
        """Return each document's passage ids in the order of its text."""
        found: dict[str, list[int]] = {document: [] for document in documents}
        sql = f"SELECT document, first, count FROM entries WHERE document {IN_LIST} AND {self.mark.alive}"
        for document, first, count in self._catalogue.database.rows(f"{sql} ORDER BY shift", listed(found)):
            found[document] += range(first, first + count)
        return found

    def text(self, document: str, version: int) -> str:
        return self._store.versions.text(document, version)

    def with_disputes(self, passage: Passage) -> Passage:
        """Give a passage the disputed names and numbers in it and in its surroundings."""
        versions, home = self._store.versions, self._settings.server.public_url or ""
        if not versions.has_disputes(passage.document, passage.version):
            return passage
        document = versions.document(passage.document, passage.version, boxes=False)
        return replace(passage, disputes=disputed_words(document, passage.reach, home))

    def gram_frequency(self, gram: str) -> int:
        """Return the number of passages that hold a gram."""
        return min(self._passages.frequency(gram), self.size)

    def word_frequency(self, word: str) -> int:
        """Return how often a folded word occurs in the documents."""
        return self._catalogue.word_frequency(word)

    def known_words(self, words: Iterable[str], beginning: str = "") -> dict[str, int]:
        """Give the frequencies of those words that the documents hold, and of all with that beginning."""
        return self._catalogue.known_words(words, beginning)

    def document_qualities(self) -> dict[str, float]:
        """Return each document's estimated word accuracy, by its id."""
        sql = """SELECT document, SUM(quality) / SUM(count) FROM entries
            WHERE died IS NULL AND count > 0 GROUP BY document"""
        return dict(self._catalogue.database.rows(sql))

    def documents_of(self, entries: Sequence[int]) -> Iterator[Document]:
        """Yield the documents of those entries, without their word boxes."""
        sql = "SELECT document, version FROM entries WHERE id = ?"
        for id in entries:
            yield self._store.versions.document(*self._catalogue.database.row(sql, id), boxes=False)

    def similar_words(self, word: str, max_edits: int) -> list[tuple[str, int]]:
        """Return the archive's words within that many edits (two at most), with their frequencies, commonest
        first.

        The word itself is among them if the archive holds it. In a large vocabulary one edit is the most,
        since a second would cost more than the rest of the search.
        """
        edits = min(max_edits, _MOST_EDITS if self.mark.words <= self._settings.index.vocabulary else 1)
        if len(word) > LONGEST_WORD + edits:
            return []
        return self._catalogue.word_frequencies(self._vocabulary.near(word, edits))

    def searched(self, filters: Filters | None = None) -> Searched:
        """Return what part of the archive those filters leave."""
        filters = self.checked(filters)
        waiting = self._allowed(filters)[self.embedded :].sum() if self._settings.retrieval.dense else 0
        return self._searched(filters, int(waiting))

    @cached_property
    def statistics(self) -> filtering.Statistics:
        return filtering.statistics(self._catalogue, self.mark)

    def _ranked(self, found: Ranking, n: int) -> Ranking:
        """Return the `n` best, with ties put in an order that does not depend on the order of ingest."""
        found.sort(key=lambda row: -row[1])
        found = [row for at, row in enumerate(found) if at < n or row[1] == found[n - 1][1]]
        tied = list({id for pair in itertools.pairwise(found) if pair[0][1] == pair[1][1] for id, _ in pair})
        places = {id: (one.document, one.start) for id, one in zip(tied, self.passages(tied), strict=True)}
        return sorted(found, key=lambda row: (-row[1], places.get(row[0], ("", 0))))[:n]

    @cached_property
    def _word_scorer(self) -> tuple[np.ndarray, Callable[[Sequence[str]], np.ndarray]]:
        rows = sorted(self._catalogue.walk(self.mark), key=lambda row: (row[1].document, row[1].start))
        texts = [plain_words(passage.text) for _, passage in rows]
        score = BM25Okapi(texts).get_scores if any(texts) else lambda words: np.zeros(len(texts))
        return np.array([id for id, _ in rows], np.int64), score


def _positive(terms: Mapping[str, float]) -> dict[str, float]:
    return {term: float(weight) for term, weight in terms.items() if weight > 0}
