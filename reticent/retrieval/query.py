"""A question as weighted words, and the other forms in which an archive may print them."""

import math
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache

from reticent.core.cores import cores
from reticent.index.index import Index
from reticent.text.language import detect
from reticent.text.terms import word_grams
from reticent.text.views import words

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


@dataclass(frozen=True, slots=True)
class Query:
    question: str
    words: tuple[str, ...]
    """Folded, in the question's order."""
    frequencies: Mapping[str, int]
    weights: Mapping[str, float]
    """Each distinct word's rarity in the archive."""
    telling: tuple[str, ...]
    language: str | None
    look_up: Callable[[str], Future[list[tuple[str, int]]]]
    """Sets `near` going in the background."""

    @classmethod
    def of(cls, question: str, index: Index) -> "Query":
        folded = tuple(words(question))
        frequencies = {word: index.word_frequency(word) for word in folded}
        weights = {word: rarity(frequency, index.size) for word, frequency in frequencies.items()}
        telling = tuple(word for word, count in frequencies.items() if count <= _COMMON * index.size + 2)

        def near(word: str) -> list[tuple[str, int]]:
            if frequencies.get(word, 0) > _PLENTIFUL:
                return [(word, frequencies[word])]
            return index.similar_words(word, 2 if len(word) >= _LONG else 1)

        look_up = cache(lambda word: cores("search").submit(near, word))
        return cls(question, folded, frequencies, weights, telling, detect(question), look_up)

    def near(self, word: str) -> list[tuple[str, int]]:
        """The archive's words that are spelt nearly like this one, with their frequencies."""
        return self.look_up(word).result()


def plain_grams(folded: Iterable[str]) -> dict[str, float]:
    return dict.fromkeys((gram for word in folded for gram in word_grams(word)), 1.0)


def rarity(frequency: int, passages: int) -> float:
    return math.log(1 + passages / (frequency + 1))


def weighted_grams(forms: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """Each gram counts as much as the best form that holds it."""
    grams: dict[str, float] = {}
    for group in forms:
        for form, weight in group.items():
            for gram in (gram for word in form.split() for gram in word_grams(word)):
                grams[gram] = max(grams.get(gram, 0), weight)
    return grams
