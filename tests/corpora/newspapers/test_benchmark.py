import json
import re
import shutil

import pytest

from reticent import ReticentError, build_corpus
from reticent.corpora.giveaways import giveaway_warning
from reticent.corpora.layouts.question_files import load_questions
from reticent.corpora.newspapers.downloads import FOLDER
from tests.web_server import Reply, serving

FILES = "ocr", "clean", "questions", "natural", "wrong-name", "neighbours"
TABLE = "/llms_post-ocr_correction/data/test.csv"


@pytest.fixture
def sources(shared, tmp_path, monkeypatch):
    monkeypatch.setenv("RETICENT_CACHE", str(tmp_path / "cache"))
    folder = shared / "data/sources"
    return {f"/{path.relative_to(folder)}": path.read_bytes() for path in folder.rglob("*.*")}


def test_the_corpus_is_the_evaluation_data(shared, tmp_path):
    """Byte for byte, except that BLN600's source files have plain quotes, dashes and spaces."""

    def rows(folder, name):
        lines = (folder / f"{name}.jsonl").read_text("utf-8").split("\n")
        plain = str.maketrans({"’": "'", "‘": "'", "“": '\\"', "”": '\\"', "—": "-"})
        # A space less moves an offset. The answers, which are read from there, show that it is right.
        moved = r'(?<= ) |"start": \d+, "end": \d+'
        return [re.sub(moved, "", line.translate(plain)) if '"bln600_' in line else line for line in lines]

    built = build_corpus("newspapers", tmp_path, source=shared / "data/sources")
    assert built.documents == 4392 and "CC BY-NC" in built.licences
    for name in FILES:
        ours, theirs = rows(tmp_path, name), rows(shared / "data/newspapers", name)
        assert [one[:300] for one, other in zip(ours, theirs, strict=True) if one != other][:3] == [], name


@pytest.mark.parametrize("fault", ["cut", "corrupt"])
def test_a_bad_download_builds_nothing_and_the_next_run_fetches_only_the_rest(sources, tmp_path, fault):
    whole = sources[TABLE]
    bad = Reply(whole[:500], length=len(whole)) if fault == "cut" else whole[:-1] + b"!"
    with serving(sources | {TABLE: bad}) as server:
        with pytest.raises(ReticentError, match=r"test\.csv.*(whole|cut short)"):
            build_corpus("newspapers", tmp_path / "out", source=server.url)
        assert not (tmp_path / "out").exists()
        server.pages[TABLE] = whole
        server.asked.clear()
        assert build_corpus("newspapers", tmp_path / "out", source=server.url).documents == 4392
        assert [path.rpartition("/")[2] for path in server.asked] == ["test.csv", "train.csv"]


def test_a_changed_copy_is_refused_and_no_file_is_overwritten(shared, tmp_path):
    copy = shutil.copytree(shared / "data/sources", tmp_path / "copy", copy_function=shutil.copyfile)
    (tmp_path / "ocr.jsonl").write_text("my only copy")
    with pytest.raises(ReticentError, match="would be overwritten"):
        build_corpus("newspapers", tmp_path, source=copy)
    (copy / TABLE[1:]).write_text("other")
    with pytest.raises(ReticentError, match="SHA-256"):
        build_corpus("newspapers", tmp_path / "out", source=copy)


def test_the_package_holds_answers_as_offsets_alone():
    rows = [json.loads(line) for path in FOLDER.glob("*.jsonl") for line in path.read_bytes().splitlines()]
    assert len(rows) == 1597 + 640 + 150 + 104 and not any("answers" in row for row in rows)


def test_giveaways_are_found_in_the_set_that_has_them():
    assert '"why' in giveaway_warning(load_questions(FOLDER / "questions.jsonl"))
    assert giveaway_warning(load_questions(FOLDER / "natural.jsonl")) is None
