"""Asks each retriever and expansion for its best passages."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import replace
from functools import partial

from reticent.core.cores import cores
from reticent.core.evidence import Filters
from reticent.core.settings import Settings
from reticent.index.index import Index, Ranking
from reticent.models.embedder import load_embedder
from reticent.retrieval.expansion.dates import period
from reticent.retrieval.plan import Plan
from reticent.retrieval.query import plain_grams, weighted_grams
from reticent.text.terms import plain_words
from reticent.text.views import words

Found = list[tuple[str, list[int]]]
"""Rankings of passage ids, each under the name of the part that made it."""

_LONG_DOCUMENT = 40
"""Passages. That a longer document matches says too little about each of them to bring them all up."""


def gather(plan: Plan, index: Index, settings: Settings, filters: Filters) -> Found:
    """The searches run side by side."""
    retrieval, expansion = settings.retrieval, settings.expansion
    depth, few = retrieval.depth, max(retrieval.depth // 5, 1)
    running: list[tuple[str, Future[Ranking]]] = []

    def add(name: str, search: Callable[..., Ranking], *arguments: object) -> Future[Ranking]:
        running.append((name, cores("search").submit(search, *arguments)))
        return running[-1][1]

    def add_text(name: str | None, text: str) -> None:
        if retrieval.lexical == "ngrams":
            add(name or "ngrams", index.lexical, plain_grams(words(text)), depth, filters)
        elif retrieval.lexical == "words":
            add(name or "words", index.words, plain_words(text), depth, filters)

    def add_documents(name: str, grams: Mapping[str, float]) -> None:
        if expansion.document:
            add(name, _in_documents, index, grams, max(few // 3, 1), filters)

    add_text(None, plan.query.question)
    nearest = None if plan.vector is None else add("embeddings", index.dense, plan.vector, depth, filters)
    for text in plan.rewordings:
        add_text("rewordings", text)
        if nearest:
            add(
                "rewordings", index.dense, load_embedder(settings.models).questions([text])[0], depth, filters
            )
    add_documents("document", plain_grams(plan.query.words))
    for name, forms in plan.forms.items():
        if grams := weighted_grams(forms.values()):
            add(name, index.lexical, grams, few, filters)
    if plan.names:
        add("names", index.lexical, plain_grams(plan.names), 2 * few, filters)
        add_documents("names", plain_grams(plan.names))
    then = period(plan.query, filters) if expansion.dates else None
    if then and plan.grams:
        add("dates", index.lexical, plan.grams, few, then)
    if nearest:
        nearest.result()  # The narrower searches reuse its pass over the vectors.
        roughly = partial(index.dense, rough=True)
        if then:
            add("dates", roughly, plan.vector, few, then)
        for language in plan.languages if expansion.languages and len(plan.languages) > 1 else ():
            add("languages", roughly, plan.vector, 2 * few, replace(filters, languages=(language,)))
    return [(name, [id for id, _ in ranking.result()]) for name, ranking in running]


def _in_documents(index: Index, grams: Mapping[str, float], n: int, filters: Filters) -> Ranking:
    """The passages of the `n` best documents."""
    scores = dict(index.documents(grams, n, filters))
    short = {name: ids for name, ids in index.passages_of(scores).items() if len(ids) <= _LONG_DOCUMENT}
    return [(id, scores[name]) for name, ids in short.items() for id in ids]
