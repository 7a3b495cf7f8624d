"""The figures of an evaluation."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from reticent.eval.arms.table import ARMS, GOLD_ALONE
from reticent.eval.judging.cases import Case
from reticent.eval.judging.causes import MAIN_CAUSES
from reticent.eval.report.drawing import COLOURS, figure_of, legend_below, new_axes
from reticent.eval.summary.measures import SLICINGS, Scores, slices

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


def plots(summary: Summary, cases: Sequence[Case]) -> dict[str, Figure]:
    """Those of `PLOTS` for which the run has data."""
    drawn, arms = {}, {arm: Scores(cases, arm) for arm in summary["arms"]}
    main = [arm for arm in ("ocr", "clean") if arm in arms]
    if any(row["count"] for row in summary["causes"].values()):
        drawn["causes"] = figure_of(_causes(summary))
    if (curves := any(len(one.curve()[0]) for one in arms.values())) or arms["ocr"].answered.any():
        styles = {
            arm: ":" if arm in GOLD_ALONE else "--" if ARMS[arm].reads == "clean" else "-" for arm in arms
        }
        thin = {arm: {"ls": styles[arm]} | ({} if arm in main else {"lw": 1.1, "zorder": 1}) for arm in arms}
        ordered = {arm: arms[arm] for arm in [*main, *arms]}
        drawn["risk_coverage"] = overlaid(ordered, summary["arms"], thin, summary.get("bands", {}))
    if shares := curves and summary["reliability"]["ocr"]:
        drawn["reliability"] = _reliability({arm: summary["reliability"][arm] for arm in main})
    for by in SLICINGS:
        parts = {part["value"]: part for part in summary["slices"] if part["by"] == by}
        if curves and len(parts) > 1:
            sliced = {value: some for its, value, some in slices(cases) if its == by}
            drawn[f"risk_coverage_by_{by}"] = figure = overlaid(
                {value: Scores(some, "ocr") for value, some in sliced.items()}, {}
            )
            for some, colour in zip(sliced.values() if "clean" in arms else (), COLOURS, strict=False):
                figure.axes[0].plot(*Scores(some, "clean").curve(), "--", color=colour, linewidth=1)
            figure.axes[0].autoscale(axis="y")
            if shares:
                drawn[f"reliability_by_{by}"] = _reliability(
                    {v: one["reliability"]["ocr"] for v, one in parts.items()}
                )
    return drawn


def overlaid(
    systems: Mapping[str, Scores],
    figures: Summary,
    looks: Summary | None = None,
    bands: Summary | None = None,
) -> Figure:
    """Each system's risk against its coverage. A dot marks its `figures` at the threshold in use."""
    axes, lines = (
        new_axes("Coverage: share of questions answered", "Risk: share of answers that are wrong"),
        [],
    )
    for (name, scores), colour, marker in zip(systems.items(), cycle(COLOURS), cycle("osD^v")):
        look = {"color": colour, "lw": 1.8, "marker": marker, "ms": 7} | (looks or {}).get(name, {})
        axes.plot(*scores.curve(), **look | {"marker": ""})
        point: list[Any] = (
            [figures[name][of]["value"] for of in ("coverage", "risk")] if name in figures else [None]
        )
        lines += axes.plot(*([[], []] if None in point else point), clip_on=False, in_layout=False, **look)
        if band := [step for step in (bands or {}).get(name, ()) if step["low"] is not None]:
            places, lows, highs = ([step[part] for step in band] for part in ("coverage", "low", "high"))
            axes.fill_between(places, lows, highs, color=colour, alpha=0.13, linewidth=0)
    axes.set(xlim=(0, 1.01), ylim=(-0.01, min(max(axes.get_ylim()[1], 0.2), 1.02)))
    legend_below(axes, lines, list(systems))
    return figure_of(axes)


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


def _reliability(series: Mapping[str, Sequence[Summary]]) -> Figure:
    axes = new_axes("Confidence", "Share of candidates that are right")
    axes.plot([0, 1], [0, 1], color="#999", linewidth=0.8)
    lines = []
    for steps, colour in zip(series.values(), COLOURS, strict=False):
        places, shares = [step["confidence"] for step in steps], [step["right"]["value"] for step in steps]
        lines += axes.plot(places, shares, "o-", color=colour, markersize=4)
        for place, step in zip(places, steps, strict=True):
            if step["right"]["low"] is not None:
                axes.vlines(place, step["right"]["low"], step["right"]["high"], color=colour, alpha=0.35)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    legend_below(axes, lines, list(series))
    return figure_of(axes)
