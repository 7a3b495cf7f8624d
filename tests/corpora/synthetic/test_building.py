import json

import pytest
from typer.testing import CliRunner

from reticent.cli.main import build
from reticent.corpora import demo
from reticent.corpora.synthetic.building import build_twins
from reticent.corpora.twins import load_corpus
from reticent.runtime.errors import UsageError

NAMES = "ocr.jsonl", "clean.jsonl", "questions.jsonl"


@pytest.fixture
def squad(tmp_path):
    corpus = demo.load()
    articles = []
    for id, twin in corpus.clean.items():
        asked = [
            {
                "id": one.id,
                "question": one.question,
                "answers": [{"text": one.answers[0], "answer_start": start}],
            }
            for one in corpus.questions
            for document, start, _ in one.evidence
            if document == id
        ]
        articles.append({"title": id, "paragraphs": [{"context": twin.text, "qas": asked}]})
    (tmp_path / "squad.json").write_text(json.dumps({"data": articles}))
    return tmp_path / "squad.json"


def contents(folder):
    return [(folder / name).read_bytes() for name in NAMES]


def test_a_squad_file_becomes_a_corpus_with_splits_and_unanswerable_questions(squad, tmp_path):
    out = tmp_path / "twins"
    arguments = [
        "twins",
        str(squad),
        "--out",
        str(out),
        "--error-rate",
        "0.1",
        "--leave-out",
        "0.25",
        "--json",
    ]
    printed = json.loads(CliRunner().invoke(build(), arguments, catch_exceptions=False).stdout)
    corpus = load_corpus(*(out / name for name in NAMES))
    assert (len(corpus.ocr), len(corpus.clean), corpus.problems) == (30, 30, [])
    assert printed["error_rate"] == pytest.approx(0.1, rel=0.1)
    removed = [question for question in corpus.questions if not question.answerable]
    assert len(removed) == printed["unanswerable"] > 0 and {one.kind for one in removed} == {"removed"}
    assert all(
        corpus.clean[id].text[a:b] == one.answers[0] for one in corpus.questions for id, a, b in one.evidence
    )
    splits = {(question.group, question.split) for question in corpus.questions}
    assert len(splits) == len(dict(splits)) and set(dict(splits).values()) == {"train", "calibration", "test"}


def test_the_same_recipe_gives_the_same_bytes_and_another_teacher_other_noise(squad, tmp_path):
    build_twins(squad, tmp_path, seed=1)
    first = contents(tmp_path)
    build_twins(squad, tmp_path, seed=1)
    assert contents(tmp_path) == first
    build_twins(squad, tmp_path, seed=1, learn_from=(demo.OCR, demo.CLEAN))
    assert [new == old for new, old in zip(contents(tmp_path), first, strict=True)] == [False, True, True]


def test_own_files_keep_their_metadata_and_splits(tmp_path):
    build_twins(demo.CLEAN, tmp_path, questions=demo.QUESTIONS)
    built, source = load_corpus(*(tmp_path / name for name in NAMES)), demo.load()
    assert (built.clean, built.questions) == (source.clean, source.questions)


def test_files_that_it_did_not_write_are_not_overwritten(tmp_path):
    (tmp_path / "ocr.jsonl").write_text("real OCR")
    with pytest.raises(UsageError, match="would be overwritten"):
        build_twins(demo.CLEAN, tmp_path)
    assert (tmp_path / "ocr.jsonl").read_text() == "real OCR"
