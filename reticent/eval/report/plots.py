"""The figures of an evaluation."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from pandas import DataFrame

from reticent.eval.arms.table import ARMS, GOLD_ALONE
from reticent.eval.causes import MAIN_CAUSES
from reticent.eval.report.drawing import COLOURS, figure_of, literal, new_axes
from reticent.eval.summary.measures import SLICINGS

Summary = Mapping[str, Any]

PLOTS = (
    "causes",
    "risk_coverage",
    "reliability",
    *(f"{plot}_by_{by}" for by in SLICINGS for plot in ("risk_coverage", "reliability")),
)
CAUSE_COLOURS = {
    "source": "#d55e00",
    "retriever": "#e69f00",
    "model": "#0072b2",
    "policy": "#009e73",
    "inconclusive": "#999999",
    "undetermined": "#cccccc",
    "error": "#000000",
}
_HALF = 4.8, 3.9


def plots(summary: Summary, curves: DataFrame) -> dict[str, Figure]:
    """Those of `PLOTS` for which the run has data."""
    drawn = {}
    if any(row["count"] for row in summary["causes"].values()):
        drawn["causes"] = _causes(summary)
    if len(curves) or summary["arms"]["ocr"]["risk"]["value"] is not None:
        drawn["risk_coverage"] = _arm_curves(summary, curves[curves["by"] == "all"])
    if len(curves):
        shown = [arm for arm in ("ocr", "clean") if arm in summary["arms"]]
        if shares := summary["reliability"]["ocr"]:
            drawn["reliability"] = _reliability({arm: summary["reliability"][arm] for arm in shown})
        for by in SLICINGS:
            parts = {part["value"]: part for part in summary["slices"] if part["by"] == by}
            if len(parts) > 1:
                drawn[f"risk_coverage_by_{by}"] = _slice_curves(list(parts), curves[curves["by"] == by])
                steps = {value: part["reliability"]["ocr"] for value, part in parts.items()}
                if shares:
                    drawn[f"reliability_by_{by}"] = _reliability(steps)
    return {name: figure_of(axes) for name, axes in drawn.items()}


def _causes(summary: Summary) -> Axes:
    rows = {
        cause: row
        for cause, row in summary["causes"].items()
        if row["count"] or (summary["source"] and cause in MAIN_CAUSES)
    }
    axes = new_axes("Failed questions, with 95% interval", "", (4.8, 0.8 + 0.36 * len(rows)))
    for place, (cause, row) in enumerate(rows.items()):
        share = row["share"]
        axes.barh(place, row["count"], height=0.62, color=CAUSE_COLOURS[cause])
        if share["low"] is not None:
            axes.plot([share[end] * share["n"] for end in ("low", "high")], [place] * 2, "|-", color="#222")
    axes.set_yticks(range(len(rows)), [f"{cause} ({row['count']:,})" for cause, row in rows.items()])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    return axes


def _arm_curves(summary: Summary, curves: DataFrame) -> Axes:
    axes = _curve_axes((4.8, 3.8 + 0.11 * len(summary["arms"])))
    colours = dict(zip(dict.fromkeys(["ocr", "clean", *summary["arms"]]), cycle(COLOURS)))
    for arm, figures in summary["arms"].items():
        points, main = curves[curves["arm"] == arm], arm in ("ocr", "clean")
        style = ":" if arm in GOLD_ALONE else "--" if ARMS[arm].reads == "clean" else "-"
        area = "" if figures["area"]["value"] is None else f" ({figures['area']['value']:.2f})"
        look: dict[str, Any] = {"color": colours[arm], "lw": 2.2 if main else 1.1, "zorder": 2 + main}
        axes.plot(points["coverage"], points["risk"], style, label=arm + area, **look)
        if band := [step for step in summary.get("bands", {}).get(arm, ()) if step["low"] is not None]:
            places, lows, highs = ([step[name] for step in band] for name in ("coverage", "low", "high"))
            axes.fill_between(places, lows, highs, color=colours[arm], alpha=0.13, linewidth=0)
        if (main or points.empty) and figures["risk"]["value"] is not None:
            axes.plot(figures["coverage"]["value"], figures["risk"]["value"], "o", markersize=8, **look)
    figure_of(axes).legend(title="Arm (area)", loc="outside lower center", ncols=2, frameon=False)
    return _from_zero(axes)


def _slice_curves(values: Sequence[str], curves: DataFrame) -> Axes:
    axes = _curve_axes(_HALF)
    lines = []
    for value, colour in zip(values, COLOURS, strict=False):
        for arm, style, width in ("clean", "--", 1), ("ocr", "-", 1.8):
            points = curves[(curves["slice"] == value) & (curves["arm"] == arm)]
            (line,) = axes.plot(points["coverage"], points["risk"], style, color=colour, linewidth=width)
        lines.append(line)
    _legend_above(axes, lines, values)
    return _from_zero(axes)


def _reliability(series: Mapping[str, Sequence[Summary]]) -> Axes:
    axes = new_axes("Confidence", "Share of candidates that are right", _HALF)
    axes.plot([0, 1], [0, 1], color="#999", linewidth=0.8)
    lines = []
    for steps, colour in zip(series.values(), COLOURS, strict=False):
        places, shares = [step["confidence"] for step in steps], [step["right"]["value"] for step in steps]
        lines += axes.plot(places, shares, "o-", color=colour, markersize=4)
        for place, step in zip(places, steps, strict=True):
            if step["right"]["low"] is not None:
                axes.vlines(place, step["right"]["low"], step["right"]["high"], color=colour, alpha=0.35)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    _legend_above(axes, lines, list(series))
    return axes


def _curve_axes(size: tuple[float, float]) -> Axes:
    return new_axes("Coverage: share of questions answered", "Risk: share of answers that are wrong", size)


def _from_zero(axes: Axes) -> Axes:
    axes.set(xlim=(0, 1.01), ylim=(-0.01, min(max(axes.get_ylim()[1], 0.2), 1.02)))
    return axes


def _legend_above(axes: Axes, lines: Sequence[Any], labels: Sequence[str]) -> None:
    names = [literal(label[:24]) for label in labels]
    axes.legend(
        lines,
        names,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=3 if max(map(len, names)) < 11 else 2,
        frameon=False,
    )
