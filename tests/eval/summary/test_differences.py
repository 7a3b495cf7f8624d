import numpy as np
import pytest

from reticent.eval.summary.differences import best, corrected, difference
from reticent.eval.summary.measures import Scores


def scores(groups=None, **counts):
    outcomes = [outcome for outcome, count in counts.items() for _ in range(count)]
    cases = [
        {"group": str(group), "answerable": True, "scores": {"ocr": {"outcome": outcome}}}
        for group, outcome in zip(range(len(outcomes)) if groups is None else groups, outcomes, strict=True)
    ]
    return Scores(cases, "ocr")


def between(first, second, measure="yield"):
    return difference(first, second, measure)


def test_holm_multiplies_by_rank_and_keeps_the_order():
    family = [{"value": 0.1, "low": 0.05, "high": 0.15, "p": p} for p in (0.04, 0.01, 0.03, 0.6)]
    found = corrected(family, "yield")
    assert [one["p"] for one in found] == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert [one["verdict"] for one in found] == ["unclear", "better", "unclear", "unclear"]


def test_more_systems_widen_each_interval():
    found = between(scores(wrong=30, right=70), scores(wrong=18, right=82))
    one, five = (corrected([dict(found) for _ in range(count)], "yield")[0] for count in (1, 5))
    assert one["value"] == five["value"] == pytest.approx(0.12)
    assert (one["low"], one["p"]) == pytest.approx((five["low_alone"], five["p_alone"]))
    assert (five["high"] - five["low"]) / (one["high"] - one["low"]) == pytest.approx(2.576 / 1.96, rel=1e-3)
    assert five["p"] == pytest.approx(5 * one["p"])


def test_a_gain_within_one_group_is_no_evidence():
    assert between(scores(wrong=100), scores(right=10, wrong=90))["verdict"] == "better"
    tens = np.arange(100) // 10
    clustered = between(scores(tens, wrong=100), scores(tens, right=10, wrong=90))
    assert clustered["p"] > 0.5 and clustered["verdict"] == "unclear"


def test_errors_stay_in_a_difference_as_they_do_in_the_yields():
    tied = between(scores(right=15, error=15, wrong=16), scores(error=15, wrong=16, right=15))
    assert (tied["value"], tied["n"], tied["verdict"]) == (0, 46, "unclear")
    assert between(scores(right=10, error=36), scores(right=30, wrong=16))["value"] == pytest.approx(20 / 46)


def test_the_best_weighs_risk_with_yield_and_is_tested_against_the_second():
    systems = {"bold": scores(right=21, wrong=19), "careful": scores(right=20, refused=20)}
    assert between(*systems.values(), "risk")["verdict"] == "better"
    assert 'for "careful", with yield 0.50 and risk 0.00' in (said := best(systems, "net_score"))
    assert '"bold", is clear' in said
    systems["nearly"] = scores(right=19, refused=21)
    assert '"nearly", may be chance' in best(systems, "net_score")
    assert 'for "poor"' in best({"down": scores(error=40), "poor": scores(wrong=40)}, "net_score")
