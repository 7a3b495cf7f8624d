"""Makes one order of several rankings or features."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

_RANK_OFFSET = 60


def by_ranks(rankings: Iterable[Sequence[int]]) -> dict[int, float]:
    """Reciprocal rank fusion, with equal weights."""
    scores: dict[int, float] = Counter()  # type: ignore[assignment]
    for ranking in rankings:
        for rank, id in enumerate(ranking, 1):
            scores[id] += 1 / (_RANK_OFFSET + rank)
    return scores


def by_scores(features: Mapping[str, np.ndarray], weights: Mapping[str, float], size: int) -> np.ndarray:
    """A weighted sum. Its softmax estimates the chance that each passage is the one."""
    return sum(
        (weights.get(name, 0) * values.astype(float) for name, values in features.items()), np.zeros(size)
    )
