"""Writes a run's `report.html`."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from reticent.eval.arms.table import ARMS, GOLD_ALONE
from reticent.eval.judging.causes import CAUSES
from reticent.eval.judging.scores import OUTCOMES, Case
from reticent.eval.probes import PROBES
from reticent.eval.report.html_pages import changed_settings, render
from reticent.eval.report.sheets import measures_sheet, sheets
from reticent.eval.report.word_diff import differences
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


def run_page(
    cases: Sequence[Case], summary: Mapping[str, Any], manifest: Mapping[str, Any], plots: Mapping[str, str]
) -> str:
    """Return the report's HTML. `plots` has each plot's SVG, by name."""
    on_clean = summary["changes"].get("clean")
    against = "better" if on_clean and on_clean["worse"] > on_clean["better"] else "worse"
    cases = [case | _display(case, against) for case in cases]
    choices = {
        name: sorted({case["facets"][name] for case in cases} - {""}, key=slice_order) for name in _FILTERS
    }
    return render(
        "evaluation.html",
        summary=summary,
        manifest=manifest,
        cases=cases,
        plots=plots,
        sheets=sheets(summary),
        by_id={case["id"]: case for case in cases},
        settings=changed_settings(manifest["settings"]),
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
        probes=PROBES,
        differences=differences,
        ARMS=ARMS,
        GOLD_ALONE=GOLD_ALONE,
        CAUSES=CAUSES,
        measures=measures_sheet,
        OUTCOMES=OUTCOMES,
        SLICINGS=SLICINGS,
    )


def _lost(transitions: Iterable[Mapping[str, Any]]) -> Counter[tuple[str, str]]:
    """Count, for each two arms, the questions that the first got right and the second did not."""
    lost: Counter[tuple[str, str]] = Counter()
    for row in transitions:
        for one, other in ("from", "to"), ("to", "from"):
            if row[one] == "right" and row[other] in ("wrong", "refused"):
                lost[row[f"{one}_arm"], row[f"{other}_arm"]] += row["count"]
    return lost


def _display(case: Case, against: str) -> dict[str, Any]:
    """Return a case's values for the report's filters, and whether it goes against the finding.

    It does if clean text moves it in the direction `against`, which is the rarer one, or if luck decides it.
    """
    facets = {"outcome": case["outcome"], "cause": case["cause"], "reason": case["arms"]["ocr"]["reason"]}
    by_chance = case["cause"] == "inconclusive" or change(case, "placebo") is not None
    return {
        "facets": {name: value or "" for name, value in facets.items()}
        | {by: slice_of(case, by) for by in SLICINGS},
        "against": change(case, "clean") == against or by_chance,
    }
