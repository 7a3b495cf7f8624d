"""Makes one order of several rankings or features."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

_RANK_OFFSET = 60


def by_ranks(rankings: Iterable[Sequence[int]]) -> dict[int, float]:
    """Return each passage's score under reciprocal rank fusion, with equal weights."""
    scores: dict[int, float] = defaultdict(float)
    for ranking in rankings:
        for rank, id in enumerate(ranking, 1):
            scores[id] += 1 / (_RANK_OFFSET + rank)
    return scores


def by_scores(features: Mapping[str, np.ndarray], weights: Mapping[str, float], size: int) -> np.ndarray:
    """Return the weighted sum of the features of `size` passages.

    Its softmax estimates the probability that each passage is the one that answers.
    """
    return sum(
        (weights.get(name, 0) * values.astype(float) for name, values in features.items()), np.zeros(size)
    )
