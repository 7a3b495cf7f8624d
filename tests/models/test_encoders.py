import numpy as np
import pytest

from reticent import Settings
from reticent.models import cache
from reticent.models.embedder import Embedder
from reticent.models.network import load_network, resolve
from reticent.models.reranker import Reranker
from reticent.runtime.errors import ModelError

QUESTION = "Who built the bridge?"
TEXTS = ["The bridge was built by Konrad Felsenegger.", "Rain.", "Il a plu toute la semaine à Valbrune. " * 9]


def models(**changes):
    return Settings().changed({"models": {"runtime": "int8"} | changes}).models


def test_a_text_scores_the_same_alone_and_in_a_batch():
    embedder, reranker = Embedder(models()), Reranker(models())
    with cache.cold():
        together = embedder.passages(TEXTS), reranker.score(QUESTION, TEXTS)
    with cache.cold():
        assert np.array_equal(together[0], np.vstack([embedder.passages([text]) for text in TEXTS]))
        assert together[1] == [reranker.score(QUESTION, [text])[0] for text in TEXTS]


def test_int8_agrees_with_the_original_models():
    exact = models(runtime="fp32")
    assert (Embedder(models()).passages(TEXTS) * Embedder(exact).passages(TEXTS)).sum(axis=1).min() > 0.97
    assert Reranker(models()).score(QUESTION, TEXTS) == pytest.approx(
        Reranker(exact).score(QUESTION, TEXTS), abs=1.5
    )


def test_the_end_of_an_overlong_text_is_read():
    filler = "It rained on Monday, and the market was dull. " * 60
    scores = Reranker(models()).score(QUESTION, [filler, filler + TEXTS[0]])
    assert scores[1] > scores[0] + 2
    vectors = Embedder(models()).passages([filler, filler + TEXTS[0] * 10])
    assert vectors[0] @ vectors[1] < 0.999


def test_prefixes_go_before_questions_and_passages():
    plain, prefixed = Embedder(models()), Embedder(models(query_prefix="q: ", passage_prefix="p: "))
    assert np.array_equal(prefixed.questions(["x"]), plain.questions(["q: x"]))
    assert np.array_equal(prefixed.passages(["x"]), plain.passages(["p: x"]))
    assert prefixed.identity != plain.identity


def test_a_model_that_cannot_be_loaded_is_named(tmp_path):
    with pytest.raises(ModelError, match=f"{tmp_path.name}.*could not be loaded"):
        Reranker(models(reranker=str(tmp_path), runtime="fp32")).score(QUESTION, TEXTS)


def test_a_model_that_cannot_be_prepared_is_not_tried_for_each_question(tmp_path, monkeypatch):
    tries = []

    def failing(*wanted):
        tries.append(wanted)
        raise ModelError("It is no model.")

    monkeypatch.setattr("reticent.models.network.exported", failing)
    for _ in range(3):
        with pytest.raises(ModelError, match="no model"):
            load_network("relevance", str(tmp_path), "int8")
    assert len(tries) == 1


@pytest.mark.parametrize(
    ("files", "runtime"),
    [
        (["NOTICE", "embedding-1/int8.onnx"], "int8"),
        (["NOTICE", "0123abcd/model.safetensors"], "fp32"),
        (["embedding-1/int8.onnx"], "fp32"),
    ],
)
def test_a_machine_with_a_gpu_runs_what_its_bundle_holds(files, runtime, tmp_path, monkeypatch):
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.setenv("RETICENT_MODELS", str(tmp_path))
    monkeypatch.setattr("shutil.which", lambda name: name)
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    assert resolve.__wrapped__("auto") == runtime
