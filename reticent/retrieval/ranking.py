"""The cheap first pass: orders what was gathered, without the reranker."""

from typing import NamedTuple

import numpy as np

from reticent.core.documents import Passage
from reticent.core.settings import Settings
from reticent.index.index import Index
from reticent.retrieval import fusion
from reticent.retrieval.gathering import Found
from reticent.retrieval.plan import Plan
from reticent.retrieval.pool import Pool
from reticent.retrieval.signals import Signals, index_signals, with_neighbours, word_signals

SHORTLIST = 40
_REWORDINGS = 120.0
"""Makes a passage that every rewording puts first about seven times as likely. Not fitted."""


class Ranked(NamedTuple):
    id: int
    passage: Passage
    score: float


def rank(plan: Plan, found: Found, index: Index, settings: Settings) -> list[Ranked]:
    if settings.retrieval.fusion == "ranks":
        fused = fusion.by_ranks(ranking for _, ranking in found)
        pool = Pool.of(fused, index, neighbours=False)
        return _ordered(pool, np.array([fused[id] for id in pool.ids]))
    pool, signals = shortlist_signals(plan, found, index, settings)
    rough = _ordered(pool, _score("shortlist", signals, pool, found))
    pool, signals = order_signals(plan, pool, signals, [row.id for row in rough[:SHORTLIST]], index, settings)
    ranked = _ordered(pool, _score("order", signals, pool, found))
    shortlisted = set(pool.ids)
    return ranked + below(ranked, [row for row in rough if row.id not in shortlisted])


def shortlist_signals(plan: Plan, found: Found, index: Index, settings: Settings) -> tuple[Pool, Signals]:
    pool = Pool.of(
        (id for _, ranking in found for id in ranking), index, neighbours=settings.expansion.neighbours
    )
    return pool, with_neighbours(index_signals(plan, pool, index, settings), pool)


def order_signals(
    plan: Plan, pool: Pool, signals: Signals, ids: list[int], index: Index, settings: Settings
) -> tuple[Pool, Signals]:
    few, rows = pool.narrowed(ids)
    kept = {name: values[rows] for name, values in signals.items()}
    return few, kept | word_signals(plan, few, index, settings)


def below(first: list[Ranked], rest: list[Ranked]) -> list[Ranked]:
    """`rest`, scored on another scale, moved down so that scores still fall with rank."""
    if not (first and rest):
        return rest
    return [row._replace(score=row.score - rest[0].score + first[-1].score - 1) for row in rest]


def _score(stage: str, signals: Signals, pool: Pool, found: Found) -> np.ndarray:
    scores = fusion.by_scores(signals, fusion.weights(stage), len(pool.ids))
    if reworded := [ranking for name, ranking in found if name == "rewordings"]:
        votes = fusion.by_ranks(reworded)
        scores += _REWORDINGS * np.array([votes.get(id, 0) for id in pool.ids]) / len(reworded)
    return scores


def _ordered(pool: Pool, scores: np.ndarray) -> list[Ranked]:
    # Lexical scores are 32-bit sums whose last digit depends on the order of the index's segments.
    scores = scores.round(5)
    return [
        Ranked(pool.ids[at], pool.passages[at], float(scores[at]))
        for at in np.argsort(-scores, kind="stable")
    ]
