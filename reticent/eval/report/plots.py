"""Draws the plots of evaluations, comparisons, sweeps and noise curves."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from pandas import DataFrame

from reticent.eval.arms.table import ARMS, GOLD_ALONE
from reticent.eval.judging.scores import Case
from reticent.eval.report.drawing import COLOURS, MARKERS, figure_of, legend_below, new_axes, plot_estimates
from reticent.eval.report.sheets import shown_causes
from reticent.eval.summary.measures import SLICINGS, Scores, slices, title

Summary = Mapping[str, Any]

PLOTS = (
    "causes",
    "risk_coverage",
    "reliability",
    *(f"{plot}_by_{by}" for by in SLICINGS for plot in ("risk_coverage", "reliability")),
)
_CAUSE_COLOURS = {
    "source": "#d55e00",
    "retriever": "#e69f00",
    "model": "#0072b2",
    "policy": "#009e73",
    "inconclusive": "#999999",
    "undetermined": "#cccccc",
    "error": "#000000",
}
_NOISE_LOOKS = {
    "simulated": ("Simulated noise", "o-", COLOURS[1]),
    "real": ("Real OCR", "s", COLOURS[0]),
    "matched": ("Simulated, at each real document's rate", "D", COLOURS[2]),
}
_MOST_NAMED = 20


def plots(summary: Summary, cases: Sequence[Case]) -> dict[str, Figure]:
    """Draw those of `PLOTS` for which a run has data, and return them by name."""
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
        drawn["risk_coverage"] = overlaid(ordered, summary["arms"], thin, summary["bands"])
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
    """Plot each system's risk against its coverage, with a dot where its `figures` put it.

    `looks` may give a system's line other properties, and `bands` the intervals to shade around it.
    """
    axes = new_axes("Coverage: share of questions answered", "Risk: share of answers that are wrong")
    lines = []
    for (name, scores), colour, marker in zip(systems.items(), cycle(COLOURS), cycle(MARKERS)):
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


def quality_against_time(figures: Summary, measure: str) -> Figure | None:
    """Plot a measure against seconds for each cell of a sweep, or return None if nothing was timed.

    Of many cells, the legend names only those that no other beats in both respects.
    """
    seconds = {name: own["seconds"]["value"] for name, own in figures.items()}
    values = {name: own[measure]["value"] for name, own in figures.items()}
    if not (cells := [name for name in figures if None not in (seconds[name], values[name])]):
        return None
    unbeaten: list[str] = []
    for name in sorted(cells, key=seconds.__getitem__):
        if not unbeaten or values[name] > values[unbeaten[-1]]:
            unbeaten.append(name)
    named = cells if len(cells) <= _MOST_NAMED else unbeaten[:_MOST_NAMED]
    axes = new_axes("Seconds for a question (median, nothing cached)", title(measure))
    looks, handles = zip(cycle(COLOURS[:-1]), cycle(MARKERS)), {}
    for name in cells:
        colour, marker = next(looks) if name in named else (COLOURS[-1], ".")
        look = {"color": colour, "markersize": 7, "zorder": 3}
        (handles[name],) = plot_estimates(axes, [seconds[name]], [figures[name][measure]], marker, **look)
    times = [seconds[name] for name in cells]
    axes.set(xscale="log", xlim=(min(times) / 1.7, max(times) * 1.7))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda tick, _: f"{tick:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    labels = [name for name in cells if name in named]
    legend_below(axes, [handles[name] for name in labels], labels)
    return figure_of(axes)


def yield_against_noise(table: DataFrame) -> Figure:
    """Plot the table of `noise_curve`: yield against the character error rate, for each kind of noise."""
    axes = new_axes("Character error rate (%)", "Yield, with 95% interval", (7, 4.4))
    for (noise, measure), points in table.groupby(["noise", "measure"], sort=False):
        label, style, colour = _NOISE_LOOKS[noise]
        look = {"label": label} if measure == "yield" else {"markerfacecolor": "white", "linewidth": 0.8}
        plot_estimates(
            axes, 100 * points["error_rate"], points.to_dict("records"), style, color=colour, **look
        )
    axes.set_ylim(0, 1.02)
    axes.legend(title="Filled: at the threshold. Hollow: with none.", alignment="left", frameon=False)
    return figure_of(axes)


def _causes(summary: Summary) -> Axes:
    """Draw a bar for each cause of failure."""
    rows = shown_causes(summary)
    axes = new_axes("Failed questions, with 95% interval", "", (4.8, 0.8 + 0.36 * len(rows)))
    for place, (cause, row) in enumerate(rows.items()):
        share = row["share"]
        axes.barh(place, row["count"], height=0.62, color=_CAUSE_COLOURS[cause])
        if share["low"] is not None:
            axes.plot([share[end] * share["n"] for end in ("low", "high")], [place] * 2, "|-", color="#222")
    axes.set_yticks(range(len(rows)), [f"{cause} ({row['count']:,})" for cause, row in rows.items()])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    return axes


def _reliability(series: Mapping[str, Sequence[Summary]]) -> Figure:
    """Draw a reliability diagram: the share of right candidates against their confidence."""
    axes = new_axes("Confidence", "Share of candidates that are right")
    axes.plot([0, 1], [0, 1], color="#999", linewidth=0.8)
    lines = []
    for steps, colour in zip(series.values(), COLOURS, strict=False):
        places, shares = [step["confidence"] for step in steps], [step["right"] for step in steps]
        lines += plot_estimates(axes, places, shares, "o-", color=colour, markersize=4)
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
    legend_below(axes, lines, list(series))
    return figure_of(axes)
