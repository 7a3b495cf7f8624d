"""With scans and no twins, a second reading shows some of the failures that are the source's."""

import shutil

import pytest

from reticent import Settings, evaluate, plan_evaluation
from reticent.corpora.demo import FOLDER
from reticent.models import tesseract
from reticent.runtime.errors import UsageError

SETTINGS = Settings().changed({"retrieval.dense": False, "retrieval.rerank": 0})
ID = "courier-lighthouse"
ASKED = {
    "mended": ("Who designed the tower?", "Edmund Harrowgate", 180),
    "beyond the reader": ("What does the lamp burn?", "colza oil", 252),
    "right": ("How high does the tower stand?", "112 feet", 210),
}
QUESTIONS = [
    {
        "id": id,
        "question": text,
        "answers": [gold],
        "evidence": [{"document": ID, "start": at, "end": at + len(gold)}],
    }
    for id, (text, gold, at) in ASKED.items()
]


def reader(question, passages):
    known = {"Who": "Edmund\nHarrowgate", "How": "112 feet"}.get(question[:3])
    return known if known and any(known.split()[0] in passage for passage in passages) else None


@pytest.fixture
def scans(tmp_path):
    if not tesseract.is_installed():
        pytest.skip("Tesseract is not installed")
    (folder := tmp_path / "scans").mkdir()
    for suffix in "hocr", "png":
        shutil.copy(FOLDER / "pages" / f"{ID}.{suffix}", folder)
    return folder


def run(scans, **options):
    return evaluate(
        scans, None, QUESTIONS, scans.with_name("run"), settings=SETTINGS, reader=reader, **options
    )


def test_a_failure_that_a_second_reading_cures_is_the_sources_and_no_other_is_decided(scans):
    done = run(scans)
    causes = {case["id"]: case["cause"] for case in done.cases}
    assert causes == {"mended": "source", "beyond the reader": "undetermined", "right": None}
    figures = done.summary["reread"]
    assert [figures[name] for name in ("failures", "source_at_least", "won", "lost")] == [2, 1, 1, 0]
    assert "at least 1 of its 2 failures" in done.finding and "is at least" in done.report.read_text("utf-8")


def test_scans_are_not_read_for_a_dry_run_or_other_arms_or_without_tesseract(scans, monkeypatch):
    monkeypatch.delattr(tesseract, "recognise")
    with_it = plan_evaluation(scans, None, QUESTIONS, settings=SETTINGS)
    assert run(scans, arms=["placebo"]).summary["reread"] is None
    monkeypatch.setattr(tesseract, "is_installed", lambda: False)
    assert plan_evaluation(scans, None, QUESTIONS, settings=SETTINGS)["searches"] < with_it["searches"]
    assert any("Tesseract" in limit for limit in run(scans).summary["limits"])


def test_a_scan_that_cannot_be_read_is_a_warning_and_acquits_nothing(scans):
    (scans / f"{ID}.png").write_bytes((FOLDER / "pages" / f"{ID}.png").read_bytes()[:2000])
    done = run(scans)
    assert done.summary["reread"] is None and any(ID in warning for warning in done.summary["warnings"])


def test_the_arm_needs_page_images(files, tmp_path):
    with pytest.raises(UsageError, match="needs page images"):
        evaluate(*files, tmp_path, arms=["reread"])
