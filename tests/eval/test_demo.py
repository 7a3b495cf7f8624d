import json
import re
import shlex

import pytest

from reticent.archive import Archive
from reticent.cli.commands.demo import demo as command
from reticent.corpora import demo
from reticent.eval.demo import SCENES, run_demo, scenes
from reticent.eval.probes import PROBES
from reticent.models import tesseract
from reticent.runtime.errors import UsageError
from reticent.server import app
from tests import faults


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    return run_demo(tmp_path_factory.mktemp("demo") / "my demo")


def test_each_scene_is_what_its_title_says(shown):
    corpus = demo.load()
    plain, across, rightful, cured = (shown.scenes[title] for title in SCENES)
    for scene, same_language in (plain, True), (across, False):
        (source,) = {citation.document for citation in scene.answer.citations}
        assert source == scene.question.evidence[0].document
        assert (corpus.ocr[source].language == scene.question.language) == same_language
    assert rightful.answer.status == "refused" and not rightful.question.answerable
    assert (cured.answer.status, cured.cured.status) == ("refused", "answered")
    quoted = cured.cured.citations[0]
    assert corpus.clean[quoted.document].text[quoted.start : quoted.end] == quoted.quote


def test_reading_the_scans_again_mends_the_first_answer_on_every_run(shown, monkeypatch, capsys):
    if not tesseract.is_installed():
        pytest.skip("Tesseract is not installed")
    monkeypatch.setattr("reticent.eval.demo.evaluate", lambda *given, **options: shown.evaluation)
    command(shown.archive.parent)
    first, second = capsys.readouterr().out.split("after reading the scans again")
    assert "Answer: Mr. Edmurd Harrowgate" in first and "Answer: Mr. Edmund Harrowgate" in second
    assert "“Edmund”, and another “Edmurd”" in " ".join(second.split())
    monkeypatch.setattr(tesseract, "is_installed", lambda: False)
    command(shown.archive.parent)
    assert "left out, because Tesseract is not installed" in capsys.readouterr().out


def test_a_scene_that_did_not_happen_is_not_shown(shown):
    cases = [case for case in shown.evaluation.cases if case["outcome"] != "refused"]
    assert [scene is None for scene in scenes(cases, demo.load()).values()] == [False, False, False, True]


def test_the_report_has_every_probe(shown):
    assert shown.evaluation.complete and list(shown.evaluation.summary["probes"]) == list(PROBES)


@pytest.mark.parametrize("name", ["archive", "run"])
def test_a_folder_of_the_user_is_left_alone(tmp_path, name):
    (tmp_path / name).mkdir()
    with pytest.raises(UsageError, match="not the demo's"):
        run_demo(str(tmp_path), "default")
    assert list(tmp_path.rglob("*")) == [tmp_path / name]


def test_some_documents_have_their_scan(shown):
    with Archive(shown.archive) as archive:
        scanned = [document for document in archive.documents() if document.pages]
    assert len(scanned) == 4
    assert all(
        document.words and document.pages[0].image.endswith(f"{document.id}.png") for document in scanned
    )


def test_the_command_prints_the_scenes_and_a_next_step_that_works(shown):
    done = faults.run("demo", "--out", shown.archive.parent)
    assert done.returncode == 0, done.stderr
    assert all(scene.question.question in done.stdout for scene in shown.scenes.values())
    assert str(shown.evaluation.report) in done.stdout and "reticent ingest" in done.stdout
    _, *command = shlex.split(next(line for line in done.stdout.splitlines() if "reticent ask" in line))
    assert json.loads(faults.run(*command, "--json").stdout)["status"] in ("answered", "refused")


def test_serve_offers_questions_that_are_answered_rightly_in_each_language(shown, monkeypatch):
    served = []
    monkeypatch.setattr(
        app, "serve", lambda archive, port: served.append((archive.settings.server.examples, port))
    )
    command(shown.archive.parent, serve=True, port=0)
    [(examples, port)] = served
    right = {
        (case["language"], case["question"]) for case in shown.evaluation.cases if case["outcome"] == "right"
    }
    assert port == 0 and {code: len(some) for code, some in examples.items()} == {"en": 4, "de": 4, "fr": 4}
    assert {(code, question) for code, some in examples.items() for question in some} <= right


def test_the_recorded_model_answers_most_questions_and_is_labelled_as_a_recording(tmp_path):
    said = faults.run("demo", "--recorded", "--out", tmp_path).stdout
    assert said.startswith("This is a recording")
    assert int(re.search(r"Right answers: (\d+) of", said)[1]) >= 30
