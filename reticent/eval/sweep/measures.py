"""Measures of one ranking, as trec_eval defines them."""

import math
from collections.abc import Mapping, Sequence

Grades = Mapping[str, int]
"""The relevant items, each with a grade above zero."""


def recall(ranking: Sequence[str], grades: Grades, k: int) -> float:
    return sum(item in grades for item in ranking[:k]) / len(grades)


def reciprocal_rank(ranking: Sequence[str], grades: Grades) -> float:
    return next((1 / rank for rank, item in enumerate(ranking, 1) if item in grades), 0.0)


def ndcg(ranking: Sequence[str], grades: Grades, k: int) -> float:
    ideal = sorted(grades.values(), reverse=True)
    return _gain([grades.get(item, 0) for item in ranking[:k]]) / _gain(ideal[:k])


def _gain(grades: Sequence[int]) -> float:
    return sum(grade / math.log2(rank + 1) for rank, grade in enumerate(grades, 1))
