"""Pseudo-relevance feedback, by which a question gains terms in each of the archive's languages."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from reticent.records.documents import Passage
from reticent.retrieval.query import idf, plain_grams
from reticent.retrieval.retriever import Retriever, Searches
from reticent.text.views import words

_READ, _HITS, _WORDS, _SHORTEST = 40, 5, 5, 4


class Feedback(Retriever):
    """Searches again with the rare words that the first hits in each language share."""

    _borrowed: Sequence[str] = ()

    def terms(self) -> Iterable[str]:
        return self._borrowed

    def search_again(self, first: Callable[[], list[Passage]]) -> Searches:
        read = first()[:_READ]
        self._borrowed = [
            word
            for language in dict.fromkeys(passage.language for passage in read)
            for word in self._rarest_shared([hit for hit in read if hit.language == language][:_HITS])
        ]
        if self._borrowed:
            yield self.query.lexical(plain_grams([*self.query.words, *self._borrowed]), self.query.depth)

    def _rarest_shared(self, hits: list[Passage]) -> list[str]:
        """Return the words, new to the question, that are rarest in the archive and commonest in `hits`."""
        index = self.query.index
        shared = Counter(word for hit in hits for word in set(words(hit.text)) if len(word) >= _SHORTEST)
        worth = {
            word: count * idf(index.word_frequency(word), index.size)
            for word, count in shared.items()
            if count > 1 and word not in self.query.weights
        }
        return sorted(worth, key=lambda word: (-worth[word], word))[:_WORDS]
