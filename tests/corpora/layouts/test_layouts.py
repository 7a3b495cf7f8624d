"""The samples are model-written, with the published sets' field names."""

import json

import pandas as pd
import pytest

from reticent.corpora.layouts.beir import load_beir
from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.twins import load_corpus
from reticent.runtime.errors import InputError

TEXT = "Die Brücke über die Lauter baute Konrad Felsenegger."
SCAN = "Die Brüeke über die Lauter baute Konrad FeIsenegger."
START = TEXT.index("Konrad")


def saved(path, rows):
    if path.suffix == ".json":
        path.write_text(json.dumps(rows, indent=1), encoding="utf-8")
    elif path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    elif path.suffix == ".csv":
        pd.DataFrame(rows).to_csv(path, index=False)
    else:
        pd.DataFrame(rows).to_parquet(path)
    return path


def squad(*asked):
    return {
        "version": "2.0",
        "data": [{"title": "Die Lauter", "paragraphs": [{"context": TEXT, "qas": asked}]}],
    }


def evidence(corpus):
    return [[corpus.clean[id].text[a:b] for id, a, b in question.evidence] for question in corpus.questions]


def test_squad_gives_documents_evidence_and_unanswerable_questions(tmp_path):
    path = saved(
        tmp_path / "dev.json",
        squad(
            {"id": "a", "question": "Wer?", "answers": [{"text": "Konrad", "answer_start": START}] * 3},
            {"id": 2, "question": "Was?", "answers": [{"text": "Brücke", "answer_start": 7}]},
            {"id": "c", "question": "Wann?", "answers": [], "is_impossible": True},
        ),
    )
    corpus = load_corpus(path, path, path)
    assert evidence(corpus) == [["Konrad"], ["Brücke"], []]
    assert [(one.id, one.group, one.kind) for one in corpus.questions] == [
        ("a", "Die Lauter", None),
        ("2", "Die Lauter", None),
        ("c", "Die Lauter", "near_miss"),
    ]
    assert [one.id for one in load_questions(path)] == ["a", "2", "c"]


def test_a_fault_in_squad_is_placed(tmp_path):
    with pytest.raises(InputError, match=r"at data\.0\.paragraphs\.0\.qas\.0\.question: Field required"):
        load_questions(saved(tmp_path / "dev.json", squad({"id": "a"})))


@pytest.mark.parametrize("name", ["flat.jsonl", "flat.parquet"])
def test_squad_as_rows_names_its_documents_as_the_nested_file_does(tmp_path, name):
    answers = {"text": ["Konrad"], "answer_start": [START]}
    row = {"id": "a", "title": "Die Lauter", "context": TEXT, "question": "Wer?", "answers": answers}
    nested = saved(tmp_path / "dev.json", squad())
    assert evidence(load_corpus(nested, nested, saved(tmp_path / name, [row]))) == [["Konrad"]]


@pytest.mark.parametrize("name", ["test.jsonl", "test.json", "test.csv", "test.parquet"])
def test_multiocr_qa_gives_one_pair_of_twins_for_a_repeated_text(tmp_path, name):
    texts = {"document_id": "de_12", "rawOCR_text": SCAN, "correctedOCR_text": TEXT}
    rows = [
        texts | {"question": "Wer?", "answer": "Konrad Felsenegger"},
        texts | {"question": "Was?", "answer": "Brücke"},
    ]
    path = saved(tmp_path / name, rows)
    corpus = load_corpus(path, path, path)
    assert [(scan.text, corpus.clean[id].text) for id, scan in corpus.ocr.items()] == [(SCAN, TEXT)]
    assert evidence(corpus) == [["Konrad Felsenegger"], ["Brücke"]]
    assert [(one.id, one.group) for one in corpus.questions] == [("1", "de_12"), ("2", "de_12")]


def test_chronicling_america_keeps_dates_and_finds_the_answer_as_printed(tmp_path):
    row = {"query_id": "val_1", "question": "Wer?", "answer": "Herr Felsenegger", "org_answer": "Felsenegger"}
    row |= {"para_id": "Maine_18750601_3", "context": TEXT, "raw_ocr": SCAN, "publication_date": "1875-06-01"}
    path = saved(tmp_path / "dev.json", [row])
    corpus = load_corpus(path, path, path)
    assert [(scan.text, scan.date) for scan in corpus.ocr.values()] == [(SCAN, "1875-06-01")]
    assert evidence(corpus) == [["Felsenegger"]]
    assert (corpus.questions[0].id, corpus.questions[0].answers) == (
        "val_1",
        ("Felsenegger", "Herr Felsenegger"),
    )
    with pytest.raises(InputError, match="Name it as the clean twins too"):
        load_corpus(path, None, path)


def test_a_row_without_its_text_is_named(tmp_path):
    row = {"rawOCR_text": SCAN, "correctedOCR_text": TEXT, "question": "Wer?", "answer": "Konrad"}
    with pytest.raises(InputError, match='line 2: "rawocr_text" holds no text'):
        load_questions(saved(tmp_path / "test.jsonl", [row, row | {"rawOCR_text": None}]))


@pytest.fixture
def beir(tmp_path):
    texts = [{"_id": "d1", "title": "Brücke", "text": TEXT}, {"_id": "d2", "title": "", "text": ""}]
    saved(tmp_path / "corpus.jsonl", texts)
    saved(tmp_path / "queries.jsonl", [{"_id": id, "text": "Wer?", "metadata": {}} for id in "123"])
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels/dev.tsv").write_text("query-id\tcorpus-id\tscore\n1\td1\t2\n1\td2\t1\n2\td1\t0\n")
    return tmp_path


def test_beir_gives_the_judged_queries_and_says_what_cannot_be_found(beir):
    corpus = load_beir(beir, "dev")
    assert {id: document.text for id, document in corpus.ocr.items()} == {"d1": f"Brücke\n{TEXT}"}
    assert [question.id for question in corpus.questions] == ["1"]
    assert corpus.grades == {"1": {"d1": 2, "d2": 1}}
    assert len(corpus.problems) == 3


def test_a_missing_beir_split_lists_those_that_exist(beir):
    with pytest.raises(InputError, match="one of: dev"):
        load_beir(beir, "test")
