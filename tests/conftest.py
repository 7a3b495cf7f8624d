import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """Tests start from a cold cache of model calls, and share the user's exported models."""
    os.environ["RETICENT_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    for name in ("RETICENT_CHAT_URL", "RETICENT_CHAT_MODEL"):  # A developer's own server is not for tests.
        os.environ.pop(name, None)


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """Erasing empties the cache, so a test that erases has one of its own."""
    monkeypatch.setenv("RETICENT_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("the evaluation data (../shared) is absent")
    return folder


@pytest.fixture(scope="session")
def chromium_path():
    names = "chromium", "chromium-browser", "google-chrome"
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip("Chromium is not on the PATH")


@pytest.fixture(scope="session")
def demo_archive(tmp_path_factory, _own_cache):
    """The folder of an archive of the demo's OCR text. Copy it before writing."""
    from reticent import Archive

    folder = tmp_path_factory.mktemp("demo") / "archive"
    with Archive(folder, create=True) as archive:
        archive.ingest(Path(__file__).parents[1] / "reticent/corpora/demo/ocr.jsonl")
    return folder
