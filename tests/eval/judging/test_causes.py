import pytest
from hypothesis import given
from hypothesis import strategies as st

from reticent.eval.arms.table import ARMS, NEED_NO_TWIN, WHOLE
from reticent.eval.judging.causes import Observation, diagnose

FAILS, KNOWS, SUCCEEDS = Observation(), Observation(knows=True), Observation(knows=True, succeeds=True)
SHOWN, DECLINED, ERROR = Observation(shown_hit=True), Observation(declined=True), Observation(finished=False)


@pytest.mark.parametrize(
    ("arms", "cause", "stage"),
    [
        ({"ocr": ERROR, "clean": SUCCEEDS}, "error", None),
        ({"clean_reading": ERROR, "clean": SUCCEEDS}, "error", None),
        ({"clean_reading": KNOWS, "forced": ERROR}, "source", "reading"),
        ({"placebo": KNOWS, "clean_reading": SUCCEEDS}, "inconclusive", None),
        ({"ocr": KNOWS, "placebo": SUCCEEDS, "clean": SUCCEEDS}, "inconclusive", None),
        ({"ocr": KNOWS, "placebo": KNOWS, "clean": SUCCEEDS}, "source", "confidence"),
        ({"ocr": KNOWS, "clean_reading": SUCCEEDS}, "source", "confidence"),
        ({"ocr": KNOWS, "clean": KNOWS}, "policy", "threshold"),
        ({"clean": KNOWS, "clean_search": KNOWS}, "source", "search"),
        ({"clean": KNOWS}, "source", "both"),
        ({"clean_search": KNOWS, "gold_added": KNOWS}, "inconclusive", None),
        ({"gold_added": KNOWS}, "retriever", None),
        ({"clean": SHOWN, "gold_added": KNOWS, "gold_clean": KNOWS}, "model", "distraction"),
        ({"gold_added": DECLINED, "forced": KNOWS}, "policy", "declined"),
        ({"forced": KNOWS}, "model", "reading"),
        ({"gold_added": DECLINED}, "model", "reading"),
        ({"gold_clean": ERROR}, "error", None),
    ],
)
def test_a_failure_takes_the_first_cause_that_fits(arms, cause, stage):
    assert diagnose(dict.fromkeys(ARMS, FAILS) | arms) == (cause, stage)


@pytest.mark.parametrize(
    ("arms", "cause", "stage"),
    [
        ({"clean": Observation(shown_hit=False), "gold_clean": KNOWS}, "retriever", None),
        ({"clean": SHOWN, "gold_clean": KNOWS}, "model", "distraction"),
        ({"ocr": Observation(shown_hit=False), "clean": KNOWS}, "source", "search"),
        ({"ocr": SHOWN, "clean": KNOWS, "gold_ocr": KNOWS}, "source", "reading"),
    ],
)
def test_a_whole_systems_contexts_tell_its_retriever_from_its_model(arms, cause, stage):
    assert diagnose(dict.fromkeys(WHOLE, FAILS) | arms, whole=True) == (cause, stage)


@pytest.mark.parametrize(
    ("ocr", "gold", "stage"),
    [
        (KNOWS, FAILS, "threshold"),
        (FAILS, KNOWS, "search"),
        (SHOWN, KNOWS, "distraction"),
        (SHOWN, FAILS, "reading"),
    ],
)
def test_without_twins_the_stage_is_known_but_not_the_cause(ocr, gold, stage):
    assert diagnose(dict.fromkeys(NEED_NO_TWIN, ocr) | {"gold_ocr": gold}) == ("undetermined", stage)


@given(
    st.sampled_from([FAILS, KNOWS, SHOWN, DECLINED]),
    st.lists(st.sampled_from([FAILS, KNOWS, SUCCEEDS]), min_size=9),
)
def test_the_source_is_never_blamed_where_clean_text_changes_nothing(ocr, others):
    same = dict.fromkeys(("ocr", "clean_reading", "clean_search", "clean"), ocr)
    assert diagnose(dict(zip(ARMS, others, strict=False)) | same).cause != "source"
