"""Counts of causes, and of what changed between arms."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import combinations
from typing import Any

import numpy as np

from reticent.eval.arms.table import GOLD_ALONE
from reticent.eval.judging.cases import OUTCOMES, Case
from reticent.eval.judging.causes import CAUSES, MAIN_CAUSES
from reticent.eval.statistics.bootstrap import Resamples
from reticent.eval.summary.differences import difference
from reticent.eval.summary.measures import Scores


def causes(cases: Sequence[Case], resamples: Resamples) -> dict[str, dict[str, Any]]:
    """Each cause's share of the answerable questions that failed. Those that take a twin are among twins."""
    failed = np.array([case["cause"] is not None for case in cases], dtype=bool)
    traced = failed & [case["twinned"] for case in cases]
    found = {}
    for cause in CAUSES:
        has = [case["cause"] == cause for case in cases]
        stages = Counter(case["stage"] for case in cases if case["cause"] == cause and case["stage"])
        share = asdict(resamples.mean(has, traced if cause in MAIN_CAUSES else failed))
        found[cause] = {"count": sum(has), "share": share, "stages": dict(sorted(stages.items()))}
    return found


def source_share(
    cases: Sequence[Case], arms: Sequence[str], resamples: Resamples, whole: bool
) -> dict[str, Any] | None:
    """Among failures that have a twin. None where the run leaves it undetermined."""
    twinned = np.array([case["twinned"] and case["answerable"] for case in cases], dtype=bool)
    if "clean" not in arms or not (whole or "clean_reading" in arms) or not twinned.any():
        return None
    failed = twinned & [case["cause"] is not None for case in cases]
    blamed = np.array([case["cause"] == "source" for case in cases], dtype=bool)
    worse = twinned & [change(case, "clean") == "worse" for case in cases]
    net = resamples.of(lambda weights: (weights @ blamed - weights @ worse) / (weights @ failed))
    return {
        "count": int(blamed.sum()),
        "made_worse": int(worse.sum()),
        "still_withheld": sum(case["cause"] == "source" and not _delivered_clean(case) for case in cases),
        "yields": {
            arm: asdict(resamples.mean(Scores(cases, arm).right, twinned)) for arm in ("ocr", "clean")
        },
        "counted": asdict(resamples.mean(blamed, failed)),
        "net": asdict(replace(net, n=int(failed.sum()))),
    }


def _delivered_clean(case: Case) -> bool:
    return any(case["scores"].get(arm, {}).get("outcome") == "right" for arm in ("clean", "clean_reading"))


def changes(cases: Sequence[Case], arm: str, resamples: Resamples) -> dict[str, Any]:
    """An arm against `ocr`, on the answerable questions. An error counts as a failure, as in the yield."""
    before, after = Scores(cases, "ocr"), Scores(cases, arm)
    refused, gain = before.outcome == "refused", difference(before, after, "yield", resamples)
    return {
        "better": int((after.right & ~before.right).sum()),
        "worse": int((before.right & ~after.right).sum()),
        "refusals": int(refused.sum()),
        "refusals_cured": int((refused & after.right).sum()),
        "yield": gain,
        # A gold arm is asked no unanswerable question, so its risk would be lower for that alone.
        "risk": None if arm in GOLD_ALONE else difference(before, after, "risk", resamples),
        "p": gain["p"],
    }


def change(case: Case, arm: str) -> str | None:
    """Whether the arm did `better` or `worse` than `ocr`. An error is neither."""
    outcomes = case["outcome"], case["scores"].get(arm, {}).get("outcome", "error")
    before, after = (outcome in ("right", "rightly_refused") for outcome in outcomes)
    return None if "error" in outcomes or before == after else "better" if after else "worse"


def transitions(cases: Sequence[Case], arms: Sequence[str]) -> list[dict[str, Any]]:
    rows = []
    for first, second in combinations(arms, 2):
        asked = Scores(cases, first).asked & Scores(cases, second).asked
        counts = Counter(
            (case["scores"][first]["outcome"], case["scores"][second]["outcome"])
            for case, counted in zip(cases, asked, strict=True)
            if counted
        )
        rows += [
            {"from_arm": first, "to_arm": second, "from": before, "to": after, "count": counts[before, after]}
            for before in OUTCOMES
            for after in OUTCOMES
            if counts[before, after]
        ]
    return rows


def reasons(cases: Sequence[Case]) -> list[dict[str, Any]]:
    """What refusals said, against what the arms found. A rightful refusal has the cause `unanswerable`."""
    counts = Counter(
        (case["arms"]["ocr"]["reason"], case["cause"] or "unanswerable")
        for case in cases
        if case["arms"]["ocr"]["status"] == "refused"
    )
    return [{"reason": reason, "cause": cause, "count": n} for (reason, cause), n in sorted(counts.items())]
