import threading
from types import SimpleNamespace

from reticent.corpora.questions import Gold, Question
from reticent.eval.alignment.twin_passages import passage_of
from reticent.eval.arms.pipeline import Pipeline
from reticent.eval.arms.table import ARMS
from reticent.generation.answering import Reading
from reticent.records.answers import Answer
from reticent.records.documents import Document
from reticent.runtime.errors import ModelError
from reticent.settings import Settings

TEXTS = {
    "pier": "The northern pier was built by the engineer Whitlock.",
    "fair": "The autumn fair was held in the market place.",
    "mill": "The corn mill on the heath burnt down in the night.",
}
CLEAN = {id: Document(id, text) for id, text in TEXTS.items()}
OCR = {id: Document(id, text.replace("he", "be")) for id, text in TEXTS.items()}
QUESTION = Question("q", "Who built the pier?", answers=("Whitlock",), evidence=(Gold("pier", 44, 52),))


class Echo:
    """Searches by a fixed list, and refuses with what it was given as the message."""

    settings, outside, can_force = Settings().changed({"reading.passages": 2}), {}, True

    def __init__(self):
        self.calls = 0

    def asker(self, archive):
        return None

    def searcher(self, archive):
        return archive.search

    def read(self, question, passages, may_decline=True):
        self.calls += 1
        return Reading(Answer(question, "refused", message=([p.text for p in passages], may_decline)))


def finding(documents, *ids, search=None):
    found = [passage_of(documents[id], 0, len(documents[id].text)) for id in ids]
    return SimpleNamespace(document=documents.get, search=search or (lambda question, k: found))


def pipeline(*archives, **options):
    return Pipeline(Echo(), dict(zip(("ocr", "clean"), archives, strict=False)), **options)


def test_each_arm_reads_its_own_evidence():
    trials = pipeline(finding(OCR, "fair"), finding(CLEAN, "mill", "fair")).run(QUESTION, tuple(ARMS))
    read = {arm: trial.reading.withheld.message for arm, trial in trials.items()}
    ocr = {id: document.text for id, document in OCR.items()}
    assert {arm: texts for arm, (texts, _) in read.items() if arm != "placebo"} == {
        "ocr": [ocr["fair"]],
        "clean_reading": [TEXTS["fair"]],
        "clean_search": [ocr["mill"], ocr["fair"]],
        "clean": [TEXTS["mill"], TEXTS["fair"]],
        "gold_added": [TEXTS["pier"], TEXTS["mill"]],
        "forced": [TEXTS["pier"], TEXTS["mill"]],
        "gold_ocr": [ocr["pier"]],
        "gold_clean": [TEXTS["pier"]],
    }
    assert [arm for arm, (_, may_decline) in read.items() if not may_decline] == ["forced"]


def test_arms_that_show_the_same_text_share_one_reading():
    same = pipeline(finding(CLEAN, "pier"), finding(CLEAN, "pier"))
    same.run(QUESTION, tuple(ARMS))
    assert same.system.calls == 2


def test_a_failed_search_ends_only_the_arms_that_need_it():
    def fail(question, k):
        raise ModelError("The reranker is gone.")

    trials = pipeline(finding(OCR, "fair"), finding(CLEAN, search=fail)).run(QUESTION, tuple(ARMS))
    failed = {arm: trial.error for arm, trial in trials.items() if trial.error}
    assert failed == dict.fromkeys(("clean_search", "clean", "gold_added", "forced"), "The reranker is gone.")


def test_a_step_that_overruns_is_an_error():
    over = threading.Event()
    hanging = pipeline(finding(OCR, search=lambda question, k: over.wait()), timeout=0.2)
    trial = hanging.run(QUESTION, ("ocr",))["ocr"]
    over.set()
    assert trial.error.startswith("Timed out after 0.2 seconds")
