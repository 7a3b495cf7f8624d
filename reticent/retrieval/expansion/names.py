"""Gives weight to a question's names and numbers, which a paraphrase or a translation keeps."""

from collections.abc import Iterable

from reticent.models.tagger import entities
from reticent.retrieval.expansion.document import in_stories
from reticent.retrieval.pool import Features, Pool
from reticent.retrieval.query import Query, plain_grams
from reticent.retrieval.retriever import Retriever, Searches
from reticent.text.views import words

_SMOOTHING = 20.0
"""Added to the weight of a question's names, so that one common name is not taken for a full match."""


class Names(Retriever):
    """Searches for the names alone. Capitals mark them, unless `expansion.ner_model` names a tagger."""

    def __init__(self, query: Query) -> None:
        super().__init__(query)
        marked = set(query.question.names)
        if model := query.settings.expansion.ner_model:
            tagged = entities(query.question.text, model, query.settings.models.runtime)
            marked = {word for word in marked if word[0].isdigit()} | set(words(" ".join(tagged)))
        self.names = [word for word in query.weights if word in marked]
        self._grams = plain_grams(self.names)

    def terms(self) -> Iterable[str]:
        return self.names

    def search(self) -> Searches:
        if self.names:
            yield self.query.lexical(self._grams, 2 * self.query.expansion_depth)
            if self.query.settings.expansion.document:
                yield self.query.start(in_stories, self.query, self._grams)

    def features(self, pool: Pool) -> Features:
        if not self._grams:
            return {}
        scores = self.query.index.lexical_scores(self._grams, pool.ids)
        return pool.with_around(
            "name_grams", scores / (self.query.full_match_score(self._grams) + _SMOOTHING)
        )
