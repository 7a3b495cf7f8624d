"""Words borrowed from the first hits in each language, so that a question gains terms in the others."""

from collections import Counter
from collections.abc import Sequence

from reticent.core.documents import Passage
from reticent.index.index import Index
from reticent.retrieval.query import Query, rarity
from reticent.text.views import words

_HITS, _WORDS, _SHORTEST = 5, 5, 4


def feedback(query: Query, first_hits: Sequence[Passage], index: Index) -> list[str]:
    """For each language, the rarest words that several of its first hits share."""
    borrowed = []
    for language in dict.fromkeys(passage.language for passage in first_hits):
        hits = [passage for passage in first_hits if passage.language == language][:_HITS]
        shared = Counter(word for hit in hits for word in set(words(hit.text)) if len(word) >= _SHORTEST)
        worth = {
            word: count * rarity(index.word_frequency(word), index.size)
            for word, count in shared.items()
            if count > 1 and word not in query.weights
        }
        borrowed += sorted(worth, key=lambda word: (-worth[word], word))[:_WORDS]
    return borrowed
