import base64
import io
import json
import os
import re
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image, ImageFont
from typer.testing import CliRunner

from reticent import Archive, Document, Settings
from reticent.cli.main import build
from reticent.corpora.synthetic.printing import font_file, typeset
from reticent.ingest.delivery import read_documents
from reticent.ingest.rereading import running
from reticent.models import tesseract
from reticent.records.answers import Answer
from reticent.records.documents import ImageService, Page, WordBox
from reticent.runtime.errors import ModelError, UsageError
from reticent.store.export import exported
from reticent.store.intake.origins import Origin
from tests import chat_server, web_server
from tests.ingest.rereading.pages import page

WORDS_ONLY = Settings().changed({"retrieval.dense": False, "ingest.fetch_pause": 0})
TRUE = (
    "The new bridge over the river was opened on Monday by the mayor,\n"
    "who said that the work had been done well and in good time.\n"
    "Edmund Hale, the engineer, was thanked before a large crowd,\n"
    "and the children of the town were given a holiday for the rest of\n"
    "the day. In the evening there was a dinner, at which the health of\n"
    "Edmund Hale was drunk with all the usual honours."
)
OLD = TRUE.replace("bridge", "bridqe").replace("children", "chiidren").replace("of\nEdmund", "of\nEdm^nd")
needs_tesseract = pytest.mark.skipif(not tesseract.is_installed(), reason="Tesseract is not installed")


def truthful(image):
    return TRUE


@pytest.fixture
def archive(tmp_path, empty_cache):
    with Archive(tmp_path / "archive", WORDS_ONLY, create=True) as archive:
        archive.add([page("d", OLD, tmp_path), Document("plain", "A text that has no image.")])
        yield archive


def test_a_rereading_is_a_new_version_that_is_made_once_and_can_be_undone(archive, tmp_path):
    assert archive.reread(engine=truthful, dry_run=True).documents == ["d"]
    assert archive.document("d").version == 1
    report = archive.reread(engine=truthful)
    assert (report.reread, report.changed_words, report.disputed_words, report.without_image) == (1, 3, 3, 1)
    assert (archive.document("d", 1).text, archive.document("d", 2).text) == (OLD, TRUE)
    assert archive.find("bridge", exact=True).total == 1
    again = archive.reread(engine=truthful)
    assert (again.reread, again.unchanged, archive.document("d").version) == (0, 1, 2)
    assert archive.undo_rereading() == ["d"]
    assert (archive.document("d").text, archive.document("d").disputes) == (OLD, ())
    assert archive.add([page("d", OLD, tmp_path)]).unchanged == 1
    assert archive.reread(engine=truthful).reread == 1
    assert archive.check(repair=False).sound


def test_only_a_new_text_takes_the_place_of_a_rereading(archive, tmp_path):
    before = exported(archive.document("d"))
    archive.reread(engine=truthful)
    assert archive.add([page("d", OLD, tmp_path)]).unchanged == 1
    for row in before, exported(archive.document("d")):
        (tmp_path / "export.jsonl").write_text(json.dumps(row))
        assert archive.ingest(tmp_path / "export.jsonl").unchanged == 1
    (moved := tmp_path / "moved").mkdir()
    assert archive.add([page("d", OLD, moved, title="The bridge")]).updated == 1
    document = archive.document("d")
    assert (document.text, document.title, len(document.disputes)) == (TRUE, "The bridge", 3)
    assert document.pages[0].image == str(moved / "d.png")
    assert archive.reread(engine=truthful).unchanged == 1
    archive.add([page("d", newer := OLD.replace("mayor", "mavor"), moved)])
    assert (archive.document("d").text, archive.document("d").disputes) == (newer, ())


def test_a_delivery_with_the_same_text_on_larger_pages_brings_its_own_boxes(archive, tmp_path):
    archive.reread(engine=truthful)
    old = page("d", OLD, tmp_path)
    larger = replace(old.pages[0], width=2 * old.pages[0].width, height=2 * old.pages[0].height)
    words = tuple(WordBox(*word[:2], *(2 * side for side in word[2:6])) for word in old.words)
    archive.add([replace(old, pages=(larger,), words=words)])
    assert archive.reread(engine=truthful).reread == 1
    assert (archive.document("d").text, archive.document("d").words) == (TRUE, words)


