"""The tables that people read, once for the terminal, Markdown and the report."""

from collections.abc import Iterator

import pandas as pd

from reticent.eval.report.typesetting import Entry, Table
from reticent.eval.sweep.grid import Grid
from reticent.eval.sweep.outcome import Sweep
from reticent.eval.sweep.tables import COVERAGES, PARTS, RISKS

_TITLES = {"mrr": "MRR", "ndcg@10": "nDCG@10", "yield_no_threshold": "Yield, no threshold"}


def title(measure: str) -> str:
    return _TITLES.get(measure, measure.replace("_", " ").capitalize())


def main_measure(grid: Grid) -> str:
    return "yield" if grid.task == "ask" else "recall@5"


class Sheets:
    def __init__(self, swept: Sweep, grid: Grid) -> None:
        self._grid, self._breakdown = grid, swept.breakdown
        self._results = swept.results[swept.results["error"].isna()].set_index("name")
        self._figures = swept.breakdown.set_index(["name", "by", "part", "measure"]).to_dict("index")
        self._differences = swept.differences.set_index(["name", "measure"]).to_dict("index")

    def comparison(self) -> Table:
        measures = (
            ["yield", "yield_no_threshold", "recall@5"] if self._grid.task == "ask" else ["recall@5", "mrr"]
        )
        headings = [
            "Cell",
            *(part for name in measures for part in (title(name), "Difference", "p, verdict")),
            "Seconds",
        ]
        rows = [
            (
                name,
                [
                    *(entry for measure in measures for entry in self._compared(name, measure)),
                    Entry(self._figure(name, "seconds").text),
                ],
            )
            for name in self._results.index
        ]
        return Table(f'Paired differences from "{self._grid.baseline}"', headings, rows)

    def details(self) -> Iterator[Table]:
        recalls = [f"recall@{k}" for k in self._grid.cutoffs]
        yield self._overall("Search", [*recalls, "mrr", "ndcg@10"])
        if self._grid.task == "ask":
            sheet = self._overall("Answers", ["yield", "risk", "coverage", "yield_no_threshold"])
            sheet.headings.extend(f"{title(name)}, in hindsight" for name in RISKS | COVERAGES)
            for name, entries in sheet.rows:
                entries.extend(Entry(_number(self._results.at[name, risk])) for risk in RISKS | COVERAGES)
            yield sheet
        for measure in dict.fromkeys([main_measure(self._grid), "recall@5", "seconds"]):
            for by, words in PARTS.items():
                yield from self._parted(f"{title(measure)} by {words}", measure, by)

    def _overall(self, caption: str, measures: list[str]) -> Table:
        rows = [(name, [self._figure(name, measure) for measure in measures]) for name in self._results.index]
        return Table(caption, ["Cell", *map(title, measures)], rows)

    def _parted(self, caption: str, measure: str, by: str) -> Iterator[Table]:
        table = self._breakdown
        table = table[(table["by"] == by) & (table["measure"] == measure) & (table["n"] > 0)]
        # With one part in each cell, the table would only repeat the overall figures.
        if table["name"].duplicated().any():
            parts = sorted(set(table["part"]))
            rows = [
                (name, [self._figure(name, measure, by, part) for part in parts])
                for name in self._results.index
            ]
            yield Table(caption, ["Cell", *parts], rows)

    def _figure(self, name: str, measure: str, by: str = "all", part: str = "all") -> Entry:
        figure = self._figures.get((name, by, part, measure))
        if not figure or not figure["n"]:
            return Entry("–")
        return Entry(_number(figure["value"]), _range(figure["low"], figure["high"]), f"n = {figure['n']:,}")

    def _compared(self, name: str, measure: str) -> list[Entry]:
        value = Entry(self._figure(name, measure).text)
        if not (found := self._differences.get((name, measure))):
            return [value, Entry(""), Entry("")]
        bounds, p = _range(found["low"], found["high"], "+"), found["p"]
        difference = Entry(
            _number(found["difference"], "+"), bounds, clear=is_clear(found["low"], found["high"], p)
        )
        said = verdict(found["difference"], found["low"], found["high"], p)
        return [value, difference, Entry("<0.01" if p < 0.01 else f"{p:.2f}", said)]


def is_clear(low: float, high: float, p: float) -> bool:
    return p < 0.05 and (low > 0 or high < 0)


def verdict(difference: float, low: float, high: float, p: float) -> str:
    """In a measure of which more is better."""
    return "unclear" if not is_clear(low, high, p) else "better" if difference > 0 else "worse"


def _number(value: float | None, sign: str = "") -> str:
    return "–" if pd.isna(value) else f"{value:{sign}z.3f}"


def _range(low: float | None, high: float | None, sign: str = "") -> str:
    return "" if pd.isna(low) else f"{_number(low, sign)} to {_number(high, sign)}"
