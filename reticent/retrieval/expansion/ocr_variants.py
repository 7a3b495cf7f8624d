"""The archive's own misreadings of a question's words."""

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
    def __init__(self, query: Query) -> None:
        super().__init__(query)
        for word in filter(has_variants, query.telling):
            query.look_up(word)  # These run while the question is embedded.

    @cached_property
    def forms(self) -> Forms:
        query = self.query
        forms = {word: _misread(word, query) | _split(word, query.index) for word in query.telling}
        for pair in itertools.pairwise(query.words):
            if len(joined := "".join(pair)) >= _LONG and query.index.word_frequency(joined):
                for word in set(pair) & forms.keys():
                    forms[word][f" {joined} "] = 1.0
        return forms


def has_variants(word: str) -> bool:
    """A near spelling of a short word or a number is another one."""
    return len(word) >= _SHORTEST and not any(map(str.isdigit, word))


def _misread(word: str, query: Query) -> dict[str, float]:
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
    halves = ((word[:at], word[at:]) for at in range(2, len(word) - 1)) if len(word) >= _LONG - 1 else ()
    return {f" {a} {b} ": 1.0 for a, b in halves if index.word_frequency(a) and index.word_frequency(b)}
