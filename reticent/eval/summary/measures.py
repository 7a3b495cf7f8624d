"""Each arm's figures, over all questions and by language, kind, form and error rate."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from reticent.eval.arms.table import GOLD_ALONE
from reticent.eval.cases import ANSWERED, Case
from reticent.eval.statistics import Estimate, Floats, Resamples, RiskCoverage

MEASURES = {
    "yield": "Yield",
    "risk": "Risk",
    "integrity": "Integrity",
    "coverage": "Coverage",
    "over_refusal": "Over-refusal",
    "answered_or_shown_first": "Answered or shown first",
    "denied_though_shown": "Denied though shown",
    "false_answers": "False answers",
    "ungrounded": "Ungrounded",
    "errors": "Errors",
    "shown_hit": "Shown a hit",
    "yield_no_threshold": "Yield, no threshold",
    "yield_at_20": "Yield at 20% risk, in hindsight",
    "yield_at_10": "Yield at 10% risk, in hindsight",
    "coverage_at_20": "Coverage at 20% risk, in hindsight",
    "coverage_at_10": "Coverage at 10% risk, in hindsight",
    "roc_area": "ROC area",
    "area": "Area under risk",
    "generalised_area": "Generalised area",
    "exact_match": "Exact match",
    "exact_match_tolerant": "Exact match, tolerant",
    "f1": "F1",
    "f1_tolerant": "F1, tolerant",
}
SLICINGS = {
    "language": "language",
    "kind": "kind of question",
    "form": "form of question",
    "error_rate": "error rate",
}

_BOUNDS = (0.02, 0.06, 0.12)
_BANDS = ("0 to 2%", "2 to 6%", "6 to 12%", "12% or more")
_MOST_SLICES = 8
_BINS = 5
_BAND_STEPS = 20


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
        self.ranking = RiskCoverage(self.confidence, self.knows)
        self.ranked = not (self.answered & np.isnan(self.confidence)).any()
        """Whether every answer has a confidence. If not, there is a point and no curve."""

    def shares(self) -> dict[str, tuple[Any, Any]]:
        """What each measure counts, and among which questions. Errors stay in every denominator."""
        answerable, asked, hit, ungrounded = (
            self.answerable,
            self.asked,
            self.column("hit"),
            self.column("ungrounded"),
        )
        first, denied = self.column("shown_first"), self.column("denied_though_shown")
        # A run of an earlier release did not record what its refusals showed.
        recorded = answerable & ~np.isnan(first).all()
        return {
            "yield": (self.right, answerable),
            "risk": (~self.right, self.answered),
            "integrity": (self.right, self.answered),
            "coverage": (self.answered, asked),
            "over_refusal": (self.outcome == "refused", answerable),
            "answered_or_shown_first": (self.right | (first == 1), recorded),
            "denied_though_shown": (denied == 1, recorded),
            "false_answers": (self.answered, asked & ~answerable),
            "ungrounded": (ungrounded == 1, asked & ~np.isnan(ungrounded)),
            "errors": (self.outcome == "error", asked),
            "shown_hit": (hit == 1, answerable & ~np.isnan(hit)),
            "yield_no_threshold": (self.knows, answerable),
        }

    def column(self, name: str) -> Floats:
        return np.array([score.get(name) for score in self._scores], dtype=float)


def measure(cases: Sequence[Case], arm: str, resamples: Resamples) -> dict[str, dict[str, Any]]:
    """An arm that finished no question has no figures."""
    arms = Scores(cases, arm)
    answerable, asked, ranking, mean = arms.answerable, arms.asked, arms.ranking, resamples.mean

    def hindsight(risk: float) -> Estimate:
        figure = resamples.of(
            lambda weights: ranking.most_right(weights, risk) / (weights @ answerable), asked
        )
        return Estimate(figure.value, figure.low, figure.high, int(answerable.sum()))

    def coverage(risk: float) -> Estimate:
        return resamples.of(lambda weights: ranking.most_answers(weights, risk) / weights.sum(axis=1), asked)

    figures = {name: mean(*share) for name, share in arms.shares().items()}
    curve = {
        "roc_area": resamples.of(ranking.roc_area, ~np.isnan(arms.confidence)),
        "yield_at_20": hindsight(0.2),
        "yield_at_10": hindsight(0.1),
        "coverage_at_20": coverage(0.2),
        "coverage_at_10": coverage(0.1),
        "area": resamples.of(ranking.area, asked),
        "generalised_area": resamples.of(lambda weights: ranking.area(weights, generalised=True), asked),
    }
    figures |= curve if arms.ranked else dict.fromkeys(curve, Estimate(None, None, None, 0))
    for name in MEASURES:
        if name not in figures:
            figures[name] = mean(arms.column(name), arms.answered & answerable)
    if figures["errors"].value == 1:
        figures = dict.fromkeys(figures, Estimate(None, None, None, 0)) | {"errors": figures["errors"]}
    return {name: asdict(figures[name]) for name in MEASURES}


def band(cases: Sequence[Case], arm: str, resamples: Resamples) -> list[dict[str, Any]]:
    """The interval of the risk at each of some coverages, taken one by one."""
    scores = Scores(cases, arm)

    def at(coverage: float) -> Estimate:
        return resamples.of(lambda weights: scores.ranking.risk_at(weights, coverage * weights.sum(axis=1)))

    reached = float(np.mean(~np.isnan(scores.confidence)))
    coverages = np.linspace(0, reached, _BAND_STEPS + 1)[1:].tolist() if scores.ranked and reached else []
    return [{"coverage": coverage} | asdict(at(coverage)) for coverage in coverages]


def reliability(cases: Sequence[Case], arm: str, resamples: Resamples) -> list[dict[str, Any]]:
    """How often candidates are right, in equal steps of confidence. Only shares can be checked so."""
    scores = Scores(cases, arm)
    if (abs(scores.confidence - 0.5) > 0.5).any():
        return []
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
        for value in sorted(set(values), key=slice_order):
            yield by, value, [case for case, its in zip(cases, values, strict=True) if its == value]


def slice_order(value: str) -> tuple[int, str]:
    return _BANDS.index(value) if value in _BANDS else len(_BANDS), value


def slice_of(case: Case, by: str) -> str:
    if case.get(by) is None:
        return "unknown"
    return _BANDS[bisect_right(_BOUNDS, case[by])] if by == "error_rate" else case[by]
