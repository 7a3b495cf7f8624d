import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.generation.confidence import Claim, weigh
from reticent.generation.refusals import message, reason
from reticent.generation.signals import SIGNS
from reticent.settings.profile import BUILT_IN, read_profile


def claim(answer, odds, document="a", language="en"):
    return Claim(answer, odds, document, language)


def confidence(own, claims):
    return weigh(own, claims).confidence


def test_a_reprint_raises_a_confidence_and_a_rival_lowers_it():
    own = claim("8 May 1849", 4)
    assert confidence(own, [own]) == pytest.approx(0.8)
    assert confidence(own, [own, claim("on 8 May", 5, "b")]) == pytest.approx(0.9)
    assert confidence(own, [own, claim("8 June 1849", 5, "b")]) == pytest.approx(0.4)


def test_better_odds_do_not_settle_a_conflict_between_two_documents():
    own = claim("86,000 marks", 90)
    assert confidence(own, [own, claim("59,000 marks", 9, "b")]) == pytest.approx(0.5)
    assert confidence(own, [own, claim("59,000 marks", 9)]) == pytest.approx(0.9)


def test_answers_in_two_languages_compete_only_if_their_numbers_differ():
    own = claim("by 40 sailors", 4)
    assert confidence(own, [own, claim("von 40 Matrosen", 5, "b", "de")]) == pytest.approx(0.8)
    assert confidence(own, [own, claim("von 60 Matrosen", 5, "b", "de")]) == pytest.approx(0.4)


@given(st.lists(st.floats(0, 1e6), min_size=2, max_size=2))
def test_two_answers_that_disagree_cannot_both_pass_one_half(odds):
    claims = [claim("guilty", odds[0]), claim("not guilty", odds[1], "b")]
    assert sum(confidence(one, claims) for one in claims) <= 1


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, "low_confidence"),
        ({"fit": -1}, "low_confidence"),
        ({"probability": 0.01}, "insufficient_evidence"),
        ({"probability": 0.01, "fit": -1}, "no_evidence"),
        ({"probability": 0.01, "fit": 0.2}, "low_confidence"),
        ({"probability": 0.01, "fit": -1, "shared": 0.4}, "low_confidence"),
        ({"unreadable": True}, "unreadable_evidence"),
        ({"conflicting": True}, "conflicting_evidence"),
    ],
)
def test_the_reason_follows_from_what_was_observed(changes, expected):
    usual = {
        "probability": 0.45,
        "fit": 0.9,
        "shared": 0.2,
        "unreadable": False,
        "conflicting": False,
    }
    assert reason(**usual | changes) == expected


def test_a_possible_answer_is_not_denied():
    assert "may answer" in message("low_confidence") and "silence" not in message("low_confidence")


@pytest.mark.parametrize("step", ["confidence", "proposal"])
def test_each_built_in_weight_has_the_sign_of_its_signal(step):
    weights = dict(read_profile(BUILT_IN).weights[step])
    del weights["constant"]
    assert len(weights) >= 5 and all(SIGNS[name] * weight >= 0 for name, weight in weights.items())
