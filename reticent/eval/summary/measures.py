"""Each arm's figures, over all questions and by language, kind, form and error rate."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import product
from statistics import fmean, stdev
from typing import Any

import numpy as np

from reticent.eval.arms.table import GOLD_ALONE
from reticent.eval.judging.cases import ANSWERED, Case
from reticent.eval.statistics.bootstrap import Estimate, Floats, Resamples
from reticent.eval.statistics.risk_coverage import RiskCoverage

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

_SEARCH = {"mrr": "MRR", "ndcg@10": "nDCG@10"}
_BOUNDS = (0.02, 0.06, 0.12)
_BANDS = ("0 to 2%", "2 to 6%", "6 to 12%", "12% or more")
_MOST_SLICES = 8
_BINS = 5
_BAND_STEPS = 20


def title(measure: str) -> str:
    return (MEASURES | _SEARCH).get(measure, measure.replace("_", " ").capitalize())


class Scores:
    """One arm's scores, as an array of each."""

    def __init__(self, cases: Sequence[Case], arm: str) -> None:
        self._scores = [case["scores"][arm] for case in cases]
        self.groups = np.array([case["group"] for case in cases], dtype=object)
        self.answerable = np.array([case["answerable"] for case in cases], dtype=bool)
        # An unanswerable question has no gold passage, so its refusal there would be no achievement.
        self.asked = self.answerable | (arm not in GOLD_ALONE)
        self.outcome = np.array([score.get("outcome", "") for score in self._scores], dtype=str)
        self.right = self.outcome == "right"
        self.answered = np.isin(self.outcome, ANSWERED)
        self.knows = self.column("knows") == 1
        self.confidence = self.column("confidence")
        self.ranking = RiskCoverage(self.confidence, self.knows)
        self.ranked = not (self.answered & np.isnan(self.confidence)).any()
        """Whether every answer has a confidence. If not, there is a point and no curve."""
        self.failed = bool((self.outcome == "error")[self.asked].all())
        self._shares = self._counted()

    def share(self, measure: str) -> tuple[Any, Any]:
        """What a measure counts, and among which questions. Errors stay in every denominator."""
        if measure in self._shares:
            return self._shares[measure]
        values = np.nan_to_num(column := self.column(measure))
        # As booleans, all hits or all misses get an exact bound in place of an empty interval.
        return values.astype(bool) if np.isin(values, (0, 1)).all() else values, ~np.isnan(column)

    def curve(self) -> tuple[Floats, Floats]:
        return self.ranking.curve(int(self.asked.sum())) if self.ranked else (np.empty(0), np.empty(0))

    def _counted(self) -> dict[str, tuple[Any, Any]]:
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
        return np.array([score.get(name) for score in self._scores], dtype=float)


def measure(arms: Scores, resamples: Resamples) -> dict[str, dict[str, Any]]:
    """An arm that finished no question has no figures."""
    answerable, asked, ranking = arms.answerable, arms.asked, arms.ranking

    def hindsight(risk: float) -> Estimate:
        figure = resamples.of(
            lambda weights: ranking.most_right(weights, risk) / (weights @ answerable), asked
        )
        return Estimate(figure.value, figure.low, figure.high, int(answerable.sum()))

    def coverage(risk: float) -> Estimate:
        return resamples.of(lambda weights: ranking.most_answers(weights, risk) / weights.sum(axis=1), asked)

    curve = {
        "roc_area": resamples.of(ranking.roc_area, ~np.isnan(arms.confidence)),
        "yield_at_20": hindsight(0.2),
        "yield_at_10": hindsight(0.1),
        "coverage_at_20": coverage(0.2),
        "coverage_at_10": coverage(0.1),
        "area": resamples.of(ranking.area, asked),
        "generalised_area": resamples.of(lambda weights: ranking.area(weights, generalised=True), asked),
    }
    figures = curve if arms.ranked else dict.fromkeys(curve, Estimate(None, None, None, 0))
    figures |= {name: resamples.mean(*arms.share(name)) for name in MEASURES if name not in curve}
    if arms.failed:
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


def spread(cases: Sequence[Case], arms: Sequence[str]) -> dict[str, Any] | None:
    """Each figure's mean over the repeats, with its lowest, its highest and its standard deviation."""
    if not (count := len(cases[0].get("repeats", ()))):
        return None
    rounds = [cases, *([case | case["repeats"][at] for case in cases] for at in range(count))]
    found: dict[str, Any] = {arm: {} for arm in arms}
    for arm, name in product(arms, ("yield", "risk", "coverage", "net_score")):
        shares = (Scores(some, arm).share(name) for some in rounds)
        if len(each := [float(values[among].mean()) for values, among in shares if among.any()]) > 1:
            found[arm][name] = asdict(Estimate(fmean(each), min(each), max(each), len(each))) | {
                "sd": stdev(each)
            }
    unsteady = sum(
        len({one["scores"]["ocr"]["outcome"] for one in own}) > 1 for own in zip(*rounds, strict=True)
    )
    return {"count": count + 1, "unsteady": unsteady, "arms": found}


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
