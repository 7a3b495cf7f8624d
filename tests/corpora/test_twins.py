import pytest

from reticent.corpora.pairing import pair
from reticent.corpora.questions import Gold, Question
from reticent.corpora.twins import assemble, load_corpus
from reticent.records.documents import Document
from reticent.runtime.errors import InputError

CLEAN = {
    "wreck": "The master was Tobias Pen¬\nhallow. Seven men were saved, and seven boats lost.",
    "light": "The lamp burns colza oil. Seven keepers applied.",
}
OCR = {
    "wreck": "Tbe rnaster was Tobias Pen-\nhaIlow. Seven men were saved, and seven boats lost.",
    "light": "The larnp burns colza oil. Seven keepers applied.",
}


def documents(texts):
    return {id: Document(id, text) for id, text in texts.items()}


def placed(clean=CLEAN, **labels):
    corpus = assemble(documents(OCR), documents(clean), [Question("q", "Who?", place="row 2", **labels)])
    texts = OCR | clean
    spans = [texts[id][start:end] for question in corpus.questions for id, start, end in question.evidence]
    return spans, corpus.problems


def test_an_answer_without_offsets_is_located_across_a_line_end():
    assert placed(answers=("tobias penhallow",)) == (["Tobias Pen¬\nhallow"], [])


def test_an_answer_in_several_documents_is_left_out_as_ambiguous():
    spans, (problem,) = placed(answers=("seven",))
    assert not spans
    assert "row 2" in problem and "ambiguous" in problem and "2 documents" in problem


def test_each_place_in_the_named_document_counts_and_is_remarked():
    spans, (problem,) = placed(answers=("seven",), document="wreck")
    assert spans == ["Seven", "seven"] and "2 times" in problem


def test_part_of_a_word_is_not_the_answer():
    spans, (problem,) = placed(answers=("even",))
    assert not spans and "is not in any document" in problem


def test_offsets_that_miss_the_answer_are_remarked():
    _, (problem,) = placed(answers=("colza oil",), evidence=(Gold("light", 0, 8),))
    assert '"The lamp"' in problem


def test_without_a_twin_offsets_move_onto_the_ocr_text():
    assert placed({}, answers=("colza oil",), evidence=(Gold("light", 15, 24),)) == (["colza oil"], [])


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({"evidence": (Gold("nzz", 0, 3),)}, 'row 2: .* "nzz", which is not among'),
        ({"evidence": (Gold("light", 0, 300),)}, "ends at 300"),
        ({"labelled": False}, "cannot be scored"),
    ],
)
def test_labels_that_cannot_be_used_are_errors(labels, message):
    with pytest.raises(InputError, match=message):
        placed(**labels)


@pytest.mark.parametrize(
    ("ocr", "clean", "pairs"),
    [
        (["a", "a.ocr"], ["a"], {"a": "a"}),
        (
            ["139.ocrd-tess.ocr", "140.ocr"],
            ["139.gt", "140_GT"],
            {"139.gt": "139.ocrd-tess.ocr", "140_GT": "140.ocr"},
        ),
        (["1887.01.ocr", "1887.02.ocr"], ["1887.02.gt"], {"1887.02.gt": "1887.02.ocr"}),
        (["a.ocr:p1", "a.ocr:p2"], ["a.gt:p2"], {"a.gt:p2": "a.ocr:p2"}),
        (["1887/alto/p1", "1888/alto/p1"], ["1888/p1.txt"], {"1888/p1.txt": "1888/alto/p1"}),
        (["1887/p1"], ["p1"], {"p1": "1887/p1"}),
        (["Zu\u0308rich"], ["batch/Zürich"], {"batch/Zürich": "Zu\u0308rich"}),
        (["1887/p1"], ["1888/p1"], {}),
        (["1887/p1", "1888/p1"], ["p1"], {}),
        (["p1"], ["1887/p1", "1888/p1"], {}),
        (["p1"], ["p1", "p1.gt"], {"p1": "p1"}),
    ],
)
def test_twins_pair_by_id_or_by_a_name_that_fits_no_other(ocr, clean, pairs):
    assert pair(ocr, clean) == pairs


@pytest.fixture
def folders(tmp_path):
    for side, texts, ending in ("ocr", OCR, "ocr"), ("clean", CLEAN, "gt"):
        (tmp_path / side).mkdir()
        for id, text in texts.items():
            (tmp_path / side / f"{id}.{ending}.txt").write_text(text, encoding="utf-8")
    return tmp_path / "ocr", tmp_path / "clean", tmp_path / "questions.csv"


@pytest.mark.parametrize("name", ["light", "light.gt", "light.ocr", "light.gt.txt"])
def test_evidence_may_name_either_twin(folders, name):
    folders[2].write_text(f"id,question,answer,document,start,end\n1,Which oil?,colza oil,{name},15,24\n")
    corpus = load_corpus(*folders)
    assert corpus.clean["light.ocr"] == Document("light.ocr", CLEAN["light"])
    assert corpus.questions[0].evidence == (Gold("light.ocr", 15, 24),)
    assert not corpus.problems


def test_missing_twins_are_counted():
    corpus = assemble(documents(OCR), documents({"wreck": CLEAN["wreck"], "extra": "Text."}), [])
    assert corpus.problems == [
        'OCR documents without a clean twin: 1 ("light").',
        'Clean documents without an OCR twin: 1 ("extra").',
    ]


def test_twins_that_share_no_name_are_an_error(folders):
    folders[2].write_text("id,question,answer\n1,Which oil?,colza oil\n")
    for number, path in enumerate(list(folders[1].iterdir())):
        path.rename(path.with_name(f"{number}.txt"))
    with pytest.raises(InputError, match="same id or the same file name"):
        load_corpus(*folders)


def test_the_newspapers_load_without_a_remark(shared):
    corpus = load_corpus(
        *(shared / f"data/newspapers/{name}.jsonl" for name in ("ocr", "clean", "questions"))
    )
    assert (len(corpus.clean), len(corpus.questions), corpus.problems) == (4392, 1597, [])
