"""Reranks in rounds, and stops when more would not change what comes first."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from reticent.records.documents import Passage
from reticent.retrieval.pool import Ranked, below


class Reranked(NamedTuple):
    """A ranking, with why reranking stopped (see `Evidence.stopped`) and after how many rounds."""

    ranked: list[Ranked]
    stopped: str
    rounds: int


def rerank(
    ranked: Sequence[Ranked],
    relevance: Callable[[list[Passage]], list[float]],
    weights: Mapping[str, float],
    size: int,
    rounds: int,
    stopping_relevance: float,
) -> Reranked:
    """Score `size` passages a round with the cross-encoder `relevance`, for at most `rounds` rounds.

    It stops early if a round leaves the leaders as they were, or if the next passage in line would not beat
    the best even with a logit of `stopping_relevance` (the setting `retrieval.optimism`). Passages that were
    never scored follow, in the order that they had.
    """

    def combined(row: Ranked, logit: float) -> float:
        return weights["fused"] * row.score + weights["relevance"] * logit

    scored: list[Ranked] = []
    waiting = list(ranked)
    for round in range(1, rounds + 1):
        batch, waiting = waiting[:size], waiting[size:]
        leaders = scored[:size]
        logits = relevance([row.passage for row in batch])
        scored += [row._replace(score=combined(row, logit)) for row, logit in zip(batch, logits, strict=True)]
        scored.sort(key=lambda row: -row.score)
        if not waiting:
            return Reranked(scored, "exhausted", round)
        if scored[0].score >= combined(waiting[0], stopping_relevance):
            return Reranked(below(scored, waiting), "decisive", round)
        if leaders and scored[: size // 2 + 1] == leaders[: size // 2 + 1]:
            return Reranked(below(scored, waiting), "no_improvement", round)
    return Reranked(below(scored, waiting), "last_round", rounds)
