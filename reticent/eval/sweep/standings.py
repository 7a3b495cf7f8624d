"""Compares the cells of a sweep as `compare` compares runs, and lays the figures out as tables."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from pandas import DataFrame, concat

from reticent.eval.report.plots import overlaid, quality_against_time
from reticent.eval.report.sheets import ANSWERS, comparison_sheet, measures_sheet
from reticent.eval.report.typesetting import Table
from reticent.eval.summary.differences import best, differences
from reticent.eval.summary.measures import SLICINGS, Scores, slices, title
from reticent.eval.sweep.cells import CellResult
from reticent.eval.sweep.grid import Grid

MOST_CURVES = 12
_DIGITS = 3
_AT_RISK = {f"{of}_at_{risk}%_risk": f"{of}_at_{risk}" for of in ("yield", "coverage") for risk in (10, 20)}
"""The measures at the best threshold in hindsight, by the names of their columns."""
_DIFFERENCES = "name baseline measure n difference low high p low_alone high_alone p_alone verdict"


class Standings:
    """The figures of the cells that finished, and their differences from the baseline on the same corpus."""

    def __init__(self, grid: Grid, results: Sequence[CellResult]) -> None:
        self._grid, self._results = grid, results
        self._main = "net_score" if grid.asks else "recall@5"
        self._cells = {one.cell.name: one.cell for one in results if not one.error}
        self._scores = {one.cell.name: Scores(one.cases, "ocr") for one in results if not one.error}
        self._slices = {name: dict(self._sliced(scores)) for name, scores in self._scores.items()}
        self._overall = {name: parts["all", "all"] for name, parts in self._slices.items()}
        self._baselines = {
            one.corpus: one.name for one in self._cells.values() if one.variant == grid.baseline
        }
        pairs = {
            name: (self._scores[baseline], self._scores[name])
            for name, cell in self._cells.items()
            if (baseline := self._baselines.get(cell.corpus, name)) != name
        }
        self._differences = differences(pairs, grid.measures)

    def finding(self) -> str:
        """Name the best cell, and count those that are better or worse than the baseline."""
        baseline, main = self._grid.baseline, self._main
        if not self._baselines:
            return f'The baseline "{baseline}" did not finish, so no cell is compared or named the best.'
        # Nobody can choose to have clean text, so such a cell is a ceiling and no rival.
        rivals = [name for name, cell in self._cells.items() if cell.text == "ocr"] or list(self._cells)
        sentences = []
        # Corpora differ in difficulty, so cells of different corpora are not ranked.
        if len(self._grid.corpora) == 1:
            sentences.append(best({name: self._scores[name] for name in rivals}, main, _DIGITS))
            others = (own[main]["value"] for name, own in self._overall.items() if name not in rivals)
            if ceilings := [value for value in others if value is not None]:
                sentences.append(f"On clean text, which no setting gives, it reaches {max(ceilings):.3f}.")
        table = self.differences()
        for of, rows in table[table["name"].isin(rivals)].groupby("measure", sort=False):
            better, worse, unclear = map(list(rows["verdict"]).count, ("better", "worse", "unclear"))
            if of in (main, "yield", "risk") or better or worse:
                counts = f"{better} better, {worse} worse, {unclear} unclear"
                sentences.append(f'{title(of)} against "{baseline}": {counts}.')
        return " ".join(sentences) or f"One system ran on {len(self._cells)} corpora."

    def results(self) -> DataFrame:
        """Return a row for every cell, finished or not."""
        names = [*self._grid.measures, *(_AT_RISK if self._grid.asks else ()), "seconds"]
        rows = (
            {"name": one.cell.name}
            | {name: None if one.error else self._overall[one.cell.name][name]["value"] for name in names}
            | {"questions": len(one.cases), "errors": None if one.error else len(one.errors)}
            | {"corpus": one.cell.corpus, "text": one.cell.text, **one.cell.values, "error": one.error}
            for one in self._results
        )
        return DataFrame(rows).astype(dict.fromkeys(names, float))

    def differences(self) -> DataFrame:
        """Return a row for each measure of each cell but the baseline."""
        rows = [
            {"name": name, "baseline": self._baselines[self._cells[name].corpus], "measure": measure}
            | {"difference": own[measure]["value"], **own[measure]}
            for measure in self._grid.measures
            for name, own in self._differences.items()
            if own[measure]["value"] is not None
        ]
        return DataFrame(rows, columns=_DIFFERENCES.split())

    def breakdown(self) -> DataFrame:
        """Return a row for each measure of each cell, overall and in each slice of the questions."""
        rows = [
            {"name": name, "by": by, "part": part, "measure": measure} | figure
            for name, parts in self._slices.items()
            for (by, part), figures in parts.items()
            for measure, figure in figures.items()
        ]
        return DataFrame(rows, columns=["name", "by", "part", "measure", "value", "low", "high", "n"])

    def questions(self) -> DataFrame:
        """Return a row for each question in each cell. A measure is NaN where the question does not count."""
        asks, tables = self._grid.asks, []
        columns = ["name", "id", "group", "form", "kind", "language", *["status", "answer"] * asks, "error"]
        for name, scores in self._scores.items():
            table = DataFrame(({"name": name} | c["arms"]["ocr"] | c for c in scores.cases), columns=columns)
            for measure in [*self._grid.measures, "seconds", *["confidence"] * asks]:
                values, among = scores.share(measure)
                table[measure] = np.where(among, values, np.nan)
            tables.append(table)
        return concat(tables, ignore_index=True) if tables else DataFrame(columns=["name", "id"])

    def sheets(self) -> Iterator[Table]:
        """Yield the tables for people: first the comparison with the baseline, and then the details."""
        grid, overall = self._grid, self._overall
        shown = [*(ANSWERS if grid.asks else ("recall@5", "mrr")), "seconds"]
        yield comparison_sheet("Cell", overall, self._differences, f'"{grid.baseline}"', shown, _DIGITS)
        yield measures_sheet("Search", "Cell", overall, grid.search_measures, _DIGITS)
        if grid.asks:
            shown = ["yield_no_threshold", *_AT_RISK]
            yield measures_sheet("Over all thresholds, in hindsight", "Cell", overall, shown, _DIGITS)
        for of in [*["yield"] * grid.asks, "recall@5", "seconds"]:
            for by, words in SLICINGS.items():
                rows = {
                    name: row
                    for name, own in self._slices.items()
                    if (
                        row := {
                            part: one[of] for (its, part), one in own.items() if its == by and one[of]["n"]
                        }
                    )
                }
                # With one part in each cell, the table would only repeat the overall figures.
                if any(len(row) > 1 for row in rows.values()):
                    parts = sorted({part for row in rows.values() for part in row})
                    table = measures_sheet(f"{title(of)} by {words}", "Cell", rows, parts, _DIGITS)
                    yield table._replace(headings=["Cell", *parts])

    def plots(self) -> dict[str, Figure | None]:
        """Draw quality against time, and the risk-coverage curves of the best cells. Either may be None."""
        top = sorted(self._scores, key=lambda name: -(self._overall[name][self._main]["value"] or 0))
        curves = {name: scores for name, scores in self._scores.items() if name in top[:MOST_CURVES]}
        return {
            "quality": quality_against_time(self._overall, self._main),
            "risk_coverage": overlaid(curves, self._overall) if self._grid.asks and curves else None,
        }

    def _sliced(self, scores: Scores) -> Iterator[tuple[tuple[str, str], dict[str, Any]]]:
        """Yield a cell's figures on all its questions, under ("all", "all"), and then on each slice."""
        names = {name: name for name in [*self._grid.measures, "seconds"]}
        for by, part, cases in [("all", "all", scores.cases), *slices(scores.cases)]:
            columns = names | _AT_RISK if by == "all" and self._grid.asks else names
            own = Scores(cases, "ocr")
            yield (by, part), {column: own.estimate(measure) for column, measure in columns.items()}
