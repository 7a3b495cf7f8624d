import pytest

from reticent import Document
from reticent.corpora.locating import Locator
from reticent.corpora.questions import Question

TEXTS = {
    "wreck": "The master, Tobias Penhalluw, was saved with a crew of 1Z.",
    "fair": "The fair was opened by the mayor on Monday.",
}
SCANS = {id: Document(id, text) for id, text in TEXTS.items()}


def placed(answer, document=None, twins=None):
    locator = Locator(SCANS, twins or {})
    found = locator.place(Question("q", "Who?", answers=(answer,), document=document))
    assert len(locator.problems) == 1
    return found and [(id, TEXTS[id][start:end]) for id, start, end in found.evidence]


@pytest.mark.parametrize("document", [None, "wreck"])
def test_a_question_whose_answer_was_misread_is_kept(document):
    assert placed("Tobias Penhallow", document) == [("wreck", "Tobias Penhalluw")]


def test_a_poor_likeness_counts_only_in_a_named_document():
    assert placed("12") is None
    assert [id for id, _ in placed("12", "wreck")] == ["wreck"]


def test_an_answer_that_the_clean_twin_lacks_is_no_misreading():
    assert placed("Tobias Penhallow", "wreck", SCANS) is None
