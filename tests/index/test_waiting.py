"""An ingest says that it waits only if another process makes it wait."""

import logging
import threading

import numpy as np
import pytest
from filelock import FileLock

from reticent import Archive, Document, Settings
from reticent.index import indexer
from reticent.runtime import locks

MILL = Document("mill", "The mill at Saltmere burned down on Friday.", "en")


@pytest.fixture(autouse=True)
def _impatient(monkeypatch, caplog):
    monkeypatch.setattr(locks, "_SILENT_SECONDS", 0)
    caplog.set_level(logging.INFO)


def test_a_lone_ingest_does_not_say_that_it_waits(tmp_path, monkeypatch, caplog):
    publish, embedded = indexer.publish, threading.Event()

    def embed(settings, texts):
        embedded.set()
        return np.ones((len(texts), 8), np.float32)

    def slowly(*given, **options):
        """Keeps the index's lock until the ingest's own embedding wants it."""
        publish(*given, **options)
        if given[1].mark("published").passages:
            assert embedded.wait(60)
            threading.Event().wait(0.05)

    monkeypatch.setattr(indexer, "embed", embed)
    monkeypatch.setattr(indexer, "publish", slowly)
    with Archive(tmp_path, create=True) as archive:
        assert archive.add([MILL]).added == 1
    assert embedded.is_set() and "Waiting" not in caplog.text


def test_an_ingest_says_that_it_waits_for_another(tmp_path, monkeypatch):
    said = []
    with Archive(tmp_path, Settings().changed({"retrieval.dense": False}), create=True) as archive:
        (other := FileLock(tmp_path / "ingest.lock")).acquire()
        monkeypatch.setattr(
            locks._log, "info", lambda text, holder: (said.append(text % holder), other.release())
        )
        assert archive.add([MILL]).added == 1
    assert said == ["Waiting for another ingest into this archive to finish."]
