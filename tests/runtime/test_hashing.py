import pytest

from reticent.runtime.hashing import source_hash


def test_a_source_hash_covers_each_part():
    assert len({source_hash("text"), source_hash("query"), source_hash("text", "query")}) == 3


@pytest.mark.parametrize("part", ["moved", "text/moved.py"])
def test_a_source_hash_of_something_missing_fails(part):
    with pytest.raises(FileNotFoundError, match="moved"):
        source_hash("text", part)
