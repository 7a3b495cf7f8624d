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
_PLENTIFUL = 5000
"""A word that occurs more often than this has hundreds of near spellings, and is found without them."""
_LANGUAGES = 4

T = TypeVar("T")


class Query:
    def __init__(self, question: ParsedQuestion, index: Index, settings: Settings, filters: Filters) -> None:
        self.question, self.index, self.settings, self.filters = question, index, settings, filters
        self.words = question.words
        """Folded, in the question's order."""
        self.grams = plain_grams(self.words)
        self.frequencies = {word: index.word_frequency(word) for word in self.words}
        self.weights = {word: rarity(count, index.size) for word, count in self.frequencies.items()}
        self.telling = [word for word, count in self.frequencies.items() if count <= _COMMON * index.size + 2]
        self.languages = index.searched(filters).languages[:_LANGUAGES]
        """The commonest languages of the documents that are searched."""
        self.depth = settings.retrieval.depth
        self.few = max(self.depth // 5, 1)
        self.look_up = cache(lambda word: self.start(self._near, word))
        """Sets `near` going in the background."""

    def start(self, work: Callable[..., T], *arguments: object) -> Future[T]:
        return cores("search").submit(work, *arguments)

    def near(self, word: str) -> list[tuple[str, int]]:
        """The archive's words that are spelt nearly like this one, with their frequencies."""
        return self.look_up(word).result()

    def _near(self, word: str) -> list[tuple[str, int]]:
        if self.frequencies.get(word, 0) > _PLENTIFUL:
            return [(word, self.frequencies[word])]
        return self.index.similar_words(word, 2 if len(word) >= _LONG else 1)

    def lexical(self, grams: Mapping[str, float], depth: int) -> Future[Ranking]:
        return self.start(self.index.lexical, grams, depth, self.filters)

    @cached_property
    def vector(self) -> np.ndarray:
        return load_embedder(self.settings.models).questions([self.question.text])[0]

    @cached_property
    def nearest(self) -> Future[Ranking]:
        return self.start(self.index.dense, self.vector, self.depth, self.filters)

    def nearest_within(self, narrower: Filters, depth: int) -> Future[Ranking]:
        self.nearest.result()  # A rough search reuses its pass over the vectors.
        return self.start(lambda: self.index.dense(self.vector, depth, narrower, rough=True))

    def attainable(self, grams: Iterable[str]) -> float:
        """About the BM25 score of a passage that holds each gram once."""
        return math.fsum(rarity(self.index.gram_frequency(gram), self.index.size) for gram in grams) or 1.0


def plain_grams(folded: Iterable[str]) -> dict[str, float]:
    return dict.fromkeys((gram for word in folded for gram in word_grams(word)), 1.0)


def rarity(frequency: int, passages: int) -> float:
    return math.log(1 + passages / (frequency + 1))
