"""Names and borrowed words as other languages spell them: Kongress, congress, congrès."""

from functools import cached_property

from rapidfuzz.distance import Levenshtein

from reticent.retrieval.query import Forms, Query
from reticent.retrieval.retriever import Retriever
from reticent.text.skeleton import skeleton

_SHORTEST = 5
_MOST = 6
_LEAST_LIKENESS = 0.75


class Cognates(Retriever):
    @cached_property
    def forms(self) -> Forms:
        long = (word for word in self.query.telling if len(word) >= _SHORTEST and word.isalpha())
        return {word: _cognates(word, self.query) for word in long}


def _cognates(word: str, query: Query) -> dict[str, float]:
    bare = skeleton(word)
    # A word in another alphabet is near nothing until it is transliterated.
    near = {other for other, _ in query.near(word) or query.near(bare)}
    likeness = {other: Levenshtein.normalized_similarity(bare, skeleton(other)) for other in near - {word}}
    best = sorted(likeness, key=lambda other: (-likeness[other], other))[:_MOST]
    return {f" {other} ": likeness[other] ** 2 for other in best if likeness[other] >= _LEAST_LIKENESS}
