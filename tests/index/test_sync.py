import json
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from reticent import Archive, Document, Settings
from reticent.index import indexer, recipes
from reticent.models.embedder import load_embedder
from reticent.store.intake import batches as intake
from reticent.text.terms import grams
from tests.faults import run

MILL = Document("mill", "The old mill at Saltmere burned down on Friday night.", "en", "1887")
FAIR = Document("fair", "Der Jahrmarkt wurde wegen des starken Regens auf den Herbst verschoben.")


@pytest.fixture
def archive(tmp_path):
    with Archive(tmp_path / "archive", create=True) as archive:
        archive.add([MILL, FAIR])
        yield archive


def found(archive, text):
    index = archive.index
    ranking = index.lexical(dict.fromkeys(grams(text), 1.0), 10)
    return [passage.document for passage in index.passages(id for id, _ in ranking)]


def test_a_missing_language_is_detected(archive):
    assert [document.language for document in archive.documents()] == ["en", "de"]


def test_only_what_changed_is_cut_and_embedded_again(archive, monkeypatch):
    seen, embed = [], indexer.embed
    monkeypatch.setattr(
        indexer, "embed", lambda settings, texts: seen.extend(texts) or embed(settings, texts)
    )
    report = archive.add(
        [FAIR, Document("mill", "The mill was rebuilt.", "en"), Document("new", "Zeppelin", "en")]
    )
    assert (report.added, report.updated, report.unchanged) == (1, 1, 1)
    assert seen == ["The mill was rebuilt.", "Zeppelin"]
    assert (found(archive, "Friday"), archive.index.word_frequency("friday")) == ([], 0)


def test_two_texts_with_one_id_fail_and_the_rest_loads(archive):
    report = archive.add(
        [Document("a", "one"), Document("a", "two"), Document("a", "one"), Document("b", "")]
    )
    assert report.added == 2 and archive.document("a").text == "one"
    (failure,) = report.failed
    assert "document 2" in failure.reason and "document 1" in failure.reason


def test_an_empty_archive_can_be_searched_and_checked(tmp_path):
    with Archive(tmp_path, create=True) as archive:
        assert (
            found(archive, "mill")
            == archive.index.dense(np.ones(384), 5)
            == archive.index.words(["a"], 5)
            == []
        )
        assert archive.check().problems == ()


def test_a_correction_is_searched_at_once(archive):
    archive.correct("mill", 4, 7, "Quixotic")
    assert found(archive, "Quixotic") == ["mill"] and archive.searched().unembedded == 0
    archive.revert(archive.corrections()[0].id)
    assert found(archive, "Quixotic") == []


def test_a_withdrawal_elsewhere_shows_at_once_and_outlasts_an_ingest(archive):
    assert found(archive, "Saltmere") == ["mill"]
    with Archive(archive.path) as staff:
        staff.withdraw("mill")
    assert found(archive, "Saltmere") == archive.index.similar_words("saltmere", 1) == []
    archive.add([Document("mill", MILL.text + " Nobody was hurt.", "en")])
    assert found(archive, "Saltmere") == [] and archive.withdrawn() == ["mill"]
    assert archive.document("mill") is archive.document("mill", 1) is None
    assert [json.loads(line)["id"] for line in run("export", archive.path).stdout.splitlines()] == ["fair"]
    archive.restore("mill")
    assert found(archive, "Nobody") == ["mill"]


def test_another_embedder_gets_an_index_of_its_own(archive, caplog):
    before = archive.index.vectors([0])
    other = Settings().changed({"models.passage_prefix": "passage: "})
    with caplog.at_level("INFO"), Archive(archive.path, other) as changed:
        assert (changed.index.vectors([0]) == load_embedder(other.models).passages([MILL.text])).all()
        assert not np.allclose(changed.index.vectors([0]), before)
    assert "no index for this embedder" in caplog.text
    assert (archive.index.vectors([0]) == before).all()


def test_new_weights_under_the_same_name_are_noticed(archive, monkeypatch):
    before = recipes.recipe_for(archive.path, archive.settings).folder
    monkeypatch.setattr("reticent.models.network.revision", lambda name: "retrained")
    monkeypatch.setattr(recipes, "load_embedder", load_embedder.__wrapped__)
    assert recipes.recipe_for(archive.path, archive.settings).folder != before


def test_text_is_searchable_while_embeddings_follow_and_the_archive_says_so(archive, monkeypatch, caplog):
    embedding, go_on, embed = threading.Event(), threading.Event(), indexer.embed

    def slow(settings, texts):
        embedding.set()
        assert go_on.wait(120)
        return embed(settings, texts)

    monkeypatch.setattr(indexer, "embed", slow)
    with ThreadPoolExecutor(1) as pool, Archive(archive.path) as reader:
        ingest = pool.submit(archive.add, [Document("new", "A zeppelin landed.", "en")])
        try:
            assert embedding.wait(120)
            assert found(reader, "zeppelin") == ["new"]
            assert reader.searched().unembedded == 1 and "by their words alone" in caplog.text
            reader.withdraw("mill")
            assert found(reader, "Saltmere") == []
        finally:
            go_on.set()
        ingest.result()
        assert reader.searched().unembedded == 0


def test_a_delivery_is_indexed_as_it_streams(archive, monkeypatch):
    monkeypatch.setattr(intake, "BATCH_DOCUMENTS", 5)
    sizes = []

    def documents():
        for number in range(12):
            sizes.append(archive.statistics().documents)
            yield Document(f"d{number}", "Late news.", "en")

    archive.add(documents())
    assert sizes == [2] * 5 + [7] * 5 + [12] * 2


def test_readers_meet_no_error_while_documents_change(archive):
    def read():
        with Archive(archive.path) as reader:
            while not over.is_set():
                assert found(reader, "Saltmere") == ["mill"]

    over = threading.Event()
    with ThreadPoolExecutor(2) as pool:
        readers = [pool.submit(read) for _ in range(2)]
        try:
            for number in range(8):
                archive.add([Document("mill", f"{MILL.text} {number}", "en")])
        finally:
            over.set()
    for reader in readers:
        reader.result()