def test_a_correction_of_a_changed_word_outlasts_the_undoing(archive):
    archive.reread(engine=truthful)
    archive.correct("d", start := TRUE.index("bridge"), start + 6, "bridle")
    archive.undo_rereading()
    assert archive.document("d").text == OLD.replace("bridqe", "bridle")


def test_a_document_that_is_corrected_while_it_is_read_is_taken_up_again(archive):
    def engine(image):
        archive.store.corrections.make("d", start := OLD.index("mayor"), start + 5, "Mayor", None, "")
        return TRUE

    assert archive.reread(engine=engine).documents == ["d"]
    assert archive.document("d").text == TRUE.replace("mayor", "Mayor")


def test_a_name_over_two_lines_is_found_and_settled_by_its_other_reading(archive, tmp_path):
    first = "The chair was taken by Mr. Quarren-\ndon, who spoke at length."
    archive.add([page("e", first, tmp_path)])
    archive.reread("e", engine=lambda image: first.replace("don,", "dou,"))
    assert archive.find("Quarrendou").total == 1
    archive.settle("e", first.index("Quarren"), other=True)
    assert archive.document("e").text == first.replace("don,", "dou,")


def test_what_staff_corrected_or_confirmed_stays(archive):
    start = OLD.index("bridqe")
    archive.correct("d", start, start + 6, "bridle")
    archive.reread(engine=truthful)
    assert archive.document("d").text == TRUE.replace("bridge", "bridle")
    archive.settle("d", TRUE.index("children"))
    archive.reread(engine=lambda image: TRUE.replace("children", "chickens"))
    assert archive.document("d").text == TRUE.replace("bridge", "bridle")
    assert [one.other for one in archive.document("d").disputes] == ["Edm^nd"]
    archive.undo_rereading("d")
    assert "bridle" in archive.document("d").text
    assert {one.status for one in archive.corrections()} == {"active"}


def test_redacted_words_are_neither_shown_to_the_engine_nor_brought_back(archive):
    start, seen = OLD.index("Edmund Hale"), []
    name, other = (
        next(word for word in archive.document("d").words if word.start == at) for at in (start, 0)
    )
    archive.redact("d", start=start, end=start + 11)
    archive.reread(engine=lambda image: seen.append(image) or TRUE)
    assert [seen[0].getpixel((word.x + 5, word.y - 20)) for word in (name, other)] == [255, 0]
    document = archive.document("d")
    assert document.text == OLD.replace("bridqe", "bridge").replace("chiidren", "children").replace(
        "Edmund Hale", "█" * 11
    )
    assert not any(b"Edmund" in path.read_bytes() for path in archive.path.rglob("*") if path.is_file())


def test_a_redaction_after_a_rereading_takes_both_readings_for_good(archive, tmp_path):
    archive.reread(engine=truthful)
    archive.redact("d", "Edmund Hale")
    assert archive.add([page("d", OLD, tmp_path)]).unchanged == 1
    archive.undo_rereading()
    assert not any(b"Edm" in path.read_bytes() for path in archive.path.rglob("*.sqlite*"))


def test_a_withdrawn_text_stays_hidden_in_a_reread_page_until_it_is_restored(archive):
    archive.add([Document("letter", letter := OLD[OLD.index("Edmund") : OLD.index(" In the")])])
    archive.withdraw("letter", copies=True)
    archive.reread(engine=truthful)
    document = archive.document("d")
    assert "bridge" in document.text and "engineer" not in document.text
    assert [one.other for one in document.disputes] == ["bridqe", "Edm^nd"]
    with pytest.raises(UsageError, match="withdrawn"):
        archive.reread("letter", engine=truthful)
    archive.restore("letter")
    assert letter in archive.document("d").text


