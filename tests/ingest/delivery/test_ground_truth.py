"""Ground truth in any format serves as the clean twin."""

import json

import pytest

from reticent.corpora.twins import load_corpus
from reticent.settings import Settings
from tests.ingest.samples import ONE_TEXT, alto, issue, mets, pdf, workbook, write, zipped

TRUTH = "The brig Alma sank"
TRUTHS = {
    **{f"p1.gt.{suffix}": make(TRUTH) for suffix, make in ONE_TEXT.items()},
    "p1.pdf": pdf([(50, 100, TRUTH)]),
    "truth.csv": f"id,text\np1.xml,{TRUTH}",
    "truth.xlsx": workbook([["id", "text"], ["p1", TRUTH]]),
    "truth.zip": zipped({"P1.txt": TRUTH}),
}


def twins(folder, files, clean="clean", settings=None):
    question = json.dumps({"id": "q", "question": "Which brig sank?", "answers": ["Alma"]})
    write(folder, files | {"q.jsonl": question})
    corpus = load_corpus(folder / "ocr", folder / clean, folder / "q.jsonl", settings)
    assert corpus.problems == []
    ((id, start, end),) = corpus.questions[0].evidence
    assert corpus.clean[id].text[start:end] == "Alma"
    return " ".join(corpus.ocr[id].text.split())


@pytest.mark.parametrize("name", TRUTHS)
@pytest.mark.parametrize("alone", [False, True])
def test_each_format_pairs_with_its_ocr(tmp_path, name, alone):
    files = {"ocr/p1.ocr.tesseract.alto.xml": alto("The brig Alrna sank"), f"clean/{name}": TRUTHS[name]}
    assert twins(tmp_path, files, f"clean/{name}" if alone else "clean") == "The brig Alrna sank"


def test_a_corrected_issue_pairs_article_by_article(tmp_path):
    files = {f"ocr/{name}": content.replace("Alma", "Alrna") for name, content in issue().items()}
    files |= {f"clean/1887/{name}": content for name, content in issue().items()}
    assert twins(tmp_path, files) == "A WRECK The brig Alrna sank at dawn."


def test_pages_of_a_mets_pair_by_their_own_files(tmp_path):
    files = {}
    for day, text in ((21, "Coal for sale"), (22, TRUTH)):
        files[f"ocr/{day}/mets.xml"] = mets(["alto/1.xml"], date=f"1887-03-{day}")
        files[f"ocr/{day}/alto/1.xml"] = alto(text.replace("m", "rn"))
        files[f"clean/{day}/1.gt.txt"] = text
    assert twins(tmp_path, files) == "The brig Alrna sank"


def test_an_issue_with_articles_pairs_by_page_once_they_are_switched_off(tmp_path):
    files = {f"ocr/{name}": content for name, content in issue().items()}
    files |= {
        "clean/1.txt": "THE COURIER A WRECK The brig Alma",
        "clean/2.txt": "sank at dawn. Coal for sale",
    }
    by_page = Settings().changed({"ingest.articles": False})
    assert twins(tmp_path, files, settings=by_page) == "THE COURIER A WRECK The brig Alma"
