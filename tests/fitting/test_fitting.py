import json
import logging
import shutil

import numpy as np
import pytest

import reticent
from reticent import Archive, Settings
from reticent.corpora.demo import FOLDER
from reticent.fitting import fit as fitting
from reticent.fitting.regression import Choice, fit_choice
from reticent.records.calibration import Calibration
from reticent.runtime.errors import InputError, UsageError
from reticent.settings.fitted import profile_of
from tests import faults

OTHER = {"models.reranker": "cross-encoder/ms-marco-MiniLM-L6-v2", "models.runtime": "fp32"}
QUESTION = "Who designed the lighthouse?"


def test_known_weights_are_recovered():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(8000, 4, 2))
    scores = rows @ [2, -1]
    chosen = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    choices = [
        Choice({"a": row[:, 0], "b": row[:, 1]}, np.arange(4) == at, 1)
        for row, at in zip(rows, chosen, strict=True)
    ]
    assert fit_choice(choices, 0.01, {}) == pytest.approx({"a": 2, "b": -1}, abs=0.2)
    assert fit_choice(choices, 0.01, {"b": 1})["b"] == 0
    assert fit_choice(choices, 0.01, {}, {"a": 1.5})["a"] == 1.5
    right = scores[:, 0] + 0.5 + rng.logistic(size=len(scores)) > 0
    alone = [
        Choice.or_none([{"a": a, "b": b}], [ok], 1) for (a, b), ok in zip(rows[:, 0], right, strict=True)
    ]
    assert fit_choice(alone, 0.01, {}) == pytest.approx({"a": 2, "b": -1, "constant": 0.5}, abs=0.2)


def test_an_earlier_releases_profile_keeps_its_search_weights_and_says_to_fit_again(tmp_path, caplog):
    weights = {"rerank": {"fused": 1, "relevance": 2}, "confidence": {"before_item": 9}, "choice": {"hit": 1}}
    old = {
        "format": 1,
        "settings": {"reading.thorough": False, "reading.span_models": {}},
        "weights": weights,
    }
    (tmp_path / "old.json").write_text(json.dumps(old))
    profile = profile_of(Settings.load(tmp_path / "old.json"))
    assert profile.weights == profile_of(Settings()).weights | {"rerank": weights["rerank"]}
    assert "Run `reticent fit` again" in caplog.text


def test_a_profile_is_fitted_to_another_reranker_and_serves_no_other(demo_archive, tmp_path, monkeypatch):
    rows = [
        json.loads(line) | {"split": None}
        for line in (FOLDER / "questions.jsonl").read_text("utf-8").splitlines()
    ]
    (questions := tmp_path / "q.jsonl").write_text("\n".join(map(json.dumps, rows[::2])))
    files = FOLDER / "ocr.jsonl", FOLDER / "clean.jsonl", questions, tmp_path / "profile.json"
    with pytest.raises(InputError, match="Give 50 at least"):
        reticent.fit(*files)
    monkeypatch.setattr(fitting, "_FEWEST", 10)
    monkeypatch.setattr(fitting, "_FEWEST_OF_EACH", 3)
    assert reticent.fit(*files, settings=Settings().changed(OTHER))["steps"][-1] == "confidence"
    settings = Settings.load(files[-1])
    assert settings.models.reranker == OTHER["models.reranker"]
    folder = shutil.copytree(demo_archive, tmp_path / "archive")
    with Archive(folder, settings) as fitted, Archive(folder, Settings().changed(OTHER)) as unfitted:
        assert "Harrowgate" in fitted.ask(QUESTION, min_confidence=0).answer
        assert fitted.pipeline_fingerprint != unfitted.pipeline_fingerprint
        with pytest.raises(InputError, match="did not fit the confidence"):
            reticent.calibrate(fitted, questions, risk=0.5)
    changed = settings.changed({"models.reranker": Settings().models.reranker})
    with Archive(folder, changed) as archive, pytest.raises(UsageError, match="was fitted with models"):
        archive.ask(QUESTION)


def test_the_built_in_weights_serve_another_model_and_say_so(demo_archive, caplog):
    settings = Settings().changed(
        {"reading.span_models": {"any": "distilbert/distilbert-base-cased-distilled-squad"}}
    )
    with caplog.at_level(logging.WARNING), Archive(demo_archive, settings) as archive:
        assert "Harrowgate" in archive.ask(QUESTION, min_confidence=0).answer
    assert caplog.text.count("Run `reticent fit`") == 1


@pytest.mark.parametrize("content", ["", "{}", '{"format": 3, "settings": {}, "weights": {}}'])
def test_a_file_that_is_no_profile_is_named(tmp_path, content):
    (tmp_path / "p.json").write_text(content)
    with pytest.raises(UsageError, match=r"p\.json is not a profile"):
        Settings.load(tmp_path / "p.json")


def test_an_earlier_releases_calibration_opens_and_says_how_to_renew_it(demo_archive, tmp_path):
    with Archive(shutil.copytree(demo_archive, tmp_path / "archive")) as archive:
        record = {
            "threshold": 0.1,
            "risk": 0.2,
            "confidence": 0.9,
            "questions": 90,
            "answered": 40,
            "wrong": 2,
        }
        archive.store.save_calibration(Calibration.from_json(record | {"pipeline": "earlier", "format": 1}))
        assert not archive.ask(QUESTION).calibrated
    said = faults.run("status", archive.path).stdout
    assert said.count("has lapsed") == 1 and f"reticent calibrate {archive.path} --risk 0.2" in said