@pytest.mark.parametrize("remove", [Archive.withdraw, Archive.delete])
def test_a_removed_text_that_only_a_rereading_recognises_leaves_every_version(archive, tmp_path, remove):
    letter = TRUE[TRUE.index("Edmund") : TRUE.index(" In the")]
    garbled = re.sub(r"(?<=\w)[aeor]", "l", letter)
    archive.delete("d")
    archive.restore("d")
    archive.add([Document("letter", letter), page("e", TRUE.replace(letter, garbled), tmp_path)])
    assert remove(archive, "letter", copies=True) == []
    assert archive.reread(engine=truthful).reread == 1
    archive.undo_rereading()
    for document in (archive.document("e", version) for version in (1, 2, 3)):
        shown = json.dumps(exported(document))
        assert "bridge" in shown and not re.search("h[ol]liday|hllidly|thanked|thlnkld", shown)
    assert archive.find("thlnkld", exact=True).total == 0 and archive.check(repair=False).problems == ()


def test_a_failure_costs_one_document_and_a_second_run_does_only_the_rest(archive, tmp_path):
    archive.add([page("e", "Tbe harbour is closed.", tmp_path), page("lost", "The image is gone.")])

    def choosy(image):
        if not (tmp_path / "mended").exists() and image.height < 50:
            raise RuntimeError("out of memory")
        return TRUE if image.height > 50 else "The harbour is closed."

    report = archive.reread(engine=choosy)
    assert report.documents == ["d"]
    assert "out of memory" in dict(report.failed)["e"] and "none.png" in dict(report.failed)["lost"]
    (tmp_path / "mended").touch()
    assert archive.reread(["d", "e"], engine=choosy).documents == ["e"]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_killed_run_keeps_what_it_stored_and_the_next_does_the_rest(archive, tmp_path):
    archive.add([page("e", "Tbe harbour is closed.", tmp_path)])
    (tmp_path / "mine.py").write_text(
        "import os, time\n"
        "def read(image):\n"
        f"    if image.height > 50: return {TRUE!r}\n"
        "    time.sleep(float(os.environ.get('ENGINE_SLEEPS', 0)))\n"
        "    return 'The harbour is closed.'\n"
    )
    (tmp_path / "words.toml").write_text("[retrieval]\ndense = false\n")
    options = ["--engine", engine := f"{tmp_path}/mine.py:read", "--config", tmp_path / "words.toml"]
    command = [sys.executable, "-m", "reticent", "reread", archive.path, *options]
    with subprocess.Popen(command, env=os.environ | {"ENGINE_SLEEPS": "600"}) as run:
        try:
            wait_for(lambda: archive.document("d").version == 2 or run.poll() is not None)
        finally:
            run.kill()
    assert run.returncode == -9 and archive.document("e").version == 1
    report = archive.reread(engine=engine)
    assert (report.documents, report.unchanged) == (["e"], 1)
    assert archive.find("bridge", exact=True).total == 1 and archive.check(repair=False).sound


def test_a_deletion_waits_for_one_page_and_the_run_goes_on_without_its_document(
    archive, tmp_path, monkeypatch
):
    monkeypatch.setattr(running, "core_count", lambda: 1)
    book, cut = (
        page("book", TRUE.replace("rid", "rld").replace("ild", "lld"), tmp_path),
        TRUE.index("and the chil"),
    )
    leaves = replace(book.pages[0], end=cut - 1), replace(book.pages[0], number=2, start=cut)
    archive.add([replace(book, pages=leaves), page("secret", "Tbe harbour is closed.", tmp_path)])
    deleting, seen = threading.Thread(target=archive.delete, args=["secret"]), []

    def engine(image):
        seen.append(archive.document("secret") is not None)
        if len(seen) > 1:
            return TRUE[cut:]
        deleting.start()
        wait_for(lambda: archive.store.is_awaited)
        return TRUE[:cut]

    report = archive.reread(["book", "secret"], engine=engine)
    deleting.join()
    assert (report.documents, report.failed, seen) == (["book"], [], [True, False])
    assert archive.document("book").text == TRUE


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (Path.unlink, "cannot be read as an image"),
        (lambda path: path.write_bytes(path.read_bytes()[:100]), "cannot be read as an image"),
        (lambda path: Image.new("L", (500, 500)).save(path), "another shape than its page"),
    ],
)
def test_a_broken_image_is_named_and_uses_none_of_the_budget(archive, tmp_path, spoil, reason):
    archive.add([page("worst", "Tbe h^rbour wa8 cl0sed tc aIl shlps.", tmp_path)])
    spoil(tmp_path / "worst.png")
    report = archive.reread(engine=truthful, pages=1)
    assert report.documents == ["d"]
    assert re.search(f"worst.png .*{reason}", dict(report.failed)["worst"])


