"""Lays out the tables that people read, for evaluations, comparisons and sweeps alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from reticent.eval.judging.causes import MAIN_CAUSES
from reticent.eval.report.typesetting import Table
from reticent.eval.summary.formatting import Entry, entry
from reticent.eval.summary.measures import SLICINGS, title

Row = Mapping[str, Any]
SHEETS = "results", "at_risk", "causes", "corrected", "repeats", *(f"by_{by}" for by in SLICINGS)
ANSWERS = "yield", "risk", "coverage", "net_score"
AT_RISK = "coverage_at_20", "yield_at_20", "coverage_at_10", "yield_at_10", "yield_no_threshold"
_GAINS = {"ocr": "On OCR", "gain": "Gain", "cost": "Gain of clean text", "won_back": "Share won back"}


def sheets(summary: Row) -> dict[str, Table]:
    """Return those of `SHEETS` for which the run has figures, by the name of their files."""
    found = {
        "results": comparison_sheet("Arm", summary["arms"], summary["changes"], "ocr"),
        "at_risk": measures_sheet("At a given risk, in hindsight", "Arm", summary["arms"], AT_RISK),
        "causes": Table(
            "Causes of failure on answerable questions",
            ["Cause", "Questions", "Out of", "Share"],
            [
                (cause, [Entry(f"{row['count']:,}"), Entry(f"{row['share']['n']:,}"), entry(row["share"])])
                for cause, row in shown_causes(summary).items()
            ],
        ),
    }
    if lacking := len(summary["alignment"]["without_clean"]):
        note = f". Documents without a twin stay as scanned in every arm, and cannot be traced: {lacking:,}"
        found = {name: sheet._replace(caption=sheet.caption + note) for name, sheet in found.items()}
    for by, name in SLICINGS.items():
        if parts := {part["value"]: part["arms"]["ocr"] for part in summary["slices"] if part["by"] == by}:
            found[f"by_{by}"] = measures_sheet(f"The arm ocr by {name}", name.capitalize(), parts, ANSWERS)
    if repeats := summary["repeats"]:
        caption = f"The mean of {repeats['count']} repeats, with the lowest and the highest"
        found["repeats"] = measures_sheet(caption, "Arm", repeats["arms"], ANSWERS)
    if gains := [
        (
            f"{arm}: {title(of).lower()}",
            [entry(row[of].get(name), name in ("gain", "cost")) for name in _GAINS],
        )
        for arm, row in summary["corrected"].items()
        for of in ("yield", "yield_no_threshold")
    ]:
        found["corrected"] = Table(
            "What correcting wins back, on the questions that it covers", ["Arm", *_GAINS.values()], gains
        )
    return found


def shown_causes(summary: Row) -> dict[str, Row]:
    """Return the causes that occurred, and also the other main ones if the run could have found them."""
    causes = summary["causes"].items()
    return {name: row for name, row in causes if row["count"] or (summary["source"] and name in MAIN_CAUSES)}


def measures_sheet(
    caption: str, heading: str, rows: Mapping[str, Row], names: Sequence[str], digits: int = 2
) -> Table:
    """Make a table with a row for each arm, system or slice, and a column for each measure in `names`."""
    cells = [(label, [entry(own.get(name), False, digits) for name in names]) for label, own in rows.items()]
    return Table(caption, [heading, *map(title, names)], cells)


def comparison_sheet(
    heading: str,
    figures: Mapping[str, Row],
    differences: Mapping[str, Row],
    baseline: str,
    names: Sequence[str] = ANSWERS,
    digits: int = 2,
) -> Table:
    """Make a table of each system's figures, and of how the first two differ from the baseline's."""
    caption = f"Results with 95% intervals, and paired differences from {baseline}"
    if len(differences) > 1 and any("p_alone" in own.get(names[0], ()) for own in differences.values()):
        caption += ", corrected for their number"
    table = measures_sheet(caption, heading, figures, names, digits)
    table.headings.extend(f"Δ {title(name)}" for name in names[:2])
    for label, entries in table.rows:
        entries.extend(entry(differences.get(label, {}).get(name), True, digits) for name in names[:2])
    return table
