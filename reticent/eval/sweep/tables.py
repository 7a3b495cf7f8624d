"""The figures of each cell, overall and by kind, form and language of question."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from pandas import DataFrame

from reticent.eval.statistics import Estimate, Resamples, RiskCoverage, yield_at_risk
from reticent.eval.sweep.grid import Grid
from reticent.eval.sweep.scoring import Scored, measure_names

RISKS = {"yield_at_10%_risk": 0.1, "yield_at_20%_risk": 0.2}
"""At the best threshold in hindsight."""
COVERAGES = {"coverage_at_10%_risk": 0.1, "coverage_at_20%_risk": 0.2}
PARTS = {"kind": "kind of question", "form": "form of question", "language": "language of the question"}


def breakdown(scored: Sequence[Scored], grid: Grid) -> DataFrame:
    rows = []
    for one in scored:
        if one.error:
            continue
        resamples = Resamples(one.rows["group"].to_numpy())
        for by, part, among in _parts(one.rows):
            for measure in [*measure_names(grid), "seconds"]:
                figure = asdict(_estimate(resamples, one.rows[measure].to_numpy(), among, measure))
                rows.append({"name": one.cell.name, "by": by, "part": part, "measure": measure} | figure)
    return DataFrame(rows, columns=["name", "by", "part", "measure", "value", "low", "high", "n"])


def results(scored: Sequence[Scored], figures: DataFrame, grid: Grid) -> DataFrame:
    overall = figures[figures["by"] == "all"].set_index(["name", "measure"])["value"]
    measures = [*measure_names(grid), *(RISKS | COVERAGES if grid.task == "ask" else ()), "seconds"]
    rows = []
    for one in scored:
        cell = one.cell
        row: dict[str, Any] = {"name": cell.name} | {
            name: overall.get((cell.name, name)) for name in measures
        }
        row["questions"] = len(one.rows)
        if not one.error:
            row |= (_in_hindsight(one.rows) if grid.task == "ask" else {}) | {
                "errors": one.rows["error"].count()
            }
        rows.append(row | {"corpus": cell.corpus, "text": cell.text, **cell.values, "error": one.error})
    return DataFrame(rows).astype(dict.fromkeys(measures, float))


def _parts(rows: DataFrame) -> Iterator[tuple[str, str, np.ndarray]]:
    yield "all", "all", np.ones(len(rows), dtype=bool)
    for by in PARTS:
        if rows[by].notna().any():
            labels = rows[by].fillna("not given")
            yield from ((by, label, (labels == label).to_numpy()) for label in sorted(set(labels)))


def _estimate(resamples: Resamples, values: np.ndarray, among: np.ndarray, measure: str) -> Estimate:
    among = among & ~np.isnan(values)
    values = np.nan_to_num(values)
    if measure == "seconds":
        return resamples.median(values, among)
    # As booleans, all hits or all misses get an exact bound in place of an empty interval.
    return resamples.mean(values.astype(bool) if np.isin(values, (0, 1)).all() else values, among)


def _in_hindsight(rows: DataFrame) -> dict[str, float]:
    known = rows["yield_no_threshold"]
    if (rows["answer"].notna() & rows["confidence"].isna()).any():
        return {}
    confidences, right, answerable = (
        rows["confidence"].to_numpy(),
        (known == 1).to_numpy(),
        int(known.count()),
    )
    ranking = RiskCoverage(confidences, right)
    return {name: yield_at_risk(confidences, right, answerable, risk) for name, risk in RISKS.items()} | {
        name: ranking.most_answers(ranking.unweighted, risk)[0] / len(rows)
        for name, risk in COVERAGES.items()
    }