def test_a_budget_takes_the_worst_first_or_what_is_behind_refusals(archive, tmp_path, monkeypatch):
    archive.add(
        [
            page("worst", "Tbe h^rbour wa8 cl0sed tc aIl shlps.", tmp_path),
            page("fair", "The mill is sold.", tmp_path),
        ]
    )
    report = archive.reread(engine=truthful, pages=2, dry_run=True)
    assert (report.documents, report.left) == (["worst", "d"], 1)
    assert archive.reread(engine=truthful, minutes=1e-9).left == 3

    def ask(question):
        nearest = archive.index.passages(archive.index.passages_of([question])[question])
        return Answer(
            question, "refused" if question != "d" else "error", nearest=tuple(nearest), message="No model."
        )

    monkeypatch.setattr(archive, "ask", ask)
    archive.store.add_label({"question": "worst"})
    assert archive.reread(engine=truthful, questions=["fair"], dry_run=True).documents == ["fair"]
    assert archive.reread(engine=truthful, refused=True, dry_run=True).documents == ["worst"]
    with pytest.raises(ModelError, match="No model"):
        archive.reread(engine=truthful, questions=["d"])


def test_a_vision_model_is_sent_the_image_alone_and_cannot_invent(archive):
    reply = chat_server.completion(TRUE.replace("mayor", "major").replace("large crowd", "great many people"))
    with chat_server.serving(reply) as server:
        archive.settings = WORDS_ONLY.changed({"chat": {"url": server.url, "model": "eyes"}})
        for _ in range(2):
            assert archive.reread(engine="chat").reread == 1
            assert archive.document("d").text == TRUE
            archive.undo_rereading()
    ((message,),) = (request["messages"] for request in server.requests)
    words, picture = message["content"]
    assert words["type"] == "text" and "bridqe" not in words["text"]
    kind, _, encoded = picture["image_url"]["url"].partition(",")
    assert (picture["type"], kind) == ("image_url", "data:image/png;base64")
    assert Image.open(io.BytesIO(base64.b64decode(encoded))).height > 100


def test_the_command_puts_no_question_to_the_vision_model(archive, tmp_path, monkeypatch):
    readers = []

    def ask(self, question):
        readers.append(self.settings.reading.reader)
        return Answer(question, "refused")

    monkeypatch.setattr(Archive, "ask", ask)
    (tmp_path / "asked.jsonl").write_text(json.dumps({"id": "q", "question": "Who spoke?"}))
    with chat_server.serving(chat_server.completion(TRUE)) as server:
        options = ["--url", server.url, "--model", "eyes", "--questions", str(tmp_path / "asked.jsonl")]
        assert CliRunner().invoke(build(), ["reread", str(archive.path), *options]).exit_code == 0
    assert readers == [Settings().reading.reader]


def test_a_remote_image_is_fetched_only_from_a_host_that_is_allowed(archive, tmp_path):
    local = archive.document("d")
    doubled = Image.open(local.pages[0].image).resize((2000, 2 * int(local.pages[0].height)))
    doubled.save(encoded := io.BytesIO(), "JPEG")
    with web_server.serving({"/iiif/1/full/max/0/default.jpg": encoded.getvalue()}) as server:
        remote = replace(local.pages[0], image=f"{server.url}/iiif/1", service=ImageService(3))
        archive.add([replace(local, pages=(remote,))])
        assert "ingest.hosts" in archive.reread(engine=truthful).failed[0].reason and not server.asked
        archive.settings = WORDS_ONLY.changed({"ingest.hosts": ["127.0.0.1"]})
        assert archive.reread(engine=lambda image: TRUE if image.width > 1200 else "").changed_words == 3
        archive.settings = WORDS_ONLY
        archive.store.origins.put("d", Origin.of("d", f"{server.url}/manifest/manifest.json"))
        assert archive.reread(engine=truthful).documents == ["d"]


