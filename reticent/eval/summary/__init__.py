"""Computes `summary.json` from a run's cases: every figure, and the sentences that state them."""

from collections.abc import Mapping, Sequence
from typing import Any

from reticent.eval.judging.scores import Case, judged_replies
from reticent.eval.summary import attribution, correction, damage, measures, wording

FACTS: dict[str, Any] = {
    **dict.fromkeys(("planned", "threshold", "probes", "alignment", "problems", "gave_up", "giveaways")),
    **{"outside": {}, "corrected": {}, "model_written": 0, "fitted_on": 0, "simulated": False},
    "judge": {"name": "default", "agreement": None},
}
"""What a summary records that its cases do not tell, each with its default."""


def summarise(cases: Sequence[Case], facts: Mapping[str, Any]) -> dict[str, Any]:
    """Return the content of `summary.json`. `facts` has the keys of `FACTS`."""
    arms, facts = _arms(cases), FACTS | dict(facts)
    whole = "system" in facts["outside"]
    summary = {
        "questions": len(cases),
        "answerable": sum(case["answerable"] for case in cases),
        "groups": len({case["group"] for case in cases}),
        "errors": _errors(cases, facts),
        **_figures(arms, whole),
        "changes": {arm: attribution.changes(arms, arm) for arm in arms if arm != "ocr"},
        "reread": attribution.second_reading(arms),
        "reasons": attribution.reasons(cases),
        "transitions": attribution.transitions(arms),
        "slices": [
            {"by": by, "value": value, **_figures(_arms(some), whole)}
            for by, value, some in measures.slices(cases)
        ],
        "worth_correcting": damage.worth_correcting(cases),
        "bands": {arm: measures.band(arms[arm]) for arm in ("ocr", "clean") if arm in arms},
        "repeats": measures.over_repeats(cases, list(arms)),
        **facts,
        "judge": judging(cases, facts["judge"]),
    }
    summary["corrected"] = {
        arm: (row := text | correction.correction(arms, arm))
        | {"finding": " ".join(correction.sentences(arm, row))}
        for arm, text in facts["corrected"].items()
    }
    return {
        "finding": wording.finding(summary, cases),
        "warnings": list(wording.warnings(summary, cases)),
        **summary,
        "limits": list(wording.limits(summary)),
    }


def judging(cases: Sequence[Case], judge: Mapping[str, Any]) -> dict[str, Any]:
    """Add to the judge's record how many distinct replies it judged, and how many it was unsure of."""
    unsure = {one.key: bool(one.scores["unsure"]) for one in judged_replies(cases)}
    counted = {**judge, "replies": len(unsure), "unsure": sum(unsure.values())}
    return counted | {"message": " ".join(wording.judging(counted))}


def _arms(cases: Sequence[Case]) -> dict[str, measures.Scores]:
    return {arm: measures.Scores(cases, arm) for arm in cases[0]["scores"]}


def _figures(arms: Mapping[str, measures.Scores], whole: bool) -> dict[str, Any]:
    """Compute the figures that are given both for all questions and for each slice of them."""
    return {
        "arms": {arm: scores.figures() for arm, scores in arms.items()},
        "causes": attribution.causes(arms["ocr"]),
        "source": attribution.source_share(arms, whole),
        "reliability": {arm: measures.reliability(scores) for arm, scores in arms.items()},
    }


def _errors(cases: Sequence[Case], facts: Mapping[str, Any]) -> dict[str, Any]:
    """Count the steps that failed: in the arms, in calibration and in the probes."""
    answers = [a for case in cases for one in (case, *case["repeats"]) for a in one["arms"].values()]
    messages = [answer["message"] or "" for answer in answers if answer["status"] == "error"]
    messages += facts["threshold"]["errors"]
    for probe, rows in facts["probes"].items():
        for row in rows or ():
            messages += [row.get("note") or f"A call failed in the probe {probe}."] * (row.get("errors") or 0)
    timeouts = sum("timed out" in message.lower() for message in messages)
    return {"total": len(messages), "timeouts": timeouts, "first": next(iter(messages), None)}
