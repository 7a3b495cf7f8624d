import json
import random
import shutil
import sqlite3
from itertools import count

import pytest

from reticent import Archive
from reticent.corpora.demo import FOLDER
from reticent.text.terms import grams
from tests.faults import cluster, run, run_killed, run_on_full_disk, start

RECORDS = [json.loads(line) for line in (FOLDER / "ocr.jsonl").read_text(encoding="utf-8").splitlines()]


def delivery(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def contents(path):
    """All that a search can depend on, whatever ids the passages got."""
    with Archive(path) as archive:
        assert archive.check(repair=False).problems == ()
        documents, index = list(archive.documents()), archive.index
        ids = [id for ids in index.passages_of(d.id for d in documents).values() for id in ids]
        terms = dict.fromkeys(grams("the harbour Stadt ville lighthouse"), 1.0)
        scores = index.lexical_scores(terms, ids).round(4).tolist()
        return (
            documents,
            index.passages(ids),
            scores,
            index.vectors(ids).tobytes(),
            index.word_frequency("the"),
        )


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    """An archive, a delivery that changes and adds documents, and what an undisturbed ingest makes of it."""
    folder = tmp_path_factory.mktemp("story")
    changed = [record | {"text": record["text"] + " A line was added."} for record in RECORDS[:2]]
    second = delivery(folder / "second.jsonl", changed + RECORDS[2:12])
    assert run("ingest", folder / "before", delivery(folder / "first.jsonl", RECORDS[:6])).returncode == 0
    shutil.copytree(folder / "before", folder / "after")
    assert run("ingest", folder / "after", second).returncode == 0
    return folder / "before", second, contents(folder / "after")


def assert_opens_with(path, ids):
    """On a copy, since opening an archive mends it, and the next command must cope without that."""
    with Archive(shutil.copytree(path, path.with_name(f"{path.name}-seen"))) as archive:
        assert {document.id for document in archive.documents()} >= set(ids)
        assert all(archive.index.passages_of(ids).values())


def test_ingest_killed_at_any_step_loses_nothing_and_finishes_alike(story, tmp_path):
    before, second, expected = story
    for step in count(1):
        archive = shutil.copytree(before, tmp_path / str(step))
        if not run_killed("ingest", archive, second, at=step):
            break
        assert_opens_with(archive, [record["id"] for record in RECORDS[:6]])
        assert run("ingest", archive, second).returncode == 0
        assert contents(archive) == expected
    assert step > 8


def test_a_first_ingest_killed_again_and_again_at_random_finishes_alike(story, tmp_path):
    before, _, _ = story
    first, rng, kills = before.parent / "first.jsonl", random.Random(0), 0
    for round in range(8):
        archive = tmp_path / str(round)
        for step in (1 + 2 * round, rng.randint(1, 6)):
            kills += run_killed("ingest", archive, first, at=step, delay=rng.uniform(0, 0.01))
        assert run("ingest", archive, first).returncode == 0
        assert contents(archive) == contents(before)
    assert kills >= 6


def test_finished_embeddings_are_not_computed_again(tmp_path, monkeypatch):
    from reticent import Document
    from reticent.index import indexer

    documents = [Document(f"d{number}", f"Item {number}.", "en") for number in range(40)]
    embed, seen = indexer.embed, []

    def failing(settings, texts):
        if "Item 30." in texts:
            raise KeyboardInterrupt
        return embed(settings, texts)

    monkeypatch.setattr(indexer, "_PASSAGES_A_TASK", 10)
    monkeypatch.setattr(indexer, "embed", failing)
    with Archive(tmp_path, create=True) as archive, pytest.raises(KeyboardInterrupt):
        archive.add(documents)
    monkeypatch.setattr(
        indexer, "embed", lambda settings, texts: seen.extend(texts) or embed(settings, texts)
    )
    with Archive(tmp_path) as archive:
        assert archive.add(documents).unchanged == 40
    assert seen == [document.text for document in documents[30:]]


@pytest.mark.parametrize("room", [0, 33_000, 50_000, 70_000])
@pytest.mark.parametrize("new", [True, False])
def test_ingest_on_a_full_disk_says_so_and_finishes_once_there_is_room(story, tmp_path, room, new):
    before, files, expected = story
    archive = tmp_path / "archive"
    if new:
        files, expected = before.parent / "first.jsonl", contents(before)
    else:
        shutil.copytree(before, archive)
    failed = run_on_full_disk("ingest", archive, files, room=room)
    assert failed.returncode == 1, failed.stderr
    assert str(archive) in failed.stderr and "again" in failed.stderr
    if not new:
        assert_opens_with(archive, [record["id"] for record in RECORDS[:6]])
    assert run("ingest", archive, files).returncode == 0
    assert contents(archive) == expected


def test_a_deletion_that_is_killed_or_fills_the_disk_keeps_the_vectors_and_finishes_alike(
    story, tmp_path, empty_cache
):
    def command(name):
        return "delete", shutil.copytree(story[0], tmp_path / name), RECORDS[0]["id"], "--yes"

    assert run(*command("undisturbed")).returncode == 0
    expected, disturbed = contents(tmp_path / "undisturbed"), [command("full")]
    assert run_on_full_disk(*disturbed[0], room=150_000).returncode == 1
    for step in count(2, 4):
        if not run_killed(*(killed := command(str(step))), at=step):
            break
        disturbed.append(killed)
    for again in disturbed:
        assert list(again[1].glob("indexes/*/vectors.f32")) and run(*again).returncode == 0
        assert contents(again[1]) == expected
    assert len(disturbed) > 3


def test_two_ingests_at_once_both_arrive(story, tmp_path):
    halves = [delivery(tmp_path / f"{first}.jsonl", RECORDS[first : first + 6]) for first in (0, 6)]
    running = [start("ingest", tmp_path / "archive", half, "--json") for half in halves]
    assert [json.loads(wait().stdout)["added"] for wait in running] == [6, 6]
    assert len(contents(tmp_path / "archive")[0]) == 12


def test_a_writer_that_cannot_get_in_is_told_so(story, tmp_path, monkeypatch):
    from reticent.runtime.errors import ArchiveError

    monkeypatch.setattr("reticent.store.database._PATIENCE_SECONDS", 0.05)
    path = shutil.copytree(story[0], tmp_path / "archive")
    other = sqlite3.connect(path / "archive.sqlite")
    other.execute("BEGIN IMMEDIATE")
    with Archive(path) as archive, pytest.raises(ArchiveError, match="another process is writing"):
        archive.withdraw(RECORDS[0]["id"])
    other.close()


def test_a_cluster_that_loses_a_worker_ingests_what_one_machine_does(tmp_path):
    pytest.importorskip("distributed")
    files = delivery(tmp_path / "all.jsonl", RECORDS)
    assert run("ingest", tmp_path / "local", files).returncode == 0
    with cluster(tmp_path / "cluster") as workers:
        with workers.kill_a_worker_midway():
            done = run("ingest", tmp_path / "spread", files, "--scheduler", workers.address)
        assert done.returncode == 0, done.stderr
        assert list((tmp_path / "cluster").glob("*-cache/embeddings.sqlite"))
        assert models_loaded(workers) == [1]
        assert_folders_reach_workers(workers.address, tmp_path / "local")
    assert contents(tmp_path / "spread") == contents(tmp_path / "local")
    gone = run("ingest", tmp_path / "spread", files, "--scheduler", "nonsense://")
    assert gone.returncode == 1 and "No Dask scheduler" in gone.stderr


def models_loaded(workers):
    def loads():
        from reticent.models import network

        return network._load.cache_info().misses

    return list(workers.client.run(loads).values())


def assert_folders_reach_workers(address, path):
    from reticent.runtime.cluster import here, spread

    def look(id):
        with Archive(here(path)) as archive:
            return archive.path != path, archive.document(id).text, archive.check(repair=False).sound

    found = spread(look, [record["id"] for record in RECORDS[:3]], address, send=[path])
    assert list(found) == [(True, record["text"], True) for record in RECORDS[:3]]
