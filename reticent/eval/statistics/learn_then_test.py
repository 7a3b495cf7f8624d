"""Certifies a threshold by Learn then Test (arXiv 2110.01052).

Thresholds undergo exact binomial tests in a sequence that does not depend on the labels, until one fails.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom

from reticent.eval.statistics.risk_coverage import RiskCoverage
from reticent.records.calibration import Calibration
from reticent.runtime.errors import UsageError

Counts = NDArray[np.int64]


def certify(
    confidences: Sequence[float | None], right: Sequence[bool], risk: float, confidence: float = 0.9
) -> Calibration:
    """Find the lowest threshold at which the risk is at most `risk`, with that `confidence`.

    A question without a candidate has None in `confidences`. If no threshold passes, the result has none, and
    gives the lowest risk that could be certified instead.
    """
    check_levels(risk, confidence)
    ranking = RiskCoverage(confidences, right)
    answered, wrong = (counts[0].astype(np.int64) for counts in ranking.counts(ranking.unweighted))
    step = last_passed(answered, wrong, risk, confidence)
    if step is not None:
        threshold = float(ranking.thresholds[step])
        return Calibration(threshold, risk, confidence, len(right), int(answered[step]), int(wrong[step]))
    higher = (percent / 100 for percent in range(1, 100) if percent / 100 > risk)
    possible = (other for other in higher if last_passed(answered, wrong, other, confidence) is not None)
    return Calibration(None, risk, confidence, len(right), 0, 0, certifiable_risk=next(possible, None))


def check_levels(risk: float, confidence: float) -> None:
    """Raise `UsageError` unless the risk and the confidence both lie between 0 and 1."""
    for name, value, example in ("risk", risk, 0.2), ("confidence", confidence, 0.9):
        if not 0 < value < 1:
            raise UsageError(f"The {name} is {value:g}. Give a share between 0 and 1, such as {example}.")


def fewest_answers(risk: float, confidence: float = 0.9) -> int:
    """Return how many answers it takes to certify this risk, if none of them is wrong."""
    return max(1, math.ceil(math.log1p(-confidence) / math.log1p(-max(risk, 1e-300))))


def first_test(candidates: int, risk: float, confidence: float) -> float:
    """Return the number of answers at which testing begins.

    The first failure ends the sequence. If it began at the fewest answers that can pass, one confident
    mistake would end it. If it began late, it would miss a system that is reliable on few questions. So it
    begins at the geometric mean of the fewest and all the candidates. `benchmarks/calibration.py` compares
    these choices.
    """
    return math.sqrt(fewest_answers(risk, confidence) * candidates)


def last_passed(
    answered: Counts, wrong: Counts, risk: float, confidence: float, start: float | None = None
) -> int | None:
    """Return the index of the last threshold before the first failed test, or None if none passes.

    `answered` and `wrong` are the counts at each threshold, from the highest down.
    """
    candidates = int(answered.max(initial=0))
    if candidates < fewest_answers(risk, confidence):
        return None
    start = first_test(candidates, risk, confidence) if start is None else start
    # A test is spent only where one more mistake has just become affordable, and on all the candidates.
    sizes = np.arange(1, candidates + 1)
    sizes = sizes[np.diff(binom.ppf(1 - confidence, sizes, risk), prepend=0) > 0]
    # No threshold parts equal confidences, so a test moves on to the end of a tie.
    steps = np.searchsorted(answered, np.union1d(sizes[sizes >= start], [candidates]))
    passed = binom.cdf(wrong[steps], answered[steps], risk) <= 1 - confidence
    run = int(np.logical_and.accumulate(passed).sum())
    return int(steps[run - 1]) if run else None
