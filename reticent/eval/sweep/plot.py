"""Quality against time."""

from itertools import cycle

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from reticent.eval.report.drawing import COLOURS, figure_of, legend_below, new_axes
from reticent.eval.summary.measures import title
from reticent.eval.sweep.outcome import Sweep

_MARKERS = "osD^v"
_NAMED = 20


def quality_against_time(swept: Sweep, measure: str) -> Figure | None:
    """None if nothing was timed. Of many cells, only those that none beats in both respects are named."""
    cells = swept.results.dropna(subset=["seconds", measure]).sort_values("seconds", kind="stable")
    if cells.empty:
        return None
    figures = swept.breakdown
    figures = figures[(figures["by"] == "all") & (figures["measure"] == measure)].set_index("name")
    best = cells[cells[measure] > cells[measure].cummax().shift(fill_value=-2)]
    named = set(cells["name"] if len(cells) <= _NAMED else best["name"][:_NAMED])
    axes = new_axes("Seconds for a question (median, nothing cached)", title(measure))
    looks = zip(cycle(COLOURS[:-1]), cycle(_MARKERS))
    handles, labels = [], []
    for _, cell in cells.sort_index().iterrows():
        name = cell["name"]
        colour, marker = next(looks) if name in named else (COLOURS[-1], ".")
        low, high = figures.loc[name, ["low", "high"]].astype(float)
        axes.plot([cell["seconds"]] * 2, [low, high], color=colour, alpha=0.35, linewidth=1.2)
        (point,) = axes.plot(cell["seconds"], cell[measure], marker, color=colour, markersize=7, zorder=3)
        if name in named:
            handles.append(point)
            labels.append(name)
    axes.set(xscale="log", xlim=(cells["seconds"].min() / 1.7, cells["seconds"].max() * 1.7))
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: f"{seconds:g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    legend_below(axes, handles, labels)
    return figure_of(axes)
