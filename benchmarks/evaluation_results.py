"""Turns finished runs into the tables of docs/evaluation.md and the README's figure. It runs no model.

python -m benchmarks.evaluation_results NAME=RUN [NAME=RUN ...] [--write]
"""

import argparse
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from reticent.eval.comparison import compare
from reticent.eval.report.drawing import literal, svg
from reticent.eval.report.plots import CAUSE_COLOURS
from reticent.eval.report.rendering import number
from reticent.eval.runs import Evaluation
from reticent.eval.summary.measures import MEASURES

Runs = Mapping[str, Evaluation]
_DOCS = Path(__file__).parent.parent / "docs"
_SECTION = re.compile(r"(?<=<!-- results -->\n).*?(?=<!-- end of results -->)", re.DOTALL)
_SHOWN = (
    "yield",
    "risk",
    "coverage",
    "over_refusal",
    "false_answers",
    "yield_no_threshold",
    "yield_at_20",
    "yield_at_10",
    "area",
)
_PLAIN = {
    "source": "scans (source)",
    "retriever": "search (retriever)",
    "model": "reader (model)",
    "policy": "caution (policy)",
}
_RUN_COLOURS = "#222222", "#cc79a7", "#8c6d31", "#56b4e9"


def section(runs: Runs) -> Iterator[str]:
    for name, run in runs.items():
        summary = run.summary
        yield " ".join([f"**{name}.** {run.finding}", summary["threshold"]["message"], *summary["warnings"]])
    yield "![Risk against coverage on OCR and clean text, and the causes of failure](images/causes.svg)"
    columns = [
        (f"{name}, `{arm}`", run.summary["arms"][arm])
        for name, run in runs.items()
        for arm in ("ocr", "clean")
    ]
    yield _table(
        ["", *(name for name, _ in columns)],
        ([MEASURES[measure], *(_cell(figures[measure]) for _, figures in columns)] for measure in _SHOWN),
    )
    summaries = [run.summary for run in runs.values()]
    causes = [
        [f"`{cause}`", *(_share(s["causes"][cause]["count"], s["causes"][cause]["share"]) for s in summaries)]
        for cause in CAUSE_COLOURS
        if any(s["causes"][cause]["count"] for s in summaries)
    ]
    net = [_share(s["source"]["count"] - s["source"]["made_worse"], s["source"]["net"]) for s in summaries]
    cured = [
        f"{s['changes']['clean']['refusals_cured']} of {s['changes']['clean']['refusals']}" for s in summaries
    ]
    yield _table(
        ["Failures, and their share", *runs],
        [*causes, ["`source`, net of those made worse", *net], ["Refusals that `clean` gets right", *cured]],
    )
    yield _table(
        ["Yield with no threshold", *runs],
        (
            [f"`{arm}`", *(_cell(s["arms"].get(arm, {}).get("yield_no_threshold")) for s in summaries)]
            for arm in summaries[0]["arms"]
        ),
    )
    (first, one), *others = runs.items()
    for name, other in others:
        result = compare(one, other)
        yield f"`reticent compare`, with {first} first and {name} second: {result.finding}"


def figure(runs: Runs) -> str:
    curves, causes = Figure(figsize=(10, 4.3), layout="constrained").subplots(1, 2)
    for (name, run), colour in zip(runs.items(), _RUN_COLOURS, strict=False):
        table = run.tables["curves"]
        for arm, style, text in ("ocr", "-", "OCR"), ("clean", "--", "clean"):
            points = table[(table["by"] == "all") & (table["arm"] == arm)]
            curves.plot(
                points["coverage"], points["risk"], style, color=colour, label=f"{literal(name)}, {text}"
            )
    curves.set(xlabel="Questions answered", ylabel="Answers that are wrong", xlim=(0, 1), ylim=(0, None))
    curves.set_title("Risk as the threshold falls", loc="left")
    curves.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    curves.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=2)
    curves.grid(color="#e6e6e6")
    summaries = [run.summary for run in runs.values()]
    left = [0.0] * len(runs)
    for cause, colour in CAUSE_COLOURS.items():
        if any(shares := [s["causes"][cause]["share"]["value"] or 0 for s in summaries]):
            bars = causes.barh(
                range(len(runs)), shares, 0.55, left, color=colour, label=_PLAIN.get(cause, cause)
            )
            labels = [f"{share:.0%}" if share >= 0.06 else "" for share in shares]
            causes.bar_label(bars, labels, label_type="center", color="white", fontweight="bold")
            left = [before + share for before, share in zip(left, shares, strict=True)]
    for place, (name, s) in enumerate(zip(runs, summaries, strict=True)):
        failures = s["causes"]["source"]["share"]["n"]
        causes.text(
            0.01, place - 0.32, f"{literal(name)}: {failures:,} of {s['answerable']:,} answerable questions"
        )
    causes.set(xlim=(0, 1), ylim=(len(runs) - 0.55, -0.65), yticks=[])
    causes.set_title("Why it refused or was wrong", loc="left")
    causes.set_xlabel("Share of failures")
    causes.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, -0.16), ncols=3, handlelength=1)
    for axes in curves, causes:
        axes.spines[["top", "right"]].set_visible(False)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return svg(curves)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])


def _cell(estimate: Mapping[str, Any] | None) -> str:
    if not estimate or estimate["low"] is None:
        return number(estimate["value"] if estimate else None)
    return f"{number(estimate['value'])} ({number(estimate['low'])} to {number(estimate['high'])})"


def _share(count: int, share: Mapping[str, Any]) -> str:
    return f"{count}: {_cell(share)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", metavar="NAME=RUN")
    parser.add_argument(
        "--write", action="store_true", help="update docs/evaluation.md and docs/images/causes.svg"
    )
    arguments = parser.parse_args()
    runs = {name: Evaluation.open(folder) for name, folder in (run.split("=", 1) for run in arguments.runs)}
    if lacking := [name for name, run in runs.items() if not run.summary["source"]]:
        parser.error(f"{lacking[0]} was run without the arms clean_reading and clean")
    text = "".join(f"{part}\n\n" for part in section(runs))
    print(text)
    if arguments.write:
        page = _DOCS / "evaluation.md"
        page.write_text(_SECTION.sub(lambda _: f"\n{text}", page.read_text("utf-8")), "utf-8")
        (_DOCS / "images").mkdir(exist_ok=True)
        (_DOCS / "images" / "causes.svg").write_text(figure(runs), "utf-8")


if __name__ == "__main__":
    main()
