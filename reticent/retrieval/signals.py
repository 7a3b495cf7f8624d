"""What speaks for each passage of a pool. A part that is switched off gives no signal."""

import math
from collections.abc import Mapping

import numpy as np

from reticent.core.cores import cores
from reticent.core.settings import Settings
from reticent.index.index import Index
from reticent.retrieval.expansion.dates import date_signals
from reticent.retrieval.plan import Plan
from reticent.retrieval.pool import Pool
from reticent.retrieval.query import plain_grams, rarity
from reticent.text.terms import detail_words

Signals = dict[str, np.ndarray]

_SLACK = 5.0
"""Added to the weight of a question's names, so that one common name is not taken for a full match."""


def index_signals(plan: Plan, pool: Pool, index: Index, settings: Settings) -> Signals:
    """From the indexes and the metadata: cheap enough for every passage that was gathered."""
    start, grams, named = cores("search").submit, plain_grams(plan.query.words), plain_grams(plan.names)
    attainable = _attainable(grams, index)
    running = {}
    if settings.retrieval.lexical != "none":
        running["ngrams"] = start(lambda: index.lexical_scores(grams, pool.ids) / attainable)
    if settings.expansion.document:
        running["document"] = start(lambda: _document_scores(grams, pool, index) / attainable)
    if plan.vector is not None:
        running["embeddings"] = start(_cosines, plan.vector, pool, index)
    if named:
        running["name_grams"] = start(
            lambda: index.lexical_scores(named, pool.ids) / (_attainable(named, index) + 4 * _SLACK)
        )
    signals = {name: scores.result() for name, scores in running.items()}
    if settings.expansion.dates:
        signals |= date_signals(plan.query, pool.passages)
    if settings.expansion.languages:
        signals["same_language"] = np.array([float(p.language == plan.query.language) for p in pool.passages])
    return signals


def word_signals(plan: Plan, pool: Pool, index: Index, settings: Settings) -> Signals:
    """The share of the question's words, by rarity, that a passage and its neighbours hold in some form."""
    if settings.retrieval.lexical == "none" and not (plan.forms or plan.names):
        return {}
    texts = [
        " ".join(["", folded, *detail_words(passage), ""])
        for folded, passage in zip(index.folded(pool.ids), pool.passages, strict=True)
    ]
    weights = plan.query.weights
    held = np.zeros((len(texts), len(weights)))
    for column, word in enumerate(weights):
        forms = [item for forms in plan.forms.values() for item in forms.get(word, {}).items()]
        for form, weight in sorted([*forms, (f" {word} ", 1.0)], key=lambda item: item[1]):
            held[[row for row, text in enumerate(texts) if form in text], column] = weight
    rarities = np.array(list(weights.values()))
    named = rarities * [word in plan.names for word in weights]
    near = pool.around(held)
    return {
        "words": held @ rarities / (rarities.sum() + _SLACK),
        "words_around": near @ rarities / (rarities.sum() + _SLACK),
        "names_around": near @ named / (named.sum() + _SLACK),
    }


def with_neighbours(signals: Signals, pool: Pool) -> Signals:
    local = ("ngrams", "embeddings", "name_grams")
    return signals | {f"{name}_around": pool.around(signals[name]) for name in local if name in signals}


def _cosines(vector: np.ndarray, pool: Pool, index: Index) -> np.ndarray:
    cosines = (index.vectors(pool.ids) * vector).sum(axis=1)
    # A passage that awaits its vector must not lose to every passage that has one.
    waiting = np.array(pool.ids) >= index.embedded
    return np.where(waiting, 0 if waiting.all() else cosines[~waiting].mean(), cosines)


def _document_scores(grams: Mapping[str, float], pool: Pool, index: Index) -> np.ndarray:
    documents = [passage.document for passage in pool.passages]
    distinct = list(dict.fromkeys(documents))
    scores = dict(zip(distinct, index.document_scores(grams, distinct), strict=True))
    return np.array([scores[document] for document in documents])


def _attainable(grams: Mapping[str, float], index: Index) -> float:
    """About the BM25 score of a passage that holds each gram once."""
    return math.fsum(rarity(index.gram_frequency(gram), index.size) for gram in grams) or 1.0
