"""The look of every plot, and its SVG. The same figures give the same bytes."""

import io
import warnings
from typing import cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

COLOURS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c6d31", "#888888")
"""Mostly Okabe and Ito's, which colour-blind readers can tell apart."""


def new_axes(x: str, y: str, size: tuple[float, float] = (6.4, 4.0)) -> Axes:
    axes = Figure(figsize=size, layout="constrained").subplots()
    axes.set(xlabel=x, ylabel=y, axisbelow=True)
    axes.set_prop_cycle(color=COLOURS)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e6e6", linewidth=0.7)
    return axes


def literal(label: str) -> str:
    """A label that matplotlib will not read as a formula."""
    return label.replace("$", r"\$")


def svg(axes: Axes) -> str:
    text = io.StringIO()
    with (
        matplotlib.rc_context({"svg.hashsalt": "reticent", "svg.fonttype": "none"}),
        warnings.catch_warnings(),
    ):
        # The text stays text, so the viewer's fonts draw it, not matplotlib's.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        cast(Figure, axes.figure).savefig(text, format="svg", metadata={"Date": None, "Creator": None})
    return text.getvalue()
