import os

import pytest

from reticent.runtime.errors import InputError
from reticent.runtime.files import Journal, write_atomically


def test_a_failed_write_leaves_the_old_file_and_names_it(tmp_path, monkeypatch):
    def full(file):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "file", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*file"):
        write_atomically(tmp_path / "file", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_journal_torn_anywhere_keeps_its_whole_lines_and_goes_on(tmp_path):
    path, whole = tmp_path / "journal", b'{"n": 1}\n{"n": 2}\n'
    for length in range(len(whole) + 1):
        path.write_bytes(whole[:length])
        Journal(path).append({"n": "\u2028"})
        assert Journal(path).read() == [*[{"n": 1}, {"n": 2}][: length // 9], {"n": "\u2028"}]


def test_a_damaged_line_is_named(tmp_path):
    (tmp_path / "journal").write_text("{}\n{oops\n")
    with pytest.raises(InputError, match="line 2"):
        Journal(tmp_path / "journal").read()
