"""The measures of one arm, and the slices of the questions by language, kind, form and error rate."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import cached_property, partial
from itertools import product
from statistics import fmean, stdev
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reticent.eval.arms.table import GOLD_ALONE
from reticent.eval.judging.scores import ANSWERED, Case
from reticent.eval.statistics.bootstrap import Estimate, Floats, Resamples
from reticent.eval.statistics.risk_coverage import RiskCoverage

Estimated = dict[str, Any]
"""An `Estimate` as JSON: `value`, `low`, `high` and `n`."""

MEASURES = {
    "yield": "Yield",
    "risk": "Risk",
    "integrity": "Integrity",
    "coverage": "Coverage",
    "net_score": "Net score",
    "over_refusal": "Over-refusal",
    "answered_or_shown_first": "Answered or shown first",
    "denied_though_shown": "Denied though shown",
    "false_answers": "False answers",
    "ungrounded": "Ungrounded",
    "real_quotes": "Real quotes",
    "errors": "Errors",
    "shown_hit": "Shown a hit",
    "yield_no_threshold": "Yield, no threshold",
    "yield_at_20": "Yield at 20% risk",
    "yield_at_10": "Yield at 10% risk",
    "coverage_at_20": "Coverage at 20% risk",
    "coverage_at_10": "Coverage at 10% risk",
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

_RANKED: dict[str, Callable[["Scores", Floats], Floats]] = {
    "yield_at_20": lambda one, weights: one.ranking.most_right(weights, 0.2) / (weights @ one.answerable),
    "yield_at_10": lambda one, weights: one.ranking.most_right(weights, 0.1) / (weights @ one.answerable),
    "coverage_at_20": lambda one, weights: one.ranking.most_answers(weights, 0.2) / weights.sum(axis=1),
    "coverage_at_10": lambda one, weights: one.ranking.most_answers(weights, 0.1) / weights.sum(axis=1),
    "roc_area": lambda one, weights: one.ranking.roc_area(weights),
    "area": lambda one, weights: one.ranking.area(weights),
    "generalised_area": lambda one, weights: one.ranking.area(weights, generalised=True),
}
"""The measures that are taken over all thresholds, each as a statistic for `Resamples.of`."""
_UNKNOWN = Estimate(None, None, None, 0)
_SEARCH = {"mrr": "MRR", "ndcg@10": "nDCG@10"}
_BOUNDS = (0.02, 0.06, 0.12)
_BANDS = ("0 to 2%", "2 to 6%", "6 to 12%", "12% or more")
_MOST_SLICES = 8
_BINS = 5
_BAND_STEPS = 20


def title(measure: str) -> str:
    """Return a measure's name for people."""
    return (MEASURES | _SEARCH).get(measure, measure.replace("_", " ").capitalize())


class Scores:
    """The scores of one arm on some cases, as arrays with a value for each question.

    The figures of evaluations, comparisons and sweeps all come from here.
    """

    def __init__(self, cases: Sequence[Case], arm: str) -> None:
        self.cases = cases
        self._scores = [case["scores"][arm] for case in cases]
        self.groups = np.array([case["group"] for case in cases], dtype=object)
        self.answerable: NDArray[np.bool_] = np.array([case["answerable"] for case in cases], dtype=bool)
        # An unanswerable question has no gold passage, so its refusal there would be no achievement.
        self.asked = self.answerable | (arm not in GOLD_ALONE)
        self.outcome = np.array([score.get("outcome", "") for score in self._scores], dtype=str)
        self.right = self.outcome == "right"
        self.answered = np.isin(self.outcome, ANSWERED)
        self.knows = self.column("knows") == 1
        self.confidence = self.column("confidence")
        self.ranking: RiskCoverage = RiskCoverage(self.confidence, self.knows)
        self.ranked = not (self.answered & np.isnan(self.confidence)).any()
        """Whether every answer has a confidence. If not, the arm has no risk-coverage curve."""
        self.failed = bool((self.outcome == "error")[self.asked].all())
        self._shares = self._counted()

    @cached_property
    def resamples(self) -> Resamples:
        return Resamples(self.groups)

    def figures(self) -> dict[str, Estimated]:
        """Estimate each of `MEASURES`. An arm that finished no question has only its errors."""
        return {
            name: asdict(_UNKNOWN) if self.failed and name != "errors" else self.estimate(name)
            for name in MEASURES
        }

    def estimate(self, measure: str) -> Estimated:
        """Estimate one of `MEASURES`, the median of `seconds`, or the mean of any other score."""
        if measure == "seconds":
            return asdict(self.resamples.median(*self.share(measure)))
        if measure not in _RANKED:
            return asdict(self.resamples.mean(*self.share(measure)))
        if not self.ranked:
            return asdict(_UNKNOWN)
        among = ~np.isnan(self.confidence) if measure == "roc_area" else self.asked
        figure = asdict(self.resamples.of(partial(_RANKED[measure], self), among))
        return figure | {"n": int(self.answerable.sum())} if measure.startswith("yield") else figure

    def share(self, measure: str) -> tuple[Any, Any]:
        """Return a measure's value for each question, and which questions count. Errors always count."""
        if measure in self._shares:
            return self._shares[measure]
        values = np.nan_to_num(column := self.column(measure))
        # As booleans, all hits or all misses get an exact bound in place of an empty interval.
        return values.astype(bool) if np.isin(values, (0, 1)).all() else values, ~np.isnan(column)

    def curve(self) -> tuple[Floats, Floats]:
        """Return the coverage and the risk at each threshold."""
        return self.ranking.curve(int(self.asked.sum())) if self.ranked else (np.empty(0), np.empty(0))

    def _counted(self) -> dict[str, tuple[Any, Any]]:
        """Define each measure as a value for every question, and the questions that it is averaged over."""
        answerable, asked, answered = self.answerable, self.asked, self.answered
        hit, ungrounded, quotes, first, denied = map(
            self.column, ("hit", "ungrounded", "real_quotes", "shown_first", "denied_though_shown")
        )
        declines = np.array([score.get("verdict") == "refused" for score in self._scores], dtype=bool)
        # A run of an earlier release did not record what its refusals showed.
        recorded = answerable & ~np.isnan(first).all()
        return {
            "yield": (self.right, answerable),
            "risk": (~self.right, answered),
            "integrity": (self.right, answered),
            "coverage": (answered, asked),
            "net_score": (2.0 * self.right - answered, asked),
            "over_refusal": (self.outcome == "refused", answerable),
            "answered_or_shown_first": (self.right | (first == 1), recorded),
            "denied_though_shown": (denied == 1, recorded),
            "false_answers": (answered, asked & ~answerable),
            "ungrounded": ((ungrounded == 1) & ~declines, asked & ~np.isnan(ungrounded)),
            "real_quotes": (quotes == 1, answered & ~np.isnan(quotes)),
            "errors": (self.outcome == "error", asked),
            "shown_hit": (hit == 1, answerable & ~np.isnan(hit)),
            "yield_no_threshold": (self.knows, answerable),
        }

    def column(self, name: str) -> Floats:
        """Return one score of each question as a number, or NaN where it has none."""
        return np.array([score.get(name) for score in self._scores], dtype=float)


