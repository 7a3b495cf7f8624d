"""Draws the README's figure."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import reticent

CAUSES = {
    "source": "#d55e00",
    "retriever": "#e69f00",
    "model": "#0072b2",
    "policy": "#009e73",
    "inconclusive": "#999",
}


def figure(run: reticent.Evaluation, failed: reticent.Evaluation) -> Figure:
    """Draw risk against coverage beside the causes of failure.

    `run` has the arms `ocr` and `clean`, and `failed` has all arms for the questions that failed in it.
    """
    drawn = Figure(figsize=(9, 3.6), layout="constrained")
    curves, causes = drawn.subplots(1, 2)
    table = run.tables["curves"]
    for arm, style, colour, label in (
        ("ocr", "-", "#222", "OCR text"),
        ("clean", "--", "#cc79a7", "Clean text"),
    ):
        points, band = table[(table["by"] == "all") & (table["arm"] == arm)], run.summary["bands"][arm]
        curves.plot(points["coverage"], points["risk"], style, color=colour, label=label)
        edges = (
            [step[name] for step in band if step["low"] is not None] for name in ("coverage", "low", "high")
        )
        curves.fill_between(*edges, color=colour, alpha=0.13, linewidth=0)
    curves.set(xlabel="Questions answered", ylabel="Answers that are wrong", xlim=(0, 1), ylim=(0, None))
    curves.set_title("Risk as the threshold falls, with 95% bands", loc="left")
    for axis in curves.xaxis, curves.yaxis:
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    curves.legend(frameon=False, loc="upper left")
    counts = [failed.summary["causes"][cause]["count"] for cause in CAUSES]
    causes.bar_label(causes.barh(list(CAUSES), counts, 0.6, color=list(CAUSES.values())), padding=3)
    causes.invert_yaxis()
    causes.set_title("Causes of failure at the default threshold", loc="left")
    causes.set_xlabel(f"Of {run.summary['answerable']} answerable questions")
    for axes in curves, causes:
        axes.spines[["top", "right"]].set_visible(False)
    return drawn
