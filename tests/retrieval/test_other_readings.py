"""`find` and `search` match a disputed word in either reading."""

import pytest

from reticent import Archive, Document, Settings
from reticent.cli.display import show_mentions
from reticent.records.documents import Dispute

SETTINGS = Settings().changed({"retrieval.dense": False, "retrieval.rerank": 0})
TEXT = "The brig Qzxmu, Captain Orkwald Penhallow, left Ver-\nsailles with 112 tons ofsalt on board."
READINGS = {"Qzxmu": "Alma", "Orkwald": "Tobias", "Penhallow": "Pxnhxllxw", "Ver": "Mar", "112": "712"}
FILLER = "Rain fell all week, and the river rose. "


def disputed(before=""):
    text, readings = before + TEXT, READINGS | {"ofsalt": "of salt", "board": ""}
    disputes = (Dispute(at := text.index(word), at + len(word), other) for word, other in readings.items())
    return Document("brig", text, "en", disputes=tuple(disputes))


@pytest.fixture
def archive(tmp_path):
    with Archive(tmp_path, SETTINGS, create=True) as archive:
        archive.add([disputed(), Document("other", "The brig Petrel left with coal on board.", "en")])
        yield archive


def found(archive, query):
    result = archive.find(query, exact=True)
    lines = [(one.text, one.other_reading) for mention in result.documents for one in mention.occurrences]
    assert (result.total, result.occurrences) == (bool(lines), len(lines))
    return lines


@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ("Alma", [("Qzxmu", "Alma")]),
        ("Qzxmu", [("Qzxmu", None)]),
        ("alm*", [("Qzxmu", "Alma")]),
        ("712", [("112", "712")]),
        ("salt", [("ofsalt", "of salt")]),
        ("Marsailles", [("Ver-\nsailles", "Mar-\nsailles")]),
        ('"Captain Tobias Penhallow"', [("Captain Orkwald Penhallow", "Captain Tobias Penhallow")]),
        ("Alma NEAR/3 Penhallow", [("Qzxmu", "Alma"), ("Penhallow", None)]),
        ('"Qzxmu Alma"', []),
    ],
)
def test_find_matches_either_reading_and_says_which(archive, query, lines):
    assert found(archive, query) == lines


def test_the_terminal_shows_the_reading_that_matched(archive, capsys):
    show_mentions(archive.find("Alma"))
    assert "“Alma”" in capsys.readouterr().out


def test_search_matches_the_other_reading(archive):
    assert [hit.passage.document for hit in archive.search("Alma").hits] == ["brig"]


@pytest.mark.parametrize("before", ["", FILLER * 2600], ids=["short", "in sections"])
def test_a_rejected_reading_is_no_longer_found(archive, before):
    archive.add([disputed(before)])
    assert found(archive, "Alma") == [("Qzxmu", "Alma")]
    archive.settle("brig", len(before) + TEXT.index("Qzxmu"))
    assert not found(archive, "Alma") and found(archive, "Tobias")
    assert archive.check(repair=False).sound


def test_the_other_reading_of_a_redacted_word_leaves_the_index(archive, empty_cache):
    archive.redact("brig", "Orkwald")
    assert not found(archive, "Tobias")
    assert not any(
        b"tobias" in path.read_bytes().lower() for path in archive.path.rglob("*") if path.is_file()
    )


def test_a_word_that_matches_in_both_readings_counts_under_one_spelling(tmp_path):
    text = "The schooner Marigo!d was lost. The Marigold was old, and the Marigold sank."
    settings = Settings().changed({"retrieval.dense": False})
    with Archive(tmp_path, settings, create=True) as archive:
        archive.add([Document("wreck", text, disputes=(Dispute(13, 21, "Marigold"),))])
        found = archive.find("Marigold")
    assert found.occurrences == sum(one.occurrences for one in found.spellings) == 3
