"""How often a certified threshold breaks its bound, on simulated systems whose true risk is known.

python -m benchmarks.calibration
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.stats import norm

from reticent.eval.statistics.bootstrap import Floats
from reticent.eval.statistics.learn_then_test import fewest_answers, last_passed
from reticent.eval.statistics.risk_coverage import RiskCoverage

RISK, CONFIDENCE, QUESTIONS = 0.2, 0.9, 450

System = Callable[[Floats], Floats]
"""A system is its probability of being wrong at each confidence. Confidences are uniform from 0 to 1."""

SYSTEMS: dict[str, System] = {
    "just too risky everywhere": lambda confidence: np.full_like(confidence, RISK + 0.001),
    "ranks well": lambda confidence: 0.02 + 0.7 * (1 - confidence) ** 2,
    "makes confident mistakes": lambda confidence: 0.1 + 0.6 * (1 - confidence) ** 2,
    "reliable on a fifth": lambda confidence: np.where(confidence > 0.8, 0.03, 0.7),
    "reliable on a tenth": lambda confidence: np.where(confidence > 0.9, 0.03, 0.7),
}


class Result(NamedTuple):
    """Shares of the simulated calibrations, and their mean coverage, which is 0 where none is certified."""

    certified: float
    broken: float
    coverage: float


def simulate(
    system: System, runs: int, *, group: int = 1, correlation: float = 0, start: float | None = None
) -> Result:
    """Calibrate a system `runs` times on simulated questions, and count how often the bound is broken.

    The questions of a group share `correlation` of the normal variance behind their confidence and error.
    """
    rng = np.random.default_rng(0)

    def draw() -> Floats:
        shared = np.repeat(rng.normal(size=QUESTIONS // group), group)
        own = rng.normal(size=len(shared))
        return norm.cdf(correlation**0.5 * shared + (1 - correlation) ** 0.5 * own)

    thresholds = []
    for _ in range(runs):
        confidences = draw()
        ranking = RiskCoverage(confidences, draw() >= system(confidences))
        answered, wrong = (counts[0].astype(np.int64) for counts in ranking.counts(ranking.unweighted))
        if (step := last_passed(answered, wrong, RISK, CONFIDENCE, start)) is not None:
            thresholds.append(ranking.thresholds[step])
    broken = sum(system(np.linspace(threshold, 1, 2000)).mean() > RISK for threshold in thresholds)
    return Result(len(thresholds) / runs, broken / runs, sum(1 - t for t in thresholds) / runs)


def main(runs: int = 2000) -> None:
    groups = {"independent": (1, 0), "3, ρ 0.3": (3, 0.3), "10, ρ 0.3": (10, 0.3), "10, ρ 0.8": (10, 0.8)}
    print(f"| Bound broken | {' | '.join(groups)} |\n|{'---|' * (len(groups) + 1)}")
    for name, system in SYSTEMS.items():
        results = (simulate(system, runs, group=size, correlation=rho) for size, rho in groups.values())
        print(f"| {name} | {' | '.join(f'{result.broken:.3f}' for result in results)} |")

    starts = {"the fewest answers": fewest_answers(RISK, CONFIDENCE), "geometric mean": None, "half": 225}
    print(f"\n| Mean coverage, starting at | {' | '.join(starts)} |\n|{'---|' * (len(starts) + 1)}")
    for name, system in list(SYSTEMS.items())[1:]:
        results = (simulate(system, runs, start=start) for start in starts.values())
        print(f"| {name} | {' | '.join(f'{result.coverage:.2f}' for result in results)} |")


if __name__ == "__main__":
    main()
