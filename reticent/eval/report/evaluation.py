"""The report of an evaluation."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from reticent.eval.arms.table import ARMS, GOLD_ALONE
from reticent.eval.judging.cases import OUTCOMES, Case
from reticent.eval.judging.causes import CAUSES
from reticent.eval.report.html_pages import changed_settings, render
from reticent.eval.report.sheets import measures, sheets
from reticent.eval.report.word_diff import differences
from reticent.eval.runs.run_folder import Evaluation
from reticent.eval.summary import FACTS
from reticent.eval.summary.attribution import change
from reticent.eval.summary.measures import SLICINGS, slice_of, slice_order

_FILTERS = {
    "outcome": "Outcome",
    "cause": "Cause",
    "reason": "Stated reason",
    "language": "Language",
    "kind": "Kind",
    "form": "Form",
    "error_rate": "Error rate",
}


def page(evaluation: Evaluation, plots: Mapping[str, str]) -> str:
    summary = FACTS | evaluation.summary
    on_clean = summary["changes"].get("clean")
    against = "better" if on_clean and on_clean["worse"] > on_clean["better"] else "worse"
    cases = [case | _display(case, against) for case in evaluation.cases]
    choices = {
        name: sorted({case["facets"][name] for case in cases} - {""}, key=slice_order) for name in _FILTERS
    }
    return render(
        "evaluation.html",
        summary=summary,
        manifest=evaluation.manifest,
        cases=cases,
        plots=plots,
        sheets=sheets(summary),
        by_id={case["id"]: case for case in cases},
        settings=changed_settings(evaluation.manifest["settings"]),
        against=against,
        filters=[
            (name, _FILTERS[name], values) for name, values in choices.items() if set(values) - {"unknown"}
        ],
        reasons={(row["reason"], row["cause"]): row["count"] for row in summary["reasons"]},
        moves={
            (r["to_arm"], r["from"], r["to"]): r["count"]
            for r in summary["transitions"]
            if r["from_arm"] == "ocr"
        },
        lost=_lost(summary["transitions"]),
        probes=_probe_descriptions() if summary["probes"] else {},
        differences=differences,
        ARMS=ARMS,
        GOLD_ALONE=GOLD_ALONE,
        CAUSES=CAUSES,
        measures=measures,
        OUTCOMES=OUTCOMES,
        SLICINGS=SLICINGS,
    )


def _lost(transitions: Iterable[Mapping[str, Any]]) -> Counter[tuple[str, str]]:
    """For two arms, the questions that the first got right and the second refused or got wrong."""
    lost: Counter[tuple[str, str]] = Counter()
    for row in transitions:
        for one, other in ("from", "to"), ("to", "from"):
            if row[one] == "right" and row[other] in ("wrong", "refused"):
                lost[row[f"{one}_arm"], row[f"{other}_arm"]] += row["count"]
    return lost


def _display(case: Case, against: str) -> dict[str, Any]:
    """A case goes against the finding if clean text moves it the unusual way, or if chance decides it."""
    facets = {"outcome": case["outcome"], "cause": case["cause"], "reason": case["arms"]["ocr"]["reason"]}
    by_chance = case["cause"] == "inconclusive" or change(case, "placebo") is not None
    return {
        "facets": {name: value or "" for name, value in facets.items()}
        | {by: slice_of(case, by) for by in SLICINGS},
        "against": change(case, "clean") == against or by_chance,
    }


def _probe_descriptions() -> Mapping[str, str]:
    from reticent.eval.probes import PROBES

    return PROBES