def test_the_command_takes_a_function_from_a_file(archive, tmp_path):
    (tmp_path / "mine.py").write_text(f"def read(image):\n    return {TRUE!r}\n")
    (tmp_path / "words.toml").write_text("[retrieval]\ndense = false\n")
    options = ["--engine", f"{tmp_path}/mine.py:read", "--config", str(tmp_path / "words.toml"), "--json"]
    printed = json.loads(CliRunner().invoke(build(), ["reread", str(archive.path), *options]).stdout)
    assert printed.items() >= {"reread": 1, "changed_words": 3, "disputed_words": 3, "failed": []}.items()


def test_a_cluster_reads_as_this_machine_does(archive, tmp_path):
    distributed = pytest.importorskip("distributed")
    (tmp_path / "mine.py").write_text(f"def read(image):\n    return {TRUE!r}\n")
    with distributed.LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        archive.reread(engine=f"{tmp_path}/mine.py:read", scheduler=cluster.scheduler_address)
    assert archive.document("d").text == TRUE


@needs_tesseract
@pytest.mark.parametrize("boxed", [True, False])
def test_tesseract_mends_a_typeset_page(archive, tmp_path, boxed):
    old = "The bridqe was opened on Monday by the mayor,\nand tbe children were given a holiday."
    font = ImageFont.truetype(font_file(frozenset("a")), 26)
    image, corners = typeset([line.split() for line in TRUE_LINES], font)
    image.save(tmp_path / "t.png")
    places = zip(page("t", old).words, corners, strict=True)
    words = tuple(WordBox(*word[:2], x, y, right - x, bottom - y) for word, (x, y, right, bottom) in places)
    pages = (Page(1, 0, len(old), *image.size, image=str(tmp_path / "t.png")),)
    archive.add([Document("t", old, "en", pages=pages, words=words if boxed else ())])
    assert archive.reread("t").changed_words == 2
    assert archive.document("t").text.splitlines() == TRUE_LINES


@needs_tesseract
def test_a_language_that_tesseract_cannot_have_fails_its_document_alone(archive, tmp_path):
    archive.add([replace(page("x", "Tbe harbour is closed.", tmp_path), language="xq")])
    assert 'lacks the language "xq"' in archive.reread("x").failed[0].reason


TRUE_LINES = ["The bridge was opened on Monday by the mayor,", "and the children were given a holiday."]


@needs_tesseract
def test_black_letter_is_recognised_unasked_and_a_missing_model_names_its_package(
    archive, shared, monkeypatch
):
    (whole,) = read_documents(shared / "data/scans/ocr/nzz_18460110_0_0_a1_p1_1.xml", WORDS_ONLY.ingest)
    start, end = whole.text.index("Zürich. Uster."), whole.text.index("hat diese Gesillschaft") + 40
    archive.add([replace(whole, id="nzz", pages=(replace(whole.pages[0], start=start, end=end),))])
    with monkeypatch.context() as patched:
        patched.setattr(tesseract, "installed_models", lambda: ["deu", "eng"])
        assert "tesseract-ocr-script-frak" in archive.reread("nzz").failed[0].reason
        with pytest.raises(ModelError, match="tesseract-ocr-chi-sim"):
            archive.reread("nzz", languages="deu+chi_sim")
    if tesseract.BLACK_LETTER not in tesseract.installed_models():
        pytest.skip("Tesseract lacks its model for black letter")
    archive.reread("nzz")
    assert "und zur Linderung" not in whole.text
    assert "und zur Linderung" in archive.document("nzz").text
