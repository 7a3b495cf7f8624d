import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from reticent.eval.statistics.bootstrap import (
    Estimate,
    Resamples,
    interval,
    paired_p,
)
from reticent.eval.statistics.risk_coverage import RiskCoverage

SINGLES = [str(number) for number in range(200)]


def test_independent_questions_give_the_binomial_interval():
    estimate = interval([True] * 60 + [False] * 140, SINGLES)
    expected = stats.binomtest(60, 200).proportion_ci(method="wilson")
    assert (estimate.value, estimate.n) == (0.3, 200)
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected), abs=0.012)


def test_questions_that_fail_together_widen_the_interval():
    values = [True] * 60 + [False] * 140
    alone, grouped = interval(values, SINGLES), interval(values, [str(n // 10) for n in range(200)])
    assert grouped.high - grouped.low > 2.5 * (alone.high - alone.low)


def test_no_errors_in_a_few_questions_is_not_certainty():
    assert interval([False] * 10, SINGLES[:10]).high == pytest.approx(
        stats.binomtest(0, 10).proportion_ci().high
    )


def test_no_questions_give_no_figure_rather_than_zero():
    assert interval([], []) == Estimate(None, None, None, 0)


def test_a_paired_test_agrees_with_the_sign_test():
    first, second = [0] * 12 + [1] * 4 + [1] * 184, [1] * 12 + [0] * 4 + [1] * 184
    assert Resamples(SINGLES).difference(first, second).value == pytest.approx(0.04)
    assert paired_p(first, second, SINGLES) == pytest.approx(stats.binomtest(12, 16).pvalue, abs=0.01)
    assert paired_p(first, first, SINGLES) == 1


def test_risks_are_tested_each_over_its_own_answers():
    wrong, every, some = np.arange(200) < 40, np.ones(200), np.arange(200) >= 40
    assert paired_p(wrong, wrong, SINGLES, (every, some)) < 0.001
    assert paired_p(wrong, wrong, SINGLES, (every, np.arange(200) % 2)) > 0.5


@given(
    st.lists(st.tuples(st.sampled_from([None, 0.1, 0.5, 0.7, 0.9]), st.booleans())),
    st.sampled_from([0, 0.2, 0.5]),
)
def test_yield_at_risk_is_the_best_of_all_thresholds(cases, risk):
    best = 0
    for threshold in (0.1, 0.5, 0.7, 0.9):
        answered = [right for confidence, right in cases if confidence and confidence >= threshold]
        if answered and answered.count(False) / len(answered) <= risk:
            best = max(best, sum(answered))
    ranking = RiskCoverage([case[0] for case in cases], [case[1] for case in cases])
    assert ranking.most_right(ranking.unweighted, risk) == [best]


def test_curve_and_areas_of_a_small_case():
    confidences, right = [0.9, 0.8, 0.7, None], [True, False, True, False]
    coverage, risk = RiskCoverage(confidences, right).curve(4)
    assert coverage.tolist() == [0.25, 0.5, 0.75]
    assert risk == pytest.approx([0, 1 / 2, 1 / 3])
    ranking = RiskCoverage(confidences, right)
    assert ranking.area(ranking.unweighted) == pytest.approx([(0 + 1 / 2 + 1 / 3 + 2 / 4) / 4])
    assert ranking.area(ranking.unweighted, generalised=True) == pytest.approx([(0 + 0.5 + 1 + 1.5) / 16])
    assert ranking.risk_at(ranking.unweighted, np.array([2.0])) == [0.5]


def test_no_difference_on_few_questions_is_no_proof_of_none():
    same = [True, False] * 5
    found = Resamples(list("abcdefghij")).difference(same, same)
    assert (found.value, round(found.low, 3), round(found.high, 3)) == (0, -0.308, 0.308)


def test_too_few_groups_give_a_figure_without_an_interval():
    assert interval([True, False] * 10, list("abcde") * 4) == Estimate(0.5, None, None, 20)


def test_resamples_that_all_agree_claim_no_certainty():
    assert interval([0.25] * 20, SINGLES[:20]) == Estimate(0.25, None, None, 20)
    assert Resamples(SINGLES[:20]).median([3] * 19 + [4]) == Estimate(3, None, None, 20)


def test_intervals_over_eight_groups_cover_the_truth_about_as_often_as_they_say():
    resamples, samples = Resamples(SINGLES[:8]), np.random.default_rng(0).normal(size=(1000, 8))
    estimates = map(resamples.mean, samples)
    assert np.mean([estimate.low <= 0 <= estimate.high for estimate in estimates]) > 0.925
