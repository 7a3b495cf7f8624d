import re
from pathlib import Path

import pytest

from reticent import Settings
from reticent.runtime.errors import UsageError


def test_a_file_starts_from_its_preset(tmp_path):
    (tmp_path / "own.toml").write_text('preset = "baseline"\n[retrieval]\ndepth = 7\n')
    settings = Settings.load(tmp_path / "own.toml")
    assert (settings.retrieval.depth, settings.retrieval.lexical) == (7, "words")


@pytest.mark.parametrize("text", ["[retrieval]\ndeph = 7", "depth = 7", "[reading]\ndepth = 7"])
def test_an_unknown_key_suggests_the_nearest(tmp_path, text):
    (tmp_path / "own.toml").write_text(text)
    with pytest.raises(UsageError, match=r'own\.toml.*Did you mean "retrieval\.depth"'):
        Settings.load(tmp_path / "own.toml")


def test_an_impossible_value_is_named():
    with pytest.raises(UsageError, match=r"retrieval\.depth = 0"):
        Settings().changed({"retrieval.depth": 0})


def test_a_fingerprint_follows_only_what_it_names():
    changed = Settings().changed({"retrieval.depth": 7})
    assert changed.fingerprint("models") == Settings().fingerprint("models")
    assert changed.fingerprint("retrieval") != Settings().fingerprint("retrieval")


def test_the_docs_describe_every_setting():
    docs = " ".join(page.read_text("utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md"))
    missing = [
        f"{section}.{name}"
        for section, table in Settings()
        for name, _ in table
        if not re.search(rf"`({section}\.)?{name}\b", docs)
    ]
    assert not missing
