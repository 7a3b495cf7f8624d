"""A question as weighted words, and what every retriever needs to search for it."""

import math
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from functools import cache, cached_property
from typing import TypeVar

import numpy as np

from reticent.index.index import Index, Ranking
from reticent.models.embedder import load_embedder
from reticent.query.question import ParsedQuestion
from reticent.records.evidence import Filters
from reticent.runtime.cores import cores
from reticent.settings import Settings
from reticent.text.terms import word_grams

Forms = Mapping[str, Mapping[str, float]]
"""For a word of the question, other forms and how far each stands for it, from 0 to 1.

A form is matched in folded text. A space at its edge is a word's edge: `" thaler "` is a whole word,
`" thal"` the start of one.
"""

_LONG = 6
_COMMON = 0.05
"""A word that occurs more often than this per passage tells too little to be worth expanding."""
_VERY_FREQUENT = 5000
"""A word that occurs more often than this has hundreds of near spellings, and is found without them."""
_LANGUAGES = 4

T = TypeVar("T")


class Query:
    """A question, an index and the filters on it, with the look-ups that several retrievers share.

    Searches run in background threads, so the methods that start one return a future.
    """

    def __init__(self, question: ParsedQuestion, index: Index, settings: Settings, filters: Filters) -> None:
        self.question, self.index, self.settings, self.filters = question, index, settings, filters
        self.words = question.words
        self.grams = plain_grams(self.words)
        self.frequencies = {word: index.word_frequency(word) for word in self.words}
        self.weights = {word: idf(count, index.size) for word, count in self.frequencies.items()}
        most = _COMMON * index.size + 2
        self.informative = [word for word, count in self.frequencies.items() if count <= most]
        """The words that are rare enough to be worth expanding."""
        self.languages = index.searched(filters).languages[:_LANGUAGES]
        """The commonest languages of the documents that are searched."""
        self.depth = settings.retrieval.depth
        self.expansion_depth = max(self.depth // 5, 1)
        """How many passages an expansion's search brings, where a retriever's brings `depth`."""
        self.start_near = cache(lambda word: self.start(self._near, word))
        """Starts the look-up behind `near`, so that it runs while other work is done."""

    def start(self, work: Callable[..., T], *arguments: object) -> Future[T]:
        """Run a function in one of the threads for searches."""
        return cores("search").submit(work, *arguments)

    def near(self, word: str) -> list[tuple[str, int]]:
        """Return the archive's words that are spelt nearly like this one, with their frequencies."""
        return self.start_near(word).result()

    def _near(self, word: str) -> list[tuple[str, int]]:
        if self.frequencies.get(word, 0) > _VERY_FREQUENT:
            return [(word, self.frequencies[word])]
        return self.index.similar_words(word, 2 if len(word) >= _LONG else 1)

    def lexical(self, grams: Mapping[str, float], depth: int) -> Future[Ranking]:
        """Start a BM25 search for weighted character n-grams, which gives the best `depth` passages."""
        return self.start(self.index.lexical, grams, depth, self.filters)

    @cached_property
    def vector(self) -> np.ndarray:
        """The question's embedding."""
        return load_embedder(self.settings.models).questions([self.question.text])[0]

    @cached_property
    def nearest(self) -> Future[Ranking]:
        """The search for the passages whose vectors are nearest to the question's."""
        return self.start(self.index.dense, self.vector, self.depth, self.filters)

    def nearest_within(self, narrower: Filters, depth: int) -> Future[Ranking]:
        """Start a quicker, rougher vector search under narrower filters."""
        self.nearest.result()  # A rough search reuses its pass over the vectors.
        return self.start(lambda: self.index.dense(self.vector, depth, narrower, rough=True))

    def full_match_score(self, grams: Iterable[str]) -> float:
        """Estimate the BM25 score of a passage that holds each n-gram once, by which scores are scaled."""
        return math.fsum(idf(self.index.gram_frequency(gram), self.index.size) for gram in grams) or 1.0


def plain_grams(folded: Iterable[str]) -> dict[str, float]:
    """Return the character n-grams of some folded words, each with a weight of 1."""
    return dict.fromkeys((gram for word in folded for gram in word_grams(word)), 1.0)


def idf(frequency: int, passages: int) -> float:
    """Return the inverse document frequency of a term that occurs so often among so many passages."""
    return math.log(1 + passages / (frequency + 1))
