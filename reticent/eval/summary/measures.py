"""Each arm's figures, over all questions and by language, kind and error rate."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from reticent.eval.arms.names import GOLD_ALONE
from reticent.eval.cases import ANSWERED, Case
from reticent.eval.statistics import Estimate, Floats, Ranking, Resamples

MEASURES = {
    "yield": "Yield",
    "risk": "Risk",
    "integrity": "Integrity",
    "coverage": "Coverage",
    "over_refusal": "Over-refusal",
    "false_answers": "False answers",
    "errors": "Errors",
    "shown_hit": "Shown a hit",
    "yield_no_threshold": "Yield, no threshold",
    "yield_at_20": "Yield at 20% risk, in hindsight",
    "yield_at_10": "Yield at 10% risk, in hindsight",
    "area": "Area under risk",
    "generalised_area": "Generalised area",
    "exact_match": "Exact match",
    "exact_match_tolerant": "Exact match, tolerant",
    "f1": "F1",
    "f1_tolerant": "F1, tolerant",
}
SLICINGS = {"language": "language", "kind": "kind of question", "error_rate": "error rate"}

_BOUNDS = (0.02, 0.06, 0.12)
_BANDS = ("0 to 2%", "2 to 6%", "6 to 12%", "12% or more")
_MOST_SLICES = 8
_BINS = 5


class Scores:
    """One arm's scores, as an array of each."""

    def __init__(self, cases: Sequence[Case], arm: str) -> None:
        self._scores = [case["scores"][arm] for case in cases]
        self.answerable = np.array([case["answerable"] for case in cases], dtype=bool)
        # An unanswerable question has no gold passage, so its refusal there would be no achievement.
        self.asked = self.answerable | (arm not in GOLD_ALONE)
        self.outcome = np.array([score["outcome"] for score in self._scores], dtype=str)
        self.right = self.outcome == "right"
        self.answered = np.isin(self.outcome, ANSWERED)
        self.knows = self.column("knows") == 1
        self.confidence = self.column("confidence")
        self.ranking = Ranking(self.confidence, self.knows)

    def column(self, name: str) -> Floats:
        return np.array([score.get(name) for score in self._scores], dtype=float)


def measure(cases: Sequence[Case], arm: str, resamples: Resamples) -> dict[str, dict[str, Any]]:
    """Errors stay in every denominator. An arm that finished no question has no figures."""
    arms = Scores(cases, arm)
    answerable, asked, ranking, mean = arms.answerable, arms.asked, arms.ranking, resamples.mean

    def hindsight(risk: float) -> Estimate:
        figure = resamples.of(
            lambda weights: ranking.most_right(weights, risk) / (weights @ answerable), asked
        )
        return Estimate(figure.value, figure.low, figure.high, int(answerable.sum()))

    figures = {
        "yield": mean(arms.right, answerable),
        "risk": mean(~arms.right, arms.answered),
        "integrity": mean(arms.right, arms.answered),
        "coverage": mean(arms.answered, asked),
        "over_refusal": mean(arms.outcome == "refused", answerable),
        "false_answers": mean(arms.answered, asked & ~answerable),
        "errors": mean(arms.outcome == "error", asked),
        "shown_hit": mean(arms.column("hit") == 1, answerable),
        "yield_no_threshold": mean(arms.knows, answerable),
        "yield_at_20": hindsight(0.2),
        "yield_at_10": hindsight(0.1),
        "area": resamples.of(ranking.area, asked),
        "generalised_area": resamples.of(lambda weights: ranking.area(weights, generalised=True), asked),
    }
    for name in MEASURES:
        if name not in figures:
            figures[name] = mean(arms.column(name), arms.answered & answerable)
    if figures["errors"].value == 1:
        figures = dict.fromkeys(figures, Estimate(None, None, None, 0)) | {"errors": figures["errors"]}
    return {name: asdict(figure) for name, figure in figures.items()}


def reliability(cases: Sequence[Case], arm: str, resamples: Resamples) -> list[dict[str, Any]]:
    """How often candidates are right, in equal steps of confidence."""
    scores = Scores(cases, arm)
    steps = np.minimum(np.floor(scores.confidence * _BINS), _BINS - 1)
    return [
        {
            "from": step / _BINS,
            "to": (step + 1) / _BINS,
            "confidence": float(scores.confidence[among].mean()),
            "right": asdict(resamples.mean(scores.knows, among)),
        }
        for step in range(_BINS)
        if (among := steps == step).any()
    ]


def slices(cases: Sequence[Case]) -> Iterator[tuple[str, str, list[Case]]]:
    """What they are sliced by, its value, and those cases. Rare values go together as "other"."""
    for by in SLICINGS:
        values = [slice_of(case, by) for case in cases]
        if set(values) <= {"unknown"}:
            continue
        common = [value for value, _ in Counter(sorted(values)).most_common(_MOST_SLICES)]
        values = [value if value in common else "other" for value in values]
        for value in sorted(set(values), key=lambda v: (_BANDS.index(v) if v in _BANDS else len(_BANDS), v)):
            yield by, value, [case for case, its in zip(cases, values, strict=True) if its == value]


def slice_of(case: Case, by: str) -> str:
    if case[by] is None:
        return "unknown"
    return _BANDS[bisect_right(_BOUNDS, case[by])] if by == "error_rate" else case[by]
