"""Certificates and the staff's marks. Every candidate here has the same confidence.

With 90% confidence, 12 answers certify a risk of 20% with no mistake, 30% with one and 40% with two.
"""

import json
import shlex
from pathlib import Path

import pytest

from reticent import Labelling, calibrate
from reticent.calibration.standing import calibration_standing
from reticent.eval.running.certificates import describe
from reticent.runtime.errors import UsageError
from tests.shipping import SHIPS, TEXTS, mark, question, shipping_archive


@pytest.fixture
def archive(tmp_path):
    with shipping_archive(tmp_path / "archive") as (archive, _):
        yield archive


@pytest.fixture
def labelled_file(tmp_path):
    rows = ({"id": ship, "question": question(ship), "answers": [TEXTS[ship].split()[4]]} for ship in SHIPS)
    (tmp_path / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return tmp_path / "questions.jsonl"


def mark_wrong_and_correct(archive, ship):
    """Mark the ship's answer wrong, and correct the words that the mark names as the true answer."""
    mark(archive, [ship], "wrong", answer="barrels", document=ship)
    start = TEXTS[ship].index("barrels")
    archive.correct(ship, start, len(TEXTS[ship]), "barrelz.")


def test_marks_that_a_correction_reopened_count_as_wrong(archive, caplog, tmp_path):
    mark(archive, SHIPS[2:], "right")
    for ship in SHIPS[:2]:
        mark_wrong_and_correct(archive, ship)
    assert sum(label.reopened for label in Labelling(archive).labels()) == 2
    result = calibrate(archive, risk=0.28)
    assert (result.threshold, result.questions) == (None, 12)
    assert "have changed: 2" in caplog.text
    assert calibrate(archive, risk=0.4).wrong == 2
    with pytest.raises(UsageError, match="open again"):
        Labelling(archive).save(tmp_path / "marks.jsonl")


def test_the_mark_of_a_deleted_document_is_open_again_and_an_unmarked_question_is_not(
    archive, caplog, empty_cache
):
    mark(archive, SHIPS[1:], "right")
    Labelling(archive).draw([question(SHIPS[0])], 1)
    archive.delete(SHIPS[1])
    assert [one.question for one in Labelling(archive).labels() if one.reopened] == [question(SHIPS[1])]
    assert calibrate(archive, risk=0.4).questions == 11
    assert "nobody has marked them yet: 1" in caplog.text


@pytest.mark.parametrize("through_a_file", [False, True])
def test_a_certificate_lapses_while_the_marks_fail_its_test(archive, caplog, tmp_path, through_a_file):
    mark(archive, SHIPS, "right")
    Labelling(archive).save(tmp_path / "marks.jsonl")
    calibrate(archive, tmp_path / "marks.jsonl" if through_a_file else None, risk=0.3)
    mark(archive, SHIPS[:1], "wrong")
    assert calibration_standing(archive) == "current"
    mark(archive, SHIPS[1:2], "wrong")
    assert calibration_standing(archive) == "contradicted" and not archive.calibration_current
    assert not archive.ask(question("Heron")).calibrated and "marks contradict it" in caplog.text
    mark(archive, SHIPS[1:2], "right")
    assert archive.ask(question("Heron")).calibrated


def test_the_threshold_of_a_contradicted_certificate_is_not_lowered(archive):
    archive.settings = archive.settings.changed({"reading.min_confidence": 0})
    mark(archive, SHIPS, "right")
    threshold = calibrate(archive, risk=0.2).threshold
    mark(archive, SHIPS[:1], "wrong")
    assert threshold > 0 and archive._threshold(None) == (threshold, False)


def test_a_failed_attempt_ends_the_earlier_certificate_only_if_the_marks_refuse_that_too(archive, caplog):
    mark(archive, SHIPS, "right")
    calibrate(archive, risk=0.2)
    assert calibrate(archive, risk=0.05).threshold is None
    assert calibration_standing(archive) == "current"
    mark(archive, SHIPS[:3], "skipped")
    assert calibrate(archive, risk=0.2).threshold is None
    assert calibration_standing(archive) == "contradicted" and "has lapsed" in caplog.text
    calibrate(archive, risk=0.3)
    assert calibration_standing(archive) == "current"


def test_a_certificate_from_other_questions_lapses_once_the_marks_prove_a_higher_risk(archive, labelled_file):
    calibrate(archive, labelled_file, risk=0.2)
    mark(archive, SHIPS[:1], "wrong")
    assert calibration_standing(archive) == "current"
    mark(archive, SHIPS[1:2], "wrong")
    assert calibration_standing(archive) == "contradicted"
    assert "marks contradict" in describe(calibrate(archive, labelled_file, risk=0.2))


def test_the_command_that_renews_a_certificate_names_the_settings(archive):
    mark(archive, SHIPS, "right")
    command = calibrate(archive, risk=0.2).renewal(Path("my archive"), "our settings.toml")
    assert shlex.split(command)[2:] == [
        *("my archive", "--risk", "0.2", "--confidence", "0.9", "--config", "our settings.toml")
    ]
