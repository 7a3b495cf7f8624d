"""The figures of the cells that finished, and their differences from the baseline, as flat tables."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from pandas import DataFrame, concat

from reticent.eval.statistics.bootstrap import Resamples
from reticent.eval.summary.differences import corrected, difference
from reticent.eval.summary.measures import SLICINGS, Scores, measure, slices
from reticent.eval.sweep.grid import Grid
from reticent.eval.sweep.scoring import Scored, measure_names

AT_RISK = {f"{of}_at_{risk}": f"{of}_at_{risk}%_risk" for of in ("yield", "coverage") for risk in (10, 20)}
"""The columns of the figures at the best threshold in hindsight."""
_DIFFERENCES = "name baseline measure n difference low high p low_alone high_alone p_alone verdict"


def breakdown(scored: Sequence[Scored], grid: Grid) -> DataFrame:
    rows = []
    for one in scored:
        for by, part, cases in [("all", "all", one.cases), *slices(one.cases)]:
            scores = Scores(cases, "ocr")
            resamples = Resamples(scores.groups)
            figures = {name: asdict(resamples.mean(*scores.share(name))) for name in measure_names(grid)}
            figures["seconds"] = asdict(resamples.median(*scores.share("seconds")))
            if by == "all" and grid.task == "ask":
                figures |= {
                    AT_RISK[of]: found for of, found in measure(scores, resamples).items() if of in AT_RISK
                }
            where = {"name": one.cell.name, "by": by, "part": part}
            rows += [where | {"measure": name} | figure for name, figure in figures.items()]
    return DataFrame(rows, columns=["name", "by", "part", "measure", "value", "low", "high", "n"])


def results(scored: Sequence[Scored], figures: DataFrame, grid: Grid) -> DataFrame:
    """A row for every cell, finished or not."""
    overall = figures[figures["by"] == "all"].set_index(["name", "measure"])["value"]
    names = [*measure_names(grid), *(AT_RISK.values() if grid.task == "ask" else ()), "seconds"]
    rows = (
        {"name": one.cell.name, **{name: overall.get((one.cell.name, name)) for name in names}}
        | {
            "questions": len(one.cases),
            "errors": None if one.error else sum(bool(c["error"]) for c in one.cases),
        }
        | {"corpus": one.cell.corpus, "text": one.cell.text, **one.cell.values, "error": one.error}
        for one in scored
    )
    return DataFrame(rows).astype(dict.fromkeys(names, float))


def differences(scored: Sequence[Scored], grid: Grid) -> DataFrame:
    """`low`, `high` and `p` hold for all cells of one measure together; those ending `_alone`, for one."""
    baselines = {one.cell.corpus: one for one in scored if one.cell.variant == grid.baseline}
    resamples = {corpus: Resamples(one.scores.groups) for corpus, one in baselines.items()}
    pairs = [(first, one) for one in scored if (first := baselines.get(one.cell.corpus, one)) is not one]
    rows = []
    for name in measure_names(grid):
        family = [difference(a.scores, b.scores, name, resamples[a.cell.corpus]) for a, b in pairs]
        rows += [
            {"name": b.cell.name, "baseline": a.cell.name, "measure": name, "difference": found["value"]}
            | found
            for (a, b), found in zip(pairs, corrected(family, name), strict=True)
            if found["value"] is not None
        ]
    return DataFrame(rows, columns=_DIFFERENCES.split())


def questions(scored: Sequence[Scored], grid: Grid) -> DataFrame:
    """A measure is NaN for a question outside its denominator."""
    asks, tables = grid.task == "ask", []
    for one in scored:
        words = [
            "id",
            "group",
            *sorted(SLICINGS.keys() - {"error_rate"}),
            *["status", "answer"] * asks,
            "error",
        ]
        rows = (case.get("arms", {}).get("ocr", {}) | case for case in one.cases)
        numbers: dict[str, Any] = {}
        for name in [*measure_names(grid), "seconds", *["confidence"] * asks]:
            values, among = one.scores.share(name)
            numbers[name] = np.where(among, values, np.nan)
        tables.append(DataFrame(rows, columns=words).assign(**numbers))
        tables[-1].insert(0, "name", one.cell.name)
    return concat(tables, ignore_index=True) if tables else DataFrame(columns=["name", "id"])
