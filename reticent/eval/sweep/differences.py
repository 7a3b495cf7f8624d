"""Paired differences from the baseline, corrected for the number of cells compared."""

from collections.abc import Sequence

import numpy as np
from pandas import DataFrame
from scipy.stats import norm

from reticent.eval.statistics import LEVEL, paired_difference, paired_p
from reticent.eval.sweep.grid import Grid
from reticent.eval.sweep.scoring import Scored, measure_names

_COLUMNS = "name", "baseline", "measure", "n", "difference", "low_alone", "high_alone", "p_alone"


def differences(scored: Sequence[Scored], grid: Grid) -> DataFrame:
    """`low`, `high` and `p` hold for all cells of one measure together; those ending `_alone`, for one."""
    finished = [one for one in scored if not one.error]
    baselines = {one.cell.corpus: one for one in finished if one.cell.variant == grid.baseline}
    # Each cell's risk is over its own answers, so risks do not pair.
    measures = [name for name in measure_names(grid) if name != "risk"]
    rows = []
    for one in finished:
        if (baseline := baselines.get(one.cell.corpus, one)) is one:
            continue
        for measure in measures:
            both = one.rows[measure].notna() & baseline.rows[measure].notna()
            both &= one.rows["error"].isna() & baseline.rows["error"].isna()
            if both.any():
                pair = (
                    baseline.rows[measure][both],
                    one.rows[measure][both],
                    one.rows["group"][both].to_numpy(),
                )
                found = paired_difference(*pair)
                figures = found.n, found.value, found.low, found.high, paired_p(*pair)
                rows.append((one.cell.name, baseline.cell.name, measure, *figures))
    table = DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_COLUMNS[4:], float))
    family = table.groupby("measure")["p_alone"]
    stretch = widening(family.transform("size").to_numpy())
    for place, bound in enumerate(("low", "high"), 5):
        reach = table[f"{bound}_alone"] - table["difference"]
        table.insert(place, bound, (table["difference"] + stretch * reach).clip(-1, 1))
    table.insert(7, "p", family.transform(lambda alone: holm(alone.to_numpy())))
    return table


def widening(comparisons: np.ndarray) -> np.ndarray:
    """Bonferroni's factor. It uses normal quantiles, as resamples are too few that far out."""
    return norm.isf((1 - LEVEL) / 2 / comparisons) / norm.isf((1 - LEVEL) / 2)


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)
