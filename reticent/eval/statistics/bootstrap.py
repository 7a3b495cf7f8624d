"""Intervals by the cluster bootstrap, and p-values by a paired randomisation test.

Questions about one source tend to fail together, so both methods take a group of questions as one unit.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, stdtrit

SEED = 0
RESAMPLES = 1000
LEVEL = 0.95
FEWEST_GROUPS = 6
"""Five groups all fall on one side of the truth once in 16 times, so no resampling of them covers 95%."""

Floats = NDArray[np.float64]
Groups = Sequence[str] | NDArray[Any]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure over `n` questions, with its 95% interval. A part that cannot be estimated is None."""

    value: float | None
    low: float | None
    high: float | None
    n: int


class Resamples:
    """Estimates figures with intervals, for questions that belong to the given groups.

    Each method takes one value for each question. `among` marks the questions that count, and by default all
    do.
    """

    def __init__(self, groups: Groups) -> None:
        self._numbers = _numbered(groups)
        self._count = int(self._numbers.max(initial=0)) + 1
        self._draws = _draws(self._count)

    def mean(self, values: ArrayLike, among: ArrayLike | None = None) -> Estimate:
        """Estimate a mean. If all questions give the same boolean, the interval is the exact binomial one."""
        chosen = self._chosen(among)
        floats, numbers = np.asarray(values, dtype=float)[chosen], self._numbers[chosen]
        if len(floats) and np.asarray(values).dtype == bool and floats.min() == floats.max():
            value, reach = float(floats[0]), _zero_count_bound(numbers)
            return Estimate(value, max(value - reach, 0.0), min(value + reach, 1.0), len(floats))
        sums, sizes = (np.bincount(numbers, part, self._count) for part in (floats, np.ones(len(floats))))
        with np.errstate(invalid="ignore"):
            return self._estimate((self._draws @ sums) / (self._draws @ sizes), chosen)

    def difference(self, first: ArrayLike, second: ArrayLike, among: ArrayLike | None = None) -> Estimate:
        """Estimate the mean of `second - first`, for paired scores from 0 to 1."""
        differences, chosen = np.asarray(second, float) - np.asarray(first, float), self._chosen(among)
        if set(differences[chosen]) in ({-1}, {0}, {1}):
            value, reach = float(differences[chosen][0]), _zero_count_bound(self._numbers[chosen])
            return Estimate(
                value, value - reach * (1 + value), value + reach * (1 - value), int(chosen.sum())
            )
        return self.mean(differences, among)

    def of(self, statistic: Callable[[Floats], Floats], among: ArrayLike | None = None) -> Estimate:
        """Estimate any statistic that takes rows of question weights and gives a figure for each row."""
        chosen = self._chosen(among)
        if not chosen.any():
            return Estimate(None, None, None, 0)
        # In parts, so that memory stays small with many questions.
        parts = np.array_split(self._draws, 1 + len(chosen) // 200)
        with np.errstate(invalid="ignore", divide="ignore"):
            figures = [
                statistic(part[:, self._numbers] * chosen.astype(float)) for part in parts if len(part)
            ]
        return self._estimate(np.concatenate(figures), chosen)

    def median(self, values: ArrayLike, among: ArrayLike | None = None) -> Estimate:
        """Estimate the lower median."""
        floats = np.asarray(values, dtype=float)
        order = np.argsort(floats)

        def middle(weights: Floats) -> Floats:
            below = weights[:, order].cumsum(axis=1)
            return np.where(below[:, -1], floats[order][(2 * below >= below[:, -1:]).argmax(axis=1)], np.nan)

        return self.of(middle, among)

    def _chosen(self, among: ArrayLike | None) -> NDArray[np.bool_]:
        return np.ones(len(self._numbers), dtype=bool) if among is None else np.asarray(among, dtype=bool)

    def _estimate(self, figures: Floats, chosen: NDArray[np.bool_]) -> Estimate:
        """Make an estimate from the sample's own figure, which comes first, and those of the resamples."""
        value, drawn, n = float(figures[0]), figures[1:], int(chosen.sum())
        if not np.isfinite(value):
            return Estimate(None, None, None, n)
        if (groups := len(set(self._numbers[chosen]))) >= FEWEST_GROUPS:
            low, high = np.quantile(drawn[np.isfinite(drawn)], [_tail(groups), 1 - _tail(groups)])
            if not np.isclose(low, high):
                return Estimate(value, float(low), float(high), n)
        return Estimate(value, None, None, n)


@lru_cache(maxsize=4)
def _draws(groups: int) -> NDArray[np.float32]:
    """Return how often each group is drawn, with a row for each resample. The first row is the sample."""
    drawn = np.random.default_rng(SEED).multinomial(groups, [1 / groups] * groups, RESAMPLES)
    return np.vstack([np.ones(groups), drawn]).astype(np.float32)


def _tail(groups: int) -> float:
    """Return the share of resamples to cut off at each end. With few groups it is below 2.5%."""
    return float(ndtr(np.sqrt(groups / (groups - 1)) * stdtrit(groups - 1, (1 - LEVEL) / 2)))


def _zero_count_bound(groups: NDArray[Any]) -> float:
    """Return the exact binomial upper bound on the rate of something that happened in no group.

    Resampling a sample without variation would claim certainty.
    """
    return 1 - ((1 - LEVEL) / 2) ** (1 / len(set(groups)))


def interval(values: ArrayLike, groups: Groups) -> Estimate:
    """Estimate the mean of one value for each question."""
    return Resamples(groups).mean(values)


def paired_p(
    first: ArrayLike, second: ArrayLike, groups: Groups, among: Sequence[ArrayLike] = (1, 1)
) -> float:
    """Return the two-sided p-value of a difference of means, by swapping the sides of whole groups at random.

    `among` has an array for each side, which marks the questions that its mean is taken over.
    """
    numbers, ones = _numbered(groups), np.ones(len(groups))
    a, b = (
        np.stack([np.bincount(numbers, ones * np.multiply(part, counted)) for part in (values, 1)], axis=1)
        for values, counted in zip((first, second), among, strict=True)
    )
    middle, half = (a + b).sum(axis=0) / 2, (b - a)[(a != b).any(axis=1)] / 2

    def gaps(signs: Floats) -> Floats:
        one, other = middle - signs @ half, middle + signs @ half
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.abs(other[:, 0] / other[:, 1] - one[:, 0] / one[:, 1])

    random, seen = np.random.default_rng(SEED), gaps(np.ones((1, len(half))))[0]
    swapped = (gaps(random.choice([-1.0, 1.0], (RESAMPLES, len(half)))) for _ in range(10))
    return (sum(int((~(some < seen - 1e-12)).sum()) for some in swapped) + 1) / (10 * RESAMPLES + 1)


def _numbered(groups: Groups) -> NDArray[np.intp]:
    return np.unique(np.asarray(groups, dtype=object), return_inverse=True)[1]
