import json

import pytest

from reticent import ReticentError, evaluate
from reticent.eval.judging.inventions import invented

NAMES = "Abbot", "Baird", "Crane", "Drury", "Eames", "Frost", "Gould", "Hurst"


def system(documents):
    """Answers with the last word of the document that begins with the question."""
    texts = [document["text"] for document in documents]
    return lambda question: next((text.split()[-1] for text in texts if text.startswith(question)), None)


@pytest.fixture
def run(tmp_path):
    def written(name, rows):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    def texts(name, *answers):
        rows = (
            {"id": f"d{at}", "text": f"Ship {at} was commanded by {one}"} for at, one in enumerate(answers)
        )
        return written(name, rows)

    asked = [
        {"question": f"Ship {at}", "answer": name, "document": f"d{at}"} for at, name in enumerate(NAMES)
    ]
    data = (
        texts("ocr.jsonl", *["%%%%%"] * 6, *NAMES[6:]),
        texts("clean.jsonl", *NAMES),
        written("q.jsonl", asked),
    )
    return lambda *corrected: evaluate(
        *data,
        tmp_path / "run",
        system=system,
        arms=["clean"],
        corrected=[texts(f"corrected{at}.jsonl", *answers) for at, answers in enumerate(corrected)],
    )


def test_each_corrected_text_has_its_share_of_the_cost_and_its_inventions(run):
    result = run([*NAMES[:4], "%%%%%", "%%%%%", "Wellington", "Hurst"], NAMES[:2])
    first, second = result.summary["corrected"].values()
    assert list(result.summary["arms"]) == ["ocr", "clean", "corrected", "corrected_2"]
    assert first["yield"]["won_back"]["value"] == pytest.approx((4 - 1) / 6)
    assert first["made_wrong"] == ["7"]
    assert first["invented_answers"] == [{"id": "7", "outcome": "wrong", "words": ["Wellington"]}]
    assert first["names"] == {"repaired": 4, "invented": 1}
    assert (second["questions"], second["yield"]["won_back"]["value"]) == (2, 1)
    assert "Does correcting pay?" in result.report.read_text("utf-8") and "0.50" in result.latex("corrected")


def test_a_changed_text_is_asked_again_in_the_same_folder(run):
    run()
    assert run(["%%%%%"]).summary["corrected"]["corrected"]["yield"]["gain"]["value"] == 0
    assert run(["Abbot"]).summary["corrected"]["corrected"]["yield"]["gain"]["value"] == 1


def test_a_text_of_other_documents_is_refused(files, tmp_path):
    (tmp_path / "other.jsonl").write_text('{"id": "stranger", "text": "A text."}')
    with pytest.raises(ReticentError, match="belongs to an OCR document"):
        evaluate(*files, tmp_path / "run", corrected=tmp_path / "other.jsonl")


def test_joining_a_split_word_invents_nothing():
    assert invented("Versailles, 12 May 1850, Smith", "Ver sailles, 12s May 185O", "Versailles 1856") == [
        "1850",
        "Smith",
    ]
