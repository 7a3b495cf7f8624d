"""Everything that is computed from the cases: the content of `summary.json`."""

from collections.abc import Mapping, Sequence
from typing import Any

from reticent.eval.judging.cases import Case
from reticent.eval.judging.scores import replies
from reticent.eval.statistics.bootstrap import Resamples
from reticent.eval.summary import attribution, correction, damage, measures, wording

FACTS: dict[str, Any] = {
    **dict.fromkeys(("planned", "threshold", "probes", "alignment", "problems", "gave_up", "giveaways")),
    **{"outside": {}, "corrected": {}, "model_written": 0, "fitted_on": 0, "simulated": False},
    "judge": {"name": "default", "agreement": None},
}
"""What the cases do not tell, each with its value in a run whose release did not record it."""


def summarise(cases: Sequence[Case], facts: Mapping[str, Any]) -> dict[str, Any]:
    arms, facts = list(cases[0]["scores"]), FACTS | dict(facts)
    whole = "system" in facts["outside"]
    resamples = Resamples([case["group"] for case in cases])
    summary = {
        "questions": len(cases),
        "answerable": sum(case["answerable"] for case in cases),
        "groups": len({case["group"] for case in cases}),
        "errors": _errors(cases, facts),
        **_figures(cases, arms, whole),
        "changes": {arm: attribution.changes(cases, arm, resamples) for arm in arms[1:]},
        "reasons": attribution.reasons(cases),
        "transitions": attribution.transitions(cases, arms),
        "slices": [
            {"by": by, "value": value, **_figures(some, arms, whole)}
            for by, value, some in measures.slices(cases)
        ],
        "worth_correcting": damage.worth_correcting(cases),
        "bands": {arm: measures.band(cases, arm, resamples) for arm in ("ocr", "clean") if arm in arms},
        "repeats": measures.spread(cases, arms),
        **facts,
        "judge": verdicts(cases, facts["judge"]),
    }
    summary["corrected"] = {
        arm: (row := text | correction.correction(cases, arm, resamples))
        | {"finding": " ".join(correction.sentences(arm, row))}
        for arm, text in facts["corrected"].items()
    }
    return {
        "finding": wording.finding(summary, cases),
        "warnings": list(wording.warnings(summary, cases)),
        **summary,
        "limits": list(wording.limits(summary)),
    }


def verdicts(cases: Sequence[Case], judge: Mapping[str, Any]) -> dict[str, Any]:
    """The judge, with the number of distinct replies that it judged and of those that it was unsure of."""
    unsure = {one.key: bool(one.trial["scores"][one.arm].get("unsure")) for one in replies(cases)}
    counted = {**judge, "replies": len(unsure), "unsure": sum(unsure.values())}
    return counted | {"message": " ".join(wording.judging(counted))}


def _figures(cases: Sequence[Case], arms: Sequence[str], whole: bool) -> dict[str, Any]:
    resamples = Resamples([case["group"] for case in cases])
    return {
        "arms": {arm: measures.measure(measures.Scores(cases, arm), resamples) for arm in arms},
        "causes": attribution.causes(cases, resamples),
        "source": attribution.source_share(cases, arms, resamples, whole),
        "reliability": {arm: measures.reliability(cases, arm, resamples) for arm in arms},
    }


def _errors(cases: Sequence[Case], facts: Mapping[str, Any]) -> dict[str, Any]:
    answers = [a for case in cases for one in (case, *case.get("repeats", ())) for a in one["arms"].values()]
    messages = [answer["message"] or "" for answer in answers if answer["status"] == "error"]
    messages += facts["threshold"]["errors"]
    for probe, rows in facts["probes"].items():
        for row in rows or ():
            messages += [row.get("note") or f"A call failed in the probe {probe}."] * (row.get("errors") or 0)
    timeouts = sum("timed out" in message.lower() for message in messages)
    return {"total": len(messages), "timeouts": timeouts, "first": next(iter(messages), None)}
