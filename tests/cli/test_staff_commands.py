import json
import shutil

import pytest
from typer.testing import CliRunner

from reticent import Archive
from reticent.cli.main import build
from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.twins import load_corpus
from reticent.runtime.errors import UsageError

LIGHTHOUSE = "courier-lighthouse"
QUESTION = "When was the new lighthouse on Gannet Point first lit?"


@pytest.fixture
def folder(demo_archive, tmp_path):
    return shutil.copytree(demo_archive, tmp_path / "archive")


@pytest.fixture
def run(folder):
    def output(command, *arguments, typed=None):
        call = [command, str(folder), *map(str, arguments)]
        result = CliRunner().invoke(build(), call, input=typed, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return (
            [json.loads(line) for line in result.stdout.splitlines()] if "--json" in call else result.stdout
        )

    return output


def text_of(folder):
    with Archive(folder) as archive:
        return archive.document(LIGHTHOUSE).text


def test_a_correction_is_listed_exported_as_a_twin_and_reverted(run, folder, tmp_path):
    before, twins = text_of(folder), tmp_path / "twins"
    (made,) = run("correct", LIGHTHOUSE, "--replace", "first time", "--text", "1st time", "--json")
    assert text_of(folder) == before.replace("first\ntime", "1st time") != before
    assert "+ 1st time" in run("corrections")
    run("corrections", "--twins", twins)
    (tmp_path / "questions.jsonl").write_text(json.dumps({"id": "q", "question": QUESTION, "answers": []}))
    corpus = load_corpus(twins / "ocr.jsonl", twins / "clean.jsonl", tmp_path / "questions.jsonl")
    assert (corpus.ocr[LIGHTHOUSE].text, corpus.clean[LIGHTHOUSE].text) == (before, text_of(folder))
    with pytest.raises(UsageError, match="exists already"):
        run("corrections", "--twins", twins)
    run("revert", made["correction"])
    assert text_of(folder) == before
    assert [one["status"] for one in run("corrections", "--json")] == ["reverted"]


def test_words_that_name_no_single_place_are_not_corrected(run):
    for where, message in [
        (["--replace", "the"], r"stands \d+ times"),
        (["--replace", "Quillfeather"], "is not in the document"),
        (["--start", 3], "either with"),
        (["--replace", "colza", "--start", 3, "--end", 5], "either with"),
        (["--start", 3, "--end", 9999], "not within"),
    ]:
        with pytest.raises(UsageError, match=message):
            run("correct", LIGHTHOUSE, "--text", "x", *where)
    assert run("corrections", "--json") == []


def test_documents_are_dated_and_get_their_own_date_back(run):
    dated = run("date", LIGHTHOUSE, "courier-wreck", "--date", "March 1901", "--json")
    assert dated == [{"document": id, "date": "1901-03"} for id in (LIGHTHOUSE, "courier-wreck")]
    assert run("date", LIGHTHOUSE, "--undo") == f"{LIGHTHOUSE} is dated 1887-03-21.\n"
    for options in [], ["--undo", "--date", "1887"]:
        with pytest.raises(UsageError, match="either a date"):
            run("date", LIGHTHOUSE, *options)


def test_status_follows_a_withdrawal_and_its_end(run):
    run("withdraw", LIGHTHOUSE)
    (status,) = run("status", "--json")
    assert (status["documents"], status["withdrawn"], status["standing"]) == (39, [LIGHTHOUSE], "none")
    run("restore", LIGHTHOUSE)
    shown = run("status")
    assert all(words in shown for words in ("Documents: 40", "German", "not been calibrated", "1887"))


def test_a_sample_is_marked_at_the_prompt_or_by_id(run, tmp_path):
    (tmp_path / "asked.txt").write_text(f"{QUESTION}\n\nWhat does the lamp on Gannet Point burn?\n")
    assert run("sample", "--questions", tmp_path / "asked.txt", "--json") == [{"added": 2, "waiting": 2}]
    first, second = run("label", "--json")
    said = run("label", typed="?\nr\nq\n")
    assert "Type r, w, s or q." in said
    assert "Waiting: 1" in said
    run("label", second["id"], "wrong", "--answer", "bonfire", "--document", LIGHTHOUSE)
    assert [one["verdict"] for one in run("labels", "--json")] == ["right", "wrong"]
    run("labels", "--out", tmp_path / "labels.jsonl")
    answers = [one.answers for one in load_questions(tmp_path / "labels.jsonl")]
    assert answers == [(first["candidate"]["answer"],), ("bonfire",)]


def test_removals_are_made_listed_lifted_and_taken_over(run, folder, demo_archive, empty_cache):
    assert 'Redacted in courier-lighthouse: "colza"' in run("redact", LIGHTHOUSE, "--words", "colza", "--yes")
    gone = run("delete", "courier-wreck", "echo-tramway", "--yes", "--json")
    assert [(one["document"], one["copies"]) for one in gone] == [("courier-wreck", []), ("echo-tramway", [])]
    (embargo,) = run("embargo", "--from", "1900", "--json")
    assert "Embargo:   from 1900" in run("status")
    run("lift", embargo["removal"])
    assert [one["kind"] for one in run("removals", "--json")] == ["redaction", "deletion", "deletion"]
    shutil.copy(demo_archive / "archive.sqlite", folder)
    assert "lacks later removals" in run("status")
    assert "taken over: 4" in run("removals", "--from", folder / "removals.jsonl")
    assert "colza" not in text_of(folder)
