"""The cheap first stage: asks each retriever and expansion for its best passages, and orders them."""

from collections.abc import Callable, Iterable
from functools import reduce

import numpy as np

from reticent.retrieval import fusion
from reticent.retrieval.pool import Features, Pool, Ranked, below
from reticent.retrieval.query import Query
from reticent.retrieval.retriever import Retriever, Searches, expansions, retrievers
from reticent.settings.fitted import fitted
from reticent.text.terms import detail_words

_SHORTLIST = 40
_SMOOTHING = 5.0
"""Added to the weight of a question's words, so that one common word is not taken for a full match."""


class FirstStage:
    """Runs every retriever and expansion that is switched on, and ranks the passages that they find.

    The ranking has two steps, each a weighted sum of features. Cheap features choose a shortlist from the
    whole pool, and features that need a passage's text then order the shortlist.
    """

    def __init__(self, query: Query) -> None:
        self._query = query
        self._parts = retrievers(query) | expansions(query)
        self._found: list[tuple[str, list[int]]] = []
        self._gather(lambda part: part.search())
        self._gather(lambda part: part.search_again(lambda: [row.passage for row in self._ranked()]))

    def _gather(self, searches: Callable[[Retriever], Searches]) -> None:
        """Start the searches of all parts side by side, and note what each of them finds."""
        running = [(name, search) for name, part in self._parts.items() for search in searches(part)]
        self._found += [(name, [id for id, _ in search.result()]) for name, search in running]

    def terms(self) -> dict[str, tuple[str, ...]]:
        """Return what each expansion added to the question, for `search --explain`."""
        added = {name: tuple(dict.fromkeys(part.terms())) for name, part in self._parts.items()}
        return {name: terms for name, terms in added.items() if terms}

    def found_by(self, id: int) -> tuple[str, ...]:
        """Name the parts that found a passage. If none did, it came in as the neighbour of another."""
        return tuple(dict.fromkeys(name for name, ids in self._found if id in ids)) or ("neighbours",)

    def shown(self) -> Iterable[Ranked]:
        """Return the ranked passages as the reranker and the reader will see them, best first."""
        ranked: Iterable[Ranked] = self._ranked()
        return reduce(lambda rows, part: part.shown(rows), self._parts.values(), ranked)

    def _ranked(self) -> list[Ranked]:
        if self._query.settings.retrieval.fusion == "ranks":
            fused = fusion.by_ranks(ids for _, ids in self._found)
            pool = Pool.of(fused, self._query.index, neighbours=False)
            return pool.ordered(np.array([fused[id] for id in pool.ids]))
        pool, features = self.pooled()
        rough = self._ordered("shortlist", pool, features)
        shortlist, more = self.shortlisted(pool, features)
        shortlisted = set(shortlist.ids)
        return below(
            self._ordered("order", shortlist, more), [row for row in rough if row.id not in shortlisted]
        )

    def pooled(self) -> tuple[Pool, Features]:
        """Return all passages that were found, with the cheap features of each part that is switched on."""
        query, found = self._query, (id for _, ids in self._found for id in ids)
        pool = Pool.of(found, query.index, neighbours=query.settings.expansion.neighbours)
        running = [query.start(part.features, pool) for part in self._parts.values()]
        return pool, {name: values for features in running for name, values in features.result().items()}

    def shortlisted(self, pool: Pool, features: Features) -> tuple[Pool, Features]:
        """Return the best of the pool, with their features and those that need their text to be read."""
        best = self._ordered("shortlist", pool, features)[:_SHORTLIST]
        shortlist, rows = pool.narrowed(row.id for row in best)
        kept = {name: values[rows] for name, values in features.items()}
        return shortlist, kept | self._word_features(shortlist)

    def _ordered(self, step: str, pool: Pool, features: Features) -> list[Ranked]:
        """Rank a pool with the profile's weights for that step."""
        own = {name: weight for part in self._parts.values() for name, weight in part.weights.items()}
        weights = fitted(self._query.settings, step).weights[step]
        return pool.ordered(fusion.by_scores(features, own | weights, len(pool.ids)))

    def _word_features(self, pool: Pool) -> Features:
        """Compute the share of the question's words, by IDF, that each passage and its neighbours hold."""
        query, parts = self._query, self._parts.values()
        if query.settings.retrieval.lexical == "none" and not any(part.forms or part.names for part in parts):
            return {}
        texts = [
            " ".join(["", folded, *detail_words(passage), ""])
            for folded, passage in zip(query.index.folded(pool.ids), pool.passages, strict=True)
        ]
        held = np.zeros((len(texts), len(query.weights)))
        for column, word in enumerate(query.weights):
            forms = [item for part in parts for item in part.forms.get(word, {}).items()]
            for form, weight in sorted([*forms, (f" {word} ", 1.0)], key=lambda item: item[1]):
                held[[row for row, text in enumerate(texts) if form in text], column] = weight
        idfs = np.array(list(query.weights.values()))
        named = idfs * [any(word in part.names for part in parts) for word in query.weights]
        near = pool.around(held)
        return {
            "words": held @ idfs / (idfs.sum() + _SMOOTHING),
            "words_around": near @ idfs / (idfs.sum() + _SMOOTHING),
            "names_around": near @ named / (named.sum() + _SMOOTHING),
        }
