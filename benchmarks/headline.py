"""Remakes the README's table and figure. It needs only the installed package, and about an hour on two cores.

python benchmarks/headline.py OUT [--from FOLDER]
"""

import argparse
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import reticent

ROWS = {
    "shown_hit": "The answer is in the top 5 passages",
    "yield_no_threshold": "Answerable questions answered rightly, with no threshold",
    "yield_at_20": "The same when one answer in five may be wrong (threshold chosen in hindsight)",
    "yield_at_10": "The same for one in ten",
    "roc_area": "ROC area of the confidence",
}
CAUSES = {
    "source": "#d55e00",
    "retriever": "#e69f00",
    "model": "#0072b2",
    "policy": "#009e73",
    "inconclusive": "#999",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--from", dest="source", help="a copy of the corpus's source files")
    given = parser.parse_args()
    corpus = given.out / "newspapers"
    reticent.build_corpus("newspapers", corpus, source=given.source)
    data = corpus / "ocr.jsonl", corpus / "clean.jsonl", corpus / "natural.jsonl"
    ours = reticent.evaluate(*data, given.out / "default", split="test")
    print(ours.finding, flush=True)
    figure(ours).savefig(given.out / "causes.svg", metadata={"Date": None, "Creator": None})

    def baseline(name: str, passages: int) -> dict:
        # In int8, which is four times as fast as the preset's fp32.
        settings = reticent.Settings.load("baseline").changed(
            {"models.runtime": "int8", "reading.passages": passages}
        )
        run = reticent.evaluate(*data, given.out / name, settings=settings, split="test", arms=["ocr"])
        return run.summary["arms"]["ocr"]

    # The baseline reads one passage, so its top five take a run of their own.
    usual = baseline("baseline", 1) | {"shown_hit": baseline("baseline-5", 5)["shown_hit"]}
    lines = ["| | The usual recipe, unfitted | Reticent |", "|---|---|---|"]
    for name, label in ROWS.items():
        cells = (
            "{value:.2f} ({low:.2f}–{high:.2f})".format(**one[name])
            for one in (usual, ours.summary["arms"]["ocr"])
        )
        lines.append(f"| {label} | {' | '.join(cells)} |")
    (given.out / "table.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
    print(*lines, sep="\n")


def figure(run: reticent.Evaluation) -> Figure:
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
    counts = [run.summary["causes"][cause]["count"] for cause in CAUSES]
    causes.bar_label(causes.barh(list(CAUSES), counts, 0.6, color=list(CAUSES.values())), padding=3)
    causes.invert_yaxis()
    causes.set_title("Causes of failure at the default threshold", loc="left")
    causes.set_xlabel(f"Of {run.summary['answerable']} answerable questions")
    for axes in curves, causes:
        axes.spines[["top", "right"]].set_visible(False)
    return drawn


if __name__ == "__main__":
    main()
