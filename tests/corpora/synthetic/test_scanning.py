import json
import shutil

import pytest

from reticent import ReticentError, build_twins
from reticent.corpora.twins import load_corpus

pytestmark = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")
TEXT = "Die Brücke über den Fluss wurde im Frühjahr 1887 von Konrad Felsenegger für die Gemeinde gebaut. " * 3


@pytest.fixture
def squad(tmp_path):
    asked = {
        "id": "1",
        "question": "Wer baute die Brücke?",
        "answers": [{"text": "Konrad", "answer_start": 55}],
    }
    (tmp_path / "squad.json").write_text(
        json.dumps({"data": [{"paragraphs": [{"context": TEXT, "qas": [asked]}]}]})
    )
    return tmp_path / "squad.json"


def test_a_squad_file_is_read_back_in_its_language_and_wear_adds_errors(squad, tmp_path):
    fair, worn = (build_twins(squad, tmp_path / str(wear), scan=True, wear=wear) for wear in (0, 1.5))
    assert fair.error_rate < 0.03 < worn.error_rate
    corpus = load_corpus(*(tmp_path / "0" / f"{name}.jsonl" for name in ("ocr", "clean", "questions")))
    assert "Brücke" in next(iter(corpus.ocr.values())).text and corpus.questions[0].evidence


def test_a_rate_cannot_be_asked_of_a_scan(squad, tmp_path):
    with pytest.raises(ReticentError, match="--wear"):
        build_twins(squad, tmp_path / "out", scan=True, error_rate=0.2)
