"""The tables of a run that a paper would print."""

from collections.abc import Mapping, Sequence
from typing import Any

from reticent.eval.causes import MAIN_CAUSES
from reticent.eval.report.rendering import number
from reticent.eval.report.typesetting import Entry, Table
from reticent.eval.summary.measures import MEASURES, SLICINGS

Row = Mapping[str, Any]
SHEETS = "results", "at_risk", "causes", "corrected", *(f"by_{by}" for by in SLICINGS)
_AT_THRESHOLD = "yield", "risk", "coverage", "yield_no_threshold"
_AT_RISK = "coverage_at_20", "yield_at_20", "coverage_at_10", "yield_at_10"
_GAINS = {"ocr": "On OCR", "gain": "Gain", "cost": "Gain of clean text", "won_back": "Share won back"}


def sheets(summary: Row) -> dict[str, Table]:
    """By the name of their files. A run of an earlier release may lack some figures."""
    found = {
        "results": _measures("Each arm, with 95% intervals", "Arm", summary["arms"], _AT_THRESHOLD),
        "at_risk": _measures("At a given risk, in hindsight", "Arm", summary["arms"], _AT_RISK),
        "causes": Table(
            "Causes of failure on answerable questions",
            ["Cause", "Questions", "Share"],
            [
                (cause, [Entry(f"{row['count']:,}"), entry(row["share"])])
                for cause, row in summary["causes"].items()
                if row["count"] or (summary["source"] and cause in MAIN_CAUSES)
            ],
        ),
    }
    for by, title in SLICINGS.items():
        if parts := {part["value"]: part["arms"]["ocr"] for part in summary["slices"] if part["by"] == by}:
            found[f"by_{by}"] = _measures(f"The arm ocr by {title}", title.capitalize(), parts, _AT_THRESHOLD)
    if gains := [
        (
            f"{arm}: {MEASURES[measure].lower()}",
            [entry(row[measure].get(name), name in ("gain", "cost")) for name in _GAINS],
        )
        for arm, row in summary.get("corrected", {}).items()
        for measure in ("yield", "yield_no_threshold")
    ]:
        found["corrected"] = Table(
            "What correcting wins back, on the questions that it covers", ["Arm", *_GAINS.values()], gains
        )
    return found


def entry(figure: Row | None, signed: bool = False) -> Entry:
    if not figure or figure["value"] is None:
        return Entry("–")
    value, low, high = (number(figure[name], signed) for name in ("value", "low", "high"))
    return Entry(value, "" if figure["low"] is None else f"{low} to {high}", f"n = {figure['n']:,}")


def _measures(caption: str, heading: str, rows: Mapping[str, Row], names: Sequence[str]) -> Table:
    return Table(
        caption,
        [heading, *(MEASURES[name].removesuffix(", in hindsight") for name in names)],
        [(label, [entry(figures.get(name)) for name in names]) for label, figures in rows.items()],
    )
