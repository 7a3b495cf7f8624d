import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from reticent import Archive, Document
from reticent.index.indexer import Indexer
from reticent.runtime.errors import ArchiveError
from reticent.text.terms import grams
from tests.faults import run

DOCUMENTS = [Document(f"d{n}", f"The {n} bells of Saltmere rang at noon.", "en") for n in range(80)]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    with Archive(tmp_path_factory.mktemp("sound"), create=True) as archive:
        archive.add(DOCUMENTS)
        Indexer(archive.store, archive.settings).vectors.compress(0, 64)
        return archive.path, findings(archive)


@pytest.fixture
def path(sound, tmp_path):
    return shutil.copytree(sound[0], tmp_path / "archive")


def findings(archive):
    index, terms = archive.index, dict.fromkeys(grams("17 bells"), 1.0)
    vectors = index.vectors(range(len(DOCUMENTS)))
    rankings = index.lexical(terms, 3), index.stories(terms, 3), index.dense(vectors[3], 3)
    return rankings, index.similar_words("bell", 1), vectors.tobytes(), index.passages([17])


def flip(file):
    content = bytearray(file.read_bytes())
    content[len(content) // 3] ^= 0xFF
    file.write_bytes(content)


def truncate(file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])


def remove(file):
    shutil.rmtree(file) if file.is_dir() else file.unlink()


def empty(file):
    file.write_bytes(b"")


def sql(statement):
    def damage(file):
        with closing(sqlite3.connect(file)) as database, database:
            database.execute(statement)

    return damage


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        (".", remove),
        ("vocabulary", remove),
        ("passages/meta.json", truncate),
        *[("passages/*.idx", damage) for damage in (flip, truncate, remove, empty)],
        ("stories/*.term", flip),
        *[(name, damage) for name in ("vectors.f32", "*.faiss") for damage in (flip, truncate, remove)],
        *[("catalogue.sqlite", damage) for damage in (truncate, remove, empty)],
        ("catalogue.sqlite", sql("UPDATE passages SET text = 'other' WHERE id = 17")),
        ("catalogue.sqlite", sql("DELETE FROM entries WHERE id = 17")),
        ("catalogue.sqlite", sql("DELETE FROM marks")),
        ("catalogue.sqlite", sql("DELETE FROM words")),
    ],
)
def test_check_finds_damage_and_rebuilds_what_was_there(sound, path, pattern, damage):
    (index,) = path.glob("indexes/*/")
    damage(index if pattern == "." else next(index.glob(pattern)))
    with Archive(path) as archive:
        assert not archive.check(repair=False).sound
        report = archive.check()
        assert report.sound and report.problems
        assert archive.check().problems == ()
        assert findings(archive) == sound[1]


@pytest.mark.parametrize("pattern", ["passages/*.idx", "vectors.f32", "*.faiss", "catalogue.sqlite"])
def test_searching_a_damaged_index_says_to_run_check(path, pattern):
    truncate(next(path.glob(f"indexes/*/{pattern}")))
    with Archive(path) as archive, pytest.raises(ArchiveError, match="reticent check"):
        findings(archive)


def test_an_index_that_lost_its_catalogue_is_not_mixed_with_a_new_one(path):
    with Archive(path) as archive:
        archive.withdraw("d0")
    remove(next(path.glob("indexes/*/catalogue.sqlite")))
    with Archive(path) as archive:
        ((best, _),) = archive.index.lexical(dict.fromkeys(grams("17"), 1.0), 1)
        assert archive.index.passages([best])[0].document == "d17"


def test_a_store_restored_from_a_backup_gets_its_index_built_again(sound, path):
    with Archive(path) as archive:
        archive.add([Document("later", "Zeppelins over the harbour.", "en")])
    shutil.copy(sound[0] / "archive.sqlite", path)
    with Archive(path) as archive:
        assert findings(archive) == sound[1]


def test_withdrawing_and_restoring_are_no_faults(path):
    with Archive(path) as archive:
        for change in archive.withdraw, archive.restore:
            change("d3")
            assert archive.check(repair=False).problems == ()


def test_damage_to_the_documents_is_reported_and_not_called_repaired(path):
    sql("UPDATE versions SET text = 'other' WHERE document = 'd3'")(path / "archive.sqlite")
    done = run("check", path, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["sound"]) == (1, False)
    assert '"d3"' in report["problems"][0] and "backup" in report["problems"][0]
