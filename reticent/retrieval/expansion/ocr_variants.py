"""Expands a question's words to the archive's own misreadings of them."""

import itertools
from functools import cached_property

from reticent.index.index import Index
from reticent.retrieval.query import Forms, Query
from reticent.retrieval.retriever import Retriever
from reticent.text.lookalikes import misreading_cost

_MOST = 12
_SHORTEST, _LONG = 4, 7
_LEAST_WEIGHT = 0.3


class OcrVariants(Retriever):
    """Adds each informative word as OCR misread it, split it in two, or joined it to its neighbour."""

    def __init__(self, query: Query) -> None:
        super().__init__(query)
        for word in filter(has_variants, query.informative):
            query.start_near(word)  # These run while the question is embedded.

    @cached_property
    def forms(self) -> Forms:
        query = self.query
        forms = {word: _misread(word, query) | _split(word, query.index) for word in query.informative}
        for pair in itertools.pairwise(query.words):
            if len(joined := "".join(pair)) >= _LONG and query.index.word_frequency(joined):
                for word in set(pair) & forms.keys():
                    forms[word][f" {joined} "] = 1.0
        return forms


def has_variants(word: str) -> bool:
    """Say whether to seek misreadings. A near spelling of a short word or a number is another word."""
    return len(word) >= _SHORTEST and not any(map(str.isdigit, word))


def _misread(word: str, query: Query) -> dict[str, float]:
    """Return a word's likeliest misreadings, weighted by how little they differ from it."""
    if not has_variants(word):
        return {}
    weights = {}
    for other, count in query.near(word):
        # A misreading is rarer than its word. A common neighbour is another word.
        if other != word and count <= max(3, query.frequencies[word]):
            weights[f" {other} "] = 1 - 2.5 * misreading_cost(word, other) / len(word)
    best = sorted(weights, key=lambda form: (-weights[form], form))[:_MOST]
    return {form: weights[form] for form in best if weights[form] >= _LEAST_WEIGHT}


def _split(word: str, index: Index) -> dict[str, float]:
    """Return each division of a long word into two that the archive holds."""
    halves = ((word[:at], word[at:]) for at in range(2, len(word) - 1)) if len(word) >= _LONG - 1 else ()
    return {f" {a} {b} ": 1.0 for a, b in halves if index.word_frequency(a) and index.word_frequency(b)}
