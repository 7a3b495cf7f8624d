"""Makes one order of several rankings or features."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

WEIGHTS = Path(__file__).with_name("weights.json")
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
    return sum((weights[name] * values.astype(float) for name, values in features.items()), np.zeros(size))


@cache
def weights(step: str) -> dict[str, float]:
    """Fitted by `scripts/fit_search.py`, for the steps `shortlist`, `order` and `rerank`."""
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))[step]
