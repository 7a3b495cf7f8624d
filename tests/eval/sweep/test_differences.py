from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from reticent.eval.sweep.differences import differences, holm
from reticent.eval.sweep.grid import read_grid
from reticent.eval.sweep.scoring import Scored, measure_names


@pytest.fixture(scope="module")
def compared(grid_file):
    grid = read_grid(grid_file())

    def compare(baseline, *others, groups):
        marked = []
        for number, hits in enumerate([baseline, *others]):
            name = str(number) if number else grid.baseline
            rows = pd.DataFrame(np.nan, range(len(hits)), measure_names(grid))
            rows = rows.assign(**{"recall@5": np.asarray(hits, float), "group": groups, "error": None})
            marked.append(Scored(replace(grid.cells[0], name=name, variant=name), rows, {}))
        return differences(marked, grid)

    return compare


def test_holm_multiplies_by_rank_and_keeps_the_order():
    assert holm(np.array([0.04, 0.01, 0.03, 0.6])) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_more_cells_widen_each_interval(compared):
    before, after, groups = [0] * 30 + [1] * 70, [0] * 18 + [1] * 82, range(100)
    one, five = (compared(before, *[after] * count, groups=groups).iloc[0] for count in (1, 5))
    assert one["difference"] == five["difference"] == pytest.approx(0.12)
    assert (one["low"], one["p"]) == pytest.approx((five["low_alone"], five["p_alone"]))
    assert (five["high"] - five["low"]) / (one["high"] - one["low"]) == pytest.approx(2.576 / 1.96, rel=1e-3)
    assert five["p"] == pytest.approx(5 * one["p"])


def test_a_gain_within_one_group_is_no_evidence(compared):
    before, after = [0] * 100, [1] * 10 + [0] * 90
    assert compared(before, after, groups=range(100)).loc[0, "p"] < 0.01
    clustered = compared(before, after, groups=np.arange(100) // 10).iloc[0]
    assert clustered["p"] > 0.5 and clustered["low"] <= 0
