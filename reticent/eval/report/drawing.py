"""Gives every plot the same look, and writes its files. The same data give the same bytes."""

import io
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from reticent.runtime.files import write_atomically

COLOURS = (
    *("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c6d31", "#5e3c99"),
    *("#99b800", "#a50f15", "#00565c", "#888888"),
)
"""The first seven are Okabe and Ito's, which colour-blind readers can tell apart."""
MARKERS = "osD^v"


def new_axes(x: str, y: str, size: tuple[float, float] = (4.8, 3.7)) -> Axes:
    """Start a plot as wide as a journal's column, which also leaves its labels legible on a phone."""
    axes = Figure(figsize=size, layout="constrained").subplots()
    axes.set(xlabel=x, ylabel=y, axisbelow=True)
    axes.set_prop_cycle(color=COLOURS)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e6e6", linewidth=0.7)
    return axes


def legend_below(axes: Axes, handles: Sequence[Any], labels: Sequence[str], title: str | None = None) -> None:
    """Add a legend beneath the plot, which grows to hold it. No label is cut, or read as a formula."""
    columns, figure = 2 if max(map(len, labels), default=0) <= 22 else 1, figure_of(axes)
    texts = [textwrap.fill(one, 48).replace("$", r"\$").encode(errors="replace").decode() for one in labels]
    figure.set_figheight(
        figure.get_figheight() + 0.21 * sum(1 + text.count("\n") for text in texts) / columns
    )
    figure.legend(handles, texts, title=title, loc="outside lower center", ncols=columns, frameon=False)


def plot_estimates(
    axes: Axes, places: Sequence[float], estimates: Sequence[Mapping[str, Any]], style: str, **look: Any
) -> list[Line2D]:
    """Plot estimates at those places on the x-axis, each with a bar for its interval. Return the handles."""
    values, lows, highs = (
        np.array([one[end] for one in estimates], float) for end in ("value", "low", "high")
    )
    axes.vlines(places, lows, highs, color=look["color"], alpha=0.35)
    return axes.plot(places, values, style, **look)


def figure_of(axes: Axes) -> Figure:
    return cast(Figure, axes.figure)


def svg(figure: Figure) -> str:
    return _drawn(figure, "svg", {"Date": None, "Creator": None}).decode()


def save_figure(figure: Figure | None, stem: Path) -> None:
    """Write `stem.svg` and `stem.pdf`. Without a figure, delete those of an earlier run."""
    if figure:
        write_atomically(stem.with_suffix(".svg"), svg(figure))
        write_atomically(stem.with_suffix(".pdf"), _drawn(figure, "pdf", {"CreationDate": None}))
    else:
        for suffix in ".svg", ".pdf":
            stem.with_suffix(suffix).unlink(missing_ok=True)


def _drawn(figure: Figure, format: str, metadata: dict[str, None]) -> bytes:
    content = io.BytesIO()
    # Text stays text: an SVG's is drawn by the viewer's fonts, and journals refuse Type 3 fonts in a PDF.
    with (
        matplotlib.rc_context({"svg.hashsalt": "reticent", "svg.fonttype": "none", "pdf.fonttype": 42}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(content, format=format, metadata=metadata)
    return content.getvalue()
