"""Reranks in rounds, and stops when more would not change what comes first."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from reticent.records.documents import Passage
from reticent.retrieval.pool import Ranked, below


class Reranked(NamedTuple):
    ranked: list[Ranked]
    stopped: str
    rounds: int


def rerank(
    ranked: Sequence[Ranked],
    relevance: Callable[[list[Passage]], list[float]],
    weights: Mapping[str, float],
    size: int,
    rounds: int,
    optimism: float,
) -> Reranked:
    """Each round scores the next `size` passages. Those never scored follow, in the order they had.

    A leader is decisive if the next in line would not beat it even with the relevance `optimism`.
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
        if scored[0].score >= combined(waiting[0], optimism):
            return Reranked(below(scored, waiting), "decisive", round)
        if leaders and scored[: size // 2 + 1] == leaders[: size // 2 + 1]:
            return Reranked(below(scored, waiting), "no_improvement", round)
    return Reranked(below(scored, waiting), "last_round", rounds)
