"""Counts the causes of failure, and what changed from one arm to another."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from itertools import combinations, compress
from typing import Any

import numpy as np

from reticent.eval.arms.table import GOLD_ALONE, REREAD
from reticent.eval.judging.causes import CAUSES, MAIN_CAUSES
from reticent.eval.judging.scores import OUTCOMES, Case
from reticent.eval.summary.differences import difference
from reticent.eval.summary.measures import Scores


def causes(ocr: Scores) -> dict[str, dict[str, Any]]:
    """Give each cause's count, its stages, and its share of the answerable questions that failed.

    The main causes can only be found with a twin, so their shares are among the failures that have one.
    """
    cases = ocr.cases
    failed = np.array([case["cause"] is not None for case in cases], dtype=bool)
    traced = failed & [case["twinned"] for case in cases]
    found = {}
    for cause in CAUSES:
        has = [case["cause"] == cause for case in cases]
        stages = Counter(case["stage"] for case in cases if case["cause"] == cause and case["stage"])
        share = asdict(ocr.resamples.mean(has, traced if cause in MAIN_CAUSES else failed))
        found[cause] = {"count": sum(has), "share": share, "stages": dict(sorted(stages.items()))}
    return found


def source_share(arms: Mapping[str, Scores], whole: bool) -> dict[str, Any] | None:
    """Give the source's share of the failures that have a twin, as counted and net of those made worse.

    It is None if the run lacks the twins or the arms to tell.
    """
    cases, resamples = arms["ocr"].cases, arms["ocr"].resamples
    twinned = np.array([case["twinned"] and case["answerable"] for case in cases], dtype=bool)
    if "clean" not in arms or not (whole or "clean_reading" in arms) or not twinned.any():
        return None
    failed = twinned & [case["cause"] is not None for case in cases]
    blamed = twinned & [case["cause"] == "source" for case in cases]
    worse = twinned & [change(case, "clean") == "worse" for case in cases]
    net = resamples.of(lambda weights: (weights @ blamed - weights @ worse) / (weights @ failed))
    return {
        "count": int(blamed.sum()),
        "made_worse": int(worse.sum()),
        "still_withheld": sum(not _delivered_clean(case) for case in compress(cases, blamed)),
        "yields": {arm: asdict(resamples.mean(arms[arm].right, twinned)) for arm in ("ocr", "clean")},
        "counted": asdict(resamples.mean(blamed, failed)),
        "net": asdict(replace(net, n=int(failed.sum()))),
    }


def second_reading(arms: Mapping[str, Scores]) -> dict[str, Any] | None:
    """Give the least share of all failures that is the source's, and what a rereading wins and loses.

    It is None if the scans were not read again.
    """
    if REREAD not in arms:
        return None
    before, after = arms["ocr"], arms[REREAD]
    failed = np.array([case["cause"] is not None for case in before.cases], dtype=bool)
    blamed = [case["cause"] == "source" for case in before.cases]
    return {
        "failures": int(failed.sum()),
        "source_at_least": sum(blamed),
        "share": asdict(before.resamples.mean(blamed, failed)),
        "won": int((after.right & ~before.right).sum()),
        "lost": int((before.right & ~after.right).sum()),
    }


def _delivered_clean(case: Case) -> bool:
    return any(case["scores"].get(arm, {}).get("outcome") == "right" for arm in ("clean", "clean_reading"))


def changes(arms: Mapping[str, Scores], arm: str) -> dict[str, Any]:
    """Compare an arm with `ocr` on the answerable questions. An error counts as a failure."""
    before, after = arms["ocr"], arms[arm]
    refused, gain = before.outcome == "refused", difference(before, after, "yield")
    return {
        "better": int((after.right & ~before.right).sum()),
        "worse": int((before.right & ~after.right).sum()),
        "refusals": int(refused.sum()),
        "refusals_cured": int((refused & after.right).sum()),
        "yield": gain,
        # A gold arm is asked no unanswerable question, so its risk would be lower for that alone.
        "risk": None if arm in GOLD_ALONE else difference(before, after, "risk"),
        "p": gain["p"],
    }


def change(case: Case, arm: str) -> str | None:
    """Say whether the arm did `better` or `worse` than `ocr` on a case. It is None for a tie or an error."""
    outcomes = case["outcome"], case["scores"].get(arm, {}).get("outcome", "error")
    before, after = (outcome in ("right", "rightly_refused") for outcome in outcomes)
    return None if "error" in outcomes or before == after else "better" if after else "worse"


def transitions(arms: Mapping[str, Scores]) -> list[dict[str, Any]]:
    """Count, for each pair of arms, the questions that went from each outcome to each other."""
    rows = []
    for first, second in combinations(arms, 2):
        asked = arms[first].asked & arms[second].asked
        counts = Counter(zip(arms[first].outcome[asked], arms[second].outcome[asked], strict=True))
        rows += [
            {"from_arm": first, "to_arm": second, "from": before, "to": after, "count": counts[before, after]}
            for before in OUTCOMES
            for after in OUTCOMES
            if counts[before, after]
        ]
    return rows


def reasons(cases: Sequence[Case]) -> list[dict[str, Any]]:
    """Count refusals by stated reason and measured cause. A rightful one has the cause `unanswerable`."""
    counts = Counter(
        (case["arms"]["ocr"]["reason"], case["cause"] or "unanswerable")
        for case in cases
        if case["arms"]["ocr"]["status"] == "refused"
    )
    return [{"reason": reason, "cause": cause, "count": n} for (reason, cause), n in sorted(counts.items())]
