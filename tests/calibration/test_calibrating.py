"""A real archive and a scripted chat reader, so that it is known which answers are right."""

import json

import pytest
from typer.testing import CliRunner

from reticent.archive import Archive
from reticent.calibration.calibrating import calibrate
from reticent.cli.main import build
from reticent.corpora.questions import Question
from reticent.eval.running import certificates
from reticent.eval.running.certificates import certifying_questions
from reticent.records.documents import Document
from reticent.runtime.errors import InputError, ModelError
from tests.chat_server import Response, serving
from tests.shipping import SHIPS, TEXTS, truthful


def labelled(ship, **fields):
    question = f"How many barrels did the schooner {ship} carry?"
    start = TEXTS[ship].index("1")
    evidence = [{"document": ship, "start": start, "end": start + 3}]
    return {
        "id": ship,
        "question": question,
        "answers": [TEXTS[ship].split()[4]],
        "evidence": evidence,
    } | fields


@pytest.fixture
def server():
    with serving(truthful) as server:
        yield server


@pytest.fixture
def archive(tmp_path, server):
    with Archive(tmp_path / "archive", server.settings(retries=0, concurrency=1), create=True) as archive:
        archive.add(Document(ship, text, "en") for ship, text in TEXTS.items())
        yield archive


@pytest.fixture
def written(tmp_path):
    def write(rows, name="questions.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    return write


def test_the_stored_threshold_is_used_with_these_settings_only(archive, written, server):
    question = labelled("Heron")["question"]
    assert not archive.ask(question).calibrated
    result = calibrate(archive, written(map(labelled, SHIPS)), risk=0.2)
    assert (result.questions, result.answered, result.wrong) == (12, 12, 0)
    answers = [archive.ask(labelled(ship)["question"]) for ship in SHIPS]
    assert all(answer.calibrated and answer.status == "answered" for answer in answers)
    assert result.threshold == min(answer.confidence for answer in answers)
    with Archive(archive.path, server.settings(model="another")) as other:
        assert not other.ask(question).calibrated


def test_an_answer_to_an_unanswerable_question_is_wrong(archive, written):
    rows = [*map(labelled, SHIPS[1:]), labelled(SHIPS[0], answers=[], evidence=[])]
    assert calibrate(archive, written(rows), risk=0.4).wrong == 1
    result = calibrate(archive, written(rows), risk=0.1)
    assert result.threshold is None
    assert result.certifiable_risk > 0.1
    assert archive.calibration.risk == 0.4 and archive.ask(rows[0]["question"]).calibrated


def test_a_failure_certifies_nothing_and_the_run_resumes(archive, written, server):
    questions = written(map(labelled, SHIPS))
    server.script = [truthful] * 5 + [Response({}, 500), truthful]
    with pytest.raises(ModelError, match=r'failed: 1, .* question "Fulmar"'):
        calibrate(archive, questions, risk=0.2)
    assert archive.calibration is None
    assert calibrate(archive, questions, risk=0.2).answered == 12
    assert len(server.requests) == 13


def test_a_changed_archive_is_warned_of(archive, written, caplog):
    calibrate(archive, written(map(labelled, SHIPS)), risk=0.2)
    archive.add([Document("new", "The harbour was dredged.", "en")])
    archive.ask(labelled("Heron")["question"])
    assert "has changed" in caplog.text


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"id": "q", "question": "Who?"}, 'no "answers"'),
        (labelled("Heron", split="test"), "no question that can certify"),
        (labelled("Heron", evidence=[{"document": "far", "start": 0, "end": 3}]), "belong to this archive"),
    ],
)
def test_questions_that_cannot_certify_are_refused_before_any_is_asked(
    archive, written, server, row, message
):
    with pytest.raises(InputError, match=message):
        calibrate(archive, written([row]), risk=0.2)
    assert not server.requests


def test_only_unseen_and_distinct_calibration_questions_certify(monkeypatch):
    monkeypatch.setattr(certificates, "fitted_on", lambda question, settings: question == "Fitted?")
    texts = ["Who?", "WHO", "Fitted?", "When?"]
    questions = [Question(text, text, split="calibration") for text in texts] + [Question("t", "Why?")]
    assert [question.id for question in certifying_questions(questions, None)] == ["Who?", "When?"]


def test_the_command_carries_offsets_from_clean_twins(archive, written, server, tmp_path):
    head = "Shipping news, from our own correspondent. "
    clean = written(({"id": ship, "text": head + text} for ship, text in TEXTS.items()), "clean.jsonl")
    rows = [labelled(ship) for ship in SHIPS]
    for (gold,) in (row["evidence"] for row in rows):
        gold.update(start=gold["start"] + len(head), end=gold["end"] + len(head))
    config = tmp_path / "chat.toml"
    config.write_text(f'reading.reader = "chat"\nchat.url = "{server.url}"\nchat.model = "mock"\n')
    arguments = [archive.path, "--questions", written(rows), "--clean", clean, "--config", config]
    result = CliRunner().invoke(build(), ["calibrate", *map(str, arguments), "--risk", "0.2", "--json"])
    printed = json.loads(result.stdout)
    expected = {"risk": 0.2, "confidence": 0.9, "questions": 12, "answered": 12, "wrong": 0}
    assert expected.items() <= printed.items()
    assert 0 <= printed["threshold"] <= 1
