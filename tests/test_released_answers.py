"""A stored calibration counts for as long as the fingerprint stands, so answers may change only with it.

After a deliberate change, raise `ANSWERING_VERSION` and record both: `python -m tests.test_released_answers`.
"""

import json
import tempfile
from pathlib import Path
from unittest import mock

import pytest

from reticent import Archive, Settings
from reticent.corpora import demo

PINNED = Path(__file__).with_name("fixtures") / "answers.json"
DRIFT = 0.15
INT8 = {"models.runtime": "int8"}
SETTINGS = {
    "default": Settings().changed(INT8),
    "baseline": Settings.load("baseline").changed(INT8),
    "chat": Settings().changed(INT8 | {"reading.reader": "chat", "chat.model": "any"}),
    "local": Settings().changed(INT8 | {"reading.reader": "local", "expansion.rewordings": 2}),
}


def fingerprints(folder):
    """Under fixed revisions, since the hub's may move."""
    found = {}
    with mock.patch("reticent.models.revisions.revision", lambda name: f"revision of {name}"):
        for name, settings in SETTINGS.items():
            with Archive(folder, settings, create=True) as archive:
                found[name] = archive.pipeline_fingerprint
    return found


def answers(folder):
    found = {}
    with Archive(folder, SETTINGS["default"]) as archive:
        for question in demo.load().questions:
            answer = archive.ask(question.question)
            best = answer.candidate
            place = best and [best.citations[0].document, best.start, best.end]
            found[question.id] = [answer.reason, place, best and round(best.confidence, 4)]
    return found


def pinned():
    return json.loads(PINNED.read_text(encoding="utf-8"))


def test_the_fingerprints_are_those_recorded(tmp_path):
    assert fingerprints(tmp_path) == pinned()["fingerprints"]


def test_the_answers_on_the_demo_are_those_recorded(demo_archive):
    now, then = answers(demo_archive), pinned()["answers"]
    threshold = SETTINGS["default"].reading.min_confidence
    for id, (reason, place, confidence) in then.items():
        # Processors round int8 products differently, which moves a confidence and may flip a close call.
        assert now[id][2] == pytest.approx(confidence, abs=DRIFT), id
        if confidence >= threshold + DRIFT:
            assert now[id][0] is reason is None, id
            assert now[id][1][0] == place[0] and max(now[id][1][1], place[1]) < min(
                now[id][1][2], place[2]
            ), id
    assert sum(abs(now[id][2] - then[id][2]) for id in then) / len(then) < DRIFT / 5


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        demo.build_archive(Path(scratch), SETTINGS["default"]).close()
        parts = {"fingerprints": fingerprints(scratch), "answers": answers(scratch)}
    tables = (
        f' "{part}": {{\n' + ",\n".join(f'  "{k}": {json.dumps(v)}' for k, v in rows.items()) + "\n }"
        for part, rows in parts.items()
    )
    PINNED.write_text("{\n" + ",\n".join(tables) + "\n}\n", encoding="utf-8")
