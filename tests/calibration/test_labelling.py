import shutil
from dataclasses import replace

import pytest

from reticent import Archive, Settings
from reticent.calibration.calibrating import calibrate
from reticent.calibration.labelling import Labelling
from reticent.corpora import demo
from reticent.corpora.questions import write_questions
from reticent.records.answers import Finding
from reticent.records.citations import Citation
from reticent.runtime.errors import ArchiveError, UsageError

LIGHTHOUSE = "courier-lighthouse"
POOL = [f"Who lived at number {number}?" for number in range(100)]


@pytest.fixture
def archive(demo_archive, tmp_path):
    withholding = Settings().changed({"reading.min_confidence": 1})
    with Archive(shutil.copytree(demo_archive, tmp_path / "archive"), withholding) as opened:
        yield opened


@pytest.fixture
def labelling(archive):
    return Labelling(archive)


@pytest.fixture
def id(labelling):
    labelling.draw(["What does the lamp burn?"], 1)
    return labelling.waiting()[0]


def candidate(archive, words):
    start = archive.document(LIGHTHOUSE).text.index(words)
    end = start + len(words)
    return Finding(words, start, end, 0.5, (Citation(LIGHTHOUSE, 1, start, end, words),))


def test_a_larger_draw_extends_the_sample_whatever_the_order_of_the_pool(labelling):
    assert labelling.draw(POOL, 10) == 10
    first = [label.question for label in labelling.labels()]
    assert labelling.draw([*reversed(POOL), *map(str.upper, POOL), ""], 15) == 5
    assert [label.question for label in labelling.labels()][:10] == first != POOL[:10]


def test_a_true_answer_is_placed_in_its_document(archive, labelling, id):
    labelling.mark(id, "wrong", candidate(archive, "bonfire"), answer="Colza oil", document=LIGHTHOUSE)
    ((document, start, end),) = labelling.questions()[0].evidence
    assert archive.document(document).text[start:end] == "colza oil"


def test_a_mark_that_scoring_would_contradict_is_declined(archive, labelling, id):
    shown = candidate(archive, "colza oil")
    for verdict, found, options, message in [
        ("wrong", shown, {"answer": "oil"}, "would be scored as right"),
        ("wrong", shown, {"answer": "gas", "document": LIGHTHOUSE}, "is not in"),
        ("right", shown, {"answer": "gas"}, "goes with the verdict wrong"),
        ("right", None, {}, "no candidate"),
        ("maybe", shown, {}, "not a verdict"),
    ]:
        with pytest.raises(UsageError, match=message):
            labelling.mark(id, verdict, found, **options)
    assert labelling.waiting() == [id]


def test_a_mark_follows_a_correction_and_lapses_with_a_withdrawal(archive, labelling, id):
    labelling.mark(id, "right", candidate(archive, "colza oil"))
    archive.correct(LIGHTHOUSE, 0, 3, "BEHOLD THE")
    ((_, start, end),) = labelling.questions()[0].evidence
    assert archive.document(LIGHTHOUSE).text[start:end] == "colza oil"
    archive.withdraw(LIGHTHOUSE)
    assert (labelling.questions(), labelling.waiting()) == ([], [id])


def test_labels_of_a_newer_release_are_not_misread(archive, labelling):
    archive.store.add_label({"format": 2})
    with pytest.raises(ArchiveError, match="newer release"):
        labelling.labels()


def test_marks_of_withheld_candidates_lead_to_a_certified_threshold(archive, labelling, tmp_path):
    truth = {one.question: one for one in demo.load().questions if one.kind == "direct"}
    labelling.draw(truth, 10)
    marks = []
    for id in labelling.waiting():
        attempt = labelling.attempt(id)
        found = attempt.candidate
        right = found and found.citations[0].document == truth[attempt.question].evidence[0].document
        labelling.mark(id, "right" if right else "wrong", found)
        marks += [(found.confidence, right)] if found else []
    write_questions(tmp_path / "labels.jsonl", labelling.questions())
    result = calibrate(archive, tmp_path / "labels.jsonl", risk=0.5)
    given = [right for confidence, right in marks if confidence >= result.threshold]
    assert (result.answered, result.wrong) == (len(given), given.count(False))
    assert archive.calibration_current


def test_a_mark_does_not_vouch_for_words_that_nobody_judged(archive, labelling, id):
    labelling.mark(id, "right", candidate(archive, "colza oil"))
    document = archive.document(LIGHTHOUSE)
    archive.add([replace(document, text=document.text.replace("colza oil", "cxlzv o,l"))])
    assert (labelling.questions(), labelling.waiting()) == ([], [id])


def test_a_question_marked_wrong_for_want_of_its_document_is_open_once_that_is_back(archive, labelling, id):
    archive.withdraw(LIGHTHOUSE)
    labelling.mark(id, "wrong", labelling.attempt(id).candidate)
    assert labelling.waiting() == []
    archive.restore(LIGHTHOUSE)
    assert labelling.waiting() == [id]


def test_a_true_answer_stays_until_it_is_removed_and_goes_with_a_withdrawn_document(archive, labelling, id):
    labelling.mark(id, "wrong", answer="colza oil")
    labelling.mark(id, "wrong")
    assert labelling.questions()[0].answers == ("colza oil",)
    archive.withdraw(LIGHTHOUSE)
    assert labelling.questions() == [] and labelling.earlier(id).answer is None
