"""Expands names and borrowed words to their spellings in other languages: Kongress, congress, congrès."""

from functools import cached_property

from rapidfuzz.distance import Levenshtein

from reticent.retrieval.query import Forms, Query
from reticent.retrieval.retriever import Retriever
from reticent.text.skeleton import skeleton

_SHORTEST = 5
_MOST = 6
_LEAST_LIKENESS = 0.75


class Cognates(Retriever):
    """Adds the archive's words that are spelt like a long word of the question, but for national habits."""

    @cached_property
    def forms(self) -> Forms:
        long = (word for word in self.query.informative if len(word) >= _SHORTEST and word.isalpha())
        return {word: _cognates(word, self.query) for word in long}


def _cognates(word: str, query: Query) -> dict[str, float]:
    """Return the likest few of a word's near spellings, each weighted by the square of its similarity."""
    bare = skeleton(word)
    # A word in another alphabet is near nothing until it is transliterated.
    near = {other for other, _ in query.near(word) or query.near(bare)}
    likeness = {other: Levenshtein.normalized_similarity(bare, skeleton(other)) for other in near - {word}}
    best = sorted(likeness, key=lambda other: (-likeness[other], other))[:_MOST]
    return {f" {other} ": likeness[other] ** 2 for other in best if likeness[other] >= _LEAST_LIKENESS}
