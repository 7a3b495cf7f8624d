import json
import threading

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from reticent import Archive, Document, Settings
from reticent.calibration.labelling import Labelling
from reticent.cli.main import build
from reticent.cli.options import chosen_settings
from reticent.runtime.errors import UsageError
from tests.chat_server import completion, proposal, serving

TEXT = "The lighthouse on Gannet Point was designed by Edmund Harrowgate."
QUESTION = "Who designed the lighthouse?"
FOREIGN = "Wer hat den neuen Leuchtturm auf Gannet Point entworfen?"
REPLY = proposal("Edmund Harrowgate", TEXT, gloss="The lighthouse was designed by Harrowgate.")
URL, OTHER = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("chat") / "archive"
    with Archive(folder, create=True) as archive:
        archive.add([Document("d", TEXT, "en")])
    return folder


def run(*arguments):
    return CliRunner().invoke(build(), list(map(str, arguments)), catch_exceptions=False)


def three_at_a_time():
    """A server that answers only once three requests are waiting."""
    barrier = threading.Barrier(3, timeout=60)
    return serving(lambda request: (barrier.wait(), REPLY)[1])


@pytest.fixture
def questions(tmp_path):
    gold = {"answers": ["Edmund Harrowgate"], "evidence": [{"document": "d", "start": 47, "end": 64}]}
    asked = QUESTION, "Whose design is the lighthouse?", "Who drew the lighthouse on Gannet Point?"
    rows = ({"id": f"q{n}", "question": question} | gold for n, question in enumerate(asked))
    (tmp_path / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return tmp_path / "questions.jsonl"


@pytest.mark.parametrize(
    ("config", "options", "expected"),
    [
        ("", (None, None), ("chat", URL, "from-environment")),
        ("", (OTHER, None), ("chat", OTHER, "from-environment")),
        ('reading.reader = "chat"\nchat.model = "own"', (None, None), ("chat", URL, "own")),
        (f'chat.url = "{URL}"\nchat.model = "own"', (OTHER, "given"), ("chat", OTHER, "given")),
        (f'chat.url = "{OTHER}"\nchat.model = "own"', (None, None), ("quoting", OTHER, "own")),
        ('reading.reader = "quoting"', (None, None), ("quoting", None, None)),
        ('preset = "baseline"', (None, None), ("sentence", None, None)),
        ('reading.reader = "local"', (None, None), ("local", None, None)),
        ('reading.reader = "local"', (None, "given"), ("local", None, "given")),
    ],
)
def test_options_overrule_the_file_and_the_file_the_environment(
    tmp_path, monkeypatch, config, options, expected
):
    monkeypatch.setenv("RETICENT_CHAT_URL", URL)
    monkeypatch.setenv("RETICENT_CHAT_MODEL", "from-environment")
    (tmp_path / "own.toml").write_text(config)
    settings = chosen_settings(str(tmp_path / "own.toml"), *options)
    assert (settings.reading.reader, settings.chat.url, settings.chat.model) == expected


def test_half_a_choice_names_the_other_half():
    assert chosen_settings(None, None, None).model_dump() == Settings().model_dump()
    with pytest.raises(UsageError, match="Give --model"):
        chosen_settings(None, URL, None)
    with pytest.raises(UsageError, match="Give --url"):
        chosen_settings(None, None, "llama")


def test_every_command_that_depends_on_the_reader_takes_the_options():
    commands = get_command(build()).commands
    taking = {name for name, one in commands.items() if {"url", "model"} <= {p.name for p in one.params}}
    assert taking >= {"ask", "serve", "mcp", "evaluate", "curve", "calibrate", "label", "status", "draft"}


def test_a_batch_runs_side_by_side_and_reports_its_tokens(folder, questions):
    with three_at_a_time() as server:
        options = "--url", server.url, "--model", "mock", "--min-confidence", 0, "--json"
        result = run("ask", folder, "--questions", questions, *options)
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(one["id"], one["answer"]) for one in answers] == [
        (f"q{n}", "Edmund Harrowgate") for n in range(3)
    ]
    assert "Calls to the language model: 3. Tokens: 300 read, 21 written." in result.stderr


def test_an_evaluation_runs_side_by_side_and_pays_once(questions, tmp_path, monkeypatch):
    (tmp_path / "ocr.jsonl").write_text(json.dumps({"id": "d", "text": TEXT}))
    with three_at_a_time() as server:
        monkeypatch.setenv("RETICENT_CHAT_URL", server.url)
        monkeypatch.setenv("RETICENT_CHAT_MODEL", "evaluated")
        options = "--ocr", tmp_path / "ocr.jsonl", "--questions", questions, "--arms", "ocr", "--timeout", 99
        first, second = (run("evaluate", *options, "--out", tmp_path / name).stderr for name in "ab")
    assert "model: 3. Tokens: 300 read, 21 written." in first
    assert "model: 0." in second and "from the cache: 3." in second


def test_a_live_answer_is_fresh_but_a_mark_judges_the_candidate_that_was_shown(folder):
    replies = REPLY, proposal("Gannet Point", TEXT)
    with serving(*replies) as server, Archive(folder, server.settings(cache=True, model="marked")) as archive:
        labelling = Labelling(archive)
        labelling.draw([QUESTION], 1)
        (id,) = labelling.waiting()
        assert [labelling.attempt(id).candidate.answer for _ in range(2)] == ["Edmund Harrowgate"] * 2
        assert archive.ask(QUESTION, min_confidence=0).answer == "Gannet Point"


@pytest.mark.parametrize(
    ("gloss", "translation", "shown"),
    [
        (False, completion("Harrowgate entwarf ihn."), None),
        (True, completion("Harrowgate entwarf ihn."), "Harrowgate entwarf ihn."),
        (True, completion("Harrowgate ent", "length"), None),
        (True, completion("Harrowgate entwarf ihn. Siehe https://example.org"), None),
    ],
)
def test_a_models_own_words_are_off_by_default_and_never_spoil_an_answer(folder, gloss, translation, shown):
    with serving(REPLY, translation) as server:
        settings = server.settings(gloss=True) if gloss else server.settings()
        with Archive(folder, settings) as archive:
            answer = archive.ask(FOREIGN, min_confidence=0)
    assert (answer.answer, answer.translation, bool(answer.gloss)) == ("Edmund Harrowgate", shown, gloss)
    assert len(server.requests) == 1 + gloss
