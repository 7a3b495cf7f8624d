"""Everything that is computed from the cases: the content of `summary.json`."""

from collections.abc import Mapping, Sequence
from typing import Any

from reticent.eval.cases import Case
from reticent.eval.statistics import Resamples
from reticent.eval.summary import attribution, correction, damage, measures, wording


def summarise(cases: Sequence[Case], facts: Mapping[str, Any]) -> dict[str, Any]:
    """`facts` are what the cases do not tell, such as `planned`, `threshold` and `probes`."""
    arms = list(cases[0]["scores"])
    resamples = Resamples([case["group"] for case in cases])
    summary = {
        "questions": len(cases),
        "answerable": sum(case["answerable"] for case in cases),
        "groups": len({case["group"] for case in cases}),
        "errors": _errors(cases, facts),
        **_figures(cases, arms, resamples),
        "changes": {arm: attribution.changes(cases, arm, resamples) for arm in arms[1:]},
        "reasons": attribution.reasons(cases),
        "transitions": attribution.transitions(cases, arms),
        "slices": [
            {"by": by, "value": value, **_figures(some, arms, Resamples([case["group"] for case in some]))}
            for by, value, some in measures.slices(cases)
        ],
        "worth_correcting": damage.worth_correcting(cases),
        "bands": {arm: measures.band(cases, arm, resamples) for arm in ("ocr", "clean") if arm in arms},
        **facts,
    }
    summary["corrected"] = {
        arm: (row := text | correction.correction(cases, arm, resamples))
        | {"finding": " ".join(correction.sentences(arm, row))}
        for arm, text in facts.get("corrected", {}).items()
    }
    return {
        "finding": wording.finding(summary, cases),
        "warnings": list(wording.warnings(summary, cases)),
        **summary,
        "limits": list(wording.limits(summary)),
    }


def _figures(cases: Sequence[Case], arms: Sequence[str], resamples: Resamples) -> dict[str, Any]:
    return {
        "arms": {arm: measures.measure(cases, arm, resamples) for arm in arms},
        "causes": attribution.causes(cases, resamples),
        "source": attribution.source_share(cases, arms, resamples),
        "reliability": {arm: measures.reliability(cases, arm, resamples) for arm in arms},
    }


def _errors(cases: Sequence[Case], facts: Mapping[str, Any]) -> dict[str, Any]:
    answers = [answer for case in cases for answer in case["arms"].values()]
    messages = [answer["message"] or "" for answer in answers if answer["status"] == "error"]
    messages += facts["threshold"]["errors"]
    for probe, rows in facts["probes"].items():
        for row in rows or ():
            messages += [row.get("note") or f"A call failed in the probe {probe}."] * (row.get("errors") or 0)
    timeouts = sum("timed out" in message.lower() for message in messages)
    return {"total": len(messages), "timeouts": timeouts, "first": next(iter(messages), None)}
