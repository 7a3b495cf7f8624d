"""Asks each retriever and expansion for its best passages."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace

from reticent.core.evidence import Filters
from reticent.core.settings import Settings
from reticent.models.embedder import load_embedder
from reticent.retrieval.expansion.dates import period
from reticent.retrieval.index import Index, Ranking
from reticent.retrieval.plan import Plan
from reticent.retrieval.query import plain_grams, weighted_grams
from reticent.text.terms import plain_words
from reticent.text.views import words

Found = list[tuple[str, list[int]]]
"""Rankings of passage ids, each under the name of the part that made it."""

_LONG_DOCUMENT = 40
"""Passages. That a longer document matches says too little about each of them to bring them all up."""


def gather(plan: Plan, index: Index, settings: Settings, filters: Filters) -> Found:
    retrieval, expansion = settings.retrieval, settings.expansion
    depth, few = retrieval.depth, max(retrieval.depth // 5, 1)
    found: Found = []

    def add(name: str, ranking: Ranking) -> None:
        found.append((name, [id for id, _ in ranking]))

    def add_documents(name: str, grams: Mapping[str, float], within: Filters) -> None:
        if expansion.document:
            best = (document for document, _ in index.documents(grams, max(few // 3, 1), within))
            found.append((name, _passages_of(best, index)))

    for text in (plan.query.question, *plan.rewordings):
        name = None if text is plan.query.question else "rewordings"
        if retrieval.lexical == "ngrams":
            add(name or "ngrams", index.lexical(plain_grams(words(text)), depth, filters))
        elif retrieval.lexical == "words":
            add(name or "words", index.words(plain_words(text), depth, filters))
        if plan.vector is not None:
            vector = load_embedder(settings.models).questions([text])[0] if name else plan.vector
            add(name or "embeddings", index.dense(vector, depth, filters))
    if plan.vector is not None and expansion.languages and len(plan.languages) > 1:
        for language in plan.languages:
            add("languages", index.dense(plan.vector, 2 * few, replace(filters, languages=(language,))))
    add_documents("document", plain_grams(plan.query.words), filters)
    for name, forms in plan.forms.items():
        if grams := weighted_grams(forms.values()):
            add(name, index.lexical(grams, few, filters))
    if plan.names:
        add("names", index.lexical(plain_grams(plan.names), 2 * few, filters))
        add_documents("names", plain_grams(plan.names), filters)
    if expansion.dates and (then := period(plan.query, filters)):
        if plan.grams:
            add("dates", index.lexical(plan.grams, few, then))
        if plan.vector is not None:
            add("dates", index.dense(plan.vector, few, then))
    return found


def _passages_of(documents: Iterable[str], index: Index) -> list[int]:
    short = (ids for ids in index.passages_of(documents).values() if len(ids) <= _LONG_DOCUMENT)
    return list(itertools.chain.from_iterable(short))
