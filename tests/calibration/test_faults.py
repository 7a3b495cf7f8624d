import json
import random
import shutil
from dataclasses import replace

import pytest

from reticent import Archive, Document
from tests import faults

SHIPS = "Albatross", "Bittern", "Curlew", "Dunlin", "Egret", "Fulmar", "Gannet", "Heron"


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """An archive, how to calibrate a copy of it, and a copy that was calibrated undisturbed."""
    folder = tmp_path_factory.mktemp("calibrating")
    with Archive(folder / "before", create=True) as archive:
        archive.add(Document(ship, f"The schooner {ship} carried 120 barrels.", "en") for ship in SHIPS)
    rows = (
        {
            "id": ship,
            "question": f"How many barrels did the schooner {ship} carry?",
            "answers": ["120"],
            "evidence": [{"document": ship, "start": 22 + len(ship), "end": 25 + len(ship)}],
        }
        for ship in SHIPS
    )
    (folder / "questions.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    (folder / "quick.toml").write_text('reading.reader = "sentence"\n')
    options = "--questions", folder / "questions.jsonl", "--config", folder / "quick.toml", "--risk", 0.5
    after = shutil.copytree(folder / "before", folder / "after")
    assert faults.run("calibrate", after, *options).returncode == 0
    assert stored(after).questions == len(SHIPS)
    return folder / "before", options, after


def stored(path):
    with Archive(path) as archive:
        assert archive.check(repair=False).sound
        return archive.store.calibration()


def journal(path):
    """Its whole lines, less their times."""
    lines = (path / "calibrating.jsonl").read_bytes().split(b"\n")[:-1]
    return [json.loads(line) | {"seconds": None} for line in lines]


def test_a_killed_calibration_resumes_and_asks_nothing_twice(story, tmp_path):
    before, options, after = story
    path, rng, asked = shutil.copytree(before, tmp_path / "archive"), random.Random(0), 0
    for at in rng.randint(1, 3), rng.randint(1, 3):
        assert faults.run_killed("calibrate", path, *options, at=at)
        asked += at
        assert len(journal(path)) == asked
        assert stored(path) is None
    assert faults.run("calibrate", path, *options).returncode == 0
    assert (stored(path), journal(path)) == (stored(after), journal(after))


def test_a_full_disk_keeps_the_finished_questions_and_the_last_calibration(story, tmp_path):
    before, options, after = story
    path, whole = shutil.copytree(before, tmp_path / "archive"), (after / "calibrating.jsonl").stat().st_size
    # While it is open here, SQLite's shared files exist, and the command gets as far as its own writing.
    with Archive(path) as archive:
        archive.searched()
        archive.store.save_calibration(replace(stored(after), risk=0.9))
        for room, full in (whole // 2, "calibrating.jsonl"), (whole + 100, "archive.sqlite"):
            failed = faults.run_on_full_disk("calibrate", path, *options, room=room)
            assert failed.returncode == 1 and full in failed.stderr and "again" in failed.stderr
            assert journal(path) == journal(after)[: len(journal(path))] != []
            assert archive.store.calibration().risk == 0.9
    assert faults.run("calibrate", path, *options).returncode == 0
    assert (stored(path), journal(path)) == (stored(after), journal(after))
