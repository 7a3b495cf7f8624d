import threading
from dataclasses import replace

from reticent.core.answers import Answer
from reticent.core.documents import Document
from reticent.core.errors import ModelError
from reticent.corpora.questions import Gold, Question
from reticent.eval.arms.names import ARMS
from reticent.eval.arms.running import Pipeline
from reticent.eval.arms.twins import Twins, passage_of

TEXTS = {
    "pier": "The northern pier was built by the engineer Whitlock.",
    "fair": "The autumn fair was held in the market place.",
    "mill": "The corn mill on the heath burnt down in the night.",
}
CLEAN = {id: Document(id, text) for id, text in TEXTS.items()}
OCR = {id: Document(id, text.replace("he", "be")) for id, text in TEXTS.items()}
QUESTION = Question("q", "Who built the pier?", answers=("Whitlock",), evidence=(Gold("pier", 44, 52),))


class Echo:
    """Refuses, with what it was given as the message."""

    def __init__(self):
        self.calls = 0

    def answer(self, question, passages, threshold, *, may_decline=True):
        self.calls += 1
        return Answer(question, "refused", message=([p.text for p in passages], may_decline, threshold))


def finding(documents, *ids):
    return lambda question: [passage_of(documents[id], 0, len(documents[id].text)) for id in ids]


def pipeline():
    return Pipeline(
        finding(OCR, "fair"), finding(CLEAN, "mill", "fair"), Echo(), Twins(OCR.get, CLEAN.get, 600), 2
    )


def test_each_arm_reads_its_own_evidence_at_one_threshold():
    read = {arm: trial.answer.message for arm, trial in pipeline().run(QUESTION, tuple(ARMS), 0.6).items()}
    ocr = {id: document.text for id, document in OCR.items()}
    assert {arm: texts for arm, (texts, _, _) in read.items() if arm != "placebo"} == {
        "ocr": [ocr["fair"]],
        "clean_reading": [TEXTS["fair"]],
        "clean_search": [ocr["mill"], ocr["fair"]],
        "clean": [TEXTS["mill"], TEXTS["fair"]],
        "gold_added": [TEXTS["pier"], TEXTS["mill"]],
        "forced": [TEXTS["pier"], TEXTS["mill"]],
        "gold_ocr": [ocr["pier"]],
        "gold_clean": [TEXTS["pier"]],
    }
    assert [arm for arm, (_, may_decline, _) in read.items() if not may_decline] == ["forced"]
    assert {threshold for _, _, threshold in read.values()} == {0.6}


def test_arms_that_show_the_same_text_share_one_reading():
    same = replace(pipeline(), search_ocr=finding(CLEAN, "pier"), search_clean=finding(CLEAN, "pier"))
    replace(same, twins=Twins(CLEAN.get, CLEAN.get, 600)).run(QUESTION, tuple(ARMS), 0.5)
    assert same.answerer.calls == 2


def test_a_failed_search_ends_only_the_arms_that_need_it():
    def fail(question):
        raise ModelError("The reranker is gone.")

    trials = replace(pipeline(), search_clean=fail).run(QUESTION, tuple(ARMS), 0.5)
    failed = {arm: trial.answer.message for arm, trial in trials.items() if trial.answer.status == "error"}
    assert failed == dict.fromkeys(("clean_search", "clean", "gold_added", "forced"), "The reranker is gone.")


def test_a_step_that_overruns_is_an_error():
    over = threading.Event()
    hanging = replace(pipeline(), search_ocr=lambda question: over.wait(), timeout=0.2)
    answer = hanging.run(QUESTION, ("ocr",), 0.5)["ocr"].answer
    over.set()
    assert (answer.status, answer.reason) == ("error", None)
    assert answer.message.startswith("Timed out after 0.2 seconds")
