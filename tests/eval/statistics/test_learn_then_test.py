import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from benchmarks.calibration import CONFIDENCE, SYSTEMS, simulate
from reticent.eval.running.certificates import describe
from reticent.eval.statistics.learn_then_test import certify, fewest_answers
from reticent.records.calibration import Calibration
from reticent.runtime.errors import ArchiveError, UsageError

RUNS = 600
ALLOWED = 1 - CONFIDENCE + 2 * (CONFIDENCE * (1 - CONFIDENCE) / RUNS) ** 0.5


def ranked(right):
    return [1 - place / (len(right) + 1) for place in range(len(right))], right


def test_the_bound_is_tight_where_every_certificate_would_be_false():
    assert 0.04 < simulate(SYSTEMS["just too risky everywhere"], RUNS).broken <= ALLOWED


@pytest.mark.parametrize("system", ["ranks well", "makes confident mistakes", "reliable on a fifth"])
def test_the_bound_holds_at_its_rate_and_still_certifies(system):
    result = simulate(SYSTEMS[system], RUNS)
    assert result.broken <= ALLOWED
    assert result.certified > 0.6


def test_small_loose_groups_weaken_the_bound_little_and_large_close_ones_break_it():
    system = SYSTEMS["ranks well"]
    assert simulate(system, RUNS, group=3, correlation=0.3).broken < 0.15
    assert ALLOWED < simulate(system, RUNS, group=10, correlation=0.8).broken < 0.35


def test_five_percent_at_95_takes_59_answers_without_a_mistake():
    assert fewest_answers(0.05, 0.95) == 59
    assert certify(*ranked([True] * 58), 0.05, 0.95).threshold is None
    assert certify(*ranked([True] * 59), 0.05, 0.95).answered == 59


def test_one_confident_mistake_does_not_end_the_sequence():
    assert certify(*ranked([False] + [True] * 199), 0.2).answered == 200


def test_a_threshold_that_passes_after_a_failure_is_not_taken():
    result = certify(*ranked([True] * 100 + [False] * 30 + [True] * 300), 0.2)
    assert 100 <= result.answered < 130


def test_equal_confidences_stand_or_fall_together():
    assert certify([0.5] * 100, [True] * 60 + [False] * 40, 0.2).threshold is None


def test_questions_without_a_candidate_are_counted_but_never_answered():
    result = certify([0.9] * 20 + [None] * 80, [True] * 20 + [False] * 80, 0.2)
    assert (result.threshold, result.questions, result.answered, result.wrong) == (0.9, 100, 20, 0)


@given(
    st.lists(st.tuples(st.none() | st.sampled_from([0.1, 0.5, 0.9]) | st.floats(0, 1), st.integers(0, 5))),
    st.sampled_from([0.3, 0.6]),
)
def test_the_counts_are_those_of_the_threshold_and_pass_an_exact_test(cases, risk):
    result = certify([score for score, _ in cases], [bool(luck) for _, luck in cases], risk)
    if result.threshold is None:
        assert (result.answered, result.wrong) == (0, 0)
        return
    answers = [luck for score, luck in cases if score is not None and score >= result.threshold]
    assert (result.answered, result.wrong) == (len(answers), answers.count(0))
    assert binomtest(result.wrong, result.answered, risk, "less").pvalue <= 0.1 + 1e-12


def test_where_nothing_is_certified_the_risk_that_could_be_is_named_and_true():
    outcomes = ranked([True, True, False] * 40)
    result = certify(*outcomes, 0.1)
    assert result.threshold is None
    assert certify(*outcomes, result.certifiable_risk).threshold is not None
    assert f"A risk of {round(100 * result.certifiable_risk)}% could be certified" in describe(result)
    assert "No higher risk" in describe(certify(*ranked([False] * 30), 0.1))


@pytest.mark.parametrize(("risk", "confidence"), [(0, 0.9), (20, 0.9), (0.2, 1), (float("nan"), 0.9)])
def test_levels_must_be_shares(risk, confidence):
    with pytest.raises(UsageError, match="between 0 and 1"):
        certify([], [], risk, confidence)


def test_a_stored_calibration_comes_back_unless_it_is_from_a_newer_release():
    result = certify(*ranked([True] * 30), 0.2)
    assert Calibration.from_json(result.to_json()) == result
    with pytest.raises(ArchiveError, match="newer release"):
        Calibration.from_json(result.to_json() | {"format": 2})