def band(scores: Scores) -> list[dict[str, Any]]:
    """Estimate the risk at 20 evenly spaced coverages. Each interval holds for its own coverage alone."""

    def risk(coverage: float, weights: Floats) -> Floats:
        return scores.ranking.risk_at(weights, coverage * weights.sum(axis=1))

    reached = float(np.mean(~np.isnan(scores.confidence)))
    coverages = np.linspace(0, reached, _BAND_STEPS + 1)[1:].tolist() if scores.ranked and reached else []
    return [{"coverage": at} | asdict(scores.resamples.of(partial(risk, at))) for at in coverages]


def over_repeats(cases: Sequence[Case], arms: Sequence[str]) -> dict[str, Any] | None:
    """Give each main figure's mean, lowest, highest and standard deviation over the repeats, if any."""
    if not (count := len(cases[0]["repeats"])):
        return None
    rounds = [cases, *([case | case["repeats"][at] for case in cases] for at in range(count))]
    found: dict[str, Any] = {arm: {} for arm in arms}
    for arm, name in product(arms, ("yield", "risk", "coverage", "net_score")):
        shares = (Scores(some, arm).share(name) for some in rounds)
        if len(each := [float(values[among].mean()) for values, among in shares if among.any()]) > 1:
            spread = Estimate(fmean(each), min(each), max(each), len(each))
            found[arm][name] = asdict(spread) | {"sd": stdev(each)}
    unsteady = sum(
        len({one["scores"]["ocr"]["outcome"] for one in own}) > 1 for own in zip(*rounds, strict=True)
    )
    return {"count": count + 1, "unsteady": unsteady, "arms": found}


def reliability(scores: Scores) -> list[dict[str, Any]]:
    """Estimate how often candidates are right, in five equal steps of confidence.

    There is no result if the confidences are on another scale than 0 to 1.
    """
    if (abs(scores.confidence - 0.5) > 0.5).any():
        return []
    steps = np.minimum(np.floor(scores.confidence * _BINS), _BINS - 1)
    return [
        {
            "from": step / _BINS,
            "to": (step + 1) / _BINS,
            "confidence": float(scores.confidence[among].mean()),
            "right": asdict(scores.resamples.mean(scores.knows, among)),
        }
        for step in range(_BINS)
        if (among := steps == step).any()
    ]


def slices(cases: Sequence[Case]) -> Iterator[tuple[str, str, list[Case]]]:
    """Yield each slice: the field that it goes by, that field's value, and its cases.

    Values beyond the eight most common are put together as "other".
    """
    for by in SLICINGS:
        values = [slice_of(case, by) for case in cases]
        if set(values) <= {"unknown"}:
            continue
        common = [value for value, _ in Counter(sorted(values)).most_common(_MOST_SLICES)]
        values = [value if value in common else "other" for value in values]
        for value in sorted(set(values), key=slice_order):
            yield by, value, [case for case, its in zip(cases, values, strict=True) if its == value]


def slice_order(value: str) -> tuple[int, str]:
    """Sort bands of error rate from low to high, and other values by name."""
    return _BANDS.index(value) if value in _BANDS else len(_BANDS), value


def slice_of(case: Case, by: str) -> str:
    """Return the value that a case has in one of `SLICINGS`."""
    if case.get(by) is None:
        return "unknown"
    return _BANDS[bisect_right(_BOUNDS, case[by])] if by == "error_rate" else case[by]
